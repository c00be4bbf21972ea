"""The result columns as Arrow data, for Parquet and for libraries such as PySpark."""

from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from emendo.batch.records import RESULT_COLUMNS, correct_texts
from emendo.checking.checker import Checker

_SUGGESTION_TYPE = pa.struct(
    {
        "start": pa.int64(),
        "end": pa.int64(),
        "original": pa.string(),
        "replacements": pa.list_(pa.string()),
        "type": pa.string(),
        "message": pa.string(),
        "confidence": pa.float64(),
        "auto_fix": pa.bool_(),
        "rule_id": pa.string(),
    }
)
RESULT_SCHEMA = pa.schema(
    zip(RESULT_COLUMNS, (pa.string(), pa.list_(_SUGGESTION_TYPE), pa.string()), strict=True)
)


def correct_record_batch(
    batch: pa.RecordBatch | pa.Table, column: str, checker: Checker, *, syntax: str = "plain"
) -> pa.RecordBatch | pa.Table:
    """Return `batch` followed by the columns of `RESULT_SCHEMA`, for the texts in `column`."""
    results = correct_texts(batch[column].to_pylist(), checker, syntax=syntax)
    return append_results(batch, results.values(), RESULT_COLUMNS)


def append_results(
    batch: pa.RecordBatch | pa.Table, columns: Iterable[Sequence[Any]], names: Sequence[str]
) -> pa.RecordBatch | pa.Table:
    """Return `batch` followed by `columns`, which have the order and types of `RESULT_SCHEMA`."""
    for name, field, values in zip(names, RESULT_SCHEMA, columns, strict=True):
        batch = batch.append_column(field.with_name(name), pa.array(values, field.type))
    return batch
