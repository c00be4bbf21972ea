"""The names of the files that ``emendo report`` writes."""

import os
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count, takewhile
from pathlib import Path
from typing import NamedTuple

from emendo.reports.html import PAGE_SIGNATURE

OVERVIEW_HTML = "overview.html"
OVERVIEW_CSV = "overview.csv"
PATTERNS_CSV = "patterns.csv"
_FEEDBACK_SUFFIX = ".feedback"
_MAX_STEM_BYTES = 200  # Most file systems limit a file name to 255 bytes.
_NUMBER = re.compile(r"([0-9]+)")


class EssayNames(NamedTuple):
    """An essay's path from the essays' common directory, and the file names of its reports."""

    display_name: str
    html_name: str
    word_name: str


def assign_essay_names(paths: Iterable[str]) -> dict[str, EssayNames]:
    """Return the names for each of `paths`, in natural order: ``2.txt`` before ``10.txt``.

    Report names are distinct even on a file system that ignores case or Unicode normalization.
    """
    parts_by_path = {path: Path(os.path.abspath(path)).parts for path in paths}
    levels = zip(*(parts[:-1] for parts in parts_by_path.values()), strict=False)
    common_length = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    relative_paths = {path: Path(*parts[common_length:]) for path, parts in parts_by_path.items()}
    used_keys: set[str] = set()
    names_by_path = {}
    for path in sorted(relative_paths, key=lambda path: _get_sort_key(relative_paths[path])):
        relative_path = relative_paths[path]
        stem = "-".join(
            (*relative_path.parent.parts[bool(relative_path.anchor) :], relative_path.stem)
        )
        stem = stem.encode(errors="replace")[-_MAX_STEM_BYTES:].decode(errors="ignore")
        candidates = chain([stem], (f"{stem}-{number}" for number in count(2)))
        unique_stem = next(name for name in candidates if _fold_name(name) not in used_keys)
        used_keys.add(_fold_name(unique_stem))
        prefix = unique_stem + _FEEDBACK_SUFFIX
        names_by_path[path] = EssayNames(
            relative_path.as_posix(), f"{prefix}.html", f"{prefix}.docx"
        )
    return names_by_path


def is_generated_report(path: Path) -> bool:
    """Return whether `path` is an HTML report of Emendo's, or the Word report beside one."""
    if path.name.endswith(f"{_FEEDBACK_SUFFIX}.docx"):
        path = path.with_suffix(".html")
    if path.suffix != ".html" or not path.is_file() or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return file.read(len(PAGE_SIGNATURE)) == PAGE_SIGNATURE.encode()


def _fold_name(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _get_sort_key(path: Path) -> list[list[str | int]]:
    return [
        [
            int(chunk) if index % 2 else chunk
            for index, chunk in enumerate(_NUMBER.split(_fold_name(component)))
        ]
        for component in (*path.parent.parts, path.stem, path.suffix)
    ]
