"""``emendo reproduce``."""

import argparse
from pathlib import Path

from emendo.cli.output import display_progress
from emendo.experiments import felice2014


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paper", choices=("felice2014", "yannakoudakis2017"))
    parser.add_argument(
        "--data", type=Path, required=True, metavar="DIR", help="the directory of corpora"
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="DIR",
        help="output directory for models and tables; existing results are reused",
    )
    parser.add_argument(
        "--pretrained",
        default=felice2014.DEFAULT_PRETRAINED_MODEL,
        metavar="NAME",
        help=f"felice2014's best language model (default: {felice2014.DEFAULT_PRETRAINED_MODEL})",
    )
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> None:
    with display_progress() as progress:
        if options.paper == "felice2014":
            tables_path = felice2014.reproduce_paper(
                options.data, options.out, pretrained=options.pretrained, progress=progress
            )
        else:
            from emendo.experiments import yannakoudakis2017

            tables_path = yannakoudakis2017.reproduce_paper(
                options.data, options.out, progress=progress
            )
    print(f"The tables are in {tables_path}")
