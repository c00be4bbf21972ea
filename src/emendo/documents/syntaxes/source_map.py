"""Reading of a text that is derived from the source, such as a decoded JSON string."""

from bisect import bisect_right
from collections.abc import Iterator

from emendo.documents.prose import PassageSegment
from emendo.documents.prose_builder import ProseBuilder


class SourceMap:
    """Assembles a derived text, and maps its offsets to offsets in `source`."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._texts: list[str] = []
        self._offsets: list[int] = []
        self._segments: list[PassageSegment] = []
        self._length = 0

    def append_literal(self, start: int, end: int) -> None:
        """Append the source from `start` to `end` unchanged."""
        self._append_segment(self._source[start:end], start, end, is_literal=True)

    def append_substitute(self, text: str, start: int, end: int) -> None:
        """Append `text`, which represents the source from `start` to `end` as a whole."""
        self._append_segment(text, start, end, is_literal=False)

    def build_text(self) -> str:
        return "".join(self._texts)

    def map_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the source span of a span of the derived text."""
        first = self._segments[self._find_index(start)]
        last = self._segments[self._find_index(max(end - 1, start))]
        return (
            first.start + (start - first.offset if first.is_literal else 0),
            last.start + end - last.offset if last.is_literal else last.end,
        )

    def split_span(self, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
        """Yield the span's intersection with each segment, and whether that segment is literal."""
        index = self._find_index(start)
        while start < end:
            segment_end = min(self._offsets[index] + len(self._texts[index]), end)
            yield start, segment_end, self._segments[index].is_literal
            start, index = segment_end, index + 1

    def _find_index(self, offset: int) -> int:
        return bisect_right(self._offsets, offset) - 1

    def _append_segment(self, text: str, start: int, end: int, *, is_literal: bool) -> None:
        if text:
            self._segments.append(
                PassageSegment(self._length, start, end, is_literal, is_editable=True)
            )
            self._offsets.append(self._length)
            self._texts.append(text)
            self._length += len(text)


class MappedBuilder(ProseBuilder):
    """A builder over the text of `source_map`. It forwards each call to `target`, a builder over
    the source, with the offsets mapped.
    """

    def __init__(self, target: ProseBuilder, source_map: SourceMap) -> None:
        super().__init__(source_map.build_text())
        self._target = target
        self._source_map = source_map

    def add_text(self, start: int, end: int) -> None:
        for segment_start, segment_end, is_literal in self._source_map.split_span(start, end):
            span = self._source_map.map_span(segment_start, segment_end)
            if is_literal:
                self._target.add_text(*span)
            else:
                self._target.add_character(self.source[segment_start:segment_end], *span)

    def add_character(self, text: str, start: int, end: int) -> None:
        source_start, source_end = self._source_map.map_span(start, end)
        is_verbatim = self._target.source[source_start:source_end] == self.source[start:end]
        add_segment = self._target.add_character if is_verbatim else self._target.add_markup
        add_segment(text, source_start, source_end)

    def add_markup(self, text: str, start: int, end: int) -> None:
        self._target.add_markup(text, *self._source_map.map_span(start, end))

    def add_comment(self, text: str, start: int, end: int) -> None:
        self._target.add_comment(text, *self._source_map.map_span(start, end))

    def mark_quoted(self, start: int, end: int) -> None:
        self._target.mark_quoted(*self._source_map.map_span(start, end))

    def add_warning(self, offset: int, message: str) -> None:
        self._target.add_warning(self._source_map.map_span(offset, offset)[0], message)

    def end_passage(self) -> None:
        self._target.kind = self.kind
        self._target.end_passage()

    def interrupt_passage(self) -> None:
        self.end_passage()
        self._target.interrupt_passage()
