import random
from pathlib import Path

import pytest
import torch
from helpers import CORPUS_DIRECTORY, PARALLEL_CORPUS, create_file
from safetensors.torch import load_file

from emendo import Checker
from emendo.training.pairs import read_pairs
from emendo.training.tagger import trainer
from emendo.training.tagger.export import read_tagger
from emendo.training.tagger.supervised import TrainingConfig, _TrainingData, train_tagger

FINE_TUNING_COMMAND = ("train", "tagger", "--init", "bundled", "--train", PARALLEL_CORPUS)


def read_ffn_biases(model_directory):
    weights = load_file(model_directory / "model.safetensors")
    return [weights[name] for name in sorted(weights) if name.endswith("intermediate.dense.bias")]


def test_a_tagger_trained_from_an_encoder_corrects_its_training_errors(
    run_emendo, pretrained_directory
):
    result = run_emendo(
        *(
            "train",
            "tagger",
            "--train",
            PARALLEL_CORPUS,
            "--text",
            CORPUS_DIRECTORY / "clean.txt",
            "--out",
            "m",
        ),
        *("--encoder", pretrained_directory / "roberta", "--epochs", 80, "--learning-rate", 0.002),
    )
    assert (result.exit_code, "Tagger: learner stage" in result.stderr) == (0, True)
    assert (
        Checker(model="m").fix("Our plan depends of the train.") == "Our plan depends on the train."
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ((), ["on"]),
        (("--teacher", "bundled", "--threads", 1), ["goes", "on"]),
        (("--teacher", "bundled", "--threads", 2), ["goes", "on"]),
    ],
)
def test_the_student_learns_from_the_teacher_a_correction_that_the_corpus_lacks(
    run_emendo, pretrained_directory, options, expected
):
    create_file("source", "She go to school in Monday .\n" * 4)
    create_file("target", "She go to school on Monday .\n" * 4)
    threads = torch.get_num_threads()
    run_emendo(
        *("train", "tagger", "--train", "source,target", "--out", "m", *options),
        *("--encoder", pretrained_directory / "roberta", "--epochs", 120, "--learning-rate", 0.002),
    )
    torch.set_num_threads(threads)
    suggestions = Checker(model="m", min_confidence=0.2).check("She go to school in Monday.")
    assert [suggestion.replacements[0] for suggestion in suggestions] == expected


def test_a_teacher_must_be_a_model_directory(run_emendo):
    result = run_emendo(*FINE_TUNING_COMMAND, "--out", "m", "--teacher", "x")
    assert result.exit_code == 2
    assert "x: not a model directory" in result.stderr


def test_only_the_lowest_layers_are_kept(run_emendo, pretrained_directory):
    encoder_directory = pretrained_directory / "roberta"
    options = ["--encoder", encoder_directory, "--layers", 2, "--frozen-layers", 2]
    assert (
        run_emendo("train", "tagger", *options, "--train", PARALLEL_CORPUS, "--out", "m").exit_code
        == 0
    )
    network, _ = read_tagger(Path("m/tagger"))
    biases = read_ffn_biases(encoder_directory)
    for layer, bias in zip(network.layers, biases[:2], strict=True):
        assert torch.equal(layer.ffn_input.bias, bias)
    assert Checker(model="m").check("") == []


def test_layers_that_cannot_be_kept_are_refused(run_emendo, pretrained_directory):
    for start, message in (
        (["--encoder", pretrained_directory / "roberta"], "has only 3 layers"),
        (["--init", "bundled"], "--layers needs --encoder"),
    ):
        result = run_emendo(
            "train", "tagger", *start, "--layers", 4, "--train", PARALLEL_CORPUS, "--out", "m"
        )
        assert result.exit_code == 2
        assert message in result.stderr


@pytest.mark.parametrize(("epoch_count", "expected"), [(0, False), (1, True)])
def test_zero_tune_epochs_skip_the_corpus_in_the_final_stage(
    run_emendo, pretrained_directory, epoch_count, expected
):
    result = run_emendo(
        *("train", "tagger", "--train", PARALLEL_CORPUS, "--out", "m"),
        *("--encoder", pretrained_directory / "roberta", "--tune-epochs", epoch_count),
    )
    assert (result.exit_code, "Tagger: final stage" in result.stderr) == (0, expected)


