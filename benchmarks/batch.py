"""Measure the memory, throughput, scaling and fault tolerance of `emendo batch`.

The records are the paragraphs of the edited dev prose, repeated up to --words. No result is
cached, so repetition saves no time. Times include start-up.
"""

import filecmp
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from math import inf
from pathlib import Path
from typing import NamedTuple

import psutil
from common import build_argument_parser, read_edited_prose, split_paragraphs, take_first_words

_POLL_INTERVAL_SECONDS = 1
# Two processes check alternate records. They show how well the machine's two cores scale.
_CHECK_MANY_PROGRAM = """
import itertools, json, os, sys
is_parent = bool(os.fork())
from emendo import Checker
lines = itertools.islice(open(sys.argv[1]), is_parent, None, 2)
for _ in Checker(threads=1).check_many(json.loads(line)["text"] for line in lines):
    pass
if is_parent:
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


class Measurement(NamedTuple):
    seconds: float
    megabytes: float


def write_corpus(path: Path, paragraphs: list[str], word_count: int) -> Path:
    with path.open("w") as file:
        for index, text in enumerate(take_first_words(cycle(paragraphs), word_count)):
            print(json.dumps({"id": index, "text": text}), file=file)
    return path


def measure_process_tree(
    name: str, command: list[str], *, kill_after_seconds: float = inf
) -> Measurement:
    """Return the command's wall time, and the peak of the total resident memory of its processes.

    After `kill_after_seconds`, the descendant that has used the most CPU time is killed.
    """
    start, peak_bytes = time.perf_counter(), 0
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                children = process.children(recursive=True)
                total_bytes = sum(member.memory_info().rss for member in [process, *children])
                peak_bytes = max(peak_bytes, total_bytes)
                if (elapsed := time.perf_counter() - start) > kill_after_seconds:
                    max(children, key=lambda child: child.cpu_times().user).kill()
                    print(f"{name}: killed a worker after {elapsed:.0f} s")
                    kill_after_seconds = inf
            time.sleep(_POLL_INTERVAL_SECONDS)
    if process.returncode:
        raise SystemExit(f"command {command} failed with exit code {process.returncode}")
    measurement = Measurement(time.perf_counter() - start, peak_bytes / 2**20)
    print(f"{name}: {measurement.seconds:.0f} s, {measurement.megabytes:.0f} MB", flush=True)
    return measurement


def build_command(input_path: Path, output_path: Path, *options: str) -> list[str]:
    arguments = ["batch", str(input_path), "--output", str(output_path), *options]
    return [sys.executable, "-m", "emendo", *arguments]


def main() -> None:
    parser = build_argument_parser(__doc__)
    parser.add_argument("--words", type=int, default=1_000_000, help="the size of the corpus")
    options = parser.parse_args()
    paragraphs = split_paragraphs(read_edited_prose(options.data, "dev"))
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        corpus = write_corpus(directory / "corpus.jsonl", paragraphs, options.words)
        small_corpus = write_corpus(directory / "tenth.jsonl", paragraphs, options.words // 10)
        expected_path = directory / "expected.jsonl"
        command = build_command(small_corpus, directory / "small.jsonl", "--workers", "1")
        small = measure_process_tree("1 worker, a tenth", command)
        command = build_command(corpus, expected_path, "--workers", "1")
        single = measure_process_tree("1 worker", command)
        print(f"Peak memory / a tenth's: {single.megabytes / small.megabytes:.2f}")
        command = [sys.executable, "-c", _CHECK_MANY_PROGRAM, str(corpus)]
        library = measure_process_tree("check_many in 2 processes", command)
        for engine in ("local", "ray"):
            output_path = directory / f"{engine}.jsonl"
            command = build_command(corpus, output_path, "--workers", "2", "--engine", engine)
            double = measure_process_tree(
                f"2 workers, {engine}", command, kill_after_seconds=library.seconds / 2
            )
            print(f"Throughput / check_many's: {library.seconds / double.seconds:.2f}")
            print(f"Throughput / 1 worker's: {single.seconds / double.seconds:.2f}")
            is_identical = filecmp.cmp(expected_path, output_path, shallow=False)
            print(f"The output is identical to 1 worker's: {is_identical}", flush=True)


if __name__ == "__main__":
    main()
