"""The interface of language models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from emendo.text.tokens import Sentence

ARPA_FILE = "lm.arpa"


class LanguageModel(Protocol):
    def compute_log_probabilities(self, sentences: Sequence[Sentence]) -> list[float]:
        """Return natural-log probabilities. `sentences` are variants of one sentence."""


def open_language_model(directory: Path) -> LanguageModel:
    if (directory / ARPA_FILE).exists():
        from emendo.models.ngram import NgramModel

        return NgramModel(directory / ARPA_FILE)
    from emendo.models.causal import CausalModel

    return CausalModel(directory)
