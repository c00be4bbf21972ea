"""ERRANT's error types (Bryant et al. 2017), estimated without a parser."""

from rapidfuzz.distance import Levenshtein

from emendo.error_types.description import EditDescription
from emendo.error_types.word_classes import OPEN_CLASSES, AnalyzedWord
from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.morphology import find_intended_forms, find_stems
from emendo.text.word_lists import AUXILIARIES, CONTRACTIONS, FUNCTION_WORDS, MODALS

_CATEGORY_BY_CLASS = {"AUX": "VERB", "TO": "PART", "POSS": "NOUN:POSS", "NUM": "OTHER"}
_PARTICLES = frozenset("up out off down".split())
_PRESENT_BE = frozenset("am is are".split())


def classify_errant_type(description: EditDescription, lexicon: Lexicon) -> str:
    """Return a type such as ``R:VERB:SVA``. M is missing, U unnecessary and R replaced."""
    old, new = description.source_words, description.target_words
    if not old and not new:
        return "UNK"
    if not old or not new:
        return ("M:" if new else "U:") + _classify_insertion_or_deletion(description)
    if description.is_case_only:  # firstly -> Firstly, every one -> everyone
        return "R:ORTH"
    if description.is_misspelled and old[0].text == _join_letters(new):  # dont -> do n't
        return "R:SPELL"
    if sorted(word.text for word in old) == sorted(word.text for word in new):
        return "R:WO"  # also can -> can also
    return "R:" + (
        _classify_word_replacement(description, lexicon)
        if description.is_one_to_one
        else _classify_phrase_replacement(description)
    )


def _join_letters(words: tuple[AnalyzedWord, ...]) -> str:
    return "".join(word.text for word in words).replace("'", "")


def _classify_insertion_or_deletion(description: EditDescription) -> str:
    word_classes, texts = description.word_classes, description.texts
    if word_classes == {"POSS"}:  # friend -> friend 's
        return "NOUN:POSS"
    if len(texts) == 1 and texts <= CONTRACTIONS:
        return "CONTR"
    if word_classes == {"TO"}:  # want go -> want to go
        return "VERB:FORM"
    if word_classes == {"AUX"}:  # I been -> I have been
        return "VERB:TENSE"
    return _classify_by_word_class(description)


def _classify_by_word_class(description: EditDescription) -> str:
    categories = {
        _CATEGORY_BY_CLASS.get(word_class, word_class) for word_class in description.word_classes
    }
    if categories == {"PREP"} and description.texts & _PARTICLES:  # give -> give up
        return "PART"
    if len(categories) == 1:
        return categories.pop()
    if categories == {"PART", "PREP"}:  # for -> to
        return "PART"
    return "VERB" if categories == {"PART", "VERB"} else "OTHER"


def _classify_word_replacement(description: EditDescription, lexicon: Lexicon) -> str:
    (old,), (new,) = description.source_words, description.target_words
    texts, word_classes = description.texts, description.word_classes
    if "POSS" in word_classes:
        return "NOUN:POSS"
    if (
        texts & CONTRACTIONS
        and len({_CATEGORY_BY_CLASS.get(word_class, word_class) for word_class in word_classes})
        == 1
    ):  # n't -> not
        return "CONTR"
    if texts in ({"ca", "can"}, {"wo", "will"}):
        return "CONTR"
    if description.is_misspelled:
        return _classify_unknown_word(old, new, lexicon)
    if old.lemmas & new.lemmas and not texts & (FUNCTION_WORDS - AUXILIARIES):
        return _classify_inflection(description)
    if word_classes == {"AUX"} or (texts <= AUXILIARIES and texts & MODALS):  # will -> would
        return "VERB:TENSE"
    if not texts <= FUNCTION_WORDS and _share_stem(old.text, new.text):  # quick -> quickly
        return "MORPH"
    if word_classes == {"DET", "PRON"}:  # this -> it, you -> your
        return "PRON" if new.word_class == "PRON" or texts & {"which", "that"} else "DET"
    if (category := _classify_by_word_class(description)) != "OTHER":
        return category
    if "PUNCT" not in word_classes and _are_similar(old.text, new.text):  # to -> too
        return "SPELL"
    if not texts & FUNCTION_WORDS and new.word_class in _get_possible_classes(old):
        return new.word_class
    return "OTHER"


