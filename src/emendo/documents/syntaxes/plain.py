"""Extraction of paragraphs, titles and list items from the line layout of plain text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.line_wrapping import find_hard_wraps
from emendo.text.sentences import has_final_punctuation

_LINE = re.compile(r"[^\r\n\x0b\x0c\x85\u2028\u2029]+")
_QUOTE_PREFIX = re.compile(r"\ufeff?(?:[ \t]*>)+[ \t]*")
_LIST_MARKER = re.compile(
    r"\s*(?:[-*+\u2022\u2013\u25e6\u25aa]"
    r"|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|(?:\d{1,3}|[ivx]{1,4})\.)\s+"
)
_SUBTITLE_TIMING = re.compile(r"\s*\d+:[\d:.,]+\s*-->")
_COMMENT = re.compile(r"(?:#|%|//|<!--)\s*emendo:\s*[a-z-]+\s*(?:-->)?\s*$")
_MAX_TITLE_WORDS = 12


class _Line(NamedTuple):
    """`start` and `end` exclude the quote prefix, the list marker and any ``emendo:`` comment."""

    start: int
    end: int
    quote_depth: int
    is_item: bool


def read_plain(source: str) -> Prose:
    builder = ProseBuilder(source)
    for block in _read_blocks(builder):
        lines = [source[line.start : line.end].strip() for line in block]
        is_wrapped = find_hard_wraps(lines, is_list_item=block[0].is_item)
        first_index = 0
        for end_index, continues in enumerate([*is_wrapped, False], 1):
            if not continues:
                _add_paragraph(builder, block[first_index:end_index])
                first_index = end_index
    return builder.build()


def _read_blocks(builder: ProseBuilder) -> Iterator[list[_Line]]:
    """Yield the runs of adjacent lines at one quote depth. A list marker starts a new run."""
    source = builder.source
    block: list[_Line] = []
    for match in _LINE.finditer(source):
        start, end = match.span()
        if "emendo:" in match.group() and (comment := _COMMENT.search(source, start, end)):
            builder.add_comment(comment.group(), comment.start(), end)
            end = comment.start()
        if prefix := _QUOTE_PREFIX.match(source, start, end):
            builder.mark_quoted(start, match.end())
            start = prefix.end()
        if _SUBTITLE_TIMING.match(source, start, end):
            continue
        marker = _LIST_MARKER.match(source, start, end)
        quote_depth = prefix.group().count(">") if prefix else 0
        line = _Line(marker.end() if marker else start, end, quote_depth, bool(marker))
        if not any(map(str.isalnum, source[line.start : end])):
            continue
        if block and (
            marker
            or quote_depth != block[-1].quote_depth
            or source[block[-1].end : match.start()] not in ("\n", "\r\n", "\r")
        ):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _add_paragraph(builder: ProseBuilder, lines: Sequence[_Line]) -> None:
    start, end = lines[0].start, lines[-1].end
    is_title = looks_like_title(builder.source[start:end])
    builder.kind = PassageKind.ITEM if lines[0].is_item or is_title else PassageKind.BODY
    if lines[0].quote_depth:
        for line, next_line in pairwise(lines):
            builder.add_text(line.start, line.end)
            # Padding keeps the passage's offsets at a constant distance from the source's.
            builder.add_markup("\n".ljust(next_line.start - line.end), line.end, next_line.start)
        start = lines[-1].start
    builder.add_text(start, end)
    builder.end_passage()


def looks_like_title(paragraph: str) -> bool:
    """Whether `paragraph` is short, does not start in lower case, and has no final punctuation."""
    words = paragraph.split(maxsplit=_MAX_TITLE_WORDS)
    is_short = 0 < len(words) <= _MAX_TITLE_WORDS
    return is_short and not words[0][0].islower() and not has_final_punctuation(words[-1])
