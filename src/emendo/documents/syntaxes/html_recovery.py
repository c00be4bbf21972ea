"""An HTML tokenizer that recovers from unclosed constructs, which would hide all later text."""

import re
from collections.abc import Callable
from html.parser import HTMLParser

from emendo.documents.syntaxes.masking import BLANK_LINE, ForwardSearcher

_BLOCK_TAG = (
    r"</?(?i:p|pre|div|h[1-6]|[uod]l|li|d[dt]|table|t[rdh]|blockquote|section|article|main|head"
    r"|body)[\s/>]"
)
_NEXT_BLOCK = re.compile(_BLOCK_TAG)
_NEXT_PARAGRAPH = re.compile(f"{BLANK_LINE}|{_BLOCK_TAG}")
_COMMENT_START = re.compile("<!--")
_COMMENT_END = re.compile("--!?>")
_TAG_END = re.compile(">")
_DECLARATION_ENDS = {"<?": re.compile(r"\?>"), "<![CDATA[": re.compile(r"\]\]>")}
_TAG_NAME = re.compile(r"<([A-Za-z][A-Za-z0-9]*)(?=[\s/>])")
_ATTRIBUTE_VALUE = r"""=\s*+(?:"[^"]*+"|'[^']*+')"""
_UNQUOTED_VALUE = r"""=(?!\s*["'])"""
_WELL_FORMED_TAG = re.compile(rf"<(?:[^<>=]++|{_ATTRIBUTE_VALUE}(?=[\s/>])|{_UNQUOTED_VALUE})*+>")
_TOLERATED_TAG = re.compile(rf"<(?:[^>=]++|{_ATTRIBUTE_VALUE}|{_UNQUOTED_VALUE})*+>")
_MAX_MALFORMED_TAG_LENGTH = 2000
# Their content may contain blank lines that are not paragraph breaks.
_VERBATIM_ELEMENTS = frozenset(
    "iframe math noembed noframes pre script select style svg template textarea xmp".split()
)
_PHRASE_ELEMENTS = frozenset("cite code kbd samp sub sup title tt var".split())
# These may contain their own start tag, as an element or in a string.
_NESTABLE_ELEMENTS = frozenset("q script svg template textarea".split())
_ELEMENTS_WITH_END_TAG = _VERBATIM_ELEMENTS | _PHRASE_ELEMENTS | _NESTABLE_ELEMENTS


def find_comment_end(searcher: ForwardSearcher, start: int) -> int | None:
    """Return the end of the comment at `start`, or None if it is unclosed.

    A ``-->`` that follows another ``<!--`` in a later paragraph closes only that other comment.
    """
    closer = searcher.find_match(_COMMENT_END, start + 2)
    if closer is None or _is_reopened(searcher, _COMMENT_START, start + 2, closer.start()):
        return None
    return closer.end()


def find_element_end(searcher: ForwardSearcher, name: str, start: int) -> int | None:
    """Return the end of the end tag for the start tag at `start`, or None if it has none."""
    closer = searcher.find_match(re.compile(rf"</{name}\s*>", re.IGNORECASE), start + 1)
    opener_pattern = re.compile(rf"<{name}[\s>]", re.IGNORECASE)
    if closer is None or (
        name not in _NESTABLE_ELEMENTS
        and _is_reopened(searcher, opener_pattern, start + 1, closer.start())
    ):
        return None
    return closer.end()


def find_declaration_end(searcher: ForwardSearcher, start: int) -> int | None:
    """Return the end of the ``<?`` or ``<!`` construct at `start`, or None if it is unclosed."""
    for prefix, closer_pattern in _DECLARATION_ENDS.items():
        if searcher.text.startswith(prefix, start) and (
            closer := searcher.find_match(closer_pattern, start + 2)
        ):
            return closer.end()
    closer = searcher.find_match(_TAG_END, start)
    return closer.end() if closer and closer.start() < searcher.find_paragraph_end(start) else None


def _is_reopened(
    searcher: ForwardSearcher, opener_pattern: re.Pattern[str], start: int, end: int
) -> bool:
    """Whether the next opener is in a later paragraph than `start`, and before `end`."""
    paragraph_end = searcher.find_start(_NEXT_PARAGRAPH, start)
    return paragraph_end <= searcher.find_start(opener_pattern, start) < end


class RecoveringParser(HTMLParser):
    """Skips an unclosed comment, tag or code element up to the next paragraph.

    It overrides the methods that `HTMLParser` calls at each ``<``. They get an offset in `text`,
    and return the offset at which parsing continues. Subclasses implement `handle_unclosed`.
    """

    def __init__(self, text: str) -> None:
        super().__init__()
        self._searcher = ForwardSearcher(text)

    def parse_text(self) -> None:
        self.feed(self._searcher.text)
        self.close()

    def handle_unclosed(self, construct: str) -> None:
        """Called with the parser's position at the start of the unclosed `construct`."""
        raise NotImplementedError

    def parse_comment(self, i: int, report: bool = True) -> int:
        if find_comment_end(self._searcher, i) is None:
            return self._skip_unclosed("comment", i, _NEXT_PARAGRAPH)
        return super().parse_comment(i, report)

    def parse_starttag(self, i: int) -> int:
        tag = self._match_tag(i)
        if tag is None:
            return self._skip_unclosed("tag", i, _NEXT_PARAGRAPH)
        name_match = _TAG_NAME.match(self.rawdata, i)
        name = name_match[1].lower() if name_match else ""
        needs_end_tag = name in _ELEMENTS_WITH_END_TAG and not tag.group().endswith("/>")
        if needs_end_tag and find_element_end(self._searcher, name, i) is None:
            boundary = _NEXT_BLOCK if name in _VERBATIM_ELEMENTS else _NEXT_PARAGRAPH
            return self._skip_unclosed(f"<{name}>", i, boundary)
        return self._parse_or_skip(super().parse_starttag, i)

    def parse_endtag(self, i: int) -> int:
        if self._match_tag(i) is None:
            return self._skip_unclosed("tag", i, _NEXT_PARAGRAPH)
        return self._parse_or_skip(super().parse_endtag, i)

    def parse_pi(self, i: int) -> int:
        return self._parse_declaration(i)

    def parse_html_declaration(self, i: int) -> int:
        return self._parse_declaration(i)

    def _parse_declaration(self, start: int) -> int:
        end = find_declaration_end(self._searcher, start)
        if end is None:
            return self._skip_unclosed("declaration", start, _NEXT_PARAGRAPH)
        self.handle_decl(self.rawdata[start:end])
        return end

    def _match_tag(self, start: int) -> re.Match[str] | None:
        """Only a well-formed tag may extend past a blank line."""
        if tag := _WELL_FORMED_TAG.match(self.rawdata, start):
            return tag
        end = min(self._searcher.find_paragraph_end(start), start + _MAX_MALFORMED_TAG_LENGTH)
        return _TOLERATED_TAG.match(self.rawdata, start, end)

    def _parse_or_skip(self, parse: Callable[[int], int], start: int) -> int:
        end = parse(start)
        return end if end >= 0 else self._skip_unclosed("tag", start, _NEXT_PARAGRAPH)

    def _skip_unclosed(self, construct: str, start: int, boundary: re.Pattern[str]) -> int:
        self.handle_unclosed(construct)
        return self._searcher.find_start(boundary, start + 1)
