"""Adapters from proposers to stages, which apply a proposer to the current best hypothesis."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from emendo.edits.combinations import MAX_CANDIDATES, combine_edits, deduplicate_edits
from emendo.edits.composition import compose_edits
from emendo.edits.edit import Edit
from emendo.edits.hypothesis import Hypothesis, NBest, Stage
from emendo.pipeline.proposers.proposer import Proposal, Proposer

_get_confidence = attrgetter("confidence")


def build_nbest_stage(proposer: Proposer, nbest_size: int) -> Stage:
    """Return a stage such as ``smt:10``, which outputs the proposer's best hypotheses."""

    def run_stage(batch: Sequence[NBest]) -> list[NBest]:
        proposals = proposer.propose_edits([nbest.get_corrected() for nbest in batch], nbest_size)
        return [
            _compose_hypotheses(nbest, proposal.hypotheses, proposal.edits)
            for nbest, proposal in zip(batch, proposals, strict=True)
        ]

    return run_stage


def build_pooled_stage(
    proposers: Sequence[Proposer], nbest_size: int | None, threshold: float
) -> Stage:
    """Return a stage such as ``a + b``, which outputs the best combinations of all edits.

    If `nbest_size` is None, it outputs up to `MAX_CANDIDATES`, and the unchanged sentence.
    """

    def run_stage(batch: Sequence[NBest]) -> list[NBest]:
        sentences = [nbest.get_corrected() for nbest in batch]
        pooled_proposals = zip(
            *(proposer.propose_edits(sentences, 1) for proposer in proposers), strict=True
        )
        results = []
        for nbest, sentence, proposals in zip(batch, sentences, pooled_proposals, strict=True):
            edits = _merge_edits(*(proposal.edits for proposal in proposals)).values()
            hypotheses = combine_edits(
                sentence, edits, threshold=threshold, max_count=nbest_size or MAX_CANDIDATES
            )
            if nbest_size is None and all(hypothesis.edits for hypothesis in hypotheses):
                hypotheses.append(Hypothesis())
            results.append(_compose_hypotheses(nbest, hypotheses, ()))
        return results

    return run_stage


def build_per_hypothesis_stage(proposer: Proposer) -> Stage:
    """Return a stage that adds the proposer's edits to every hypothesis, without reordering.

    An edit of the original sentence that an earlier stage also proposed gains confidence.
    """

    def extend_hypothesis(nbest: NBest, hypothesis: Hypothesis, original: Proposal) -> Hypothesis:
        proposal = original
        if hypothesis.edits:
            (proposal,) = proposer.propose_edits([nbest.get_corrected(hypothesis)], 1)
        edits = compose_edits(nbest.sentence, hypothesis.edits, proposal.hypotheses[0].edits)
        merged = _merge_edits(original.edits, [*nbest.alternatives, *hypothesis.edits])
        edits = tuple(merged[edit] if edit in original.edits else edit for edit in edits)
        return replace(hypothesis, edits=edits)

    def run_stage(batch: Sequence[NBest]) -> list[NBest]:
        proposals = proposer.propose_edits([nbest.sentence for nbest in batch], 1)
        return [
            replace(
                nbest,
                hypotheses=[extend_hypothesis(nbest, item, proposal) for item in nbest.hypotheses],
            )
            for nbest, proposal in zip(batch, proposals, strict=True)
        ]

    return run_stage


def _merge_edits(*edit_lists: Sequence[Edit]) -> dict[Edit, Edit]:
    """Return each edit with its confidence, if the lists that contain it are independent."""
    merged: dict[Edit, Edit] = {}
    for edits in edit_lists:
        for edit in deduplicate_edits(edits):
            if earlier := merged.get(edit):
                confidence = 1 - (1 - earlier.confidence) * (1 - edit.confidence)
                merged[edit] = replace(
                    max(earlier, edit, key=_get_confidence), confidence=confidence
                )
            else:
                merged[edit] = edit
    return merged


def _compose_hypotheses(
    nbest: NBest, hypotheses: Sequence[Hypothesis], alternatives: Sequence[Edit]
) -> NBest:
    """`hypotheses` and `alternatives` refer to the result of the best hypothesis of `nbest`."""
    if earlier_edits := nbest.best.edits:
        hypotheses = [
            replace(
                hypothesis, edits=compose_edits(nbest.sentence, earlier_edits, hypothesis.edits)
            )
            for hypothesis in hypotheses
        ]
        alternatives = ()
    return replace(nbest, hypotheses=hypotheses, alternatives=alternatives)
