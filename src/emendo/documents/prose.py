"""A document's passages of prose, and the mapping of their offsets to the source."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from emendo.text.splices import Splice, measure_common_affixes

# The number of characters on each side of a span that are searched for another word.
_CONTEXT_LENGTH = 8


class PassageKind(Enum):
    BODY = auto()
    HEADING = auto()
    ITEM = auto()  # May be a sentence fragment: a list item, table cell, caption or lead-in.


class ParseWarning(NamedTuple):
    """Malformed markup that a parser recovered from. `line` is 1-based."""

    line: int
    message: str


class PassageSegment(NamedTuple):
    """Maps the passage's text from `offset` to the source span from `start` to `end`.

    A literal segment maps character by character, and any other only as a whole.
    """

    offset: int
    start: int
    end: int
    is_literal: bool
    is_editable: bool


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, table cell or similar unit of prose. No sentence crosses its boundaries."""

    text: str
    segments: Sequence[PassageSegment]
    kind: PassageKind

    def get_source_span(self, start: int, end: int) -> tuple[int, int]:
        """Return the source span for a span of `text`, including any markup inside it."""
        first = self.segments[self._find_segment_index(start)]
        last = self.segments[self._find_segment_index(end - 1)]
        return (
            first.start + (start - first.offset if first.is_literal else 0),
            last.start + end - last.offset if last.is_literal else last.end,
        )

    def is_editable(self, start: int, end: int) -> bool:
        """Whether the span maps to contiguous source that contains no markup."""
        segments = self.segments[
            self._find_segment_index(start) : self._find_segment_index(end - 1) + 1
        ]
        return all(segment.is_editable for segment in segments) and all(
            left.end == right.start for left, right in pairwise(segments)
        )

    def is_only_word_in_markup(self, start: int, end: int) -> bool:
        """Whether the span holds the only word between markup delimiters, as in ``*word*``."""
        text, segments = self.text, self.segments
        segment_start, next_index = (
            segments[self._find_segment_index(start)].offset,
            self._find_segment_index(end - 1) + 1,
        )
        segment_end = segments[next_index].offset if next_index < len(segments) else len(text)
        before = text[max(segment_start, start - _CONTEXT_LENGTH) : start]
        after = text[end : min(segment_end, end + _CONTEXT_LENGTH)]
        return any(map(str.isalnum, text[start:end])) and not any(map(str.isalnum, before + after))

    def _find_segment_index(self, offset: int) -> int:
        return bisect_right(self.segments, offset, key=lambda segment: segment.offset) - 1


type SpliceValidator = Callable[[Passage, Splice, Splice], bool]
"""Takes a passage, a splice of its text and that splice in the source. False rejects it."""


@dataclass(frozen=True)
class Prose:
    """The passages that a parser extracted from `source`.

    `suppressed_spans` holds the sorted source spans in which a comment disables checking.
    `escape` returns text escaped for the document's syntax, or None if it can't be escaped.
    `quoted_spans` holds the sorted, disjoint source spans of other people's words.
    `validate_splice` rejects splices that would change the structure even when escaped.
    """

    source: str
    passages: Sequence[Passage]
    suppressed_spans: Sequence[tuple[int, int]] = ()
    escape: Callable[[str], str | None] = field(default=str)
    quoted_spans: Sequence[tuple[int, int]] = ()
    warnings: list[ParseWarning] = field(default_factory=list)
    validate_splice: SpliceValidator | None = None

    def is_suppressed(self, offset: int) -> bool:
        return _contains_offset(self.suppressed_spans, offset)

    def is_quoted(self, offset: int) -> bool:
        """Whether the source `offset` is in quoted text, which must not be rewritten unattended."""
        return _contains_offset(self.quoted_spans, offset)

    def map_splice_to_source(self, passage: Passage, splice: Splice) -> Splice | None:
        """Return `splice` in source offsets and syntax, or None if it would alter markup.

        The unchanged prefix and suffix are copied from the source, which preserves their escapes.
        """
        start, end, text = splice
        if not passage.is_editable(start, end):
            return None
        if not any(map(str.isalnum, text)) and passage.is_only_word_in_markup(start, end):
            return None
        prefix_length, suffix_length = measure_common_affixes(passage.text[start:end], text)
        escaped_text = self.escape(text[prefix_length : len(text) - suffix_length])
        if escaped_text is None:
            return None
        prefix = self._get_source_text(passage, start, start + prefix_length)
        suffix = self._get_source_text(passage, end - suffix_length, end)
        source_splice = Splice(*passage.get_source_span(start, end), prefix + escaped_text + suffix)
        if self.validate_splice and not self.validate_splice(passage, splice, source_splice):
            return None
        return source_splice

    def _get_source_text(self, passage: Passage, start: int, end: int) -> str:
        return self.source[slice(*passage.get_source_span(start, end))] if start < end else ""


def _contains_offset(spans: Sequence[tuple[int, int]], offset: int) -> bool:
    """`spans` must be sorted and disjoint."""
    index = bisect_right(spans, offset, key=lambda span: span[0])
    return bool(index) and offset < spans[index - 1][1]
