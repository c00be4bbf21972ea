"""Synthetic errors that are learned from a corpus, both by word class and by phrase."""

import random
from collections.abc import Iterable, Sequence

from emendo.lexicon.lexicon import Lexicon
from emendo.text.tokens import Sentence
from emendo.training.pairs import SentencePair
from emendo.training.synthetic.phrase_errors import PhraseErrors
from emendo.training.synthetic.word_class_errors import WordClassErrors

# Each sentence draws its own rate, as a multiple of a learner's, because errors come in
# clusters: one error in a sentence raises the probability of another.
LEARNER_RATES = (0.4, 1.0, 1.4, 1.8, 2.4)

# Word-class patterns are mostly grammatical errors, whereas phrase patterns are often stylistic.
_PHRASE_RATE_FACTOR = 0.72
_CLASS_RATE_FACTOR = 1.3


class CorpusErrors:
    def __init__(self, pairs: Sequence[SentencePair], lexicon: Lexicon) -> None:
        self._class_errors = WordClassErrors(pairs, lexicon)
        self._phrase_errors = PhraseErrors(pairs, lexicon)

    def corrupt_sentence(self, sentence: Sentence, rng: random.Random, *, rate: float) -> Sentence:
        """Return the sentence with errors, at about `rate` times a learner's frequency."""
        source = self._class_errors.corrupt_sentence(sentence, rng, rate=rate * _CLASS_RATE_FACTOR)
        return self._phrase_errors.corrupt_sentence(source, rng, rate=rate * _PHRASE_RATE_FACTOR)

    def generate_pairs(
        self, sentences: Iterable[Sentence], rng: random.Random, rates: Sequence[float]
    ) -> list[SentencePair]:
        """Return a pair for each sentence, which draws its own rate from `rates`."""
        return [
            SentencePair(self.corrupt_sentence(target, rng, rate=rng.choice(rates)), target)
            for target in sentences
        ]
