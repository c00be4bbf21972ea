"""Type filtering (Felice et al. 2014, sections 2.5 and 3.3)."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from emendo.edits.extraction import extract_edits
from emendo.edits.hypothesis import Hypothesis, NBest
from emendo.error_types.classifier import ErrorTypeClassifier


class TypeFilter:
    """Drops edits of the given types, which may be of either scheme."""

    def __init__(self, types: Collection[str], classifier: ErrorTypeClassifier) -> None:
        self._types = frozenset(types)
        self._classifier = classifier

    def __call__(self, batch: Sequence[NBest]) -> list[NBest]:
        return [
            replace(
                nbest,
                hypotheses=[
                    self._filter_hypothesis(nbest, hypothesis) for hypothesis in nbest.hypotheses
                ],
            )
            for nbest in batch
        ]

    def _filter_hypothesis(self, nbest: NBest, hypothesis: Hypothesis) -> Hypothesis:
        """Re-extract and filter the edits. Each gets the lowest confidence that it overlaps."""
        kept = []
        for edit in extract_edits(nbest.sentence, nbest.get_corrected(hypothesis)):
            if self._types.isdisjoint(self._classifier(nbest.sentence, edit)):
                overlapping_edits = [
                    other
                    for other in hypothesis.edits
                    if other == edit or other.conflicts_with(edit)
                ]
                origin = min(
                    overlapping_edits or hypothesis.edits, key=lambda other: other.confidence
                )
                kept.append(replace(edit, stage=origin.stage, confidence=origin.confidence))
        return replace(hypothesis, edits=tuple(kept))
