"""Extraction of prose from LaTeX.

Only the commands in `latex_commands` and the declared text macros are known to hold prose. Any
other is one placeholder token, together with the groups that follow it, so an author's own macros
are safe. An unclosed delimiter is reported as a warning, and reading resumes at the next paragraph.
"""

import re
import unicodedata
from copy import deepcopy
from functools import cache
from typing import NamedTuple

from emendo.documents.limits import check_nesting_depth
from emendo.documents.placeholders import NAME_PLACEHOLDER, NUMBER_PLACEHOLDER
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes import latex_commands as commands
from emendo.documents.syntaxes.latex_commands import Role, Signature
from emendo.documents.syntaxes.latex_delimiters import is_paragraph_boundary, pair_delimiters
from emendo.documents.syntaxes.latex_lexer import (
    PARAGRAPH_BREAK,
    LatexToken,
    TokenType,
    normalize_line_ends,
    tokenize_latex,
)
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.documents.syntaxes.latex_nouns import is_single_symbol
from emendo.text.tokens import PLACEHOLDER

_LIGATURES = {
    "``": "\u201c",
    "''": "\u201d",
    "`": "\u2018",
    "---": "\u2014",
    "--": "\u2013",
    "~": " ",
}
_LIGATURE_OR_CELL_SEPARATOR = re.compile(r"``|''|`|---|--|~|&")
_SPECIAL_CHARACTER = re.compile(r"[\\{}%$&#_^~\[\]\"]")
_TRAILING_CONTROL_WORD = re.compile(r"\\[A-Za-z]+\s*\Z")
_PROSE_ROLES = (Role.INLINE, Role.QUOTATION, Role.HEADING, Role.NOTE)


def read_latex(source: str, macros: LatexMacros | None = None) -> Prose:
    """Return the prose. `macros` come from the settings and other files, and are not modified."""
    builder = ProseBuilder(source)
    _Reader(normalize_line_ends(source), deepcopy(macros or LatexMacros())).read_document(builder)
    return builder.build(lambda text: None if _SPECIAL_CHARACTER.search(text) else text)


@cache
def _convert_to_unicode(latex: str) -> str:
    """Return the character that an accent or a symbol command prints."""
    from pylatexenc.latex2text import LatexNodes2Text  # Slow to import, and often not needed.

    return unicodedata.normalize("NFC", LatexNodes2Text().latex_to_text(latex))


class _Context(NamedTuple):
    """The output builder, the token index at which reading stops, and the nesting depth."""

    builder: ProseBuilder
    stop: int
    depth: int


