import re
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
import scripted_emendo

OPTIONS = "--max-length", "5000", "--allow-origin", "https://notes.example"


@contextmanager
def run_server(command, directory, *options):
    """Yield a server's URL and process. Fail if it prints anything after its start-up message."""
    with subprocess.Popen(
        [*command, "serve", "--port", "0", *options],
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline()).group(), process
        finally:
            process.kill()
        assert process.stdout.read() == ""


@pytest.fixture(scope="module")
def server_url(tmp_path_factory):
    """The URL of a server with the bundled model."""
    with run_server(["emendo"], tmp_path_factory.mktemp("server"), *OPTIONS) as (url, _):
        yield url


@pytest.fixture(scope="module")
def scripted_server_url(tmp_path_factory):
    directory = tmp_path_factory.mktemp("server")
    with run_server(scripted_emendo.COMMAND, directory, *OPTIONS) as (url, _):
        yield url


@pytest.fixture
def start_server(tmp_path):
    """Yield a function that starts a scripted server in `tmp_path`, as `run_server` does."""
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(
            run_server(scripted_emendo.COMMAND, tmp_path, *options)
        )
