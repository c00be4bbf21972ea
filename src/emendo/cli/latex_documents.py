"""Groups the LaTeX files among a command's inputs into documents."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from emendo.checking.discovery import find_configured_syntax, is_excluded
from emendo.checking.settings import Project
from emendo.cli.output import print_warning
from emendo.documents.document_files import MAX_READ_BYTES
from emendo.documents.encodings import decode_bytes
from emendo.documents.latex_includes import IncludeResolver, is_root_document
from emendo.documents.limits import MAX_TEXT_CHARACTERS
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.documents.syntaxes.registry import infer_syntax
from emendo.documents.text_files import read_bytes
from emendo.runtime.errors import InputError


class LatexDocuments(NamedTuple):
    """`included_names` is keyed by an input's name, and `macros` by each file's real path."""

    included_names: dict[str, list[str]]
    macros: dict[str, LatexMacros]


def resolve_latex_documents(
    names: Sequence[str], get_project: Callable[[Path], Project], encoding: str | None
) -> LatexDocuments:
    """Follow the includes of the files `names`, and print a warning for each that is invalid."""

    def read_source(path: Path) -> str | None:
        codec = encoding or get_project(path.parent).settings.encoding
        try:
            text, _ = decode_bytes(read_bytes(path, max_bytes=MAX_READ_BYTES), str(path), codec)
        except InputError:
            return None  # The error is reported when the file is checked.
        return text if len(text) <= MAX_TEXT_CHARACTERS else None

    def is_skipped(path: Path) -> bool:
        project = get_project(path.parent)
        syntax = find_configured_syntax(path, project) or infer_syntax(path.name)
        return syntax != "latex" or is_excluded(path, project)

    resolver = IncludeResolver(read_source, is_skipped, print_warning)
    documents = LatexDocuments({}, {})
    # Roots come first, so that a chapter gets the macros of the document that includes it.
    for name in sorted(names, key=lambda name: not is_root_document(read_source(Path(name)) or "")):
        project = get_project(Path(name).parent)
        macros = project.settings.build_latex_macros()
        paths = resolver.resolve_document(Path(name), project.root, macros)
        documents.included_names[name] = list(map(str, paths[1:]))
        documents.macros.update(dict.fromkeys(map(os.path.realpath, paths), macros))
    return documents
