"""The cells of AsciiDoc's pipe-separated tables."""

import re
from collections.abc import Iterator, Sequence

from emendo.documents.syntaxes.source_lines import Line

_SEPARATOR = re.compile(r"(?<!\\)\|")
_CELL_SPECIFIER = re.compile(
    r"(?<!\S)(?:(?P<columns>\d{1,3})?(?P<rows>\.\d{1,3})?[*+])?[<^>]?(?:\.[<^>])?"
    r"(?P<style>[adehlms])?\Z"
)
_MAX_SPECIFIER_LENGTH = 12
_COLUMNS_ATTRIBUTE = re.compile(r"""\bcols=(?:"([^"]{0,999})"|'([^']{0,999})'|([^,\]]{0,999}))""")
_COLUMN_SPECIFIER = re.compile(r"\s*(?:(\d{1,2})\*)?[^a-z]*([a-z]?)")
_OTHER_FORMAT = re.compile(r"""\bformat=["']?[cdt]sv|\bseparator=""")
_CODE_STYLES = frozenset("lm")


def split_prose_cells(source: str, lines: Sequence[Line], attributes: str) -> Iterator[list[Line]]:
    """Yield the lines of each cell that is neither literal nor monospace.

    `lines` are those between the delimiters, and `attributes` is the table's attribute list.
    """
    if _OTHER_FORMAT.search(attributes):
        return
    column_styles = _parse_column_styles(attributes)
    has_code_column = not _CODE_STYLES.isdisjoint(column_styles)
    column_index = 0
    for specifier, cell in _split_cells(source, lines):
        if specifier.get("rows") and has_code_column:
            return  # After a row span, counting cells no longer identifies the code columns.
        style = specifier.get("style") or column_styles[column_index % len(column_styles)]
        column_index += int(specifier.get("columns") or 1)
        if style == "a":
            yield [cell[0]._replace(indent=0), *cell[1:]]
        elif style not in _CODE_STYLES:
            yield [line._replace(indent=0) for line in cell]


def _parse_column_styles(attributes: str) -> list[str]:
    """Return each column's style letter, which is empty for the default style."""
    match = _COLUMNS_ATTRIBUTE.search(attributes)
    styles: list[str] = []
    for text in re.split("[,;]", "".join(match.groups("")) if match else ""):
        if specifier := _COLUMN_SPECIFIER.match(text):
            styles += [specifier[2]] * max(int(specifier[1] or 1), 1)
    return styles


def _split_cells(source: str, lines: Sequence[Line]) -> Iterator[tuple[dict[str, str], list[Line]]]:
    """Yield the fields of each cell's specifier, such as ``2+m``, and the cell's lines."""
    fields: dict[str, str] | None = None
    cell: list[Line] = []
    for line in lines:
        start = line.start
        for separator in _SEPARATOR.finditer(source, line.start, line.end):
            end = separator.start()
            specifier = _CELL_SPECIFIER.search(source, max(start, end - _MAX_SPECIFIER_LENGTH), end)
            cell.append(line.slice_span(source, start, specifier.start() if specifier else end))
            if fields is not None:
                yield fields, cell
            fields, cell, start = specifier.groupdict("") if specifier else {}, [], separator.end()
        cell.append(line.slice_span(source, start, line.end))
    if fields is not None:
        yield fields, cell
