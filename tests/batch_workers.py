"""Functions for the batch engines' tests, in a module that worker processes can import.

Run as a script, it uses a local Ray instance, and writes observations.json.
"""

import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import psutil


def kill_worker_once(marker_path, chunk):
    """Return `chunk` in upper case, but kill this process on the first attempt at "c"."""
    if chunk == "c" and not marker_path.exists():
        marker_path.touch()
        kill_worker(chunk)
    return chunk.upper()


def kill_worker(_chunk):
    os.kill(os.getpid(), signal.SIGKILL)


def get_process_id(_chunk):
    return str(os.getpid())


def _observe_ray(arguments):
    import batch_workers

    from emendo.batch import ray_engine

    ray_engine._WINDOW_CHUNKS_PER_WORKER = 3
    function = partial(batch_workers.kill_worker_once, Path("killed").absolute())
    results = ray_engine.map_on_ray(function, "abcde", worker_count=1)
    first_results = [next(results) for _ in range(5)]  # The instance runs until the generator ends.
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    details = [process.as_dict(["net_connections", "cmdline"]) for process in processes]
    address = sys.modules["ray"].get_runtime_context().gcs_address
    subprocess.run(["emendo", *arguments, "--engine", "ray", "--address", address], check=True)
    return {
        "results": [*first_results, *results],
        "commands": [" ".join(detail["cmdline"] or ()) for detail in details],
        "listening_hosts": [
            connection.laddr.ip
            for detail in details
            for connection in detail["net_connections"] or ()
            if connection.status == psutil.CONN_LISTEN
        ],
    }


if __name__ == "__main__":
    Path("observations.json").write_text(json.dumps(_observe_ray(sys.argv[1:])))
