"""Argument parsing, corpus loading and measurement functions for the benchmarks."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from emendo import Checker
from emendo.corpora.layout import find_corpus_files
from emendo.corpora.m2 import M2Block, read_m2
from emendo.metrics.evaluation import Evaluation
from emendo.metrics.m2 import score_m2
from emendo.text.tokens import Sentence

EMENDO_EXECUTABLE = str(Path(sys.executable).with_name("emendo"))
CHUNK_WORDS = 5000

CheckFunction = Callable[[list[str]], tuple[list[list], float]]
"""Returns each paragraph's suggestions and the total CPU time in seconds."""


class ResourceUsage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


class Rates(NamedTuple):
    words_per_second: float
    suggestions_per_thousand: float


def build_argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the corpus directory")
    return parser


def measure_process(*command: object) -> ResourceUsage:
    """Run `command`, discard its output, and return its resource usage.

    The reported peak memory is never below this process's, because the child is forked from it.
    """
    start = time.perf_counter()
    with subprocess.Popen(
        [str(argument) for argument in command], stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"command {command} failed with exit code {process.returncode}")
    return ResourceUsage(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def measure_median_run(*command: object, run_count: int = 5) -> ResourceUsage:
    return sorted(measure_process(*command) for _ in range(run_count))[run_count // 2]


def read_peak_megabytes(process_id: int) -> float:
    return (
        int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process_id}/status").read_text())[1]) / 1024
    )


@contextmanager
def start_server(*options: str) -> Iterator[tuple[int, int]]:
    """Run `emendo serve` with `options`, and yield its process ID and port."""
    command = [EMENDO_EXECUTABLE, "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.pid, int(re.search(r":(\d+)", process.stdout.readline())[1])
        finally:
            process.terminate()


def correct_blocks(checker: Checker, gold: list[M2Block]) -> list[Sentence]:
    results = checker.fix_tokenized(" ".join(block.source) for block in gold)
    return [tuple(result[0][0].split()) for result in results]


def score_cweb(checker: Checker, data: Path) -> Evaluation:
    """Return the M² score on CWEB dev, whose recall is that on text with few errors."""
    gold = [block for path in find_corpus_files(data, "cweb") for block in read_m2(path)]
    return score_m2(correct_blocks(checker, gold), gold)


def read_essays(data: Path, split: str = "dev") -> list[dict]:
    """Return the raw W&I+LOCNESS essays, ordered from level A to native writers."""
    paths = sorted(data.glob(f"wi_locness/json/*.{split}.json"))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def read_edited_prose(data: Path, split: str) -> str:
    return "\n\n".join(
        path.read_text(encoding="utf-8") for path in sorted(data.glob(f"edited/{split}-*"))
    )


def split_paragraphs(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def count_words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def take_first_words(lines: list[str], word_count: int) -> list[str]:
    """Return the shortest prefix of `lines` that has at least `word_count` words."""
    prefix = []
    for line in lines:
        if word_count <= 0:
            break
        prefix.append(line)
        word_count -= len(line.split())
    return prefix


def split_into_chunks(lines: list[str], word_count: int) -> Iterator[list[str]]:
    """Yield consecutive chunks of `lines` with about `word_count` words each."""
    while lines:
        chunk = take_first_words(lines, word_count)
        yield chunk
        lines = lines[len(chunk) :]


def measure_interleaved(checks: dict[str, CheckFunction], lines: list[str]) -> dict[str, Rates]:
    """Return each checker's rates on `lines`.

    The checkers alternate on each chunk, so that a change in machine speed affects all equally.
    """
    seconds, suggestions = dict.fromkeys(checks, 0.0), dict.fromkeys(checks, 0)
    for chunk in split_into_chunks(lines, CHUNK_WORDS):
        for name, check in checks.items():
            results, cpu_seconds = check(chunk)
            seconds[name] += cpu_seconds
            suggestions[name] += sum(map(len, results))
    word_count = count_words(lines)
    return {
        name: Rates(word_count / seconds[name], suggestions[name] / word_count * 1000)
        for name in checks
    }
