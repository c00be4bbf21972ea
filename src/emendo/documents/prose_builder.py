"""Building `Prose` as a parser walks a document."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from emendo.documents.prose import ParseWarning, Passage, PassageKind, PassageSegment, Prose
from emendo.documents.quotations import BibliographyDetector, find_quotation_spans
from emendo.text.lines import LINE_END, LineIndex
from emendo.text.sentences import has_final_punctuation
from emendo.text.tokens import PLACEHOLDER

_DIRECTIVE = re.compile(r"\W*emendo:\s*(off|on|ignore-line|ignore-next-line)\W*")
_COMMENT_LENGTH_LIMIT = 80


class ProseBuilder:
    """Collects passages as a parser walks a document. Source that is not added is markup."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.kind = PassageKind.BODY
        self._passages: list[Passage] = []
        self._directives: list[tuple[int, int, str]] = []
        self._quoted_spans: list[tuple[int, int]] = []
        self._warnings: list[tuple[int, str]] = []
        self._is_interrupted = False
        self._segment_texts: list[str] = []
        self._segments: list[PassageSegment] = []

    def add_text(self, start: int, end: int) -> None:
        """Add a source span as literal, editable prose."""
        self._add_segment(self.source[start:end], start, end, is_literal=True, is_editable=True)

    def add_character(self, text: str, start: int, end: int) -> None:
        """Add an escape that decodes to `text`, such as ``&rsquo;``.

        It is editable only if `text` is a single letter or apostrophe.
        """
        is_letter = text.isalpha() or text in ("'", "\u2019")
        self._add_segment(
            text, start, end, is_literal=False, is_editable=is_letter and len(text) == 1
        )

    def add_markup(self, text: str, start: int, end: int) -> None:
        """Add markup that renders as `text` and is not editable."""
        self._add_segment(text, start, end, is_literal=False, is_editable=False)

    def add_placeholder(self, start: int, end: int, placeholder: str = PLACEHOLDER) -> None:
        """Add a placeholder token for a span that acts as a word, such as inline code."""
        self.add_markup(placeholder, start, end)

    def add_comment(self, text: str, start: int, end: int) -> None:
        """Record the ``emendo:`` directive that the comment consists of, if any."""
        if len(text) < _COMMENT_LENGTH_LIMIT and (directive := _DIRECTIVE.fullmatch(text)):
            self._directives.append((start, end, directive[1]))

    def mark_quoted(self, start: int, end: int) -> None:
        """Mark a source span as other people's words. Spans may overlap and come in any order."""
        self._quoted_spans.append((start, end))

    def add_warning(self, offset: int, message: str) -> None:
        """Record a parse warning for the line that contains the source `offset`."""
        self._warnings.append((offset, message))

    def end_passage(self) -> None:
        text = "".join(self._segment_texts)
        if any(map(str.isalpha, text)):
            is_continuation = (
                self._is_interrupted
                and self.kind is PassageKind.BODY
                and text.lstrip()[0].islower()
            )
            self._passages.append(
                Passage(text, self._segments, PassageKind.ITEM if is_continuation else self.kind)
            )
            self._is_interrupted = False
        self._segment_texts, self._segments = [], []

    def interrupt_passage(self) -> None:
        """End the passage at a boundary of a list, block quote or code block.

        A sentence may span such a block, so its fragments on either side become ITEM passages.
        """
        self.end_passage()
        last = self._passages[-1] if self._passages else None
        if last and last.kind is PassageKind.BODY and not has_final_punctuation(last.text):
            self._passages[-1] = replace(last, kind=PassageKind.ITEM)
        self._is_interrupted = True

    def create_nested_builder(self, kind: PassageKind) -> ProseBuilder:
        """Return a builder for a nested passage, such as a footnote, that shares this output."""
        nested = ProseBuilder(self.source)
        nested.kind = kind
        nested._passages, nested._directives = self._passages, self._directives
        nested._quoted_spans, nested._warnings = self._quoted_spans, self._warnings
        return nested

    def build(self, escape: Callable[[str], str | None] = str) -> Prose:
        self.end_passage()
        self._mark_quoted_prose()
        quoted_spans, warnings = _merge_spans(self._quoted_spans), self._build_warnings()
        suppressed_spans = self._build_suppressed_spans()
        return Prose(self.source, self._passages, suppressed_spans, escape, quoted_spans, warnings)

    def _mark_quoted_prose(self) -> None:
        """Mark the bibliography entries and inline quotations, which every syntax can contain."""
        detector = BibliographyDetector()
        for passage in self._passages:
            text, kind = passage.text, passage.kind
            is_heading, is_item = kind is PassageKind.HEADING, kind is PassageKind.ITEM
            if detector.classify_passage(text, is_heading=is_heading, is_item=is_item):
                self.mark_quoted(*passage.get_source_span(0, len(text)))
            for start, end in find_quotation_spans(text, is_body=kind is PassageKind.BODY):
                self.mark_quoted(*passage.get_source_span(start, end))

    def _build_warnings(self) -> list[ParseWarning]:
        """Return the warnings in source order, without duplicates on a line."""
        if not self._warnings:
            return []
        lines = LineIndex(self.source)
        warnings = (
            ParseWarning(lines.get_position(offset)[0] + 1, message)
            for offset, message in sorted(self._warnings)
        )
        return list(dict.fromkeys(warnings))

    def _add_segment(
        self, text: str, start: int, end: int, *, is_literal: bool, is_editable: bool
    ) -> None:
        if text:
            offset = (
                self._segments[-1].offset + len(self._segment_texts[-1]) if self._segments else 0
            )
            self._segments.append(PassageSegment(offset, start, end, is_literal, is_editable))
            self._segment_texts.append(text)

    def _build_suppressed_spans(self) -> list[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        off_start = None
        for start, end, directive in sorted(self._directives):
            if off_start is not None:
                if directive == "on":
                    spans.append((off_start, end))
                    off_start = None
            elif directive == "off":
                off_start = start
            elif spans and end <= spans[-1][1] and directive == "ignore-line":
                continue
            elif directive == "ignore-next-line":
                spans.append((start, self._find_next_line_start(self._find_next_line_start(end))))
            elif directive == "ignore-line":
                min_start = spans[-1][0] if spans else 0
                line_break = max(self.source.rfind(char, min_start, start) for char in "\r\n")
                spans.append((max(min_start, line_break + 1), self._find_next_line_start(end)))
        return spans if off_start is None else [*spans, (off_start, len(self.source))]

    def _find_next_line_start(self, offset: int) -> int:
        match = LINE_END.search(self.source, offset)
        return match.end() if match else len(self.source)


def _merge_spans(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the union of `spans` as sorted, disjoint spans."""
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
