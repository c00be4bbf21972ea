import threading

import pytest

from emendo.runtime.batching import map_batches, map_with_prefetch


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("item_count", [0, 5, 32, 333])
def test_results_are_in_input_order(item_count, threads):
    results = map_batches(lambda batch: [-item for item in batch], range(item_count), threads)
    assert list(results) == [-item for item in range(item_count)]


@pytest.mark.parametrize(
    ("item_count", "threads", "expected"), [(100, 1, True), (5, 2, True), (100, 2, False)]
)
def test_only_one_thread_or_a_partial_batch_uses_the_calling_thread(item_count, threads, expected):
    thread_ids = map_batches(lambda _: [threading.get_ident()], range(item_count), threads)
    assert (threading.get_ident() in set(thread_ids)) == expected


def test_read_ahead_is_bounded():
    items = iter(range(1000))
    results = map_with_prefetch(str, items, 2)
    assert next(results) == "0"
    results.close()
    assert next(items) <= 5


def test_an_exception_reaches_the_caller_after_the_earlier_results():
    results = map_with_prefetch(int, ["1", "x", "3"], 2)
    assert next(results) == 1
    with pytest.raises(ValueError, match="'x'"):
        next(results)
