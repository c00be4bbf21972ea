"""``emendo train lm``."""

import argparse
from pathlib import Path

from emendo.cli.options import add_files_option
from emendo.cli.train.arguments import TEXT_HELP
from emendo.cli.train.dev_sets import read_dev_set
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback
from emendo.training.lm.trainer import train_language_model
from emendo.training.tuning import rankers

SUMMARY = "the large language model that ranks candidates"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    add_files_option(source, "--text", f"estimate an n-gram model from {TEXT_HELP}")
    source.add_argument("--arpa", type=Path, metavar="FILE", help="import an existing n-gram model")
    source.add_argument(
        "--pretrained", metavar="NAME", help="import a GPT-2 model, such as openai-community/gpt2"
    )
    parser.add_argument("--order", type=int, choices=range(2, 7), default=5, help="default: 5")
    parser.add_argument(
        "--dev", type=Path, metavar="M2", help="tune its weight against the SMT system's on this"
    )
    parser.add_argument(
        "--pipeline",
        default="smt:10",
        help="the pipeline whose output is ranked in tuning (default: smt:10)",
    )


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    dev = options.dev and read_dev_set(options)
    progress("Language model")
    train_language_model(
        model.directory,
        text_paths=options.text,
        arpa_path=options.arpa,
        pretrained=options.pretrained,
        order=options.order,
    )
    if not dev:
        return "wrote the language model."
    lists = rankers.run_pipeline(options.pipeline, model, dev, progress)
    weights = rankers.tune_language_model(model, dev, lists, progress)
    return f"wrote the language model, with weights {weights}."
