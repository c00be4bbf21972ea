"""The dev sets of the ``emendo train`` commands."""

import argparse

from emendo.cli.options import add_files_option, parse_nonnegative_int
from emendo.metrics.files import read_gold
from emendo.models.directory import ensure_tagger
from emendo.pipeline.model import Model
from emendo.training.tuning.dev_set import DevSet
from emendo.training.tuning.synthetic_dev_set import build_synthetic_dev_set


def read_dev_set(options: argparse.Namespace) -> DevSet:
    return DevSet(read_gold([options.dev]))


def add_tagger_dev_options(parser: argparse.ArgumentParser) -> None:
    add_files_option(parser, "--dev", "M2 files that the tagger was not trained on", required=True)
    parser.add_argument(
        "--synthetic",
        type=parse_nonnegative_int,
        default=0,
        metavar="N",
        help="also use N corrected --dev sentences with a fluent writer's error (default: 0)",
    )


def read_tagger_dev_sets(options: argparse.Namespace, model: Model) -> tuple[DevSet, DevSet | None]:
    """Return the ``--dev`` sets as one, and the ``--synthetic`` set.

    A model directory with no tagger gets a copy of the bundled one.
    """
    dev_set = DevSet([block for path in options.dev for block in read_gold([path])])
    ensure_tagger(model.directory)
    if not options.synthetic:
        return dev_set, None
    return dev_set, build_synthetic_dev_set(dev_set, model.lexicon, options.synthetic)
