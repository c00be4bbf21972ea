"""Language detection that distinguishes English, even with many errors, from other languages."""

from collections.abc import Sequence
from enum import Enum, auto

from rapidfuzz.distance import OSA

from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.spelling import Speller
from emendo.text.tokens import Sentence, is_word
from emendo.text.word_lists import FUNCTION_WORDS

# English function words that are also frequent in other languages.
_AMBIGUOUS_WORDS = frozenset(
    "a i an as in is me no so do be on to he we by am was also her of at my".split()
)
_ENGLISH_FUNCTION_WORDS = FUNCTION_WORDS - _AMBIGUOUS_WORDS
_COMMON_ZIPF = 4.3


class Language(Enum):
    ENGLISH = auto()
    FOREIGN = auto()
    UNKNOWN = auto()


def flag_foreign_sentences(languages: Sequence[Language]) -> list[bool]:
    """Return which sentences of a passage to skip. `UNKNOWN` ones follow the majority."""
    is_mostly_foreign = languages.count(Language.FOREIGN) > languages.count(Language.ENGLISH)
    return [
        language is Language.FOREIGN or (language is Language.UNKNOWN and is_mostly_foreign)
        for language in languages
    ]


class LanguageDetector:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._speller = Speller(lexicon)

    def __call__(self, sentence: Sentence) -> Language:
        """Classify `sentence` by its frequent words, which even beginners spell correctly.

        A capitalised word may be a name, so it counts only if it is a common English word.
        """
        english_score = foreign_score = 0.0
        unknown_words = []
        for index, token in enumerate(sentence):
            word = token.lower()
            if not is_word(token) or word in _AMBIGUOUS_WORDS:
                english_score += 0.4 * (word in _AMBIGUOUS_WORDS)
            elif word in _ENGLISH_FUNCTION_WORDS:
                english_score += 2
            elif self._lexicon.get_zipf(word) >= _COMMON_ZIPF and len(word) > 2:
                english_score += 1
            elif token.upper() == word:  # In a script with no capitals, one token may be a clause.
                foreign_score += len(token)
            elif (token.islower() or not index) and not self._lexicon.get_entry(token):
                unknown_words.append(token)
            elif token.islower() and len(word) <= 3:
                foreign_score += 0.5
        threshold = max(english_score, 1.5)
        if (
            foreign_score + 2 * len(unknown_words) > threshold
            and foreign_score + sum(map(self._compute_foreign_weight, unknown_words)) > threshold
        ):
            return Language.FOREIGN
        return (
            Language.ENGLISH
            if english_score - foreign_score - len(unknown_words) >= 2
            else Language.UNKNOWN
        )

    def _compute_foreign_weight(self, word: str) -> float:
        if not word.isascii() and word.islower():
            return 2
        return 0.3 if self._is_typo(word.lower()) else 1

    def _is_typo(self, word: str) -> bool:
        return len(word) > 3 and any(
            OSA.distance(word, candidate) == 1 and self._lexicon.get_zipf(candidate) >= _COMMON_ZIPF
            for candidate in self._speller.find_candidates(word)
        )
