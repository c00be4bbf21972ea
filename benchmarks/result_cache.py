"""The time to check a repository of 1,000 small Markdown files, before and after it is cached."""

import os
import sys
import tempfile
from itertools import islice
from pathlib import Path

from common import (
    build_argument_parser,
    measure_median_run,
    measure_process,
    read_edited_prose,
    read_essays,
)

FILE_COUNT = 1000
FILES_PER_DIRECTORY = 20
MIN_FILE_WORDS = 40  # A file ends at the next sentence boundary, so the mean is about 50.


def write_repository(directory: Path, text: str) -> int:
    """Write the files, which all differ, and return their total word count."""
    words, word_count = iter(text.split()), 0
    for index in range(FILE_COUNT):
        file_words = list(islice(words, MIN_FILE_WORDS))
        while not file_words[-1].endswith((".", "?", "!")):
            file_words.append(next(words))
        path = directory / f"section-{index // FILES_PER_DIRECTORY}" / f"page-{index}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(file_words) + "\n", encoding="utf-8")
        word_count += len(file_words)
    return word_count


def main() -> None:
    data_directory = build_argument_parser(__doc__).parse_args().data
    # The edited prose alone may be too short, so essays follow it.
    texts = [read_edited_prose(data_directory, "dev")]
    texts += (essay["text"] for essay in reversed(read_essays(data_directory)))
    with tempfile.TemporaryDirectory() as root:
        repository, cache_directory = Path(root, "repository"), Path(root, "cache")
        word_count = write_repository(repository, "\n".join(texts))
        os.environ["EMENDO_CACHE_DIR"] = str(cache_directory)
        command = (sys.executable, "-m", "emendo", "check", repository, "--threads", 1)
        first_run = measure_process(*command)
        cached_run = measure_median_run(*command, run_count=3)
        cache_bytes = sum(path.stat().st_size for path in cache_directory.glob("*/*"))
    print(f"{FILE_COUNT:,} files, {word_count:,} words, a cache of {cache_bytes / 1e6:.1f} MB")
    for label, usage in (("First run", first_run), ("Cached run", cached_run)):
        print(f"{label}: {usage.cpu_seconds:.2f} s of CPU time, {usage.seconds:.2f} s of wall time")
    print(f"Ratio of CPU times: {cached_run.cpu_seconds / first_run.cpu_seconds:.3f}")


if __name__ == "__main__":
    main()
