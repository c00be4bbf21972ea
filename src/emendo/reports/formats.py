"""Machine-readable reports: JSON, CSV, XML and GitHub's annotations."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree import ElementTree

from emendo.reports.document_result import DocumentResult

_CSV_COLUMNS = (
    "path line column start end original replacements type message confidence auto_fix rule_id"
).split()
_FORMULA_PREFIX = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_GITHUB_DATA_ESCAPES = "%\r\n"
_GITHUB_PROPERTY_ESCAPES = _GITHUB_DATA_ESCAPES + ":,"
_INVALID_XML_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _build_records(results: Iterable[DocumentResult]) -> Iterator[dict[str, Any]]:
    return (record for result in results for record in result.build_records())


def format_json_report(results: Iterable[DocumentResult]) -> Iterator[str]:
    separator = "["
    for record in _build_records(results):
        yield f"{separator}\n  {json.dumps(record, ensure_ascii=False)}"
        separator = ","
    yield "[]\n" if separator == "[" else "\n]\n"


def format_csv_report(results: Iterable[DocumentResult]) -> Iterator[str]:
    yield format_csv_row(_CSV_COLUMNS)
    for record in _build_records(results):
        record["replacements"] = " | ".join(record["replacements"])
        record["auto_fix"] = json.dumps(record["auto_fix"])
        yield format_csv_row([record[column] for column in _CSV_COLUMNS])


def format_csv_row(cells: list[Any]) -> str:
    """Return a CSV line. A cell that a spreadsheet would evaluate gets a leading apostrophe."""
    row = io.StringIO()
    csv.writer(row).writerow(
        f"'{cell}" if isinstance(cell, str) and _FORMULA_PREFIX.match(cell) else cell
        for cell in cells
    )
    return row.getvalue()


def format_xml_report(results: Iterable[DocumentResult]) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<suggestions>\n'
    for record in _build_records(results):
        record["auto_fix"] = json.dumps(record["auto_fix"])
        children = [(name, record.pop(name)) for name in ("original", "message")]
        children += [("replacement", text) for text in record.pop("replacements")]
        element = ElementTree.Element(
            "suggestion", {key: str(value) for key, value in record.items()}
        )
        for name, text in children:
            ElementTree.SubElement(element, name).text = text
        text = ElementTree.tostring(element, "unicode").replace("\r", "&#13;")
        yield "  " + _INVALID_XML_CHARACTER.sub("\ufffd", text) + "\n"
    yield "</suggestions>\n"


def format_github_report(results: Iterable[DocumentResult]) -> Iterator[str]:
    for result in results:
        for suggestion in result.check_result.suggestions:
            (line, column), (end_line, end_column) = map(
                result.get_position, (suggestion.start, suggestion.end)
            )
            fields = {"file": result.document.name, "line": line, "endLine": end_line}
            if line == end_line:  # GitHub accepts columns only within one line.
                fields |= {"col": column, "endColumn": end_column}
            fields["title"] = suggestion.title
            properties = ",".join(
                f"{key}={_percent_encode(str(value), _GITHUB_PROPERTY_ESCAPES)}"
                for key, value in fields.items()
            )
            message = _percent_encode(suggestion.message, _GITHUB_DATA_ESCAPES)
            yield f"::warning {properties}::{message}\n"


def _percent_encode(text: str, characters: str) -> str:
    return text.translate({code: f"%{code:02X}" for code in map(ord, characters)})
