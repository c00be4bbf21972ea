"""Reports the model's detailed scores on the dev sets, with the default settings."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

from common import (
    build_argument_parser,
    correct_blocks,
    read_edited_prose,
    read_essays,
    score_cweb,
    split_paragraphs,
)
from stability import report_stability

from emendo import Checker
from emendo.corpora.essays import CharacterEdit, Essay, convert_essay_to_blocks
from emendo.corpora.layout import find_corpus_file
from emendo.corpora.m2 import M2Block, read_m2
from emendo.error_types.categories import get_category
from emendo.metrics.errant import score_errant
from emendo.metrics.evaluation import Counts, Evaluation, sum_counts
from emendo.metrics.m2 import compute_annotator_agreement, score_m2
from emendo.training.tuning.dev_set import DevSet
from emendo.training.tuning.rankers import run_pipeline

SENTENCE_COUNTS_BY_LEVEL = {"A": 1037, "B": 1290, "C": 1069, "Native": 988}


def print_scores(name: str, counts: Counts | Evaluation) -> None:
    figures = counts.to_dict() if isinstance(counts, Counts) else counts.figures
    print("| {} | {precision:.1f} | {recall:.1f} | {f:.1f} |".format(name, **figures), flush=True)


def report_false_positives(checker: Checker, data: Path) -> None:
    text = read_edited_prose(data, "dev")
    # The text joins British and American articles, so each paragraph is checked as a document.
    results, thousands = checker.check_many(split_paragraphs(text)), len(text.split()) / 1000
    suggestions = [suggestion for result in results for suggestion in result]
    print(
        f"Edited prose: {len(suggestions) / thousands:.2f} suggestions in 1,000 words,"
        f" and fix makes {len(checker.sure(suggestions)) / thousands:.2f}"
    )
    print_scores("CWEB dev, M²", score_cweb(checker, data))


def report_calibration(checker: Checker, data: Path) -> None:
    """Print the fraction of edits that match an annotator's, for each confidence bin."""
    for corpus in ("bea-dev", "fce-dev", "conll13"):
        dev, agreements_by_bin = DevSet(read_m2(find_corpus_file(data, corpus))), defaultdict(list)
        for index, nbest in enumerate(run_pipeline("default", checker.model, dev)):
            for edit in nbest.best.edits:
                agreement = compute_annotator_agreement(
                    dev.get_output(index, [edit]), dev.blocks[index]
                )
                agreements_by_bin[round(edit.confidence, 1)].append(agreement)
        cells = (
            f"{confidence}: {fmean(agreements):.0%} of {len(agreements)}"
            for confidence, agreements in sorted(agreements_by_bin.items())
        )
        print(corpus, *cells, sep=" | ", flush=True)


def report_bea_dev(checker: Checker, data: Path) -> None:
    gold = read_m2(find_corpus_file(data, "bea-dev"))
    result = score_errant(correct_blocks(checker, gold), gold)
    print_scores("BEA dev, ERRANT", result)
    rows = list(result.statistics)
    for level, size in SENTENCE_COUNTS_BY_LEVEL.items():
        print_scores(f"Level {level}", sum_counts(rows[:size]))
        del rows[:size]
    by_category = defaultdict(list)
    for name, counts in result.by_type.items():
        by_category[get_category(name)].append(counts)
    for name, type_counts in sorted(by_category.items()):
        print_scores(
            f"{name} | {sum_counts(type_counts).correct + sum_counts(type_counts).missed}",
            sum_counts(type_counts),
        )
    strict = Checker(model=checker.model, min_confidence=checker.rewrite_confidence)
    unattended = score_errant(correct_blocks(strict, gold), gold)
    print_scores("BEA dev, as fix rewrites it", unattended)
    print(
        f"fix keeps {unattended.figures['correct'] / result.figures['correct']:.0%} of those right"
    )


def report_raw_essays(checker: Checker, data: Path) -> None:
    """Print the score on untokenized essays.

    The suggestions are added as a second annotator, so that both get the same sentence boundaries.
    """
    records = read_essays(data)
    blocks = []
    for record, suggestions in zip(
        records, checker.check_many(essay["text"] for essay in records), strict=True
    ):
        gold_edits = [CharacterEdit(*edit[:3]) for edit in record["edits"][0][1]]
        predicted_edits = [CharacterEdit(*suggestion.splice) for suggestion in suggestions]
        blocks += convert_essay_to_blocks(
            Essay(record["text"], {0: gold_edits, 1: predicted_edits}), lambda *_: "X"
        )
    gold = [M2Block(block.source, {0: block.get_annotations(0)}) for block in blocks]
    print_scores("BEA dev, raw essays", score_errant([block.target(1) for block in blocks], gold))


def main() -> None:
    parser = build_argument_parser(__doc__)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    checker, data = Checker(model=options.model), options.data
    report_bea_dev(checker, data)
    report_raw_essays(checker, data)
    report_stability(checker, [essay["text"] for essay in read_essays(data)])
    for name, corpus, score in (
        ("FCE dev, ERRANT", "fce-dev", score_errant),
        ("CoNLL-2013, M²", "conll13", score_m2),
    ):
        gold = read_m2(find_corpus_file(data, corpus))
        print_scores(name, score(correct_blocks(checker, gold), gold))
    report_false_positives(checker, data)
    report_calibration(checker, data)


if __name__ == "__main__":
    main()
