"""``emendo train detector``."""

import argparse
from pathlib import Path

from emendo.cli.options import parse_positive_int
from emendo.cli.train.arguments import add_torch_options, get_checkpoint_directory
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback

SUMMARY = "the LSTM error detector"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--train",
        nargs="+",
        action="extend",
        required=True,
        metavar="CORPUS",
        help="M2, labels or SOURCE,TARGET",
    )
    parser.add_argument("--dev", required=True, metavar="CORPUS", help="for early stopping")
    parser.add_argument(
        "--pretrain", metavar="CORPUS", help="synthetic errors, from emendo data corrupt"
    )
    parser.add_argument(
        "--vectors", type=Path, metavar="FILE", help="word2vec's format (default: from the encoder)"
    )
    parser.add_argument(
        "--plain", action="store_true", help="no characters and no language-model loss"
    )
    parser.add_argument(
        "--epochs", type=parse_positive_int, default=30, metavar="N", help="at most (default: 30)"
    )
    add_torch_options(parser)


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.detector.trainer import read_labelled_corpus, train_lstm

    train = [sentence for corpus in options.train for sentence in read_labelled_corpus(corpus)]
    score = train_lstm(
        train,
        read_labelled_corpus(options.dev),
        model,
        get_checkpoint_directory(options),
        synthetic_sentences=read_labelled_corpus(options.pretrain) if options.pretrain else (),
        vectors_path=options.vectors,
        is_plain=options.plain,
        max_epochs=options.epochs,
        progress=progress,
    )
    return f"wrote the LSTM detector. Its dev F0.5 is {score:.2f}."
