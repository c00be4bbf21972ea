"""Discovery of the documents in a directory tree."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from emendo.checking.settings import PROJECT_WORDS_FILE, Project
from emendo.documents.document import WORD_EXTENSION
from emendo.documents.syntaxes.registry import SYNTAX_BY_EXTENSION, get_extension
from emendo.documents.text_files import read_bytes
from emendo.runtime.errors import InputError
from emendo.text.formatting import format_count
from emendo.text.lines import split_lines

_IgnoreRules = Sequence[tuple[Path, GitIgnoreSpec]]
_MAX_LISTED_GROUPS = 6
# A walk omits Python files unless the settings name them, and PDFs, which are mostly build outputs.
_WALKED_EXTENSIONS = {
    WORD_EXTENSION,
    *(extension for extension, syntax in SYNTAX_BY_EXTENSION.items() if syntax != "python"),
}
_WALKED_READ_ONLY_EXTENSION = ".odt"
_EXTENSION = re.compile(r"\.[\w+-]+")
# These match "directory/file". Case matters where an essay could have the name in lower case.
_NON_PROSE_NAME = re.compile(
    r"""
      (?i: .*/ (?: (?:.*[-_.])?requirements.* | constraints | CMakeLists | robots ) \.txt )
    | requirements/ .* \.txt
    | (?i: .*/ (?: (?:un)?licen[cs]es? | copying ) (?:[-_.].*)? )
    | .*/ (?:.*[-_.])? (?: LICEN[CS]ES? | COPYRIGHT | NOTICES? | OFL ) (?:[-_.].*)?
    | LICEN[CS]ES/ .*
    """,
    re.VERBOSE,
)


def find_documents(
    directory: Path,
    get_project: Callable[[Path], Project],
    on_error: Callable[[InputError], None],
    on_skip: Callable[[Path], None],
    *,
    writable_only: bool = False,
) -> Iterator[Path]:
    """Yield documents sorted by name, except hidden, git-ignored and excluded ones.

    `on_skip` receives each remaining file for which `is_selected_by_walk` is false.
    """
    absolute_path = Path(os.path.abspath(directory))
    repository = next(
        (path for path in (absolute_path, *absolute_path.parents) if (path / ".git").exists()),
        absolute_path,
    )
    ancestors = [
        path for path in reversed(absolute_path.parents) if path.is_relative_to(repository)
    ]
    stack = [(directory, [rules for path in ancestors for rules in _read_gitignore(path)])]
    while stack:
        current_directory, ignore_rules = stack.pop()
        try:
            ignore_rules = [*ignore_rules, *_read_gitignore(current_directory)]
            entries = sorted(current_directory.iterdir())
            project = get_project(current_directory)
        except (OSError, InputError) as error:
            on_error(
                InputError(f"{current_directory}: {error.strerror}")
                if isinstance(error, OSError)
                else error
            )
            continue
        # "~$" begins the lock file that Word keeps beside an open document.
        visible_entries = [
            entry
            for entry in entries
            if not entry.name.startswith((".", "~$")) and entry.name != PROJECT_WORDS_FILE
        ]
        included_entries = [
            entry
            for entry in visible_entries
            if not (_is_ignored(entry, ignore_rules) or is_excluded(entry, project))
        ]
        for path in filter(_is_document, included_entries):
            if is_selected_by_walk(path, project, writable_only=writable_only):
                yield path
            else:
                on_skip(path)
        stack += (
            (entry, ignore_rules)
            for entry in reversed(included_entries)
            if entry.is_dir() and not entry.is_symlink()
        )


def is_excluded(path: Path, project: Project) -> bool:
    return bool(project.exclude) and _is_ignored(
        path, [(project.root, _compile_patterns(project.exclude, project.root))]
    )


def is_selected_by_walk(path: Path, project: Project, *, writable_only: bool) -> bool:
    """Return whether the file's extension and name are those of a document."""
    extension = get_extension(path.name)
    has_syntax = (
        extension in _WALKED_EXTENSIONS
        or (extension == _WALKED_READ_ONLY_EXTENSION and not writable_only)
        or find_configured_syntax(path, project) is not None
    )
    return has_syntax and not has_non_prose_name(path)


def find_configured_syntax(path: Path, project: Project) -> str | None:
    """Return the syntax of the last entry in the ``syntaxes`` setting that matches `path`."""
    for pattern, syntax in reversed(project.syntaxes):
        if _EXTENSION.fullmatch(pattern):
            if pattern.lower() == get_extension(path.name):
                return syntax
        elif _is_ignored(path, [(project.root, _compile_patterns((pattern,), project.root))]):
            return syntax
    return None


def has_non_prose_name(path: Path) -> bool:
    """Return whether the file is a licence, or a ``.txt`` file that a program reads."""
    directory_name = Path(os.path.abspath(path)).parent.name
    return bool(_NON_PROSE_NAME.fullmatch(f"{directory_name}/{path.name}"))


def summarize_skipped(paths: Sequence[Path]) -> Iterator[str]:
    """Yield a line for the files skipped by extension, and one for those skipped by name."""
    by_name = Counter(path.name for path in paths if _has_walked_extension(path))
    by_extension = Counter(
        get_extension(path.name) or "no extension"
        for path in paths
        if not _has_walked_extension(path)
    )
    for criterion, counts in (("extension", by_extension), ("name", by_name)):
        groups = [f"{key} ({count:,})" for key, count in counts.most_common(_MAX_LISTED_GROUPS)]
        if len(counts) > len(groups):
            groups.append("others")
        if groups:
            file_count = format_count(counts.total(), "file")
            yield f"skipped {file_count} by {criterion}: {', '.join(groups)}"


def _has_walked_extension(path: Path) -> bool:
    return get_extension(path.name) in _WALKED_EXTENSIONS


def _is_document(path: Path) -> bool:
    """Return true for a file or a broken link (to report it), but not a pipe, which blocks."""
    return path.is_file() or not path.exists()


def _read_gitignore(directory: Path) -> _IgnoreRules:
    path = directory / ".gitignore"
    if not path.is_file():
        return []
    # Git matches patterns as bytes, so they need not be valid UTF-8.
    lines = split_lines(read_bytes(path).decode("utf-8-sig", "surrogateescape"))
    return [(Path(os.path.abspath(directory)), _compile_patterns(tuple(lines), path))]


@lru_cache(maxsize=64)  # A project's patterns are matched against each of its files.
def _compile_patterns(lines: tuple[str, ...], origin: Path) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(lines)
    except ValueError as error:
        raise InputError(f"{origin}: {error}") from error


def _is_ignored(path: Path, ignore_rules: _IgnoreRules) -> bool:
    """Return whether `path` is ignored. The innermost file with a matching pattern decides."""
    absolute_path = Path(os.path.abspath(path))
    for root, patterns in reversed(ignore_rules):
        if absolute_path.is_relative_to(root):
            match = patterns.check_file(
                absolute_path.relative_to(root).as_posix() + "/" * path.is_dir()
            )
            if match.include is not None:
                return match.include
    return False
