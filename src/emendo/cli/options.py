"""Options that several commands share."""

import argparse
from pathlib import Path

_ArgumentContainer = argparse._ActionsContainer  # A parser, or a group of its options.


def parse_positive_int(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a positive integer, got {text!r}")
    return int(text)


def parse_nonnegative_int(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a non-negative integer, got {text!r}")
    return int(text)


def add_model_option(parser: _ArgumentContainer) -> None:
    parser.add_argument(
        "--model", type=Path, metavar="DIR", help="a model directory (default: the bundled model)"
    )


def add_checker_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dialect",
        metavar="en-US|en-GB",
        help="require one dialect's spelling (default: accept both)",
    )
    parser.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help="from 0 to 1: the threshold for showing a suggestion. It never lowers fix's threshold",
    )
    parser.add_argument(
        "--fix-confidence",
        type=float,
        metavar="P",
        help="from 0 to 1: the threshold for applying a suggestion without review",
    )
    parser.add_argument(
        "--pipeline", default="default", help="a preset or an expression, such as 'rules > smt'"
    )
    add_model_option(parser)
    parser.add_argument(
        "--threads",
        type=parse_positive_int,
        metavar="N",
        help="default: the number of cores, up to 4",
    )


def add_files_option(
    parser: _ArgumentContainer, name: str, help_text: str, *, required: bool = False
) -> None:
    """Add an option that takes one or more files, and may be repeated."""
    parser.add_argument(
        name,
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        required=required,
        metavar="FILE",
        help=help_text,
    )


def add_detector_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--detector",
        choices=("encoder", "lstm"),
        default="encoder",
        help="the tagger's detection head (the default), or the model directory's LSTM",
    )


def add_train_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--train",
        nargs="+",
        action="extend",
        required=True,
        metavar="CORPUS",
        help="an M2 file, or parallel text as SOURCE,TARGET",
    )
