"""Parquet corpora."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from emendo.batch.arrow import RESULT_SCHEMA, append_results
from emendo.batch.corpus import CorpusOptions, validate_columns
from emendo.batch.records import ResultRow
from emendo.runtime.errors import InputError

_BATCH_ROWS = 2048
_READ_BUFFER_BYTES = 1 << 20
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.null())


@dataclass(frozen=True)
class ParquetCorpus:
    path: Path
    options: CorpusOptions

    def read_texts(self) -> Iterator[object]:
        column = self.options.column
        with self._open_file() as file:
            validate_columns(self.path, file.schema_arrow.names, self.options)
            data_type = file.schema_arrow.field(column).type
            value_type = data_type.value_type if pa.types.is_dictionary(data_type) else data_type
            if value_type not in _TEXT_TYPES:
                raise InputError(f"{self.path}: column {column!r} has type {data_type}, not string")
            for batch in file.iter_batches(_BATCH_ROWS, columns=[column], use_threads=False):
                yield from batch[column].to_pylist()

    def write_output(self, output_path: Path, results: Iterator[ResultRow]) -> None:
        names = self.options.result_columns
        with self._open_file() as file:
            schema = file.schema_arrow
            for name, field in zip(names, RESULT_SCHEMA, strict=True):
                schema = schema.append(field.with_name(name))
            with pq.ParquetWriter(output_path, schema) as writer:
                for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                    columns = zip(*islice(results, batch.num_rows), strict=True)
                    writer.write_batch(append_results(batch, columns, names))

    @contextmanager
    def _open_file(self) -> Iterator[pq.ParquetFile]:
        try:
            # With no buffer_size, or with pre_buffer, a whole row group is read into memory.
            with pq.ParquetFile(
                self.path, buffer_size=_READ_BUFFER_BYTES, pre_buffer=False
            ) as file:
                yield file
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise InputError(f"{self.path}: not a readable Parquet file: {error}") from error
