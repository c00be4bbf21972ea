"""``emendo train rerank``."""

import argparse
from pathlib import Path

from emendo.cli.options import add_detector_option
from emendo.cli.train.dev_sets import read_dev_set
from emendo.corpora.nbest import read_nbest
from emendo.pipeline.model import Model
from emendo.pipeline.proposers.external import build_external_nbest
from emendo.runtime.progress import ProgressCallback
from emendo.training.tuning import rankers

SUMMARY = "the re-ranker's four weights"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dev", type=Path, required=True, metavar="M2")
    lists = parser.add_mutually_exclusive_group()
    lists.add_argument("--nbest", type=Path, metavar="FILE", help="a Moses list for the dev set")
    lists.add_argument(
        "--pipeline",
        default="smt:10",
        help="the pipeline that generates the lists (default: smt:10)",
    )
    add_detector_option(parser)


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    dev = read_dev_set(options)
    if options.nbest:
        entries = read_nbest(options.nbest, len(dev.blocks))
        lists = [
            build_external_nbest(block.source, sentence_entries)
            for block, sentence_entries in zip(dev.blocks, entries, strict=True)
        ]
    else:
        lists = rankers.run_pipeline(options.pipeline, model, dev, progress)
    weights = rankers.tune_reranker(model, options.detector, dev, lists, progress)
    return f"the re-ranker's weights are {weights}."
