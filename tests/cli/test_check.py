import csv
import io
import json
import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from helpers import create_file

from emendo.documents.limits import MAX_FILE_BYTES
from emendo.error_types.explainer.catalog import load_rules

pytestmark = pytest.mark.usefixtures("scripted_model")

SOURCE = "All is well.\nWe recieved it.\n"


def get_checked_paths(result):
    return [suggestion["path"] for suggestion in json.loads(result.stdout)]


def test_an_error_is_shown_in_its_line(run_emendo):
    result = run_emendo("check", create_file("a.txt", SOURCE))
    assert (result.exit_code, result.stdout) == (
        1,
        "a.txt:2:4: Letter order [R:SPELL] spelling-letter-order\n"
        "    We recieved it.\n"
        "       ^^^^^^^^ received\n"
        "    Two letters are swapped: in “received”, “e” comes before “i”.\n\n"
        "1 suggestion in 1 file.\n"
        "      1  Spelling\n",
    )


def test_color_is_opt_in_for_pipes_and_escapes_in_the_text_are_sanitized(run_emendo, monkeypatch):
    create_file("a.txt", "We recieved it. It is \x1b[2J")
    assert "\x1b" not in run_emendo("check", "a.txt").stdout
    monkeypatch.setenv("FORCE_COLOR", "1")
    colored_report = run_emendo("check", "a.txt").stdout
    assert ("\x1b[1;4;31mrecieved\x1b[0m" in colored_report, "\x1b[2J" in colored_report) == (
        True,
        False,
    )


@pytest.mark.parametrize("text", [b"", b"All is well."])
def test_clean_or_empty_input_exits_with_0(run_emendo, text):
    assert run_emendo("check", "-", "--format", "json", stdin=text) == (0, b"[]\n", "")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gone.txt", "No such file or directory"),
        (
            "image",
            "not UTF-8 text at byte offset 0: save the file as UTF-8,"
            " or name its encoding with --encoding",
        ),
    ],
)
@pytest.mark.parametrize("command", ["check", "fix"])
def test_a_missing_or_binary_file_prints_one_error_line_and_exits_with_2(
    run_emendo, command, name, message
):
    create_file("image", b"\x89PNG\0\0")
    assert run_emendo(command, name) == (2, b"", f"emendo: {name}: {message}\n")


def test_an_oversized_file_is_refused(run_emendo):
    os.truncate(create_file("a.txt", ""), MAX_FILE_BYTES + 1)
    assert run_emendo("check", "a.txt") == (
        2,
        b"",
        "emendo: a.txt: larger than the limit of 200 MB\n",
    )


def test_json_has_the_position_and_the_suggestion_fields(run_emendo):
    (suggestion,) = json.loads(
        run_emendo("check", create_file("a.txt", SOURCE), "--format", "json").stdout
    )
    assert suggestion.pop("confidence") == pytest.approx(0.9)
    assert suggestion == {
        **{"path": "a.txt", "line": 2, "column": 4, "start": 16, "end": 24},
        **{"original": "recieved", "replacements": ["received"], "type": "R:SPELL"},
        "message": "Two letters are swapped: in “received”, “e” comes before “i”.",
        "auto_fix": True,
        "rule_id": "spelling-letter-order",
    }


def test_a_csv_cell_is_never_a_formula(run_emendo):
    (row,) = csv.DictReader(
        io.StringIO(run_emendo("check", create_file("=1+1.txt", SOURCE), "--format", "csv").stdout)
    )
    assert (row["path"], row["replacements"], row["auto_fix"]) == ("'=1+1.txt", "received", "true")


def test_github_annotations_escape_their_properties(run_emendo):
    assert run_emendo(
        "check", create_file("a,b.txt", SOURCE), "--format", "github"
    ).stdout.startswith(
        "::warning file=a%2Cb.txt,line=2,endLine=2,col=4,endColumn=12,title=Letter order::Two"
    )


def test_sarif_has_the_region_and_its_fix(run_emendo):
    (run,) = json.loads(
        run_emendo("check", create_file("a b.txt", SOURCE), "--format", "sarif").stdout
    )["runs"]
    region = {"startLine": 2, "startColumn": 4, "endLine": 2, "endColumn": 12}
    assert run["results"][0]["fixes"][0]["artifactChanges"] == [
        {
            "artifactLocation": {"uri": "a%20b.txt"},
            "replacements": [{"deletedRegion": region, "insertedContent": {"text": "received"}}],
        }
    ]


def test_xml_is_well_formed(run_emendo):
    (suggestion,) = ElementTree.fromstring(
        run_emendo("check", create_file("a&b.txt", SOURCE), "--format", "xml").stdout_bytes
    )
    assert (suggestion.get("path"), suggestion.findtext("replacement")) == ("a&b.txt", "received")
    assert suggestion.get("auto_fix") == "true"


def test_the_html_report_marks_and_counts_errors_and_escapes_text(run_emendo):
    page = run_emendo(
        "check", create_file("a.txt", f"{SOURCE}\n<script>1</script>"), "--format", "html"
    ).stdout
    assert "<del>recieved</del><ins>received</ins>" in page
    assert "<th>Spelling<td>1<td>14.3" in page
    assert "<script>" not in page


@pytest.mark.parametrize("report_format", ["text", "json", "csv", "xml", "sarif", "github", "html"])
def test_hints_hide_the_correction(run_emendo, report_format):
    report = run_emendo(
        "check", create_file("a.txt", SOURCE), "--format", report_format, "--hints"
    ).stdout
    assert ("Spelling" in report, "received" in report) == (True, False)


