"""What the settings and a document's own definitions say about its macros."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from emendo.runtime.errors import InputError

_TEXT_MACRO = re.compile(r"\\?([A-Za-z@]+)((?:\{\})*)")


@dataclass
class LatexMacros:
    """The macros of a LaTeX document, which may span several files. The lexer adds definitions.

    `text_macros` has the argument count of each macro whose last argument is prose.
    `noun_macros` print a singular noun. `delimiter_macros` maps a macro that only opens or closes
    an environment to ``begin`` or ``end``, and that environment's name.
    """

    text_macros: dict[str, int] = field(default_factory=dict)
    noun_macros: set[str] = field(default_factory=set)
    delimiter_macros: dict[str, tuple[str, str]] = field(default_factory=dict)
    environment_aliases: dict[str, str] = field(default_factory=dict)
    has_short_verbatim: bool = False

    @classmethod
    def from_declarations(cls, declarations: Iterable[str]) -> LatexMacros:
        """Return the text macros that are declared as ``name``, or with one ``{}`` per argument."""
        macros = cls()
        for declaration in declarations:
            if not (match := _TEXT_MACRO.fullmatch(declaration)):
                raise InputError(
                    f"a LaTeX macro must have the form name or name{{}}{{}}, got {declaration!r}"
                )
            macros.text_macros[match[1]] = match[2].count("{") or 1
        return macros
