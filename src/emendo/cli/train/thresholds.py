"""``emendo train thresholds``."""

import argparse

from emendo.cli.options import add_files_option
from emendo.cli.train.dev_sets import add_tagger_dev_options, read_tagger_dev_sets
from emendo.pipeline.model import Model, Thresholds
from emendo.runtime.errors import InputError
from emendo.runtime.progress import ProgressCallback

SUMMARY = "the tagger's thresholds and early exits"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tagger_dev_options(parser)
    add_files_option(
        parser, "--edited", "well-edited documents, on which suggestions are false positives"
    )
    parser.add_argument(
        "--alarms", type=float, default=3.0, metavar="N", help="allowed in 1,000 words (default: 3)"
    )
    parser.add_argument(
        "--confidences",
        type=float,
        nargs=2,
        metavar=("SHOW", "FIX"),
        help="store these two thresholds, and fit only the early exits",
    )


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.tuning.thresholds import tune_thresholds

    thresholds = Thresholds(*options.confidences) if options.confidences else None
    if thresholds and not 0 < thresholds.show_confidence <= thresholds.rewrite_confidence <= 1:
        raise InputError("--confidences: expected 0 < SHOW <= FIX <= 1")
    dev_set, synthetic_dev_set = read_tagger_dev_sets(options, model)
    config = tune_thresholds(
        model.directory,
        dev_set,
        options.edited,
        max_false_positive_rate=options.alarms,
        synthetic_dev_set=synthetic_dev_set,
        thresholds=thresholds,
        progress=progress,
    )
    return (
        f"suggestions are shown from {config.show_confidence},"
        f" and applied by fix from {config.rewrite_confidence}."
    )
