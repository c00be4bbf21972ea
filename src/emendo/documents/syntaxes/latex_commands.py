"""The LaTeX commands and environments whose meaning is known."""

import re
from enum import Enum, auto
from typing import NamedTuple


class Role(Enum):
    INLINE = auto()  # The last argument is prose that continues the sentence.
    QUOTATION = auto()  # The last argument is quoted prose.
    HEADING = auto()
    NOTE = auto()  # The last argument is a separate passage, such as a footnote.
    DECLARATION = auto()  # Takes no arguments and prints nothing.
    INVISIBLE = auto()  # Prints nothing in the sentence.
    BREAK = auto()  # Ends the passage.
    PLACEHOLDER = auto()  # Stands in the sentence as a placeholder token.


class Signature(NamedTuple):
    """`argument_count` is the number of mandatory arguments, or None if it is unknown."""

    role: Role
    argument_count: int | None


def _define_commands(role: Role, argument_count: int, names: str) -> dict[str, Signature]:
    return dict.fromkeys(names.split(), Signature(role, argument_count))


_SIGNATURES = {
    **_define_commands(
        Role.INLINE,
        1,
        "emph textbf textit textsl textsf textrm textup textmd textnormal underline mbox"
        " hyperref alert uline hl",
    ),
    **_define_commands(Role.INLINE, 2, "href textcolor"),
    **_define_commands(Role.QUOTATION, 1, "enquote textquote blockquote say"),
    **_define_commands(Role.QUOTATION, 2, "textcquote blockcquote"),
    **_define_commands(
        Role.HEADING,
        1,
        "part chapter section subsection subsubsection paragraph subparagraph title subtitle"
        " frametitle",
    ),
    **_define_commands(Role.NOTE, 1, "caption footnote footnotetext thanks marginpar"),
    **_define_commands(
        Role.DECLARATION,
        0,
        "em bf it sl sf rm bfseries itshape slshape sffamily rmfamily upshape normalfont tiny"
        " scriptsize footnotesize small normalsize large Large LARGE huge Huge noindent indent"
        " centering raggedright raggedleft protect relax xspace / - @",
    ),
    **_define_commands(Role.INVISIBLE, 0, "footnotemark linebreak nolinebreak"),
    **_define_commands(Role.INVISIBLE, 1, "label index vspace hspace color nocite glossary todo"),
    **_define_commands(
        Role.BREAK,
        0,
        "\\ par newline item hline toprule midrule bottomrule maketitle newpage clearpage"
        " tableofcontents smallskip medskip bigskip appendix tabularnewline let vskip",
    ),
    **_define_commands(
        Role.BREAK,
        1,
        "bibitem cline cmidrule includegraphics input include subfile bibliography"
        " bibliographystyle usepackage documentclass def",
    ),
    **_define_commands(Role.BREAK, 2, "setlength newenvironment epigraph"),
}
_REFERENCE = re.compile(r"[A-Za-z]*(?:[Cc]ite[a-z]{0,7}|ref)|[Gg]ls(?:pl)?|url")

INCLUDE_COMMANDS = frozenset({"input", "include", "subfile"})
# With one key, these print a number, or a name such as "Figure 2".
NUMBER_REFERENCES = frozenset({"ref", "eqref", "pageref"})
NAME_REFERENCES = frozenset({"autoref", "cref", "Cref"})
TITLE_COMMANDS = frozenset({"title", "subtitle"})
CODE_DECLARATIONS = frozenset({"tt", "ttfamily", "sc", "scshape"})
# TeX discards the spaces after a command, so these can be followed by the rest of a word.
LETTER_COMMANDS = frozenset("ss o O l L ae AE oe OE aa AA i j".split())
SYMBOL_COMMANDS = frozenset("% & # _ $ { } ldots dots textendash textemdash".split())

ITEM_ENVIRONMENT = re.compile(r"itemize|enumerate|description|.*list|.*tab(?:ular|le).*|figure.*")
QUOTATION_ENVIRONMENT = re.compile(r".*quot(?:e|ation|ing)\*?|verse\*?|epigraphs?")
VERBATIM_ENVIRONMENT = re.compile(
    r"(?:.*[Vv]erbatim(?:tab|write|Out)?|lstlisting|tcblisting|minted|comment|alltt|filecontents"
    r"|[A-Za-z]*code|Sinput|Soutput)\*?"
)
NON_PROSE_ENVIRONMENT = re.compile(
    r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|subequations"
    r"|array|cases|split|aligned|gathered|[pbBvV]?matrix|dmath|IEEEeqnarray|tikzcd|tikzpicture"
    r"|picture|pspicture|axis|algorithmic|(?:mcite)?thebibliography|biblist|references)\*?"
    f"|{VERBATIM_ENVIRONMENT.pattern}"
)
ENVIRONMENT_ARGUMENT_COUNTS = {
    **dict.fromkeys(
        "abstract center flushleft flushright itemize enumerate description figure table proof"
        " quote quotation verse displayquote".split(),
        0,
    ),
    **dict.fromkeys("tabular longtable minipage multicols displaycquote".split(), 1),
    **dict.fromkeys("tabular* tabularx tabulary wrapfigure list".split(), 2),
}


def get_signature(name: str) -> Signature:
    """Return the signature of the command `name`. An unknown command is a placeholder."""
    if signature := _SIGNATURES.get(name):
        return signature
    return Signature(Role.PLACEHOLDER, 1 if is_reference(name) else None)


def is_reference(name: str) -> bool:
    """Return whether the command `name` takes a key, which cannot contain a paragraph break."""
    return name in ("label", "includegraphics", *INCLUDE_COMMANDS) or (
        name != "href" and name != "hyperref" and bool(_REFERENCE.fullmatch(name))
    )
