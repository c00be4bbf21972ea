import json
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import create_file

from emendo.documents.prose import ParseWarning
from emendo.documents.syntaxes.registry import read_prose

pytestmark = pytest.mark.usefixtures("scripted_model")

SOURCE = "We recieved it.\n"
TARGET = "We received it.\n"


def get_checked_paths(result):
    return [suggestion["path"] for suggestion in json.loads(result.stdout)]


@pytest.mark.parametrize("name", ["x.js", "x.csv", "x.jsonl", "x.txt.bak", ".bashrc"])
@pytest.mark.parametrize("command", [["check"], ["detect"], ["fix", "--write"]])
def test_an_unknown_extension_is_refused(run_emendo, command, name):
    result = run_emendo(*command, create_file(name, SOURCE))
    assert (result.exit_code, result.stdout, Path(name).read_text()) == (2, "", SOURCE)
    assert result.stderr == (
        f"emendo: {name}: unknown file extension .{name.rpartition('.')[2]}:"
        " if the file is prose, pass --syntax plain|markdown|latex|html"
        "|rst|mdx|asciidoc|typst|notebook|python\n"
    )


@pytest.mark.parametrize(
    "arguments",
    [["essay"], ["A.TXT"], ["v1.2/essay"], ["LICENSE.txt"], ["a.rst", "--syntax", "plain"]],
)
def test_a_named_file_with_no_extension_or_a_known_syntax_is_corrected(run_emendo, arguments):
    create_file(arguments[0], SOURCE)
    assert run_emendo("fix", *arguments) == (0, TARGET.encode(), "")


def test_tokenized_input_may_have_any_extension(run_emendo):
    create_file("dev.src", "We recieved it .\n")
    assert run_emendo("fix", "dev.src", "--tokenized").stdout == "We received it .\n"
    assert run_emendo("detect", "dev.src", "--tokenized").stdout.startswith("We\t")


def test_a_walk_skips_files_that_are_not_prose_and_counts_them(run_emendo):
    for name in "a.md a.py b.py c.csv Makefile LICENSE.md requirements-dev.txt".split():
        create_file(name, SOURCE)
    result = run_emendo("check", ".", "--format", "json")
    assert (result.exit_code, get_checked_paths(result)) == (1, ["a.md"])
    assert result.stderr == (
        "emendo: .: skipped 4 files by extension: .py (2), no extension (1), .csv (1)\n"
        "emendo: .: skipped 2 files by name: LICENSE.md (1), requirements-dev.txt (1)\n"
    )


def test_licences_and_program_inputs_are_distinguished_from_essays_by_name(run_emendo):
    skipped = (
        "requirements.txt dev-requirements.txt requirements/base.txt CMakeLists.txt robots.txt"
        " licence.md LICENSE-MIT.txt MIT-LICENSE.txt COPYING.txt NOTICE.txt LICENSES/MIT.txt"
    ).split()
    checked = ["driving-licence.txt", "notice.txt", "requirements.md", "robots.md"]
    for name in skipped + checked:
        create_file(name, SOURCE)
    for arguments in (["."], [*skipped, *checked, "--force-exclude"]):
        assert get_checked_paths(run_emendo("check", *arguments, "--format", "json")) == checked


@pytest.mark.parametrize("command", ["check", "fix"])
def test_a_directory_with_no_documents_is_an_error(run_emendo, command):
    create_file("src/a.py", SOURCE)
    assert run_emendo(command, "src") == (
        2,
        b"",
        "emendo: src: skipped 1 file by extension: .py (1)\n"
        "emendo: src: there are no documents to check in this directory\n",
    )


def test_an_excluded_directory_is_no_error_with_force_exclude(run_emendo):
    create_file("emendo.toml", 'exclude = ["old/"]')
    create_file("old/a.txt", SOURCE)
    assert run_emendo("check", "old", "--force-exclude") == (0, b"", "")


def test_a_gitignore_need_not_be_utf8(run_emendo):
    create_file(".gitignore", "# Généré\nb.txt\n".encode("cp1252"))
    for name in ("a.txt", "b.txt"):
        create_file(name, SOURCE)
    assert get_checked_paths(run_emendo("check", ".", "--format", "json")) == ["a.txt"]


def test_a_file_with_several_names_is_corrected_once_under_its_real_name(
    run_emendo, working_directory
):
    create_file("b.md", SOURCE)
    Path("a.txt").symlink_to("b.md")
    result = run_emendo("fix", "a.txt", ".", working_directory / "b.md", "--write")
    assert result == (0, b"", "emendo: b.md: made 1 correction\n")
    assert Path("a.txt").read_text() == TARGET


@pytest.mark.parametrize(
    ("codec", "word"), [("big5", "許功蓋"), ("gbk", "你好"), ("mac-roman", "café"), ("cp1252", "€")]
)
def test_a_legacy_encoding_is_refused_until_it_is_named(run_emendo, codec, word):
    source = f"{SOURCE}\n`{word}`\n"
    path = create_file("a.md", source.encode(codec))
    assert run_emendo("fix", path, "--write") == (
        2,
        b"",
        f"emendo: a.md: not UTF-8 text at byte offset {21 if 'caf' in word else 18}:"
        " save the file as UTF-8, or name its encoding with --encoding\n",
    )
    assert path.read_bytes() == source.encode(codec)
    assert run_emendo("fix", path, "--write", "--encoding", codec).exit_code == 0
    assert path.read_bytes() == source.replace(SOURCE, TARGET).encode(codec)


def test_the_encoding_setting_applies_and_the_option_overrides_it(run_emendo):
    create_file("emendo.toml", 'encoding = "cp1252"')
    create_file("a.txt", "We recieved it. It is €5.".encode("cp1252"))
    assert "It is €5." in run_emendo("check", "a.txt").stdout
    assert "€" in run_emendo("detect", "a.txt").stdout
    assert "It is Ä5." in run_emendo("check", "a.txt", "--encoding", "mac-roman").stdout


def test_an_unknown_encoding_is_reported_once(run_emendo):
    result = run_emendo(
        "check", create_file("a.txt", ""), create_file("b.txt", ""), "--encoding", "klingon"
    )
    assert (result.exit_code, result.stderr.count("unknown encoding 'klingon'")) == (2, 1)


@pytest.mark.parametrize("option", ["--write", "--diff"])
def test_a_file_whose_encoding_does_not_round_trip_is_not_corrected(run_emendo, option):
    data = SOURCE.encode() + b"\n\x87\x90\n"  # Python encodes this character as 81 E0.
    result = run_emendo("fix", create_file("a.txt", data), option, "--encoding", "cp932")
    assert (result.exit_code, result.stdout_bytes, Path("a.txt").read_bytes()) == (2, b"", data)
    assert "would change other bytes" in result.stderr


@pytest.mark.parametrize("command", ["check", "fix"])
def test_a_parse_warning_is_printed_with_its_file_and_line(run_emendo, monkeypatch, command):
    def read_prose_with_warning(text, syntax, **_):
        return replace(read_prose(text, syntax), warnings=[ParseWarning(2, "unclosed $")])

    monkeypatch.setattr("emendo.documents.document.read_prose", read_prose_with_warning)
    result = run_emendo(command, create_file("a.tex", "All is well."))
    assert (result.exit_code, result.stderr) == (0, "emendo: a.tex:2: unclosed $\n")
