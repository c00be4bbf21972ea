"""CSV and TSV corpora."""

import csv
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from emendo.batch.corpus import CorpusOptions, stream_lines, validate_columns
from emendo.batch.records import ResultRow
from emendo.documents.encodings import get_codec
from emendo.documents.limits import MAX_FILE_BYTES
from emendo.runtime.errors import InputError

_BYTE_ORDER_MARK = "\ufeff"


class _Row(NamedTuple):
    cells: list[str]
    source: str
    line_number: int


class DelimitedCorpus:
    """A table whose first row is its header. The output extends each row's source text.

    Of `delimiters`, it uses the first with which the header has the text column.
    """

    def __init__(self, path: Path, options: CorpusOptions, delimiters: str) -> None:
        # The default, 131,072 characters, would stop the run at a long record.
        csv.field_size_limit(MAX_FILE_BYTES)
        self._path = path
        self._options = options
        self._delimiter = options.delimiter or max(delimiters, key=self._score_delimiter)
        if not options.use_quoting and self._delimiter != "\t":
            raise InputError(f"{path}: --no-quoting requires a tab-separated file")
        self._header = next(self._read_rows(self._delimiter), _Row([], "", 1))
        self._columns = [name.strip() for name in self._header.cells]
        try:
            validate_columns(path, self._columns, options)
        except InputError as error:
            raise InputError(f"{error} (line {self._header.line_number} is the header)") from error

    def read_texts(self) -> Iterator[object]:
        index = self._columns.index(self._options.column)
        return (row.cells[index] if index < len(row.cells) else None for row in self._read_body())

    def write_output(self, output_path: Path, results: Iterator[ResultRow]) -> None:
        encoding = self._options.encoding
        # A spreadsheet needs the byte-order mark to recognise UTF-8.
        use_bom = get_codec(encoding) != "utf-8" or next(
            stream_lines(self._path, "utf-8")
        ).startswith(_BYTE_ORDER_MARK)
        new_cells = (
            (corrected, json.dumps(suggestions, ensure_ascii=False), status)
            for corrected, suggestions, status in results
        )
        rows = chain(
            [(self._header, self._options.result_columns)],
            zip(self._read_body(), new_cells, strict=True),
        )
        with output_path.open(
            "w", encoding="utf-8-sig" if use_bom else "utf-8", newline=""
        ) as file:
            writer = csv.writer(
                file,
                lineterminator="\r\n" if self._header.source.endswith("\r\n") else "\n",
                **self._get_dialect(self._delimiter),
            )
            for row, cells in rows:
                # A short row is padded, so that the new cells are below their headings.
                padding = self._delimiter * (len(self._columns) - max(len(row.cells), 1))
                file.write(row.source.rstrip("\r\n") + padding + self._delimiter)
                writer.writerow(cells)

    def _score_delimiter(self, delimiter: str) -> tuple[bool, int]:
        with suppress(InputError, StopIteration):
            names = [name.strip() for name in next(self._read_rows(delimiter)).cells]
            return self._options.column in names, len(names)
        return False, 0

    def _get_dialect(self, delimiter: str) -> dict[str, Any]:
        quoting = (
            {} if self._options.use_quoting else {"quoting": csv.QUOTE_NONE, "quotechar": None}
        )
        return {"delimiter": delimiter, "strict": True, **quoting}

    def _read_body(self) -> Iterator[_Row]:
        """Yield the records. An empty line is one only in a table with a single column."""
        rows = self._read_rows(self._delimiter)
        next(rows)
        for row in rows:
            if len(row.cells) > len(self._columns):
                raise InputError(
                    f"{self._path}:{row.line_number}: the row has {len(row.cells)} cells, but the"
                    f" header has {len(self._columns)}: quote each cell that contains"
                    f" {self._delimiter!r}, or pass --delimiter"
                )
            if row.cells:
                yield row
            elif len(self._columns) == 1:
                yield row._replace(cells=[""])

    def _read_rows(self, delimiter: str) -> Iterator[_Row]:
        """Yield the rows from the first that is not empty."""
        source_lines: list[str] = []

        def record_lines() -> Iterator[str]:
            for index, line in enumerate(stream_lines(self._path, self._options.encoding)):
                source_lines.append(line if index else line.removeprefix(_BYTE_ORDER_MARK))
                yield source_lines[-1]

        line_number, has_header = 1, False
        try:
            for cells in csv.reader(record_lines(), **self._get_dialect(delimiter)):
                if has_header := has_header or any(cells):
                    yield _Row(cells, "".join(source_lines), line_number)
                line_number += len(source_lines)
                source_lines.clear()
        except csv.Error as error:
            hint = ". If cells are never quoted, pass --no-quoting" if delimiter == "\t" else ""
            raise InputError(
                f"{self._path}:{line_number}: a quoted cell is not closed correctly{hint}"
            ) from error
