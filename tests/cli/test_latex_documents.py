"""LaTeX documents that span several files."""

import json
from pathlib import Path

import pytest
from helpers import create_file
from syntax_helpers import CORRECTION, PLANTED_ERROR


def create_root(name, body, preamble=""):
    return create_file(
        name, f"\\documentclass{{book}}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def run_check(run_emendo, *arguments):
    """Return the path of each suggestion, and the standard error output."""
    result = run_emendo("check", *arguments, "--format", "json")
    return [Path(record["path"]).as_posix() for record in json.loads(result.stdout)], result.stderr


def test_check_follows_each_include_once_in_reading_order(run_emendo):
    create_root("book/main.tex", "\\include{parts/b}\n\\input a\n\\subfile{parts/c.tex}\\input{a}")
    create_file("book/parts/b.tex", f"{PLANTED_ERROR}\n\\input{{parts/d}}\n")
    create_file("book/parts/c.tex", f"{PLANTED_ERROR}\n\\input{{e}}\n")
    for name in ("a", "parts/d", "parts/e", "unused"):
        create_file(f"book/{name}.tex", PLANTED_ERROR)
    expected = [f"book/{name}.tex" for name in ("parts/b", "parts/d", "a", "parts/c", "parts/e")]
    assert run_check(run_emendo, "book/main.tex") == (expected, "")
    assert sorted(run_check(run_emendo, "book")[0]) == sorted([*expected, "book/unused.tex"])


@pytest.mark.parametrize(
    "body",
    [
        "% \\input{a}",
        "\\begin{verbatim}\\input{a}\\end{verbatim}",
        "\\begin{tikzpicture}\\input{a}\\end{tikzpicture}",
        "\\newcommand{\\load}[1]{\\input{#1}}",
        "\\input{a.tikz}",
        "\\input{drafts/a}",
    ],
)
def test_an_inactive_excluded_or_non_latex_include_is_not_followed(run_emendo, body):
    create_file("emendo.toml", 'exclude = ["drafts/"]')
    for name in ("a.tex", "a.tikz", "drafts/a.tex"):
        create_file(name, PLANTED_ERROR)
    assert run_check(run_emendo, create_root("main.tex", body)) == ([], "")


def test_a_cycle_and_a_missing_file_are_reported_and_the_rest_is_checked(run_emendo):
    create_root("main.tex", "\\input{absent}\n\\input{a}")
    create_file("a.tex", f"{PLANTED_ERROR}\n\n\\input{{main}}\n")
    assert run_check(run_emendo, "main.tex") == (
        ["a.tex"],
        "emendo: main.tex:2: did not follow absent: no such file\n"
        "emendo: a.tex:3: did not follow main: the includes form a cycle\n",
    )


def test_only_files_inside_the_project_directory_are_followed(run_emendo):
    create_root("book/main.tex", "\\input{../a}\n\\input{link}")
    Path("book/link.tex").symlink_to(create_file("a.tex", PLANTED_ERROR).absolute())
    paths, warnings = run_check(run_emendo, "book/main.tex")
    assert (paths, warnings.count("it is outside the project directory")) == ([], 2)
    create_file("emendo.toml", "")
    assert run_check(run_emendo, "book/main.tex") == (["a.tex"], "")


def test_includes_past_the_nesting_limit_are_reported(run_emendo):
    for index in range(103):
        create_file(f"{index}.tex", f"\\input{{{index + 1}}}")
    assert run_check(run_emendo, "0.tex") == (
        [],
        "emendo: 100.tex:1: did not follow 101: includes are nested more than 100 deep\n",
    )


def test_fix_does_not_change_an_included_file(run_emendo):
    root = create_root("main.tex", f"{PLANTED_ERROR}\n\\input{{a}}")
    chapter = create_file("a.tex", PLANTED_ERROR)
    assert run_emendo("fix", "--write", root).exit_code == 0
    assert (CORRECTION in root.read_text(), chapter.read_text()) == (True, PLANTED_ERROR)


def test_a_chapter_gets_the_definitions_of_its_document(run_emendo):
    create_root("main.tex", "\\input{chapter}", preamble="\\input{macros}")
    create_file("macros.tex", "\\def\\beq{\\begin{equation}}\n\\def\\eeq{\\end{equation}}\n")
    create_file("chapter.tex", f"\\beq\n\n{PLANTED_ERROR}\n\n\\eeq\n")
    assert run_check(run_emendo, "chapter.tex")[0] == ["chapter.tex"]
    assert run_check(run_emendo, "main.tex")[0] == run_check(run_emendo, ".")[0] == []


def test_the_latex_macros_setting_applies_to_files_and_standard_input(run_emendo):
    source = f"\\remark{{{PLANTED_ERROR}}}\n"
    assert run_check(run_emendo, create_file("a.tex", source))[0] == []
    create_file("emendo.toml", 'latex-macros = ["remark"]')
    assert run_check(run_emendo, "a.tex")[0] == ["a.tex"]
    result = run_emendo("fix", "-", "--syntax", "latex", stdin=source.encode())
    assert result.stdout == f"\\remark{{{CORRECTION}}}\n"
