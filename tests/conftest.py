import io
import os
import shlex
import shutil
import sys
import uuid
from pathlib import Path

import pytest
from helpers import REPOSITORY_ROOT, CommandResult
from hypothesis import settings

from emendo import Checker
from emendo.cli.main import main
from emendo.pipeline.model import open_model

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["EMENDO_CONFIG_DIR"] = str(Path(__file__).parent / "no-such-directory")
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
for name in ("FORCE_COLOR", "NO_COLOR"):
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def install_launcher(tmp_path_factory):
    """Puts an `emendo` executable on PATH when the package comes from PYTHONPATH."""
    if not shutil.which("emendo", path=Path(sys.executable).parent):
        launcher = tmp_path_factory.mktemp("bin") / "emendo"
        python, source_directory = (
            shlex.quote(sys.executable),
            shlex.quote(str(REPOSITORY_ROOT / "src")),
        )
        launcher.write_text(
            f'#!/bin/sh\nPYTHONPATH={source_directory} exec {python} -P -m emendo "$@"\n'
        )
        launcher.chmod(0o755)
        os.environ["PATH"] = f"{launcher.parent}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(autouse=True)
def cache_directory(tmp_path_factory, monkeypatch):
    """Give each test its own result cache, which does not exist until it is used."""
    directory = tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex
    monkeypatch.setenv("EMENDO_CACHE_DIR", str(directory))
    return directory


@pytest.fixture(scope="session")
def checker():
    """Return a checker with the bundled model, for end-to-end and quality tests."""
    return Checker()


@pytest.fixture(scope="session")
def lexicon():
    return open_model().lexicon


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    """Change to an empty directory, with a separate user configuration directory."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("EMENDO_CONFIG_DIR", str(tmp_path / "config"))
    return tmp_path / "work"


@pytest.fixture
def run_emendo(working_directory, capsysbinary, monkeypatch):
    """Return a function that runs the command line in this process, in `working_directory`."""

    def run_command(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin), encoding="utf-8"))
        try:
            exit_code = main([str(argument) for argument in arguments])
        except SystemExit as system_exit:
            exit_code = system_exit.code
        stdout, stderr = capsysbinary.readouterr()
        return CommandResult(exit_code, stdout, stderr.decode())

    return run_command


@pytest.fixture(scope="session")
def data_directory():
    if "EMENDO_DATA" not in os.environ:
        pytest.skip("set EMENDO_DATA to a directory of corpora")
    return Path(os.environ["EMENDO_DATA"])


@pytest.fixture(scope="session")
def pretrained_directory():
    """Return a directory with a tiny random RoBERTa and GPT-2, in Hugging Face's format."""
    return REPOSITORY_ROOT / "tests" / "training" / "pretrained"
