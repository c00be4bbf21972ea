"""``emendo data``."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from emendo.cli.options import (
    add_files_option,
    add_train_option,
    parse_nonnegative_int,
    parse_positive_int,
)
from emendo.cli.output import write_stdout
from emendo.corpora.downloads import DOWNLOADS, fetch_corpus
from emendo.corpora.essays import (
    convert_essay_to_blocks,
    convert_texts_to_blocks,
    read_fce_xml,
    read_json_essays,
)
from emendo.corpora.labels import format_labels, read_labels
from emendo.corpora.m2 import M2Block, format_m2, read_m2, require_annotator
from emendo.corpora.parallel import build_parallel_block, read_sentences
from emendo.documents.text_files import read_text
from emendo.error_types.classifier import SCHEMES, ErrorTypeClassifier
from emendo.lexicon.lexicon import Lexicon
from emendo.metrics.files import read_hypotheses
from emendo.models.directory import BUNDLED_DIRECTORY, LEXICON_FILE
from emendo.runtime.atomic import write_file
from emendo.runtime.errors import InputError
from emendo.text.pretokenized import convert_to_corpus_words
from emendo.training.pairs import read_corpora
from emendo.training.synthetic.phrase_errors import generate_synthetic_pairs

_ESSAY_READERS = {".json": read_json_essays, ".jsonl": read_json_essays, ".xml": read_fce_xml}


def configure_parser(parser: argparse.ArgumentParser) -> None:
    subparsers = parser.add_subparsers(title="subcommands", metavar="SUBCOMMAND", required=True)

    subparser = subparsers.add_parser("to-parallel", help="M2 to source and corrected sentences")
    subparser.add_argument("m2", type=Path, metavar="M2")
    subparser.add_argument(
        "--source",
        type=Path,
        required=True,
        metavar="FILE",
        help="output file for the source sentences",
    )
    subparser.add_argument(
        "--target",
        type=Path,
        required=True,
        metavar="FILE",
        help="output file for the corrected sentences",
    )
    subparser.add_argument(
        "--annotator", type=parse_nonnegative_int, metavar="N", help="default: the first"
    )
    subparser.set_defaults(handler=_convert_to_parallel)

    subparser = subparsers.add_parser("to-labels", help="M2 to detection labels")
    subparser.add_argument("m2", type=Path, metavar="M2")
    subparser.add_argument(
        "--annotator", type=parse_nonnegative_int, metavar="N", help="default: the first"
    )
    subparser.set_defaults(handler=_convert_to_labels)

    subparser = subparsers.add_parser(
        "to-m2", help="parallel text, FCE's XML or BEA's JSON to typed M2"
    )
    subparser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="a source and its corrections, or .xml or .json files",
    )
    subparser.add_argument(
        "--raw", action="store_true", help="the files are running text, not tokenised lines"
    )
    subparser.add_argument("--scheme", choices=SCHEMES, default=SCHEMES[0], help="default: errant")
    subparser.set_defaults(handler=_convert_to_m2)

    subparser = subparsers.add_parser(
        "corrupt", help="inject a corpus's errors into clean text, and print M2"
    )
    add_train_option(subparser)
    add_files_option(subparser, "--text", "clean text, one paragraph a line", required=True)
    subparser.add_argument(
        "--words", type=parse_positive_int, default=100_000, metavar="N", help="default: 100000"
    )
    subparser.add_argument("--seed", type=parse_nonnegative_int, default=0, metavar="N")
    subparser.set_defaults(handler=_corrupt_text)

    subparser = subparsers.add_parser("fetch", help="download a corpus from its publisher")
    subparser.add_argument("corpora", nargs="+", choices=list(DOWNLOADS))
    subparser.add_argument(
        "--data", type=Path, default=Path("data"), metavar="DIR", help="default: data"
    )
    subparser.add_argument(
        "--accept-terms", action="store_true", help="accept the terms without a prompt"
    )
    subparser.add_argument("--url", help="an alternative URL for the same archive")
    subparser.set_defaults(handler=_fetch_corpora)


def _convert_to_parallel(options: argparse.Namespace) -> None:
    if len({path.resolve() for path in (options.m2, options.source, options.target)}) < 3:
        raise InputError("the M2 file, --source and --target must be three different files")
    blocks = read_m2(options.m2)
    require_annotator(options.m2, blocks, options.annotator)
    for path, sentences in (
        (options.source, [block.source for block in blocks]),
        (options.target, [block.target(options.annotator) for block in blocks]),
    ):
        write_file(path, "".join(" ".join(words) + "\n" for words in sentences).encode())


def _convert_to_labels(options: argparse.Namespace) -> None:
    sentences = read_labels(options.m2, annotator=options.annotator)
    write_stdout(
        format_labels(
            (labeled.sentence, ("i" if label else "c" for label in labeled.labels))
            for labeled in sentences
        )
    )


def _convert_to_m2(options: argparse.Namespace) -> None:
    classify_edit = ErrorTypeClassifier().bind_scheme(options.scheme)
    source_path, *target_paths = options.files
    blocks: Iterable[M2Block]
    if all(path.suffix.lower() in _ESSAY_READERS for path in options.files):
        essays = [
            essay for path in options.files for essay in _ESSAY_READERS[path.suffix.lower()](path)
        ]
        blocks = (
            block for essay in essays for block in convert_essay_to_blocks(essay, classify_edit)
        )
    elif not target_paths:
        raise InputError(
            f"{source_path}: also pass its corrected version, or pass .xml or .json files"
        )
    elif options.raw:
        blocks = convert_texts_to_blocks(
            read_text(source_path), [read_text(path) for path in target_paths], classify_edit
        )
    else:
        sources = read_sentences(source_path)
        corrections = [read_hypotheses(path, source_path, sources) for path in target_paths]
        blocks = (
            build_parallel_block(source, targets, classify_edit)
            for source, *targets in zip(sources, *corrections, strict=True)
        )
    write_stdout(format_m2(blocks))


def _corrupt_text(options: argparse.Namespace) -> None:
    lexicon, corpus = Lexicon(BUNDLED_DIRECTORY / LEXICON_FILE), read_corpora(options.train)
    pairs = generate_synthetic_pairs(
        corpus, options.text, options.words, lexicon, seed=options.seed
    )
    classify_edit = ErrorTypeClassifier(lexicon).bind_scheme("errant")
    write_stdout(
        format_m2(
            build_parallel_block(
                convert_to_corpus_words(source), [convert_to_corpus_words(target)], classify_edit
            )
            for source, target in pairs
        )
    )


def _fetch_corpora(options: argparse.Namespace) -> None:
    if options.url and len(options.corpora) > 1:
        raise InputError(f"--url requires one corpus, got {len(options.corpora)}")
    for name in options.corpora:
        print(f"Terms of {name}: {DOWNLOADS[name].terms}", file=sys.stderr)
        if not options.accept_terms:
            print("Do you accept them? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise InputError(f"{name} was not fetched: answer yes, or pass --accept-terms")
        print(*fetch_corpus(name, options.data, url=options.url), sep="\n")