def _get_possible_classes(word: AnalyzedWord) -> set[str]:
    return {OPEN_CLASSES[form[:2]] for form in word.forms}


def _classify_unknown_word(old: AnalyzedWord, new: AnalyzedWord, lexicon: Lexicon) -> str:
    if new.text in find_intended_forms(lexicon, old.text) and not _are_ing_forms(
        old.text, new.text
    ):
        return "NOUN:INFL" if old.text.endswith("s") and new.word_class != "VERB" else "VERB:INFL"
    if Levenshtein.normalized_similarity(old.text, new.text) >= 0.5 or len(old.text) <= 4:
        return "SPELL"
    return _CATEGORY_BY_CLASS.get(new.word_class, new.word_class)


def _are_ing_forms(old: str, new: str) -> bool:
    """Whether both end in -ing: ``begining`` is a spelling error, not an inflection error."""
    return old.endswith("ing") and new.endswith("ing")


def _share_stem(old: str, new: str) -> bool:
    return any(len(stem) > 3 or stem in (old, new) for stem in find_stems(old) & find_stems(new))


def _are_similar(old: str, new: str) -> bool:
    return Levenshtein.distance(old, new) == 1 and not {old, new} <= FUNCTION_WORDS - {"to", "too"}


def _classify_inflection(description: EditDescription) -> str:
    (old,), (new,) = description.source_words, description.target_words
    forms = old.forms | new.forms
    if description.texts == {"was", "were"} or description.texts <= _PRESENT_BE:
        return "VERB:SVA"
    if forms & {"JJR", "JJS"} and not forms & {"VBD", "VBG", "NNS"}:  # big -> biggest
        return "ADJ:FORM"
    is_number = any(
        "NN" in singular.forms and "NNS" in plural.forms
        for singular, plural in ((old, new), (new, old))
    )
    if is_number and (new.word_class == "NOUN" or "VB" not in forms):  # cat -> cats
        return "NOUN:NUM"
    if not description.word_classes & {"VERB", "AUX"} and not is_number:  # bored -> boring
        return "MORPH"
    if description.is_after_auxiliary or "VBG" in forms or ("VBN" in forms and "VBD" not in forms):
        return "VERB:FORM"  # has eat -> has eaten
    if "VBD" in forms and not ("VBZ" in forms and {"VB", "VBD"} <= old.forms ^ new.forms):
        return "VERB:TENSE"  # eat -> ate
    if description.texts & MODALS:
        return "VERB:TENSE"
    if "be" in description.texts and "is" not in description.texts:
        return "VERB:FORM"
    return "VERB:SVA" if "VBZ" in forms else "VERB:FORM"  # eat -> eats


def _classify_phrase_replacement(description: EditDescription) -> str:
    old, new, word_classes = (
        description.source_words,
        description.target_words,
        description.word_classes,
    )
    has_same_head = bool(old[-1].lemmas & new[-1].lemmas)
    modifier_classes = {word.word_class for word in old[:-1] + new[:-1]}
    modifier_texts = {word.text for word in old[:-1] + new[:-1]}
    if word_classes == {"AUX"} or (has_same_head and modifier_texts <= AUXILIARIES | CONTRACTIONS):
        return "VERB:TENSE"  # eats -> has eaten
    if has_same_head and modifier_classes <= {"TO", "AUX"}:  # to eat -> eating
        return "VERB:FORM"
    if "POSS" in word_classes and old[0].lemmas & new[0].lemmas:  # friends -> friend 's
        return "NOUN:POSS"
    if has_same_head and modifier_texts <= {"more", "most"}:  # more easy -> easier
        return "ADJ:FORM"
    return _classify_by_word_class(description)
