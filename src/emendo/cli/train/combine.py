"""``emendo train combine``."""

import argparse
from pathlib import Path

from emendo.metrics.files import read_gold, read_hypotheses
from emendo.pipeline.model import Model
from emendo.runtime.errors import InputError
from emendo.runtime.progress import ProgressCallback

SUMMARY = "the weights that combine several systems"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hypotheses",
        type=Path,
        nargs="+",
        metavar="HYP",
        help="each system's output on the dev set",
    )
    parser.add_argument(
        "--metric", choices=("m2", "errant"), default="m2", help="what to fit for (default: m2)"
    )
    parser.add_argument("--dev", type=Path, required=True, metavar="M2")


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.tuning.combination import train_combination

    if len(options.hypotheses) < 2:
        raise InputError("give the outputs of two systems or more")
    gold = read_gold([options.dev])
    sources = [block.source for block in gold]
    outputs = [read_hypotheses(path, options.dev, sources) for path in options.hypotheses]
    result = train_combination(model, gold, outputs, metric=options.metric, progress=progress)
    name = "M²" if options.metric == "m2" else "ERRANT"
    return (
        f"{name} F0.5 is {result.learned_score:.2f} under cross-validation,"
        f" and {result.voted_score:.2f} by vote."
    )
