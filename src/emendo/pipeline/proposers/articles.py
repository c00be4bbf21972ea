"""The choice between "a" and "an", where the next word's spelling determines its first sound."""

import re
from collections.abc import Iterator, Sequence

from emendo.edits.edit import Edit
from emendo.lexicon.lexicon import Lexicon
from emendo.text.tokens import Sentence
from emendo.text.word_lists import ADVERBS, FUNCTION_WORDS, LINKERS

_CONFIDENCE = 0.95
# The forms that can follow an article. Before any other, "a" is a label or "an" is a typo.
_NOUN_PHRASE_FORMS = frozenset({"NN", "JJ", "JJR", "RB", "VBN", "VBG"})
_EXCLUDED_WORDS = (FUNCTION_WORDS - ADVERBS) | LINKERS | {"again", "here", "there", "not", "else"}

# In each table, the first pattern that matches a prefix decides. None means that usage varies.
_WORD_RULES = (
    (r"hour|honest|hono|heir", "an"),
    (r"h(istor|erb|omage|otel|abitual|eroic|orr|ypothe|ilarious|ysteric|umble|ors)", None),
    (r"eu|ewe|once|one(?!r)|ouija|unanim|unary|ukr|u[bfklrstv][aeiou]", "a"),
    (r"uni(n|mp|mag|dent|ss|ron)", "an"),
    (r"uni(?![dm])|unid[i]|unimod", "a"),
    (r"uni|ug[a]|u[aeiou]|y[^aeiou]|x(?!y|e)", None),
    (r"[aeiou]", "an"),
    # No syllable starts like this, so the first letter may be spelled out: "an mRNA vaccine".
    (r"f[^aeiouyjlr]|[hlmn][^aeiouy]|r[^aeiouyh]|s[^aeiouychklmnpqtw]", None),
    (r"[a-z]", "a"),
)
# An acronym is spelled out or read as a word: "an SQL query", "a SQL query".
_ACRONYM_RULES = (
    (r"EU.|EW|ONE|ONCE|U[A-Z]{3}", None),
    (r"[AEIO]", "an"),
    (r"[FHLMNRSX][AEIOUY]|F[LR]|S[CHKLMNPQTW]|RH|UP$", None),
    (r"[FHLMNRSX]", "an"),
    (r"[A-Z]", "a"),
)
_NUMBER_RULES = (
    (r"0|1[18]\d\d(?!\d)", None),  # an 1800s house, a 1800 km route
    (r"8|1[18](\d{3})*(?!\d)", "an"),
    (r"\d", "a"),
)


def find_article_edits(sentence: Sentence, lexicon: Lexicon) -> Iterator[Edit]:
    """Yield edits, except where the pronunciation or the role of "a" or "an" is uncertain."""
    for index, word in enumerate(sentence[:-1]):
        following = sentence[index + 1]
        # In "Appendix A" and "A Introduction", the capital is a label.
        is_initial = index == 0 and word in ("A", "An") and not following.istitle()
        is_in_compound = index > 0 and sentence[index - 1] in ("-", "/")
        if (is_initial or word in ("a", "an")) and not is_in_compound:
            expected = _choose_article(following, lexicon)
            if expected and expected != word.lower():
                article = expected.capitalize() if is_initial else expected
                yield Edit(index, index + 1, (article,), "patterns", _CONFIDENCE)


def _choose_article(word: str, lexicon: Lexicon) -> str | None:
    if word[0].isdecimal():
        return _match_rules(_NUMBER_RULES, word)
    if word.lower() in _EXCLUDED_WORDS and word != "US":
        return None
    analyses = lexicon.get_analyses(word)
    if word.isupper():
        is_uppercase_word = len(word) > 3 and analyses
        return None if len(word) == 1 or is_uppercase_word else _match_rules(_ACRONYM_RULES, word)
    is_name = word.istitle() and not analyses and lexicon.get_zipf(word)
    if is_name or any(analysis.form in _NOUN_PHRASE_FORMS for analysis in analyses):
        # A word with no vowel is an abbreviation that may be spelled out: "an mph figure".
        has_vowel = len(word) > 2 and re.search(r"[aeiouy]", word.lower())
        return _match_rules(_WORD_RULES, word.lower()) if has_vowel else None
    return None


def _match_rules(rules: Sequence[tuple[str, str | None]], word: str) -> str | None:
    return next((article for pattern, article in rules if re.match(pattern, word)), None)
