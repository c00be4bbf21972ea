"""Temporary directories that are removed even when a signal terminates the process."""

import secrets
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# SIGINT raises KeyboardInterrupt, so it needs no handler. Windows has no SIGHUP.
_TERMINATION_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@dataclass(frozen=True)
class _CleanupHandler:
    cleanup: Callable[[], None]
    previous_handler: Any

    def __call__(self, signal_number: int, _frame: object) -> None:
        self.cleanup()
        signal.signal(signal_number, self.previous_handler)
        signal.raise_signal(signal_number)


@contextmanager
def register_cleanup(cleanup: Callable[[], None]) -> Iterator[None]:
    """Call `cleanup` when the block exits, or before SIGTERM or SIGHUP terminates the process.

    `cleanup` must be idempotent. A signal that the application handles or ignores is not touched.
    """
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for signal_number in _TERMINATION_SIGNALS:
                handler = signal.getsignal(signal_number)
                if handler == signal.SIG_DFL or isinstance(handler, _CleanupHandler):
                    stack.callback(signal.signal, signal_number, handler)
                    signal.signal(signal_number, _CleanupHandler(cleanup, handler))
        stack.callback(cleanup)
        yield


@contextmanager
def create_temporary_directory(parent: Path) -> Iterator[Path]:
    """Yield a hidden directory in `parent` that only its owner can read."""
    # The name precedes the directory, so that the cleanup is registered before there is any.
    directory = parent / f".emendo-{secrets.token_hex(8)}"
    with register_cleanup(lambda: shutil.rmtree(directory, ignore_errors=True)):
        directory.mkdir(0o700)
        yield directory
