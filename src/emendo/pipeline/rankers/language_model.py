"""Language-model ranking (Felice et al. 2014, section 2.4)."""

from collections.abc import Mapping, Sequence

from emendo.edits.hypothesis import NBest
from emendo.models.language_model import LanguageModel
from emendo.pipeline.rankers.linear import Features, rank_hypotheses

PUBLISHED_WEIGHTS = {"lm": 1.0, "system": 0.0, "words": 0.0, "edits": 0.0}
"""Only the language model has weight. Tuning also weights the previous score, length and edits."""


class LanguageModelRanker:
    def __init__(
        self,
        lm: LanguageModel,
        weights: Mapping[str, float] = PUBLISHED_WEIGHTS,
        *,
        normalize: bool = False,
    ) -> None:
        self._lm = lm
        self._weights = weights
        self._normalize = normalize

    def __call__(self, batch: Sequence[NBest]) -> list[NBest]:
        return rank_hypotheses(batch, self.extract_features, self._weights)

    def extract_features(self, nbest: NBest) -> list[Features]:
        """Return each hypothesis's features. `system` and `edits` are 0 if it had none before."""
        sentences = [nbest.get_corrected(hypothesis) for hypothesis in nbest.hypotheses]
        return [
            {
                "lm": probability / (len(sentence) + 1) if self._normalize else probability,
                "system": hypothesis.score if hypothesis.features else 0.0,
                "words": len(sentence),
                "edits": len(hypothesis.edits) if hypothesis.features else 0,
            }
            for hypothesis, sentence, probability in zip(
                nbest.hypotheses,
                sentences,
                self._lm.compute_log_probabilities(sentences),
                strict=True,
            )
        ]
