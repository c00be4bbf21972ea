"""Detokenisation: the spaces between tokens in English text."""

from collections.abc import Sequence

from emendo.text.tokens import CLITICS

_CLOSERS = frozenset(". , ; : ! ? ) ] } % - / ... .. \u2014 n't".split()) | CLITICS
_OPENERS = frozenset("( [ { $ \u00a3 \u20ac - / \u2014".split())


def compute_spaces_before(words: Sequence[str]) -> list[bool]:
    """Return whether a space precedes each token. The first value is always True."""
    spaces = []
    open_quotes: set[str] = set()
    previous = ""
    joins_next = False
    for word in words:
        closes, opens = word in _CLOSERS, word in _OPENERS
        if word in ('"', "'"):
            closes = word in open_quotes or (word == "'" and _is_plural(previous))
            opens = not closes
            if opens:
                open_quotes.add(word)
            else:
                open_quotes.discard(word)
        spaces.append(not previous or not (closes or joins_next))
        previous, joins_next = word, opens
    return spaces


def _is_plural(word: str) -> bool:
    return word.endswith("s") and word not in ("is", "was", "as", "has", "says", "this")


def join_words(words: Sequence[str]) -> str:
    """Return `words` as detokenised text."""
    pairs = zip(compute_spaces_before(words), words, strict=True)
    return "".join(" " + word if space else word for space, word in pairs)[1:]
