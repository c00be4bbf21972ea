"""Tunes a linear model's weights to maximize the dev score of its top-ranked hypotheses."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from emendo.edits.hypothesis import Hypothesis, NBest
from emendo.metrics.evaluation import Counts, compute_f_score
from emendo.pipeline.rankers.linear import Features
from emendo.training.tuning.dev_set import DevSet

PAPER_GRID = [step / 10 for step in range(21)]
"""The values that Yannakoudakis et al. 2017 tried for each weight."""

_SWEEP_COUNT = 4
_RESTART_COUNT = 3
_GRID_RESTART_COUNT = 30
_STEP_SIZES = [
    sign * size for size in (0.03, 0.08, 0.15, 0.3, 0.5, 0.8, 1.3, 2.0) for sign in (-1, 1)
]


class HypothesisPool:
    """Every hypothesis seen for each sentence of a dev set, with its features and its counts."""

    def __init__(self, dev: DevSet) -> None:
        self._dev = dev
        self._rows: list[dict[tuple[float, ...], Counts]] = [{} for _ in dev.sentences]
        self._names: list[str] = []

    def add_hypotheses(
        self, index: int, hypotheses: Sequence[Hypothesis], features: Sequence[Features]
    ) -> None:
        self._names = list(features[0])
        for hypothesis, hypothesis_features in zip(hypotheses, features, strict=True):
            self._rows[index].setdefault(
                tuple(hypothesis_features.values()), self._dev.get_counts(index, hypothesis.edits)
            )

    def fit_weights(
        self,
        initial_weights: Mapping[str, float],
        *,
        fixed_feature: str = "",
        grid: Sequence[float] = (),
    ) -> dict[str, float]:
        """Return weights that maximize F0.5, by coordinate ascent with random restarts.

        The search is over `grid`, or else over steps from the current weights. Only weight ratios
        matter, so `fixed_feature` is held constant. Without a grid, the result is the mean over the
        restarts, which generalizes better than the best one.
        """
        features, counts = self._build_arrays()
        free_columns = [column for column, name in enumerate(self._names) if name != fixed_feature]
        feature_deviations = np.nanmean(np.nanstd(features, axis=1), axis=0) + 1e-9
        initial_vector = np.array([initial_weights[name] for name in self._names])
        units = np.abs(initial_vector * feature_deviations).max() / feature_deviations
        padding = np.where(np.isnan(features[..., 0]), -np.inf, 0)
        features, sentences = np.nan_to_num(features), np.arange(len(features))

        def compute_objective(scores: NDArray[np.float64]) -> float:
            return compute_f_score(counts[sentences, scores.argmax(1)].sum(0).tolist(), 0.5)

        rng = np.random.default_rng(0)
        solutions = []
        for restart in range(_GRID_RESTART_COUNT if grid else _RESTART_COUNT):
            weights = initial_vector.copy()
            if restart and grid:
                weights[free_columns] = rng.choice(grid, len(free_columns))
            elif restart:
                weights[free_columns] += (
                    rng.normal(0, 0.05, len(free_columns)) * units[free_columns]
                )
            for column in np.concatenate(
                [rng.permutation(free_columns) for _ in range(_SWEEP_COUNT)]
            ):
                scores = features @ weights + padding
                steps = [value - weights[column] for value in grid] or [
                    x * units[column] for x in _STEP_SIZES
                ]
                steps = sorted([np.float64(0), *steps], key=abs)
                objectives = [
                    compute_objective(scores + step * features[..., column]) for step in steps
                ]
                weights[column] += steps[objectives.index(max(objectives))]
            solutions.append(weights)
        best = (
            max(solutions, key=lambda solution: compute_objective(features @ solution + padding))
            if grid
            else np.mean(solutions, 0)
        )
        return dict(initial_weights) | dict(zip(self._names, best.round(4).tolist(), strict=True))

    def _build_arrays(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        shape = len(self._rows), max(map(len, self._rows))
        features, counts = (
            np.full((*shape, len(self._names)), np.nan),
            np.zeros((*shape, 3), np.int64),
        )
        for index, rows in enumerate(self._rows):
            features[index, : len(rows)], counts[index, : len(rows)] = (
                list(rows),
                list(rows.values()),
            )
        return features, counts


def tune_ranker(
    dev: DevSet,
    lists: Sequence[NBest],
    features: Sequence[Sequence[Features]],
    initial_weights: Mapping[str, float],
    *,
    fixed_feature: str = "",
    grid: Sequence[float] = (),
) -> dict[str, float]:
    """Return the weights for re-ranking `lists`, given each hypothesis's `features`."""
    pool = HypothesisPool(dev)
    for index, (nbest, nbest_features) in enumerate(zip(lists, features, strict=True)):
        pool.add_hypotheses(index, nbest.hypotheses, nbest_features)
    return pool.fit_weights(initial_weights, fixed_feature=fixed_feature, grid=grid)
