"""Token-level error detection (Rei and Yannakoudakis 2016)."""

from collections import Counter
from collections.abc import Sequence

from emendo.metrics.evaluation import Counts, Evaluation, format_signature


def score_detection(
    hypotheses: Sequence[Sequence[bool]],
    gold: Sequence[Sequence[bool | None]],
    *,
    beta: float = 0.5,
) -> Evaluation:
    """Return the token-level scores. True labels an error, and gold labels of None are skipped."""
    rows = []
    for predicted_labels, gold_labels in zip(hypotheses, gold, strict=True):
        pairs = Counter(zip(predicted_labels, gold_labels, strict=True))
        rows.append(Counts(pairs[True, True], pairs[True, False], pairs[False, True]))
    return Evaluation.from_counts(format_signature("detection", beta=beta), rows, beta)
