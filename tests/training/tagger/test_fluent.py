from pathlib import Path

import pytest
from helpers import create_file

from emendo import Checker
from emendo.training.tagger import trainer
from emendo.training.tagger.fluent import FluentConfig, train_fluent_tagger

SENTENCE, ERROR = "I can hear the train.", "I can here the train."
COMMAND = "train", "fluent", "--train", "source,target", "--text", "text.txt", "--out", "m"


@pytest.fixture(autouse=True)
def corpus(run_emendo):
    create_file("source", "She go to school .\nShe likes school .\n" * 4)
    create_file("target", "She goes to school .\nShe likes school .\n" * 4)
    create_file("text.txt", f"{SENTENCE}\n" * 400)


def test_the_tagger_learns_a_word_that_it_had_no_tag_for_and_keeps_its_corrections(
    run_emendo, pretrained_directory
):
    run_emendo(
        *("train", "tagger", "--train", "source,target", "--out", "initial"),
        *("--encoder", pretrained_directory / "roberta", "--epochs", 80, "--learning-rate", 0.002),
    )
    assert "replace hear" not in Path("initial/tagger/tagger.json").read_text()
    command = *COMMAND, "--init", "initial", "--steps", 80, "--learning-rate", 0.002
    assert run_emendo(*command).exit_code == 0
    assert Checker(model="m").fix(f"{ERROR} She go to school.") == f"{SENTENCE} She goes to school."
    assert Checker(model="m").check(SENTENCE) == []


def test_a_text_with_only_excluded_sentences_is_refused(run_emendo):
    result = run_emendo(*COMMAND, "--init", "bundled", "--exclude", "text.txt")
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (
        2,
        "emendo: --text has no complete sentence that is not excluded",
    )


def test_interrupted_training_resumes_and_ends_with_the_same_weights(
    run_emendo, pretrained_directory, monkeypatch
):
    encoder = pretrained_directory / "roberta"
    run_emendo("train", "tagger", "--train", "source,target", "--out", "m", "--encoder", encoder)
    monkeypatch.setitem(trainer.CHECKPOINT_SECONDS, "cpu", 0)
    config = FluentConfig(
        init=Path("m"),
        train=["source,target"],
        text=[Path("text.txt")],
        misspellings=[],
        exclude=[],
        steps=4,
        learning_rate=0.002,
    )

    def interrupt_training(task, done=0, total=0, note=""):
        if done == 2:
            raise KeyboardInterrupt

    def train_weights(name, **options):
        train_fluent_tagger(config, Path(name), Path(f"{name}-work"), **options)
        return Path(name, "tagger/block-3.onnx").read_bytes()

    with pytest.raises(KeyboardInterrupt):
        train_weights("resumed", progress=interrupt_training)
    assert train_weights("resumed") == train_weights("uninterrupted")
