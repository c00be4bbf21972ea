"""The lexicon of words, with their spelling, frequency, dialect and inflection."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import marisa_trie

from emendo.runtime.errors import ModelError
from emendo.text.tokens import is_word

WORD_FORMS = ("NN", "NNS", "VB", "VBZ", "VBD", "VBN", "VBG", "JJ", "JJR", "JJS", "RB")
"""The Penn Treebank's names for the forms that the lexicon knows."""

_MAX_WORD_CHARACTERS = 40
_MAX_ZIPF_DIFFERENCE = 1.0


class MorphologicalAnalysis(NamedTuple):
    lemma: str
    form: str


@dataclass(frozen=True, slots=True)
class LexiconEntry:
    """A word in the lexicon.

    `zipf` is log10 of its occurrences in a billion words. It is 0 for a word so rare that it
    is more often a typo. A word of one `dialect` may have a `counterpart` in the other.
    The most probable of the `analyses` comes first.
    """

    zipf: float
    dialect: str = ""
    counterpart: str = ""
    analyses: tuple[MorphologicalAnalysis, ...] = ()

    def pack(self) -> str:
        analyses = " ".join(f"{lemma}/{form}" for lemma, form in self.analyses)
        return f"{self.zipf:.1f},{self.dialect},{self.counterpart},{analyses}"

    @classmethod
    def unpack(cls, packed: str) -> LexiconEntry:
        zipf, dialect, counterpart, analyses = packed.split(",")
        parsed = (MorphologicalAnalysis(*analysis.split("/")) for analysis in analyses.split())
        return cls(float(zipf), dialect, counterpart, tuple(parsed))


def format_record(table: str, key: str, value: str = "") -> str:
    """Return the trie key for a record. `table` is ``word``, ``form``, ``shape`` or ``sound``."""
    return f"{table}\t{key}\t{value}"


class Lexicon:
    """Looks words up in a memory-mapped trie, so nothing is built at start-up."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._trie = marisa_trie.Trie().mmap(str(path))
        except RuntimeError as error:
            raise ModelError(f"{path}: not a lexicon") from error
        self._read_cached_entry = lru_cache(maxsize=1 << 15)(self._read_entry)

    def get_entry(self, word: str) -> LexiconEntry | None:
        """Return the entry for `word`. Capitals match a lower-case entry, but not vice versa."""
        return self._read_cached_entry(word) if len(word) <= _MAX_WORD_CHARACTERS else None

    def get_values(self, table: str, key: str) -> list[str]:
        prefix = format_record(table, key)
        return sorted(record[len(prefix) :] for record in self._trie.keys(prefix))

    def list_words(self, min_zipf: float) -> list[str]:
        records = (key.split("\t") for key in self._trie.iterkeys("word\t"))
        return sorted(
            {word for _, word, packed in records if LexiconEntry.unpack(packed).zipf >= min_zipf}
        )

    def _read_entry(self, word: str) -> LexiconEntry | None:
        if not word or not is_word(word):
            return None
        spellings = [word.lower(), word]
        if word.isupper():
            spellings.append(word.capitalize())
        entries = (
            LexiconEntry.unpack(packed)
            for spelling in spellings
            for packed in self.get_values("word", spelling)
        )
        return max(entries, key=lambda entry: (entry.zipf > 0, bool(entry.analyses)), default=None)

    def get_zipf(self, word: str) -> float:
        entry = self.get_entry(word)
        return entry.zipf if entry else 0.0

    def is_unknown(self, token: str) -> bool:
        """Whether `token` is alphabetic, and is missing from the lexicon or has a Zipf of 0."""
        return not self.get_zipf(token) and is_word(token)

    def get_analyses(self, word: str) -> tuple[MorphologicalAnalysis, ...]:
        entry = self.get_entry(word.lower())
        return entry.analyses if entry else ()

    def get_forms(self, lemma: str, form: str) -> list[str]:
        """Return every spelling of `form`, the most frequent first: ``learned``, ``learnt``."""
        return sorted(self.get_values("form", f"{lemma}/{form}"), key=self.get_zipf, reverse=True)

    def inflect_word(self, word: str, form: str) -> str | None:
        """Return `form` of `word` in lower case, or None if it is unknown or is `word` itself."""
        lemmas = dict.fromkeys(analysis.lemma for analysis in self.get_analyses(word))
        candidates = [spellings for lemma in lemmas if (spellings := self.get_forms(lemma, form))]
        # "installing" is also a form of the rare lemma "instal", which must be skipped.
        min_zipf = (
            max((self.get_zipf(forms[0]) for forms in candidates), default=0) - _MAX_ZIPF_DIFFERENCE
        )
        spellings = next((forms for forms in candidates if self.get_zipf(forms[0]) >= min_zipf), [])
        return spellings[0] if spellings and word.lower() not in spellings else None

    def are_variants(self, word: str, other: str) -> bool:
        """Whether the two are the British and the American spelling of one word."""
        pairs = ((self.get_entry(word), other), (self.get_entry(other), word))
        return any(
            entry and entry.counterpart == counterpart.lower() for entry, counterpart in pairs
        )
