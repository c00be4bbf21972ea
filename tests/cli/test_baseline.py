import json
from pathlib import Path

import pytest
from helpers import create_file
from scripted_tagger import build_scripted_model

pytestmark = pytest.mark.usefixtures("scripted_model")

BASELINE = ("--baseline", "baseline.json")
UPDATE = (*BASELINE, "--update-baseline")
SOURCE = "All is well. We recieved it. She go to school.\n"


def list_errors(result):
    return [(item["path"], item["line"], item["original"]) for item in json.loads(result.stdout)]


def read_baseline_counts():
    files = json.loads(Path("baseline.json").read_text())["files"]
    return {name: len(fingerprints) for name, fingerprints in files.items()}


def use_script(monkeypatch, script):
    model = build_scripted_model(script)
    monkeypatch.setattr("emendo.checking.factory.open_model", lambda _: model)


def test_a_baseline_hides_known_suggestions_and_reports_new_ones(run_emendo):
    create_file("a.md", SOURCE)
    result = run_emendo("check", "a.md", *UPDATE)
    assert (result.exit_code, result.stderr) == (
        0,
        "emendo: baseline.json: recorded 2 suggestions\n",
    )
    assert run_emendo("check", "a.md", *BASELINE) == (
        0,
        b"No suggestions in 1 file.\n",
        "emendo: baseline.json: hides 2 suggestions\n",
    )
    create_file("a.md", f"Our plan depends of the train.\n{SOURCE}")
    create_file("b.md", "We recieved it.")
    result = run_emendo("check", ".", *BASELINE, "--format", "json")
    assert (result.exit_code, list_errors(result)) == (
        1,
        [("a.md", 1, "of"), ("b.md", 1, "recieved")],
    )


@pytest.mark.parametrize(
    "edited_source",
    [
        f"# Title\n\nA new paragraph.\n\n{SOURCE}",
        "All is\nwell. We\nrecieved\nit. She go\nto school.\n",
        "> All is well. We\r\n> recieved it. She\r\n> go *to* school.\r\n",
        "She go to school. Nothing else is the same. We recieved it. It is blue.\n",
    ],
)
def test_fingerprints_survive_moves_wrapping_and_edits_in_the_paragraph(run_emendo, edited_source):
    run_emendo("check", create_file("a.md", SOURCE), *UPDATE)
    result = run_emendo("check", create_file("a.md", edited_source), *BASELINE)
    assert (result.exit_code, result.stderr) == (0, "emendo: baseline.json: hides 2 suggestions\n")


def test_fingerprints_survive_another_model_and_a_distant_edit_in_the_sentence(
    run_emendo, monkeypatch
):
    run_emendo("check", create_file("a.md", "She go to school."), *UPDATE)
    use_script(monkeypatch, {"She go to school by bus .": [(1, 2, "went", 0.7)]})
    result = run_emendo("check", create_file("a.md", "She go to school by bus."), *BASELINE)
    assert (result.exit_code, result.stderr) == (0, "emendo: baseline.json: hides 1 suggestion\n")


def test_the_same_error_in_another_context_or_a_second_copy_is_new(run_emendo):
    run_emendo("check", create_file("a.md", "We recieved it."), *UPDATE)
    create_file("a.md", 'We recieved the "café".\nWe recieved it.\nWe recieved it.')
    assert list_errors(run_emendo("check", "a.md", *BASELINE, "--format", "json")) == [
        ("a.md", 1, "recieved"),
        ("a.md", 3, "recieved"),
    ]


def test_a_footnote_has_its_own_context(run_emendo):
    run_emendo("check", create_file("a.tex", r"All\footnote{We recieved it.} is well."), *UPDATE)
    result = run_emendo("check", create_file("a.tex", "We recieved it."), *BASELINE)
    assert (result.exit_code, result.stderr) == (0, "emendo: baseline.json: hides 1 suggestion\n")


def test_the_file_format_and_the_fingerprints_are_stable(run_emendo):
    run_emendo("check", create_file("docs/a.md", "We recieved it."), *UPDATE)
    assert json.loads(Path("baseline.json").read_text()) == {
        "emendo-baseline": 1,
        "files": {"docs/a.md": ["2d51bf21e00f91c9"]},
    }


def test_paths_are_relative_to_the_baseline_file(run_emendo, monkeypatch):
    run_emendo("check", create_file("docs/a.md", SOURCE).absolute(), *UPDATE)
    monkeypatch.chdir("docs")
    assert run_emendo("check", "./a.md", "--baseline", "../baseline.json").exit_code == 0


def test_an_update_keeps_unchecked_and_unreadable_files_and_drops_deleted_ones(run_emendo):
    for name in ("changed", "clean", "deleted", "unchecked", "unreadable"):
        create_file(f"{name}.md", SOURCE)
    run_emendo("check", ".", *UPDATE)
    create_file("changed.md", "We recieved it.")
    create_file("clean.md", "All is well.")
    create_file("unreadable.md", b"\xff\0")
    Path("deleted.md").unlink()
    assert run_emendo("check", "changed.md", "clean.md", "unreadable.md", *UPDATE).exit_code == 2
    assert read_baseline_counts() == {"changed.md": 1, "unchecked.md": 2, "unreadable.md": 2}


def test_a_baseline_with_a_byte_order_mark_and_crlf_is_read(run_emendo):
    run_emendo("check", create_file("a.md", SOURCE), *UPDATE)
    create_file("baseline.json", "\ufeff" + Path("baseline.json").read_text().replace("\n", "\r\n"))
    assert run_emendo("check", "a.md", *BASELINE).exit_code == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# Notes", "not a baseline file: invalid JSON: Expecting value: line 1 column 1 (char 0)"),
        ('{"files": {}}', "not a baseline file: it has no 'emendo-baseline' key"),
        ('{"emendo-baseline": 2}', "has baseline format 2, expected 1"),
        (
            '{"emendo-baseline": 1, "files": {"a.md": 1}}',
            "'files' must map each path to a list of fingerprints",
        ),
    ],
)
def test_another_kind_of_file_is_refused_and_not_overwritten(run_emendo, content, message):
    path = create_file("baseline.json", content)
    result = run_emendo("check", create_file("a.md", SOURCE), *UPDATE)
    assert (result, path.read_text()) == ((2, b"", f"emendo: baseline.json: {message}\n"), content)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (BASELINE, "baseline.json: no such baseline file: create it with --update-baseline"),
        (["--update-baseline"], "--update-baseline requires --baseline FILE"),
        (
            [*UPDATE, "--diff-base", "HEAD"],
            "--update-baseline records every suggestion, so it excludes --diff-base",
        ),
        (["-", *UPDATE], "--update-baseline and --diff-base require files, not standard input"),
    ],
)
def test_invalid_options_are_refused(run_emendo, arguments, message):
    result = run_emendo("check", create_file("a.md", SOURCE), *arguments)
    assert result == (2, b"", f"emendo: {message}\n")
