"""Masking of embedded syntax, such as template tags, before a Markdown or HTML parser reads it.

A masked text has the same length as its source, so parser offsets apply to both.
"""

import re
from collections.abc import Iterable

from emendo.documents.prose_builder import ProseBuilder

PLACEHOLDER_MASK = "\x1a"
"""Replaces a span that stands in its sentence as a placeholder token."""
BLANK_MASK = "\f"
"""Replaces a span that is not part of any sentence. Both parsers read it as white space."""

BLANK_LINE = r"(?:\r\n?+|\n)[ \t]*+[\r\n]"
# Liquid, Jinja and Hugo tags. One that spans lines must not cross a paragraph or a code span.
TEMPLATE_TAG = (
    r"\{[{%][^\r\n]{0,200}?[%}]\}"
    rf"|\{{[{{%](?:(?!{BLANK_LINE}|\{{[{{%])[^`]){{0,1000}}?[%}}]\}}"
)
# The start of a template block whose content is code or a comment.
TEMPLATE_BLOCK_START = (
    r"\{(?:%-?|\{[<%])\s*(?P<template>highlight|codeblock|comment|mermaid|plantuml|katex)\b"
)

_MASK_RUN = re.compile(f"{PLACEHOLDER_MASK}+|{BLANK_MASK}+")
_BLANK_LINE_PATTERN = re.compile(BLANK_LINE)
_LINE_REMAINDER = re.compile(r"[ \t]*(?:[\r\n]|\Z)")
_MAX_INDENT_LENGTH = 40


class ForwardSearcher:
    """Searches one text at increasing offsets, in linear total time for each pattern."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._cache: dict[re.Pattern[str], re.Match[str] | None] = {}

    def find_match(self, pattern: re.Pattern[str], offset: int) -> re.Match[str] | None:
        """Return the first match at or after `offset`, which must not decrease between calls."""
        match = self._cache.get(pattern)
        if pattern not in self._cache or (match and match.start() < offset):
            match = self._cache[pattern] = pattern.search(self.text, offset)
        return match

    def find_start(self, pattern: re.Pattern[str], offset: int) -> int:
        """Return the start of that match, or the length of the text if there is none."""
        match = self.find_match(pattern, offset)
        return match.start() if match else len(self.text)

    def find_paragraph_end(self, offset: int) -> int:
        return self.find_start(_BLANK_LINE_PATTERN, offset)


def find_template_block_end(
    builder: ProseBuilder, searcher: ForwardSearcher, opener: re.Match[str]
) -> int:
    """Return the end of the block that `opener`, a match of TEMPLATE_BLOCK_START, starts.

    An unclosed block gets a warning, and ends with its paragraph.
    """
    name = opener["template"]
    pattern = re.compile(rf"\{{(?:%-?\s*end|\{{[<%]\s*/\s*){name}\s*(?:-?%|[>%]\}})\}}")
    if closer := searcher.find_match(pattern, opener.end()):
        return closer.end()
    warn_unclosed(builder, opener.start(), f"{name} block")
    return searcher.find_paragraph_end(opener.end())


def warn_unclosed(builder: ProseBuilder, offset: int, construct: str) -> None:
    builder.add_warning(offset, f"unclosed {construct}; checking resumes at the next paragraph")


def mask_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Mask sorted, disjoint `spans`: whole lines as blank, and any other span as a placeholder."""
    parts: list[str] = []
    position = 0
    for start, end in spans:
        prefix = text[max(start - _MAX_INDENT_LENGTH, 0) : start].rstrip(" \t>")
        is_block = prefix[-1:] in "\r\n" and _LINE_REMAINDER.match(text, end)
        mask = BLANK_MASK if is_block else PLACEHOLDER_MASK
        parts += (text[position:start], mask * (end - start))
        position = end
    return "".join(parts) + text[position:]


def mask_matches(pattern: re.Pattern[str], text: str) -> str:
    """Mask each match of `pattern` as a placeholder."""
    return pattern.sub(lambda match: PLACEHOLDER_MASK * len(match.group()), text)


def add_masked_text(builder: ProseBuilder, masked_text: str, offset: int) -> None:
    """Add the source from `offset` as prose, except where `masked_text`, its copy, is masked."""
    position = offset
    for run in _MASK_RUN.finditer(masked_text):
        start, end = offset + run.start(), offset + run.end()
        builder.add_text(position, start)
        if run.group()[0] == PLACEHOLDER_MASK:
            builder.add_placeholder(start, end)
        else:
            builder.add_markup(" ", start, end)
        position = end
    builder.add_text(position, offset + len(masked_text))
