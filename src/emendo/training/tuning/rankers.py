"""Fits the ranking stages to a dev set, and saves them in a model directory."""

from collections.abc import Sequence

from emendo.edits.extraction import extract_edits
from emendo.edits.hypothesis import NBest
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.metrics.m2 import match_annotators
from emendo.models import directory as names
from emendo.models.directory import write_json
from emendo.pipeline.builder import build_pipeline
from emendo.pipeline.model import Model
from emendo.pipeline.rankers import language_model, reranker
from emendo.runtime.batching import map_batches_with_progress, map_with_progress
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.training.tuning.dev_set import DevSet
from emendo.training.tuning.weights import PAPER_GRID, tune_ranker


def run_pipeline(
    expression: str, model: Model, dev: DevSet, progress: ProgressCallback = ignore_progress
) -> list[NBest]:
    pipeline = build_pipeline(expression, model, threshold=model.thresholds.show_confidence)
    return map_batches_with_progress(
        pipeline, dev.build_unedited_nbests(), f"Running {expression}", progress
    )


def tune_language_model(
    model: Model, dev: DevSet, lists: Sequence[NBest], progress: ProgressCallback = ignore_progress
) -> dict[str, float]:
    ranker = language_model.LanguageModelRanker(model.language_model)
    features = map_with_progress(
        ranker.extract_features, lists, "Language model: scoring", progress
    )
    initial_weights = language_model.PUBLISHED_WEIGHTS | {"system": 2.0}
    weights = tune_ranker(dev, lists, features, initial_weights, fixed_feature="lm")
    write_json(model.directory / names.LM_DIRECTORY / names.RANKING_FILE, {"weights": weights})
    return weights


def tune_reranker(
    model: Model,
    detector: str,
    dev: DevSet,
    lists: Sequence[NBest],
    progress: ProgressCallback = ignore_progress,
) -> dict[str, float]:
    ranker = reranker.Reranker(model.get_detector(detector))
    features = map_with_progress(ranker.extract_features, lists, "Re-ranker: detecting", progress)
    weights = tune_ranker(dev, lists, features, reranker.PUBLISHED_WEIGHTS, grid=PAPER_GRID)
    write_json(model.directory / names.get_reranker_file_name(detector), {"weights": weights})
    return weights


def train_filter(model: Model, dev: DevSet, lists: Sequence[NBest]) -> list[str]:
    """Save and return the NUCLE types that the pipeline proposes with zero precision.

    Each edit counts under its predicted type, because the filter has no gold types at run time.
    """
    classifier = ErrorTypeClassifier(model.lexicon)
    proposed, correct = set(), set()
    for index, nbest in enumerate(lists):
        for edit in extract_edits(nbest.sentence, nbest.get_corrected()):
            error_type = classifier(nbest.sentence, edit).nucle
            proposed.add(error_type)
            if any(
                match.correct
                for match in match_annotators(dev.get_output(index, [edit]), dev.blocks[index])
            ):
                correct.add(error_type)
    types = sorted(proposed - correct)
    write_json(model.directory / names.FILTER_FILE, {"types": types})
    return types
