import json
import os
import subprocess

import pytest
from helpers import create_file
from scripted_tagger import build_scripted_model

pytestmark = pytest.mark.usefixtures("scripted_model")

SOURCE = "All is well. We recieved it.\n"


def run_git(*arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit_files(files):
    for name, content in files.items():
        create_file(name, content)
    run_git("add", ".")
    run_git("commit", "-m", "Add files")


@pytest.fixture
def repository(working_directory, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    run_git("init")
    return working_directory


@pytest.fixture
def list_changed_errors(run_emendo, repository):
    def list_errors(*arguments, ref="HEAD"):
        result = run_emendo("check", *arguments, "--diff-base", ref, "--format", "json")
        errors = [(item["path"], item["original"]) for item in json.loads(result.stdout)]
        assert result.exit_code == int(bool(errors))
        return errors

    return list_errors


def test_only_a_changed_sentence_of_a_changed_line_is_reported(list_changed_errors):
    commit_files({"a.md": "We recieved it. She goes to school.\n"})
    commit_files({"a.md": "We recieved it. She go to school.\n"})
    assert list_changed_errors(".", ref="HEAD~1") == [("a.md", "go")]
    assert list_changed_errors(".") == []


def test_an_old_error_is_reported_if_another_line_of_its_sentence_changed(list_changed_errors):
    commit_files({"a.md": "She go to\nwork.\n"})
    create_file("a.md", "She go to\nschool.\n")
    assert list_changed_errors(".") == [("a.md", "go")]


def test_a_moved_or_wrapped_sentence_is_unchanged_but_its_copy_is_new(list_changed_errors):
    commit_files({"a.md": SOURCE})
    create_file("a.md", "> We\r\n> recieved it.\r\n\r\nAll is well.\r\n")
    assert list_changed_errors(".") == []
    create_file("a.md", SOURCE * 2)
    assert list_changed_errors(".") == [("a.md", "recieved")]


def test_a_new_spacing_error_is_a_change(list_changed_errors):
    commit_files({"a.md": "It rained, so we left.\n"})
    create_file("a.md", "It rained , so we left.\n")
    assert list_changed_errors(".") == [("a.md", " ,")]


def test_a_new_file_is_reported_and_a_renamed_one_is_compared(list_changed_errors):
    commit_files({"old.md": SOURCE * 5})
    run_git("mv", "old.md", "renamed café.md")
    create_file("renamed café.md", SOURCE * 5 + "She go to school.\n")
    create_file("untracked.md", SOURCE)
    assert list_changed_errors(".") == [("renamed café.md", "go"), ("untracked.md", "recieved")]


def test_the_old_version_is_read_with_the_same_syntax_and_encoding(list_changed_errors):
    source = '> We recieved\n> the "café".\n'
    settings = 'encoding = "cp1252"\nsyntaxes = { ".txt" = "markdown" }'
    commit_files({"a.txt": source.encode("cp1252"), "emendo.toml": settings})
    create_file("a.txt", 'We recieved the "café". She go to school.'.encode("cp1252"))
    assert list_changed_errors("a.txt") == [("a.txt", "go")]


def test_an_included_latex_file_is_compared_with_the_same_macros(list_changed_errors):
    chapter = r"\remark{We recieved it.}"
    settings = 'latex-macros = ["remark"]'
    commit_files({"main.tex": r"\input{a}", "a.tex": chapter, "emendo.toml": settings})
    create_file("a.tex", f"{chapter}\n\n\\remark{{She go to school.}}")
    assert list_changed_errors("main.tex") == [("a.tex", "go")]


def test_everything_is_new_if_the_old_version_is_unreadable(list_changed_errors):
    commit_files({"a.md": SOURCE.encode() + b"\xff"})
    create_file("a.md", SOURCE)
    assert list_changed_errors(".") == [("a.md", "recieved")]


def test_a_subdirectory_is_compared_inside_a_git_hook(list_changed_errors, monkeypatch):
    commit_files({"docs/a.md": SOURCE})
    create_file("docs/a.md", f"{SOURCE}She go to school.")
    monkeypatch.chdir("docs")
    monkeypatch.setenv("GIT_DIR", "../.git")
    assert list_changed_errors("a.md") == [("a.md", "go")]


def test_the_model_does_not_run_on_an_identical_file(list_changed_errors, monkeypatch):
    commit_files({"a.md": SOURCE})
    create_file("b.md", "It is new.")
    model = build_scripted_model({})
    monkeypatch.setattr("emendo.checking.factory.open_model", lambda _: model)
    list_changed_errors(".")
    assert set(model.tagger.encoded_sentences) == {("It", "is", "new", ".")}


def test_a_baseline_also_hides_suggestions_in_changed_sentences(run_emendo, list_changed_errors):
    commit_files({"a.md": "She go to school."})
    create_file("a.md", SOURCE)
    run_emendo("check", ".", "--baseline", "baseline.json", "--update-baseline")
    create_file("a.md", f"{SOURCE}She go to school. Our plan depends of the train.")
    assert list_changed_errors(".", "--baseline", "baseline.json") == [("a.md", "of")]


@pytest.mark.parametrize("ref", ["missing", "--all", ""])
def test_an_unknown_ref_is_an_error_before_any_output(run_emendo, repository, ref):
    commit_files({"a.md": SOURCE})
    assert run_emendo("check", ".", f"--diff-base={ref}", "--format", "csv") == (
        2,
        b"",
        f"emendo: {repository}: unknown git ref {ref!r}:"
        " in a shallow clone, fetch the commit before checking\n",
    )


def test_a_file_outside_a_repository_is_an_error(run_emendo):
    assert run_emendo("check", create_file("a.md", SOURCE), "--diff-base", "HEAD") == (
        2,
        b"",
        "emendo: a.md: not in a git repository, which --diff-base requires\n",
    )
