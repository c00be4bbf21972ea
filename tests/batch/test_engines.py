import json
import os
import subprocess
import sys
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import batch_workers
import pytest
from helpers import REPOSITORY_ROOT, create_file

from emendo import EmendoError
from emendo.batch.local_engine import map_in_processes


def test_a_killed_worker_loses_no_chunk(tmp_path):
    function = partial(batch_workers.kill_worker_once, tmp_path / "killed")
    assert "".join(map_in_processes(function, "abcdefghijklm", worker_count=2)) == "ABCDEFGHIJKLM"
    assert (tmp_path / "killed").exists()


def test_a_chunk_that_always_kills_its_worker_stops_the_run(monkeypatch):
    monkeypatch.setattr("emendo.batch.local_engine._MAX_RETRIES", 1)
    with pytest.raises(EmendoError, match="a worker died 2 times"):
        list(map_in_processes(batch_workers.kill_worker, "a", worker_count=2))


def test_read_ahead_is_bounded():
    indices = count()
    results = map_in_processes(batch_workers.get_process_id, map(str, indices), worker_count=2)
    with closing(results):
        assert int(next(results)) != os.getpid()
    assert next(indices) < 20


@pytest.mark.skipif(not find_spec("ray"), reason="Ray is not installed")
def test_ray_stays_on_loopback_loses_no_chunk_and_matches_the_local_engine(
    run_emendo, working_directory
):
    """One test covers all three, because starting Ray takes many seconds."""
    create_file("in.jsonl", '{"text": "We recieved it."}\n' + '{"text": null}\n' * 600)
    arguments = ["batch", "in.jsonl", "--pipeline", "lexicon", "--workers", "1", "--output"]
    python_path = os.pathsep.join(str(REPOSITORY_ROOT / name) for name in ("src", "tests"))
    subprocess.check_call(
        [sys.executable, batch_workers.__file__, *arguments, "ray.jsonl"],
        # Ray stores an authentication token in the home directory.
        env=os.environ | {"PYTHONPATH": python_path, "HOME": str(working_directory)},
        timeout=300,
    )
    observations = json.loads(Path("observations.json").read_text())
    assert (observations["results"], Path("killed").exists()) == (list("ABCDE"), True)
    assert observations["listening_hosts"]
    assert set(observations["listening_hosts"]) <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert [command for command in observations["commands"] if "UsageStats" in command] == []
    run_emendo(*arguments, "local.jsonl")
    assert Path("ray.jsonl").read_bytes() == Path("local.jsonl").read_bytes()
