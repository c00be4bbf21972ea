"""The ``patterns`` stage: errors that the lexicon identifies with no network."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import OSA

from emendo.edits.edit import Edit
from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.spelling import Speller
from emendo.pipeline.proposers.articles import find_article_edits
from emendo.pipeline.proposers.proposer import Proposal
from emendo.text.tokens import Sentence
from emendo.text.word_lists import DETERMINERS, FUNCTION_WORDS, MODALS

_STAGE = "patterns"
_CERTAIN_CONFIDENCE = 0.9
# A pattern with rare exceptions is shown, and `fix` leaves it to the tagger.
_LIKELY_CONFIDENCE = 0.5
_AUXILIARY_ADVERBS = frozenset("not never already just also yet ever always really".split())
_PERFECT_AUXILIARIES = frozenset("has have 've hasn't haven't hadn't".split())
# Each can start a clause that ends in a main verb "have": "all that I have went to him".
_CLAUSE_MARKERS = frozenset("all what whatever everything anything that which".split())
# Repeating a word of these forms adds emphasis: "a long long time".
_EMPHATIC_FORMS = frozenset({"JJ", "JJR", "RB"})
_NEVER_REPEATED_WORDS = frozenset("the an and my your our their its".split())
_MIN_REPEATED_LENGTH = 5
_MIN_TYPO_LENGTH = 7
_MIN_TYPO_TARGET_ZIPF = 3.5


class PatternProposer:
    """Abstains wherever a pattern has a common correct reading."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._speller = Speller(lexicon)

    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        return [
            Proposal.from_edits(
                sentence, self._find_edits(sentence), threshold=0.4, nbest_size=nbest_size
            )
            for sentence in sentences
        ]

    def _find_edits(self, sentence: Sentence) -> list[Edit]:
        return [
            *find_article_edits(sentence, self._lexicon),
            *self._find_auxiliary_edits(sentence),
            *self._find_repetitions(sentence),
            *self._find_typos(sentence),
        ]

    def _find_auxiliary_edits(self, sentence: Sentence) -> Iterator[Edit]:
        """Yield "should of gone" -> "should have gone", and "has went" -> "has gone"."""
        for index, word in enumerate(sentence):
            if word not in MODALS and word not in _PERFECT_AUXILIARIES:
                continue
            if index and sentence[index - 1].lower() in DETERMINERS - {"this", "that"}:
                continue  # the might of armed forces
            following = _skip_adverbs(sentence, index + 1)
            if word in MODALS and sentence[following : following + 1] == ("of",):
                verb = sentence[_skip_adverbs(sentence, following + 1) :][:1]
                if verb and self._get_forms(verb[0]) & {"VBN", "VBD"}:
                    yield Edit(following, following + 1, ("have",), _STAGE, _CERTAIN_CONFIDENCE)
            elif word not in MODALS and following < len(sentence):
                verb_form = sentence[following]
                is_simple_past = verb_form not in FUNCTION_WORDS and self._get_forms(verb_form) == {
                    "VBD"
                }
                is_main_clause = _CLAUSE_MARKERS.isdisjoint(map(str.lower, sentence[:index]))
                participle = is_simple_past and self._lexicon.inflect_word(verb_form, "VBN")
                if participle and is_main_clause and verb_form != "got":
                    yield Edit(following, following + 1, (participle,), _STAGE, _LIKELY_CONFIDENCE)

    def _find_repetitions(self, sentence: Sentence) -> Iterator[Edit]:
        """Yield the second of two equal words. The tagger decides on other short ones."""
        for index, (previous, word) in enumerate(pairwise(sentence), 1):
            if word != previous or "-" in sentence[max(index - 2, 0) : index + 2]:
                continue
            is_long_word = len(word) >= _MIN_REPEATED_LENGTH and word not in FUNCTION_WORDS
            forms = self._get_forms(word) if is_long_word else set()
            if word in _NEVER_REPEATED_WORDS or (forms and forms.isdisjoint(_EMPHATIC_FORMS)):
                yield Edit(index, index + 1, (), _STAGE, _CERTAIN_CONFIDENCE)

    def _find_typos(self, sentence: Sentence) -> Iterator[Edit]:
        """Yield long non-words that are one interior keystroke from exactly one common word."""
        lexicon = self._lexicon
        for index, word in enumerate(sentence):
            is_long_word = len(word) >= _MIN_TYPO_LENGTH and word.isascii() and word.isalpha()
            if not (is_long_word and word.islower()) or lexicon.get_entry(word):
                continue
            neighbours = [
                candidate
                for candidate in self._speller.find_candidates(word)
                if OSA.distance(word, candidate) == 1
            ]
            # A different prefix, suffix or spacing suggests a technical term, not a typo.
            if len(neighbours) == 1 and (target := neighbours[0]).isalpha():
                is_interior = word[:2] == target[:2] and word[-2:] == target[-2:]
                if is_interior and lexicon.get_zipf(target) >= _MIN_TYPO_TARGET_ZIPF:
                    yield Edit(index, index + 1, (target,), _STAGE, _LIKELY_CONFIDENCE)

    def _get_forms(self, word: str) -> set[str]:
        analyses = self._lexicon.get_analyses(word) if word.islower() else ()
        return {analysis.form for analysis in analyses}


def _skip_adverbs(sentence: Sentence, index: int) -> int:
    while index < len(sentence) and sentence[index] in _AUXILIARY_ADVERBS:
        index += 1
    return index
