"""Measures the contribution of each component of the default pipeline, on the dev sets.

Each row changes one setting of the bundled model. Other model directories get one row each.
"""

import time
from functools import partial
from pathlib import Path

from common import (
    Rates,
    build_argument_parser,
    correct_blocks,
    measure_interleaved,
    read_edited_prose,
    score_cweb,
    split_paragraphs,
)

from emendo import Checker
from emendo.corpora.layout import find_corpus_file
from emendo.corpora.m2 import read_m2
from emendo.metrics.errant import score_errant
from emendo.metrics.m2 import score_m2
from emendo.models.directory import BUNDLED_DIRECTORY
from emendo.pipeline.model import Model

# At this threshold, the uncalibrated tagger has about as many false positives as the default.
UNCALIBRATED_SHOW_CONFIDENCE = 0.65


def build_variants() -> dict[str, Model]:
    candidate_weights = Model(BUNDLED_DIRECTORY).tagger_config.candidate_weights
    context_free = {tag: weights | {"context": 0.0} for tag, weights in candidate_weights.items()}
    overrides = {
        "The bundled model": {},
        "No judge": {"calibrator_weights": {}, "show_confidence": UNCALIBRATED_SHOW_CONFIDENCE},
        "No early exits": {"exit_thresholds": []},
        "Spellings chosen without context": {"candidate_weights": context_free},
    }
    return {
        name: Model(BUNDLED_DIRECTORY, tagger_overrides=values)
        for name, values in overrides.items()
    }


def time_check(checker: Checker, paragraphs: list[str]) -> tuple[list[list], float]:
    start = time.process_time()
    return list(checker.check_many(paragraphs)), time.process_time() - start


def print_row(name: str, checker: Checker, rates: Rates, data_directory: Path) -> None:
    values = []
    for corpus, score_output in (("bea-dev", score_errant), ("conll13", score_m2)):
        gold = read_m2(find_corpus_file(data_directory, corpus))
        values.append(score_output(correct_blocks(checker, gold), gold).score)
    values += rates.suggestions_per_thousand, score_cweb(checker, data_directory).figures["recall"]
    cells = [f"{value:.1f}" for value in values] + [f"{rates.words_per_second:,.0f}"]
    print(f"| {name} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = build_argument_parser(__doc__)
    parser.add_argument("models", type=Path, nargs="*", metavar="MODEL")
    options = parser.parse_args()
    print("| | BEA dev | CoNLL-2013 | False positives | CWEB recall | Words per CPU-second |")
    print("|---|" + "---:|" * 5)
    models = build_variants() | {str(path): Model(path) for path in options.models}
    checkers = {name: Checker(model=model) for name, model in models.items()}
    checks = {name: partial(time_check, checker) for name, checker in checkers.items()}
    rates = measure_interleaved(checks, split_paragraphs(read_edited_prose(options.data, "dev")))
    for name, checker in checkers.items():
        print_row(name, checker, rates[name], options.data)


if __name__ == "__main__":
    main()
