"""Editing of a Word document's runs by offsets into its text."""

from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from lxml import etree

from emendo.documents.syntaxes.word_package import WordPackage
from emendo.documents.syntaxes.word_revisions import RevisionWriter, W
from emendo.text.splices import Splice

_MAX_ID_DIGITS = 10  # Revision IDs are 32-bit integers.
# Word allows no comment inside these elements.
_UNCOMMENTABLE_TAGS = (f"{W}hdr", f"{W}ftr", f"{W}txbxContent")


class TextSpan(NamedTuple):
    """A span of the document's text, with the ``w:t`` element that holds it and its duplicates."""

    start: int
    end: int
    elements: list[etree._Element]


class SpanEditor:
    """Edits runs by offsets into `source`. Calls must be in descending order of offset.

    `ids` yields the identifiers that no revision or comment in the package uses.
    """

    def __init__(self, package: WordPackage, source: str, spans: Sequence[TextSpan]) -> None:
        self.ids = count(_find_max_id(package) + 1)
        self.time = datetime.now(UTC)
        self._source = source
        self._spans = spans
        self._writer = RevisionWriter(self.ids, self.time)

    def allows_comment(self, offset: int) -> bool:
        element = self._spans[self._find_span_index(offset)].elements[0]
        return next(element.iterancestors(*_UNCOMMENTABLE_TAGS), None) is None

    def insert_elements(
        self, character_offset: int, offset: int, elements: Sequence[etree._Element]
    ) -> None:
        """Split the run that holds `character_offset` at `offset`, and insert `elements` there."""
        span = self._spans[self._find_span_index(character_offset)]
        text_element, split_offset = span.elements[0], max(offset - span.start, 0)
        self._writer.replace_text(text_element, split_offset, split_offset, "")
        run = text_element.getparent()
        assert run is not None
        for element in reversed(elements):
            run.addnext(element)

    def track_change(self, splice: Splice) -> None:
        start, end, new_text = self._writer.narrow_splice(self._source, splice)
        first_index = self._find_span_index(start - (start == end and start > splice.start))
        last_index = max(self._find_span_index(end - 1), first_index)
        for span in reversed(self._spans[first_index : last_index + 1]):
            offsets = max(start - span.start, 0), min(end, span.end) - span.start
            for element in span.elements:
                self._writer.replace_text(element, *offsets, new_text)
            new_text = ""

    def _find_span_index(self, offset: int) -> int:
        return max(bisect_right(self._spans, offset, key=lambda span: span.start) - 1, 0)


def _find_max_id(package: WordPackage) -> int:
    values = (
        element.get(f"{W}id", "")
        for root in package.parts.values()
        for element in root.iter(etree.Element)
    )
    ids = (int(value) for value in values if value.isdecimal() and len(value) <= _MAX_ID_DIGITS)
    return max(ids, default=0)
