"""``emendo detect``."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from emendo.checking.settings import find_project
from emendo.cli.options import add_detector_option, add_model_option
from emendo.cli.output import write_stdout
from emendo.cli.reading import add_document_options, read_input_document
from emendo.corpora.labels import format_labels, read_labels
from emendo.models.detector import detect_tokenized
from emendo.models.directory import TAGGER_DIRECTORY
from emendo.pipeline.model import open_model
from emendo.runtime.batching import get_default_thread_count, map_batches
from emendo.text.lines import split_lines
from emendo.text.sentences import split_paragraph
from emendo.text.tokens import Sentence, get_words


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        metavar="PATH",
        help="a document, - for standard input, or a .m2 or .tsv file to relabel",
    )
    parser.add_argument(
        "--tokenized", action="store_true", help="the input has one tokenised sentence a line"
    )
    add_document_options(parser)
    add_detector_option(parser)
    add_model_option(parser)
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> None:
    model = open_model(options.model)
    if options.detector == "encoder":  # The bundled tagger's output would pass for this model's.
        model.get_component_path(TAGGER_DIRECTORY)
    detector = model.get_detector(options.detector)
    is_corpus = Path(options.path).suffix in (".m2", ".tsv")
    if is_corpus:
        sentences = [labeled.sentence for labeled in read_labels(Path(options.path))]
    else:
        syntax = "plain" if options.tokenized else options.syntax
        encoding = options.encoding or find_project(Path(options.path).parent).settings.encoding
        prose = read_input_document(options.path, syntax=syntax, encoding=encoding).prose
        if options.tokenized:
            sentences = [tuple(line.split()) for line in split_lines(prose.source)]
        else:
            sentences = [
                get_words(tokens)
                for passage in prose.passages
                for tokens in split_paragraph(passage.text)
            ]

    def detect_batch(batch: Sequence[Sentence]) -> list[list[float]]:
        return (
            detect_tokenized(detector, batch)
            if is_corpus or options.tokenized
            else detector.detect_errors(batch)
        )

    for sentence, probabilities in zip(
        sentences, map_batches(detect_batch, sentences, get_default_thread_count()), strict=True
    ):
        write_stdout(format_labels([(sentence, (f"{value:.4f}" for value in probabilities))]))
