"""The results of an unfinished run, in an SQLite database beside its output."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from emendo.runtime.errors import InputError


class Checkpoint:
    """An append-only sequence of chunk results. Each append is a durable transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def count_chunks(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM chunks").fetchone()[0])

    def append_chunk(self, results: str) -> None:
        self._connection.execute("INSERT INTO chunks VALUES (?)", (results,))

    def read_chunks(self) -> Iterator[str]:
        rows = self._connection.execute("SELECT results FROM chunks ORDER BY rowid")
        return (results for (results,) in rows)


def get_checkpoint_path(output_path: Path) -> Path:
    return output_path.with_name(f"{output_path.name}.checkpoint")


@contextmanager
def open_checkpoint(path: Path, run_digest: bytes) -> Iterator[Checkpoint]:
    """Lock and yield the checkpoint at `path`, and delete it unless the block raises.

    Raises `InputError` if it is locked, or has the results of a run with another `run_digest`.
    """
    path.touch(0o600)  # It holds the corpus's text.
    try:
        with closing(sqlite3.connect(path, timeout=0, autocommit=True)) as connection:
            connection.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
                " CREATE TABLE IF NOT EXISTS run (digest BLOB);"
                " CREATE TABLE IF NOT EXISTS chunks (results TEXT); COMMIT;"
            )
            checkpoint = Checkpoint(connection)
            if not checkpoint.count_chunks():
                connection.execute("REPLACE INTO run (rowid, digest) VALUES (1, ?)", (run_digest,))
            elif connection.execute("SELECT digest FROM run").fetchone() != (run_digest,):
                raise InputError(
                    f"{path}: belongs to a run with another input, settings, model or version of"
                    " Emendo: restore those to resume, or delete this file to start again"
                )
            yield checkpoint
    except sqlite3.DatabaseError as error:
        is_locked = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        raise InputError(f"{path}: {'another run is using it' if is_locked else error}") from error
    path.unlink()
