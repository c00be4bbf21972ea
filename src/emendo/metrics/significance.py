"""Paired significance tests for the difference between two systems' scores."""

import math
from dataclasses import dataclass

import numpy as np

from emendo.metrics.evaluation import Evaluation


@dataclass(frozen=True)
class Comparison:
    """`difference` is the first score minus the second, with 95% interval [`low`, `high`].

    Both p-values are two-sided.
    """

    difference: float
    t: float
    t_test_p: float
    bootstrap_p: float
    low: float
    high: float
    samples: int


def compare(
    first: Evaluation, second: Evaluation, *, samples: int = 1000, seed: int = 0
) -> Comparison:
    """Return the results of a paired t-test and a paired bootstrap over sentences.

    A corpus-level F-score or GLEU is not a mean of sentence scores, so the t-test uses jackknife
    pseudo-values, which measure each sentence's contribution to the difference.
    """
    first_rows, second_rows = np.array(first.statistics, float), np.array(second.statistics, float)
    sentence_count = len(first_rows)

    def compute_differences(first_sums: np.ndarray, second_sums: np.ndarray) -> np.ndarray:
        pairs = zip(first_sums.tolist(), second_sums.tolist(), strict=True)
        return np.array([first.score_function(a) - second.score_function(b) for a, b in pairs])

    (observed,) = compute_differences(first_rows.sum(0)[None], second_rows.sum(0)[None])
    leave_one_out = compute_differences(
        first_rows.sum(0) - first_rows, second_rows.sum(0) - second_rows
    )
    standard_error = float(leave_one_out.std()) * math.sqrt(sentence_count - 1)
    t = float(observed / standard_error) if standard_error > 1e-12 else 0.0
    rng = np.random.default_rng(seed)
    draws = (
        np.bincount(rng.integers(sentence_count, size=sentence_count), minlength=sentence_count)
        for _ in range(samples)
    )
    first_sums, second_sums = zip(
        *((draw @ first_rows, draw @ second_rows) for draw in draws), strict=True
    )
    resampled = compute_differences(np.array(first_sums), np.array(second_sums))
    extreme_count = int((np.abs(resampled - observed) >= abs(observed)).sum())
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return Comparison(
        difference=first.score - second.score,
        t=t,
        t_test_p=compute_t_test_p_value(t, max(sentence_count - 1, 1)),
        bootstrap_p=(extreme_count + 1) / (samples + 1),
        low=low,
        high=high,
        samples=samples,
    )


def compute_t_test_p_value(t: float, degrees_of_freedom: int) -> float:
    """Return the two-sided p-value of Student's t, by the series for integer degrees of freedom."""
    angle = math.atan(abs(t) / math.sqrt(degrees_of_freedom))
    odd = degrees_of_freedom % 2
    term, series = math.cos(angle) ** odd, 0.0
    for power in range(odd, degrees_of_freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    inside = math.sin(angle) * series
    return max(1 - (2 / math.pi * (angle + inside) if odd else inside), 0.0)
