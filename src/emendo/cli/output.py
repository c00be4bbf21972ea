"""Results on standard output, and messages and progress on standard error."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from emendo.reports.sanitization import sanitize_lines, sanitize_text
from emendo.runtime.progress import ProgressCallback

_LOG_INTERVAL_SECONDS = 30


def write_stdout(text: str) -> None:
    """Write a user's text: unchanged to a file or a pipe, and sanitised to a terminal."""
    sys.stdout.write(sanitize_lines(text) if sys.stdout.isatty() else text)


def print_warning(message: str) -> None:
    print(f"emendo: {sanitize_text(message)}", file=sys.stderr)


def should_use_color(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (
        stream.isatty() and os.environ.get("TERM") != "dumb"
    )


@contextmanager
def display_progress() -> Iterator[ProgressCallback]:
    """Yield a callback that draws a progress bar, or logs lines if stderr is not a terminal."""
    if not sys.stderr.isatty():
        yield _ProgressLogger()
        return
    from rich import console, progress

    columns = (
        *progress.Progress.get_default_columns(),
        progress.TextColumn("{task.fields[note]}", markup=False),
    )
    # If stdout is also a terminal, redirect it so that its text appears above the bar.
    display = progress.Progress(
        *columns,
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )

    def update_bar(task: str, done: int = 0, total: int = 0, note: str = "") -> None:
        if display.tasks and display.tasks[0].description != task:
            display.remove_task(display.tasks[0].id)
        if not display.tasks:
            display.add_task(task, total=None, note="")
        display.update(
            display.tasks[0].id, completed=done, total=total or None, note=sanitize_text(note)
        )

    with display:
        yield update_bar


class _ProgressLogger:
    """Logs a line when the task changes, and then at most one in `_LOG_INTERVAL_SECONDS`."""

    def __init__(self) -> None:
        self._task = ""
        self._last_log_time = 0.0

    def __call__(self, task: str, done: int = 0, total: int = 0, note: str = "") -> None:
        if task != self._task or time.monotonic() - self._last_log_time > _LOG_INTERVAL_SECONDS:
            self._task, self._last_log_time = task, time.monotonic()
            fields = (time.strftime("%H:%M:%S"), task, f"{done}/{total}" if total else "", note)
            print("  ".join(filter(None, fields)), file=sys.stderr, flush=True)
