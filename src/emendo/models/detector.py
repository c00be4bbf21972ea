"""The interface of error detectors."""

from collections.abc import Sequence
from typing import Protocol

from emendo.text.pretokenized import retokenize_with_spans
from emendo.text.tokens import Sentence


class Detector(Protocol):
    def detect_errors(self, sentences: Sequence[Sentence]) -> list[list[float]]:
        """Return each token's probability of an error in it or in the gap before it."""


def detect_tokenized(detector: Detector, sentences: Sequence[Sentence]) -> list[list[float]]:
    """Detect errors in any tokenisation. A word gets its parts' maximum probability."""
    retokenized = [retokenize_with_spans(sentence) for sentence in sentences]
    batch_probabilities = detector.detect_errors([words for words, _ in retokenized])
    results = []
    for sentence, (_, spans), probabilities in zip(
        sentences, retokenized, batch_probabilities, strict=True
    ):
        word_probabilities = [0.0] * len(sentence)
        for span, probability in zip(spans, probabilities, strict=True):
            # An error in "do n't" is attributed to "do".
            word_probabilities[span[0]] = max(word_probabilities[span[0]], probability)
        results.append(word_probabilities)
    return results
