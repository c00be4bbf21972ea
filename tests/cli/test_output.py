import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import create_file

pytestmark = pytest.mark.usefixtures("scripted_model")

SOURCE = "We recieved it.\n"
TARGET = "We received it.\n"
ESCAPES = "\n\ta \x1b]0;title\x07 \x9b2J\r\n"


@pytest.fixture
def run_on_terminal(run_emendo, monkeypatch):
    """Return a function that runs the command line and returns what the terminal received."""

    def run(*arguments):
        master, slave = pty.openpty()
        with os.fdopen(slave, "w") as terminal, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", terminal)
            run_emendo(*(str(argument).format(descriptor=slave) for argument in arguments))
        data = b""
        with os.fdopen(master, "rb", buffering=0) as stream, suppress(OSError):
            while chunk := stream.read(4096):
                data += chunk
        return data.decode().replace("\r\n", "\n")

    return run


@pytest.mark.parametrize(
    "arguments",
    [
        ["fix"],
        ["fix", "--diff"],
        ["fix", "--tokenized"],
        ["fix", "--output", "/dev/fd/{descriptor}"],
        ["check", "--format", "html"],
        ["detect", "--tokenized"],
    ],
)
def test_a_documents_control_codes_never_reach_a_terminal(run_on_terminal, arguments):
    text = run_on_terminal(*arguments, create_file("a.txt", SOURCE + ESCAPES))
    assert "\ufffd]0;title\ufffd" in text
    assert not set(text) & set("\x1b\x07\x9b\r")


def test_a_terminal_gets_tabs_and_line_breaks_and_a_pipe_gets_every_byte(
    run_emendo, run_on_terminal
):
    path = create_file("a.md", f"{SOURCE}{ESCAPES}")
    assert run_on_terminal("fix", path) == f"{TARGET}\n\ta \ufffd]0;title\ufffd \ufffd2J\n"
    assert run_emendo("fix", path).stdout == TARGET + ESCAPES


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        *((name, "utf-8") for name in ("my é 2.txt", " a.txt", 'a\t"\\\n.txt', "\udce9.txt")),
        *(("a.txt", codec) for codec in ("utf-8-sig", "cp1252", "gbk", "utf-16", "utf-32")),
    ],
)
def test_patch_applies_the_diff_for_any_name_and_encoding(run_emendo, name, codec):
    source = "We recieved the “café”.\r\n" + "\r\n" * 9 + "All is well. We recieved it.\r\n"
    path = create_file(name, source.encode(codec))
    diff = run_emendo("fix", path, "--diff", "--encoding", codec).stdout_bytes
    subprocess.run(["patch", "-p0", "-s", "-f", "-F0"], input=diff, check=True)
    assert path.read_bytes() == source.replace("recieved", "received").encode(codec)


@pytest.mark.parametrize("flag", [os.O_APPEND, os.O_TRUNC])
def test_output_to_dev_stdout_continues_a_redirected_file(working_directory, flag):
    with os.fdopen(os.open("log", os.O_WRONLY | os.O_CREAT | flag), "wb", buffering=0) as log:
        log.write(b"before\n")
        command = ["fix", create_file("a.txt", SOURCE), "--output", "/dev/stdout"]
        subprocess.run([sys.executable, "-m", "emendo", *command], stdout=log, check=True)
        log.write(b"after\n")
    assert Path("log").read_text() == f"before\n{TARGET}after\n"


def test_output_file_is_unchanged_when_the_input_is_unreadable(run_emendo):
    result = run_emendo(
        "fix", create_file("a.txt", b"\xe9"), "--output", create_file("b.txt", "old")
    )
    assert (result.exit_code, Path("b.txt").read_text()) == (2, "old")
