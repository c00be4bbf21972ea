"""Extraction of prose from HTML."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from emendo.documents.limits import check_nesting_depth
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.html_recovery import RecoveringParser
from emendo.documents.syntaxes.masking import (
    TEMPLATE_BLOCK_START,
    TEMPLATE_TAG,
    ForwardSearcher,
    add_masked_text,
    find_template_block_end,
    mask_matches,
    mask_spans,
    warn_unclosed,
)

_INLINE_ELEMENTS = frozenset(
    "a abbr b bdi bdo big data del dfn em font i ins mark nobr s small span strike strong time u"
    " wbr".split()
)
# Each of these becomes one placeholder token, and its content is not checked.
PLACEHOLDER_ELEMENTS = frozenset("cite code kbd math q samp sub svg tt var".split())
QUOTED_ELEMENTS = frozenset("blockquote cite q".split())
# Classes that Pandoc, MediaWiki and LaTeX converters write, and the ARIA role.
_BIBLIOGRAPHY_LABELS = frozenset(
    "bibliography csl-bib-body csl-entry doc-bibliography references thebibliography".split()
)
_SKIPPED_ELEMENTS = frozenset("pre script style template textarea select sup".split())
_INTERRUPTING_ELEMENTS = frozenset("blockquote dl ol pre table ul".split())
_VOID_ELEMENTS = frozenset("area base br col embed hr img input link meta source track wbr".split())
_PASSAGE_KINDS = dict.fromkeys(
    "h1 h2 h3 h4 h5 h6 title".split(), PassageKind.HEADING
) | dict.fromkeys(
    "button caption dd dt figcaption footer header label legend li nav option"
    " summary td th".split(),
    PassageKind.ITEM,
)
_OPTIONAL_END_ELEMENTS = frozenset("dd dt li option p td th tr".split())
_TEMPLATE_TAG = re.compile(TEMPLATE_TAG)
_TEMPLATE_BLOCK_START = re.compile(TEMPLATE_BLOCK_START)
_ENTITY = re.compile(r"&(?:#\d{1,8};?|#[xX][0-9a-fA-F]{1,8};?|[A-Za-z][A-Za-z0-9]{1,31};?)")


def read_html(source: str) -> Prose:
    builder = ProseBuilder(source)
    masked_text = mask_spans(source, _find_template_blocks(builder))
    add_html(builder, mask_matches(_TEMPLATE_TAG, masked_text), 0)
    return builder.build(lambda text: html.escape(text, quote=False))


def add_html(builder: ProseBuilder, masked_text: str, offset: int) -> None:
    """Read `masked_text`, a masked copy of the builder's source from `offset`, as HTML."""
    _Reader(builder, masked_text, offset).parse_text()


def _find_template_blocks(builder: ProseBuilder) -> Iterator[tuple[int, int]]:
    searcher, end = ForwardSearcher(builder.source), 0
    while opener := _TEMPLATE_BLOCK_START.search(builder.source, end):
        end = find_template_block_end(builder, searcher, opener)
        yield opener.start(), end


def _is_quoted_element(tag: str, attributes: dict[str, str | None]) -> bool:
    labels = f"{attributes.get('class')} {attributes.get('role')}".split()
    return tag in QUOTED_ELEMENTS or not _BIBLIOGRAPHY_LABELS.isdisjoint(labels)


class _Element(NamedTuple):
    tag: str
    start: int
    kind: PassageKind
    is_hidden: bool
    is_quoted: bool


