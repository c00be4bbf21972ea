"""``emendo train smt``."""

import argparse
from pathlib import Path

from emendo.cli.options import add_files_option, add_train_option, parse_nonnegative_int
from emendo.cli.train.arguments import TEXT_HELP
from emendo.cli.train.dev_sets import read_dev_set
from emendo.models import directory as names
from emendo.models.directory import replace_component
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback
from emendo.training.pairs import read_corpora
from emendo.training.smt.trainer import DEFAULT_ARTIFICIAL_WORDS, train_smt, tune_smt

SUMMARY = "the phrase-based SMT system"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_train_option(parser)
    add_files_option(parser, "--text", f"{TEXT_HELP}, for artificial errors and the language model")
    parser.add_argument(
        "--artificial-words",
        type=parse_nonnegative_int,
        default=DEFAULT_ARTIFICIAL_WORDS,
        metavar="N",
    )
    parser.add_argument(
        "--reordering", action="store_true", help="add the lexical reordering model"
    )
    parser.add_argument("--dev", type=Path, metavar="M2", help="tune the weights for F0.5 on this")


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    pairs, dev = read_corpora(options.train), options.dev and read_dev_set(options)
    with replace_component(model.directory, names.SMT_DIRECTORY) as smt_directory:
        train_smt(
            pairs,
            options.text,
            model.lexicon,
            smt_directory,
            artificial_words=options.artificial_words,
            reordering=options.reordering,
            progress=progress,
        )
    if not dev:
        return "wrote the SMT system, with equal weights."
    score = tune_smt(model.get_component_path(names.SMT_DIRECTORY), dev, progress=progress)
    return f"wrote the SMT system. Tuned, its dev F0.5 is {score:.2f}."
