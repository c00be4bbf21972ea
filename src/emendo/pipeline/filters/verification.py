"""The ``verify`` stage: re-scoring a sentence with only its surviving edits applied.

A threshold or a suppression rule can remove one of two edits that need each other. This stage
runs the preceding stages again on the text that `fix` would write, and on the text with every
shown edit applied. It returns only sets of edits whose result was scored in this way.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from statistics import fmean
from typing import Any

from emendo.edits.composition import compose_edits
from emendo.edits.edit import Edit, apply_edits, compute_target_starts, join_edits
from emendo.edits.hypothesis import NBest, SentenceContext, Stage
from emendo.pipeline.filters.suppression import INDEPENDENT_CATEGORIES, SuppressionFilter
from emendo.pipeline.proposers.scoring import ErrorProbabilities, disable_early_exits
from emendo.pipeline.rankers.calibration import CalibrationStage
from emendo.text.tokens import Sentence
from emendo.text.word_lists import SENTENCE_ENDS

# Later rounds only withdraw edits, which guarantees termination.
_MAX_GROWTH_ROUNDS = 4
# A token has a new error if its error probability rises by this much.
_MIN_PROBABILITY_RISE = 0.5

type _Task[Result] = Generator[list[Sentence], list[NBest], Result]
"""Yields the sentences that it needs scored, and receives the preceding stages' results."""


@dataclass(frozen=True)
class Verifier:
    """`rescore` runs the preceding stages, which end with `suppression`."""

    rescore: Stage
    suppression: SuppressionFilter
    calibration_stage: CalibrationStage

    @disable_early_exits()
    def __call__(self, batch: Sequence[NBest]) -> list[NBest]:
        """Advance all sentences in lockstep, so that each round is one encoder batch.

        An early exit would hide a weak error that remains at an edit.
        """
        results = list(batch)
        tasks = {
            index: _SentenceVerifier(self, nbest).run()
            for index, nbest in enumerate(batch)
            if nbest.best.edits
        }
        responses: dict[int, Any] = dict.fromkeys(tasks)  # None starts a generator.
        while responses:
            requests = {}
            for index, response in responses.items():
                try:
                    requests[index] = tasks[index].send(response)
                except StopIteration as stop:
                    results[index] = stop.value
            inputs = [
                NBest(sentence, context=SentenceContext(batch[index].context.kind))
                for index, sentences in requests.items()
                for sentence in sentences
            ]
            outputs = iter(self.rescore(inputs))
            responses = {
                index: list(islice(outputs, len(sentences)))
                for index, sentences in requests.items()
            }
        return results


