"""The cells of reStructuredText's grid tables and simple tables."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from emendo.documents.syntaxes.source_lines import Line

GRID_TABLE_BORDER = re.compile(r"\+-[-+]+-\+\Z")
SIMPLE_TABLE_BORDER = re.compile(r"=++(?: ++=++)++\Z")
_GRID_RULE = re.compile(r"(?<!\S)\+(?:[-=]++\+)++(?!\S)")
_GRID_SEPARATOR = re.compile(r"[+|]")
_HORIZONTAL_RULE = re.compile(r"[-=][-= ]*\Z")
_SIMPLE_COLUMN = re.compile(r"=+")


def split_grid_cells(source: str, lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Yield the lines of each cell. All `lines` must have the same length."""
    columns = {
        rule.start() + offset
        for line in lines
        for rule in _GRID_RULE.finditer(line.get_text(source))
        for offset, character in enumerate(rule[0])
        if character == "+"
    }
    open_cells: dict[int, list[Line]] = {}
    for line in lines:
        separators = _GRID_SEPARATOR.finditer(source, line.start, line.end)
        offsets = [match.start() for match in separators if match.start() - line.start in columns]
        for left, right in pairwise(offsets):
            if not _HORIZONTAL_RULE.match(source, left + 1, right):
                cell_line = line.slice_span(source, left + 1, right)
                open_cells.setdefault(left - line.start, []).append(cell_line)
            elif cell := open_cells.pop(left - line.start, None):
                yield cell


def find_simple_table_end(source: str, lines: Sequence[Line], top_index: int) -> int | None:
    """Return the index after the bottom border, or None if the table has none."""
    top = lines[top_index]
    has_header = False
    for index in range(top_index + 1, len(lines)):
        line = lines[index]
        if line.match_pattern(SIMPLE_TABLE_BORDER, source):
            if line.end - line.start != top.end - top.start:
                return None
            if has_header or index + 1 == len(lines) or lines[index + 1].is_blank:
                return index + 1
            has_header = True
    return None


def split_simple_cells(source: str, lines: Sequence[Line]) -> Iterator[tuple[list[Line], bool]]:
    """Yield the lines of each cell, and whether it is in the last column, which is unbounded."""
    top = lines[0]
    columns = [match.start() for match in _SIMPLE_COLUMN.finditer(top.get_text(source))]
    row: dict[int, list[Line]] = {}
    for line_index, line in enumerate(lines):
        if line.is_blank:
            continue
        if line.indent - top.indent < columns[1]:
            yield from ((cell, column == columns[-1]) for column, cell in row.items())
            row = {}
        if line.match_pattern(_HORIZONTAL_RULE, source):
            continue
        origin = line.start - (line.indent - top.indent)
        for column, cell_line in _split_simple_line(source, line, origin, columns):
            cell = row.setdefault(column, [])
            if cell and cell[-1].start < lines[line_index - 1].start:
                cell.append(Line(line.start, line.start, 0))
            cell.append(cell_line)


def _split_simple_line(
    source: str, line: Line, origin: int, columns: Sequence[int]
) -> Iterator[tuple[int, Line]]:
    """Yield each cell's column and text. `origin` is the source offset of column 0."""
    cell_column, start = 0, line.start
    for column in columns:
        offset = origin + column
        if offset >= line.end:
            break
        if offset <= line.start:
            cell_column = column
        elif source[offset - 1] == " ":  # Otherwise the cell spans this column.
            yield cell_column, line.slice_span(source, start, offset)
            cell_column, start = column, offset
    yield cell_column, line.slice_span(source, start, line.end)
