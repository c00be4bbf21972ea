"""Expands, reads and checks the paths passed to ``check`` and ``fix``."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import cache
from itertools import groupby, tee
from pathlib import Path

from emendo.checking.checker import Checker
from emendo.checking.factory import CheckerFactory
from emendo.checking.settings import Settings, find_project
from emendo.checking.suggestion import CheckResult
from emendo.cli.options import add_checker_options
from emendo.cli.output import display_progress, print_warning
from emendo.cli.reading import STDIN_NAME, add_document_options, read_input_document
from emendo.documents.document import Document, require_writable_format
from emendo.documents.encodings import get_codec
from emendo.documents.prose import Prose
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.documents.syntaxes.registry import infer_syntax
from emendo.reports.document_result import DocumentResult
from emendo.runtime.errors import InputError
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.text.formatting import format_count

_MIN_PROGRESS_BAR_BYTES = 50_000


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help="files or directories, or - for standard input"
    )
    add_document_options(parser)
    parser.add_argument(
        "--force-exclude", action="store_true", help="skip excluded files even if passed explicitly"
    )
    add_checker_options(parser)


class InputFiles:
    """The input files. An unreadable one is reported, sets `has_failed`, and is skipped.

    With `writable_only`, a directory walk omits read-only formats, and a named one is an error.
    Otherwise, the files that a LaTeX file includes are inputs too.
    """

    def __init__(self, options: argparse.Namespace, *, writable_only: bool = False) -> None:
        self.has_failed = False
        self._writable_only = writable_only
        self._options = options
        if options.encoding is not None:
            get_codec(options.encoding)  # An unknown name is reported once, not for each file.
        self._checker_factory = CheckerFactory(options)
        self._find_project = cache(find_project)
        self._latex_macros_by_real_path: dict[str, LatexMacros] = {}
        names = [name for path in options.paths for name in self._expand_path(path)]
        self.names = self._resolve_latex_includes(_deduplicate_paths(names))
        self._index_by_name = {name: index for index, name in enumerate(self.names)}

    def report_error(self, error: InputError) -> None:
        print_warning(str(error))
        self.has_failed = True

    def get_checker(self, name: str) -> Checker:
        return self._checker_factory(self._get_settings(name))

    def read_document(self, name: str, syntax: str | None) -> Document:
        """Return the document. `syntax` overrides the settings and the file extension."""
        if self._writable_only:
            require_writable_format(name)
        return self._parse_document(name, syntax)

    def _parse_document(self, name: str, syntax: str | None, data: bytes | None = None) -> Document:
        settings = self._find_project(Path(name).parent).settings
        return read_input_document(
            name,
            data=data,
            syntax=syntax or self._find_configured_syntax(name),
            encoding=self._options.encoding or settings.encoding,
            latex_macros=self._get_latex_macros(name),
        )

    def check_documents(self, *, show_progress: bool = True) -> Iterator[DocumentResult]:
        """Yield each readable document's result in order, and print its warnings."""
        is_long = len(self.names) > 1 or any(
            _get_file_size(name) > _MIN_PROGRESS_BAR_BYTES for name in self.names
        )
        has_progress_bar = show_progress and is_long and sys.stderr.isatty()
        with display_progress() if has_progress_bar else nullcontext(ignore_progress) as progress:
            for settings, names in groupby(self.names, self._get_settings):
                for result in self._check_group(settings, names, progress):
                    for line, message in result.check_result.warnings:
                        print_warning(f"{result.document.name}:{line}: {message}")
                    _warn_about_foreign_sentences(result)
                    yield result

    def _get_settings(self, name: str) -> Settings:
        return self._checker_factory.apply_overrides(self._find_project(Path(name).parent).settings)

    def _check_prose_many(
        self,
        settings: Settings,
        documents: Iterable[Prose],
        on_progress: Callable[[int], None] | None,
    ) -> Iterator[CheckResult]:
        return self._checker_factory(settings).check_prose_many(documents, on_progress=on_progress)

    def _check_group(
        self, settings: Settings, names: Iterator[str], progress: ProgressCallback
    ) -> Iterator[DocumentResult]:
        # The checker reads ahead of the results, so it needs its own iterator.
        checker_documents, result_documents = tee(self._read_documents(names))

        def report_progress(offset: int) -> None:
            percent = 100 * offset // len(document.prose.source)
            done = 100 * self._index_by_name[document.name] + percent
            progress("Checking", done, 100 * len(self.names), document.name)

        check_results = self._check_prose_many(
            settings,
            (document.prose for document in checker_documents),
            None if progress is ignore_progress else report_progress,
        )
        for document in result_documents:
            yield DocumentResult(document, next(check_results))

    def _read_documents(self, names: Iterator[str]) -> Iterator[Document]:
        for name in names:
            try:
                yield self.read_document(name, self._options.syntax)
            except InputError as error:
                self.report_error(error)

    def _resolve_latex_includes(self, names: list[str]) -> list[str]:
        """Collect each LaTeX document's macros, and return `names` with the files to add."""
        latex_names = [name for name in names if self._is_latex_file(name)]
        if not latex_names:
            return names
        from emendo.cli.latex_documents import resolve_latex_documents

        included_names, self._latex_macros_by_real_path = resolve_latex_documents(
            latex_names, self._find_project, self._options.encoding
        )
        if self._writable_only:
            return names
        input_paths = set(map(os.path.realpath, names))
        expanded_names = []
        for name in names:
            expanded_names.append(name)
            expanded_names += (
                included_name
                for included_name in included_names.get(name, ())
                if os.path.realpath(included_name) not in input_paths
            )
        return expanded_names

    def _get_latex_macros(self, name: str) -> LatexMacros:
        macros = self._latex_macros_by_real_path.get(os.path.realpath(name))
        return macros or self._find_project(Path(name).parent).settings.build_latex_macros()

    def _is_latex_file(self, name: str) -> bool:
        """Return false for a pipe, because following includes reads a file twice."""
        syntax = self._options.syntax or self._find_configured_syntax(name) or infer_syntax(name)
        return syntax == "latex" and name != STDIN_NAME and Path(name).is_file()

    def _find_configured_syntax(self, name: str) -> str | None:
        project = self._find_project(Path(name).parent)
        if name == STDIN_NAME or not project.syntaxes:
            return None
        from emendo.checking.discovery import find_configured_syntax

        return find_configured_syntax(Path(name), project)

    def _expand_path(self, name: str) -> list[str]:
        """Return the names of the documents that a path argument selects."""
        path = Path(name)
        if name == STDIN_NAME or not (path.is_dir() or self._options.force_exclude):
            return [name]
        from emendo.checking.discovery import (
            find_documents,
            has_non_prose_name,
            is_excluded,
            summarize_skipped,
        )

        if not path.is_dir():
            is_unselected_code = infer_syntax(name) == "python" and not (
                self._options.syntax or self._find_configured_syntax(name)
            )
            is_skipped = (
                is_unselected_code
                or has_non_prose_name(path)
                or is_excluded(path, self._find_project(path.parent))
            )
            return [] if is_skipped else [name]
        if self._options.force_exclude and is_excluded(path, self._find_project(path.parent)):
            return []
        skipped_paths: list[Path] = []
        document_paths = find_documents(
            path,
            self._find_project,
            self.report_error,
            skipped_paths.append,
            writable_only=self._writable_only,
        )
        names = list(map(str, document_paths))
        for summary in summarize_skipped(skipped_paths):
            print_warning(f"{name}: {summary}")
        if not names:
            self.report_error(
                InputError(f"{name}: there are no documents to check in this directory")
            )
        return names


def _deduplicate_paths(names: Iterable[str]) -> list[str]:
    """Keep one name for each file: the first that is not a symbolic link, or else the first."""
    names_by_file: dict[str, list[str]] = {}
    for name in names:
        key = name if name == STDIN_NAME else os.path.realpath(name)
        names_by_file.setdefault(key, []).append(name)
    return [min(aliases, key=os.path.islink) for aliases in names_by_file.values()]


def _get_file_size(name: str) -> int:
    return Path(name).stat().st_size if Path(name).is_file() else 0


def _warn_about_foreign_sentences(result: DocumentResult) -> None:
    if spans := result.check_result.foreign_spans:
        line, _ = result.get_position(spans[0][0])
        verb = "is" if len(spans) == 1 else "are"
        print_warning(
            f"{result.document.name}:{line}:"
            f" skipped {format_count(len(spans), 'sentence')} that {verb} not English"
        )
