"""The baseline file, which lists the fingerprints of known suggestions."""

import json
import os
from itertools import compress
from pathlib import Path

from emendo.checking.suggestion import Suggestion
from emendo.documents.text_files import read_text
from emendo.reports.document_result import DocumentResult
from emendo.reports.fingerprints import compute_fingerprints, flag_new_values
from emendo.runtime.atomic import write_file
from emendo.runtime.errors import InputError

_FORMAT_KEY = "emendo-baseline"
_FORMAT_VERSION = 1


class Baseline:
    """Fingerprints by document path, relative to the directory of the baseline file at `path`."""

    def __init__(self, path: Path, *, allow_missing: bool = False) -> None:
        if not (allow_missing or path.exists()):
            raise InputError(f"{path}: no such baseline file: create it with --update-baseline")
        self._path = path
        self._directory = path.parent.resolve()
        self._fingerprints = _read_fingerprints(path) if path.exists() else {}

    def select_new_suggestions(self, result: DocumentResult) -> list[Suggestion]:
        suggestions = result.check_result.suggestions
        known_fingerprints = self._fingerprints.get(self._get_key(result.document.name))
        if not (suggestions and known_fingerprints):
            return suggestions
        fingerprints = compute_fingerprints(result.document.prose, suggestions)
        return list(compress(suggestions, flag_new_values(fingerprints, known_fingerprints)))

    def record_result(self, result: DocumentResult) -> None:
        """Replace the document's known suggestions by those in `result`."""
        self._fingerprints[self._get_key(result.document.name)] = compute_fingerprints(
            result.document.prose, result.check_result.suggestions
        )

    def write(self) -> None:
        """Write the file. An unchecked document keeps its entry unless it no longer exists."""
        files = {
            name: sorted(fingerprints)
            for name, fingerprints in sorted(self._fingerprints.items())
            if fingerprints and os.path.lexists(self._directory / name)
        }
        content = json.dumps({_FORMAT_KEY: _FORMAT_VERSION, "files": files}, indent=2)
        write_file(self._path, f"{content}\n".encode())

    def _get_key(self, name: str) -> str:
        return Path(os.path.relpath(os.path.realpath(name), self._directory)).as_posix()


def _read_fingerprints(path: Path) -> dict[str, list[str]]:
    if not (text := read_text(path)).strip():
        return {}
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not a baseline file: invalid JSON: {error}") from error
    version = content.get(_FORMAT_KEY) if isinstance(content, dict) else None
    if version is None:
        raise InputError(f"{path}: not a baseline file: it has no {_FORMAT_KEY!r} key")
    if version != _FORMAT_VERSION:
        raise InputError(f"{path}: has baseline format {version!r}, expected {_FORMAT_VERSION}")
    files = content.get("files")
    if not isinstance(files, dict) or not all(
        isinstance(values, list) and all(isinstance(value, str) for value in values)
        for values in files.values()
    ):
        raise InputError(f"{path}: 'files' must map each path to a list of fingerprints")
    return files
