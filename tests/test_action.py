import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from helpers import REPOSITORY_ROOT, create_file

ACTION = yaml.safe_load((REPOSITORY_ROOT / "action.yml").read_text(encoding="utf-8"))
SETUP_STEP, _, CHECK_STEP = STEPS = ACTION["runs"]["steps"]


@pytest.fixture
def executable(working_directory):
    """The path at which the action's install step puts `emendo`."""
    path = working_directory.parent / "emendo/bin/emendo"
    path.parent.mkdir(parents=True)
    return path


@pytest.fixture
def run_check_step(working_directory):
    """Return a function that runs the step's script as GitHub's runner does."""

    def run_step(inputs):
        values = {
            f"${{{{ inputs.{name} }}}}": inputs.get(name, definition.get("default", ""))
            for name, definition in ACTION["inputs"].items()
        }
        environment = {name: values[expression] for name, expression in CHECK_STEP["env"].items()}
        return subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", CHECK_STEP["run"]],
            env={**os.environ, **environment, "RUNNER_TEMP": str(working_directory.parent)},
            capture_output=True,
            text=True,
        )

    return run_step


def test_no_script_contains_an_expression():
    assert [step["name"] for step in STEPS if "${{" in step.get("run", "")] == []


def test_the_action_installs_the_project_python_version():
    expected_version = (REPOSITORY_ROOT / ".python-version").read_text().strip()
    assert SETUP_STEP["with"]["python-version"] == expected_version


def test_each_input_is_one_literal_argument(run_check_step, executable):
    create_file(executable, '#!/bin/sh\nprintf "%s\\n" "$@"').chmod(0o755)
    inputs = {"baseline": "$(echo a) b", "diff-base": "'; c", "exit-zero": "true"}
    process = run_check_step(inputs | {"paths": "my docs\n\n--notes\n*\n"})
    assert process.stdout.splitlines() == [
        *("check", "--format", "github", "--baseline=$(echo a) b", "--diff-base='; c"),
        *("--exit-zero", "--", "my docs", "--notes", "*"),
    ]


def test_an_invalid_boolean_is_an_error(run_check_step):
    process = run_check_step({"exit-zero": "yes"})
    assert (process.returncode, process.stdout) == (2, "::error::exit-zero must be true or false\n")


def test_the_step_annotates_writes_sarif_and_fails(run_check_step, executable):
    executable.symlink_to(shutil.which("emendo"))
    create_file("a.md", "We recieved it.")
    process = run_check_step({"sarif-file": "report.sarif"})
    (run,) = json.loads(Path("report.sarif").read_text(encoding="utf-8"))["runs"]
    assert (process.returncode, len(run["results"])) == (1, 1)
    assert process.stdout.startswith("::warning file=a.md,line=1,")
