import math

import pytest
from helpers import build_block, split_words
from scipy import stats

from emendo.corpora.m2 import read_m2
from emendo.corpora.parallel import read_sentences
from emendo.metrics.detection import score_detection
from emendo.metrics.evaluation import Counts, Evaluation
from emendo.metrics.gleu import score_gleu
from emendo.metrics.m2 import score_m2
from emendo.metrics.oracle import select_oracle_hypotheses
from emendo.metrics.significance import compare, compute_t_test_p_value


def compute_counts(hypothesis, gold, **options):
    return score_m2([split_words(hypothesis)], [gold], **options).statistics[0]


@pytest.mark.parametrize(
    ("hypothesis", "gold", "expected"),
    [
        ("a X c", build_block("a b c", [(1, 2, "X")]), (1, 0, 0)),
        ("a Y c", build_block("a b c", [(1, 2, "X||Y")]), (1, 0, 0)),
        ("a Y c", build_block("a b c", [(1, 2, "X")]), (0, 1, 1)),
        ("a the b", build_block("a b", [(1, 2, "the b")]), (1, 0, 0)),
        ("X b c Y", build_block("a b c d"), (0, 1, 0)),
        ("X b c d Y", build_block("a b c d e"), (0, 2, 0)),
        ("a , , b", build_block("a b", [(1, 1, ",")]), (1, 1, 0)),
        ("a x y b", build_block("a b", [(1, 1, "x"), (1, 1, "y")]), (2, 0, 0)),
        ("", build_block("a b", [(0, 1, "")]), (1, 1, 0)),
        ("a b", build_block("a b", [(0, 1, "X")], []), (0, 0, 0)),
    ],
)
def test_m2_selects_the_edits_that_best_match_the_gold(hypothesis, gold, expected):
    assert compute_counts(hypothesis, gold) == expected


def test_m2_merges_edits_across_at_most_max_unchanged_words():
    assert compute_counts(
        "X b Y", build_block("a b c", [(0, 3, "X b Y")]), max_unchanged_words=0
    ) == (
        0,
        2,
        1,
    )


def test_m2_chooses_the_annotator_by_the_running_score():
    # The annotator with one match and eight misses is selected unless the running score is high.
    last = build_block("a b c d e f g h i", [(n, n + 1, "X") for n in range(9)], [])
    good, hypothesis = build_block("a", [(0, 1, "X")]), split_words("X b c d e f g h i")
    assert score_m2([hypothesis], [last]).statistics[-1] == (1, 0, 8)
    assert score_m2([("X",)] * 20 + [hypothesis], [good] * 20 + [last]).statistics[-1] == (0, 1, 0)


def test_m2_handles_repetitive_output():
    source = " ".join(f"w{n} and so ," for n in range(10))
    assert compute_counts("and so on , " * 38, build_block(source, [(0, 1, "")])).correct == 1


def test_precision_and_recall_are_100_for_zero_counts():
    assert Counts().to_dict() == {"precision": 100, "recall": 100, "f": 100, **Counts()._asdict()}


def test_gleu_penalizes_uncorrected_source_ngrams():
    source, reference = split_words("a b c d e f x"), split_words("a b c d e f y")
    expected = 100 * math.prod([5 / 7, 4 / 6, 3 / 5, 2 / 4]) ** 0.25
    assert score_gleu([source], [source], [[reference]]).score == pytest.approx(expected)
    assert score_gleu([reference], [source], [[reference]]).score == 100


def test_detection_skips_unlabelled_tokens():
    result = score_detection([[True, True, False, True]], [[True, False, True, None]])
    assert (result.statistics, result.score) == ([(1, 1, 1)], 50)


@pytest.mark.parametrize("degrees_of_freedom", [1, 2, 5, 30, 1311])
def test_students_t_agrees_with_scipy(degrees_of_freedom):
    assert compute_t_test_p_value(-2.1, degrees_of_freedom) == pytest.approx(
        2 * stats.t.sf(2.1, degrees_of_freedom)
    )


def test_for_a_mean_the_t_test_is_the_ordinary_paired_one():
    first, second = [3, 5, 4, 8, 6, 7], [2, 5, 5, 4, 3, 6]
    a, b = (
        Evaluation(
            "", {"f": sum(values) / 6}, [(x, 1) for x in values], lambda sums: sums[0] / sums[1]
        )
        for values in (first, second)
    )
    result, expected = compare(a, b), stats.ttest_rel(first, second)
    assert (result.t, result.t_test_p) == pytest.approx((expected.statistic, expected.pvalue))
    assert result.low < result.difference < result.high


def test_a_system_does_not_differ_from_itself():
    same = Evaluation.from_counts("", [Counts(1, 2, 3), Counts(2, 0, 1)], 0.5)
    result = compare(same, same)
    assert (result.t_test_p, result.bootstrap_p, result.low, result.high) == (1, 1, 0, 0)


def test_the_oracle_uses_the_highest_scoring_annotator():
    gold = [build_block("a b c", [(0, 1, "XXX"), (2, 3, "Z")], [(1, 2, "Y")])]
    assert select_oracle_hypotheses([[split_words("XXX b c"), split_words("a Y c")]], gold) == [
        split_words("a Y c")
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("2014-CAMB", 37.33), ("2014-AMU", 35.01), ("2014-IITB", 5.90), ("vote-of-seven", 71.76)],
)
def test_m2_gives_the_official_scores(data_directory, name, expected):
    gold = read_m2(data_directory / "conll14/official-2014.combined.m2")
    assert (
        round(
            score_m2(read_sentences(data_directory / f"outputs/conll14/{name}.txt"), gold).score, 2
        )
        == expected
    )


def test_gleu_gives_the_published_score(data_directory):
    references = [read_sentences(data_directory / f"jfleg/dev.ref{n}") for n in range(4)]
    output, source = (
        read_sentences(data_directory / name)
        for name in ("outputs/jfleg-dev/uedin19.txt", "jfleg/dev.src")
    )
    assert round(score_gleu(output, source, references).score, 4) == 56.0804
