"""Check results that persist between runs."""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from emendo.checking.cache_keys import (
    compute_content_digest,
    compute_value_digest,
    describe_environment,
    list_program_files,
    read_file_statuses,
)
from emendo.checking.checker import Checker
from emendo.checking.suggestion import CheckResult, Suggestion
from emendo.documents.prose import Prose
from emendo.runtime.disk_cache import DiskCache

_CAPACITY_BYTES = 50_000_000
_MAX_BATCH_DOCUMENTS = 256
_MAX_BATCH_CHARACTERS = 500_000
# The coarsest timestamps, FAT's, can be equal for two writes this far apart.
_TIMESTAMP_RESOLUTION_NS = 2 * 10**9


def get_cache_directory() -> Path:
    root = os.environ.get("EMENDO_CACHE_DIR") or user_cache_path("emendo", appauthor=False)
    return Path(root, "check-results")


class ResultCache:
    """Stores the results of this build of Emendo with the model in `model_directory`."""

    def __init__(self, model_directory: Path) -> None:
        self._model_directory = model_directory
        self._storage = DiskCache(get_cache_directory(), capacity_bytes=_CAPACITY_BYTES)
        if self._storage.is_enabled:
            try:
                paths = list_program_files(model_directory)
                self._file_statuses = read_file_statuses(paths)
                self._program_digest = compute_value_digest(
                    describe_environment(), self._get_content_digest(paths)
                )
            except OSError:  # The checker reports an unreadable file if it requires it.
                self.close()

    def _get_content_digest(self, paths: dict[str, Path]) -> bytes:
        """Hashing a model is slow, so its digest is cached until a file's status changes."""
        key = compute_value_digest(self._file_statuses)
        if (digest := self._storage.get(key)) is None:
            last_change_ns = max(max(status[-2:]) for status in self._file_statuses)
            is_stable = time.time_ns() - last_change_ns > _TIMESTAMP_RESOLUTION_NS
            digest = compute_content_digest(paths)
            if is_stable:
                self._storage.put(key, digest)
        return digest

    def compute_key(self, configuration_digest: bytes, prose: Prose) -> bytes | None:
        """Return the key for the result of `prose`, or None if it can't be cached."""
        if self._storage.is_enabled:
            with suppress(TypeError, RecursionError):
                return compute_value_digest(self._program_digest, configuration_digest, prose)
        return None

    def get(self, key: bytes, prose: Prose) -> CheckResult | None:
        if (data := self._storage.get(key)) is None:
            return None
        values = json.loads(data)
        suggestions = [
            Suggestion(**{name: _convert_to_tuples(value) for name, value in record.items()})
            for record in values.pop("suggestions")
        ]
        for name, value in values.items():
            if isinstance(value, list):
                values[name] = list(map(_convert_to_tuples, value))
        return CheckResult(suggestions, **values | {"warnings": list(prose.warnings)})

    def put(self, key: bytes, prose: Prose, result: CheckResult) -> None:
        """Buffer `result` without its warnings, which may quote the text and are in `prose`."""
        if result.warnings == prose.warnings:
            self._storage.put(key, json.dumps(asdict(replace(result, warnings=[]))).encode())

    def commit(self) -> None:
        """Write the buffered results, unless the program's files changed during this run."""
        if not self._storage.is_enabled:
            return
        with suppress(OSError):
            if read_file_statuses(list_program_files(self._model_directory)) == self._file_statuses:
                self._storage.commit()
                return
        self.close()

    def close(self) -> None:
        self._storage.close()


def _convert_to_tuples(value: Any) -> Any:
    """Return `value` with tuples in place of the lists that JSON decoding produced."""
    return tuple(map(_convert_to_tuples, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class CachedChecker:
    """Checks documents through `cache`, and calls `get_checker` only after a cache miss.

    `configuration_digest` must cover every setting and option of that checker.
    """

    cache: ResultCache
    configuration_digest: bytes
    get_checker: Callable[[], Checker]

    def check_prose_many(
        self, documents: Iterable[Prose], *, on_progress: Callable[[int], None] | None = None
    ) -> Iterator[CheckResult]:
        """Yield the same results as `Checker.check_prose_many`. The caller commits the last."""
        for index, batch in enumerate(_batch_documents(documents)):
            if index:
                self.cache.commit()
            keys = [self.cache.compute_key(self.configuration_digest, prose) for prose in batch]
            cached_results = [
                self.cache.get(key, prose) if key else None
                for key, prose in zip(keys, batch, strict=True)
            ]
            misses = [
                prose for prose, result in zip(batch, cached_results, strict=True) if result is None
            ]
            new_results = (
                self.get_checker().check_prose_many(misses, on_progress=on_progress)
                if misses
                else iter(())
            )
            for key, prose, result in zip(keys, batch, cached_results, strict=True):
                if result is None:
                    result = next(new_results)
                    if key:
                        self.cache.put(key, prose, result)
                yield result


def _batch_documents(documents: Iterable[Prose]) -> Iterator[list[Prose]]:
    """Yield bounded batches, since the checker's read-ahead would buffer any run of cache hits."""
    batch: list[Prose] = []
    character_count = 0
    for prose in documents:
        batch.append(prose)
        character_count += len(prose.source)
        if len(batch) == _MAX_BATCH_DOCUMENTS or character_count >= _MAX_BATCH_CHARACTERS:
            yield batch
            batch, character_count = [], 0
    if batch:
        yield batch
