import random
import sqlite3
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from emendo.runtime.disk_cache import DiskCache


@pytest.fixture
def directory(tmp_path):
    return tmp_path / "cache"


def write_entry(directory, key, value, capacity_bytes=10**6):
    with closing(DiskCache(directory, capacity_bytes=capacity_bytes)) as cache:
        cache.put(key, value)
        cache.commit()


def read_entry(directory, key):
    with closing(DiskCache(directory, capacity_bytes=10**6)) as cache:
        value = cache.get(key)
        cache.commit()
        return value


def connect_database(directory):
    return closing(sqlite3.connect(directory / "cache.sqlite3", isolation_level=None))


def test_the_least_recently_used_entries_are_evicted_and_the_file_stays_bounded(directory):
    value = random.Random(0).randbytes(30_000)
    for key in (b"a", b"b", b"c", b"d", b"e", b"f"):
        write_entry(directory, key, value, capacity_bytes=100_000)
        read_entry(directory, b"a")
    assert [key for key in b"abcdef" if read_entry(directory, bytes([key]))] == list(b"aef")
    assert (directory / "cache.sqlite3").stat().st_size < 120_000


def test_an_oversized_entry_evicts_nothing(directory):
    write_entry(directory, b"a", b"value", capacity_bytes=1000)
    write_entry(directory, b"b", random.Random(0).randbytes(2000), capacity_bytes=1000)
    assert (read_entry(directory, b"a"), read_entry(directory, b"b")) == (b"value", None)


@pytest.mark.parametrize("intact_bytes", [0, 100, 8192])
def test_a_corrupt_database_is_a_miss_and_is_replaced(directory, intact_bytes):
    write_entry(directory, b"a", b"value")
    path = directory / "cache.sqlite3"
    path.write_bytes(path.read_bytes()[:intact_bytes].ljust(path.stat().st_size, b"x"))
    assert read_entry(directory, b"a") is None
    write_entry(directory, b"a", b"new value")
    assert read_entry(directory, b"a") == b"new value"


@pytest.mark.parametrize("value", [b"damaged", "text", zlib.compress(b"bvalue of another key")])
def test_a_damaged_value_is_a_miss(directory, value):
    write_entry(directory, b"a", b"value")
    with connect_database(directory) as connection:
        connection.execute("UPDATE entries SET value = ?", (value,))
    assert read_entry(directory, b"a") is None


def test_a_read_only_cache_is_read(directory):
    write_entry(directory, b"a", b"value")
    with (directory / "cache.sqlite3").open("r+b") as file:
        file.seek(18)  # A write version above 2 makes it read-only, even for root.
        file.write(b"\3")
    write_entry(directory, b"b", b"value")
    assert (read_entry(directory, b"a"), read_entry(directory, b"b")) == (b"value", None)


def test_a_locked_database_is_a_miss_and_is_kept(directory, monkeypatch):
    monkeypatch.setattr("emendo.runtime.disk_cache._LOCK_TIMEOUT_SECONDS", 0)
    write_entry(directory, b"a", b"value")
    with connect_database(directory) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        assert read_entry(directory, b"a") is None
    assert read_entry(directory, b"a") == b"value"


def test_concurrent_writers_keep_every_entry(directory, monkeypatch):
    monkeypatch.setattr("emendo.runtime.disk_cache._LOCK_TIMEOUT_SECONDS", 60)
    keys = [b"%02d" % index for index in range(16)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: write_entry(directory, key, key * 2), keys))
    assert [read_entry(directory, key) for key in keys] == [key * 2 for key in keys]


def test_a_directory_that_others_can_access_is_not_used(directory):
    directory.mkdir()
    directory.chmod(0o755)
    write_entry(directory, b"a", b"value")
    assert list(directory.iterdir()) == []
