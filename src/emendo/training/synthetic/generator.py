"""Mixes all the synthetic error generators, in proportions set by a writer profile."""

import random
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum

from emendo.lexicon.lexicon import Lexicon
from emendo.text.tokens import Sentence
from emendo.training.pairs import SentencePair
from emendo.training.synthetic.corpus_errors import CorpusErrors
from emendo.training.synthetic.fluent import add_contractions, build_fluent_errors
from emendo.training.synthetic.learner_errors import LearnerErrorRules
from emendo.training.synthetic.rule_errors import RuleErrors


class Profile(StrEnum):
    LEARNER = "learner"
    LIGHT = "light"  # Fewer of a learner's errors, for text that has some already.
    NATIVE = "native"  # Mostly correct, with a fluent writer's errors.
    FLUENT = "fluent"  # Only a fluent writer's errors, in about half of the sentences.


# Each sentence draws its own rate, as a multiple of a learner's, because errors come in clusters.
LEARNER_RATES = {
    Profile.LEARNER: (0.4, 0.8, 1.0, 1.4, 1.8, 2.4),
    Profile.LIGHT: (0.15, 0.4, 0.8),
    Profile.NATIVE: (0.3, 0.6),
    Profile.FLUENT: (0.0,),
}
_NATIVE_LEARNER_FRACTION, _NATIVE_FLUENT_FRACTION = 0.12, 0.33
_FLUENT_RATE_FOR_LEARNERS = 0.22
_REVERSE_TAGGER_FRACTION = 0.55
# A corpus with fewer sentences than this has sparse patterns, so the rules get a larger fraction.
_LARGE_CORPUS_SIZE = 20_000
# The rules make fewer errors than a learner does, so their rate is multiplied by this.
_RULE_RATE_FACTOR = 1.5


class ErrorGenerator:
    """Learns learners' errors from `pairs`. `misspellings` maps words to attested misspellings."""

    def __init__(
        self,
        pairs: Sequence[SentencePair],
        lexicon: Lexicon,
        misspellings: Mapping[str, Sequence[str]],
    ) -> None:
        self._corpus_errors = CorpusErrors(pairs, lexicon)
        self._rule_errors = RuleErrors(LearnerErrorRules(lexicon).list_corruptions)
        self._fluent_errors = build_fluent_errors(lexicon, misspellings)
        self._rule_fraction = 0.25 if len(pairs) >= _LARGE_CORPUS_SIZE else 0.85

    def generate_pair(
        self,
        sentence: Sentence,
        profile: Profile,
        rng: random.Random,
        apply_reverse_tags: Callable[[], Sentence] | None = None,
    ) -> SentencePair:
        """`apply_reverse_tags` returns `sentence` with the errors that a reverse tagger sampled."""
        random_value = rng.random()
        if profile is Profile.FLUENT or (
            profile is Profile.NATIVE and random_value >= _NATIVE_LEARNER_FRACTION
        ):
            target = add_contractions(sentence, rng)
            if profile is Profile.NATIVE and random_value < 1 - _NATIVE_FLUENT_FRACTION:
                return SentencePair(target, target)
            return SentencePair(self._fluent_errors.corrupt_sentence(target, rng, rate=1.0), target)
        rate = rng.choice(LEARNER_RATES[profile])
        if apply_reverse_tags and rng.random() < _REVERSE_TAGGER_FRACTION:
            source = apply_reverse_tags()
        elif rng.random() < self._rule_fraction:
            source = self._rule_errors.corrupt_sentence(
                sentence, rng, rate=rate * _RULE_RATE_FACTOR
            )
        else:
            source = self._corpus_errors.generate_pairs([sentence], rng, [rate])[0].source
            # A corpus of chat messages omits most final full stops, which essays seldom do.
            if source[-1:] == sentence[-2:-1] != sentence[-1:]:
                source += sentence[-1:]
        fluent_rate = rate * _FLUENT_RATE_FOR_LEARNERS
        return SentencePair(
            self._fluent_errors.corrupt_sentence(source, rng, rate=fluent_rate), sentence
        )
