"""The tagger's tags, and the change that each stands for.

Every token has one tag for itself, and every gap between tokens one for what is missing there.
"""

from dataclasses import dataclass
from enum import StrEnum

from emendo.edits.edit import Edit
from emendo.lexicon.lexicon import Lexicon
from emendo.text.casing import capitalize, match_case
from emendo.text.tokens import CLITICS, Sentence, is_word


class Action(StrEnum):
    OTHER = "other"  # an error that no tag corrects
    DELETE = "delete"
    REPLACE = "replace"
    INSERT = "insert"
    CAPITALIZE = "capitalize"
    LOWER = "lower"
    UPPER = "upper"
    INFLECT = "inflect"  # go -> goes, or with words before the form: going -> to go
    INFLECT_NEXT = "inflect-next"  # for going -> to go, more cheap -> cheaper
    REPLACE_PAIR = "replace-pair"  # you 're -> your
    APOSTROPHE = "apostrophe"  # its -> it 's, wont -> won't
    MERGE = "merge"  # every one -> everyone, it 's -> its
    SWAP = "swap"
    SPELL = "spell"  # the lexicon offers words that are spelled alike
    DERIVE = "derive"  # the lexicon offers words of the same family


@dataclass(frozen=True, slots=True)
class Tag:
    """`value` is the words to write. For an inflection, its last word names the form."""

    action: Action
    value: str = ""


def convert_tag_to_edit(tag: Tag, sentence: Sentence, index: int, lexicon: Lexicon) -> Edit | None:
    """Return the edit that `tag` applies to token `index`, or to the gap before it.

    Return None if the tag does not apply, or if it needs a candidate word from the lexicon.
    """
    if tag.action is Action.INSERT:
        return Edit(index, index, tuple((tag.value if index else capitalize(tag.value)).split()))
    if tag.action is Action.OTHER:
        return None
    word = sentence[index]
    pair = sentence[index : index + 2]
    text = None
    match tag.action:
        case Action.DELETE:
            return Edit(index, index + 1, ())
        case Action.MERGE if (
            len(pair) == 2 and is_word(word) and is_word(pair[1].lstrip("'") or "'")
        ):
            merged = word + pair[1].lstrip("'").lower()
            return None if lexicon.is_unknown(merged) else Edit(index, index + 2, (merged,))
        case Action.SWAP if len(pair) == 2 and word != pair[1]:
            return Edit(index, index + 2, pair[::-1])
        case Action.REPLACE_PAIR if len(pair) == 2 and pair[1] in CLITICS:
            return Edit(index, index + 2, (match_case(tag.value, reference=word),))
        case Action.INFLECT_NEXT if len(pair) == 2 and (
            phrase := _inflect_phrase(pair[1], tag.value, lexicon)
        ):
            return Edit(index, index + 2, tuple(match_case(phrase, reference=word).split()))
        case Action.APOSTROPHE if is_word(word):
            text = _insert_apostrophe(word, lexicon)
        case Action.REPLACE:
            text = match_case(tag.value, reference=word) if index else capitalize(tag.value)
        case Action.CAPITALIZE:
            text = capitalize(word)
        case Action.LOWER:
            text = word.lower()
        case Action.UPPER:
            text = word.upper()
        case Action.INFLECT if phrase := _inflect_phrase(word, tag.value, lexicon):
            text = match_case(phrase, reference=word)
    return Edit(index, index + 1, tuple(text.split())) if text and text != word else None


def _inflect_phrase(word: str, template: str, lexicon: Lexicon) -> str | None:
    """Return `template` with its last word, the name of a form, replaced by `word` in that form."""
    *prefix, form = template.split()
    inflected = lexicon.inflect_word(word, form)
    return " ".join([*prefix, inflected]) if inflected else None


def _insert_apostrophe(word: str, lexicon: Lexicon) -> str | None:
    """Return the tokens of the contraction or possessive that `word` is without an apostrophe."""
    if word.endswith("nt") and lexicon.get_zipf(negation := f"{word[:-1]}'t"):
        return negation
    for clitic in CLITICS:
        host = word.removesuffix(clitic[1:])
        host = "I" if host == "i" else host
        if host != word and host and (lexicon.get_zipf(host) or host[0].isupper()):
            return f"{host} {clitic}"
    return None
