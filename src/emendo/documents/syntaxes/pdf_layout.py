"""Reconstruction of paragraphs from the positioned text lines of a PDF."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from emendo.text.sentences import has_final_punctuation

LIST_MARKER = re.compile(r"[*\u2022\u2023\u2013\u25aa\u25cf\u25e6\ufffd-]|\(?(?:\d{1,3}|[a-z])[.)]")

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"\W*(?:\d+|[ivx]+)\W*")
_LEADER = re.compile(r"(?:\. ?){6}")
_MIN_HEADER_PAGE_COUNT = 2
_HEADER_LINE_COUNT = 2
# In multiples of the font size.
_MAX_LINE_SPACING = 2.6
_SPACING_TOLERANCE = 0.25
_FONT_SIZE_TOLERANCE = 0.07
_CHARACTER_WIDTH = 0.6


class Word(NamedTuple):
    text: str
    is_code: bool


class Line(NamedTuple):
    """Coordinates are in points, and `baseline` increases toward the top of the page."""

    page_index: int
    words: Sequence[Word]
    left: float
    right: float
    baseline: float
    font_size: float

    def join_words(self) -> str:
        return " ".join(word.text for word in self.words)


def group_paragraphs(pages: Sequence[Sequence[Line]]) -> Iterator[list[Line]]:
    """Yield the paragraphs, without running headers, footers and lines of a table of contents."""
    lines = [line for line in _remove_headers(pages) if not _LEADER.search(line.join_words())]
    spacings = Counter(
        round((previous.baseline - line.baseline) / line.font_size, 1)
        for previous, line in pairwise(lines)
        if line.words[0].text[0].islower()
        and 0 < previous.baseline - line.baseline < _MAX_LINE_SPACING * line.font_size
    )
    line_spacing = max(spacings, key=spacings.__getitem__, default=1.2)
    paragraph: list[Line] = []
    right_margin = 0.0
    for line in lines:
        if paragraph and not _continues_paragraph(paragraph[-1], line, line_spacing, right_margin):
            yield paragraph
            paragraph = []
        is_same_column = paragraph and paragraph[-1].baseline > line.baseline
        right_margin = max(right_margin, line.right) if is_same_column else line.right
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _remove_headers(pages: Sequence[Sequence[Line]]) -> Iterator[Line]:
    """A header or footer is an outermost line that is a number, or recurs at the same height."""

    def build_key(line: Line) -> tuple[str, str]:
        return _DIGITS.sub("", line.join_words()), f"{line.baseline:.0f}"

    def find_outer_lines(page: Sequence[Line]) -> list[Line]:
        lines = sorted(page, key=lambda line: line.baseline)
        return lines[:_HEADER_LINE_COUNT] + lines[_HEADER_LINE_COUNT:][-_HEADER_LINE_COUNT:]

    page_counts = Counter(
        key for page in pages for key in set(map(build_key, find_outer_lines(page)))
    )
    for page in pages:
        headers = [
            line
            for line in find_outer_lines(page)
            if _PAGE_NUMBER.fullmatch(text := line.join_words())
            or (
                page_counts[build_key(line)] >= _MIN_HEADER_PAGE_COUNT
                and not has_final_punctuation(text)
            )
        ]
        yield from (line for line in page if line not in headers)


def _continues_paragraph(previous: Line, line: Line, spacing: float, right_margin: float) -> bool:
    font_size, first_word = line.font_size, line.words[0].text
    if all(word.is_code for word in previous.words) or LIST_MARKER.fullmatch(first_word):
        return False
    if abs(previous.font_size - font_size) > _FONT_SIZE_TOLERANCE * font_size:
        return False
    distance = previous.baseline - line.baseline
    if line.page_index != previous.page_index or distance < -font_size:  # A new page or column.
        return first_word[0].islower() and not has_final_punctuation(previous.words[-1].text)
    if distance > (spacing + _SPACING_TOLERANCE) * font_size:
        return False
    # A line wraps only if the next word does not fit on it.
    word_width = (len(first_word) + 2) * _CHARACTER_WIDTH * font_size
    return previous.right + word_width > max(right_margin, line.right)
