"""Pairs LaTeX's opening and closing delimiters in linear time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from emendo.documents.syntaxes.latex_commands import is_reference
from emendo.documents.syntaxes.latex_lexer import LatexToken, TokenType

# Enough to pass over two short options, as in \cite[see][p.~2]{key}.
_MAX_LOOKBEHIND_TOKENS = 12
_SINGLE_PARAGRAPH_ENVIRONMENTS = ("math", "displaymath")


@dataclass(slots=True)
class _Scope:
    """The indices of the pending delimiters that are directly inside one brace group."""

    environments: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    brackets: list[int] = field(default_factory=list)
    dollars: list[int] = field(default_factory=list)


def pair_delimiters(source: str, tokens: Sequence[LatexToken]) -> dict[int, int]:
    """Map the index of each opening token to that of its closing token, if it has one.

    No pair crosses a brace group's boundary. Brackets and maths do not cross a paragraph's.
    """
    pairs = _pair_braces(tokens)
    closing_braces = set(pairs.values())
    scope = _Scope()
    outer_scopes: list[_Scope] = []

    def end_paragraph() -> None:
        if scope.dollars:
            pairs.update(_pair_dollars(source, tokens, scope.dollars))
        scope.dollars.clear()
        scope.brackets.clear()
        for name in _SINGLE_PARAGRAPH_ENVIRONMENTS:
            scope.environments.pop(name, None)

    for index, token in enumerate(tokens):
        match token.type:
            case TokenType.OPEN_BRACE if index in pairs:
                outer_scopes.append(scope)
                scope = _Scope()
            case TokenType.CLOSE_BRACE if index in closing_braces:
                end_paragraph()
                scope = outer_scopes.pop()
            case TokenType.OPEN_BRACKET:
                scope.brackets.append(index)
            case TokenType.CLOSE_BRACKET if scope.brackets:
                pairs[scope.brackets.pop()] = index
            case TokenType.BEGIN:
                scope.environments[token.name].append(index)
            case TokenType.END if scope.environments[token.name]:
                pairs[scope.environments[token.name].pop()] = index
            case TokenType.DOLLAR:
                scope.dollars.append(index)
            case _ if is_paragraph_boundary(token):
                end_paragraph()
    end_paragraph()
    return pairs


def is_paragraph_boundary(token: LatexToken) -> bool:
    return token.type is TokenType.PARAGRAPH_BREAK or (
        token.type is TokenType.COMMAND and token.name in ("par", "item")
    )


def _pair_braces(tokens: Sequence[LatexToken]) -> dict[int, int]:
    """A reference's key that is open at a paragraph break stays unpaired, as in TeX."""
    pairs: dict[int, int] = {}
    stack: list[int] = []
    key_depth: int | None = None
    for index, token in enumerate(tokens):
        if token.type is TokenType.OPEN_BRACE:
            if key_depth is None and _opens_reference_key(tokens, index):
                key_depth = len(stack)
            stack.append(index)
        elif token.type is TokenType.CLOSE_BRACE and stack:
            pairs[stack.pop()] = index
            if key_depth == len(stack):
                key_depth = None
        elif token.type is TokenType.PARAGRAPH_BREAK and key_depth is not None:
            del stack[key_depth:]
            key_depth = None
    return pairs


def _opens_reference_key(tokens: Sequence[LatexToken], index: int) -> bool:
    in_option = False
    for token in reversed(tokens[max(index - _MAX_LOOKBEHIND_TOKENS, 0) : index]):
        if token.type in (TokenType.OPEN_BRACKET, TokenType.CLOSE_BRACKET):
            in_option = token.type is TokenType.CLOSE_BRACKET
        elif not in_option and token.type is not TokenType.SPACE:
            return token.type is TokenType.COMMAND and is_reference(token.name)
    return False


def _pair_dollars(
    source: str, tokens: Sequence[LatexToken], dollars: Sequence[int]
) -> list[tuple[int, int]]:
    """Pair the dollar signs of one paragraph.

    One unclosed sign inverts text and maths after it. So if any is left over, only the leading
    pairs that are delimited like ``$x$``, with no space on the inside, are returned.
    """
    pairs: list[tuple[int, int]] = []
    opener: int | None = None
    is_display = False
    previous = -2
    for index in dollars:
        is_doubled = index == previous + 1
        if opener is None:
            opener, is_display = index, False
        elif is_doubled and previous == opener:
            is_display = True
        elif not is_display or (is_doubled and previous > opener + 1):
            pairs.append((opener, index))
            opener = None
        previous = index
    if opener is not None:
        for position, (first, last) in enumerate(pairs):
            if source[tokens[first].end].isspace() or source[tokens[last].start - 1].isspace():
                return pairs[:position]
    return pairs
