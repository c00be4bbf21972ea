"""Stems, inflections and derivations of words."""

from emendo.lexicon.lexicon import WORD_FORMS, Lexicon

# Suffixes that may be swapped for one another on a stem.
_SUFFIXES = (
    "", "e", "y", "ly", "ily", "ally", "ully", "al", "ial", "ic", "ical", "ically", "ful", "iful",
    "fully", "ous", "ious", "ive", "ative", "able", "ably", "ible", "le", "ility", "ity", "ty",
    "ness", "iness", "ment", "ion", "ation", "tion", "sion", "ate", "ed", "ing", "er", "or", "ist",
    "ism", "ence", "ance", "ent", "ant", "ency", "cy", "ce", "t", "te", "de", "se", "ure", "th",
    "ship", "hood", "ish", "an", "n", "ary", "ry",
)  # fmt: skip
_MIN_STEM_CHARACTERS = 3
# Each regular suffix, the end of the stem that it replaces, and the forms that it marks.
_REGULAR_INFLECTIONS = (
    ("ies", "y", ("NNS", "NN", "VBZ")),
    ("es", "", ("NNS", "NN", "VBZ")),
    ("s", "", ("NNS", "NN", "VBZ")),
    ("ied", "y", ("VBD", "VBN")),
    ("ed", "", ("VBD", "VBN")),
    ("d", "", ("VBD", "VBN")),
    ("ing", "", ("VBG",)),
    ("ing", "e", ("VBG",)),
    ("er", "", ("JJR",)),
    ("est", "", ("JJS",)),
)


def find_stems(word: str) -> set[str]:
    return {
        word[: len(word) - len(suffix)]
        for suffix in _SUFFIXES
        if word.endswith(suffix) and len(word) - len(suffix) >= _MIN_STEM_CHARACTERS
    }


def find_inflections(lexicon: Lexicon, word: str) -> list[str]:
    inflections = (lexicon.inflect_word(word, form) for form in WORD_FORMS)
    return list(dict.fromkeys(filter(None, inflections)))


def find_derivations(lexicon: Lexicon, word: str) -> list[str]:
    """Return the frequent words that share a stem with `word`, excluding its inflections."""
    word = word.lower()
    bases = {word} | {analysis.lemma for analysis in lexicon.get_analyses(word)}
    candidates = {
        stem + suffix for base in bases for stem in find_stems(base) for suffix in _SUFFIXES
    }
    candidates -= {word, *find_inflections(lexicon, word)}
    return sorted(
        candidate
        for candidate in candidates
        if len(candidate) > 3 and lexicon.get_zipf(candidate) >= 3
    )


def find_intended_forms(lexicon: Lexicon, word: str) -> list[str]:
    """Return corrections of an overregularized form: ``writed`` is ``wrote`` or ``written``."""
    candidates: list[str] = []
    for suffix, stem_end, forms in _REGULAR_INFLECTIONS:
        if word.endswith(suffix) and len(word) - len(suffix) >= 2:
            stem = word.removesuffix(suffix) + stem_end
            for base in (stem, stem[:-1]) if stem[-1] == stem[-2] else (stem,):
                for lemma, _ in lexicon.get_analyses(base):
                    candidates += (
                        spelling for form in forms for spelling in lexicon.get_forms(lemma, form)
                    )
    return [spelling for spelling in dict.fromkeys(candidates) if spelling != word]
