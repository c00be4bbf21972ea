import doctest
import json
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from helpers import REPOSITORY_ROOT


def test_the_example_in_the_docs_runs():
    path = str(REPOSITORY_ROOT / "docs" / "batch.md")
    failed, attempted = doctest.testfile(path, module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("library", ["pandas", "datasets", "pyspark"])
def test_the_example_corrects_the_reviews(library, working_directory):
    if not find_spec(library):
        pytest.skip(f"{library} is not installed")
    environment = {
        "PYTHONPATH": str(REPOSITORY_ROOT / "src"),
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    output = subprocess.check_output(
        [sys.executable, REPOSITORY_ROOT / "examples" / "batch" / f"with_{library}.py"],
        env=os.environ | environment,
    )
    assert [tuple(json.loads(line).values()) for line in output.splitlines()] == [
        (1, "She goes to school.", "corrected"),
        (2, "We received it, and it works.", "corrected"),
        (3, None, "missing"),
        (4, "Das Paket ist gestern nicht angekommen.", "not-english"),
        (5, "The room was clean.", "unchanged"),
    ]
