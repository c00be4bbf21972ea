"""``emendo train``, with one module for each component.

Each module defines `SUMMARY`, `add_arguments` and `train_component`, and defers importing torch
until training starts.
"""

import argparse
from pathlib import Path

from emendo.cli.output import display_progress
from emendo.cli.train import (
    combine,
    detector,
    distill,
    exits,
    fluent,
    judge,
    language_model,
    lexicon,
    rerank,
    rules,
    smt,
    tagger,
    thresholds,
    type_filter,
)
from emendo.models.directory import create_model_directory
from emendo.pipeline.model import Model

_COMMANDS = {
    "tagger": tagger,
    "fluent": fluent,
    "distill": distill,
    "judge": judge,
    "exits": exits,
    "thresholds": thresholds,
    "lexicon": lexicon,
    "rules": rules,
    "smt": smt,
    "lm": language_model,
    "filter": type_filter,
    "detector": detector,
    "rerank": rerank,
    "combine": combine,
}


def configure_parser(parser: argparse.ArgumentParser) -> None:
    subparsers = parser.add_subparsers(title="components", metavar="WHAT", required=True)
    for name, module in _COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=module.SUMMARY, description=f"Train {module.SUMMARY}."
        )
        subparser.add_argument(
            "--out", type=Path, required=True, metavar="DIR", help="the model directory to write to"
        )
        module.add_arguments(subparser)
        subparser.set_defaults(handler=run_command, trainer=module.train_component)


def run_command(options: argparse.Namespace) -> None:
    create_model_directory(options.out)
    if getattr(options, "threads", None):
        from emendo.training.devices import set_thread_count

        set_thread_count(options.threads)
    with display_progress() as progress:
        result = options.trainer(options, Model(options.out), progress)
    print(f"{options.out}: {result}")
