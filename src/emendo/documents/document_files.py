"""Reading a document from a file, and writing its corrected version."""

import os
from collections.abc import Sequence
from pathlib import Path

from emendo.documents.document import (
    Document,
    is_binary_file,
    is_word_file,
    require_writable_format,
)
from emendo.documents.limits import MAX_FILE_BYTES
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.documents.syntaxes.registry import SYNTAX_BY_EXTENSION, get_extension
from emendo.documents.text_files import read_bytes
from emendo.runtime.atomic import write_file
from emendo.runtime.errors import InputError
from emendo.text.splices import Splice

MAX_READ_BYTES = MAX_FILE_BYTES + 1
"""Enough to detect a file that exceeds the limit."""


class UnknownExtensionError(InputError):
    """The file extension implies no syntax, so the file may be code or data."""

    def __init__(self, name: str, extension: str) -> None:
        super().__init__(f"{name}: unknown file extension {extension}")


def read_document(
    path: str | os.PathLike[str],
    *,
    syntax: str | None = None,
    encoding: str | None = None,
    latex_macros: LatexMacros | None = None,
) -> Document:
    """Return the document at `path`. Without `syntax`, an unknown file extension is refused."""
    name = os.fspath(path)
    data = read_bytes(Path(name), max_bytes=MAX_READ_BYTES)
    extension = get_extension(name)
    if extension and not (syntax or extension in SYNTAX_BY_EXTENSION or is_binary_file(name)):
        raise UnknownExtensionError(name, extension)
    return Document.from_bytes(name, data, syntax, encoding, latex_macros=latex_macros)


def write_document(
    document: Document, splices: Sequence[Splice], output_path: Path | None = None
) -> None:
    """Write `document` with `splices` applied to `output_path`, or else to its own file."""
    if output_path is None:
        if splices:
            data = document.encode_corrected(splices)
            write_file(Path(document.name), data, expected=document.data)
    elif is_word_file(str(output_path)) != is_word_file(document.name):
        raise InputError(f"{output_path}: must be a .docx file if and only if {document.name} is")
    else:
        write_output_file(output_path, document.encode_corrected(splices), document)


def write_output_file(path: Path, data: bytes, document: Document) -> None:
    """Write `data`, unless `path` is the file of `document` and has changed since it was read."""
    require_writable_format(str(path))
    input_path = Path(document.name)
    is_input_file = path.is_file() and input_path.is_file() and path.samefile(input_path)
    write_file(path, data, expected=document.data if is_input_file else None)
