"""``emendo train fluent``."""

import argparse
from dataclasses import fields

from emendo.cli.options import add_files_option, add_train_option, parse_positive_int
from emendo.cli.train.arguments import (
    TEXT_HELP,
    add_exclude_option,
    add_misspellings_option,
    add_torch_options,
    get_checkpoint_directory,
    parse_model_directory,
    parse_positive_float,
)
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback

SUMMARY = "an existing tagger on fluent writers' errors"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--init",
        type=parse_model_directory,
        required=True,
        metavar="DIR",
        help="the model directory to continue from, or 'bundled'",
    )
    add_train_option(parser)
    add_files_option(parser, "--text", f"{TEXT_HELP}, for synthetic errors", required=True)
    add_misspellings_option(parser)
    add_exclude_option(parser)
    parser.add_argument(
        "--steps", type=parse_positive_int, default=1100, metavar="N", help="default: %(default)s"
    )
    parser.add_argument(
        "--learning-rate",
        type=parse_positive_float,
        default=6e-5,
        metavar="R",
        help="default: %(default)s",
    )
    add_torch_options(parser)


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.tagger.fluent import FluentConfig, train_fluent_tagger

    config = FluentConfig(
        **{field.name: getattr(options, field.name) for field in fields(FluentConfig)}
    )
    work_directory = get_checkpoint_directory(options)
    train_fluent_tagger(config, model.directory, work_directory, progress=progress)
    return f"wrote the tagger. The checkpoints in {work_directory} are needed only to resume."