class _Reader(RecoveringParser):
    def __init__(self, builder: ProseBuilder, masked_text: str, offset: int) -> None:
        super().__init__(masked_text)
        self._builder = builder
        self._masked_text = masked_text
        self._source_offset = offset
        lengths = (len(line) + 1 for line in masked_text.split("\n"))
        self._line_starts = list(accumulate(lengths, initial=offset))
        self._outer_kind = builder.kind
        self._open_elements: list[_Element] = []
        self._open_counts: Counter[str] = Counter()
        self._text_start: int | None = None

    def parse_text(self) -> None:
        super().parse_text()
        self._flush_text()
        self._builder.end_passage()
        hidden = next((element for element in self._open_elements if element.is_hidden), None)
        if hidden and hidden.tag in _INLINE_ELEMENTS | PLACEHOLDER_ELEMENTS | _SKIPPED_ELEMENTS:
            message = f"unclosed <{hidden.tag}>; the text in it is not checked"
            self._builder.add_warning(hidden.start, message)
        while self._open_elements:
            self._close(self._open_elements[-1].tag)

    def handle_unclosed(self, construct: str) -> None:
        offset = self._flush_text()
        warn_unclosed(self._builder, offset, construct)
        if not self._is_hidden:
            self._builder.add_placeholder(offset, offset + 1)
            self._builder.end_passage()

    def handle_data(self, data: str) -> None:
        if self._text_start is None and not self._is_hidden:
            self._text_start = self._get_offset()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        offset = self._flush_text()
        attributes = dict(attrs)
        is_foreign = not (attributes.get("lang") or "en").lower().startswith("en")
        is_disabled = attributes.get("translate") == "no" or attributes.get("spellcheck") == "false"
        is_foreign_phrase = tag in _INLINE_ELEMENTS and is_foreign
        if self._is_hidden:
            pass
        elif (
            tag in PLACEHOLDER_ELEMENTS
            or tag == "img"
            or is_foreign_phrase
            or (is_disabled and tag in _INLINE_ELEMENTS)
        ):
            self._builder.add_placeholder(offset, offset + 1)
        elif tag == "br":
            self._builder.add_character("\n", offset, offset + 1)
        elif tag in _INTERRUPTING_ELEMENTS:
            self._builder.interrupt_passage()
        elif tag not in _INLINE_ELEMENTS and tag != "sup":
            self._builder.end_passage()
        if tag in _OPTIONAL_END_ELEMENTS and self._open_counts[tag]:
            self._close_sibling(tag)
        if tag not in _VOID_ELEMENTS:
            hides_content = (
                tag in PLACEHOLDER_ELEMENTS
                or tag in _SKIPPED_ELEMENTS
                or is_foreign_phrase
                or is_disabled
            )
            kind = _PASSAGE_KINDS.get(tag, self._builder.kind)
            is_quoted = _is_quoted_element(tag, attributes)
            self._open_elements.append(
                _Element(tag, offset, kind, hides_content or self._is_hidden, is_quoted)
            )
            self._open_counts[tag] += 1
            self._builder.kind = kind
            check_nesting_depth(len(self._open_elements))

    def handle_endtag(self, tag: str) -> None:
        self._flush_text()
        if not self._is_hidden and tag not in _INLINE_ELEMENTS and tag not in _VOID_ELEMENTS:
            self._builder.end_passage()
        if tag in _INTERRUPTING_ELEMENTS:
            self._builder.interrupt_passage()
        self._close(tag)

    def handle_comment(self, data: str) -> None:
        offset = self._flush_text()
        self._builder.add_comment(data, offset, offset + len(data))

    def handle_decl(self, decl: str) -> None:
        self._flush_text()

    @property
    def _is_hidden(self) -> bool:
        return bool(self._open_elements) and self._open_elements[-1].is_hidden

    def _close_sibling(self, tag: str) -> None:
        """Close the open `tag` element, unless a container such as ``<ul>`` is open inside it."""
        for name, *_ in reversed(self._open_elements):
            if name == tag:
                self._close(tag)
            if (
                name == tag
                or name in _INTERRUPTING_ELEMENTS
                or (tag == "p" and name in ("div", "section"))
            ):
                return

    def _close(self, tag: str) -> None:
        while self._open_counts[tag]:
            element = self._open_elements.pop()
            self._open_counts[element.tag] -= 1
            if element.is_quoted:
                self._builder.mark_quoted(element.start, self._get_offset())
            if element.tag == tag:
                break
        self._builder.kind = (
            self._open_elements[-1].kind if self._open_elements else self._outer_kind
        )

    def _get_offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _flush_text(self) -> int:
        """Add the pending text up to the parser's position, and return that source offset."""
        builder, end = self._builder, self._get_offset()
        if (position := self._text_start) is not None:
            masked_text, index = (
                self._masked_text[position - self._source_offset : end - self._source_offset],
                0,
            )
            for entity in _ENTITY.finditer(masked_text):
                if (text := html.unescape(entity.group())) != entity.group():
                    add_masked_text(builder, masked_text[index : entity.start()], position + index)
                    builder.add_character(text, position + entity.start(), position + entity.end())
                    index = entity.end()
            add_masked_text(builder, masked_text[index:], position + index)
            self._text_start = None
        return end
