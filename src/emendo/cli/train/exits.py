"""``emendo train exits``."""

import argparse

from emendo.cli.options import add_files_option, parse_positive_int
from emendo.cli.train.arguments import (
    TEXT_HELP,
    add_exclude_option,
    add_threads_option,
)
from emendo.models.directory import ensure_tagger
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback

SUMMARY = "the heads that let a correct sentence exit the tagger early"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files_option(parser, "--text", f"{TEXT_HELP}, for synthetic errors", required=True)
    add_files_option(parser, "--learner-text", "uncorrected text, one paragraph a line")
    add_exclude_option(parser)
    parser.add_argument(
        "--tokens",
        type=parse_positive_int,
        default=500_000,
        metavar="N",
        help="how much of the text to use (default: %(default)s)",
    )
    add_threads_option(parser)


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.tuning.exit_heads import generate_exit_sentences, train_exit_heads

    sentences = generate_exit_sentences(
        options.text, options.learner_text, options.exclude, options.tokens, model.lexicon
    )
    ensure_tagger(model.directory)
    token_count = train_exit_heads(model.directory, sentences, progress=progress)
    return f"fitted the early exits to {token_count} tokens. Now run: emendo train thresholds"
