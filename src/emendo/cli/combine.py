"""``emendo combine``."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from emendo.cli.options import add_model_option, parse_positive_int
from emendo.cli.output import write_stdout
from emendo.corpora.parallel import read_sentences
from emendo.edits.hypothesis import NBest
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.metrics.files import read_hypotheses
from emendo.pipeline.model import open_model
from emendo.pipeline.rankers.combination import CombinationFeatureExtractor, combine_by_vote
from emendo.runtime.batching import get_default_thread_count, map_batches
from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hypotheses", type=Path, nargs="+", metavar="HYP", help="each system's tokenised output"
    )
    parser.add_argument(
        "--source", type=Path, required=True, metavar="FILE", help="the tokenised sentences"
    )
    method_group = parser.add_mutually_exclusive_group()
    method_group.add_argument(
        "--votes",
        type=parse_positive_int,
        metavar="N",
        help="the minimum number of votes for an edit (default: a majority)",
    )
    add_model_option(method_group)
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> None:
    sources = read_sentences(options.source)
    outputs = [read_hypotheses(path, options.source, sources) for path in options.hypotheses]
    if (options.votes or 0) > len(outputs):
        raise InputError(
            f"--votes must be at most the number of systems, {len(outputs)}, got {options.votes}"
        )
    if options.model:
        model = open_model(options.model)
        combination = model.read_combination()
        extract_features = CombinationFeatureExtractor(
            model.tagger, ErrorTypeClassifier(model.lexicon)
        )
        if combination.systems != len(outputs):
            raise InputError(
                f"{options.model}: expected {combination.systems} HYP files, got {len(outputs)}"
            )

    def combine_hypotheses(source: Sentence, hypotheses: list[Sentence]) -> NBest:
        if options.model:
            return combination(source, extract_features(source, hypotheses))
        return combine_by_vote(source, hypotheses, min_votes=options.votes)

    def combine_batch(batch: Sequence[tuple[Sentence, ...]]) -> list[NBest]:
        return [combine_hypotheses(source, hypotheses) for source, *hypotheses in batch]

    inputs = zip(sources, *outputs, strict=True)
    for nbest in map_batches(combine_batch, inputs, get_default_thread_count()):
        write_stdout(" ".join(nbest.get_corrected()) + "\n")
