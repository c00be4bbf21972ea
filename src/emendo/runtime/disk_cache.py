"""A size-bounded key-value cache on disk that is private to the user."""

import os
import sqlite3
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DATABASE_FILE = "cache.sqlite3"
_LOCK_TIMEOUT_SECONDS = 2
_ROW_OVERHEAD_BYTES = 128  # The key, the other columns and the index entries.
# SQLITE_ERROR is what a database with another schema produces.
_CORRUPTION_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_SCHEMA = """
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS entries (
    key BLOB PRIMARY KEY, used_at REAL NOT NULL, size INTEGER NOT NULL, value BLOB NOT NULL
);
"""
_EVICTION_QUERY = """
DELETE FROM entries WHERE rowid IN (
    SELECT rowid FROM (
        SELECT rowid, sum(size) OVER (ORDER BY used_at DESC, rowid DESC) AS total FROM entries
    ) WHERE total > ?
)
"""


class DiskCache:
    """An LRU cache in a SQLite database, which concurrent processes may share.

    No method raises a storage error. A directory that is inaccessible, locked or not private
    disables this instance, and a corrupt database is deleted so that the next instance replaces it.
    """

    def __init__(self, directory: Path, *, capacity_bytes: int) -> None:
        self._path = directory / _DATABASE_FILE
        self._capacity_bytes = capacity_bytes
        self._connection: sqlite3.Connection | None = None
        self._used_keys: list[bytes] = []
        self._pending_values: dict[bytes, bytes] = {}
        with self._handle_storage_errors():
            directory.mkdir(0o700, parents=True, exist_ok=True)
            if _is_private(directory):
                with suppress(FileExistsError):
                    self._path.touch(0o600, exist_ok=False)
                self._connection = sqlite3.connect(self._path, timeout=_LOCK_TIMEOUT_SECONDS)
                self._connection.execute("PRAGMA secure_delete = ON")
                # The script always writes, which fails if the database is read-only.
                if not self._connection.execute("SELECT 1 FROM sqlite_schema").fetchall():
                    self._connection.executescript(_SCHEMA)

    @property
    def is_enabled(self) -> bool:
        return self._connection is not None

    def get(self, key: bytes) -> bytes | None:
        """Return the committed value, or None if it is absent or damaged."""
        if self._connection is None:
            return None
        with self._handle_storage_errors(), suppress(zlib.error):
            query = "SELECT CAST(value AS BLOB) FROM entries WHERE key = ?"
            for (value,) in self._connection.execute(query, (key,)).fetchall():
                # SQLite has no checksums. That of zlib covers both the key and the value.
                if (data := zlib.decompress(value or b"")).startswith(key):
                    self._used_keys.append(key)
                    return data.removeprefix(key)
        return None

    def put(self, key: bytes, value: bytes) -> None:
        """Buffer an entry until `commit`. One that exceeds the capacity is dropped."""
        data = zlib.compress(key + value)
        if self.is_enabled and len(data) + _ROW_OVERHEAD_BYTES <= self._capacity_bytes:
            self._pending_values[key] = data

    def commit(self) -> None:
        """Write the buffered entries and access times, and evict the least recently used."""
        used_keys, self._used_keys = self._used_keys, []
        values, self._pending_values = self._pending_values, {}
        if (connection := self._connection) is None or not (used_keys or values):
            return
        now = time.time()
        # A cache that is read-only or locked by another writer can still be read.
        with self._handle_storage_errors(disable=False), connection:
            connection.executemany(
                "UPDATE entries SET used_at = ? WHERE key = ?", ((now, key) for key in used_keys)
            )
            connection.executemany(
                "REPLACE INTO entries VALUES (?, ?, ?, ?)",
                ((key, now, len(data) + _ROW_OVERHEAD_BYTES, data) for key, data in values.items()),
            )
            if values:
                connection.execute(_EVICTION_QUERY, (self._capacity_bytes,))

    def close(self) -> None:
        """Close the database. Entries that were not committed are lost."""
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _handle_storage_errors(self, *, disable: bool = True) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            # The low byte of an extended result code is the primary code.
            is_corrupt = getattr(error, "sqlite_errorcode", 0) & 0xFF in _CORRUPTION_CODES
            if disable or is_corrupt:
                self.close()
            if is_corrupt:
                with suppress(OSError):
                    self._path.unlink()


def _is_private(directory: Path) -> bool:
    """Return whether only the user has access. On Windows, the user's profile ensures that."""
    if not hasattr(os, "geteuid"):
        return True
    status = directory.stat()
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
