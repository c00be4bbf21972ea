import re
import subprocess
from pathlib import Path

import pytest
from helpers import CORPUS_DIRECTORY, REPOSITORY_ROOT, build_edit, create_file, split_words

from emendo import Checker
from emendo.edits.hypothesis import NBest
from emendo.pipeline.builder import build_pipeline
from emendo.pipeline.model import Model

DEV = (CORPUS_DIRECTORY / "dev.m2").read_text()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    model_directory = tmp_path_factory.mktemp("model")
    subprocess.run(
        ["sh", REPOSITORY_ROOT / "examples/papers.sh", model_directory],
        check=True,
        capture_output=True,
    )
    return model_directory


@pytest.mark.parametrize(
    "pipeline",
    [
        "rules > smt:c > lm",
        "rules:c + smt:c > lm",
        "rules > smt",
        "rules:c > lm > smt",
        "rules > smt:10 > lm",
        "rules:c > lm > smt:10 > lm",
        "smt:10 > lm:mean",
        "smt:10 > lm:smt",
        "felice2014",
        "yannakoudakis2017",
        "smt:10 > rerank",
        "pooled",
    ],
)
def test_each_pipeline_of_the_example_model_corrects_raw_text(model, pipeline):
    checker = Checker(model=model, pipeline=pipeline)
    assert checker.fix("The price depends of the weather.") == "The price depends on the weather."


def test_the_pooled_preset_makes_corrections_that_the_hybrid_system_misses(model):
    text = "The price depends of the weather, and their is no refund."
    assert "their is" in Checker(model=model, pipeline="felice2014").fix(text)
    assert (
        Checker(model=model, pipeline="pooled").fix(text)
        == "The price depends on the weather, and there is no refund."
    )


def test_the_hybrid_proposer_has_the_edits_of_the_hybrid_system(model):
    (result,) = build_pipeline("hybrid", Model(model))([NBest(split_words("It depends of us ."))])
    assert [(edit, edit.stage, edit.confidence) for edit in result.best.edits] == [
        (build_edit(2, 3, "on"), "hybrid", 0.2)
    ]


@pytest.fixture
def tiny_data(run_emendo):
    """Create a data directory in which the example corpus replaces every corpus."""
    train = run_emendo(
        "data",
        "to-m2",
        CORPUS_DIRECTORY / "train.source.txt",
        CORPUS_DIRECTORY / "train.target.txt",
    ).stdout_bytes
    for name in ("fce/m2/fce.train.m2", "wi_locness/m2/ABC.train.m2"):
        create_file(f"data/{name}", train)
    gold_paths = (
        f"conll14/official-2014.{suffix}.m2"
        for suffix in ("0", "1", "combined", "combined-withalt")
    )
    for name in (
        "fce/m2/fce.dev.m2",
        "fce/m2/fce.test.m2",
        "conll13/official-preprocessed.m2",
        *gold_paths,
    ):
        create_file(f"data/{name}", DEV)
    create_file("data/text/clean.txt", (CORPUS_DIRECTORY / "clean.txt").read_bytes())
    create_file("data/jfleg/dev.src", "")
    run_emendo(
        "data",
        "to-parallel",
        CORPUS_DIRECTORY / "dev.m2",
        "--source",
        "data/jfleg/dev.src",
        "--target",
        "data/jfleg/dev.ref0",
    )


def test_both_reproductions_write_their_tables_and_resume(
    run_emendo, tiny_data, pretrained_directory
):
    options = "--data", "data", "--out", "out", "--pretrained", pretrained_directory / "gpt2"
    for paper, tables in (("felice2014", "1234567"), ("yannakoudakis2017", "123456")):
        first = run_emendo("reproduce", paper, *options)
        text = Path(f"out/{paper}.md").read_text()
        assert "".join(re.findall(r"### Table (\d)", text)) == tables
        assert ("SMT" in first.stderr) == (paper == "felice2014")
        assert run_emendo("reproduce", paper, *options).stderr == ""
        assert Path(f"out/{paper}.md").read_text() == text
    assert re.search(r"\| `pooled`( \| [\d.]+){4} \|", Path("out/felice2014.md").read_text())
    for name in (
        "conll14.txt",
        "conll14.smt.txt",
        "conll14.smt+lstm.txt",
        "conll14.smt+encoder.txt",
    ):
        assert len(Path(f"out/{name}").read_text().splitlines()) == 12
    rerun = run_emendo(
        "fix",
        CORPUS_DIRECTORY / "dev.source.txt",
        "--tokenized",
        "--model",
        "out/best",
        "--pipeline",
        "felice2014",
    )
    assert rerun.stdout == Path("out/conll14.txt").read_text()


def test_a_missing_corpus_is_reported_before_training(run_emendo):
    result = run_emendo("reproduce", "felice2014", "--data", "data", "--out", "out")
    assert (
        result.stderr
        == "emendo: data/fce/m2/fce.train.*m2 is missing: run emendo data fetch fce --data data\n"
    )
