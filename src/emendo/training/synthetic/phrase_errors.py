"""Synthetic errors from a corpus's phrase substitutions, and from rules for word forms."""

import random
import string
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from emendo.edits.alignment import align_tokens
from emendo.edits.edit import Edit, group_adjacent_edits, join_edits
from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.morphology import find_derivations
from emendo.text.casing import capitalize, match_case
from emendo.text.tokens import Sentence
from emendo.training.pairs import UNCORRECTED, SentencePair, sample_sentences

_MAX_PHRASE_TOKENS = 3
# Added to a phrase's count, so that one error in two occurrences does not give a rate of 0.5.
_SMOOTHING = 8
_MAX_ERROR_PROBABILITY = 0.5
# The probability of replacing each word form with another, independent of the lemma.
_INFLECTION_RATES = {
    "NN": {"NNS": 0.012},
    "NNS": {"NN": 0.05},
    "VB": {"VBZ": 0.012, "VBG": 0.012, "VBD": 0.010},
    "VBZ": {"VB": 0.07, "VBG": 0.005, "VBD": 0.005},
    "VBD": {"VB": 0.035, "VBZ": 0.006, "VBG": 0.004, "VBN": 0.006},
    "VBN": {"VB": 0.035, "VBG": 0.008, "VBD": 0.015},
    "VBG": {"VB": 0.04, "VBD": 0.008},
    "JJR": {"JJ": 0.02, "JJS": 0.01},
    "JJS": {"JJ": 0.02, "JJR": 0.02},
}
_MISSPELLING_RATE = 0.008
_DERIVATION_RATE = 0.007
_TYPO_RATE = 0.0006
_SOUND_ALIKE = (
    "ie/ei ei/ie a/e e/a e/i i/e o/u u/o ou/o ea/e ee/ea y/i i/y c/s s/c c/k ph/f th/t sh/ch"
    " tion/sion ence/ance ance/ence ent/ant ant/ent able/ible ful/full ous/us ied/yed ies/ys"
).split()


