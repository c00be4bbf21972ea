"""Placeholders of a known kind, and the tokens that the pipeline sees in their place."""

from collections.abc import Sequence

from emendo.text.tokens import PLACEHOLDER, Sentence, Token
from emendo.text.word_lists import FUNCTION_WORDS

# Each has no letter and is delimited by PLACEHOLDER, so it is tokenised as one PLACEHOLDER token.
NUMBER_PLACEHOLDER = f"{PLACEHOLDER}0{PLACEHOLDER}"
"""A label that prints as one number, such as a reference to a figure."""
NAME_PLACEHOLDER = f"{PLACEHOLDER}_{PLACEHOLDER}"
"""A singular name, such as a mathematical variable."""


class SubstituteToken(str):
    """A token that replaces a placeholder. Only its grammatical number is that of the original."""

    __slots__ = ()


_SUBSTITUTES = {NUMBER_PLACEHOLDER: SubstituteToken("1"), NAME_PLACEHOLDER: SubstituteToken("X")}


def substitute_placeholders(text: str, tokens: Sequence[Token]) -> Sentence:
    """Return the words of `tokens`, with a `SubstituteToken` for each number or name in `text`.

    A placeholder after a plural noun may be plural too, as in "the weights $w$", so it is kept.
    """
    words: list[str] = []
    for word, start, end in tokens:
        if word == PLACEHOLDER and not (words and has_plural_ending(words[-1])):
            word = _SUBSTITUTES.get(text[start:end], word)
        words.append(word)
    return tuple(words)


def has_plural_ending(word: str) -> bool:
    return word.endswith("s") and not word.endswith("ss") and word.lower() not in FUNCTION_WORDS


def is_placeholder(word: str) -> bool:
    return word == PLACEHOLDER or isinstance(word, SubstituteToken)
