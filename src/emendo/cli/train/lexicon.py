"""``emendo train lexicon``."""

import argparse
from pathlib import Path

from emendo.cli.options import add_files_option
from emendo.cli.train.arguments import TEXT_HELP
from emendo.documents.text_files import read_lines
from emendo.models import directory as names
from emendo.models.directory import replace_component
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback

SUMMARY = "the lexicon"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"), metavar="DIR")
    add_files_option(parser, "--text", f"{TEXT_HELP}, for word frequencies", required=True)


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.lexicon.builder import build_lexicon

    progress("Lexicon")
    with replace_component(model.directory, names.LEXICON_FILE) as path:
        build_lexicon(
            options.scowl,
            (line for text_path in options.text for line in read_lines(text_path)),
            path,
        )
    return "wrote the lexicon."
