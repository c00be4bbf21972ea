"""The input files of ``check``, which avoids repeating work through a cache and git history."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from emendo.checking.cache_keys import compute_value_digest
from emendo.checking.result_cache import CachedChecker, ResultCache
from emendo.checking.settings import Settings
from emendo.checking.suggestion import CheckResult
from emendo.cli.input_files import InputFiles
from emendo.cli.reading import STDIN_NAME
from emendo.documents.document import Document
from emendo.documents.prose import Prose
from emendo.reports.changes import ChangeFilter
from emendo.runtime.errors import InputError

# Every other option is part of the cache key. The key covers `model` by its content.
_OPTIONS_EXCLUDED_FROM_KEY = frozenset(
    "handler paths force_exclude model threads format hints"
    " baseline update_baseline diff_base exit_zero no_cache".split()
)


class IncrementalInputFiles(InputFiles):
    """Applies the result cache, and skips the files that are identical at ``--diff-base``."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.error_messages: list[str] = []
        super().__init__(options)
        self.change_filter = None
        if options.diff_base is not None:
            self.change_filter = ChangeFilter(options.diff_base, self._parse_old_version)
            for name in self.names:  # An unknown ref is reported before any output.
                self.change_filter.get_revision(name)
        self._result_cache = None
        # Piped text may be private, and is on no disk otherwise.
        if not (options.no_cache or STDIN_NAME in self.names):
            self._result_cache = ResultCache(self._checker_factory.model.directory)

    def close(self) -> None:
        """Save the results so far in the cache."""
        if self._result_cache:
            self._result_cache.commit()
            self._result_cache.close()

    def report_error(self, error: InputError) -> None:
        super().report_error(error)
        self.error_messages.append(str(error))

    def read_document(self, name: str, syntax: str | None) -> Document:
        document = super().read_document(name, syntax)
        if self.change_filter and self.change_filter.is_unchanged(document):
            return replace(document, prose=replace(document.prose, passages=[]))
        return document

    def _parse_old_version(self, name: str, data: bytes) -> Prose:
        return self._parse_document(name, self._options.syntax, data).prose

    def _check_prose_many(
        self,
        settings: Settings,
        documents: Iterable[Prose],
        on_progress: Callable[[int], None] | None,
    ) -> Iterator[CheckResult]:
        """Load the model only on a cache miss."""
        if not self._result_cache:
            return super()._check_prose_many(settings, documents, on_progress)
        key_options = {
            name: value
            for name, value in sorted(vars(self._options).items())
            if name not in _OPTIONS_EXCLUDED_FROM_KEY
        }
        checker = CachedChecker(
            self._result_cache,
            compute_value_digest(settings, key_options),
            partial(self._checker_factory, settings),
        )
        return checker.check_prose_many(documents, on_progress=on_progress)
