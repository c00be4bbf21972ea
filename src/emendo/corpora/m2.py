"""The M2 format: tokenised sentences with each annotator's edits."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from emendo.documents.text_files import read_lines
from emendo.edits.edit import Edit, apply_edits
from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence


@dataclass(frozen=True, slots=True)
class Annotation:
    """One ``A`` line. It has several `corrections` where the annotator gave alternatives."""

    start: int
    end: int
    type: str
    corrections: tuple[Sentence, ...]

    @classmethod
    def from_edit(cls, edit: Edit, error_type: str) -> Annotation:
        return cls(edit.start, edit.end, error_type, (edit.replacement,))

    @property
    def edit(self) -> Edit:
        return Edit(self.start, self.end, self.corrections[0])

    @property
    def is_corrected(self) -> bool:
        """False for an error that was found but not corrected."""
        return self.type != "UNK"


@dataclass(frozen=True, slots=True)
class M2Block:
    """A sentence, and each annotator's annotations. There is at least one annotator."""

    source: Sentence
    annotators: dict[int, list[Annotation]]
    line: int = 0

    def get_annotations(self, annotator: int | None = None) -> list[Annotation]:
        """Return the annotations of `annotator`, by default the first, or [] if there are none."""
        return self.annotators.get(min(self.annotators) if annotator is None else annotator, [])

    def target(self, annotator: int | None = None) -> Sentence:
        annotations = self.get_annotations(annotator)
        edits = (annotation.edit for annotation in annotations if annotation.is_corrected)
        return apply_edits(self.source, edits)


def read_m2(path: Path) -> list[M2Block]:
    blocks: list[M2Block] = []
    in_block = False
    blank_indices: list[int] = []
    for line_number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            in_block = False
        elif line.startswith("S ") or line == "S":
            blocks.append(M2Block(tuple(line[2:].split()), {}, line_number))
            in_block, blank_indices = True, _find_blank_tokens(line[2:])
        elif line.startswith("A ") and in_block:
            try:
                _add_annotation(blocks[-1], line, blank_indices)
            except ValueError as error:
                raise InputError(f"{path}:{line_number}: malformed M2 line: {error}") from error
        else:
            expected = "'S ' or 'A '" if in_block else "'S '"
            raise InputError(
                f"{path}:{line_number}: malformed M2 line: it must begin with {expected}"
            )
    for block in blocks:
        if not block.annotators:
            block.annotators[0] = []
    return blocks


def _find_blank_tokens(text: str) -> list[int]:
    """Return the indices of spaCy's whitespace tokens, which appear as three spaces."""
    parts = re.split(" {3,}", text.strip())[:-1] if "   " in text else []
    return [end - 1 for end in accumulate(len(part.split()) + 1 for part in parts)]


def require_annotator(path: Path, blocks: Iterable[M2Block], annotator: int | None) -> None:
    if annotator is not None and all(annotator not in block.annotators for block in blocks):
        raise InputError(f"{path}: there is no annotator {annotator}")


def _add_annotation(block: M2Block, line: str, blank_indices: list[int]) -> None:
    fields = line[2:].split("|||")
    if len(fields) != 6:
        raise ValueError(f"expected 6 fields separated by |||, found {len(fields)}")
    try:
        start, end = map(int, fields[0].split())
        annotations = block.annotators.setdefault(int(fields[5]), [])
    except ValueError:
        raise ValueError("the two offsets and the annotator must be integers") from None
    if fields[1] == "noop" or start == end == -1:
        return
    was_span = start < end
    start, end = (offset - bisect_left(blank_indices, offset) for offset in (start, end))
    if was_span and start == end and not fields[2].strip():
        return  # It deletes only a blank token.
    # JFLEG's published file, whose types are like #Del#, has a few edits past a sentence's end.
    if not 0 <= start <= end or (end > len(block.source) and not fields[1].startswith("#")):
        raise ValueError(f"span {start} {end} is invalid for {len(block.source)} tokens")
    corrections = tuple(
        () if text.strip() == "-NONE-" else tuple(text.split()) for text in fields[2].split("||")
    )
    annotations.append(Annotation(start, end, fields[1], corrections))


def format_m2(blocks: Iterable[M2Block]) -> str:
    lines = []
    for block in blocks:
        lines.append("S " + " ".join(block.source))
        for annotator, annotations in block.annotators.items():
            fields = [
                f"{annotation.start} {annotation.end}|||{annotation.type}|||"
                + "||".join(map(" ".join, annotation.corrections))
                for annotation in annotations
            ] or ["-1 -1|||noop|||-NONE-"]
            lines += (f"A {text}|||REQUIRED|||-NONE-|||{annotator}" for text in fields)
        lines.append("")
    return "".join(line + "\n" for line in lines)
