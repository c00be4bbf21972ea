"""Runs each compared checker as a subprocess that returns suggestions for paragraphs."""

import re
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from common import read_peak_megabytes

from emendo.corpora.m2 import M2Block
from emendo.edits.extraction import extract_edits
from emendo.text.spacing import join_words
from emendo.text.splices import Splice
from emendo.text.tokens import Sentence, get_words, tokenize
from emendo.training.tuning.dev_set import DevSet

BENCHMARK_DIRECTORY = Path(__file__).parent


def build_commands(languagetool: Path | None, work_directory: Path) -> dict[str, list]:
    """Return the command line of each installed checker, by name."""
    commands = {"Emendo": [sys.executable, BENCHMARK_DIRECTORY / "checker_process.py", "Emendo"]}
    if languagetool:
        jars = f"{languagetool}/libexec/ltex-ls/lib/*:{work_directory}"
        source = BENCHMARK_DIRECTORY / "LanguageToolProcess.java"
        subprocess.run(
            [languagetool / "bin/javac", "-cp", jars, "-d", work_directory, source], check=True
        )
        commands["LanguageTool"] = [languagetool / "bin/java", "-cp", jars, source.stem]
    if find_spec("harper"):
        commands["Harper"] = [sys.executable, BENCHMARK_DIRECTORY / "checker_process.py", "Harper"]
    return commands


def measure_startup_seconds(
    checkers: dict[str, list], input_path: Path, *, run_count: int = 11
) -> dict[str, float]:
    """Return each checker's median wall-clock time for a whole process, over interleaved runs."""
    times = {name: [] for name in checkers}
    request = f"{input_path}\n".encode()
    for _ in range(run_count):
        for name, command in checkers.items():
            start = time.perf_counter()
            subprocess.run(command, input=request, stdout=subprocess.DEVNULL, check=True)
            times[name].append(time.perf_counter() - start)
    return {name: median(durations) for name, durations in times.items()}


class Peer:
    def __init__(self, command: list, work_directory: Path) -> None:
        self._input_path = work_directory / "paragraphs.txt"
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def close(self) -> None:
        self._process.communicate()

    def read_peak_megabytes(self) -> float:
        return read_peak_megabytes(self._process.pid)

    def check_paragraphs(self, paragraphs: list[str]) -> tuple[list[list[Splice]], float]:
        """Return each paragraph's suggestions and the total CPU time in seconds."""
        self._input_path.write_text("\n".join(paragraphs), encoding="utf-8")
        print(self._input_path, file=self._process.stdin, flush=True)
        splices = [[] for _ in paragraphs]
        for row in self._process.stdout:  # Harper also writes log lines to stdout.
            if match := re.fullmatch(r"(\d+)\t(\d+)\t(\d+)\t(.*)\n", row):
                splices[int(match[1])].append(Splice(int(match[2]), int(match[3]), match[4]))
            elif re.fullmatch(r"\d[\d.eE-]*\n", row):
                return splices, float(row)
        raise SystemExit(f"the checker process exited before replying: {self._process.args}")

    def correct_blocks(self, gold: list[M2Block]) -> list[Sentence]:
        """Return the corrected sentences in the corpus's tokenization.

        The checker receives detokenized text.
        """
        dev = DevSet(gold)
        texts = [join_words(sentence) for sentence in dev.sentences]
        edits = []
        for sentence, text, splices in zip(
            dev.sentences, texts, self.check_paragraphs(texts)[0], strict=True
        ):
            corrected = _apply_splices(text, splices)
            edits.append(
                extract_edits(sentence, get_words(tokenize(corrected))) if corrected != text else ()
            )
        return dev.get_outputs(edits)


def _apply_splices(text: str, splices: list[Splice]) -> str:
    """Return `text` with `splices` applied, skipping any splice that overlaps an earlier one."""
    output, offset = "", 0
    for start, end, replacement in sorted(splices, key=lambda splice: splice.start):
        if start >= offset:
            output, offset = output + text[offset:start] + replacement, end
    return output + text[offset:]
