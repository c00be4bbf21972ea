"""Candidate generation (Felice et al. 2014, section 2.3): every compatible set of edits."""

import math
from collections.abc import Iterable

from emendo.edits.edit import Edit, apply_edits
from emendo.edits.hypothesis import Hypothesis
from emendo.text.tokens import Sentence

MAX_CANDIDATES = 128


def combine_edits(
    sentence: Sentence, edits: Iterable[Edit], *, threshold: float, max_count: int = MAX_CANDIDATES
) -> list[Hypothesis]:
    """Return up to `max_count` distinct hypotheses from a beam search, the best first.

    Each edit adds its log-odds, minus those of `threshold`, to the score.
    """
    beam = [Hypothesis()]
    # In order of their ends, an edit can conflict only with the last two of a hypothesis.
    for edit in sorted(
        deduplicate_edits(edits), key=lambda edit: (edit.end, edit.start, edit.replacement)
    ):
        gain = _compute_log_odds(edit.confidence) - _compute_log_odds(threshold) + 1e-9
        beam += [
            Hypothesis((*hypothesis.edits, edit), hypothesis.score + gain)
            for hypothesis in beam
            if not any(edit.conflicts_with(other) for other in hypothesis.edits[-2:])
        ]
        beam.sort(key=lambda hypothesis: -hypothesis.score)
        del beam[max(max_count, 8) :]
    distinct: dict[Sentence, Hypothesis] = {}
    for hypothesis in beam:
        sorted_hypothesis = Hypothesis(tuple(sorted(hypothesis.edits)), hypothesis.score)
        distinct.setdefault(apply_edits(sentence, hypothesis.edits), sorted_hypothesis)
    return list(distinct.values())[:max_count]


def deduplicate_edits(edits: Iterable[Edit]) -> list[Edit]:
    """Return each distinct edit once, with its highest confidence."""
    return list({edit: edit for edit in sorted(edits, key=lambda edit: edit.confidence)}.values())


def _compute_log_odds(probability: float) -> float:
    clamped = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(clamped / (1 - clamped))
