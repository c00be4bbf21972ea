"""Parsing of Markdown with the blocks that CommonMark would misread masked out."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyromark

from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.html_recovery import (
    find_comment_end,
    find_declaration_end,
    find_element_end,
)
from emendo.documents.syntaxes.masking import (
    BLANK_MASK,
    TEMPLATE_BLOCK_START,
    ForwardSearcher,
    find_template_block_end,
    mask_spans,
    warn_unclosed,
)
from emendo.runtime.errors import InputError

MAX_UNCLOSED_HTML_BLOCKS = 100
"""Each one hides the structure of the rest of the document, which must then be parsed again."""

# The parser's own front matter options are off, since they also match rules in mid-document.
_OPTIONS = (
    pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
)
_EOL = r"[ \t]*+(?:\r\n?+|\n)"
_LINE_START = r"(?<![^\r\n])"
_YAML_KEY = r"[a-z][\w-]*+:(?=\s)"
_YAML_END = r"(?:---|\.\.\.)(?=[ \t]*+(?:[\r\n]|\Z))"
FRONT_MATTER = re.compile(
    rf"\s*+---{_EOL}(?=[ \t]*+\S|\s*{_YAML_KEY})(?:[^\r\n]*+{_EOL})*?{_YAML_END}"
    rf"|\s*+\+\+\+{_EOL}(?:[^\r\n]*+{_EOL})*?\+\+\+"
)
_BLOCK_START = re.compile(
    rf"""(?=[<{{\\`~-])(?:
      {TEMPLATE_BLOCK_START}
    | {_LINE_START}\\begin\{{(?P<environment>[A-Za-z]+\*?)\}}
    | {_LINE_START}(?P<metadata>                      # Pandoc allows YAML anywhere
        ---{_EOL}(?={_YAML_KEY})(?:(?:{_YAML_KEY}|[ \t]|-[ ])[^\r\n]*+{_EOL})++{_YAML_END})
    | <(?P<element>(?i:pre|script|style|textarea))(?![^\s>])
    | (?<!\S)(?P<fence>`{{3,}}+|~{{3,}}+)(?=[\w+-]*+{_EOL})
    | (?P<comment><!--)
    | (?P<declaration><\?|<!\[CDATA\[|<![A-Za-z])
    )""",
    re.VERBOSE,
)
_LITERAL_EVENTS = frozenset({"Code", "InlineMath", "DisplayMath", "InlineHtml"})


class Event(NamedTuple):
    """A parser event, with its span in code points. `tag` is set for "Start" and "End"."""

    name: str
    tag: str
    value: Any
    start: int
    end: int


def parse_markdown(builder: ProseBuilder, text: str) -> tuple[str, list[Event]]:
    """Return the masked source and its events. Unclosed blocks add warnings to `builder`."""
    bom_length = int(text.startswith("\ufeff"))
    front_matter = FRONT_MATTER.match(text, bom_length)
    body_start = front_matter.end() if front_matter else bom_length
    text = "\n" * body_start + text[body_start:]
    for _ in range(MAX_UNCLOSED_HTML_BLOCKS + 2):
        events = list(_parse_events(text))
        spans = list(_find_block_spans(builder, text, events))
        if not spans:
            return text, events
        text = mask_spans(text, spans)
    raise InputError(f"unclosed HTML blocks exceed the limit of {MAX_UNCLOSED_HTML_BLOCKS}")


def _parse_events(text: str) -> Iterator[Event]:
    convert_offset = _build_offset_converter(text)
    # A line of BLANK_MASK must end a paragraph or an HTML block, as a blank line does.
    for event, span in pyromark.events_with_range(text.replace(BLANK_MASK, " "), options=_OPTIONS):
        name, value = _unpack_variant(event)
        tag, value = _unpack_variant(value) if name in ("Start", "End") else ("", value)
        yield Event(name, tag, value, convert_offset(span["start"]), convert_offset(span["end"]))


def _unpack_variant(variant: Any) -> tuple[str, Any]:
    """The parser gives a Rust enum as a name, or as a dictionary of one name and its payload."""
    return next(iter(variant.items())) if isinstance(variant, dict) else (variant, None)


def _build_offset_converter(text: str) -> Callable[[int], int]:
    """Return a function from the parser's UTF-8 byte offsets to code point offsets."""
    if text.isascii():
        return int
    data = np.frombuffer(text.encode(), np.uint8)
    continuations = np.flatnonzero(data & 0xC0 == 0x80)
    return lambda offset: offset - int(continuations.searchsorted(offset))


def _find_block_spans(
    builder: ProseBuilder, text: str, events: Sequence[Event]
) -> Iterator[tuple[int, int]]:
    """Yield the spans to mask, up to the first unclosed HTML block, which invalidates `events`."""
    containers = [
        event
        for event in events
        if event.name in _LITERAL_EVENTS
        or (event.name == "Start" and event.tag in ("CodeBlock", "HtmlBlock"))
    ]
    searcher, position = ForwardSearcher(text), 0
    while opener := _BLOCK_START.search(text, position):
        start, position = opener.span()
        index = bisect_right(containers, start, key=lambda event: event.start) - 1
        container = containers[index] if index >= 0 and start < containers[index].end else None
        if container and container.tag != "HtmlBlock":
            continue
        if opener["template"] or opener["environment"] or opener["metadata"]:
            position = _find_embedded_block_end(builder, searcher, opener)
            yield start, position
        elif container and opener["fence"]:
            if closer := searcher.find_match(re.compile(opener["fence"] + "+"), position):
                position = closer.end()
                yield start, position
        elif container:
            end = _find_html_block_end(searcher, opener)
            if end is None:
                construct = f"<{opener['element']}>" if opener["element"] else "declaration"
                warn_unclosed(builder, start, "comment" if opener["comment"] else construct)
                yield start, searcher.find_paragraph_end(start)
                return
            if end > container.end:  # CommonMark would read the remainder as Markdown.
                yield start, end
            position = end


def _find_embedded_block_end(
    builder: ProseBuilder, searcher: ForwardSearcher, opener: re.Match[str]
) -> int:
    if opener["template"]:
        return find_template_block_end(builder, searcher, opener)
    if opener["metadata"]:
        return opener.end()
    closer_pattern = re.compile(re.escape(rf"\end{{{opener['environment']}}}"))
    if closer := searcher.find_match(closer_pattern, opener.end()):
        return closer.end()
    warn_unclosed(builder, opener.start(), opener.group())
    return searcher.find_paragraph_end(opener.end())


def _find_html_block_end(searcher: ForwardSearcher, opener: re.Match[str]) -> int | None:
    if opener["comment"]:
        return find_comment_end(searcher, opener.start())
    if opener["element"]:
        return find_element_end(searcher, opener["element"].lower(), opener.start())
    return find_declaration_end(searcher, opener.start())
