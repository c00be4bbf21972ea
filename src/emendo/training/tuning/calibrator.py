"""Fitting the calibrator to dev sets, which the tagger must not have been trained on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from emendo.edits.edit import Edit
from emendo.metrics.m2 import compute_annotator_agreement
from emendo.models.directory import TAGGER_DIRECTORY
from emendo.models.tagger.model import TaggerConfig
from emendo.pipeline.model import Model
from emendo.pipeline.proposers.scoring import SentenceScorer, cache_encoder_outputs
from emendo.pipeline.proposers.tagger import MIN_CALIBRATED_PROBABILITY, TaggerProposer
from emendo.pipeline.rankers.calibration import IDENTITY_WEIGHTS, FeatureExtractor
from emendo.pipeline.rankers.linear import Features
from emendo.runtime.batching import map_batches_with_progress
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.text.tokens import Sentence
from emendo.training.tuning.dev_set import DevSet
from emendo.training.tuning.logistic import LabelledFeatures, fit_logistic


def train_calibrator(
    model_directory: Path,
    dev_sets: Sequence[DevSet],
    *,
    progress: ProgressCallback = ignore_progress,
) -> int:
    """Write the calibrator's weights into the tagger, and return the number of training edits."""
    model = Model(model_directory, tagger_overrides={"exit_thresholds": []})
    examples = [
        example for dev_set in dev_sets for example in _label_edits(model, dev_set, progress)
    ]
    tagger_directory = model_directory / TAGGER_DIRECTORY
    weights = fit_logistic(examples, IDENTITY_WEIGHTS)
    replace(TaggerConfig.read(tagger_directory), calibrator_weights=weights).write(tagger_directory)
    return len(examples)


def _label_edits(
    model: Model, dev_set: DevSet, progress: ProgressCallback
) -> Iterator[LabelledFeatures]:
    """Yield each proposed edit's features, and the fraction of the annotators who make it."""
    scorer = SentenceScorer(model.tagger, MIN_CALIBRATED_PROBABILITY)
    tagger = TaggerProposer(scorer, MIN_CALIBRATED_PROBABILITY)
    extract_features = FeatureExtractor(model.lexicon)

    @cache_encoder_outputs()
    def describe_edits(sentences: Sequence[Sentence]) -> list[list[tuple[Edit, Features]]]:
        return [
            list(zip(result.edits, extract_features(result), strict=True)) if result else []
            for result in tagger.tag_sentences(sentences)
        ]

    task = "Judge: running the tagger"
    described = map_batches_with_progress(describe_edits, dev_set.sentences, task, progress)
    for index, (block, edits) in enumerate(zip(dev_set.blocks, described, strict=True)):
        for edit, features in edits:
            yield features, compute_annotator_agreement(dev_set.get_output(index, [edit]), block)
