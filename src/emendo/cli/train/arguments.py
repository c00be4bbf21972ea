"""Options that several ``emendo train`` commands share."""

import argparse
import math
from contextlib import suppress
from pathlib import Path

from emendo.cli.options import add_files_option, parse_positive_int
from emendo.models.directory import BUNDLED_DIRECTORY

TEXT_HELP = "clean text, one paragraph a line"
_CHECKPOINTS = "checkpoints"


def add_torch_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--checkpoints", type=Path, metavar="DIR", help=f"default: {_CHECKPOINTS} in --out"
    )
    add_threads_option(parser)


def add_threads_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threads", type=parse_positive_int, metavar="N", help="default: all the cores"
    )


def get_checkpoint_directory(options: argparse.Namespace) -> Path:
    return Path(options.checkpoints or options.out / _CHECKPOINTS)


def add_tune_option(parser: argparse.ArgumentParser) -> None:
    add_corpora_option(parser, "--tune", "for the last stage (default: --train)")


def add_exclude_option(parser: argparse.ArgumentParser) -> None:
    add_corpora_option(parser, "--exclude", "corpora or text files to remove from the text")


def add_corpora_option(parser: argparse.ArgumentParser, name: str, help_text: str) -> None:
    parser.add_argument(
        name, nargs="+", action="extend", default=[], metavar="CORPUS", help=help_text
    )


def add_misspellings_option(parser: argparse.ArgumentParser) -> None:
    add_files_option(parser, "--misspellings", "lines of the form misspelling->correction")


def parse_model_directory(name: str) -> Path:
    return BUNDLED_DIRECTORY if name == "bundled" else Path(name)


def parse_positive_float(text: str) -> float:
    with suppress(ValueError):
        if 0 < (value := float(text)) < math.inf:
            return value
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
