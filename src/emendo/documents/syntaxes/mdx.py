"""MDX as a mask over its source. It is translated to Markdown, which the Markdown reader reads.

The translation substitutes JavaScript and JSX, and removes indentation, since MDX has no indented
code blocks.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from emendo.documents.limits import check_nesting_depth
from emendo.documents.prose import Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.html import PLACEHOLDER_ELEMENTS, QUOTED_ELEMENTS
from emendo.documents.syntaxes.html_recovery import find_comment_end, find_element_end
from emendo.documents.syntaxes.lookahead import LookaheadBudget
from emendo.documents.syntaxes.markdown import add_markdown, escape_markdown
from emendo.documents.syntaxes.markdown_masking import FRONT_MATTER
from emendo.documents.syntaxes.masking import BLANK_LINE, ForwardSearcher, warn_unclosed
from emendo.documents.syntaxes.mdx_javascript import (
    find_expression_end,
    find_statement_end,
    find_tag_end,
)
from emendo.documents.syntaxes.source_map import MappedBuilder, SourceMap
from emendo.documents.syntaxes.splice_validation import (
    MARKDOWN_BLOCK_MARKER,
    MARKDOWN_INLINE_MARKUP,
    add_markup_validation,
)
from emendo.text.tokens import PLACEHOLDER

# Markdown substitutes. One tag alone on a line would start an HTML block, so each has two.
_INLINE_MARKUP = "<i></i>"
_LINE_BREAK = "<br><i>"
_BLOCK_BOUNDARY = "\n\n~~~\n~~~\n\n"

_LINE_START = r"(?<![^\r\n])"
_CONSTRUCT_START = re.compile(
    rf"""
      {_LINE_START}(?:
          [ \t>]*+(?:(?:[-+*]|\d{{1,9}}[.)])[ \t]++)?
          (?P<fence>`{{3,}}+(?=[^`\r\n]*+(?!`))|~{{3,}}+|\$\$(?=[ \t]*+[\r\n]))
        | (?P<statement>(?:import|export)(?=[ {{*]))
        | [ \t]*+(?P<directive>:{{3,}}+[^\r\n]*+)
        | (?P<indentation>[ \t>]++))
    | (?P<url>https?://[^\s<>{{}}()\[\]`|*"]*[^\W_]/?)
    | (?=[\\`$<{{\]])(?:
          \\[^\w\s] | \]\((?:<[^<>\r\n]*+>|[^\s()<>]*+(?=\)))
        | (?P<code>`++)
        | (?P<math>\$\$(?:(?!{BLANK_LINE})[^$])++\$\$|\$(?![\s{{])[^$`<\r\n]++(?<!\s)\$(?!\d))
        | (?P<comment><!--)
        | <[a-z]++(?:://|@)[^\s<>]*+>
        | (?P<tag><(?P<slash>/?)(?P<name>(?:[^\W\d]|\$)[\w$.:-]*+|(?=>)))
        | (?P<expression>\{{))
    """,
    re.VERBOSE,
)
_BACKTICKS = re.compile("`+")
_COMMENT_EXPRESSION = re.compile(r"\{\s*(?:/[*/]|#|\})")  # Includes a heading ID: {#id}
_SPACE_EXPRESSION = re.compile(r"""\{(["'`]) \1\}""")
_BLOCK_SUFFIX = re.compile(r"[ \t]*+(?:[\r\n<]|\Z)")
_SPACES = re.compile(r"[ \t]++")
_LINE_END = re.compile(r"[\r\n]")
_TABLE_CELL_END = re.compile(r"\|[ \t]*+(?![^\r\n])")
_MAX_INDENT_LENGTH = 200

# Compared in lower case, so that components such as <Code> match.
_CODE_ELEMENTS = PLACEHOLDER_ELEMENTS | frozenset(
    "blockmath codeblock inlinecode inlinemath mermaid pre script style sup".split()
)
_BLOCK_ELEMENTS = frozenset(
    "blockquote dd details div dt figcaption h1 h2 h3 h4 h5 h6 li p summary td th".split()
)
_PHRASE_ELEMENTS = frozenset("a abbr b del em i ins Link mark s small span strong u".split())
_VOID_ELEMENTS = frozenset("br hr img input".split())
_MARKUP = re.compile(
    rf"""^(?:(?:import|export)[ ] | {MARKDOWN_BLOCK_MARKER} | [ \t]*+\r?\n) | [ ]{{2}}\r?\n | [{{}}]
    | {MARKDOWN_INLINE_MARKUP}""",
    re.MULTILINE | re.VERBOSE,
)


def read_mdx(source: str) -> Prose:
    builder = ProseBuilder(source)
    markdown_builder = MappedBuilder(builder, _Translator(builder).translate_source())
    add_markdown(markdown_builder, markdown_builder.source)
    return add_markup_validation(builder.build(escape_markdown), _MARKUP)


@dataclass(slots=True)
class _Substitution:
    start: int
    end: int
    text: str


class _Translator:
    def __init__(self, builder: ProseBuilder) -> None:
        self._builder = builder
        self._source = builder.source
        self._searcher = ForwardSearcher(self._source)
        self._budget = LookaheadBudget(self._searcher)
        self._substitutions: list[_Substitution] = []
        self._open_tags: list[tuple[str, _Substitution]] = []
        self._open_counts: Counter[str] = Counter()
        self._indexed_end = 0
        self._last_backtick_starts: dict[int, int] = {}

    def translate_source(self) -> SourceMap:
        source = self._source
        position = int(source.startswith("\ufeff"))
        if front_matter := FRONT_MATTER.match(source, position):
            position = front_matter.end()
        else:  # The first line starts after the byte-order mark.
            source = self._source = "\n" * position + source[position:]
        self._substitute(0, position, _BLOCK_BOUNDARY if position else "")
        while match := _CONSTRUCT_START.search(source, position):
            position = self._read_construct(match)
        self._warn_unclosed_tags(0)
        source_map, position = SourceMap(source), 0
        for substitution in self._substitutions:
            source_map.append_literal(position, substitution.start)
            source_map.append_substitute(substitution.text, substitution.start, substitution.end)
            position = substitution.end
            if substitution.text == _BLOCK_BOUNDARY:
                position = spaces.end() if (spaces := _SPACES.match(source, position)) else position
        source_map.append_literal(position, len(source))
        return source_map

    def _read_construct(self, match: re.Match[str]) -> int:
        """Record the substitution for the construct at `match`, and return its end."""
        start, end = match.span()
        match match.lastgroup:
            case "fence":
                return self._read_fence(match)
            case "statement" if self._is_block_start(start):
                return self._read_statement(start)
            case "directive":
                return self._substitute(start, end, _BLOCK_BOUNDARY)
            case "indentation":
                return self._substitute(start, end, ">" * match.group().count(">"))
            case "code":
                return self._find_code_end(start, end)
            case "math" | "url":
                return self._substitute(start, end, PLACEHOLDER)
            case "comment":
                if comment_end := find_comment_end(self._searcher, start):
                    return self._read_comment(start, comment_end)
                return self._skip_unclosed(start, "comment")
            case "tag":
                return self._read_tag(match)
            case "expression":
                return self._read_expression(start)
        return end

    def _substitute(self, start: int, end: int, text: str) -> int:
        self._substitutions.append(_Substitution(start, end, text))
        return end

    def _skip_unclosed(self, start: int, construct: str) -> int:
        warn_unclosed(self._builder, start, construct)
        return self._substitute(start, self._searcher.find_paragraph_end(start), PLACEHOLDER)

    def _get_line_prefix(self, start: int) -> str:
        return self._source[max(start - _MAX_INDENT_LENGTH, 0) : start].rstrip(" \t")

    def _has_block_prefix(self, start: int) -> bool:
        """Whether `start` is at the start of a line, or follows a tag."""
        return self._get_line_prefix(start)[-1:] in "\r\n>"

    def _is_block_start(self, start: int) -> bool:
        """Whether the line at `start` does not continue a paragraph."""
        prefix = self._get_line_prefix(start).removesuffix("\n").removesuffix("\r").rstrip(" \t")
        previous_line = prefix.rpartition("\n")[2]
        return prefix[-1:] in "\r\n>}" or previous_line.startswith(("#", "---", "+++", "```"))

    def _scan_javascript(
        self, find_end: Callable[[str, int, int], int | None], start: int, offset: int
    ) -> int | None:
        """Call `find_end` at `offset`. Only a block construct may contain a blank line."""
        scan_end = self._searcher.find_paragraph_end(start)
        if self._has_block_prefix(start):
            scan_end = self._budget.get_scan_end(start)
        end = find_end(self._source, offset, scan_end)
        if end is None:
            self._budget.record_failed_scan(start, scan_end)
        return end

    def _read_fence(self, match: re.Match[str]) -> int:
        fence = match["fence"]
        pattern = rf"[\r\n][ \t>]*+{re.escape(fence[0])}{{{len(fence)},}}+[ \t]*+(?![^\r\n])"
        if closer := self._searcher.find_match(re.compile(pattern), match.end()):
            return self._substitute(match.start(), closer.end(), _BLOCK_BOUNDARY)
        if fence == "$$":
            return self._skip_unclosed(match.start(), fence)
        self._builder.add_warning(
            match.start(), "unclosed code fence; the text in it is not checked"
        )
        return self._substitute(match.start(), len(self._source), _BLOCK_BOUNDARY)

    def _find_code_end(self, start: int, end: int) -> int:
        """Return the end of the code span, or `end` if its paragraph has no matching backticks."""
        if start >= self._indexed_end:
            self._indexed_end = self._searcher.find_paragraph_end(start)
            runs = _BACKTICKS.finditer(self._source, start, self._indexed_end)
            self._last_backtick_starts = {len(run.group()): run.start() for run in runs}
        if self._last_backtick_starts.get(end - start, 0) < end:
            return end
        runs = _BACKTICKS.finditer(self._source, end)
        code_end = next(run.end() for run in runs if len(run.group()) == end - start)
        return self._substitute(start, code_end, PLACEHOLDER)

    def _read_statement(self, start: int) -> int:
        if end := self._scan_javascript(find_statement_end, start, start):
            return self._substitute(start, end, _BLOCK_BOUNDARY)
        return self._skip_unclosed(start, "import or export statement")

    def _read_comment(self, start: int, end: int) -> int:
        self._builder.add_comment(self._source[start:end], start, end)
        is_block = self._get_line_prefix(start)[-1:] in "\r\n"
        is_block = is_block and bool(_BLOCK_SUFFIX.match(self._source, end))
        return self._substitute(start, end, "\n" if is_block else _INLINE_MARKUP)

    def _read_expression(self, start: int) -> int:
        end = self._scan_javascript(find_expression_end, start, start)
        if end is None:
            return self._skip_unclosed(start, "expression")
        if _COMMENT_EXPRESSION.match(self._source, start):
            return self._read_comment(start, end)
        is_space = _SPACE_EXPRESSION.match(self._source, start)
        return self._substitute(start, end, _LINE_BREAK if is_space else PLACEHOLDER)

    def _read_tag(self, match: re.Match[str]) -> int:
        start, name = match.start(), match["name"]
        end = self._scan_javascript(find_tag_end, start, match.end())
        if end is None:
            return self._skip_unclosed(start, "tag")
        if match["slash"]:
            return self._read_end_tag(name, start, end)
        is_empty = self._source[end - 2] == "/" or name in _VOID_ELEMENTS
        if not is_empty and name.lower() not in _CODE_ELEMENTS:
            self._substitute(start, end, _INLINE_MARKUP)
            self._open_tags.append((name, self._substitutions[-1]))
            self._open_counts[name] += 1
            check_nesting_depth(len(self._open_tags))
            return end
        if not is_empty and not (end := find_element_end(self._searcher, name.lower(), start)):
            return self._skip_unclosed(start, f"<{name}>")
        if name == "br":
            return self._substitute(start, end, _LINE_BREAK)
        is_block = name not in PLACEHOLDER_ELEMENTS and self._is_block_element(name, start, end)
        text = _INLINE_MARKUP if name == "sup" else PLACEHOLDER
        return self._substitute(start, end, _BLOCK_BOUNDARY if is_block else text)

    def _read_end_tag(self, name: str, start: int, end: int) -> int:
        if not self._open_counts[name]:
            return self._substitute(start, end, _INLINE_MARKUP)
        index = max(index for index, tag in enumerate(self._open_tags) if tag[0] == name)
        self._warn_unclosed_tags(index + 1)
        _, start_tag = self._open_tags.pop()
        self._open_counts[name] -= 1
        if name.lower() in QUOTED_ELEMENTS or name == "Quote":
            self._builder.mark_quoted(start_tag.start, end)
        if self._is_block_element(name, start_tag.start, end):
            start_tag.text = _BLOCK_BOUNDARY
        elif name in _BLOCK_ELEMENTS:
            start_tag.text = _LINE_BREAK
        return self._substitute(start, end, start_tag.text)

    def _is_block_element(self, name: str, start: int, end: int) -> bool:
        line_end = self._searcher.find_start(_LINE_END, end)
        is_in_table = self._searcher.find_start(_TABLE_CELL_END, end) < line_end
        if is_in_table or name in _PHRASE_ELEMENTS:
            return False
        return name in _BLOCK_ELEMENTS or (
            self._has_block_prefix(start) and bool(_BLOCK_SUFFIX.match(self._source, end))
        )

    def _warn_unclosed_tags(self, depth: int) -> None:
        """Pop the start tags that are nested deeper than `depth`."""
        while len(self._open_tags) > depth:
            name, start_tag = self._open_tags.pop()
            self._open_counts[name] -= 1
            self._builder.add_warning(start_tag.start, f"unclosed <{name}>; its text is checked")
