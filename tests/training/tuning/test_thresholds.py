from pathlib import Path

import pytest
from helpers import CORPUS_DIRECTORY, create_file

from emendo import Checker
from emendo.corpora.m2 import read_m2
from emendo.models.directory import BUNDLED_DIRECTORY
from emendo.models.tagger.model import TaggerConfig
from emendo.training.tuning.dev_set import DevSet
from emendo.training.tuning.synthetic_dev_set import build_synthetic_dev_set

DEV_PATH = CORPUS_DIRECTORY / "dev.m2"


def test_thresholds_rise_to_meet_the_false_positive_limit(run_emendo):
    create_file("edited.txt", (CORPUS_DIRECTORY.parent / "essay.txt").read_bytes())
    configs = []
    for limit in (1000, 40):
        options = ("--dev", DEV_PATH, "--edited", "edited.txt", "--alarms", limit, "--out", "m")
        run_emendo("train", "thresholds", *options)
        configs.append(TaggerConfig.read(Path("m/tagger")))
    lenient, strict = configs
    assert lenient.show_confidence < strict.show_confidence <= strict.rewrite_confidence
    bundled = TaggerConfig.read(BUNDLED_DIRECTORY / "tagger")
    assert len(strict.exit_thresholds) == len(bundled.exit_thresholds)


def test_given_confidences_are_stored_as_the_models_thresholds(run_emendo):
    run_emendo(
        "train", "thresholds", "--dev", DEV_PATH, "--out", "m", "--confidences", 0.215, 0.875
    )
    checker = Checker(model="m")
    assert (checker.show_confidence, checker.rewrite_confidence) == (0.215, 0.875)


@pytest.mark.parametrize("values", [(0, 0.5), (0.6, 0.5), (30, 50), ("nan", 0.5)])
def test_invalid_confidences_are_refused(run_emendo, values):
    result = run_emendo(
        "train", "thresholds", "--dev", DEV_PATH, "--out", "m", "--confidences", *values
    )
    assert (result.exit_code, "expected 0 < SHOW <= FIX <= 1" in result.stderr) == (2, True)


def test_a_synthetic_dev_set_has_one_error_in_each_sentence(lexicon):
    blocks = build_synthetic_dev_set(DevSet(read_m2(DEV_PATH) * 20), lexicon, 10).blocks
    assert [len(block.get_annotations()) for block in blocks] == [1] * 10
    assert all(block.target() != block.source for block in blocks)


def test_synthetic_sentences_add_edits_to_the_calibrators_training_data(run_emendo):
    create_file("dev.m2", "S The children have already eaten their dinner .\n\n" * 60)
    outputs = [
        run_emendo("train", "judge", "--dev", "dev.m2", "--synthetic", count, "--out", "m").stdout
        for count in (0, 10)
    ]
    assert ["to 0 edits" in output for output in outputs] == [True, False]
    assert "fitted the judge" in outputs[1]


def test_an_edit_in_edited_text_lowers_the_confidence_of_its_kind(run_emendo):
    create_file("edited.txt", "She go to school.\n" * 20)
    run_emendo("train", "judge", "--dev", DEV_PATH, "--out", "plain")
    run_emendo("train", "judge", "--dev", DEV_PATH, "--edited", "edited.txt", "--out", "edited")
    assert Checker(model="plain").fix("He go to work.") == "He goes to work."
    assert Checker(model="edited").fix("He go to work.") == "He go to work."
