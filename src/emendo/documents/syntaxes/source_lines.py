"""Lines as source spans, for the syntaxes whose block structure depends on lines."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from emendo.documents.prose_builder import ProseBuilder

_LINE = re.compile(r"(?!\Z)\ufeff?([ \t\f]*+)([^\r\n]*+)(?:\r\n?|\n)?")


class Line(NamedTuple):
    """A source span without surrounding white space. `indent` is the column of `start`."""

    start: int
    end: int
    indent: int

    @property
    def is_blank(self) -> bool:
        return self.start == self.end

    def get_text(self, source: str) -> str:
        return source[self.start : self.end]

    def match_pattern(self, pattern: re.Pattern[str], source: str) -> re.Match[str] | None:
        """Match `pattern` at the start of the line. The match has source offsets."""
        return pattern.match(source, self.start, self.end)

    def slice_span(self, source: str, start: int, end: int) -> Line:
        """Return the part of this line between the source offsets `start` and `end`."""
        text = source[start : min(end, self.end)].rstrip()
        end = start + len(text)
        start = end - len(text.lstrip())
        return Line(start, end, self.indent + start - self.start)


def split_source_lines(source: str, start: int, end: int) -> list[Line]:
    """Return the lines of a source span. Of consecutive blank lines, only the last is kept."""
    lines: list[Line] = []
    for match in _LINE.finditer(source, start, end):
        offset, length = match.start(2), len(match[2].rstrip())
        if not length and lines and lines[-1].is_blank:
            lines.pop()
        lines.append(Line(offset, offset + length, len(match[1].expandtabs())))
    return lines


def find_blank_line(lines: Sequence[Line], start_index: int) -> int:
    """Return the index of the first blank line from `start_index`, or else ``len(lines)``."""
    return next((i for i in range(start_index, len(lines)) if lines[i].is_blank), len(lines))


def find_indented_end(lines: Sequence[Line], start_index: int, margin: int) -> int:
    """Return the index of the first line from `start_index` with text at or left of `margin`."""
    for index in range(start_index, len(lines)):
        if lines[index].indent <= margin and not lines[index].is_blank:
            return index
    return len(lines)


def compute_margin(lines: Iterable[Line], default: int = 0) -> int:
    return min((line.indent for line in lines if not line.is_blank), default=default)


class InlineText:
    """A paragraph's lines joined by LF, as input to an inline parser.

    The methods take offsets in `text`, and pass source offsets to `builder`.
    """

    def __init__(self, builder: ProseBuilder, lines: Sequence[Line]) -> None:
        self.builder = builder
        self.text = "\n".join(line.get_text(builder.source) for line in lines)
        self._lines = lines
        self._offsets = [0, *accumulate(line.end - line.start + 1 for line in lines[:-1])]

    def map_to_source(self, offset: int) -> int:
        index = bisect_right(self._offsets, offset) - 1
        return self._lines[index].start + offset - self._offsets[index]

    def map_span(self, start: int, end: int) -> tuple[int, int]:
        return self.map_to_source(start), self.map_to_source(end)

    def add_text(self, start: int, end: int) -> None:
        """Add prose. A line break is markup, because indentation or a prefix follows it."""
        while (line_end := self.text.find("\n", start, end)) >= 0:
            self.builder.add_text(*self.map_span(start, line_end))
            self.add_markup("\n", line_end, line_end + 1)
            start = line_end + 1
        if start < end:
            self.builder.add_text(*self.map_span(start, end))

    def add_markup(self, text: str, start: int, end: int) -> None:
        self.builder.add_markup(text, *self.map_span(start, end))

    def add_placeholder(self, start: int, end: int) -> None:
        self.builder.add_placeholder(*self.map_span(start, end))
