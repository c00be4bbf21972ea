import bz2
import json
import re
from pathlib import Path

import pytest
from helpers import CORPUS_DIRECTORY, PARALLEL_CORPUS, create_file, split_words

from emendo import Checker
from emendo.models.tagger.model import TaggerConfig
from emendo.runtime.errors import InputError
from emendo.training.tagger.distillation.chunks import RunInputs
from emendo.training.tagger.distillation.config import DistillationConfig
from emendo.training.tagger.distillation.student import plan_student_stages

EXCLUDED = "The harbour lights were visible from the old tower."


@pytest.fixture
def run_distill(run_emendo, pretrained_directory):
    encoder = pretrained_directory / "roberta"
    text = (CORPUS_DIRECTORY / "clean.txt").read_bytes() + EXCLUDED.encode()
    create_file("clean.txt.bz2", bz2.compress(text))

    def run_command(*options, corpus=PARALLEL_CORPUS):
        return run_emendo(
            *("train", "distill", "--train", corpus, "--out", "m", "--workers", 1),
            *("--teacher-encoder", encoder, "--student-encoder", encoder),
            *("--hidden-size", 32, "--intermediate-size", 64),
            *("--teacher-minutes", 0.002, "--student-minutes", 0.005, *options),
        )

    return run_command


def test_distillation_writes_a_pruned_tagger_and_resumes(run_distill, monkeypatch):
    create_file("excluded.txt", f"Another sentence comes first. {EXCLUDED}\n")
    create_file("learner.txt", "He go to school every days.\n")
    create_file("no-prose.txt", "1 2 3\n")
    create_file("misspellings.txt", "recieve->receive\n")
    options = (
        *(
            "--text",
            "clean.txt.bz2",
            "--exclude",
            "excluded.txt",
            "--dev",
            CORPUS_DIRECTORY / "dev.m2",
        ),
        *("--learner-text", "learner.txt", "--unedited-text", "no-prose.txt"),
        *("--misspellings", "misspellings.txt"),
    )

    def raise_interruption(*_, **__):
        raise InputError("interrupted")

    with monkeypatch.context() as patch:
        patch.setattr(
            "emendo.training.tagger.distillation.student.prune_network", raise_interruption
        )
        first = run_distill(*options)
    assert "interrupted" in first.stderr
    assert "Scores of teacher: dev.m2" in first.stderr
    resumed = run_distill(*options)
    assert resumed.exit_code == 0
    assert set(re.findall(r"Training ([\w-]+)", resumed.stderr)) == {"student-32x64"}

    config = TaggerConfig.read(Path("m/tagger"))
    assert (config.shape["width"], config.shape["inner"], config.shape["heads"]) == (32, 64, 1)
    assert config.predicts_corrections
    assert len(Checker(model="m").model.tagger.detect_errors([split_words("He go .")])[0]) == 3
    assert RunInputs.read(Path("m/checkpoints")).misspellings == {"receive": ["recieve"]}
    chunk_text = Path("m/checkpoints/edited-0.txt").read_text(encoding="utf-8")
    assert chunk_text
    assert "harbour" not in chunk_text

    create_file("learner.txt", "She go to work every days.\n")
    changed = run_distill(*options)
    assert changed.exit_code == 2
    assert "made from other inputs" in changed.stderr


def test_one_sentence_is_enough_to_distill_without_pruning(run_distill):
    create_file("source", "He go home .\n")
    create_file("target", "He goes home .\n")
    create_file("text", " ".join(["The train was late again"] * 4) + ".\n")
    encoder_sizes = ("--hidden-size", 64, "--intermediate-size", 128)
    result = run_distill("--text", "text", *encoder_sizes, corpus="source,target")
    assert result.exit_code == 0
    assert TaggerConfig.read(Path("m/tagger")).shape["width"] == 64


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "required: --text"),
        (("--text", "absent.txt"), "absent.txt: No such file"),
        (("--text", "clean.txt.bz2", "--hidden-size", 48), "multiple of 32 up to 64"),
        (("--text", "clean.txt.bz2", "--hidden-size", 96), "multiple of 32 up to 64"),
        (("--text", "clean.txt.bz2", "--intermediate-size", 129), "must be in [1, 128]"),
        (("--text", "clean.txt.bz2", "--student-minutes", "nan"), "not a number above 0"),
        (("--text", "fragments.txt"), "fragments.txt: no complete sentence"),
    ],
)
def test_invalid_options_are_refused_before_any_training(run_distill, options, message):
    create_file("fragments.txt", "a list item\n")
    result = run_distill(*options)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not list(Path().rglob("*.safetensors"))


@pytest.mark.parametrize(
    ("sizes", "expected_sizes", "expected_fractions"),
    [
        ((768, 3072), [(12, 3072)], [1]),
        ((768, 1000), [(12, 3072), (12, 1000)], [0.16, 0.84]),
        ((704, 1536), [(12, 3072), (11, 1536)], [0.16, 0.84]),
        (
            (512, 1536),
            [(12, 3072), (11, 2560), (10, 2176), (9, 1856), (8, 1536)],
            [0.16, *[0.2 / 3] * 3, 0.64],
        ),
    ],
)
def test_the_stages_reach_the_requested_size_and_use_all_the_time(
    tmp_path, sizes, expected_sizes, expected_fractions
):
    roberta_base_sizes = {"hidden_size": 768, "num_attention_heads": 12, "intermediate_size": 3072}
    (tmp_path / "config.json").write_text(
        json.dumps({"model_type": "roberta", **roberta_base_sizes})
    )
    for name in ("tokenizer.json", "model.safetensors"):
        (tmp_path / name).touch()
    config = DistillationConfig(
        train=[PARALLEL_CORPUS],
        text=[CORPUS_DIRECTORY / "clean.txt"],
        student_encoder=str(tmp_path),
        hidden_size=sizes[0],
        intermediate_size=sizes[1],
    )
    stages = plan_student_stages(config)
    assert [(stage.head_count, stage.intermediate_size) for stage in stages] == expected_sizes
    assert [stage.time_fraction for stage in stages] == pytest.approx(expected_fractions)
