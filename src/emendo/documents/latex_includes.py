"""Resolution of the files that LaTeX documents include, and of the macros that they share."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from emendo.documents.limits import MAX_NESTING_DEPTH
from emendo.documents.syntaxes.latex_commands import INCLUDE_COMMANDS, NON_PROSE_ENVIRONMENT
from emendo.documents.syntaxes.latex_delimiters import pair_delimiters
from emendo.documents.syntaxes.latex_lexer import TokenType, normalize_line_ends, tokenize_latex
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.text.lines import LineIndex

_INCLUDE = re.compile(r"\\[a-z]+\s*+(?:\{([^{}]{1,300}+)\}|([^\s\\{}%]++))")
# A subfile has its own \documentclass, but it is not the root of its document.
_ROOT_DOCUMENT_CLASS = re.compile(
    r"^[ \t]*+\\documentclass\b(?!(?:\[[^\[\]]*+\])?\{subfiles\})", re.MULTILINE
)


class _Include(NamedTuple):
    """`line` is 1-based, and `target` is the path as the source gives it."""

    line: int
    target: str


def is_root_document(source: str) -> bool:
    return bool(_ROOT_DOCUMENT_CLASS.search(source))


class IncludeResolver:
    """Follows includes. It visits each file once, even if several documents include it.

    `read_source` returns a file's text, or None if it is unreadable. `is_skipped` selects included
    files that are not followed. `on_warning` receives a message that starts with a path and a line.
    """

    def __init__(
        self,
        read_source: Callable[[Path], str | None],
        is_skipped: Callable[[Path], bool],
        on_warning: Callable[[str], None],
    ) -> None:
        self._read_source = read_source
        self._is_skipped = is_skipped
        self._on_warning = on_warning
        self._visited_paths: set[str] = set()

    def resolve_document(
        self, root_path: Path, project_directory: Path, macros: LatexMacros
    ) -> list[Path]:
        """Return the unvisited files of a document in reading order, starting with `root_path`.

        Their definitions are added to `macros`. No file outside `project_directory` is read.
        """
        real_project_directory = Path(os.path.realpath(project_directory))
        paths: list[Path] = []
        # A fragment's paths are relative to a root that is unknown, so they may not be found.
        reports_missing_files = False

        def visit_file(path: Path, ancestors: tuple[str, ...]) -> None:
            nonlocal reports_missing_files
            real_path = os.path.realpath(path)
            if real_path in self._visited_paths:
                return
            self._visited_paths.add(real_path)
            paths.append(path)
            source = self._read_source(path) or ""
            reports_missing_files = reports_missing_files or is_root_document(source)
            ancestors = (*ancestors, real_path)
            for line, target in _scan_includes(normalize_line_ends(source), macros):
                included_path = _find_included_file(target, root_path.parent, path.parent)
                real_included_path = os.path.realpath(included_path or path)
                reason = None
                if included_path is None:
                    reason = "no such file" if reports_missing_files else None
                elif real_included_path in ancestors:
                    reason = "the includes form a cycle"
                elif not Path(real_included_path).is_relative_to(real_project_directory):
                    reason = "it is outside the project directory"
                elif len(ancestors) > MAX_NESTING_DEPTH:
                    reason = f"includes are nested more than {MAX_NESTING_DEPTH} deep"
                elif not self._is_skipped(included_path):
                    visit_file(included_path, ancestors)
                if reason:
                    self._on_warning(f"{path}:{line}: did not follow {target}: {reason}")

        visit_file(root_path, ())
        return paths


def _scan_includes(source: str, macros: LatexMacros) -> Iterator[_Include]:
    """Yield the includes with a literal path outside comments, verbatim text and drawings."""
    tokens = tokenize_latex(source, macros)
    if not any(token.name in INCLUDE_COMMANDS for token in tokens):
        return
    pairs, line_index = pair_delimiters(source, tokens), LineIndex(source)
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token.type is TokenType.BEGIN and NON_PROSE_ENVIRONMENT.fullmatch(token.name):
            index = pairs.get(index, index)
        elif token.name in INCLUDE_COMMANDS and token.type not in (TokenType.BEGIN, TokenType.END):
            match = _INCLUDE.match(source, token.start)
            if match and not re.search(r"[\\#|]", target := (match[1] or match[2]).strip(' \n"')):
                yield _Include(line_index.get_position(token.start)[0] + 1, target)
        index += 1


def _find_included_file(target: str, *directories: Path) -> Path | None:
    """Return the first existing file. As in TeX, the name with ``.tex`` appended comes first."""
    candidates = (
        os.path.normpath(directory / name)
        for directory in directories
        for name in (f"{target}.tex", target)
    )
    return next(map(Path, filter(os.path.isfile, candidates)), None)
