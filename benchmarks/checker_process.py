"""Runs Emendo or Harper as a library in a separate process, without a sentence cache.

Reads one file path per line from standard input and checks each line of that file as a paragraph.
Prints one tab-separated row per suggestion (line index, start, end and first replacement), then the
CPU time in seconds.
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

SuggestionRows = Iterator[tuple[int, int, int, str]]


def create_emendo_check() -> Callable[[list[str]], SuggestionRows]:
    from emendo import Checker

    checker = Checker(threads=1)

    def check_lines(lines: list[str]) -> SuggestionRows:
        for line_index, suggestions in enumerate(checker.check_many(lines)):
            yield from ((line_index, *suggestion.splice) for suggestion in suggestions)

    return check_lines


def create_harper_check() -> Callable[[list[str]], SuggestionRows]:
    from harper import Dialect, Linter, SuggestionKind

    linter = Linter(Dialect.BRITISH)

    def check_lines(lines: list[str]) -> SuggestionRows:
        for line_index, line in enumerate(lines):
            for lint in linter.lint(line):
                if lint.lint_kind in ("Style", "Enhancement", "Readability"):
                    continue
                text = lint.problem_text
                for suggestion in lint.suggestions[:1]:
                    is_insertion = suggestion.kind == SuggestionKind.INSERT_AFTER
                    text = text * is_insertion + suggestion.replacement_text
                yield line_index, lint.span.start, lint.span.end, text

    return check_lines


if __name__ == "__main__":
    check_paragraphs = {"Emendo": create_emendo_check, "Harper": create_harper_check}[sys.argv[1]]()
    for path_line in sys.stdin:
        paragraphs = Path(path_line.rstrip("\n")).read_text(encoding="utf-8").split("\n")
        start = time.process_time()
        rows = list(check_paragraphs(paragraphs))
        seconds = time.process_time() - start
        for row in rows:
            print(*row, sep="\t")
        print(seconds, flush=True)
