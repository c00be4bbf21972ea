import contextlib
import io
import os
import pty
import subprocess
from pathlib import Path

import docx
import pytest
from helpers import create_file
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from emendo.documents.syntaxes.word import WordDocument
from emendo.reports.diff import format_diff
from emendo.text.splices import Splice, apply_splices

pytestmark = pytest.mark.usefixtures("scripted_model")

SOURCE = "The café’s open.\r\nWe recieved it.\r\n"
TARGET = SOURCE.replace("recieved", "received")
TWO_ERRORS = "We recieved it. She go to school.\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_file_keeps_its_encoding(run_emendo, codec):
    path = create_file("a.txt", SOURCE.encode(codec))
    assert (
        run_emendo("fix", path).stdout_bytes
        == run_emendo("fix", "-", stdin=path.read_bytes()).stdout_bytes
        == TARGET.encode(codec)
    )
    assert run_emendo("fix", path, "--write") == (0, b"", "emendo: a.txt: made 1 correction\n")
    assert path.read_bytes() == TARGET.encode(codec)


def test_fix_counts_the_suggestions_that_it_does_not_apply(run_emendo):
    path = create_file("a.txt", "We recieved it. Our plan depends of the train.")
    expected = b"We received it. Our plan depends of the train."
    note = "emendo: a.txt: left 1 quoted or less certain suggestion: see emendo check\n"
    assert run_emendo("fix", path) == (0, expected, note)
    assert run_emendo("fix", path, "--min-confidence", 0.8) == (0, expected, "")


def test_write_keeps_permissions_and_symbolic_links(run_emendo, working_directory):
    create_file("real.txt", SOURCE).chmod(0o640)
    Path("link.txt").symlink_to("real.txt")
    run_emendo("fix", "link.txt", "--write")
    assert (Path("link.txt").is_symlink(), Path("real.txt").stat().st_mode & 0o777) == (True, 0o640)
    assert Path("real.txt").read_bytes() == TARGET.encode()
    assert sorted(path.name for path in working_directory.iterdir()) == ["link.txt", "real.txt"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab\n", min_size=1, max_size=40), st.data())
def test_patch_applies_the_diff(working_directory, text, data):
    offsets = sorted(data.draw(st.sets(st.integers(0, len(text)), min_size=2, max_size=6)))
    splices = [
        Splice(start, end, data.draw(st.text("x\n", min_size=1, max_size=3)))
        for start, end in zip(offsets[::2], offsets[1::2], strict=False)
    ]
    path = create_file("a.txt", text)
    subprocess.run(
        ["patch", "-s", "-F0", path],
        input=format_diff("a.txt", text, splices).encode(),
        check=True,
    )
    assert path.read_text() == apply_splices(text, splices)


def test_a_diff_does_not_modify_the_file(run_emendo):
    assert run_emendo("fix", create_file("a.txt", "We recieved it.\n"), "--diff").stdout == (
        "--- a.txt\n+++ a.txt\n@@ -1,1 +1,1 @@\n-We recieved it.\n+We received it.\n"
    )
    assert Path("a.txt").read_text() == "We recieved it.\n"


def test_tokenized_output_has_one_line_for_each_input_line(run_emendo):
    lines = b"He do n't like well-known films .\r\n\nShe go to school ."
    assert run_emendo("fix", "-", "--tokenized", stdin=lines).stdout == (
        "He does n't like well-known films .\n\nShe goes to school .\n"
    )


def test_nbest_is_in_moses_format(run_emendo):
    result = run_emendo("fix", "-", "--tokenized", "--nbest", 2, stdin=b"\nWe recieved it .")
    assert [line.split(" ||| ")[:2] for line in result.stdout.splitlines()] == [
        ["0", ""],
        ["1", "We received it ."],
        ["1", "We recieved it ."],
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["a.txt", "--nbest", "2"],
        ["-", "--write"],
        ["a.txt", "--output", "a.docx"],
        ["a.txt", "b.txt", "--output", "c.txt"],
    ],
)
def test_conflicting_options_are_refused(run_emendo, arguments):
    create_file("a.txt", SOURCE)
    assert run_emendo("fix", *arguments)[:2] == (2, b"")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (b"ny", "We recieved it. She goes to school.\n"),
        (b"nb?a", "We received it. She goes to school.\n"),
        (b"yq", "We received it. She go to school.\n"),
        (b"", TWO_ERRORS),
    ],
)
def test_interactive_reads_one_key_for_each_suggestion(run_emendo, keys, expected):
    assert (
        run_emendo("fix", create_file("a.txt", TWO_ERRORS), "--interactive", stdin=keys).stdout
        == expected
    )


def test_interactive_does_not_require_enter_on_a_terminal(working_directory):
    master, slave = pty.openpty()
    command = ["emendo", "fix", create_file("a.txt", "We recieved it."), "--interactive", "--write"]
    with subprocess.Popen(command, stdin=slave, stderr=slave) as process:
        terminal_output = b""
        while b"quit: " not in terminal_output:
            terminal_output += os.read(master, 1000)
        for _ in range(100):  # A key sent before the terminal is in raw mode is dropped.
            os.write(master, b"y")
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
                break
    assert Path("a.txt").read_text() == "We received it."


def test_a_word_file_gets_tracked_changes(run_emendo):
    document = docx.Document()
    document.add_paragraph("We recieved it.")
    document.save("a.docx")
    assert run_emendo("check", "a.docx").stdout.startswith("a.docx:1:4: ")
    assert (
        run_emendo("fix", "a.docx", "--output", "b.docx").stderr
        == "emendo: a.docx: made 1 tracked change\n"
    )
    data = Path("b.docx").read_bytes()
    assert WordDocument(data).prose.source == "We received it.\n"
    assert "<w:delText" in docx.Document(io.BytesIO(data)).element.xml


def test_only_fix_confidence_lowers_the_threshold_for_rewriting(run_emendo):
    source, target = "Our plan depends of the train.", "Our plan depends on the train."
    command = ["fix", create_file("a.txt", source)]
    assert run_emendo(*command, "--min-confidence", 0.45).stdout == source
    assert run_emendo(*command, "--fix-confidence", 0.45).stdout == target
    create_file("emendo.toml", "fix-confidence = 0.45")
    assert run_emendo(*command).stdout == target
    assert run_emendo(*command, "--fix-confidence", 1).stdout == source
