"""Re-ranking by an error detector (Yannakoudakis et al. 2017, section 5.1)."""

import math
from collections.abc import Mapping, Sequence
from statistics import pstdev

from rapidfuzz.distance import Levenshtein

from emendo.edits.alignment import align_tokens
from emendo.edits.hypothesis import NBest
from emendo.edits.labels import compute_token_labels
from emendo.models.detector import Detector
from emendo.pipeline.rankers.linear import Features, rank_hypotheses

PUBLISHED_WEIGHTS = {
    "sentence_probability": 1.5,
    "levenshtein": 1.0,
    "true_false_positives": 1.0,
    "system": 1.0,
}


class Reranker:
    def __init__(
        self, detector: Detector, weights: Mapping[str, float] = PUBLISHED_WEIGHTS
    ) -> None:
        self._detector = detector
        self._weights = weights

    def __call__(self, batch: Sequence[NBest]) -> list[NBest]:
        return rank_hypotheses(batch, self.extract_features, self._weights)

    def extract_features(self, nbest: NBest) -> list[Features]:
        """Return the paper's features. docs/yannakoudakis2017.md covers division by 0."""
        source = nbest.sentence
        sentences = [nbest.get_corrected(hypothesis) for hypothesis in nbest.hypotheses]
        distinct = list(dict.fromkeys([source, *sentences]))
        error_probabilities = dict(
            zip(distinct, self._detector.detect_errors(distinct), strict=True)
        )
        flagged = [probability > 0.5 for probability in error_probabilities[source]]
        rows = []
        system_scores = _standardize_scores([hypothesis.score for hypothesis in nbest.hypotheses])
        for sentence, system_score in zip(sentences, system_scores, strict=True):
            changed = compute_token_labels(len(source), align_tokens(source, sentence))
            true_positive_count = sum(a and b for a, b in zip(changed, flagged, strict=True))
            rows.append(
                {
                    "sentence_probability": compute_sentence_log_probability(
                        error_probabilities[sentence]
                    )
                    if sentence
                    else -1e3,
                    "levenshtein": 1 / max(Levenshtein.distance(changed, flagged), 0.5),
                    "true_false_positives": true_positive_count
                    / (sum(changed) - true_positive_count + 1),
                    "system": system_score,
                }
            )
        return rows


def _standardize_scores(scores: list[float]) -> list[float]:
    """Return each score's difference from the first, in standard deviations.

    This makes the feature independent of a system's scale. Ranks replace scores that are not
    descending, finite and distinct.
    """
    is_descending = scores == sorted(scores, reverse=True) and 0 < scores[0] - scores[-1] < math.inf
    if not is_descending:
        scores = [-rank for rank in range(len(scores))]
    deviation = pstdev(scores) or 1.0
    return [(score - scores[0]) / deviation for score in scores]


def compute_sentence_log_probability(error_probabilities: Sequence[float]) -> float:
    """Return the log probability that every token is correct."""
    return sum(math.log(max(1 - probability, 1e-6)) for probability in error_probabilities)
