"""An n-gram language model in an ARPA file, queried through KenLM."""

import math
from collections.abc import Hashable, Sequence
from pathlib import Path

from emendo.runtime.errors import MissingExtraError, ModelError
from emendo.text.tokens import Sentence

_LN_10 = math.log(10)


class NgramModel:
    """A state encodes the part of the history that can affect later probabilities."""

    def __init__(self, path: Path) -> None:
        try:
            import kenlm
        except ImportError as error:
            raise MissingExtraError("An n-gram language model", "smt") from error
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        try:
            self._model = kenlm.Model(str(path), config)
        except OSError as error:
            raise ModelError(f"{path}: not an ARPA language model of order 2 to 6") from error
        self._create_state = kenlm.State
        self._score_word = self._model.BaseScore
        self.start_state: Hashable = kenlm.State()
        self._model.BeginSentenceWrite(self.start_state)

    def advance_state(self, state: Hashable, words: Sentence) -> tuple[float, Hashable]:
        """Return the log probability of `words` after `state`, and the resulting state."""
        total = 0.0
        for word in words:
            next_state = self._create_state()
            total += self._score_word(state, word, next_state)
            state = next_state
        return total * _LN_10, state

    def score_sentence_end(self, state: Hashable) -> float:
        return self.advance_state(state, ("</s>",))[0]

    def score_without_context(self, words: Sentence) -> float:
        return self.advance_state(self._create_state(), words)[0]

    def compute_log_probabilities(self, sentences: Sequence[Sentence]) -> list[float]:
        return [
            self.advance_state(self.start_state, (*sentence, "</s>"))[0] for sentence in sentences
        ]
