"""Digests of everything that a check's result depends on."""

import hashlib
import json
import os
import platform
import re
import sys
from collections.abc import Iterator, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import partial
from pathlib import Path, PurePath
from types import FunctionType, MethodType

import emendo
from emendo.models import directory as names

_PACKAGE_DIRECTORY = Path(emendo.__file__).parent
# A model directory's subdirectories that hold components. Others may be corpora or checkpoints.
_COMPONENT_DIRECTORIES = (
    names.TAGGER_DIRECTORY,
    names.SMT_DIRECTORY,
    names.LM_DIRECTORY,
    names.LSTM_DIRECTORY,
)


def compute_value_digest(*values: object) -> bytes:
    """Return a SHA-256 digest of the values' types and state that is the same in every process.

    Raises `TypeError` if a value's state is not accessible, and `RecursionError` if it is cyclic.
    """
    return hashlib.sha256(json.dumps(_describe_value(values)).encode()).digest()


def _describe_value(value: object) -> object:
    match value:
        case None | str() | int() | float():
            return value
        case tuple() | list():
            return [_describe_value(item) for item in value]
        case bytes() | bytearray():
            state: object = hashlib.sha256(value).hexdigest()
        case Set():
            state = sorted(json.dumps(_describe_value(item)) for item in value)
        case Mapping():
            state = list(value.items())
        case Enum() | PurePath():
            state = str(value)
        case re.Pattern():
            state = (value.pattern, value.flags)
        case type():
            state = (value.__module__, value.__qualname__)
        case FunctionType():
            closure = [cell.cell_contents for cell in value.__closure__ or ()]
            line = value.__code__.co_firstlineno
            state = (value.__module__, value.__qualname__, line, value.__defaults__, closure)
        case MethodType():
            state = (value.__func__, value.__self__)
        case partial():
            state = (value.func, value.args, value.keywords)
        case _ if is_dataclass(value):
            state = [getattr(value, field.name) for field in fields(value)]
        case _ if type(value).__module__.startswith("emendo."):
            state = vars(value)
        case _:
            raise TypeError(f"cannot compute a digest of a {type(value).__qualname__}")
    return {f"{type(value).__module__}.{type(value).__qualname__}": _describe_value(state)}


def describe_environment() -> list[object]:
    """Return the versions of Emendo, Python and the installed packages, and the architecture."""
    packages = (path.name for entry in sys.path for path in Path(entry).glob("*.dist-info"))
    return [emendo.__version__, sys.version, platform.machine(), sorted(packages)]


def list_program_files(model_directory: Path) -> dict[str, Path]:
    """Return the files of Emendo and of the model, by names that are independent of location.

    The bundled model is always included, because it supplies the components that another lacks.
    """
    paths = {
        f"emendo/{path.relative_to(_PACKAGE_DIRECTORY)}": path
        for path in _walk_files(_PACKAGE_DIRECTORY)
    }
    if model_directory != names.BUNDLED_DIRECTORY:
        model_paths = [
            *model_directory.glob("*.json"),
            model_directory / names.LEXICON_FILE,
            model_directory / names.RULES_FILE,
            *(
                path
                for name in _COMPONENT_DIRECTORIES
                for path in _walk_files(model_directory / name)
            ),
        ]
        paths |= {f"model/{path.relative_to(model_directory)}": path for path in model_paths}
    return {name: path for name, path in sorted(paths.items()) if path.is_file()}


def _walk_files(directory: Path) -> Iterator[Path]:
    for parent, directory_names, file_names in directory.walk(follow_symlinks=True):
        directory_names[:] = (name for name in directory_names if name != "__pycache__")
        yield from (parent / name for name in file_names)


def compute_content_digest(paths: Mapping[str, Path]) -> bytes:
    """Return a digest of the files' names and of all their bytes."""
    digests = {}
    for name, path in paths.items():
        with path.open("rb") as file:
            digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return compute_value_digest(digests)


def read_file_statuses(paths: Mapping[str, Path]) -> list[tuple[str, int, int, int, int, int]]:
    """Return each file's name, device, inode, size, and modification and change times in ns."""
    return [
        (name, status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        for name, status in zip(paths, map(os.stat, paths.values()), strict=True)
    ]
