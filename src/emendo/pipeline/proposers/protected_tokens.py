"""Tokens that no edit may change: names, acronyms, numbers, URLs and technical words."""

import re

from rapidfuzz.distance import OSA

from emendo.edits.edit import Edit
from emendo.lexicon.lexicon import Lexicon
from emendo.text.tokens import CLITICS, Sentence, is_word
from emendo.text.word_lists import FUNCTION_WORDS

# A capitalised unknown word counts as a name, unless it is a typo of a word this frequent.
_COMMON_ZIPF = 4.0
_COMMON_NAME_ZIPF = 4.9
_PROSE_PUNCTUATION = ".,;:!?'\"-\u2013\u2014"
_PREFIXED_WORD = re.compile(
    "(?:anti|co|hyper|inter|meta|micro|multi|non|over|post|pre|re|semi|sub|under)([a-z]{5,})"
)
_MIN_STEM_ZIPF = 2.5
_REPEATABLE_WORDS = ("had", "that")


def is_edit_allowed(sentence: Sentence, edit: Edit, lexicon: Lexicon) -> bool:
    old, new = edit.get_original(sentence), edit.replacement
    if len(old) == len(new) == 1 and lexicon.are_variants(old[0], new[0]):
        return False
    if new and new[-1] in CLITICS and new[-1:] == sentence[edit.end : edit.end + 1]:
        return False  # Let 's -> Let 's 's
    if not new and len(old) == 1 and old[0] in _REPEATABLE_WORDS:
        return old[0] not in sentence[: edit.start][-1:] + sentence[edit.end :][:1]
    for index, token in enumerate(old, edit.start):
        if token in new:
            continue
        if _is_technical(token, lexicon):
            return False
        if lexicon.is_unknown(token) and token[0].isupper():
            return len(old) == 1 and _is_typo(token, new, lexicon)
        if _is_truncation(token, new, lexicon) or _is_coined_word(token, new, lexicon):
            return False
        if index and _is_name(token, lexicon):
            return False
    return True


def _is_technical(token: str, lexicon: Lexicon) -> bool:
    if token.lower() in CLITICS or not token.strip(_PROSE_PUNCTUATION):
        return False
    if not is_word(token):  # 3.14, IPv6, load_config, an emoji
        return True
    if token.isupper() and len(token) > 1:  # USB, but not an ordinary word in upper case
        return len(token) < 4 or lexicon.is_unknown(token.lower())
    return not token[1:].islower() and len(token) > 1  # PyTorch


def _is_truncation(token: str, new: Sentence, lexicon: Lexicon) -> bool:
    """Return whether `new` is part of an unknown compound, as ``book`` is of ``booktitle``."""
    removed_length = len(token) - len(new[0]) if len(new) == 1 else 0
    return removed_length > 2 and new[0] in token and lexicon.is_unknown(token)


def _is_coined_word(token: str, new: Sentence, lexicon: Lexicon) -> bool:
    """Return whether `token` is a prefix and a known word, like ``reoffend``, and no typo of `new`.

    A typo such as ``presure`` also has that form, but differs from its correction in one letter.
    """
    match = _PREFIXED_WORD.fullmatch(token)
    return bool(
        match
        and lexicon.is_unknown(token)
        and match[1] not in FUNCTION_WORDS
        and lexicon.get_zipf(match[1]) >= _MIN_STEM_ZIPF
        and OSA.distance(token, "".join(new).replace("-", "")) != 1
        and not (token == "".join(new) and _is_prepositional_phrase(new, lexicon))
    )


def _is_prepositional_phrase(words: Sentence, lexicon: Lexicon) -> bool:
    """Return whether `words` are like ``under pressure``, and unlike ``under explored``."""
    return words[0] in FUNCTION_WORDS and any(
        form in ("NN", "NNS") for _, form in lexicon.get_analyses(words[-1])
    )


def _is_name(token: str, lexicon: Lexicon) -> bool:
    return token != "I" and token[0].isupper() and lexicon.is_unknown(token.lower())


def _is_typo(token: str, new: Sentence, lexicon: Lexicon) -> bool:
    """Return whether `token` is a typo of `new`: true for ``Beacuse``, false for ``Marya``."""
    text = "".join(new)
    if not new or OSA.distance(token.lower(), text.lower()) > (1 if len(token) < 8 else 2):
        return False
    if _is_name(new[0], lexicon):
        return len(token) > 5 and lexicon.get_zipf(new[0]) >= _COMMON_NAME_ZIPF
    return lexicon.get_zipf(new[0]) >= _COMMON_ZIPF
