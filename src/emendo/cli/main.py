"""The ``emendo`` command. Only the chosen subcommand's module is imported."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from emendo import __version__
from emendo.cli.output import print_warning
from emendo.runtime.errors import EmendoError, MissingExtraError

_COMMAND_SUMMARIES = {
    "check": "show suggestions for files or directories",
    "fix": "print or write the corrected text",
    "report": "write feedback on each essay of a class, and an overview",
    "explain": "print the rule behind a suggestion, with an example",
    "batch": "correct a column of a corpus, on one machine or a cluster",
    "serve": "run the web page and a LanguageTool-compatible server",
    "lsp": "run the language server for an editor",
    "detect": "print each token's error probability",
    "rerank": "choose the best hypothesis from an n-best list",
    "combine": "combine several systems' outputs into one",
    "score": "score a system's output",
    "data": "fetch and convert corpora",
    "train": "train a component of a model",
    "reproduce": "train, run and tabulate one of the two papers",
}
_TRAINING_PACKAGES = (
    "torch",
    "onnx",
    "safetensors",
    "huggingface_hub",
    "lemminflect",
    "matplotlib",
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Return the exit code: 0 for success, 1 if `check` has suggestions, and 2 for an error."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # Idle BLAS threads spin, and no matrix here is large enough to benefit from them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        exit_code = _dispatch_command(arguments)
        if not sys.stdout.closed:  # The language server closes it.
            sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as head, has closed the pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except EmendoError as error:
        print_warning(str(error))
        return 2
    except OSError as error:
        print_warning(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return exit_code


def _dispatch_command(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser("emendo", description="Correct English grammar, offline.")
    parser.add_argument("--version", action="version", version=f"emendo {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    try:
        for name, summary in _COMMAND_SUMMARIES.items():
            command_parser = subparsers.add_parser(
                name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
            )
            if list(arguments[:1]) == [name]:
                import_module(f"emendo.cli.{name}").configure_parser(command_parser)
        options = parser.parse_args(arguments)
        return options.handler(options) or 0
    except ModuleNotFoundError as error:
        if error.name in _TRAINING_PACKAGES:
            raise MissingExtraError("Training", "train") from error
        raise
