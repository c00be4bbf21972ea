"""Reading a document that is named on the command line."""

import argparse
import sys

from emendo.documents.document import Document
from emendo.documents.document_files import MAX_READ_BYTES, UnknownExtensionError, read_document
from emendo.documents.encodings import DecodingError
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.documents.syntaxes.registry import SYNTAXES
from emendo.runtime.errors import InputError

STDIN_NAME = "-"


def add_document_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--syntax",
        choices=SYNTAXES,
        metavar="NAME",
        help=f"one of {', '.join(SYNTAXES)} (default: by the file extension)",
    )
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="for files with no byte-order mark, such as cp1252 or gbk (default: utf-8)",
    )


def read_input_document(
    name: str,
    *,
    syntax: str | None,
    encoding: str | None,
    latex_macros: LatexMacros | None = None,
    data: bytes | None = None,
) -> Document:
    """Return the document in `data`, or else in the file or standard input that `name` selects.

    Errors name the option that resolves them.
    """
    try:
        if name == STDIN_NAME and data is None:
            data = sys.stdin.buffer.read(MAX_READ_BYTES)
        if data is not None:
            return Document.from_bytes(name, data, syntax, encoding, latex_macros=latex_macros)
        return read_document(name, syntax=syntax, encoding=encoding, latex_macros=latex_macros)
    except UnknownExtensionError as error:
        raise InputError(
            f"{error}: if the file is prose, pass --syntax {'|'.join(SYNTAXES)}"
        ) from error
    except DecodingError as error:
        raise InputError(f"{error}, or name its encoding with --encoding") from error
