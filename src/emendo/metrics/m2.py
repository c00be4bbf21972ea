"""The M² score of the CoNLL shared tasks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from emendo.corpora.m2 import Annotation, M2Block
from emendo.edits.edit import Edit
from emendo.metrics.evaluation import (
    Counts,
    Evaluation,
    compute_f_score,
    count_by_type,
    format_signature,
)
from emendo.metrics.lattice import Lattice
from emendo.text.tokens import Sentence


class AnnotatorMatch(NamedTuple):
    """The result of matching a hypothesis against one annotator's edits."""

    correct: list[Annotation]
    unnecessary: list[Edit]
    missed: list[Annotation]

    @property
    def counts(self) -> Counts:
        return Counts(len(self.correct), len(self.unnecessary), len(self.missed))


def score_m2(
    hypotheses: Sequence[Sentence],
    gold: Sequence[M2Block],
    *,
    beta: float = 0.5,
    max_unchanged_words: int = 2,
    classify_edit: Callable[[Sentence, Edit], str] | None = None,
) -> Evaluation:
    """Return the M² scores, with counts by type if `classify_edit` is given.

    `classify_edit` assigns error types to the unnecessary edits.
    """
    totals = Counts()
    rows = []
    outcomes: list[tuple[str, str]] = []
    for hypothesis, block in zip(hypotheses, gold, strict=True):
        matches = match_annotators(hypothesis, block, max_unchanged_words)
        match = matches[select_best_annotator([match.counts for match in matches], totals, beta)]
        rows.append(match.counts)
        totals = totals.add_counts(rows[-1])
        if classify_edit:
            outcomes += ((annotation.type, "correct") for annotation in match.correct)
            outcomes += ((annotation.type, "missed") for annotation in match.missed)
            outcomes += (
                (classify_edit(block.source, edit), "unnecessary") for edit in match.unnecessary
            )
    annotators = len({annotator for block in gold for annotator in block.annotators})
    signature = format_signature(
        "m2", beta=beta, max_unchanged_words=max_unchanged_words, refs=annotators
    )
    return Evaluation.from_counts(signature, rows, beta, count_by_type(outcomes))


def match_annotators(
    hypothesis: Sentence, block: M2Block, max_unchanged: int = 2
) -> list[AnnotatorMatch]:
    references = [block.annotators[annotator] for annotator in sorted(block.annotators)]
    if hypothesis == block.source:
        return [AnnotatorMatch([], [], gold) for gold in references]
    lattice = Lattice(block.source, hypothesis, max_unchanged)
    return [_match_edits(lattice.find_edits(gold), gold) for gold in references]


def compute_annotator_agreement(hypothesis: Sentence, block: M2Block) -> float:
    """Return the fraction of annotators whose edits include all the edits of `hypothesis`."""
    matches = match_annotators(hypothesis, block)
    return sum(bool(match.correct) and not match.unnecessary for match in matches) / len(matches)


def select_best_annotator(candidates: Sequence[Counts], totals: Counts, beta: float) -> int:
    """Return the index of the candidate that maximizes the F-score when added to `totals`.

    The result therefore depends on the order of the sentences.
    """

    def compute_sort_key(index: int) -> tuple[float, int, float]:
        correct, unnecessary, missed = counts = totals.add_counts(candidates[index])
        size = correct + unnecessary + beta * beta * (correct + missed)
        return compute_f_score(counts, beta), correct, -size

    return max(range(len(candidates)), key=compute_sort_key) if len(candidates) > 1 else 0


def _match_edits(edits: list[Edit], gold: list[Annotation]) -> AnnotatorMatch:
    """Match `edits` against `gold` in order, as the official scorer does."""
    matched: list[int] = []
    unnecessary = []
    for edit in edits:
        for index in range(matched[-1] + 1 if matched else 0, len(gold)):
            annotation = gold[index]
            if (annotation.start, annotation.end) == (edit.start, edit.end) and (
                edit.replacement in annotation.corrections
            ):
                matched.append(index)
                break
        else:
            unnecessary.append(edit)
    missed = [annotation for index, annotation in enumerate(gold) if index not in matched]
    return AnnotatorMatch([gold[index] for index in matched], unnecessary, missed)
