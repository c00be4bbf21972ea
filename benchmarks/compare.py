"""Compares quality, speed and memory with LanguageTool and Harper, in one run on the same text.

Run it on an idle Linux machine. It scores the dev sets, or the test sets with --final.
"""

import json
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from urllib.request import urlopen

from common import (
    EMENDO_EXECUTABLE,
    build_argument_parser,
    correct_blocks,
    count_words,
    measure_interleaved,
    measure_median_run,
    measure_process,
    read_edited_prose,
    read_essays,
    split_into_chunks,
    split_paragraphs,
    start_server,
    take_first_words,
)
from peers import Peer, build_commands, measure_startup_seconds

from emendo import Checker
from emendo.corpora.layout import find_corpus_file, find_corpus_files
from emendo.corpora.m2 import M2Block, read_m2
from emendo.corpora.parallel import read_sentences
from emendo.metrics.errant import score_errant
from emendo.metrics.gleu import score_gleu
from emendo.metrics.m2 import score_m2
from emendo.text.tokens import Sentence

SENTENCE = "She go to school."
WORD_COUNTS = (1000, 100_000, 1_000_000)
REQUEST_WORDS = 25_000
DEV_SETS = {
    "BEA dev, ERRANT": ("bea-dev", score_errant),
    "CoNLL-2013, M²": ("conll13", score_m2),
}
TEST_SETS = {
    "CoNLL-2014, M²": ("conll14", score_m2),
    "FCE test, ERRANT": ("fce-test", score_errant),
}

Column = dict[str, str]


def measure_speeds(peers: dict[str, Peer], texts: dict[str, list[str]]) -> dict[str, Column]:
    columns: dict[str, Column] = defaultdict(dict)
    for checker, peer in peers.items():
        seconds = median(peer.check_paragraphs([SENTENCE])[1] for _ in range(50))
        columns[checker]["One sentence, warm"] = f"{1000 * seconds:.0f} ms"
    checks = {checker: peer.check_paragraphs for checker, peer in peers.items()}
    for name, lines in texts.items():
        for checker, rates in measure_interleaved(checks, lines).items():
            column = columns[checker]
            column[f"Words per CPU-second, {name}"] = f"{rates.words_per_second:,.0f}"
            if name == "100,000 edited words":
                column["Peak memory by then"] = f"{peers[checker].read_peak_megabytes():.0f} MB"
                column["Suggestions in 1,000 of them"] = f"{rates.suggestions_per_thousand:.1f}"
    return columns


def measure_quality(
    correct: Callable[[list[M2Block]], list[Sentence]], data: Path, *, final: bool
) -> Column:
    column = {}
    for name, (corpus, score) in (TEST_SETS if final else DEV_SETS).items():
        gold = read_m2(find_corpus_file(data, corpus))
        figures = score(correct(gold), gold).figures
        column[f"{name} F0.5 (P / R)"] = "{f:.1f} ({precision:.1f} / {recall:.1f})".format(
            **figures
        )
    if final:
        sources = read_sentences(find_corpus_file(data, "jfleg-source"))
        references = [read_sentences(path) for path in find_corpus_files(data, "jfleg-references")]
        output = correct([M2Block(source, {}) for source in sources])
        column["JFLEG dev, GLEU"] = f"{score_gleu(output, sources, references).score:.1f}"
    return column


def measure_interfaces(texts: dict[str, list[str]], work_directory: Path) -> dict[str, Column]:
    """Return the wall-clock time of the CLI and the HTTP API for each text.

    A long text is sent in several requests, because the request size is limited.
    """
    columns: dict[str, Column] = defaultdict(dict)
    path = work_directory / "text.txt"
    with start_server("--cache", "0") as (_, port):
        for name, lines in texts.items():
            run_count = 3 if count_words(lines) < REQUEST_WORDS else 1
            path.write_text("\n\n".join(lines), encoding="utf-8")
            usage = measure_median_run(
                EMENDO_EXECUTABLE, "check", "--no-cache", path, run_count=run_count
            )
            columns["`emendo check`"][name] = f"{usage.seconds:.2f} s"
            columns["Its peak memory"][name] = f"{usage.megabytes:.0f} MB"
            columns["HTTP"][name] = (
                f"{median(measure_http_seconds(port, lines) for _ in range(run_count)):.2f} s"
            )
    return columns


