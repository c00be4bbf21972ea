"""Corrections as a unified diff."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emendo.documents.document import Document
from emendo.reports.sanitization import sanitize_text
from emendo.text.splices import Splice, apply_splices

_CONTEXT_LINES = 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class _LineChange(NamedTuple):
    """A replacement of the lines from index `start` up to, but excluding, `end`."""

    start: int
    end: int
    new_lines: list[str]


def encode_diff(document: Document, splices: Sequence[Splice]) -> bytes:
    """Return a diff of a text file's bytes, which ``patch`` applies whatever the encoding is."""
    if not splices:
        return b""
    hunks = _format_hunks(document.data.decode("latin-1"), document.encode_splices(splices))
    return _format_header(document.name).encode() + "".join(hunks).encode("latin-1")


def format_diff(name: str, source: str, splices: Sequence[Splice]) -> str:
    """Return a diff of decoded text, for display."""
    return _format_header(name) + "".join(_format_hunks(source, splices)) if splices else ""


def _format_header(name: str) -> str:
    """As Git does, end a name that has spaces with a tab, and C-quote one with control codes."""
    if sanitize_text(name) != name or name != name.strip() or name.startswith('"'):
        escaped = (
            chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}"
            for byte in os.fsencode(name)
        )
        name = f'"{"".join(escaped)}"'
    elif " " in name:
        name += "\t"
    return f"--- {name}\n+++ {name}\n"


def _format_hunks(source: str, splices: Sequence[Splice]) -> Iterator[str]:
    """Yield the hunks' lines. They come from `splices`, as a diff search takes quadratic time."""
    lines = _LINE.findall(source)
    hunks: list[list[_LineChange]] = []
    for change in _compute_line_changes(lines, splices):
        if hunks and change.start - hunks[-1][-1].end <= 2 * _CONTEXT_LINES:
            hunks[-1].append(change)
        else:
            hunks.append([change])
    line_shift = 0
    for hunk in hunks:
        hunk_start = max(hunk[0].start - _CONTEXT_LINES, 0)
        hunk_end = min(hunk[-1].end + _CONTEXT_LINES, len(lines))
        old_count = hunk_end - hunk_start
        new_count = old_count + sum(
            len(new_lines) - (end - start) for start, end, new_lines in hunk
        )
        yield f"@@ -{hunk_start + 1},{old_count} +{hunk_start + line_shift + 1},{new_count} @@\n"
        line_shift += new_count - old_count
        context_start = hunk_start
        for start, end, new_lines in hunk:
            yield from _prefix_lines(" ", lines[context_start:start])
            yield from _prefix_lines("-", lines[start:end])
            yield from _prefix_lines("+", new_lines)
            context_start = end
        yield from _prefix_lines(" ", lines[context_start:hunk_end])


def _prefix_lines(prefix: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield prefix + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")


def _compute_line_changes(lines: list[str], splices: Sequence[Splice]) -> Iterator[_LineChange]:
    """Yield a change for each run of lines that `splices` modify, in order."""
    pending = sorted(splices, reverse=True)
    run_splices: list[Splice] = []  # Their offsets are relative to `run_offset`.
    run_start = run_offset = end_offset = 0
    for run_end, line in enumerate(lines, 1):
        end_offset += len(line)
        while pending and pending[-1].start < end_offset:
            start, end, text = pending.pop()
            run_splices.append(Splice(start - run_offset, end - run_offset, text))
        if run_splices and run_splices[-1].end + run_offset >= end_offset and run_end < len(lines):
            continue  # A splice replaces this line's ending, so the run includes the next line.
        if run_splices:
            new_text = apply_splices("".join(lines[run_start:run_end]), run_splices)
            yield _LineChange(run_start, run_end, _LINE.findall(new_text))
        run_start, run_offset, run_splices = run_end, end_offset, []
