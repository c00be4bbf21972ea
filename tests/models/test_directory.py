import json
import shutil
from pathlib import Path

import pytest
from helpers import CORPUS_DIRECTORY, PARALLEL_CORPUS

from emendo import Checker
from emendo.runtime.errors import ModelError

# A tiny tagger that Emendo 0.1.0 trained on the example corpus.
FORMAT_1 = Path(__file__).with_name("format-1")
# Another, with a calibrator, from the last code that wrote format 2.
FORMAT_2 = Path(__file__).with_name("format-2")
SOURCE, TARGET = "Our plan depends of the train.", "Our plan depends on the train."


@pytest.mark.parametrize(("model", "expected_confidence"), [(FORMAT_1, 0.944), (FORMAT_2, 0.994)])
def test_an_older_model_gives_what_it_gave_when_it_was_trained(model, expected_confidence):
    (suggestion,) = Checker(model=model).check(SOURCE)
    assert (suggestion.replacements, suggestion.confidence) == (
        ("on",),
        pytest.approx(expected_confidence, abs=0.01),
    )


def test_a_format_1_model_can_be_trained_further_and_becomes_format_3(run_emendo):
    shutil.copytree(FORMAT_1, "m")
    assert (
        run_emendo(
            "train", "tagger", "--init", "m", "--train", PARALLEL_CORPUS, "--out", "m"
        ).exit_code
        == 0
    )
    assert (
        run_emendo("train", "judge", "--dev", CORPUS_DIRECTORY / "dev.m2", "--out", "m").exit_code
        == 0
    )
    assert json.loads(Path("m/model.json").read_bytes()) == {"format": 3}
    assert Checker(model="m", min_confidence=0.5).fix(SOURCE) == TARGET


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format": 4}))
    with pytest.raises(ModelError, match="has format 4, and this Emendo reads 1 to 3"):
        Checker(model=tmp_path)


def test_a_damaged_component_is_named(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    (tmp_path / "tagger/block-1.onnx").write_bytes(b"nonsense")
    with pytest.raises(ModelError, match=r"block-1\.onnx: missing or damaged"):
        Checker(model=tmp_path)
