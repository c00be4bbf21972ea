import math

import pytest
from helpers import build_edit, split_words

from emendo.edits.hypothesis import Hypothesis, NBest
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.models.ngram import NgramModel
from emendo.pipeline.filters.type_filter import TypeFilter
from emendo.pipeline.rankers.combination import combine_by_vote
from emendo.pipeline.rankers.language_model import LanguageModelRanker
from emendo.pipeline.rankers.reranker import Reranker
from emendo.training.lm.ngrams import estimate_kneser_ney, write_arpa


class ScriptedDetector:
    def detect_errors(self, sentences):
        return [[0.9 if word == "go" else 0.1 for word in sentence] for sentence in sentences]


def test_the_rerankers_features_are_those_of_the_paper():
    hypotheses = [
        Hypothesis((build_edit(2, 3, "away"),), 1e9),
        Hypothesis((build_edit(1, 2, "goes"),), -1e9),
    ]
    (result,) = Reranker(ScriptedDetector())([NBest(split_words("She go home"), hypotheses)])
    assert result.get_corrected() == split_words("She goes home")
    assert [list(hypothesis.features.values()) for hypothesis in result.hypotheses] == [
        pytest.approx([3 * math.log(0.9), 2, 1, -2]),
        pytest.approx([2 * math.log(0.9) + math.log(0.1), 1 / 2, 0, 0]),
    ]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([9, 9, 1, 1], [0, 0, -2, -2]),
        ([9e-9, 9e-9, 1e-9, 1e-9], [0, 0, -2, -2]),
        ([0, 0], [0, -2]),
        ([1, 5], [0, -2]),
        ([0, -math.inf], [0, -2]),
        ([3], [0]),
    ],
)
def test_system_scores_are_standardized_or_replaced_by_ranks(scores, expected):
    nbest = NBest(split_words("She go home"), [Hypothesis((), score) for score in scores])
    rows = Reranker(ScriptedDetector()).extract_features(nbest)
    assert [row["system"] for row in rows] == pytest.approx(expected)


def test_length_normalisation_removes_the_bias_to_short_sentences(tmp_path):
    write_arpa(
        estimate_kneser_ney([split_words("a b c d e f")] * 20 + [("a",)] * 30, 2),
        tmp_path / "lm.arpa",
    )
    lm = NgramModel(tmp_path / "lm.arpa")
    nbest = NBest(split_words("a b c d e f"), [Hypothesis(), Hypothesis((build_edit(1, 6, ""),))])
    results = [
        LanguageModelRanker(lm, normalize=normalize)([nbest])[0] for normalize in (False, True)
    ]
    assert [(len(result.get_corrected()), len(result.hypotheses)) for result in results] == [
        (1, 2),
        (6, 2),
    ]


def test_the_filter_re_extracts_edits_and_drops_its_types():
    hypothesis = Hypothesis((build_edit(1, 6, "has a small red car", 0.7),))
    (result,) = TypeFilter(["Reordering"], ErrorTypeClassifier())(
        [NBest(split_words("He have a small car red"), [hypothesis])]
    )
    assert (result.best.edits, result.best.edits[0].confidence) == ((build_edit(1, 2, "has"),), 0.7)


def test_a_vote_takes_each_edit_that_most_systems_make():
    outputs = [
        split_words(text)
        for text in ("She goes to home now", "She goes home today", "She go home now")
    ]
    assert combine_by_vote(
        split_words("She go to home now"), outputs
    ).get_corrected() == split_words("She goes home now")
