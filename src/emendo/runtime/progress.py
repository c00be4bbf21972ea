"""The progress callback of long-running tasks. The library itself prints nothing."""

from typing import Protocol


class ProgressCallback(Protocol):
    def __call__(self, task: str, done: int = 0, total: int = 0, note: str = "") -> None:
        """`total` is 0 for a task whose length is unknown."""


def ignore_progress(task: str, done: int = 0, total: int = 0, note: str = "") -> None:
    """Discard the progress report."""
