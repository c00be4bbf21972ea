"""Extraction of prose from Markdown: CommonMark, with GitHub's extensions and front matter."""

import re
from collections.abc import Sequence

from emendo.documents.limits import check_nesting_depth
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.html import PLACEHOLDER_ELEMENTS, QUOTED_ELEMENTS, add_html
from emendo.documents.syntaxes.markdown_masking import Event, parse_markdown
from emendo.documents.syntaxes.masking import (
    BLANK_MASK,
    TEMPLATE_TAG,
    add_masked_text,
    mask_matches,
    warn_unclosed,
)

_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_DISPLAYS = frozenset({"BlockQuote", "CodeBlock", "HtmlBlock", "List", "Table"})
_KINDS = {"Heading": PassageKind.HEADING, "Item": PassageKind.ITEM, "TableCell": PassageKind.ITEM}
_TAG = re.compile(r"<(/?)([A-Za-z]+)")
_BLOCKQUOTE_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)(blockquote)\b", re.IGNORECASE | re.DOTALL)
_CALLOUT = re.compile(r">\s*\[![A-Za-z]+\]")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})")
# Embedded syntax that CommonMark reads as text.
_EMBEDDED_SYNTAX = re.compile(
    rf"""
      {TEMPLATE_TAG}
    | \[-?@[^\]\n]{{1,200}}\]                                   # [@citation]
    | \\\([^\n]{{1,200}}?\\\)                                   # \(maths\)
    | \\[A-Za-z]++\*?(?:\[[^\]\n]{{0,200}}\]){{0,2}}(?:\{{[^}}\n]{{0,200}}\}})+   # \ref{{label}}
    | \{{[:.\#][^{{}}\n]{{1,200}}\}}                            # {{: .class}}
    | :[a-z_+-]{{2,30}}:                                        # :emoji:
    """,
    re.VERBOSE,
)
# Markdown in an HTML block, which CommonMark leaves unparsed but other renderers do not.
_MARKDOWN_IN_HTML = re.compile(
    r"""
      (?<!`)(?P<ticks>`{1,3})[^`\n]+(?P=ticks)
    | (?:!?\[[^][<>]{0,200})?\](?:\((?:[^()<>\n]|\([^()<>\n]*\))*+\)|\[[^][<>\n]*+\])
    | <https?://[^\s<>]+>
    | \[[^][<>\n]+\]:[ \t]+[^\s<>]+(?:[ \t]+"[^"<>\n]*")?
    """,
    re.VERBOSE,
)
_SPECIAL = re.compile(r"[\\`*_\[\]<>|$~&#]")


def read_markdown(source: str) -> Prose:
    builder = ProseBuilder(source)
    add_markdown(builder, source)
    return builder.build(escape_markdown)


def escape_markdown(text: str) -> str | None:
    """Return `text`, or None if it contains a character that may be markup."""
    return None if _SPECIAL.search(text) else text


def add_markdown(builder: ProseBuilder, text: str) -> None:
    """Read `text`, the builder's source or a masked copy of it, as Markdown."""
    masked_text, events = parse_markdown(builder, text)
    reader = _Reader(builder, mask_matches(_EMBEDDED_SYNTAX, masked_text))
    for event in events:
        reader.read_event(event)
    reader.close_blockquotes()


