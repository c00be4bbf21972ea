"""A linear-time LaTeX lexer.

It handles the constructs that change how TeX reads characters: comments, verbatim text and the
definitions that give an environment another name. It also records the macros that are nouns.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from emendo.documents.syntaxes.latex_commands import (
    NON_PROSE_ENVIRONMENT,
    QUOTATION_ENVIRONMENT,
    VERBATIM_ENVIRONMENT,
)
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.documents.syntaxes.latex_nouns import is_singular_noun


class TokenType(Enum):
    TEXT = auto()
    SPACE = auto()
    PARAGRAPH_BREAK = auto()
    COMMENT = auto()
    COMMAND = auto()
    ACCENTED_LETTER = auto()
    OPEN_BRACE = auto()
    CLOSE_BRACE = auto()
    OPEN_BRACKET = auto()
    CLOSE_BRACKET = auto()
    DOLLAR = auto()
    BEGIN = auto()  # Also \( and \[, as the environments math and displaymath.
    END = auto()
    INLINE_VERBATIM = auto()
    BLOCK_VERBATIM = auto()
    UNCLOSED_VERBATIM = auto()


class LatexToken(NamedTuple):
    """`name` is that of the command or environment. Every kind of macro definition is ``def``."""

    type: TokenType
    start: int
    end: int
    name: str = ""


def _build_group_pattern(max_depth: int) -> str:
    """Return a pattern for a group of balanced braces on one line."""
    nested = f"|{_build_group_pattern(max_depth - 1)}" if max_depth > 1 else ""
    return rf"\{{(?:[^{{}}\n]++{nested})*+\}}"


_GROUP = _build_group_pattern(6)
_OPTION = rf"\[(?:[^\[\]{{}}\n]++|{_GROUP})*+\]"
_SPACE = r"(?:[ \t]++|\n(?![ \t]*+\n))"
_CONTROL_SEQUENCE = r"\\(?:[A-Za-z@]++|.)"
_ENVIRONMENT_NAME = r"[^{}\\\n%]{1,100}+"
_DIMENSION = r"-?[\d.]{1,12}+(?:pt|em|ex|cm|mm|in|bp|pc|sp|fil+)"

_TOKEN = re.compile(
    rf"""
      (?P<PARAGRAPH_BREAK> \n(?:[ \t]*+\n)++[ \t]*+ )
    | (?P<SPACE> {_SPACE}++(?=[\\{{}}\[\]%$\n]|\Z) | \\[ \t,;:] | \\(?=\n|\Z) )
    | (?P<TEXT> (?:[^\\{{}}\[\]%$|\n]++|\n(?![ \t]*+\n))++ | \| )
    | (?P<COMMENT> %[^\n]*+(?:\n(?![ \t]*+\n)[ \t]*+)? )
    | (?P<OPEN_BRACE> \{{ ) | (?P<CLOSE_BRACE> \}} )
    | (?P<OPEN_BRACKET> \[ ) | (?P<CLOSE_BRACKET> \] )
    | (?P<DOLLAR> \$ )
    | (?P<ACCENTED_LETTER> \\(?:[`'^~"=.][ ]?|[bcdHkruv](?:[ ]|(?=[{{\\])))
        (?:\{{(?:\\[ij][ ]?|[A-Za-z])\}}|\\[ij](?![A-Za-z]){_SPACE}*+|[A-Za-z]) )
    | (?P<COMMAND> {_CONTROL_SEQUENCE} )
    """,
    re.VERBOSE,
)
PARAGRAPH_BREAK = re.compile(r"\n[ \t]*+\n")
_SPACES = re.compile(f"{_SPACE}++")
_ENVIRONMENT_ARGUMENT = re.compile(rf"{_SPACE}*+\{{({_ENVIRONMENT_NAME})\}}")
_ENVIRONMENT_END = re.compile(rf"\\end[ ]?\{{({_ENVIRONMENT_NAME})\}}")
_MATH_DELIMITERS = {
    "(": ("begin", "math"),
    ")": ("end", "math"),
    "[": ("begin", "displaymath"),
    "]": ("end", "displaymath"),
}

# The arguments that have no braces: \section*, \only<2>, \cmidrule(lr){1-2}, \vskip 1em plus 1fil.
_COMMAND_SUFFIX = re.compile(
    rf"""\*?(?:<[\d+.,|-]{{1,20}}>)?(?:\([^()\n]{{0,40}}\)(?=\{{))?
    (?:[ ]?=[ ]?(?:{_DIMENSION}|-?\d++)|[ ]?(?:to[ ])?{_DIMENSION}\b)?
    (?:[ ](?:plus|minus)[ ]?{_DIMENSION})*+""",
    re.VERBOSE,
)
_UNBRACED_ARGUMENTS = {
    **dict.fromkeys(("input", "include"), re.compile(rf"{_SPACE}++[^\s\\{{}}\[%]++")),
    "let": re.compile(rf"[ ]*+{_CONTROL_SEQUENCE}[ =]*+(?:{_CONTROL_SEQUENCE}|\S)"),
}

# What lies between each inline verbatim command and its verbatim argument.
_VERBATIM_PREFIXES = {
    **dict.fromkeys(("verb", "spverb"), re.compile(r"\*?")),
    **dict.fromkeys(("Verb", "lstinline"), re.compile(rf"\*?[ ]*+(?:{_OPTION})?")),
    **dict.fromkeys(("mintinline", "mint"), re.compile(rf"[ ]*+(?:{_OPTION})?[ ]*+{_GROUP}")),
    **dict.fromkeys(("url", "nolinkurl", "path"), re.compile(r"(?![(\[])")),
}
_BRACED_VERBATIM = re.compile(rf"[ ]*+{_GROUP}")
_DELIMITED_VERBATIM = re.compile(r"([^\sA-Za-z}\\])[^\n]*?(?:(?P<closer>\1)|$)", re.MULTILINE)
_SHORT_VERBATIM = re.compile(r"\|[^|\n]++\|")
_SHORT_VERBATIM_DECLARATION = re.compile(
    rf"\\(?:MakeShortVerb|DefineShortVerb|lstMakeShortInline)\*?(?:{_OPTION})?\{{?\\?\|\}}?"
    rf"|\\documentclass(?:{_OPTION})?\{{(?:ltxdoc|ltxguide|l3doc)\}}"
)

# Each of these matches a definition up to the brace that opens its body.
_MACRO_DEFINITION = re.compile(
    rf"""\\(?:[gex]?def|(?:new|renew|provide)(?:command|robustcmd)|DeclareRobustCommand
             |(?P<xparse>(?:New|Renew|Provide|Declare)DocumentCommand))\*?{_SPACE}*+
    (?P<brace>\{{[ ]*+)?(?P<name>{_CONTROL_SEQUENCE})(?(brace)[ ]*+\}})
    (?(xparse){_SPACE}*+{_GROUP})(?:{_OPTION}|[^{{}}\n%]){{0,40}}+(?:%[^\n]*+)?{_SPACE}*+(?=\{{)""",
    re.VERBOSE,
)
_ENVIRONMENT_DEFINITION = re.compile(
    rf"""\\(?:(?:re|(?P<listings>lst))?newenvironment
             |(?P<xparse>(?:New|Renew)DocumentEnvironment))\*?{_SPACE}*+
    \{{(?P<name>{_ENVIRONMENT_NAME})\}}(?(xparse){_SPACE}*+{_GROUP})
    (?:{_SPACE}*+(?:{_OPTION}|%[^\n]*+)){{0,4}}+{_SPACE}*+(?=\{{)""",
    re.VERBOSE,
)
_VERBATIM_DEFINITION = re.compile(
    rf"""\\(?:(?:Define|Custom)VerbatimEnvironment|newtcblisting|excludecomment
             |(?P<minted>newminted)(?:\[(?P<custom_name>\w++)\])?)
    [ ]*+(?:{_OPTION})?\{{(?P<name>{_ENVIRONMENT_NAME})\}}""",
    re.VERBOSE,
)
_PARAMETERLESS_BODY = re.compile(
    rf"[ ]*+\}}?(?:\[0\])?{_SPACE}*+(?=[^\n]{{0,200}}+(?:\n|\Z))(?P<body>{_GROUP})"
)
_SIMPLE_CODE = r"(?:[\s%]|\\(?!begin\b|end\b)[A-Za-z@]++(?:\{[^{}\n]{0,100}+\})?){0,50}?"
_ALIAS_BODY = re.compile(
    rf"\{{{_SIMPLE_CODE}\\(?:(?P<command>begin|end)\{{(?P<name>{_ENVIRONMENT_NAME})\}}"
    rf"|(?P<delimiter>[\[\]()])|(?P<verbatim>verbatim\b))(?P<tail>{_SIMPLE_CODE}\}})?"
)


def normalize_line_ends(source: str) -> str:
    """Return `source` with only line feeds as line terminators, and with the same offsets."""
    return source.replace("\r\n", " \n").replace("\r", "\n")


def tokenize_latex(source: str, macros: LatexMacros) -> list[LatexToken]:
    """Return tokens that cover `source`, and add its definitions to `macros`.

    `source` must be a result of `normalize_line_ends`.
    """
    return list(_Lexer(source, macros).generate_tokens())


class _Lexer:
    def __init__(self, source: str, macros: LatexMacros) -> None:
        self._source = source
        self._macros = macros
        # The brace depth in the current definition, whose body is stored and not executed.
        self._definition_depth: int | None = None
        self._end_spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for match in _ENVIRONMENT_END.finditer(source):
            self._end_spans[match[1]].append(match.span())

    def generate_tokens(self) -> Iterator[LatexToken]:
        position = 0
        while match := _TOKEN.match(self._source, position):
            token = LatexToken(TokenType[str(match.lastgroup)], *match.span())
            if token.type is TokenType.COMMAND:
                token = token._replace(name=match[0][1:])
                if self._definition_depth is None:
                    token = self._scan_command(token)
            elif self._definition_depth is not None:
                self._update_definition_depth(token.type, self._definition_depth)
            elif self._macros.has_short_verbatim and (
                code := _SHORT_VERBATIM.match(self._source, position)
            ):
                token = LatexToken(TokenType.INLINE_VERBATIM, *code.span())
            yield token
            position = token.end
            # The spaces that terminate a command must not be edited along with the next word.
            if token.name and (spaces := _SPACES.match(self._source, position)):
                yield LatexToken(TokenType.SPACE, *spaces.span())
                position = spaces.end()

    def _update_definition_depth(self, token_type: TokenType, depth: int) -> None:
        if token_type is TokenType.OPEN_BRACE:
            self._definition_depth = depth + 1
        elif token_type is TokenType.CLOSE_BRACE:
            self._definition_depth = depth - 1 if depth > 1 else None
        elif token_type is TokenType.PARAGRAPH_BREAK:
            self._definition_depth = None

    def _scan_command(self, token: LatexToken) -> LatexToken:
        """Return `token` extended over the source that TeX reads as part of the command."""
        source, name = self._source, token.name
        if name in ("begin", "end") and (match := _ENVIRONMENT_ARGUMENT.match(source, token.end)):
            token_type = TokenType[name.upper()]
            return self._scan_delimiter(LatexToken(token_type, token.start, match.end(), match[1]))
        if delimiter := _MATH_DELIMITERS.get(name) or self._macros.delimiter_macros.get(name):
            command, name = delimiter
            return self._scan_delimiter(token._replace(type=TokenType[command.upper()], name=name))
        if name in _VERBATIM_PREFIXES and (verbatim := self._scan_inline_verbatim(token)):
            return verbatim
        if name == "href" and (match := _BRACED_VERBATIM.match(source, token.end)):
            return token._replace(end=match.end(), name="hyperref")  # Only the text remains.
        if definition := self._scan_definition(token.start):
            return definition
        if name in _UNBRACED_ARGUMENTS and (
            match := _UNBRACED_ARGUMENTS[name].match(source, token.end)
        ):
            return LatexToken(TokenType.BLOCK_VERBATIM, token.start, match.end(), name)
        if (name.isalpha() or name == "\\") and (match := _COMMAND_SUFFIX.match(source, token.end)):
            return token._replace(end=match.end())
        return token

    def _scan_delimiter(self, token: LatexToken) -> LatexToken:
        """Resolve the alias of a BEGIN or END token, and consume a verbatim environment."""
        name = self._macros.environment_aliases.get(token.name, token.name)
        if token.type is TokenType.END or not VERBATIM_ENVIRONMENT.fullmatch(name):
            return token._replace(name=name)
        end_spans = self._end_spans[token.name]
        index = bisect_left(end_spans, (token.end, 0))
        if index < len(end_spans):
            return LatexToken(TokenType.BLOCK_VERBATIM, token.start, end_spans[index][1])
        paragraph_break = PARAGRAPH_BREAK.search(self._source, token.end)
        end = paragraph_break.start() if paragraph_break else len(self._source)
        return LatexToken(TokenType.UNCLOSED_VERBATIM, token.start, end, f"begin{{{token.name}}}")

    def _scan_inline_verbatim(self, token: LatexToken) -> LatexToken | None:
        prefix = _VERBATIM_PREFIXES[token.name].match(self._source, token.end)
        if not prefix:
            return None
        if token.name != "verb":
            if match := _BRACED_VERBATIM.match(self._source, prefix.end()):
                return LatexToken(TokenType.INLINE_VERBATIM, token.start, match.end())
            if self._source.startswith("{", prefix.end()):
                return None  # The argument spans lines, so it is paired like any other group.
        if not (match := _DELIMITED_VERBATIM.match(self._source, prefix.end())):
            return None
        if match["closer"]:
            return LatexToken(TokenType.INLINE_VERBATIM, token.start, match.end())
        return token._replace(type=TokenType.UNCLOSED_VERBATIM, end=match.end())

    def _scan_definition(self, start: int) -> LatexToken | None:
        """Record the definition at `start`, if there is one, and return a token for its head."""
        if match := _MACRO_DEFINITION.match(self._source, start):
            self._record_macro_alias(match["name"][1:], match.end())
            self._record_noun_macro(match)
            self._definition_depth = 0
            return LatexToken(TokenType.COMMAND, *match.span(), "def")
        if match := _ENVIRONMENT_DEFINITION.match(self._source, start):
            if match["listings"]:
                self._macros.environment_aliases[match["name"]] = "verbatim"
            else:
                self._record_environment_alias(match["name"], match.end())
            self._definition_depth = 0
            return LatexToken(TokenType.COMMAND, *match.span(), "newenvironment")
        if match := _VERBATIM_DEFINITION.match(self._source, start):
            name = match["custom_name"] or match["name"] + ("code" if match["minted"] else "")
            self._macros.environment_aliases[name] = "verbatim"
        elif match := _SHORT_VERBATIM_DECLARATION.match(self._source, start):
            self._macros.has_short_verbatim = True
            return LatexToken(TokenType.BLOCK_VERBATIM, *match.span())
        return None

    def _record_macro_alias(self, name: str, body_start: int) -> None:
        """Record a macro that only opens or closes an environment, such as ``\\beq``."""
        body = _ALIAS_BODY.match(self._source, body_start)
        if not body or not body["tail"] or not name.isalpha():
            return
        if body["delimiter"]:
            self._macros.delimiter_macros[name] = _MATH_DELIMITERS[body["delimiter"]]
        elif body["command"]:
            self._macros.delimiter_macros[name] = body["command"], body["name"]

    def _record_noun_macro(self, definition: re.Match[str]) -> None:
        """Record whether the macro has no parameters, and a singular noun as its body."""
        match = _PARAMETERLESS_BODY.match(self._source, definition.end("name"))
        is_noun = match and not definition["xparse"] and is_singular_noun(match["body"])
        if is_noun:
            self._macros.noun_macros.add(definition["name"][1:])
        else:
            self._macros.noun_macros.discard(definition["name"][1:])

    def _record_environment_alias(self, name: str, body_start: int) -> None:
        """Record an environment that wraps a quotation or an environment without prose."""
        body = _ALIAS_BODY.match(self._source, body_start)
        if not body:
            return
        target = body["name"] or body["verbatim"] or "displaymath"
        if NON_PROSE_ENVIRONMENT.fullmatch(target) or QUOTATION_ENVIRONMENT.fullmatch(target):
            self._macros.environment_aliases[name] = target
