import json
import math

import kenlm
import pytest
from helpers import CORPUS_DIRECTORY, split_words

from emendo.models.causal import CausalModel
from emendo.text.spacing import join_words
from emendo.training.lm.causal import export_causal
from emendo.training.lm.ngrams import estimate_kneser_ney, write_arpa
from emendo.training.pairs import read_all_sentences

TEXT = list(
    read_all_sentences([CORPUS_DIRECTORY / "clean.txt", CORPUS_DIRECTORY / "train.target.txt"])
)


def compute_log10_probability(table, history, word):
    """Return the score by ARPA's back-off rule, from the estimator's own values."""
    if (ngram := " ".join((*history, word))) in table:
        return table[ngram][0]
    return table.get(" ".join(history), (0, 0))[1] + compute_log10_probability(
        table, history[1:], word
    )


@pytest.fixture(params=[False, True], ids=["whole", "pruned"])
def levels(request):
    return estimate_kneser_ney(TEXT, 4, prune=request.param)


def build_table(levels):
    return {
        text: row
        for level in levels
        for text, *row in zip(level.texts, level.probabilities, level.backoffs, strict=True)
    }


@pytest.mark.parametrize(
    "history", ["", "<s>", "<s> She goes", "goes to the", "the the the", "noon ."]
)
def test_each_distribution_sums_to_one(levels, history):
    table = build_table(levels)
    assert sum(
        10 ** compute_log10_probability(table, split_words(history), word)
        for word in levels[0].texts
    ) == pytest.approx(1)


def test_kenlm_reads_the_arpa_file_and_gives_the_same_scores(levels, tmp_path):
    write_arpa(levels, tmp_path / "lm.arpa")
    model, table = kenlm.Model(str(tmp_path / "lm.arpa")), build_table(levels)
    for sentence in (*TEXT[::7], split_words("She goes to <unk> the noon")):
        padded = ("<s>", *sentence, "</s>")
        expected = sum(
            compute_log10_probability(table, padded[max(n - 3, 0) : n], padded[n])
            for n in range(1, len(padded))
        )
        assert model.score(" ".join(sentence)) == pytest.approx(expected, abs=1e-4)


def test_unigram_probabilities_use_continuation_counts():
    table = build_table(
        estimate_kneser_ney([split_words("San Francisco")] * 9 + [(x, "glasses") for x in "abc"], 2)
    )
    assert table["glasses"][0] > table["Francisco"][0]


def test_the_exported_gpt2_scores_a_prefix_tree_as_transformers_scores_its_sentences(
    pretrained_directory, tmp_path
):
    export_causal(str(pretrained_directory / "gpt2"), tmp_path)
    reference = json.loads((pretrained_directory / "gpt2-log-probabilities.json").read_text())
    sentences = [
        split_words("She go to school ."),
        split_words("She goes to school ."),
        split_words("She go"),
    ]
    expected = [reference[join_words(sentence)] for sentence in sentences]
    *scores, empty, long_score = CausalModel(tmp_path).compute_log_probabilities(
        [*sentences, (), split_words("go " * 1500)]
    )
    assert scores == pytest.approx(expected, abs=0.1)
    assert (empty, long_score < -1500 * math.log(2)) == (0, True)