class _SentenceVerifier:
    """Every edit that it stores refers to the original sentence."""

    def __init__(self, verifier: Verifier, nbest: NBest) -> None:
        self._calibration_stage = verifier.calibration_stage
        self._suppression = verifier.suppression
        self._show_confidence = max(
            self._calibration_stage.threshold, self._suppression.config.min_confidence
        )
        self._nbest = nbest
        self._sentence = nbest.sentence
        self._first_run_edits = {*nbest.best.edits, *nbest.alternatives}
        # Once they are final, the edits that `fix` applies.
        self._frozen: list[Edit] | None = None
        self._withdrawn: list[Edit] = []
        # Independent edits that only a corrected sentence called for, and `fix` does not apply.
        self._revealed: list[Edit] = []
        # The withdrawn edits whose confidence fell too far for them to be shown.
        self._discarded: set[Edit] = set()

    def run(self) -> _Task[NBest]:
        nbest = self._nbest
        self._frozen = yield from self._converge(sorted(nbest.auto_fix_edits))
        shown = list(self._frozen)
        manual = [edit for edit in nbest.best.edits if edit not in nbest.auto_fix_edits]
        for edit in (*self._withdrawn, *manual, *self._revealed):
            if edit not in self._discarded and self._is_acceptable(edit, shown):
                shown.append(edit)
        verified = yield from self._converge(sorted(shown))
        shown = sorted([*self._frozen, *(edit for edit in verified if edit not in self._frozen)])
        hypotheses = [replace(nbest.best, edits=tuple(shown)), *nbest.hypotheses[1:]]
        return replace(nbest, hypotheses=hypotheses, auto_fix_edits=frozenset(self._frozen))

    def _converge(self, edits: list[Edit]) -> _Task[list[Edit]]:
        """Merge, add and withdraw edits until re-scoring their result changes nothing."""
        round_count = 0
        while edits != (self._frozen or []):
            sentences = _split_corrected(self._sentence, edits)
            later_edits = _concatenate_edits((yield sentences))
            round_count += 1
            updated = self._update(edits, later_edits, round_count <= _MAX_GROWTH_ROUNDS)
            if updated == edits:
                after = self._calibration_stage.scorer.compute_error_probabilities(sentences)
                calibrated = self._calibration_stage.recalibrate_edits(edits, after)
                updated = self._withdraw(edits, self._find_rejected(calibrated, after))
                if updated == edits:
                    return calibrated
                self._discarded.update(
                    edit for edit in calibrated if edit.confidence < self._show_confidence
                )
            edits = updated
        return edits

    def _update(self, edits: list[Edit], later_edits: Sequence[Edit], can_grow: bool) -> list[Edit]:
        """Incorporate `later_edits`, which refer to the sentence with `edits` applied."""
        # From right to left, so that the indices of the remaining `later_edits` stay valid.
        for later in reversed(later_edits):
            composed = compose_edits(self._sentence, edits, [later])
            added = [edit for edit in composed if edit not in edits]
            group = [
                edit
                for edit in composed
                if edit in added or any(self._are_partners(edit, new) for new in added)
            ]
            partners = [edit for edit in edits if edit in group or edit not in composed]
            others = [edit for edit in edits if edit not in partners]
            if not partners:
                new = replace(added[0], confidence=later.confidence)
                if can_grow and self._frozen is None and self._can_apply(new, others):
                    edits = sorted([*edits, new])
                else:
                    self._revealed.append(new)
                continue
            if group and can_grow and not any(edit in (self._frozen or ()) for edit in partners):
                merged = self._merge(group, partners, later)
                if self._can_apply(merged, others):
                    edits = sorted([*others, merged])
                    continue
                self._withdrawn.append(merged)
            if (remaining := self._withdraw(edits, partners)) != edits:
                return remaining  # A withdrawal invalidates the remaining indices.
        return edits

    def _merge(self, group: list[Edit], partners: Sequence[Edit], later: Edit) -> Edit:
        """The confidence of `later` is conditional on `partners`, so it can only lower theirs."""
        prior = fmean(edit.confidence for edit in partners)
        confidence = min(prior, fmean((prior, later.confidence)))
        return replace(join_edits(self._sentence, group), confidence=confidence)

    def _withdraw(self, edits: list[Edit], rejected: Sequence[Edit]) -> list[Edit]:
        rejected = [edit for edit in edits if edit in rejected and edit not in (self._frozen or ())]
        self._withdrawn += rejected
        return [edit for edit in edits if edit not in rejected]

    def _are_partners(self, edit: Edit, new: Edit) -> bool:
        """A nearby edit that the original sentence did not call for is a consequence of `edit`."""
        if new in self._first_run_edits or not edit.is_near(new):
            return self._suppression.are_dependent(self._sentence, edit, new)
        categories = [self._suppression.get_category(self._sentence, item) for item in (edit, new)]
        if edit.touches(new):
            return categories[1] != "SPELL"
        return INDEPENDENT_CATEGORIES.isdisjoint(categories)

    def _can_apply(self, edit: Edit, others: Sequence[Edit]) -> bool:
        if not self._is_acceptable(edit, others):
            return False
        return self._frozen is not None or (
            self._suppression.should_auto_fix(self._nbest, edit)
            and not any(edit.touches(withdrawn) for withdrawn in self._withdrawn)
        )

    def _is_acceptable(self, edit: Edit, others: Sequence[Edit]) -> bool:
        """Return whether `edit` can be shown as a suggestion separate from `others`."""
        return (
            edit.confidence >= self._show_confidence
            and not self._suppression.should_suppress(self._nbest, edit)
            and not any(
                edit == other
                or edit.conflicts_with(other)
                or self._suppression.are_dependent(self._sentence, edit, other)
                for other in others
            )
        )

    def _find_rejected(self, edits: Sequence[Edit], after: ErrorProbabilities) -> list[Edit]:
        """Return the `edits` that are below their threshold, or near a new likely error."""
        threshold = self._show_confidence
        if self._frozen is None:
            threshold = self._suppression.config.fix_confidence
        rejected = [edit for edit in edits if edit.confidence < threshold]
        before = self._calibration_stage.scorer.compute_error_probabilities([self._sentence])
        bounds = [*edits, Edit(len(self._sentence), len(self._sentence), ())]
        position = 0
        for edit, start in zip(bounds, compute_target_starts(bounds), strict=True):
            for index in range(position, edit.start):
                rise = (
                    after.detection_probabilities[index + start - edit.start]
                    - before.detection_probabilities[index]
                )
                if rise >= _MIN_PROBABILITY_RISE:
                    # Correcting a spelling can reveal a nearby error, but does not cause one.
                    rejected += (
                        near
                        for near in filter(Edit(index, index + 1, ()).is_near, edits)
                        if self._suppression.get_category(self._sentence, near) != "SPELL"
                    )
            position = edit.end
        return rejected


def _split_corrected(sentence: Sentence, edits: Sequence[Edit]) -> list[Sentence]:
    """Apply `edits`, and split where they end a sentence, as a check of the result would."""
    corrected = apply_edits(sentence, edits)
    boundaries = [
        index + 1
        for edit, start in zip(edits, compute_target_starts(edits), strict=True)
        for index in range(start, min(start + len(edit.replacement), len(corrected) - 1))
        if corrected[index] in SENTENCE_ENDS and corrected[index + 1][0].isupper()
    ]
    return [corrected[start:end] for start, end in pairwise([0, *boundaries, len(corrected)])]


def _concatenate_edits(results: Sequence[NBest]) -> list[Edit]:
    """Return the best edits of consecutive sentences, with indices into their concatenation."""
    edits, offset = [], 0
    for nbest in results:
        for edit in nbest.best.edits:
            edits.append(replace(edit, start=edit.start + offset, end=edit.end + offset))
        offset += len(nbest.sentence)
    return edits
