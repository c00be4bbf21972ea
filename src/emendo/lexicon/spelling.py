"""Generation of candidate corrections for a misspelled word."""

import re
import string
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.morphology import find_intended_forms
from emendo.lexicon.phonetics import compute_phonetic_key
from emendo.text.word_lists import FUNCTION_WORDS

_MAX_CANDIDATES = 24
_MAX_WORD_CHARACTERS = 24
_COMPARISON_SUFFIXES = (("er", "more"), ("est", "most"))
# These are also words, but "carefulest" is not "careful est".
_SUFFIXES = frozenset({"est", "ion"})
_NEGATIVE_PREFIX = re.compile(r"(?:un|in|im|il|ir|dis|non)(?=.{4})")


class Speller:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._get_words_by_shape = lru_cache(maxsize=256)(
            lambda shape: lexicon.get_values("shape", shape)
        )
        self._get_cached_candidates = lru_cache(maxsize=4096)(self._generate_candidates)

    def find_candidates(self, word: str) -> list[str]:
        """Return words near `word` in spelling or sound, intended forms, and splits: ``a lot``."""
        return (
            self._get_cached_candidates(word.lower())
            if 1 < len(word) <= _MAX_WORD_CHARACTERS
            else []
        )

    def _generate_candidates(self, word: str) -> list[str]:
        lexicon = self._lexicon
        max_distance = 2 if len(word) < 8 else 3
        similar_words = [
            candidate
            for length in range(len(word) - max_distance, len(word) + max_distance + 1)
            for candidate, _, _ in process.extract(
                word,
                self._get_words_by_shape(f"{word[0]}{length}"),
                scorer=OSA.distance,
                processor=str.lower,
                score_cutoff=max_distance,
                limit=None,
            )
        ]
        similar_words += lexicon.get_values("sound", compute_phonetic_key(word))
        first_letter_edits = [word[1:], word[1] + word[0] + word[2:]]
        first_letter_edits += (
            letter + rest for letter in string.ascii_lowercase for rest in (word, word[1:])
        )
        similar_words += (
            candidate for candidate in first_letter_edits if lexicon.get_zipf(candidate) >= 3
        )
        ranked = sorted(
            {candidate for candidate in similar_words if candidate.lower() != word},
            key=lambda candidate: (
                OSA.distance(word, candidate.lower()) - 0.4 * lexicon.get_zipf(candidate),
                candidate,
            ),
        )
        corrections = find_dictionary_corrections(lexicon, word) if lexicon.is_unknown(word) else []
        return list(dict.fromkeys(ranked[:_MAX_CANDIDATES] + corrections + self._find_splits(word)))

    def _find_splits(self, word: str) -> list[str]:
        if not self._lexicon.is_unknown(word):
            return []
        pairs = ((word[:index], word[index:]) for index in range(1, len(word) - 1))
        splits = [
            " ".join(pair)
            for pair in pairs
            if pair[1] not in _SUFFIXES
            and all(
                part in FUNCTION_WORDS - {"i"}
                or (len(part) > 2 and self._lexicon.get_zipf(part) >= 3.5)
                for part in pair
            )
        ]
        for clitic in ("s", "m", "re", "ve", "ll"):  # thats, im, youre
            host = word.removesuffix(clitic)
            if host != word and host in FUNCTION_WORDS:
                splits.append(f"{'I' if host == 'i' else host} '{clitic}")
        return splits


def find_dictionary_corrections(lexicon: Lexicon, word: str) -> list[str]:
    """Return corrections of an invalid inflection or derivation: ``writed``, ``unpossible``."""
    corrections = find_intended_forms(lexicon, word)
    for suffix, adverb in _COMPARISON_SUFFIXES:  # importanter -> more important
        if (stem := word.removesuffix(suffix)) == word:
            continue
        for base in (stem, f"{stem}e", stem[:-1]):
            forms = {analysis.form for analysis in lexicon.get_analyses(base)}
            if not forms.isdisjoint(("JJR", "JJS")):  # worstest -> worst
                corrections.append(base)
            elif "JJ" in forms and not lexicon.inflect_word(base, "JJR"):
                corrections.append(f"{adverb} {base}")
    if prefix := _NEGATIVE_PREFIX.match(word):
        stem = word[prefix.end() :]
        negated_words = (negation + stem for negation in ("un", "in", "im", "il", "ir", "dis"))
        corrections += (candidate for candidate in negated_words if lexicon.get_zipf(candidate))
    return corrections
