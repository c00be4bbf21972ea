"""``emendo batch``."""

import argparse
from functools import partial
from pathlib import Path

from emendo.batch.checkpoint import get_checkpoint_path
from emendo.batch.corpus import CorpusOptions
from emendo.batch.local_engine import map_in_processes
from emendo.batch.records import Status
from emendo.batch.runner import Engine, correct_corpus
from emendo.checking.factory import CheckerFactory
from emendo.checking.settings import find_project
from emendo.cli.options import add_checker_options, parse_positive_int
from emendo.cli.output import display_progress, print_warning
from emendo.documents.syntaxes.registry import SYNTAXES
from emendo.runtime.errors import InputError
from emendo.text.formatting import format_count


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", type=Path, metavar="INPUT", help="a .jsonl, .csv, .tsv, .parquet or .txt file"
    )
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="a file of the input's format, or .jsonl for .txt",
    )
    parser.add_argument(
        "--column", default="text", metavar="NAME", help="the column to correct (default: text)"
    )
    parser.add_argument(
        "--prefix", default="", metavar="TEXT", help="a prefix for the names of the new columns"
    )
    parser.add_argument("--syntax", choices=SYNTAXES, default="plain", help="the records' markup")
    parser.add_argument("--encoding", metavar="NAME", help="the input's encoding (default: UTF-8)")
    parser.add_argument(
        "--delimiter", metavar="CHARACTER", help="for CSV (default: the one in the header)"
    )
    parser.add_argument(
        "--no-quoting", action="store_true", help="for TSV: a quotation mark is ordinary text"
    )
    parser.add_argument("--engine", choices=("local", "ray"), default="local")
    parser.add_argument(
        "--address", metavar="HOST:PORT", help="a Ray cluster (default: start a local instance)"
    )
    parser.add_argument(
        "--workers",
        type=parse_positive_int,
        metavar="N",
        help="the number of worker processes (default: one for each core)",
    )
    add_checker_options(parser)
    next(
        action for action in parser._actions if action.dest == "threads"
    ).help = "the number of threads in each worker (default: 1)"
    parser.set_defaults(handler=run_command, threads=1)


def run_command(options: argparse.Namespace) -> None:
    engine = _select_engine(options)
    factory = CheckerFactory(options)
    settings = factory.apply_overrides(find_project(options.input.parent).settings)
    corpus_options = CorpusOptions(
        column=options.column,
        prefix=options.prefix,
        encoding=options.encoding or settings.encoding or "utf-8",
        delimiter=options.delimiter,
        use_quoting=not options.no_quoting,
    )
    try:
        with display_progress() as progress:
            status_counts = correct_corpus(
                options.input,
                options.output,
                factory(settings),
                options=corpus_options,
                engine=engine,
                syntax=options.syntax,
                progress=progress,
            )
    except KeyboardInterrupt:
        if get_checkpoint_path(options.output).exists():
            print_warning("interrupted: run the same command to resume")
        raise
    counts = [f"{status_counts[status]:,} {status}" for status in Status if status_counts[status]]
    summary = ", ".join([format_count(status_counts.total(), "record"), *counts])
    print_warning(f"{options.output}: {summary}")


def _select_engine(options: argparse.Namespace) -> Engine:
    if options.engine == "ray":
        from emendo.batch.ray_engine import map_on_ray

        return partial(map_on_ray, worker_count=options.workers, address=options.address)
    if options.address is not None:
        raise InputError("--address requires --engine ray")
    return partial(map_in_processes, worker_count=options.workers)
