"""Applies error rules to a sentence. One rule is sampled per token, subject to its condition."""

import random
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from emendo.text.casing import capitalize, match_case
from emendo.text.tokens import Sentence

type Condition = Callable[[Sentence, int], bool]


class Corruption(NamedTuple):
    """Replaces `length` tokens, from the token that it was listed for, with `tokens`.

    `probability` is per occurrence at a rate of 1, where `condition(sentence, index)` holds.
    `tokens` may be a function of the sentence, the index and the random number generator.
    """

    probability: float
    tokens: Sentence | Callable[[Sentence, int, random.Random], Sentence]
    condition: Condition | None = None
    length: int = 1


class RuleErrors:
    """`list_corruptions` returns the corruptions that can begin at a token."""

    def __init__(self, list_corruptions: Callable[[str], Iterable[Corruption]]) -> None:
        @cache
        def tabulate_corruptions(token: str) -> tuple[float, list[Corruption]]:
            corruptions = list(list_corruptions(token))
            return sum(corruption.probability for corruption in corruptions), corruptions

        self._tabulate_corruptions = tabulate_corruptions

    def corrupt_sentence(self, sentence: Sentence, rng: random.Random, *, rate: float) -> Sentence:
        """Return the sentence with errors. Each rule's probability is multiplied by `rate`."""
        output: list[str] = []
        index = 0
        while index < len(sentence):
            length, tokens = self._sample_tokens(sentence, index, rng, rate)
            if not index and not tokens and length < len(sentence):  # The cat -> Cat
                length, tokens = length + 1, (capitalize(sentence[length]),)
            output += tokens
            index += length
        return tuple(output) or sentence

    def _sample_tokens(
        self, sentence: Sentence, index: int, rng: random.Random, rate: float
    ) -> tuple[int, Sentence]:
        token, random_value = sentence[index], rng.random() / rate
        total_probability, corruptions = self._tabulate_corruptions(token)
        if random_value >= total_probability:
            return 1, (token,)
        for probability, tokens, condition, length in corruptions:
            if index + length > len(sentence) or (condition and not condition(sentence, index)):
                continue
            if (random_value := random_value - probability) >= 0:
                continue
            if callable(tokens):
                return length, tokens(sentence, index, rng)
            return length, (match_case(tokens[0], reference=token), *tokens[1:]) if tokens else ()
        return 1, (token,)


def follows(words: Iterable[str], *, max_distance: int = 1) -> Condition:
    """Return a condition: one of `words` is among the `max_distance` preceding tokens."""
    expected = frozenset(words)
    return lambda sentence, index: any(
        token.lower() in expected for token in sentence[max(index - max_distance, 0) : index]
    )


def precedes(words: Iterable[str]) -> Condition:
    """Return a condition: the next token is one of `words`."""
    expected = frozenset(words)
    return lambda sentence, index: index + 1 < len(sentence) and sentence[index + 1] in expected
