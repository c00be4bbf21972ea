"""``emendo rerank``."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from emendo.cli.options import add_detector_option, add_model_option
from emendo.cli.output import write_stdout
from emendo.corpora.nbest import NBestEntry, read_nbest
from emendo.corpora.parallel import read_sentences
from emendo.pipeline.model import open_model
from emendo.pipeline.proposers.external import build_external_nbest
from emendo.pipeline.rankers.reranker import PUBLISHED_WEIGHTS, Reranker
from emendo.runtime.batching import get_default_thread_count, map_batches
from emendo.text.tokens import Sentence


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "nbest", type=Path, metavar="NBEST", help="an n-best list in Moses's format"
    )
    parser.add_argument(
        "--source", type=Path, required=True, metavar="FILE", help="the tokenised sentences"
    )
    parser.add_argument(
        "--weights",
        type=float,
        nargs=4,
        metavar="W",
        help="for sentence probability, Levenshtein distance, TP/FP and rank"
        " (default: the model's, or 1.5 1 1 1)",
    )
    add_detector_option(parser)
    add_model_option(parser)
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> None:
    sources = read_sentences(options.source)
    entry_lists = read_nbest(options.nbest, len(sources))
    model = open_model(options.model)
    weights = model.read_reranker_weights(options.detector)
    if options.weights:
        weights = dict(zip(PUBLISHED_WEIGHTS, options.weights, strict=True))
    reranker = Reranker(model.get_detector(options.detector), weights)

    def select_best(batch: Sequence[tuple[Sentence, list[NBestEntry]]]) -> list[Sentence]:
        """Return each sentence's best entry, in the external system's own tokenisation."""
        nbest_lists = [build_external_nbest(source, entries) for source, entries in batch]
        best_sentences = []
        for (source, entries), original, reranked in zip(
            batch, nbest_lists, reranker(nbest_lists), strict=True
        ):
            edits_by_entry = [hypothesis.edits for hypothesis in original.hypotheses]
            index = edits_by_entry.index(reranked.best.edits)
            best_sentences.append(entries[index].words if entries else source)
        return best_sentences

    inputs = zip(sources, entry_lists, strict=True)
    for words in map_batches(select_best, inputs, get_default_thread_count()):
        write_stdout(" ".join(words) + "\n")
