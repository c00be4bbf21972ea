"""The engine that runs on this machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from itertools import chain

from emendo.runtime.errors import EmendoError

_MAX_RETRIES = 3


def map_in_processes(
    function: Callable[[str], str], chunks: Iterable[str], *, worker_count: int | None = None
) -> Generator[str]:
    """Yield `function(chunk)` in order, with bounded read-ahead, and retry if a worker dies.

    `worker_count` defaults to the core count. With 1, `function` runs in this process.
    """
    worker_count = worker_count or os.process_cpu_count() or 1
    if worker_count == 1:
        yield from map(function, chunks)
        return
    pending_chunks: deque[str] = deque()
    unread_chunks = iter(chunks)

    def read_chunks() -> Iterator[str]:
        for chunk in unread_chunks:
            pending_chunks.append(chunk)
            yield chunk

    failure_count = 0
    while failure_count <= _MAX_RETRIES:
        executor = ProcessPoolExecutor(
            worker_count, multiprocessing.get_context("spawn"), _initialize_worker
        )
        inputs = chain(list(pending_chunks), read_chunks())
        try:
            for result in executor.map(function, inputs, buffersize=4 * worker_count):
                pending_chunks.popleft()
                failure_count = 0
                yield result
        except BrokenProcessPool:
            failure_count += 1
        else:
            executor.shutdown()
            return
        finally:
            executor.kill_workers()
    raise EmendoError(
        f"a worker died {failure_count} times on the same records, possibly for lack of memory:"
        " run the command again with fewer --workers to resume"
    )


def _initialize_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait forever after their parent is killed."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
