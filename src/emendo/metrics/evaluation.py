"""The result type of all metrics: per-sentence statistics and the score of their sum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Counts(NamedTuple):
    """True positives, false positives and false negatives, named as in Felice et al. 2014."""

    correct: int = 0
    unnecessary: int = 0
    missed: int = 0

    def add_counts(self, other: Counts) -> Counts:
        return Counts(
            *(count + other_count for count, other_count in zip(self, other, strict=True))
        )

    @property
    def precision(self) -> float:
        proposed = self.correct + self.unnecessary
        return 100 * self.correct / proposed if proposed else 100.0

    @property
    def recall(self) -> float:
        gold = self.correct + self.missed
        return 100 * self.correct / gold if gold else 100.0

    def compute_f_score(self, beta: float = 0.5) -> float:
        return compute_f_score(self, beta)

    def to_dict(self, beta: float = 0.5) -> dict[str, float]:
        scores = {
            "precision": self.precision,
            "recall": self.recall,
            "f": self.compute_f_score(beta),
        }
        return scores | self._asdict()


def compute_f_score(counts: Sequence[float], beta: float) -> float:
    correct, unnecessary, missed = counts
    numerator = (1 + beta * beta) * correct
    denominator = numerator + beta * beta * missed + unnecessary
    return 100 * numerator / denominator if denominator else 100.0


@dataclass(frozen=True)
class Evaluation:
    """A metric's result, with scores in [0, 100].

    `score_function` computes the score from any sum of rows of `statistics`.
    """

    signature: str
    figures: dict[str, float]
    statistics: Sequence[Sequence[float]] = field(repr=False)
    score_function: Callable[[Sequence[float]], float] = field(repr=False)
    by_type: dict[str, Counts] = field(default_factory=dict, repr=False)

    @property
    def score(self) -> float:
        return self.figures["f" if "f" in self.figures else "gleu"]

    @classmethod
    def from_counts(
        cls,
        signature: str,
        rows: Sequence[Counts],
        beta: float,
        by_type: dict[str, Counts] | None = None,
    ) -> Evaluation:
        figures = sum_counts(rows).to_dict(beta)
        return cls(
            signature, figures, rows, lambda sums: compute_f_score(sums, beta), by_type or {}
        )


def sum_counts(rows: Sequence[Counts]) -> Counts:
    return Counts(*map(sum, zip(*rows, strict=True)))


def count_by_type(outcomes: Sequence[tuple[str, str]]) -> dict[str, Counts]:
    """Return the counts for each error type, from (error type, `Counts` field name) pairs."""
    table: dict[str, Counts] = {}
    for error_type, outcome in sorted(outcomes):
        table[error_type] = table.get(error_type, Counts()).add_counts(Counts(**{outcome: 1}))
    return table


def format_signature(metric: str, **settings: object) -> str:
    """Return a string of the settings that must be equal for two scores to be comparable."""
    return "|".join([metric, *(f"{name}:{value}" for name, value in settings.items()), "version:1"])
