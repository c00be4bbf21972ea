"""Ranking by a weighted sum of features."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from emendo.edits.hypothesis import Hypothesis, NBest

Features = dict[str, float]


def compute_weighted_sum(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def compute_probability(features: Features, weights: Mapping[str, float]) -> float:
    """Return the sigmoid of the weighted sum."""
    return (1 + math.tanh(compute_weighted_sum(features, weights) / 2)) / 2


def rank_hypotheses(
    batch: Sequence[NBest],
    extract_features: Callable[[NBest], Sequence[Features]],
    weights: Mapping[str, float],
) -> list[NBest]:
    """Sort each n-best list by score. No features are extracted for a single hypothesis."""
    return [
        _rank_nbest(nbest, extract_features(nbest), weights) if len(nbest.hypotheses) > 1 else nbest
        for nbest in batch
    ]


def _rank_nbest(nbest: NBest, features: Sequence[Features], weights: Mapping[str, float]) -> NBest:
    """Return `nbest` with new features and scores, in a stable sort by descending score."""
    hypotheses = [
        Hypothesis(hypothesis.edits, compute_weighted_sum(row, weights), row)
        for hypothesis, row in zip(nbest.hypotheses, features, strict=True)
    ]
    return replace(nbest, hypotheses=sorted(hypotheses, key=lambda hypothesis: -hypothesis.score))
