"""``emendo train rules``."""

import argparse
import shutil
from itertools import count

from emendo.cli.options import add_train_option, parse_positive_int
from emendo.models import directory as names
from emendo.models.directory import replace_component
from emendo.pipeline.model import Model
from emendo.pipeline.proposers.rules import write_rules
from emendo.runtime.progress import ProgressCallback
from emendo.training.pairs import read_corpora
from emendo.training.rules import mine_rules

SUMMARY = "n-gram rules"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_train_option(parser)
    parser.add_argument(
        "--min-count", type=parse_positive_int, default=5, metavar="N", help="default: 5"
    )
    parser.add_argument("--min-share", type=float, default=0.9, metavar="P", help="default: 0.9")


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    progress("Rules")
    rules = mine_rules(
        read_corpora(options.train), min_count=options.min_count, min_fraction=options.min_share
    )
    rules_path, note = model.directory / names.RULES_FILE, ""
    if rules_path.exists():  # The user may have edited the file.
        backups = (rules_path.with_suffix(f".old{index}.txt") for index in count(1))
        backup = shutil.copyfile(rules_path, next(path for path in backups if not path.exists()))
        note = f" The old ones are in {backup.name}."
    with replace_component(model.directory, names.RULES_FILE) as path:
        write_rules(path, rules)
    return f"wrote {len(rules)} rules to {names.RULES_FILE}.{note}"
