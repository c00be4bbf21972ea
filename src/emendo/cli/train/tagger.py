"""``emendo train tagger``."""

import argparse
from typing import Any

from emendo.cli.options import (
    add_files_option,
    add_train_option,
    parse_nonnegative_int,
    parse_positive_int,
)
from emendo.cli.train.arguments import (
    TEXT_HELP,
    add_misspellings_option,
    add_torch_options,
    add_tune_option,
    get_checkpoint_directory,
    parse_model_directory,
    parse_positive_float,
)
from emendo.pipeline.model import Model
from emendo.runtime.errors import InputError
from emendo.runtime.progress import ProgressCallback

SUMMARY = "the edit tagger and its detection head"
_SETTINGS = (
    "artificial_words native_words epochs tune_epochs learning_rate layers frozen_layers seed"
).split()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_train_option(parser)
    add_tune_option(parser)
    add_files_option(
        parser, "--text", f"{TEXT_HELP}, for artificial errors and to reduce false positives"
    )
    add_misspellings_option(parser)
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--encoder",
        metavar="NAME",
        help="on Hugging Face, or a directory (default: distilroberta-base)",
    )
    start.add_argument(
        "--init",
        type=parse_model_directory,
        metavar="DIR",
        help="continue from a model directory, or from 'bundled'",
    )
    parser.add_argument(
        "--teacher",
        type=parse_model_directory,
        metavar="DIR",
        help="a model directory, or 'bundled', whose tagger to learn from",
    )
    parser.add_argument(
        "--artificial-words",
        type=parse_nonnegative_int,
        metavar="N",
        help="default: 3000000, or 0 with --init",
    )
    parser.add_argument(
        "--native-words",
        type=parse_nonnegative_int,
        metavar="N",
        help="in the last stage (default: 500000)",
    )
    parser.add_argument(
        "--epochs",
        type=parse_nonnegative_int,
        metavar="N",
        help="over the sentences with errors (default: 2)",
    )
    parser.add_argument(
        "--tune-epochs",
        type=parse_nonnegative_int,
        metavar="N",
        help="over --tune, in the last stage (default: 1)",
    )
    parser.add_argument(
        "--learning-rate",
        type=parse_positive_float,
        metavar="R",
        help="default: 1e-4, or 4e-5 with --init",
    )
    parser.add_argument(
        "--layers", type=parse_positive_int, metavar="N", help="keep only the encoder's lowest N"
    )
    parser.add_argument(
        "--frozen-layers",
        type=parse_nonnegative_int,
        metavar="N",
        help="freeze the lowest N layers (default: 0)",
    )
    parser.add_argument("--seed", type=parse_nonnegative_int, metavar="N")
    add_torch_options(parser)


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.tagger.supervised import (
        ADAPTATION_DEFAULTS,
        DEFAULT_ENCODER,
        TrainingConfig,
        train_tagger,
    )

    if options.init and options.layers:
        raise InputError("--layers needs --encoder: layers can't be removed from a trained tagger")
    overrides = {key: value for key in _SETTINGS if (value := getattr(options, key)) is not None}
    settings: dict[str, Any] = (ADAPTATION_DEFAULTS if options.init else {}) | overrides
    config = TrainingConfig(
        train=options.train,
        tune=options.tune,
        text=options.text,
        misspellings=options.misspellings,
        teacher=options.teacher,
        **settings,
    )
    work_directory = get_checkpoint_directory(options)
    train_tagger(
        config,
        model.directory,
        work_directory,
        encoder=options.encoder or DEFAULT_ENCODER,
        init=options.init,
        progress=progress,
    )
    return f"wrote the tagger. The checkpoints in {work_directory} are needed only to resume."
