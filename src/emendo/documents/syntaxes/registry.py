"""The supported syntaxes, and their extensions and language ids. Parsers are imported lazily."""

from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from emendo.documents.limits import check_text_length
from emendo.documents.prose import Prose
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.runtime.errors import InputError


class _Identifiers(NamedTuple):
    """A syntax's file extensions and editors' language ids, each separated by spaces."""

    extensions: str
    language_ids: str


# The module `emendo.documents.syntaxes.NAME` has a function `read_NAME` for each key.
_IDENTIFIERS_BY_SYNTAX = {
    "plain": _Identifiers(".txt .text", ""),
    "markdown": _Identifiers(".md .markdown .mdown .qmd .rmd", "markdown quarto rmd pandoc gfm"),
    "latex": _Identifiers(".tex .ltx .latex", "latex tex plaintex"),
    "html": _Identifiers(".html .htm .xhtml", "html xhtml"),
    "rst": _Identifiers(".rst .rest", "restructuredtext rst"),
    "mdx": _Identifiers(".mdx", "mdx"),
    "asciidoc": _Identifiers(".adoc .asciidoc", "asciidoc asciidoctor"),
    "typst": _Identifiers(".typ", "typst"),
    "notebook": _Identifiers(".ipynb", ""),  # Editors send each cell as its own document.
    "python": _Identifiers(".py .pyi .pyw", "python"),
}
SYNTAXES = tuple(_IDENTIFIERS_BY_SYNTAX)
SYNTAX_BY_EXTENSION = {
    extension: syntax
    for syntax, identifiers in _IDENTIFIERS_BY_SYNTAX.items()
    for extension in identifiers.extensions.split()
}
SYNTAX_BY_LANGUAGE_ID = {
    language_id: syntax
    for syntax, identifiers in _IDENTIFIERS_BY_SYNTAX.items()
    for language_id in identifiers.language_ids.split()
}


def get_extension(name: str) -> str:
    """Return the file extension in lower case. A dotfile such as ``.bashrc`` is all extension."""
    path = PurePath(name)
    return (path.suffix or (path.name if path.name.startswith(".") else "")).lower()


def infer_syntax(name: str) -> str:
    return SYNTAX_BY_EXTENSION.get(get_extension(name), "plain")


def validate_syntax(syntax: str) -> None:
    if syntax not in SYNTAXES:
        raise InputError(f"unknown syntax {syntax!r}: choose from {', '.join(SYNTAXES)}")


def read_prose(text: str, syntax: str, *, latex_macros: LatexMacros | None = None) -> Prose:
    """Return the prose of `text`. Only the ``latex`` syntax uses `latex_macros`."""
    validate_syntax(syntax)
    check_text_length(text)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"the text has half a surrogate pair at offset {error.start}") from error
    module = import_module(f"emendo.documents.syntaxes.{syntax}")
    arguments = (text, latex_macros) if syntax == "latex" else (text,)
    prose: Prose = getattr(module, f"read_{syntax}")(*arguments)
    return prose
