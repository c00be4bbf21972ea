"""Corpora that are written as JSON Lines: JSON Lines itself, and text with a record per line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from emendo.batch.corpus import CorpusOptions, reject_result_columns, stream_lines, validate_columns
from emendo.batch.records import ResultRow
from emendo.runtime.errors import InputError

_MAX_TRACKED_COLUMNS = 1000


@dataclass(frozen=True)
class JsonLinesCorpus:
    """One JSON object per line. An object that lacks the text column has a null text."""

    path: Path
    options: CorpusOptions

    def read_texts(self) -> Iterator[object]:
        columns: dict[str, None] = {}
        for line_number, line in self._read_lines():
            record = self._parse_object(line_number, line)
            reject_result_columns(self.path, record, self.options)
            if self.options.column not in columns and (
                self.options.column in record or len(columns) < _MAX_TRACKED_COLUMNS
            ):
                columns |= dict.fromkeys(record)
            yield record.get(self.options.column)
        if columns:
            validate_columns(self.path, columns, self.options)

    def write_output(self, output_path: Path, results: Iterator[ResultRow]) -> None:
        _write_objects(output_path, (line for _, line in self._read_lines()), results, self.options)

    def _read_lines(self) -> Iterator[tuple[int, str]]:
        lines = stream_lines(self.path, self.options.encoding, newline="\n")
        for line_number, line in enumerate(lines, 1):
            if stripped_line := line.removeprefix("\ufeff").strip():
                yield line_number, stripped_line

    def _parse_object(self, line_number: int, line: str) -> dict[str, Any]:
        message = f"{self.path}:{line_number}: expected one JSON object on each line"
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{message}: {getattr(error, 'msg', error)}") from error
        if not isinstance(record, dict):
            raise InputError(message)
        return record


@dataclass(frozen=True)
class TextCorpus:
    """One record per line. In the output, the text column holds the line."""

    path: Path
    options: CorpusOptions

    def read_texts(self) -> Iterator[object]:
        reject_result_columns(self.path, [self.options.column], self.options)
        for index, line in enumerate(stream_lines(self.path, self.options.encoding)):
            yield (line if index else line.removeprefix("\ufeff")).rstrip("\r\n")

    def write_output(self, output_path: Path, results: Iterator[ResultRow]) -> None:
        objects = (
            json.dumps({self.options.column: text}, ensure_ascii=False)
            for text in self.read_texts()
        )
        _write_objects(output_path, objects, results, self.options)


def _write_objects(
    output_path: Path, objects: Iterable[str], results: Iterator[ResultRow], options: CorpusOptions
) -> None:
    """Append the results to each object's source, since parsing would round or respell numbers."""
    # For an unpaired surrogate, backslashreplace writes the same escape sequence as JSON's.
    with output_path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for source, row in zip(objects, results, strict=True):
            fields = dict(zip(options.result_columns, row, strict=True))
            separator = ", " if source[1:-1].strip() else ""
            file.write(f"{source[:-1]}{separator}{json.dumps(fields, ensure_ascii=False)[1:]}\n")
