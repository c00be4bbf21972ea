"""The interface of a corpus file, and the parts that its formats share."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Protocol

from emendo.batch.records import RESULT_COLUMNS, ResultRow
from emendo.documents.encodings import get_codec
from emendo.runtime.errors import InputError

_MAX_LISTED_COLUMNS = 50


@dataclass(frozen=True)
class CorpusOptions:
    """How to read a corpus. `prefix` precedes the name of each result column.

    With no `delimiter`, the header determines it. `use_quoting` is false for TSV files in which a
    quotation mark is an ordinary character.
    """

    column: str = "text"
    prefix: str = ""
    encoding: str = "utf-8"
    delimiter: str | None = None
    use_quoting: bool = True

    def __post_init__(self) -> None:
        get_codec(self.encoding)
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(
                "delimiter must be one character other than a quotation mark or a line break,"
                f" got {self.delimiter!r}"
            )

    @property
    def result_columns(self) -> list[str]:
        return [self.prefix + name for name in RESULT_COLUMNS]


class Corpus(Protocol):
    """A file of records. Each method reads it from the start, in bounded memory."""

    def read_texts(self) -> Iterator[object]:
        """Yield each record's value in the text column. Raises `InputError` for a bad file."""

    def write_output(self, output_path: Path, results: Iterator[ResultRow]) -> None:
        """Write each record, followed by its row of `results`."""


def validate_columns(path: Path, columns: Collection[str], options: CorpusOptions) -> None:
    """Raise `InputError` unless `columns` has the text column once, and no result column."""
    match_count = list(columns).count(options.column)
    if not match_count:
        names = ", ".join(map(repr, islice(columns, _MAX_LISTED_COLUMNS)))
        raise InputError(
            f"{path}: no column {options.column!r}: "
            + (f"pass --column with one of {names}" if names else "the file has no columns")
        )
    if match_count > 1:
        raise InputError(f"{path}: {match_count} columns are named {options.column!r}")
    reject_result_columns(path, columns, options)


def reject_result_columns(path: Path, columns: Collection[str], options: CorpusOptions) -> None:
    for name in options.result_columns:
        if name in columns:
            raise InputError(
                f"{path}: already has a column {name!r}: pass --prefix to rename the new columns"
            )


def stream_lines(path: Path, encoding: str, *, newline: str = "") -> Iterator[str]:
    """Yield the lines of a file with their line endings, and with any byte-order mark."""
    try:
        with path.open(encoding=encoding, newline=newline) as file:
            yield from file
    except UnicodeError as error:
        raise InputError(
            f"{path}: not {encoding.upper()} text: save the file as UTF-8, or pass --encoding"
            " with a name such as cp1252 or utf-16"
        ) from error