class PhraseErrors:
    """Generates errors from the corpus frequency of each target-to-source phrase substitution.

    Each phrase is counted alone and with one neighbouring word, which captures the context of
    inserted and omitted words. Rules by word form cover rare words.
    """

    def __init__(self, pairs: Sequence[SentencePair], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._get_word_errors = cache(self._list_word_errors)
        error_counts: defaultdict[Sentence, Counter[Sentence]] = defaultdict(Counter)
        for source, target in pairs:
            for target_phrase, source_phrase in _extract_patterns(source, target):
                error_counts[target_phrase][source_phrase] += 1
        phrase_counts = Counter(
            phrase
            for _, target in pairs
            for start in range(len(target))
            for end in range(start + 1, min(start + _MAX_PHRASE_TOKENS, len(target)) + 1)
            if (phrase := target[start:end]) in error_counts
        )
        self._patterns = {
            target_phrase: [
                (
                    count
                    / (phrase_counts[target_phrase] + _SMOOTHING)
                    * (0.6 if len(target_phrase) == 1 else 0.3),
                    source_phrase,
                )
                for source_phrase, count in source_counts.items()
            ]
            for target_phrase, source_counts in error_counts.items()
        }

    def corrupt_sentence(
        self, sentence: Sentence, rng: random.Random, *, rate: float = 1.0
    ) -> Sentence:
        """Return the sentence with errors, at about `rate` times a learner's frequency."""
        words: list[str] = []
        index = 0
        while index < len(sentence):
            consumed_count, replacement = self._sample_replacement(sentence, index, rng, rate)
            if not index and not replacement and len(sentence) > consumed_count:  # The cat -> Cat
                consumed_count, replacement = (
                    consumed_count + 1,
                    (capitalize(sentence[consumed_count]),),
                )
            words += replacement
            index += consumed_count
        return tuple(words) or sentence

    def _sample_replacement(
        self, sentence: Sentence, index: int, rng: random.Random, rate: float
    ) -> tuple[int, Sentence]:
        word = sentence[index]
        random_value = rng.random()
        if random_value > _MAX_ERROR_PROBABILITY:
            return 1, (word,)
        random_value /= rate
        for length in range(1, min(_MAX_PHRASE_TOKENS, len(sentence) - index) + 1):
            for probability, source_phrase in self._patterns.get(
                sentence[index : index + length], ()
            ):
                if (random_value := random_value - probability) < 0:
                    return length, source_phrase
        for probability, generate_tokens in self._get_word_errors(word):
            if (random_value := random_value - probability) < 0:
                return 1, generate_tokens(rng)
        following = sentence[index + 1 : index + 2]
        if index and following and word.isalpha() and following[0].isalpha():
            if random_value < 2 * _TYPO_RATE:
                return 2, (following[0], word)
            if random_value < 2.5 * _TYPO_RATE:
                return 2, (word + following[0],)
        return 1, (word,)

    def _list_word_errors(
        self, word: str
    ) -> list[tuple[float, Callable[[random.Random], Sentence]]]:
        lexicon = self._lexicon
        if not word.isalpha() or not word.isascii() or lexicon.is_unknown(word):
            return []
        fixed: list[tuple[float, Sentence]] = [
            (_TYPO_RATE * (3 if len(word) <= 3 else 0.3), (word, word.lower()))
        ]
        if word.istitle():
            fixed.append((0.008, (word.lower(),)))
        elif len(word) > 3:
            fixed.append((0.002, (capitalize(word),)))
        is_name = lexicon.is_unknown(word.lower())
        if not is_name:
            fixed += (
                (probability, (match_case(other_form, reference=word),))
                for probability, other_form in self._list_other_forms(word)
            )
        choices: list[tuple[float, Callable[[random.Random], Sentence]]] = [
            (probability, lambda _, replacement=replacement: replacement)  # type: ignore[misc]
            for probability, replacement in fixed
        ]
        if len(word) > 2 and not is_name:
            rate = _MISSPELLING_RATE * min(len(word), 9) / 6
            choices.append((rate, lambda rng: (misspell_word(word, rng),)))
        return choices

    def _list_other_forms(self, word: str) -> Iterable[tuple[float, str]]:
        analyses = self._lexicon.get_analyses(word)
        if len(word) < 3:
            return
        for rank, (lemma, form) in enumerate(analyses[:2]):
            weight = 0.4 if rank else 1.0
            for other_form, rate in _INFLECTION_RATES.get(form, {}).items():
                if inflected := self._lexicon.inflect_word(word, other_form):
                    yield rate * weight, inflected
            suffix = {"VBD": "ed", "VBN": "ed", "NNS": "s"}.get(form)
            regular = lemma.removesuffix(suffix[:-1]) + suffix if suffix else ""
            if regular and self._lexicon.is_unknown(regular):  # writed, childs, informations
                yield 0.006 * weight, regular
        if analyses and len(word) > 3:
            derivations = find_derivations(self._lexicon, word)
            weights = [4 ** self._lexicon.get_zipf(derivation) for derivation in derivations]
            for derivation, weight in zip(derivations, weights, strict=True):
                yield _DERIVATION_RATE * weight / sum(weights), derivation


def generate_synthetic_pairs(
    pairs: Sequence[SentencePair],
    text: Sequence[Path],
    word_count: int,
    lexicon: Lexicon,
    *,
    seed: int = 0,
) -> list[SentencePair]:
    """Return about `word_count` tokens of `text`, with errors like those of `pairs`."""
    rng, errors = random.Random(seed), PhraseErrors(pairs, lexicon)
    return [
        SentencePair(errors.corrupt_sentence(sentence, rng), sentence)
        for sentence in sample_sentences(text, word_count, rng)
    ]


def _extract_patterns(source: Sentence, target: Sentence) -> Iterable[tuple[Sentence, Sentence]]:
    """Yield each correction's target and source phrase, alone and with each neighbour."""
    for run in group_adjacent_edits(align_tokens(source, target)):
        edit: Edit = join_edits(source, run)
        target_phrase, source_phrase = edit.replacement, edit.get_original(source)
        if UNCORRECTED in target_phrase or len(source_phrase) > _MAX_PHRASE_TOKENS:
            continue
        before, after = source[: edit.start][-1:], source[edit.end :][:1]
        contexts = {((), ()), (before, ()), ((), after)}
        for left_context, right_context in sorted(contexts):
            if (
                0
                < len(phrase := left_context + target_phrase + right_context)
                <= _MAX_PHRASE_TOKENS
            ):
                yield phrase, left_context + source_phrase + right_context


def misspell_word(word: str, rng: random.Random) -> str:
    index = rng.randrange(1, len(word))
    swaps = [pair.split("/") for pair in _SOUND_ALIKE if pair.split("/")[0] in word[1:]]
    doubles = [index for index in range(1, len(word)) if word[index] == word[index - 1]]
    random_value = rng.random()
    if random_value < 0.2 and doubles:
        index = rng.choice(doubles)
        return word[:index] + word[index + 1 :]
    if random_value < 0.4 and swaps:
        old, new = rng.choice(swaps)
        return word[0] + new.join(word[1:].rsplit(old, 1))
    letter = rng.choice(string.ascii_lowercase + "aeiou" * 3)
    return rng.choice(
        (
            word[:index] + word[index + 1 :],
            word[:index] + word[index + 1 :],
            word[:index] + word[index] + word[index:],
            word[:index] + letter + word[index:],
            word[:index] + letter + word[index + 1 :],
            word[:index] + word[index + 1 : index + 2] + word[index] + word[index + 2 :],
        )
    )
