"""A resumable run over a corpus: validate it, correct its chunks, and write the output."""

import json
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path

from emendo.batch.checkpoint import Checkpoint, get_checkpoint_path, open_checkpoint
from emendo.batch.corpus import CorpusOptions
from emendo.batch.formats import open_corpus
from emendo.batch.records import ResultRow, correct_texts
from emendo.checking.cache_keys import (
    compute_content_digest,
    compute_value_digest,
    list_program_files,
)
from emendo.checking.checker import Checker
from emendo.runtime.atomic import replace_atomically
from emendo.runtime.errors import InputError
from emendo.runtime.progress import ProgressCallback, ignore_progress

# Chunks depend on the input alone, so that the engine, the worker count and an interruption
# never change which sentences share an inference batch.
_CHUNK_CHARACTERS = 20_000
_MAX_CHUNK_RECORDS = 512

type Engine = Callable[[Callable[[str], str], Iterable[str]], Generator[str]]
"""An order-preserving map over chunks, which are JSON text."""


def correct_corpus(
    input_path: Path,
    output_path: Path,
    checker: Checker,
    *,
    options: CorpusOptions,
    engine: Engine,
    syntax: str = "plain",
    progress: ProgressCallback = ignore_progress,
) -> Counter[str]:
    """Write the records with their results, and return the record count for each status.

    It resumes from the checkpoint of an interrupted run. `output_path` is replaced atomically.
    """
    _validate_paths(input_path, output_path)
    corpus = open_corpus(input_path, output_path, options)
    progress("reading")
    input_digest = compute_content_digest({"input": input_path})
    # This pass also reports a malformed file before any time is spent on inference.
    chunk_word_counts = list(map(_count_words, _split_into_chunks(corpus.read_texts())))
    run_digest = compute_value_digest(
        input_digest,
        options,
        syntax,
        checker.settings,
        checker.pipeline,
        compute_content_digest(list_program_files(checker.model.directory)),
    )
    with open_checkpoint(get_checkpoint_path(output_path), run_digest) as checkpoint:
        start_index = checkpoint.count_chunks()
        chunks = islice(_split_into_chunks(corpus.read_texts()), start_index, None)
        word_counts = iter(chunk_word_counts[start_index:])
        meter = _ProgressMeter(
            progress, sum(chunk_word_counts[:start_index]), sum(chunk_word_counts)
        )
        function = partial(_correct_chunk, checker, syntax)
        with closing(engine(function, map(json.dumps, chunks))) as results:
            for result in results:
                checkpoint.append_chunk(result)
                meter.add_words(next(word_counts, 0))
        progress("writing")
        if compute_content_digest({"input": input_path}) != input_digest:
            raise InputError(f"{input_path}: changed during the run, so no output was written")
        status_counts: Counter[str] = Counter()
        with replace_atomically(output_path.resolve()) as temporary_path:
            corpus.write_output(temporary_path, _read_results(checkpoint, status_counts))
    return status_counts


def _validate_paths(input_path: Path, output_path: Path) -> None:
    input_path.stat()  # This raises the error for a missing file.
    for path in (input_path, output_path):
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: not a regular file")
    if not output_path.parent.is_dir():
        raise InputError(f"{output_path.parent}: no such directory")
    if output_path.exists() and output_path.samefile(input_path):
        raise InputError(f"{output_path}: the output must not be the input file")


def _count_words(texts: Iterable[object]) -> int:
    return sum(len(text.split()) for text in texts if isinstance(text, str))


def _split_into_chunks(texts: Iterable[object]) -> Iterator[list[object]]:
    chunk, character_count = [], 0
    for text in texts:
        chunk.append(text)
        character_count += len(text) if isinstance(text, str) else 0
        if character_count >= _CHUNK_CHARACTERS or len(chunk) == _MAX_CHUNK_RECORDS:
            yield chunk
            chunk, character_count = [], 0
    if chunk:
        yield chunk


def _correct_chunk(checker: Checker, syntax: str, chunk: str) -> str:
    """Return the JSON array of result rows for a JSON array of texts."""
    columns = correct_texts(json.loads(chunk), checker, syntax=syntax)
    return json.dumps(list(zip(*columns.values(), strict=True)))


def _read_results(checkpoint: Checkpoint, status_counts: Counter[str]) -> Iterator[ResultRow]:
    """Yield each record's result, and add its status to `status_counts`."""
    for chunk in checkpoint.read_chunks():
        for corrected, suggestions, status in json.loads(chunk):
            status_counts[status] += 1
            yield corrected, suggestions, status


class _ProgressMeter:
    """Reports progress in words. The rate excludes the words of an earlier run."""

    def __init__(self, progress: ProgressCallback, resumed_count: int, total_count: int) -> None:
        self._progress = progress
        self._resumed_count = resumed_count
        self._total_count = total_count
        self._new_count = 0
        self._start_time = time.perf_counter()
        progress("resuming" if resumed_count else "starting", resumed_count, total_count)

    def add_words(self, word_count: int) -> None:
        self._new_count += word_count
        if self._new_count:
            done_count = self._resumed_count + self._new_count
            rate = self._new_count / (time.perf_counter() - self._start_time)
            time_left = timedelta(seconds=round((self._total_count - done_count) / rate))
            note = f"{rate:,.0f} words/s, {time_left} left"
            self._progress("correcting", done_count, self._total_count, note)
