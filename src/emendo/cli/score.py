"""``emendo score``. A metric's dependencies are imported only when it is selected."""

import argparse
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from emendo.cli.options import add_files_option, parse_nonnegative_int
from emendo.cli.output import write_stdout
from emendo.corpora.labels import read_labels
from emendo.corpora.m2 import M2Block
from emendo.corpora.parallel import read_sentences
from emendo.metrics.detection import score_detection
from emendo.metrics.evaluation import Evaluation
from emendo.metrics.files import (
    read_gold,
    read_hypotheses,
    require_same_sentences,
    require_same_tokens,
)
from emendo.metrics.m2 import score_m2
from emendo.reports.sanitization import sanitize_text
from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence

Scorer = Callable[[Path], Evaluation]
_ROW_FORMAT = (
    "{0:<14}{correct:>8}{missed:>8}{unnecessary:>13}{precision:>8.2f}{recall:>8.2f}{f:>8.2f}"
)


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("metric", choices=list(_SCORER_BUILDERS))
    parser.add_argument(
        "hypothesis", type=Path, metavar="HYP", help="tokenised output, or labels for detection"
    )
    add_files_option(
        parser, "--gold", "M2, or references for GLEU, or labels for detection", required=True
    )
    parser.add_argument(
        "--source",
        type=Path,
        metavar="FILE",
        help="required for GLEU; for other metrics, validated against --gold",
    )
    parser.add_argument(
        "--by-type", action="store_true", help="add a table by error type (m2, errant)"
    )
    parser.add_argument(
        "--scheme", choices=("errant", "nucle"), help="for m2 --by-type (default: the gold's)"
    )
    parser.add_argument(
        "--against", type=Path, metavar="OTHER", help="test the difference from another output"
    )
    parser.add_argument("--beta", type=float, default=0.5, help="default: 0.5")
    parser.add_argument(
        "--max-unchanged-words",
        type=parse_nonnegative_int,
        default=2,
        metavar="N",
        help="for m2 (default: 2)",
    )
    parser.add_argument(
        "--annotator",
        type=parse_nonnegative_int,
        metavar="N",
        help="for detection from M2 (default: the first)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> None:
    if not 0 < options.beta < 1e6:
        raise InputError(f"--beta must be in (0, 1e6), got {options.beta}")
    if options.by_type and options.metric not in ("m2", "errant"):
        raise InputError(f"--by-type requires the metric m2 or errant, got {options.metric}")
    scorer = _SCORER_BUILDERS[options.metric](options)
    evaluation = scorer(options.hypothesis)
    result: dict[str, Any] = {**evaluation.figures, "signature": evaluation.signature}
    if options.by_type:
        result["by_type"] = {
            error_type: counts.to_dict(options.beta)
            for error_type, counts in evaluation.by_type.items()
        }
    if options.against:
        from emendo.metrics.significance import compare

        baseline = scorer(options.against)
        result["against"] = baseline.figures | asdict(compare(evaluation, baseline))
    report = json.dumps(result, indent=2) if options.json else _format_result(result, options)
    write_stdout(report + "\n")


def _read_m2_gold(
    options: argparse.Namespace,
) -> tuple[list[M2Block], Callable[[Path], list[Sentence]]]:
    """Return the gold blocks, and a function that reads a hypothesis file aligned to them."""
    gold = read_gold(options.gold)
    sources = [block.source for block in gold]
    if options.source:
        numbered = [
            (sentence, line) for line, sentence in enumerate(read_sentences(options.source), 1)
        ]
        require_same_sentences(options.source, numbered, options.gold[0], sources)
    return gold, lambda path: read_hypotheses(path, options.gold[0], sources)


def _build_m2_scorer(options: argparse.Namespace) -> Scorer:
    gold, read_aligned = _read_m2_gold(options)
    settings = {"beta": options.beta, "max_unchanged_words": options.max_unchanged_words}
    if not options.by_type:
        return lambda path: score_m2(read_aligned(path), gold, **settings)
    from emendo.metrics.types import score_m2_by_type

    return lambda path: score_m2_by_type(
        read_aligned(path), gold, scheme=options.scheme, **settings
    )


def _build_errant_scorer(options: argparse.Namespace) -> Scorer:
    from emendo.metrics.errant import score_errant

    if options.scheme == "nucle":
        raise InputError("--scheme nucle requires the metric m2 with --by-type, got errant")
    gold, read_aligned = _read_m2_gold(options)
    return lambda path: score_errant(read_aligned(path), gold, beta=options.beta)


def _build_gleu_scorer(options: argparse.Namespace) -> Scorer:
    from emendo.metrics.gleu import build_m2_references, score_gleu

    if all(".m2" in path.suffixes for path in options.gold):
        gold, read_aligned = _read_m2_gold(options)
        return lambda path: score_gleu(
            read_aligned(path), [block.source for block in gold], build_m2_references(gold)
        )
    if not options.source:
        raise InputError("GLEU requires the uncorrected sentences: pass --source FILE")
    if not (sources := read_sentences(options.source)):
        raise InputError(f"{options.source}:1: there are no sentences")
    references = [read_hypotheses(path, options.source, sources) for path in options.gold]
    return lambda path: score_gleu(
        read_hypotheses(path, options.source, sources), sources, references
    )


def _build_detection_scorer(options: argparse.Namespace) -> Scorer:
    if len(options.gold) > 1:
        raise InputError(
            f"detection requires one --gold file, got {len(options.gold)}:"
            " score each annotator separately"
        )
    if not (gold := read_labels(options.gold[0], annotator=options.annotator)):
        raise InputError(f"{options.gold[0]}:1: there are no sentences")

    gold_labels = [sentence.labels for sentence in gold]

    def score_file(path: Path) -> Evaluation:
        predictions = read_labels(path)
        require_same_tokens(path, predictions, options.gold[0], gold)
        predicted_labels = [[bool(label) for label in sentence.labels] for sentence in predictions]
        return score_detection(predicted_labels, gold_labels, beta=options.beta)

    return score_file


_SCORER_BUILDERS = {
    "m2": _build_m2_scorer,
    "errant": _build_errant_scorer,
    "gleu": _build_gleu_scorer,
    "detection": _build_detection_scorer,
}


def _format_result(result: dict[str, Any], options: argparse.Namespace) -> str:
    if "gleu" in result:
        lines = [f"GLEU {result['gleu']:.4f}"]
    else:
        headings = f" Correct  Missed  Unnecessary       P       R{f'F{options.beta:g}':>8}"
        rows = result.get("by_type", {}) | {"All": result}
        lines = [" " * 14 + headings]
        lines += (_ROW_FORMAT.format(sanitize_text(name), **row) for name, row in rows.items())
    if baseline := result.get("against"):
        lines += (
            f"Against {sanitize_text(str(options.against))}"
            f" ({baseline.get('gleu', baseline.get('f')):.2f}):"
            f" {baseline['difference']:+.2f},"
            f" 95% interval {baseline['low']:+.2f} to {baseline['high']:+.2f}",
            f"  paired t-test: t = {baseline['t']:.2f}, p = {baseline['t_test_p']:.4f}",
            f"  paired bootstrap of {baseline['samples']} samples:"
            f" p = {baseline['bootstrap_p']:.4f}",
        )
    return "\n".join([*lines, result["signature"]])