def report_thread_speedup(lines: list[str], path: Path) -> None:
    path.write_text("\n\n".join(lines), encoding="utf-8")
    ratios = []
    for _ in range(5):
        one_thread_seconds, two_thread_seconds = (
            measure_process(
                EMENDO_EXECUTABLE, "check", "--no-cache", "--threads", count, path
            ).seconds
            for count in (1, 2)
        )
        ratios.append(one_thread_seconds / two_thread_seconds)
    speedup = f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"Two threads check {count_words(lines):,} words {speedup} times as fast as one.")


def measure_http_seconds(port: int, lines: list[str]) -> float:
    start = time.perf_counter()
    for chunk in split_into_chunks(lines, REQUEST_WORDS):
        body = json.dumps({"text": "\n\n".join(chunk)}).encode()
        with urlopen(f"http://127.0.0.1:{port}/api/check", body) as response:
            json.load(response)
    return time.perf_counter() - start


def print_table(columns: dict[str, Column]) -> None:
    print("\n| |", " | ".join(columns), "|\n|---|" + "---:|" * len(columns))
    for row in next(iter(columns.values())):
        print(f"| {row} |", " | ".join(column[row] for column in columns.values()), "|", flush=True)


def main() -> None:
    parser = build_argument_parser(__doc__)
    parser.add_argument("--languagetool", type=Path, help="a conda-forge environment with ltex-ls")
    parser.add_argument("--final", action="store_true", help="use the test sets")
    parser.add_argument("--max-words", type=int, default=WORD_COUNTS[-1], help="skip longer texts")
    options = parser.parse_args()
    data, (split, other_split) = options.data, ("test", "dev") if options.final else ("dev", "test")
    prose = split_paragraphs(read_edited_prose(data, split))
    edited = {
        f"{size:,} edited words": take_first_words(prose * 11, size) if size != 100_000 else prose
        for size in WORD_COUNTS
        if size <= options.max_words
    }
    learners = split_paragraphs("\n".join(essay["text"] for essay in read_essays(data)[::2]))
    warm_up = split_paragraphs(
        "\n".join(essay["text"] for essay in read_essays(data, "train")[::30])
    )
    warm_up += take_first_words(split_paragraphs(read_edited_prose(data, other_split)), 80_000)
    with tempfile.TemporaryDirectory() as name:
        work_directory = Path(name)
        report_thread_speedup(take_first_words(prose, 50_000), work_directory / "text.txt")
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        # This runs first, because a child's peak memory includes this process's current memory.
        print_table(measure_interfaces({"One sentence": [SENTENCE]} | edited, work_directory))
        (work_directory / "sentence.txt").write_text(SENTENCE, encoding="utf-8")
        commands = build_commands(options.languagetool, work_directory)
        startup_seconds = measure_startup_seconds(commands, work_directory / "sentence.txt")
        peers = {checker: Peer(command, work_directory) for checker, command in commands.items()}
        for checker, peer in peers.items():  # Only the JVM needs a long warm-up.
            peer.check_paragraphs(warm_up if checker == "LanguageTool" else warm_up[:20])
        columns = measure_speeds(peers, {"learners' essays": learners} | edited)
        for checker, peer in peers.items():
            correct = (
                partial(correct_blocks, Checker()) if checker == "Emendo" else peer.correct_blocks
            )
            scores = measure_quality(correct, data, final=options.final)
            start = {"First result": f"{startup_seconds[checker]:.2f} s"}
            columns[checker] = scores | start | columns[checker]
            peer.close()
        print_table(columns)


if __name__ == "__main__":
    main()
