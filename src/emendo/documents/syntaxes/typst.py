"""Typst as a mask over its source."""

import re
import sys
from collections.abc import Iterable, Iterator

from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.masking import warn_unclosed
from emendo.documents.syntaxes.splice_validation import add_markup_validation
from emendo.documents.syntaxes.typst_parser import Node, parse_typst

# The trailing content block of these functions continues the sentence. "" is ``#[...]``.
_INLINE_FUNCTIONS = frozenset(
    ["", *"box emph highlight link lower overline smallcaps strike strong text underline".split()]
)
_BLOCK_FUNCTIONS = frozenset(
    "align bibliography block colbreak columns enum figure grid heading line list outline pad"
    " pagebreak par parbreak place rect stack table terms title v".split()
)
_INVISIBLE_FUNCTIONS = frozenset("index label metadata step super update".split())
_SPACE_FUNCTIONS = frozenset({"h", "linebreak"})
# The content of these functions is not prose.
_CODE_FUNCTION = re.compile(
    r"(?:cite|equation|index|ref|sub|super)\Z"
    r"|(?:.*[-_])?(?:(?:source|pseudo)?code(?:block|ly)?|cmd|command|kbd|listing|raw|verbatim)\b"
)
_PASSAGE_KINDS = {"heading": PassageKind.HEADING, "title": PassageKind.HEADING} | dict.fromkeys(
    "cell enum figure grid header item list table terms".split(), PassageKind.ITEM
)
_SHORTHANDS = {"--": "\u2013", "---": "\u2014", "-?": ""}
_LINE_SUFFIX = re.compile(r"[ \t]*+(?:[\r\n\]<]|//|\Z)")
_DISPLAY_START = re.compile(r"\$\s|```[^\r\n`]*+[\r\n]")
_MAX_INDENT_LENGTH = 200
# Every token whose extent depends on its neighbours, and every special character.
_MARKUP = re.compile(
    r"""
      (?:\#context[ \t]++|[\#@])(?:[:.]*+[\w-])*+[(\[;]?
    | [)\]}](?:[(\[;]|\.[^\W\d]|[ \t]*else\b) | <\w[\w:.-]*+>
    | https?://(?:[!,.:;?']*+[\w\#$%&*+/=@~()\[\]-])*+
    | \\\S? | /[/*] | \*/ | -[-?]+ | \.\.\.
    | (?<![^\W_])[*_] | [*_](?![^\W_]) | (?<![^\r\n\[])[ \t]*+(?:=+|[-+/]|\d+\.)(?!\S)
    | [`$~:\[\]] | (?<!\w)-(?=\d) | (?P<symbol>(?<![^\s/])[=+/-](?!\S)) | \n(?=[ \t]*+\r?\n)
    | (?<![^\r\n])[ \t]++  # Indentation determines the nesting of lists.
    """,
    re.VERBOSE,
)


def read_typst(source: str) -> Prose:
    builder = ProseBuilder(source)
    _Reader(builder).read_markup(parse_typst(source))
    return add_markup_validation(builder.build(), _MARKUP)


