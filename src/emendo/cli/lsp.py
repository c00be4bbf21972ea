"""``emendo lsp``."""

import argparse

from emendo.checking.factory import DEFAULT_CACHE_CHARACTERS, CheckerFactory
from emendo.cli.options import add_checker_options, parse_positive_int
from emendo.lsp.server import run_server


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add_checker_options(parser)
    parser.add_argument(
        "--stdio",
        action="store_true",
        help="ignored: standard input and output are the only transport",
    )
    parser.add_argument(
        "--clientProcessId",
        dest="client_process_id",
        type=parse_positive_int,
        metavar="PID",
        help="exit when this process does",
    )
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> int:
    checker_factory = CheckerFactory(options, cache_capacity=10 * DEFAULT_CACHE_CHARACTERS)
    checker_factory.warm_up()
    return run_server(checker_factory, client_process_id=options.client_process_id)
