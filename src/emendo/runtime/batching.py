"""Order-preserving parallel maps with bounded read-ahead."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched, chain

from emendo.runtime.progress import ProgressCallback

_BATCH_SIZE = 32
_MAX_DEFAULT_THREADS = 4


def get_default_thread_count() -> int:
    return min(os.process_cpu_count() or 1, _MAX_DEFAULT_THREADS)


def map_batches[Item, Result](
    function: Callable[[Sequence[Item]], list[Result]], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Yield the results of `function` on batches of `items`, in order and in bounded memory.

    With one thread or less than one full batch, `function` runs on the calling thread.
    """
    batches = batched(items, _BATCH_SIZE, strict=False)
    first_batch = next(batches, ())
    all_batches = chain([first_batch], batches)
    if threads == 1 or len(first_batch) < _BATCH_SIZE:
        yield from chain.from_iterable(map(function, all_batches))
    else:
        yield from chain.from_iterable(map_with_prefetch(function, all_batches, threads))


def map_with_prefetch[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Yield `function(item)` in order, computing at most ``2 * threads`` items ahead."""
    with ThreadPoolExecutor(threads) as executor:
        yield from executor.map(function, items, buffersize=2 * threads)


def map_batches_with_progress[Item, Result](
    function: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    task: str,
    progress: ProgressCallback,
) -> list[Result]:
    results = []
    for result in map_batches(function, items, get_default_thread_count()):
        results.append(result)
        progress(task, len(results), len(items))
    return results


def map_with_progress[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], task: str, progress: ProgressCallback
) -> list[Result]:
    return map_batches_with_progress(
        lambda batch: list(map(function, batch)), items, task, progress
    )
