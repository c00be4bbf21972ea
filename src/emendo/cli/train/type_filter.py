"""``emendo train filter``."""

import argparse
from pathlib import Path

from emendo.cli.train.dev_sets import read_dev_set
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback
from emendo.training.tuning import rankers

SUMMARY = "the type filter"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dev", type=Path, required=True, metavar="M2")
    parser.add_argument("--pipeline", required=True, help="the stages before the filter")


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    dev = read_dev_set(options)
    types = rankers.train_filter(
        model, dev, rankers.run_pipeline(options.pipeline, model, dev, progress)
    )
    return f"the filter drops {', '.join(types) or 'nothing'}."
