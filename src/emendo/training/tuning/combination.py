"""Trains the weights that combine the edits of several systems."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from emendo.corpora.m2 import M2Block
from emendo.edits.edit import Edit, apply_edits
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.metrics.errant import score_errant
from emendo.metrics.m2 import compute_annotator_agreement, match_annotators, score_m2
from emendo.models.directory import COMBINATION_FILE, write_json
from emendo.pipeline.model import Model
from emendo.pipeline.rankers.combination import (
    CombinationFeatureExtractor,
    LearnedCombination,
    VotesByEdit,
    collect_votes,
    combine_by_vote,
)
from emendo.pipeline.rankers.linear import compute_weighted_sum
from emendo.runtime.batching import map_with_progress
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.text.tokens import Sentence
from emendo.training.tuning.logistic import LabelledFeatures, fit_logistic

_FOLD_COUNT = 5
# Each metric's scorer, and the credit for an edit that is part of a gold edit. M² merges the parts
# if all are present. ERRANT merges by its own rules, which often differ from the annotator's.
_METRICS = {"m2": (score_m2, 0.5), "errant": (score_errant, 0.0)}


@dataclass(frozen=True)
class CrossValidation:
    """Each sentence of `output` is produced by weights fitted without that sentence's fold."""

    output: list[Sentence]
    learned_score: float
    voted_score: float


def train_combination(
    model: Model,
    gold: Sequence[M2Block],
    outputs: Sequence[Sequence[Sentence]],
    *,
    metric: str = "m2",
    progress: ProgressCallback = ignore_progress,
) -> CrossValidation:
    """Fit on the whole dev set, save the weights, and return the cross-validation result."""
    score, partial_credit = _METRICS[metric]
    rows = list(zip((block.source for block in gold), *outputs, strict=True))
    voted = score(
        [combine_by_vote(source, hypotheses).get_corrected() for source, *hypotheses in rows], gold
    )
    extract_features = CombinationFeatureExtractor(model.tagger, ErrorTypeClassifier(model.lexicon))
    features_by_sentence = map_with_progress(
        lambda row: extract_features(row[0], row[1:]), rows, "Combination: evidence", progress
    )
    examples = []
    for block, (source, *hypotheses), features in zip(
        gold, rows, features_by_sentence, strict=True
    ):
        votes = collect_votes(source, hypotheses)
        examples.append(
            [
                (features[edit], _compute_credit(edit, votes, block, partial_credit))
                for edit in votes
            ]
        )

    def fit_on_sentences(indices: Sequence[int]) -> LearnedCombination:
        gold_edit_count = sum(len(gold[i].get_annotations()) for i in indices)
        return _fit_combination(
            [row for i in indices for row in examples[i]], gold_edit_count, len(outputs)
        )

    # The folds are contiguous, so that an essay's sentences stay together.
    folds = [index * _FOLD_COUNT // len(gold) for index in range(len(gold))]
    fold_models = [
        fit_on_sentences([i for i, sentence_fold in enumerate(folds) if sentence_fold != fold])
        for fold in range(_FOLD_COUNT)
    ]
    combined = [
        fold_models[fold](block.source, features).get_corrected()
        for fold, block, features in zip(folds, gold, features_by_sentence, strict=True)
    ]
    learned = fit_on_sentences(range(len(gold)))
    write_json(model.directory / COMBINATION_FILE, asdict(learned))
    return CrossValidation(combined, score(combined, gold).score, voted.score)


def _compute_credit(edit: Edit, votes: VotesByEdit, block: M2Block, partial_credit: float) -> float:
    """Return the edit's label: its annotator agreement, if that is not 0.

    Otherwise return `partial_credit` if it completes a gold edit together with nearby edits from
    the same systems, and 0 if it does not.
    """
    if agreement := compute_annotator_agreement(apply_edits(block.source, [edit]), block):
        return agreement
    related_edits = [
        other
        for other, systems in votes.items()
        if other != edit
        and other.is_near(edit)
        and 2 * len(set(systems) & set(votes[edit])) > len(votes[edit])
    ]

    def count_correct(edits: list[Edit]) -> int:
        matches = match_annotators(apply_edits(block.source, edits), block)
        return sum(len(match.correct) for match in matches)

    return (
        partial_credit
        if related_edits and count_correct([*related_edits, edit]) > count_correct(related_edits)
        else 0.0
    )


def _fit_combination(
    examples: Sequence[LabelledFeatures], gold_edit_count: int, system_count: int
) -> LearnedCombination:
    """Return the fitted weights, with the threshold that maximizes F0.5."""
    if not examples:
        return LearnedCombination(system_count, 0.5, {})
    weights = fit_logistic(examples, {})
    ranked = sorted(examples, key=lambda row: -compute_weighted_sum(row[0], weights))
    correct = np.cumsum([credit for _, credit in ranked])
    best = (1.25 * correct / (0.25 * gold_edit_count + np.arange(1, len(correct) + 1))).max()
    # With calibrated probabilities, an edit raises F0.5 if its probability exceeds F0.5 / 1.25.
    return LearnedCombination(
        system_count, round(min(max(float(best) / 1.25, 0.05), 0.5), 3), weights
    )
