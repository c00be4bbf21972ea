"""Heuristic part-of-speech tagging from closed word lists, the lexicon and adjacent words."""

from typing import NamedTuple

from emendo.lexicon.lexicon import Lexicon
from emendo.text import word_lists as lists
from emendo.text.tokens import Sentence, is_punctuation

OPEN_CLASSES = {"NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
_SUBJECTS = frozenset("i you he she it we they who".split())
_BEFORE_VERBS = _SUBJECTS | lists.MODALS | lists.DO | {"n't", "not", "'ll", "'d", "'ve"}
_BEFORE_NOUNS = lists.ARTICLES | lists.POSSESSIVES | {"every", "another", "many", "some", "any"}
_BETWEEN_VERBS = lists.ADVERBS | lists.PRONOUNS | {"n't"}
_QUANTITIES = frozenset("many much more most few less several other such own same".split())
_NUMBERS = frozenset("one two three four five six seven eight nine ten hundred thousand".split())
_ADJECTIVE_SUFFIXES = ("ous", "ful", "ive", "able", "ible", "al", "ic", "less")


class AnalyzedWord(NamedTuple):
    """`word_class` is one of ERRANT's classes, or AUX, TO, POSS or NUM."""

    text: str
    word_class: str
    lemmas: frozenset[str]
    forms: frozenset[str]


def analyze_word(sentence: Sentence, index: int, lexicon: Lexicon) -> AnalyzedWord:
    text = sentence[index].lower()
    analyses = lexicon.get_analyses(text)
    lemmas = frozenset(analysis.lemma for analysis in analyses) or frozenset({text})
    forms = frozenset(analysis.form for analysis in analyses)
    word_class = _find_closed_class(sentence, index, lexicon) or _infer_open_class(
        sentence, index, lexicon
    )
    return AnalyzedWord(text, word_class, lemmas, forms)


def follows_auxiliary(sentence: Sentence, index: int) -> bool:
    """Whether the verb at `index` depends on an auxiliary or on ``to``."""
    for word in map(str.lower, reversed(sentence[max(index - 3, 0) : index])):
        if word in lists.AUXILIARIES or word == "to" or word in ("'ll", "'ve", "'m", "'re", "'d"):
            return True
        if word not in _BETWEEN_VERBS - _SUBJECTS and not word.endswith("ly"):
            return False
    return False


def _get_word(sentence: Sentence, index: int) -> str:
    return sentence[index].lower() if 0 <= index < len(sentence) else "."


def _find_closed_class(sentence: Sentence, index: int, lexicon: Lexicon) -> str:
    before, text, after = (_get_word(sentence, index + offset) for offset in (-1, 0, 1))
    if text in ("'s", "'") and before not in lists.FUNCTION_WORDS | {"let"}:
        return "POSS" if text == "'s" or before.endswith("s") else "PUNCT"
    if is_punctuation(text):
        return "PUNCT"
    if text == "to":
        return "TO" if _is_infinitive(after, lexicon) else "PREP"
    if text in lists.MODALS or text in ("'ll", "'d"):
        return "AUX"
    if text in lists.AUXILIARIES or text in lists.CONTRACTIONS - {"n't"}:
        return "AUX" if _governs_verb(sentence, index, lexicon) else "VERB"
    if text == "that":
        starts_clause = after in _SUBJECTS | lists.DETERMINERS | {"there", ",", "if", "people"}
        return "PREP" if starts_clause else "DET"
    if text == "her":
        return "PRON" if after in lists.FUNCTION_WORDS or is_punctuation(after) else "DET"
    if text in ("which", "whatever"):
        return "DET"
    for word_class, words in (
        ("DET", lists.DETERMINERS),
        ("PRON", lists.PRONOUNS),
        ("CONJ", lists.CONJUNCTIONS),
        ("PREP", lists.PREPOSITIONS),
        ("ADV", lists.ADVERBS | {"n't"}),
        ("ADJ", _QUANTITIES),
        ("NUM", _NUMBERS),
    ):
        if text in words:
            return word_class
    return "" if text[0].isalpha() else "NUM"


def _is_infinitive(word: str, lexicon: Lexicon) -> bool:
    forms = [analysis.form for analysis in lexicon.get_analyses(word)]
    if word in lists.AUXILIARIES:
        return True
    if word in lists.FUNCTION_WORDS - {"like"} or word in ("school", "people", "bed", "other"):
        return False
    return "VB" in forms or forms[:1] in (["VBD"], ["VBN"], ["VBG"], ["VBZ"])


def _governs_verb(sentence: Sentence, index: int, lexicon: Lexicon) -> bool:
    expected_forms = {"VB"} if sentence[index].lower() in lists.DO else {"VBN", "VBG"}
    for word in map(str.lower, sentence[index + 1 : index + 4]):
        if word in _BETWEEN_VERBS or word.endswith("ly"):
            continue
        forms = [analysis.form for analysis in lexicon.get_analyses(word)]
        if word in lists.FUNCTION_WORDS - lists.AUXILIARIES or not forms or "JJ" in forms:
            return False
        return bool(expected_forms & set(forms)) or forms[0].startswith("VB")
    return False


def _infer_open_class(sentence: Sentence, index: int, lexicon: Lexicon) -> str:
    before, text, after = (_get_word(sentence, index + offset) for offset in (-1, 0, 1))
    word_classes = [OPEN_CLASSES[analysis.form[:2]] for analysis in lexicon.get_analyses(text)]
    if text.endswith("ly") and ("ADV" in word_classes or not word_classes):
        return "ADV"
    if not word_classes:
        return "ADJ" if text.endswith(_ADJECTIVE_SUFFIXES) else "NOUN"
    is_modifier = after not in lists.FUNCTION_WORDS and after[0].isalpha()
    if before in _BEFORE_VERBS or before == "to":
        preferred = ["VERB"]
    elif before in lists.BE or before in ("very", "so", "too", "more", "most", "quite"):
        preferred = ["ADJ", "VERB"]
    elif before in _BEFORE_NOUNS or before in lists.PREPOSITIONS:
        preferred = ["ADJ"] * is_modifier + ["VERB"] * (before not in _BEFORE_NOUNS) * (
            "ing" in text
        )
        preferred += ["NOUN", "ADJ"]
    elif after in _BEFORE_NOUNS or after in ("me", "us", "them", "him"):
        preferred = ["VERB"]
    else:
        is_adjective = any(analysis.form == "JJ" for analysis in lexicon.get_analyses(before))
        preferred = ["NOUN"] if is_adjective and before not in lists.ADVERBS else []
        preferred += ["ADJ"] * ("VERB" not in word_classes)
    return next(
        (word_class for word_class in preferred if word_class in word_classes), word_classes[0]
    )
