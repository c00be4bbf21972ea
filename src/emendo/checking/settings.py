"""User and project settings, and the files that store them."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from emendo.documents.encodings import Encoding, decode_bytes, get_codec
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.documents.syntaxes.registry import validate_syntax
from emendo.documents.text_files import read_bytes, read_lines, read_text
from emendo.error_types.categories import matches_type_pattern, validate_type_pattern
from emendo.error_types.explainer.catalog import load_rules
from emendo.runtime.errors import InputError

DIALECTS = ("en-US", "en-GB")
SETTINGS_FILE = "emendo.toml"
PROJECT_WORDS_FILE = "emendo-words.txt"
_TYPES_BY_KEY: dict[str, tuple[type, ...]] = {
    "dialect": (str,),
    "min-confidence": (int, float),
    "fix-confidence": (int, float),
    "encoding": (str,),
    "disable": (list,),
    "words": (list,),
    "exclude": (list,),
    "syntaxes": (dict,),
    "latex-macros": (list,),
}
_TYPE_DESCRIPTIONS: dict[type, str] = {
    str: "a string",
    float: "a number",
    list: "a list of strings",
    dict: "a table of strings",
}


@dataclass(frozen=True)
class Settings:
    """The arguments of `Checker`, and the `encoding` of documents with no byte-order mark."""

    dialect: str | None = None
    min_confidence: float | None = None
    disable: tuple[str, ...] = ()
    words: frozenset[str] = frozenset()
    fix_confidence: float | None = None
    encoding: str | None = None
    latex_macros: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.dialect not in (None, *DIALECTS):
            raise InputError(f"unknown dialect {self.dialect!r}: choose {' or '.join(DIALECTS)}")
        for name in ("min_confidence", "fix_confidence"):
            if (value := getattr(self, name)) is not None and not 0 <= value <= 1:
                raise InputError(f"{name} must be in [0, 1], got {value}")
        if self.encoding is not None:
            get_codec(self.encoding)
        for name in self.disable:
            _validate_disabled_name(name)
        self.build_latex_macros()

    def build_latex_macros(self) -> LatexMacros:
        return LatexMacros.from_declarations(self.latex_macros)

    def is_type_disabled(self, error_type: str) -> bool:
        return any(matches_type_pattern(error_type, pattern) for pattern in self.disable)


@dataclass(frozen=True)
class Project:
    """A project's settings.

    `exclude` has .gitignore patterns, relative to `root`. `syntaxes` pairs such a pattern, or a
    file extension, with a syntax.
    """

    root: Path
    settings: Settings = field(default_factory=Settings)
    exclude: tuple[str, ...] = ()
    syntaxes: tuple[tuple[str, str], ...] = ()


def get_user_config_directory() -> Path:
    return Path(os.environ.get("EMENDO_CONFIG_DIR") or user_config_path("emendo", appauthor=False))


def get_user_word_list_path() -> Path:
    return get_user_config_directory() / "words.txt"


def find_project(directory: Path, *, root: Path | None = None) -> Project:
    """Return the nearest project at or above `directory`.

    Its settings override the user's, and word lists are merged. If no settings file is found, the
    project's root is `root`, or else `directory`.
    """
    directory = Path(os.path.abspath(directory))
    table = _read_table(get_user_config_directory()) or {}
    words = _read_words(get_user_word_list_path()) + table.get("words", [])
    for ancestor in (directory, *directory.parents):
        words += _read_words(ancestor / PROJECT_WORDS_FILE)
        if (project_table := _read_table(ancestor)) is not None:
            table, root = table | project_table, ancestor
            break
    return Project(
        root or directory,
        _build_settings(table, words),
        tuple(table.get("exclude", ())),
        tuple(table.get("syntaxes", {}).items()),
    )


def add_word(path: Path, word: str) -> None:
    """Append `word` to a word list, preserving the file's encoding and line endings."""
    text, encoding = (
        decode_bytes(read_bytes(path), str(path)) if path.exists() else ("", Encoding())
    )
    newline = "\r\n" if "\r\n" in text else "\n"
    addition = (newline if text and not text.endswith("\n") else "") + word + newline
    try:
        data = addition.encode(encoding.codec)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(data)
    except (OSError, UnicodeEncodeError) as error:
        raise InputError(f"{path}: cannot add {word!r}: {error}") from error


def _validate_disabled_name(name: str) -> None:
    """Raise `InputError` unless `name` is an error type pattern or a rule id."""
    try:
        validate_type_pattern(name)
    except InputError as error:
        if name not in load_rules():  # Tested second, so that the rules load only when needed.
            raise InputError(f"{error}. A rule id is also accepted") from error


def _build_settings(table: Mapping[str, Any], words: list[str]) -> Settings:
    return Settings(
        dialect=table.get("dialect"),
        min_confidence=table.get("min-confidence"),
        disable=tuple(table.get("disable", ())),
        words=frozenset(words + table.get("words", [])),
        fix_confidence=table.get("fix-confidence"),
        encoding=table.get("encoding"),
        latex_macros=tuple(table.get("latex-macros", ())),
    )


def _read_words(path: Path) -> list[str]:
    lines = read_lines(path) if path.is_file() else []
    return [word for line in lines for word in line.partition("#")[0].split()]


def _read_table(directory: Path) -> dict[str, Any] | None:
    for path in (directory / SETTINGS_FILE, directory / "pyproject.toml"):
        text = read_text(path) if path.is_file() else None
        if text is None or (path.name != SETTINGS_FILE and "emendo" not in text):
            continue
        try:
            content = tomllib.loads(text)
            table = content if path.name == SETTINGS_FILE else content.get("tool", {}).get("emendo")
            if table is not None:
                return _validate_table(table)
        except (tomllib.TOMLDecodeError, InputError) as error:
            raise InputError(f"{path}: {error}") from error
    return None


def _validate_table(raw_table: dict[str, Any]) -> dict[str, Any]:
    table = {key.replace("_", "-"): value for key, value in raw_table.items()}
    for key, value in table.items():
        if key not in _TYPES_BY_KEY:
            raise InputError(
                f"unknown setting {key!r}: the settings are {', '.join(_TYPES_BY_KEY)}"
            )
        items = (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
        )
        if type(value) not in _TYPES_BY_KEY[key] or not all(
            isinstance(item, str) for item in items
        ):
            expected = _TYPE_DESCRIPTIONS[_TYPES_BY_KEY[key][-1]]
            raise InputError(f"{key} must be {expected}, got {value!r}")
    for syntax in table.get("syntaxes", {}).values():
        validate_syntax(syntax)
    _build_settings(table, [])
    return table
