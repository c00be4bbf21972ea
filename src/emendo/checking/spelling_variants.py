"""Detection of words that have more than one correct spelling."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emendo.lexicon.lexicon import Lexicon
from emendo.text.tokens import Token

DIALECT_GROUP = ""
CLOSED_STYLE = "closed"
SEPARATED_STYLE = "separated"

# The lexicon assigns these to one dialect, but the other also uses them.
_DIALECT_NEUTRAL = re.compile(
    r"sul(?:f|ph)|ca?esium|judge?ment|catalog|dialog|art[ie]fact|age?ing|speciali?t|worship|chill?i"
)
# A hyphen after one of these does not change the meaning, as it can after "re": re-sign, resign.
_PREFIX = re.compile(
    r"(?:anti|co|counter|cyber|inter|micro|mid|multi|non|post|pre|semi|sub)(?=[a-z]{3})"
)
_PREFIXED_HOMOGRAPH = re.compile(r"preposition|predat|pretext|preserv|present|postage|multipl[yi]")
_HYPHENATED_COMPOUNDS = """
    e-book e-commerce e-learning e-mail off-line on-going on-line world-wide
    back-up break-down check-out make-up set-up start-up trade-off work-around
    re-elect re-enter re-establish re-evaluate re-examine re-open re-read re-run re-use re-write
""".split()
# Nouns that may also be two words. Phrases such as "set up" and "every day" must not be listed.
_OPEN_COMPOUNDS = """
    cell-phone check-box child-care code-base data-base data-set file-name
    file-system health-care home-page host-name life-cycle life-span life-style name-space
    screen-shot smart-phone spread-sheet style-sheet time-frame time-line time-stamp time-zone
    tool-bar tool-kit user-name web-page web-site work-flow work-force work-place
""".split()
_OPEN_FORMS = frozenset(_OPEN_COMPOUNDS)
# These words suggest that the word before them is a verb: "the data set by the user".
_VERB_COMPLEMENTS = frozenset("a an the by to up out aside forth".split())
_INFLECTION = re.compile(r"(?:e|e?s|ed|ing)$")


def _strip_inflection(word: str) -> str:
    return _INFLECTION.sub("", word)


_SPLIT_OFFSET_BY_STEM = {
    _strip_inflection(compound.replace("-", "")): compound.index("-")
    for compound in (*_HYPHENATED_COMPOUNDS, *_OPEN_COMPOUNDS)
}


class Variant(NamedTuple):
    """One use of a word that has another spelling. `start` and `end` are passage offsets.

    A document should use one `style` in each `group`. `DIALECT_GROUP` has the styles ``GB`` and
    ``US``. Any other group is one compound, whose `separator` is empty in `CLOSED_STYLE`.
    `parts` is the lower-case counterpart in the other dialect, or the two halves of the compound.
    """

    start: int
    end: int
    group: str
    style: str
    parts: tuple[str, ...]
    separator: str = ""
    is_name: bool = False


def find_variants(text: str, tokens: Sequence[Token], lexicon: Lexicon) -> Iterator[Variant]:
    """Yield the non-overlapping variants in one sentence, whose `tokens` index into `text`."""
    previous_end = 0
    for index, token in enumerate(tokens):
        if token.start < previous_end or not token.text.isalpha():
            continue
        variant = _match_separated_compound(text, tokens, index) or _match_word(token, lexicon)
        if variant:
            previous_end = variant.end
            yield variant._replace(is_name=_is_name(text, tokens, index, variant))


def _match_word(token: Token, lexicon: Lexicon) -> Variant | None:
    word = token.text.lower()
    entry = lexicon.get_entry(word)
    if entry and entry.dialect and entry.counterpart and not _DIALECT_NEUTRAL.match(word):
        return Variant(token.start, token.end, DIALECT_GROUP, entry.dialect, (entry.counterpart,))
    if offset := _find_split_offset(word):
        parts = word[:offset], word[offset:]
        return Variant(token.start, token.end, _strip_inflection(word), CLOSED_STYLE, parts)
    return None


def _match_separated_compound(text: str, tokens: Sequence[Token], index: int) -> Variant | None:
    first = tokens[index]
    is_hyphenated = _get_word(tokens, index + 1) == "-"
    last_index = index + 1 + is_hyphenated
    parts = first.text.lower(), _get_word(tokens, last_index).lower()
    following = _get_word(tokens, last_index + 1)
    if is_hyphenated:
        is_compound = _find_split_offset("".join(parts)) == len(first.text)
    else:
        is_compound = "-".join(parts).removesuffix("s") in _OPEN_FORMS
        is_compound = is_compound and following not in _VERB_COMPLEMENTS
    # In a longer chain, such as "day-to-day", the hyphens are required.
    if not (is_compound and parts[1].isalpha()) or "-" in (following, _get_word(tokens, index - 1)):
        return None
    last = tokens[last_index]
    gap = text[first.end : last.start]
    if (is_hyphenated and len(gap) > 1) or "\t" in gap:
        return None
    group, separator = _strip_inflection("".join(parts)), "-" if is_hyphenated else " "
    return Variant(first.start, last.end, group, SEPARATED_STYLE, parts, separator)


def _find_split_offset(word: str) -> int:
    """Return the length of the first half of the closed compound `word`, or 0 if it is not one."""
    if offset := _SPLIT_OFFSET_BY_STEM.get(_strip_inflection(word)):
        return offset
    prefix = _PREFIX.match(word)
    return prefix.end() if prefix and not _PREFIXED_HOMOGRAPH.match(word) else 0


def _is_name(text: str, tokens: Sequence[Token], index: int, variant: Variant) -> bool:
    """Return whether `variant` has a capital that the start of the sentence does not explain."""
    spelling = text[variant.start : variant.end]
    if spelling.islower():
        return False
    if index > 1 or _get_word(tokens, index - 1).isalnum() or not spelling[1:].islower():
        return True
    following = next((token.text for token in tokens[index:] if token.start >= variant.end), "")
    return following[:1].isupper()


def _get_word(tokens: Sequence[Token], index: int) -> str:
    return tokens[index].text if 0 <= index < len(tokens) else ""
