"""``emendo train distill``."""

import argparse
from dataclasses import fields

from emendo.cli.options import add_files_option, add_train_option, parse_positive_int
from emendo.cli.train.arguments import (
    TEXT_HELP,
    add_corpora_option,
    add_exclude_option,
    add_misspellings_option,
    add_torch_options,
    add_tune_option,
    get_checkpoint_directory,
    parse_positive_float,
)
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback
from emendo.training.tagger.distillation.config import DistillationConfig

SUMMARY = "a large teacher, and from it a small, fast tagger"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_train_option(parser)
    add_tune_option(parser)
    add_files_option(parser, "--text", f"{TEXT_HELP}, for synthetic errors", required=True)
    add_files_option(
        parser, "--learner-text", "learners' uncorrected text, for the teacher to label"
    )
    add_files_option(parser, "--unedited-text", "native writers' uncorrected text, likewise")
    add_misspellings_option(parser)
    add_corpora_option(parser, "--dev", "scored after each stage, and removed from the texts")
    add_files_option(
        parser, "--edited", "well-edited text, used as --dev is, to count false positives"
    )
    add_exclude_option(parser)
    defaults = DistillationConfig
    for name, parse, metavar, default, help_text in (
        (
            "--teacher-encoder",
            str,
            "NAME",
            defaults.teacher_encoder,
            "on Hugging Face, or a directory",
        ),
        (
            "--student-encoder",
            str,
            "NAME",
            defaults.student_encoder,
            "with the teacher's vocabulary",
        ),
        (
            "--hidden-size",
            parse_positive_int,
            "N",
            defaults.hidden_size,
            "the student's, after pruning",
        ),
        (
            "--intermediate-size",
            parse_positive_int,
            "N",
            defaults.intermediate_size,
            "of its feed-forward layers",
        ),
        (
            "--teacher-minutes",
            parse_positive_float,
            "M",
            defaults.teacher_seconds / 60,
            "on synthetic errors",
        ),
        (
            "--student-minutes",
            parse_positive_float,
            "M",
            defaults.student_seconds / 60,
            "in all its stages",
        ),
        (
            "--learning-rate-factor",
            parse_positive_float,
            "F",
            defaults.learning_rate_factor,
            "scales every learning rate",
        ),
    ):
        default_text = "%(default).3g" if isinstance(default, float) else "%(default)s"
        parser.add_argument(
            name,
            type=parse,
            metavar=metavar,
            default=default,
            help=f"{help_text} (default: {default_text})",
        )
    parser.add_argument(
        "--max-words",
        type=parse_positive_int,
        metavar="N",
        help="of each kind of text (default: all)",
    )
    parser.add_argument(
        "--workers",
        type=parse_positive_int,
        metavar="N",
        help="processes that prepare data (default: the number of cores minus 1)",
    )
    add_torch_options(parser)


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.tagger.distillation.distill import distill_tagger

    values = vars(options) | {
        "teacher_seconds": options.teacher_minutes * 60,
        "student_seconds": options.student_minutes * 60,
    }
    config = DistillationConfig(
        **{field.name: values[field.name] for field in fields(DistillationConfig)}
    )
    work_directory = get_checkpoint_directory(options)
    distill_tagger(config, model.directory, work_directory, progress=progress)
    return f"wrote the tagger. The checkpoints in {work_directory} are needed only to resume."
