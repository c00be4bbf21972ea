from pathlib import Path

import pytest
from helpers import PARALLEL_CORPUS, create_file

from emendo.models.directory import BUNDLED_DIRECTORY, create_model_directory
from emendo.pipeline.model import Model


def test_tagger_overrides_apply_to_one_model_only():
    model = Model(BUNDLED_DIRECTORY, tagger_overrides={"show_confidence": 0.11})
    assert (model.thresholds.show_confidence, model.tagger.config.show_confidence) == (0.11, 0.11)
    assert Model(BUNDLED_DIRECTORY).thresholds.show_confidence != 0.11


def test_substituting_the_bundled_tagger_is_logged(run_emendo, caplog):
    create_model_directory(Path("m"))
    create_file("a.txt", "We are here.")
    run_emendo("check", "a.txt")
    assert caplog.messages == []
    assert run_emendo("check", "a.txt", "--model", "m").exit_code == 0
    assert caplog.messages == ["m has no tagger, so the bundled tagger is used"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("detect", "a.txt", "--model", "m"),
        ("train", "tagger", "--init", "m", "--train", PARALLEL_CORPUS, "--out", "n"),
    ],
)
def test_a_command_about_the_tagger_refuses_a_model_without_one(run_emendo, arguments):
    create_model_directory(Path("m"))
    create_file("a.txt", "We are here.")
    result = run_emendo(*arguments)
    assert (result.exit_code, "m has no tagger" in result.stderr) == (2, True)