def test_a_directory_walk_honours_gitignore_and_exclude(run_emendo):
    create_file(".git/HEAD", "")
    create_file(".gitignore", "build/\n*.tex\n")
    create_file("docs/.gitignore", "!kept.tex\n")
    create_file("emendo.toml", 'exclude = ["docs/old"]')
    names = "a.md b.tex c.py .hid/c.txt build/d.txt docs/kept.tex docs/e.tex docs/old/f.txt"
    for name in names.split():
        create_file(name, SOURCE)
    assert get_checked_paths(run_emendo("check", ".", "--format", "json")) == [
        "a.md",
        "docs/kept.tex",
    ]
    assert get_checked_paths(run_emendo("check", "docs", "--format", "json")) == ["docs/kept.tex"]
    assert get_checked_paths(run_emendo("check", "docs/old/f.txt", "--format", "json")) == [
        "docs/old/f.txt"
    ]
    assert (
        get_checked_paths(
            run_emendo("check", "docs/old/f.txt", "--format", "json", "--force-exclude")
        )
        == []
    )


def test_an_unreadable_file_is_reported_and_the_others_are_checked(run_emendo):
    for name, content in (("a.txt", SOURCE), ("b.txt", b"\0"), ("c.docx", "no"), ("d.txt", SOURCE)):
        create_file(name, content)
    result = run_emendo("check", ".", "--format", "json")
    assert (result.exit_code, get_checked_paths(result)) == (2, ["a.txt", "d.txt"])
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["b.txt", "c.docx"]


def test_each_directory_has_its_settings_and_options_override_them(run_emendo):
    for name, settings in (("us", 'dialect = "en-US"'), ("gb", 'dialect = "en-GB"')):
        create_file(f"{name}/emendo.toml", settings)
        create_file(f"{name}/a.txt", "I like the colour.")
    assert get_checked_paths(run_emendo("check", ".", "--format", "json")) == ["us/a.txt"]
    assert (
        get_checked_paths(run_emendo("check", ".", "--format", "json", "--dialect", "en-GB")) == []
    )


def test_text_that_is_not_english_gets_a_warning(run_emendo):
    result = run_emendo(
        "check", create_file("a.txt", "All is well.\n\nNous avons passé une très belle journée.")
    )
    assert (result.exit_code, result.stderr) == (
        0,
        "emendo: a.txt:3: skipped 1 sentence that is not English\n",
    )


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_checking_opens_no_socket(working_directory):
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith(("ORT_", "HF_", "CI"))
    }
    trace = ["strace", "-f", "-qq", "-e", "trace=%network", "-o", "trace"]
    process = subprocess.run(
        [*trace, "emendo", "check", create_file("a.md", SOURCE)],
        env=environment,
        capture_output=True,
    )
    assert (process.returncode, (working_directory / "trace").read_text()) == (1, "")


def test_checking_imports_no_torch_and_scoring_no_model(working_directory):
    script = (
        "import sys; from emendo.cli.main import main; main(sys.argv[1:]);"
        "print({'torch', 'onnxruntime', 'numpy'} & set(sys.modules) == {expected}, file=sys.stderr)"
    )
    for arguments, expected in (
        (["check", create_file("a.txt", SOURCE)], "{'onnxruntime', 'numpy'}"),
        (["score", "m2", create_file("hyp", "a"), "--gold", create_file("gold", "S a")], "set()"),
    ):
        command = [sys.executable, "-c", script.replace("{expected}", expected), *arguments]
        assert subprocess.run(command, capture_output=True).stderr == b"True\n"


def test_exit_zero_ignores_suggestions_but_not_errors(run_emendo):
    result = run_emendo("check", create_file("a.txt", SOURCE), "--exit-zero", "--format", "json")
    assert (result.exit_code, get_checked_paths(result)) == (0, ["a.txt"])
    assert run_emendo("check", "a.txt", "gone.txt", "--exit-zero").exit_code == 2


def test_a_sarif_fingerprint_identifies_the_error_and_not_its_position(run_emendo):
    create_file("a.txt", "We recieved it. She go to school.\n\nAll is well. We\nrecieved it.")
    (run,) = json.loads(run_emendo("check", "a.txt", "--format", "sarif").stdout)["runs"]
    first, other, moved = (
        result["partialFingerprints"]["emendoContextHash/v1"] for result in run["results"]
    )
    assert first == moved != other
    assert run["invocations"] == [
        {"executionSuccessful": True, "exitCode": 1, "toolExecutionNotifications": []}
    ]


def test_the_sarif_invocation_lists_errors_and_parse_warnings(run_emendo):
    result = run_emendo("check", "gone.txt", create_file("a.tex", "Hi.\n{"), "--format", "sarif")
    (invocation,) = json.loads(result.stdout)["runs"][0]["invocations"]
    error, warning = invocation.pop("toolExecutionNotifications")
    assert invocation == {"executionSuccessful": False, "exitCode": 2}
    assert error == {"level": "error", "message": {"text": "gone.txt: No such file or directory"}}
    assert warning["locations"] == [
        {"physicalLocation": {"artifactLocation": {"uri": "a.tex"}, "region": {"startLine": 2}}}
    ]


def test_csv_and_sarif_have_the_rule_id_and_an_annotation_has_its_title(run_emendo):
    create_file("a.txt", "She go to school.")
    json_report, csv_report, sarif_report, github_report = (
        run_emendo("check", "a.txt", "--format", name).stdout
        for name in ("json", "csv", "sarif", "github")
    )
    rule_id = json.loads(json_report)[0]["rule_id"]
    assert [row[-1] for row in csv.reader(io.StringIO(csv_report))] == ["rule_id", rule_id]
    (result,) = json.loads(sarif_report)["runs"][0]["results"]
    assert (result["ruleId"], result["properties"]) == ("R:VERB:SVA", {"rule_id": rule_id})
    assert f"title={load_rules()[rule_id].title}::" in github_report
