"""L2-regularized logistic regression that predicts whether an edit is correct."""

from collections.abc import Mapping, Sequence

import numpy as np

from emendo.pipeline.rankers.linear import Features

_L2_PENALTY = 4.0
_NEWTON_STEPS = 12

LabelledFeatures = tuple[Features, float]
"""An edit's features, and the fraction of annotators who make that edit."""


def fit_logistic(
    examples: Sequence[LabelledFeatures], prior: Mapping[str, float]
) -> dict[str, float]:
    """Return the weights fitted by Newton's method, regularized towards `prior`."""
    names = sorted({name for features, _ in examples for name in features} | set(prior))
    columns = {name: column for column, name in enumerate(names)}
    x = np.zeros((len(examples), len(names)))
    for row, (features, _) in zip(x, examples, strict=True):
        row[[columns[name] for name in features]] = list(features.values())
    labels = np.array([label for _, label in examples])
    prior_weights = np.array([prior.get(name, 0.0) for name in names])
    weights = np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        p = (1 + np.tanh(x @ weights / 2)) / 2
        hessian = (x.T * p * (1 - p)) @ x + _L2_PENALTY * np.eye(len(names))
        weights -= np.linalg.solve(
            hessian, x.T @ (p - labels) + _L2_PENALTY * (weights - prior_weights)
        )
    return dict(zip(names, weights.round(4).tolist(), strict=True))