class _Reader:
    def __init__(self, builder: ProseBuilder, masked_text: str) -> None:
        self._builder = builder
        self._masked_text = masked_text
        self._kinds = [PassageKind.BODY]
        self._hidden_until = 0
        self._open_element = ""
        self._open_element_start = 0
        self._text_end = 0
        self._html_lines: list[Event] = []
        self._blockquote_starts: list[int] = []
        self._code_end = 0
        self._is_fenced = False

    def read_event(self, event: Event) -> None:
        builder = self._builder
        name, _, value, start, end = event
        if name == "Start":
            self._start_tag(event)
        elif name == "End":
            self._end_tag(event)
        elif start < self._hidden_until:
            self._code_end = end
        elif name == "Html":
            self._html_lines.append(event)
        elif name == "InlineHtml":
            self._read_inline_html(value, start, end)
        elif self._open_element:
            pass
        elif name == "Text":
            self._read_text(value, start, end)
        elif name in ("SoftBreak", "HardBreak"):
            builder.add_character("\n", start, end)
        elif name in ("Code", "InlineMath", "DisplayMath"):
            builder.add_placeholder(start, end)

    def close_blockquotes(self) -> None:
        """A ``<blockquote>`` without an end tag extends to the end of the document."""
        for start in self._blockquote_starts:
            self._builder.mark_quoted(start, len(self._masked_text))
            self._builder.add_warning(start, "unclosed <blockquote>; the rest is treated as quoted")

    def _end_block(self, tag: str) -> None:
        if self._open_element:
            warn_unclosed(self._builder, self._open_element_start, f"<{self._open_element}>")
            self._open_element = ""
        (self._builder.interrupt_passage if tag in _DISPLAYS else self._builder.end_passage)()

    def _start_tag(self, event: Event) -> None:
        builder = self._builder
        _, tag, value, start, end = event
        if tag not in _INLINE:
            self._end_block(tag)
        self._kinds.append(_KINDS.get(tag, builder.kind))
        builder.kind = self._kinds[-1]
        check_nesting_depth(len(self._kinds) - 1)
        if start < self._hidden_until:
            return
        # The text of any other link is also its URL, or the label of its link definition.
        is_address = tag == "Link" and value["link_type"] not in ("Inline", "Reference")
        if tag == "Image" or is_address:
            builder.add_placeholder(start, end)
            self._hidden_until = end
        elif tag == "CodeBlock":
            self._hidden_until, self._code_end = end, start
            self._is_fenced = value != "Indented"
        elif tag == "BlockQuote" and not _CALLOUT.match(builder.source, start):
            builder.mark_quoted(start, end)

    def _end_tag(self, event: Event) -> None:
        if event.tag == "HtmlBlock":
            self._read_html_block(self._html_lines)
            self._html_lines = []
        elif event.tag == "CodeBlock" and self._is_fenced:
            self._check_fence(event.start, event.end)
        if event.tag not in _INLINE:
            self._end_block(event.tag)
        self._kinds.pop()
        self._builder.kind = self._kinds[-1]

    def _check_fence(self, start: int, end: int) -> None:
        """Warn of an unclosed fence. Code contains blank lines, so no recovery point is safe."""
        source = self._builder.source
        fence = _FENCE.match(source, start, end)
        if fence and self._code_end > start and fence[1] not in source[self._code_end : end]:
            self._builder.add_warning(start, "unclosed code fence; the text in it is not checked")

    def _read_html_block(self, lines: Sequence[Event]) -> None:
        """The gaps between `lines` are the prefixes of enclosing block quotes and list items."""
        if not lines:
            return
        start = position = lines[0].start
        parts: list[str] = []
        for line in lines:
            parts.append(BLANK_MASK * (line.start - position))
            parts.append(self._masked_text[line.start : line.end])
            position = line.end
        html = mask_matches(_MARKDOWN_IN_HTML, "".join(parts))
        add_html(self._builder, html, start)
        # Paragraphs of Markdown may lie between the start tag's block and the end tag's.
        for tag in _BLOCKQUOTE_TAG.finditer(html):
            if tag[2]:
                self._track_blockquote(start + tag.start(), is_end_tag=bool(tag[1]))

    def _track_blockquote(self, offset: int, *, is_end_tag: bool) -> None:
        if not is_end_tag:
            self._blockquote_starts.append(offset)
        elif self._blockquote_starts:
            self._builder.mark_quoted(self._blockquote_starts.pop(), offset)

    def _read_inline_html(self, html: str, start: int, end: int) -> None:
        builder, tag = self._builder, _TAG.match(html)
        is_end_tag, name = (bool(tag[1]), tag[2].lower()) if tag else (False, "")
        if not tag:
            builder.add_comment(html, start, end)
        elif self._open_element:
            if is_end_tag and name == self._open_element:
                self._open_element = ""
                if name in QUOTED_ELEMENTS:
                    builder.mark_quoted(self._open_element_start, end)
        elif name == "blockquote":
            self._track_blockquote(start, is_end_tag=is_end_tag)
        elif name == "br":
            builder.add_character("\n", start, end)
        elif not is_end_tag and (name in PLACEHOLDER_ELEMENTS or name in ("img", "pre", "sup")):
            builder.add_placeholder(start, end)
            self._open_element = "" if name == "img" or html.endswith("/>") else name
            self._open_element_start = start

    def _read_text(self, text: str, start: int, end: int) -> None:
        builder = self._builder
        masked_text = self._masked_text
        if builder.source[start:end] == masked_text[start:end] != text:  # an entity
            builder.add_character(text, start, end)
            return
        if masked_text[start - 1 : start] == "\\" and start > self._text_end:
            builder.add_character(text[0], start - 1, start + 1)
            start += 1
        self._text_end = end
        add_masked_text(builder, masked_text[start:end], start)