class _Reader:
    """Reads one content block, or the document. `builder.kind` is the kind of its paragraphs."""

    def __init__(self, builder: ProseBuilder) -> None:
        self._builder = builder
        self._source = builder.source
        self._paragraph_kind = builder.kind
        self._marker: Node | None = None
        self._marker_indent = 0
        self._emphasis_starts: dict[str, int] = {}

    def read_markup(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self._read_node(node)
        self._warn_unclosed_emphasis()
        if self._marker:
            self._end_paragraph()

    def _read_node(self, node: Node) -> None:
        builder = self._builder
        kind, start, end, name, _ = node
        match kind:
            case "text":
                builder.add_text(start, end)
            case "newline" if not self._ends_marked_block(node):
                builder.add_markup("\n", start, end)
            case "newline" | "paragraph_break":
                self._end_paragraph()
            case "heading" | "item":
                (builder.interrupt_passage if kind == "item" else builder.end_passage)()
                builder.kind = PassageKind.ITEM if kind == "item" else PassageKind.HEADING
                self._marker, self._marker_indent = node, self._measure_indent(start) or 0
            case "emphasis":
                if self._emphasis_starts.pop(self._source[start], None) is None:
                    self._emphasis_starts[self._source[start]] = start
            case "escape":
                builder.add_character(_decode_escape(self._source[start:end]), start, end)
            case "space":
                builder.add_markup(" ", start, end)
            case "bracket":
                builder.add_markup(self._source[start], start, end)
            case "shorthand":
                builder.add_markup(_SHORTHANDS[self._source[start:end]], start, end)
            case "comment":
                builder.add_comment(self._source[start:end], start, end)
            case "raw" | "equation" if _DISPLAY_START.match(self._source, start, end):
                builder.interrupt_passage()
            case "raw" | "equation" | "link" | "reference":
                builder.add_placeholder(start, end)
            case "call":
                self._read_call(node)
            case "statement":
                self._read_statement(node)
            case "unclosed":
                warn_unclosed(builder, start, name)
                builder.add_placeholder(start, end)
                self._emphasis_starts.clear()

    def _ends_marked_block(self, newline: Node) -> bool:
        """A heading ends with its line, and an item at a line that is not indented further."""
        return self._marker is not None and (
            self._marker.kind == "heading"
            or (self._measure_indent(newline.end) or 0) <= self._marker_indent
        )

    def _end_paragraph(self) -> None:
        self._warn_unclosed_emphasis()
        self._builder.end_passage()
        self._builder.kind, self._marker = self._paragraph_kind, None

    def _warn_unclosed_emphasis(self) -> None:
        for delimiter, start in self._emphasis_starts.items():
            self._builder.add_warning(start, f"unclosed {delimiter}; its text is checked")
        self._emphasis_starts.clear()

    def _measure_indent(self, offset: int) -> int | None:
        """Return the indentation before `offset`, or None if it is not first in a line or block."""
        prefix = self._source[max(offset - _MAX_INDENT_LENGTH, 0) : offset]
        stripped_prefix = prefix.rstrip(" \t")
        return len(prefix) - len(stripped_prefix) if stripped_prefix[-1:] in "\r\n[\ufeff" else None

    def _is_alone_on_line(self, node: Node) -> bool:
        is_first = self._measure_indent(node.start) is not None
        return is_first and bool(_LINE_SUFFIX.match(self._source, node.end))

    def _read_statement(self, node: Node) -> None:
        if self._is_alone_on_line(node):
            self._builder.interrupt_passage()
            self._read_nested_content(node, PassageKind.BODY)
        elif node.name not in ("let", "set", "show", "import"):
            self._builder.add_placeholder(node.start, node.end)

    def _read_call(self, node: Node) -> None:
        builder, name = self._builder, node.name
        blocks = [child for child in node.children if child.kind == "content"]
        is_block = name in _BLOCK_FUNCTIONS or self._is_alone_on_line(node)
        if name in _INLINE_FUNCTIONS and len(blocks) == 1:
            _Reader(builder).read_markup(blocks[0].children)
        elif name == "footnote":
            self._read_nested_content(node, PassageKind.BODY)
        elif name in _SPACE_FUNCTIONS:
            builder.add_markup(" ", node.start, node.end)
        elif name in _INVISIBLE_FUNCTIONS:
            pass
        elif is_block and (name in _BLOCK_FUNCTIONS or any(_find_content_blocks(node))):
            builder.interrupt_passage()
            self._read_nested_content(node, PassageKind.BODY)
        else:
            builder.add_placeholder(node.start, node.end)
            if name == "quote":
                self._read_nested_content(node, PassageKind.ITEM)

    def _read_nested_content(self, node: Node, kind: PassageKind) -> None:
        """Read each content block in the code at `node` as separate passages."""
        if node.kind == "comment":
            self._read_node(node)
        elif node.kind == "content":
            builder = self._builder.create_nested_builder(kind)
            _Reader(builder).read_markup(node.children)
            builder.interrupt_passage()
        elif not _CODE_FUNCTION.match(node.name):
            if node.name in ("quote", "blockquote", "epigraph"):
                self._builder.mark_quoted(node.start, node.end)
            for child in node.children:
                self._read_nested_content(child, _PASSAGE_KINDS.get(node.name, kind))


def _find_content_blocks(node: Node) -> Iterator[Node]:
    if node.kind == "content":
        yield node
    else:
        for child in node.children:
            yield from _find_content_blocks(child)


def _decode_escape(escape: str) -> str:
    if len(escape) == 2:
        return escape[1]
    code_point = int(escape[3:-1], 16)
    is_valid = code_point <= sys.maxunicode and not 0xD800 <= code_point <= 0xDFFF
    return chr(code_point) if is_valid else "\ufffd"
