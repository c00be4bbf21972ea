"""Reading data files, with errors that name the path."""

import bz2
import gzip
import zlib
from collections.abc import Callable
from pathlib import Path

from emendo.documents.encodings import decode_bytes
from emendo.runtime.errors import InputError
from emendo.text.lines import split_lines

_DECOMPRESSORS: dict[str, tuple[str, Callable[[bytes], bytes]]] = {
    ".gz": ("gzip", gzip.decompress),
    ".bz2": ("bzip2", bz2.decompress),
}


def read_bytes(path: Path, *, max_bytes: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(max_bytes)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    """Return a data file's text, decompressed if its extension is ``.gz`` or ``.bz2``."""
    data = read_bytes(path)
    if path.suffix in _DECOMPRESSORS:
        format_name, decompress = _DECOMPRESSORS[path.suffix]
        try:
            data = decompress(data)
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise InputError(f"{path}: not a whole {format_name} file") from error
    return decode_bytes(data, str(path))[0]


def read_lines(path: Path) -> list[str]:
    return split_lines(read_text(path))