def test_frozen_layers_are_not_updated(tmp_path, pretrained_directory):
    encoder_directory = pretrained_directory / "roberta"
    config = TrainingConfig(train=[PARALLEL_CORPUS], frozen_layers=2, learning_rate=0.002)
    train_tagger(config, tmp_path / "m", tmp_path / "work", encoder=str(encoder_directory))
    network, _ = read_tagger(tmp_path / "m/tagger")
    biases = read_ffn_biases(encoder_directory)
    assert [
        torch.equal(layer.ffn_input.bias, bias)
        for layer, bias in zip(network.layers, biases, strict=True)
    ] == [True, True, False]
    known, unknown = network.unknown.weight
    assert not torch.equal(known, unknown)


def test_the_artificial_stage_oversamples_a_rare_confusable_word(working_directory, lexicon):
    create_file("text.txt", "Zebras eat bananas.\n" * 1000 + "Whose zebras escaped?\n")
    config = TrainingConfig(train=[], text=[Path("text.txt")], artificial_words=1100)
    data = _TrainingData(config, read_pairs(PARALLEL_CORPUS), lexicon)
    for seed in range(5):
        [(_, pairs)] = data.build_artificial_epochs(random.Random(seed))
        assert any("Whose" in pair.target for pair in pairs)


def test_interrupted_training_resumes_and_ends_with_the_same_weights(
    tmp_path, pretrained_directory, monkeypatch
):
    monkeypatch.setitem(trainer.CHECKPOINT_SECONDS, "cpu", 0)
    steps = []

    def train_weights(name, stop_at=None):
        def record_progress(task, done=0, total=0, note=""):
            steps.append(done)
            if done == stop_at:
                raise KeyboardInterrupt

        encoder = str(pretrained_directory / "roberta")
        train_tagger(
            TrainingConfig(train=[PARALLEL_CORPUS], epochs=6),
            tmp_path / name,
            tmp_path / f"{name}-work",
            encoder=encoder,
            progress=record_progress,
        )
        return (tmp_path / name / "tagger/block-3.onnx").read_bytes()

    uninterrupted = train_weights("uninterrupted")
    with pytest.raises(KeyboardInterrupt):
        train_weights("resumed", stop_at=3)
    steps.clear()
    assert train_weights("resumed") == uninterrupted
    assert next(filter(None, steps)) == 4


def test_the_bundled_model_adapts_to_a_users_own_data(run_emendo):
    create_file("source", "We met on Friday .\n" * 40)
    create_file("target", "We met Friday .\n" * 40)
    result = run_emendo(
        "train",
        "tagger",
        "--init",
        "bundled",
        "--train",
        "source,target",
        "--out",
        "m",
        "--epochs",
        8,
        "--learning-rate",
        1e-4,
    )
    assert result.exit_code == 0
    assert (
        Checker(model="m").fix("We met on Friday. We recieved it.")
        == "We met Friday. We received it."
    )


def test_a_lexicon_is_built_from_word_lists_and_text(run_emendo):
    for name, content in (
        ("english-words.10", "i\ngo\nwent\n"),
        ("american-words.10", "color\n"),
        ("british-words.10", "colour\n"),
    ):
        create_file(f"scowl/{name}", content)
    run_emendo(
        "train",
        "lexicon",
        "--scowl",
        "scowl",
        "--text",
        CORPUS_DIRECTORY / "clean.txt",
        "--out",
        "m",
    )
    lexicon = Checker(model="m").model.lexicon
    assert (
        lexicon.inflect_word("go", "VBD"),
        lexicon.are_variants("color", "colour"),
        lexicon.is_unknown("cat"),
    ) == ("went", True, True)


def test_training_reads_the_misspellings_before_it_starts(run_emendo):
    create_file("list.txt", "recieve receive\n")
    result = run_emendo(*FINE_TUNING_COMMAND, "--out", "m", "--misspellings", "list.txt")
    assert result.exit_code == 2
    assert "list.txt: expected lines of the form" in result.stderr
