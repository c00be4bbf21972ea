"""Choosing the tagger's early exits and its two thresholds, on dev sets and edited prose."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from emendo.checking.checker import Checker
from emendo.checking.consistency import COMPOUND_RULE_ID, DIALECT_RULE_ID
from emendo.documents.text_files import read_text
from emendo.edits.hypothesis import NBest
from emendo.metrics.evaluation import Counts, sum_counts
from emendo.models.directory import TAGGER_DIRECTORY
from emendo.models.tagger.model import TaggerConfig
from emendo.pipeline.model import Model, Thresholds
from emendo.runtime.batching import map_batches_with_progress
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.text.tokens import Sentence
from emendo.training.tuning.dev_set import DevSet
from emendo.training.tuning.rankers import run_pipeline

_THRESHOLD_GRID = [percent / 100 for percent in range(30, 96)]
# `verify` depends on both thresholds. One run with these approximates every point of the grid.
_SEARCH_OVERRIDES = {
    "show_confidence": _THRESHOLD_GRID[0],
    "rewrite_confidence": 0.55,
    "exit_thresholds": [],
}
# One annotator misses some valid corrections, so the lowest threshold within this many points of
# the best F0.5 is chosen.
_SCORE_TOLERANCE = 0.3
# Each exit may lose this fraction of each dev set's correct edits.
_MAX_EXIT_LOSS = 0.005
# A small dev set may contain no hard sentence, which makes an exit look safer than it is.
_MAX_EXIT_THRESHOLD = 0.3
# The rewriting threshold is the highest that keeps this fraction of the correct edits.
_MIN_REWRITE_FRACTION = 0.7


def tune_thresholds(
    model_directory: Path,
    dev_set: DevSet,
    edited_paths: Sequence[Path],
    *,
    max_false_positive_rate: float,
    synthetic_dev_set: DevSet | None = None,
    thresholds: Thresholds | None = None,
    progress: ProgressCallback = ignore_progress,
) -> TaggerConfig:
    """Maximise F0.5, with at most `max_false_positive_rate` suggestions per 1,000 edited words.

    `synthetic_dev_set` constrains only the early exits. If `thresholds` is given, those are
    stored, and only the early exits are fitted.
    """
    model = Model(model_directory, tagger_overrides=_SEARCH_OVERRIDES)
    nbests = run_pipeline("default", model, dev_set, progress)
    if not thresholds:
        progress("Counting false positives")
        allowed = _find_allowed_thresholds(model, edited_paths, max_false_positive_rate)
        thresholds = _select_thresholds(dev_set, nbests, allowed)
    show_confidence, rewrite_confidence = thresholds
    results = [(dev_set, nbests)]
    if synthetic_dev_set:
        synthetic_nbests = run_pipeline("default", model, synthetic_dev_set, progress)
        results.append((synthetic_dev_set, synthetic_nbests))
    limits = [
        exit_limits
        for result in results
        if (exit_limits := _compute_exit_limits(model, *result, show_confidence, progress)).size
    ]
    exit_thresholds = np.min(limits, axis=0) if limits else np.zeros(0)
    config = replace(
        TaggerConfig.read(model_directory / TAGGER_DIRECTORY),
        show_confidence=show_confidence,
        rewrite_confidence=rewrite_confidence,
        exit_thresholds=exit_thresholds.clip(max=_MAX_EXIT_THRESHOLD).round(3).tolist(),
    )
    config.write(model_directory / TAGGER_DIRECTORY)
    return config


def _select_thresholds(
    dev_set: DevSet, nbests: Sequence[NBest], allowed: Sequence[float]
) -> Thresholds:
    totals = {
        threshold: sum_counts(_count_edits(dev_set, nbests, threshold))
        for threshold in _THRESHOLD_GRID
    }
    scores = {threshold: totals[threshold].compute_f_score() for threshold in allowed}
    min_score = max(scores.values()) - _SCORE_TOLERANCE
    show_confidence = min(threshold for threshold in scores if scores[threshold] >= min_score)
    min_correct = _MIN_REWRITE_FRACTION * totals[show_confidence].correct
    rewrite_confidence = max(
        threshold for threshold in totals if totals[threshold].correct >= min_correct
    )
    return Thresholds(show_confidence, rewrite_confidence)


def _find_allowed_thresholds(
    model: Model, edited_paths: Sequence[Path], max_false_positive_rate: float
) -> list[float]:
    """Return the thresholds that meet `max_false_positive_rate`, or the highest if none does."""
    texts = [read_text(path) for path in edited_paths]
    # A file may join several writers' texts, and no threshold affects the consistency check.
    results = Checker(model=model, disable=[DIALECT_RULE_ID, COMPOUND_RULE_ID]).check_many(texts)
    confidences = np.array([suggestion.confidence for result in results for suggestion in result])
    max_count = max_false_positive_rate * sum(len(text.split()) for text in texts) / 1000
    allowed = [value for value in _THRESHOLD_GRID if (confidences >= value).sum() <= max_count]
    return allowed or _THRESHOLD_GRID[-1:]


def _compute_exit_limits(
    model: Model,
    dev_set: DevSet,
    nbests: Sequence[NBest],
    threshold: float,
    progress: ProgressCallback,
) -> NDArray[np.float64]:
    """Return each exit's highest safe threshold. It is empty if no edit is correct."""
    counts = enumerate(_count_edits(dev_set, nbests, threshold))
    correct_counts = {index: count.correct for index, count in counts if count.correct}
    if not correct_counts:
        return np.zeros(0)
    sentences = [dev_set.sentences[index] for index in correct_counts]

    def compute_scores(batch: Sequence[Sentence]) -> list[list[float] | None]:
        return [
            trace.scores if trace else None for trace in model.tagger.encoder.trace_exits(batch)
        ]

    traced = map_batches_with_progress(compute_scores, sentences, "Early exits", progress)
    # A sentence that cannot exit early has the highest score at every exit.
    highest_scores = [1.0] * max(len(scores or ()) for scores in traced)
    scores = [scores or highest_scores for scores in traced]
    scores_by_edit = np.repeat(scores, list(correct_counts.values()), axis=0)
    return np.asarray(np.quantile(scores_by_edit, _MAX_EXIT_LOSS, axis=0))


def _count_edits(dev_set: DevSet, nbests: Sequence[NBest], threshold: float) -> list[Counts]:
    return [
        dev_set.get_counts(
            index, tuple(edit for edit in nbest.best.edits if edit.confidence >= threshold)
        )
        for index, nbest in enumerate(nbests)
    ]
