import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import create_file

from emendo.runtime.atomic import replace_atomically, write_file
from emendo.runtime.errors import InputError

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can set any owner and group")


def read_tree(directory):
    paths = directory.rglob("*")
    return {str(path.relative_to(directory)): path.is_file() and path.read_text() for path in paths}


def run_python(script):
    imports = "import os, pathlib, resource; from emendo.runtime.atomic import *\n"
    return subprocess.run([sys.executable, "-c", imports + script], capture_output=True)


def test_a_file_that_changed_since_it_was_read_is_not_written(working_directory):
    with pytest.raises(InputError, match="changed since it was read"):
        write_file(create_file("a.txt", "edited"), b"new", expected=b"old")
    assert read_tree(working_directory) == {"a.txt": "edited"}


def test_extended_attributes_are_kept_and_the_modification_time_advances(working_directory):
    path = create_file("a.txt", "old")
    try:
        os.setxattr(path, "user.xdg.tags", b"draft")
    except AttributeError, OSError:
        pytest.skip("the file system has no extended attributes")
    os.utime(path, (0, 0))
    write_file(path, b"new")
    assert (os.getxattr(path, "user.xdg.tags"), path.stat().st_mtime > 0) == (b"draft", True)


@needs_root
def test_the_owner_and_group_are_kept(working_directory):
    os.chown(path := create_file("a.txt", "old"), 1234, 5678)
    write_file(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid, path.read_text()) == (1234, 5678, "new")


@needs_root
def test_a_group_member_who_is_not_the_owner_keeps_the_group(working_directory, monkeypatch):
    os.chown(path := create_file("a.txt", "old"), 1234, 5678)
    chown = os.chown

    def chown_as_group_member(path, user_id, group_id):
        if user_id != -1:
            raise PermissionError
        chown(path, user_id, group_id)

    monkeypatch.setattr(os, "chown", chown_as_group_member)
    write_file(path, b"new")
    assert (path.stat().st_gid, path.read_text()) == (5678, "new")


@needs_root
def test_a_groups_permissions_never_pass_to_another_group(working_directory, monkeypatch):
    os.chown(path := create_file("a.txt", "old"), -1, 5678)
    path.chmod(0o640)

    def refuse_chown(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse_chown)
    with pytest.raises(InputError, match=r"can't preserve its group \(5678\)"):
        write_file(path, b"new")
    assert read_tree(working_directory) == {"a.txt": "old"}


def test_a_new_file_gets_the_default_permissions(working_directory):
    write_file(Path("a.txt"), b"new")
    assert Path("a.txt").stat().st_mode == create_file("b.txt", "").stat().st_mode


@pytest.mark.parametrize("name", ["a.txt", "new.txt"])
def test_a_failed_write_leaves_no_partial_file(working_directory, name):
    create_file("a.txt", "old")
    result = run_python(
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))\n"
        f"write_file(pathlib.Path({name!r}), b'x' * 100)"
    )
    assert f"{name}: File too large" in result.stderr.decode()
    assert read_tree(working_directory) == {"a.txt": "old"}


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_terminates_the_process_and_leaves_no_temporary_file(
    working_directory, signal_number
):
    create_file("a.txt", "old")
    result = run_python(
        f"import signal; signal.signal({signal_number:d},"
        f" signal.default_int_handler if {signal_number == signal.SIGINT} else signal.SIG_DFL)\n"
        f"os.fsync = lambda _: os.kill(os.getpid(), {signal_number:d})\n"
        "with replace_atomically(pathlib.Path('outer')):\n"
        "    write_file(pathlib.Path('a.txt'), b'new')"
    )
    assert (result.returncode, read_tree(working_directory)) == (-signal_number, {"a.txt": "old"})


def test_a_directory_is_replaced_as_a_whole(working_directory):
    create_file("tagger/old", "1")
    with replace_atomically(Path("tagger")) as temporary_path:
        create_file(temporary_path / "new", "2")
    assert read_tree(working_directory) == {"tagger": False, "tagger/new": "2"}
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_a_signal_between_the_two_renames_restores_the_old_directory(working_directory):
    create_file("tagger/old", "1")
    result = run_python(
        "def rename_and_terminate(*paths, rename=os.rename):\n"
        "    os.rename = rename\n"
        "    rename(*paths)\n"
        "    os.kill(os.getpid(), 15)\n"
        "os.rename = rename_and_terminate\n"
        "with replace_atomically(pathlib.Path('tagger')) as path:\n"
        "    path.mkdir()"
    )
    assert (result.returncode, read_tree(working_directory)) == (
        -15,
        {"tagger": False, "tagger/old": "1"},
    )