class _Reader:
    """A recursive-descent reader. Each `_read_` and `_skip_` method returns the next index."""

    def __init__(self, source: str, macros: LatexMacros) -> None:
        self._source = source
        self._macros = macros
        self._tokens = tokenize_latex(source, macros)
        self._pairs = pair_delimiters(source, self._tokens)
        # The token index after the last unclosed construct, which already has a placeholder.
        self._unclosed_end: int | None = None

    def read_document(self, builder: ProseBuilder) -> None:
        start, stop = None, len(self._tokens)
        for index, token in enumerate(self._tokens):
            if token.type is TokenType.COMMENT:
                text = self._source[token.start + 1 : token.end].partition("\n")[0]
                builder.add_comment(text, token.start, token.start + len(text))
            elif token.name == "document" and token.type is TokenType.BEGIN and start is None:
                start, stop = index + 1, len(self._tokens)
            elif token.name == "document" and token.type is TokenType.END:
                stop = index  # The last one counts, because an earlier one may be conditional.
        if start is not None:
            self._read_preamble(_Context(builder, start - 1, 0))
        self._read_range(start or 0, _Context(builder, stop, 0))

    def _read_preamble(self, context: _Context) -> None:
        index = 0
        while index < context.stop:
            token = self._tokens[index]
            if token.type is TokenType.COMMAND and token.name in commands.TITLE_COMMANDS:
                index = self._read_command(index, context)
            elif token.type is TokenType.OPEN_BRACE:
                index = self._pairs.get(index, index) + 1
            else:
                index += 1

    def _read_range(self, index: int, context: _Context) -> None:
        check_nesting_depth(context.depth)
        while index < context.stop:
            index = self._read_token(index, context)

    def _read_token(self, index: int, context: _Context) -> int:
        token, builder = self._tokens[index], context.builder
        match token.type:
            case TokenType.TEXT | TokenType.OPEN_BRACKET | TokenType.CLOSE_BRACKET:
                self._add_text(token, builder)
            case TokenType.SPACE:
                builder.add_markup(" ", token.start, token.end)
            case TokenType.PARAGRAPH_BREAK:
                builder.end_passage()
            case TokenType.ACCENTED_LETTER:
                self._add_character(token, builder)
            case TokenType.INLINE_VERBATIM:
                builder.add_placeholder(token.start, token.end)
            case TokenType.BLOCK_VERBATIM | TokenType.END:
                builder.interrupt_passage()
            case TokenType.UNCLOSED_VERBATIM:
                return self._skip_unclosed(index, context)
            case TokenType.DOLLAR:
                return self._read_placeholder(index, context)
            case TokenType.OPEN_BRACE if (
                self._get_first_command(index) in commands.CODE_DECLARATIONS
            ):
                return self._read_placeholder(index, context)
            case TokenType.OPEN_BRACE:
                return self._read_group(index, context)
            case TokenType.BEGIN:
                return self._read_environment(index, context)
            case TokenType.COMMAND:
                return self._read_command(index, context)
        return index + 1

    def _add_text(self, token: LatexToken, builder: ProseBuilder) -> None:
        start = token.start
        for match in _LIGATURE_OR_CELL_SEPARATOR.finditer(self._source, start, token.end):
            builder.add_text(start, match.start())
            if match[0] in _LIGATURES:
                builder.add_character(_LIGATURES[match[0]], *match.span())
            else:
                builder.end_passage()
            start = match.end()
        builder.add_text(start, token.end)

    def _add_character(self, token: LatexToken, builder: ProseBuilder) -> None:
        latex = self._source[token.start : token.end]
        # A letter that is inserted after a control word would become part of its name.
        add = builder.add_markup if _TRAILING_CONTROL_WORD.search(latex) else builder.add_character
        add(_convert_to_unicode(latex.rstrip()), token.start, token.end)

    def _read_placeholder(self, index: int, context: _Context) -> int:
        """Read a delimited construct that holds no prose."""
        closer = self._get_closer(index, context)
        if closer is None:
            return self._skip_unclosed(index, context)
        opener, end = self._tokens[index], self._tokens[closer].end
        is_inline_math = opener.type is TokenType.DOLLAR or opener.name == "math"
        is_name = is_inline_math and is_single_symbol(self._source[opener.start : end])
        context.builder.add_placeholder(
            opener.start, end, NAME_PLACEHOLDER if is_name else PLACEHOLDER
        )
        return closer + 1

    def _read_group(self, index: int, context: _Context) -> int:
        closer = self._get_closer(index, context)
        if closer is None:
            self._warn_unclosed(index, context, "it is taken to end with the paragraph")
        stop = closer or self._find_paragraph_end(index + 1, context)
        self._read_range(index + 1, _Context(context.builder, stop, context.depth + 1))
        return stop + (closer is not None)

    def _read_environment(self, index: int, context: _Context) -> int:
        token, builder = self._tokens[index], context.builder
        if commands.NON_PROSE_ENVIRONMENT.fullmatch(token.name):
            return self._read_placeholder(index, context)
        closer = self._get_closer(index, context)
        stop = closer or self._find_paragraph_end(index + 1, context)
        if commands.QUOTATION_ENVIRONMENT.fullmatch(token.name):
            builder.mark_quoted(token.start, self._tokens[stop - 1].end)
            if closer is None:
                self._warn_unclosed(index, context, "it is taken to end with the paragraph")
        builder.interrupt_passage()
        is_item = commands.ITEM_ENVIRONMENT.fullmatch(token.name)
        body = _Context(
            builder.create_nested_builder(PassageKind.ITEM if is_item else builder.kind),
            stop,
            context.depth + 1,
        )
        argument_count = commands.ENVIRONMENT_ARGUMENT_COUNTS.get(token.name)
        self._read_range(self._skip_arguments(index + 1, body, argument_count), body)
        body.builder.interrupt_passage()
        return stop + (closer is not None)

    def _read_command(self, index: int, context: _Context) -> int:
        token, builder = self._tokens[index], context.builder
        if token.name in commands.LETTER_COMMANDS or token.name in commands.SYMBOL_COMMANDS:
            if token.name in commands.LETTER_COMMANDS:
                index = self._skip_spaces(index + 1, context) - 1
            self._add_character(token, builder)
            return index + 1
        role, argument_count = self._get_signature(token.name)
        if argument_count is None and token.name in self._macros.noun_macros:
            builder.add_placeholder(token.start, token.end, NAME_PLACEHOLDER)
            return index + 1
        if role is Role.DECLARATION:
            return index + 1
        if role in _PROSE_ROLES and argument_count:
            end = self._skip_arguments(index + 1, context, argument_count - 1, is_exact=True)
            argument = self._skip_spaces(end, context)
            if self._get_type(argument, context) is TokenType.OPEN_BRACE:
                return self._read_prose_argument(token, role, argument, context)
        end = self._skip_arguments(index + 1, context, argument_count)
        if role is Role.BREAK:
            builder.interrupt_passage()
        elif role is not Role.INVISIBLE and end != self._unclosed_end:
            source_end = self._tokens[end - 1].end
            builder.add_placeholder(
                token.start, source_end, self._select_placeholder(token, source_end)
            )
        return end

    def _get_signature(self, name: str) -> Signature:
        if argument_count := self._macros.text_macros.get(name):
            return Signature(Role.INLINE, argument_count)
        return commands.get_signature(name)

    def _select_placeholder(self, command: LatexToken, source_end: int) -> str:
        """Return the placeholder for `command`, whose arguments extend to `source_end`."""
        if command.name in commands.NUMBER_REFERENCES:
            return NUMBER_PLACEHOLDER
        if command.name in commands.NAME_REFERENCES:
            has_one_key = "," not in self._source[command.end : source_end]
            return NAME_PLACEHOLDER if has_one_key else PLACEHOLDER
        return PLACEHOLDER

    def _read_prose_argument(
        self, command: LatexToken, role: Role, index: int, context: _Context
    ) -> int:
        builder = context.builder
        if role is Role.INLINE:
            return index  # The argument is read next, like any other group.
        if role is Role.QUOTATION:
            builder.add_markup("\u201c", command.start, self._tokens[index].end)
            end = self._read_group(index, context)
            last = self._tokens[end - 1]
            builder.add_markup("\u201d", last.end - 1, last.end)
            builder.mark_quoted(command.start, last.end)
            return end
        if role is Role.HEADING:
            builder.end_passage()
        nested_builder = builder.create_nested_builder(
            PassageKind.HEADING if role is Role.HEADING else PassageKind.ITEM
        )
        end = self._read_group(index, context._replace(builder=nested_builder))
        nested_builder.end_passage()
        return end

    def _skip_arguments(
        self, index: int, context: _Context, argument_count: int | None, *, is_exact: bool = False
    ) -> int:
        """Skip options and `argument_count` groups, before each of which TeX allows spaces.

        Unless `is_exact`, further groups that follow without a space are skipped too.
        """
        group_count = 0
        while True:
            opener = self._skip_spaces(index, context)
            token_type = self._get_type(opener, context)
            if token_type not in (TokenType.OPEN_BRACE, TokenType.OPEN_BRACKET):
                return index
            closer = self._get_closer(opener, context)
            is_required = argument_count is not None and group_count < argument_count
            if token_type is TokenType.OPEN_BRACKET:
                if closer is None and not is_required:
                    return index
                is_argument = (
                    opener == index
                    or is_required
                    or (group_count == 0 and argument_count is not None)
                    or self._precedes_group(closer or opener, context)
                )
            elif argument_count is None:
                is_argument = opener == index or self._looks_like_argument(opener, closer)
            else:
                is_argument = is_required or (opener == index and group_count > 0 and not is_exact)
            if not is_argument:
                return index
            if closer is None:
                return self._skip_unclosed(opener, context)
            group_count += token_type is TokenType.OPEN_BRACE
            index = closer + 1

    def _precedes_group(self, index: int, context: _Context) -> bool:
        following = self._skip_spaces(index + 1, context)
        return self._get_type(following, context) is TokenType.OPEN_BRACE

    def _looks_like_argument(self, opener: int, closer: int | None) -> bool:
        """Return whether a group that a space separates from an unknown command belongs to it.

        A group that starts with a declaration, like ``{\\em a}``, or has paragraphs is prose.
        """
        if commands.get_signature(self._get_first_command(opener)).role is Role.DECLARATION:
            return False
        return closer is None or not PARAGRAPH_BREAK.search(
            self._source, self._tokens[opener].end, self._tokens[closer].start
        )

    def _skip_spaces(self, index: int, context: _Context) -> int:
        while self._get_type(index, context) in (TokenType.SPACE, TokenType.COMMENT):
            index += 1
        return index

    def _skip_unclosed(self, index: int, context: _Context) -> int:
        self._warn_unclosed(index, context, "the rest of the paragraph is not checked")
        end = self._unclosed_end = self._find_paragraph_end(index + 1, context)
        context.builder.add_placeholder(self._tokens[index].start, self._tokens[end - 1].end)
        return end

    def _warn_unclosed(self, index: int, context: _Context, consequence: str) -> None:
        token = self._tokens[index]
        if token.type is TokenType.UNCLOSED_VERBATIM:
            opener = f"\\{token.name}"
        else:
            opener = " ".join(self._source[token.start : token.end].split())
        context.builder.add_warning(token.start, f"unclosed {opener}: {consequence}")

    def _find_paragraph_end(self, index: int, context: _Context) -> int:
        """Return the index of the next paragraph boundary or prose environment."""
        while index < context.stop and not is_paragraph_boundary(token := self._tokens[index]):
            if token.type is TokenType.BEGIN:
                if not commands.NON_PROSE_ENVIRONMENT.fullmatch(token.name):
                    break
            elif token.type is not TokenType.OPEN_BRACE:
                index += 1
                continue
            index = (self._get_closer(index, context) or index) + 1
        return index

    def _get_closer(self, index: int, context: _Context) -> int | None:
        closer = self._pairs.get(index, context.stop)
        return closer if closer < context.stop else None

    def _get_type(self, index: int, context: _Context) -> TokenType | None:
        return self._tokens[index].type if index < context.stop else None

    def _get_first_command(self, opener: int) -> str:
        """Return the name of the command that the group at `opener` starts with, or ``""``."""
        tokens = (
            token
            for token in self._tokens[opener + 1 : opener + 3]
            if token.type is not TokenType.SPACE
        )
        first = next(tokens, None)
        return first.name if first and first.type is TokenType.COMMAND else ""
