from pathlib import Path

import pytest
from helpers import create_file, split_words
from scripted_tagger import build_scripted_model

from emendo import Checker
from emendo.models.tagger.model import TaggerConfig
from emendo.pipeline.proposers.scoring import SentenceScorer
from emendo.pipeline.proposers.tagger import MIN_CALIBRATED_PROBABILITY, TaggerProposer
from emendo.pipeline.rankers.calibration import IDENTITY_WEIGHTS, EditCalibrator, FeatureExtractor

TWO_ERRORS = "However my brother go to school every day ."


def tag_sentence(text, errors):
    scorer = SentenceScorer(build_scripted_model({text: errors}).tagger, MIN_CALIBRATED_PROBABILITY)
    return TaggerProposer(scorer, MIN_CALIBRATED_PROBABILITY).tag_sentences([split_words(text)])[0]


def test_identity_weights_preserve_the_taggers_confidence(lexicon):
    result = tag_sentence(TWO_ERRORS, [(1, 1, ",", 0.6), (3, 4, "goes", 0.9)])
    probabilities = EditCalibrator(FeatureExtractor(lexicon), IDENTITY_WEIGHTS)(result)
    assert probabilities == pytest.approx([0.6, 0.9])


def test_other_errors_in_the_sentence_raise_the_density_feature(lexicon):
    error = (1, 2, "goes", 0.9)
    alone, with_other_error = (
        FeatureExtractor(lexicon)(tag_sentence("She go to school by buses .", errors))[0]["density"]
        for errors in ([error], [error, (5, 6, None, 0.9)])
    )
    assert alone < 0 < with_other_error


@pytest.mark.parametrize("pipeline", ["default", "tagger"])
@pytest.mark.parametrize(("bias", "run_count"), [(-5, 1), (0, 2)])
def test_a_sentence_is_encoded_again_only_if_an_edit_can_pass(pipeline, bias, run_count):
    model = build_scripted_model({"She go home .": [(1, 2, "goes", 0.9)]}, bias=bias)
    Checker(model=model, pipeline=pipeline).check("She go home.")
    assert len(model.tagger.encoded_sentences) == run_count


@pytest.mark.parametrize("pipeline", ["default", "tagger"])
def test_an_error_that_remains_at_an_edit_lowers_its_confidence(pipeline):
    script = {"She go home .": [(1, 2, "goes", 0.9)], "She goes home .": [(1, 2, None, 0.5)]}
    model = build_scripted_model(script, **{"still wrong": -0.5})
    (suggestion,) = Checker(model=model, pipeline=pipeline).check("She go home.")
    assert suggestion.confidence == 0.726


def test_the_calibrator_learns_which_edit_types_an_annotator_makes(run_emendo, checker):
    block = f"S {TWO_ERRORS}\nA 3 4|||R:VERB:SVA|||goes|||REQUIRED|||-NONE-|||0\n\n"
    result = run_emendo("train", "judge", "--dev", create_file("dev.m2", block * 40), "--out", "m")
    assert "fitted the judge to 80 edits" in result.stdout
    assert TaggerConfig.read(Path("m/tagger")).calibrator_weights["M:PUNCT"] < 0
    text = TWO_ERRORS.replace(" .", ".")
    assert [suggestion.type for suggestion in checker.check(text)] == ["M:PUNCT", "R:VERB:SVA"]
    assert [suggestion.type for suggestion in Checker(model="m").check(text)] == ["R:VERB:SVA"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("their", "there", True),
        ("its", "it 's", True),
        ("form", "from", True),
        ("walk", "walks", False),
        ("on", "at", False),
        ("thier", "their", False),
    ],
)
def test_only_similar_words_of_different_lemmas_are_confusable(lexicon, old, new, expected):
    (features,) = FeatureExtractor(lexicon)(tag_sentence(f"So {old} now .", [(1, 2, new, 0.9)]))
    assert features["confusable"] is expected


def test_rare_words_around_an_edit_raise_their_feature(lexicon):
    common, rare = (
        FeatureExtractor(lexicon)(tag_sentence(text, [(1, 2, "goes", 0.9)]))[0]["rare words"]
        for text in ("She go to the school .", "She go to ornate pavilions .")
    )
    assert common < 0 < rare
