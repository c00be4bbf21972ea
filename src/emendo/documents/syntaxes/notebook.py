"""The Markdown cells of a Jupyter notebook, as a mask over its JSON source."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from emendo.documents.limits import check_nesting_depth
from emendo.documents.prose import Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.markdown import add_markdown, escape_markdown
from emendo.documents.syntaxes.masking import BLANK_LINE, PLACEHOLDER_MASK
from emendo.documents.syntaxes.source_map import MappedBuilder, SourceMap
from emendo.documents.syntaxes.splice_validation import (
    MARKDOWN_BLOCK_MARKER,
    MARKDOWN_INLINE_MARKUP,
    add_markup_validation,
)
from emendo.runtime.errors import InputError

# The json module reports no offsets. A string that lacks its closing quote ends with its line.
_JSON_TOKEN = re.compile(
    r'"(?P<string>(?:[^"\\\r\n]++|\\.)*+)"?(?P<colon>\s*+:)?|(?P<opener>[\[{])|[\]}]'
)
_JSON_ESCAPE = re.compile(
    r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
    r'|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\["\\/bfnrt]|(?P<invalid>\\(?:u[0-9a-fA-F]{4})?)'
)
# The keys of the open containers around a cell list, in nbformat 4 and 3.
_CELL_LIST_PATHS = (["", "cells"], ["", "worksheets", "", "cells"])
# Jupyter extracts maths before it parses Markdown, and allows spaces inside the dollar signs.
_MATH = re.compile(
    rf"""
      \\. | (?<!`)(?P<ticks>`{{1,3}}+)[^`]*+(?P=ticks)
    | (?P<math>(?P<dollars>\$\$?+)(?:\\.|(?!{BLANK_LINE})[^$`\\])++(?P=dollars))
    """,
    re.VERBOSE | re.DOTALL,
)
_MARKUP = re.compile(
    rf'(?:"|\\n){MARKDOWN_BLOCK_MARKER} | [ ]{{2}}\\n | {MARKDOWN_INLINE_MARKUP}', re.VERBOSE
)

type _Span = tuple[int, int]


def read_notebook(source: str) -> Prose:
    """Return the prose of the Markdown cells. Offsets and lines are those of the JSON file."""
    builder = ProseBuilder(source)
    if not source.strip():  # Editors create a new notebook as an empty file.
        return builder.build()
    line_spans: list[_Span] = []
    for string_spans in _find_markdown_cells(source):
        cell_builder = _CellBuilder(builder, _decode_strings(source, string_spans))
        add_markdown(cell_builder, _MATH.sub(_mask_math, cell_builder.source))
        cell_builder.interrupt_passage()
        line_spans += cell_builder.map_suppressed_lines()
    _validate_json(builder)
    prose = builder.build(_escape_replacement)
    line_spans = [span for span in line_spans if not prose.is_suppressed(span[0])]
    return add_markup_validation(
        replace(prose, suppressed_spans=sorted([*prose.suppressed_spans, *line_spans])), _MARKUP
    )


class _CellBuilder(MappedBuilder):
    """Applies ``ignore-line`` and ``ignore-next-line`` to the cell's lines, not to the file's."""

    def add_comment(self, text: str, start: int, end: int) -> None:
        if "ignore-" in text:
            ProseBuilder.add_comment(self, text, start, end)
        else:
            super().add_comment(text, start, end)

    def map_suppressed_lines(self) -> list[_Span]:
        return [self._source_map.map_span(*span) for span in self.build().suppressed_spans]


def _find_markdown_cells(source: str) -> Iterator[list[_Span]]:
    """Yield the spans of the strings in each Markdown cell's ``source``, without their quotes."""
    path: list[str] = []
    key, cell_type, cell_depth = "", "", 0
    string_spans: list[_Span] = []
    for token in _JSON_TOKEN.finditer(source):
        if token["colon"]:
            key = token["string"]
            continue
        if token["opener"]:
            path.append(key)
            check_nesting_depth(len(path))
            if path in _CELL_LIST_PATHS:
                cell_depth = len(path) + 1
        elif token.start("string") < 0:
            if len(path) == cell_depth:
                if cell_type == "markdown" and path[:-1] in _CELL_LIST_PATHS:
                    yield string_spans
                cell_type, string_spans = "", []
            del path[-1:]
        elif len(path) == cell_depth and key == "cell_type":
            cell_type = token["string"]
        elif cell_depth and [*path[cell_depth:], key] in (["source"], ["source", ""]):
            string_spans.append(token.span("string"))
        key = ""
    if not cell_depth:
        raise InputError('not a Jupyter notebook: the JSON has no "cells" list')
    if cell_type == "markdown":  # The file is truncated.
        yield string_spans


def _decode_strings(source: str, string_spans: list[_Span]) -> SourceMap:
    source_map = SourceMap(source)
    for position, end in string_spans:
        for escape in _JSON_ESCAPE.finditer(source, position, end):
            source_map.append_literal(position, escape.start())
            character = PLACEHOLDER_MASK if escape["invalid"] else json.loads(f'"{escape.group()}"')
            source_map.append_substitute(character, *escape.span())
            position = escape.end()
        source_map.append_literal(position, end)
    return source_map


def _mask_math(match: re.Match[str]) -> str:
    return PLACEHOLDER_MASK * len(match.group()) if match["math"] else match.group()


def _validate_json(builder: ProseBuilder) -> None:
    try:
        # A space in place of the byte-order mark keeps the error's offset.
        json.loads(builder.source.replace("\ufeff", " ", 1), parse_int=str)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        builder.add_warning(error.pos, f"invalid JSON ({reason}); the readable cells are checked")


def _escape_replacement(text: str) -> str | None:
    if escape_markdown(text) is None:
        return None
    return json.dumps(text, ensure_ascii=False)[1:-1]
