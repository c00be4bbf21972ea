import json
import os
import sqlite3
import stat
import subprocess
import sys
import zlib
from contextlib import closing

import pytest
from helpers import create_file
from scripted_tagger import build_scripted_model

SOURCE = "The zebra is asleep. We recieved it.\n\nNous avons passé une très belle journée.\n"


@pytest.fixture
def model(monkeypatch):
    model = build_scripted_model({"We recieved it .": [(1, 2, "received", 0.9)]})
    monkeypatch.setattr("emendo.checking.factory.open_model", lambda _: model)
    return model


@pytest.fixture
def is_cache_hit(run_emendo, model):
    """Return a function that runs `check`, and returns whether the tagger got no sentence."""

    def run_check(*arguments):
        model.tagger.encoded_sentences.clear()
        assert run_emendo("check", *arguments).exit_code in (0, 1)
        return not model.tagger.encoded_sentences

    return run_check


@pytest.mark.parametrize("report_format", ["text", "json", "sarif", "html"])
def test_a_cached_run_has_the_same_output_and_warnings(run_emendo, model, report_format):
    create_file("a.md", SOURCE)
    create_file("b.tex", "We recieved it. {")
    first_result = run_emendo("check", ".", "--format", report_format)
    model.tagger.encoded_sentences.clear()
    assert run_emendo("check", ".", "--format", report_format) == first_result
    assert (model.tagger.encoded_sentences, len(first_result.stderr.splitlines())) == ([], 2)


def test_only_changed_files_are_checked_and_results_stay_in_order(run_emendo, model, monkeypatch):
    monkeypatch.setattr("emendo.checking.result_cache._MAX_BATCH_DOCUMENTS", 3)
    for index in range(7):
        create_file(f"{index}.txt", "\n" * index + "We recieved it.")
    run_emendo("check", ".")
    create_file("1.txt", "It is new.")
    create_file("5.txt", "It is also new.")
    model.tagger.encoded_sentences.clear()
    report = json.loads(run_emendo("check", ".", "--format", "json").stdout)
    assert [(item["path"], item["line"]) for item in report] == [
        (f"{index}.txt", index + 1) for index in (0, 2, 3, 4, 6)
    ]
    assert set(map(" ".join, model.tagger.encoded_sentences)) == {"It is new .", "It is also new ."}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", SOURCE.replace("zebra", "horse")),
        ("emendo.toml", 'disable = ["SPELL"]'),
        ("emendo.toml", "fix-confidence = 0.95"),
        ("emendo-words.txt", "recieved"),
        ("../config/words.txt", "recieved"),
    ],
)
def test_a_changed_document_setting_or_word_list_is_a_miss(is_cache_hit, name, content):
    create_file("a.md", SOURCE)
    assert [is_cache_hit("a.md"), is_cache_hit("a.md")] == [False, True]
    create_file(name, content)
    assert not is_cache_hit("a.md")


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("--syntax=latex", False),
        ("--dialect=en-GB", False),
        ("--min-confidence=0.5", False),
        ("--pipeline=tagger", False),
        ("--no-cache", False),
        ("--threads=1", True),
        ("--hints", True),
    ],
)
def test_an_option_is_a_miss_if_it_can_change_the_result(is_cache_hit, option, expected):
    is_cache_hit(create_file("a.md", SOURCE))
    assert is_cache_hit("a.md", option) == expected


@pytest.mark.parametrize("name", ["model/tagger/block-1.onnx", "model/rules.txt", "code/rules.py"])
def test_a_changed_model_or_source_file_is_a_miss_despite_equal_size_and_mtime(
    is_cache_hit, model, working_directory, monkeypatch, name
):
    model.directory = working_directory / "model"
    monkeypatch.setattr("emendo.checking.cache_keys._PACKAGE_DIRECTORY", working_directory / "code")
    path = create_file(name, "first")
    os.utime(path, (0, 0))
    is_cache_hit(create_file("a.md", SOURCE))
    os.utime(create_file(name, "first"), (0, 0))
    assert is_cache_hit("a.md")
    os.utime(create_file(name, "other"), (0, 0))
    assert not is_cache_hit("a.md")


def test_a_macro_defined_in_another_file_is_a_miss(is_cache_hit):
    create_file("a.tex", r"We like \tool{} today.")
    is_cache_hit(create_file("main.tex", r"\input{a}"))
    assert is_cache_hit("main.tex")
    assert not is_cache_hit(create_file("main.tex", r"\newcommand{\tool}{Emendo}\input{a}"))


def test_an_upgraded_library_is_a_miss(is_cache_hit, working_directory, monkeypatch):
    monkeypatch.syspath_prepend(working_directory)
    metadata_directory = create_file("library-1.0.dist-info/METADATA", "").parent
    is_cache_hit(create_file("a.md", SOURCE))
    metadata_directory.rename("library-1.1.dist-info")
    assert not is_cache_hit("a.md")


def test_nothing_is_stored_if_the_model_changes_during_the_run(
    is_cache_hit, model, working_directory, monkeypatch
):
    model.directory = working_directory / "model"
    create_file("model/rules.txt", "first")
    with monkeypatch.context() as patch:
        patch.setattr(
            model.tagger,
            "predict_edits",
            lambda *_, **__: create_file("model/rules.txt", "") and [],
        )
        is_cache_hit(create_file("a.md", SOURCE))
    create_file("model/rules.txt", "first")
    assert not is_cache_hit("a.md")


@pytest.mark.parametrize("arguments", [["a.md", "--no-cache"], ["-"]])
@pytest.mark.usefixtures("model")
def test_no_cache_and_standard_input_write_nothing(run_emendo, cache_directory, arguments):
    create_file("a.md", SOURCE)
    assert run_emendo("check", *arguments, stdin=SOURCE.encode()).exit_code == 1
    assert not cache_directory.exists()


def test_the_cache_is_private_and_has_no_text_but_the_suggestions(is_cache_hit, cache_directory):
    is_cache_hit(create_file("secret.tex", SOURCE + r"\begin{hidden}"))
    (path,) = (cache_directory / "check-results").iterdir()
    assert [stat.S_IMODE(item.stat().st_mode) for item in (path.parent, path)] == [0o700, 0o600]
    with closing(sqlite3.connect(path)) as connection:
        rows = connection.execute("SELECT value FROM entries").fetchall()
    content = path.read_bytes() + b"".join(zlib.decompress(value) for (value,) in rows)
    words = [b"recieved", b"zebra", b"Nous", b"secret", b"hidden"]
    assert [word for word in words if word in content] == [b"recieved"]


@pytest.mark.usefixtures("model")
def test_an_unusable_cache_directory_does_not_change_the_result(run_emendo, cache_directory):
    create_file(cache_directory, "This is a file.")
    create_file("a.md", SOURCE)
    assert run_emendo("check", "a.md") == run_emendo("check", "a.md", "--no-cache")


def test_a_fully_cached_process_does_not_load_the_encoder(working_directory):
    create_file(
        "emendo-words.txt", "alpha beta gamma delta epsilon"
    )  # Set order varies by process.
    script = (
        "import sys; from emendo.cli.main import main; main(['check', 'a.md']);"
        "print('onnxruntime' in sys.modules, file=sys.stderr)"
    )
    create_file("a.md", "We recieved it.")
    first, second = (
        subprocess.run([sys.executable, "-c", script], capture_output=True) for _ in range(2)
    )
    assert (first.stderr, second.stderr, second.stdout) == (b"True\n", b"False\n", first.stdout)
