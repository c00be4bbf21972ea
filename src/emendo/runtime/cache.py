"""A thread-safe LRU cache with a weighted capacity."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence


class BatchLruCache[Key: Hashable, Value]:
    """Computes all cache misses in one batch. The keys' total weight is at most `capacity`."""

    def __init__(
        self,
        compute: Callable[[Sequence[Key]], list[Value]],
        weigh: Callable[[Key], int],
        capacity: int,
    ) -> None:
        self._compute = compute
        self._weigh = weigh
        self._free_capacity = capacity
        self._values: OrderedDict[Key, Value] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, keys: Sequence[Key]) -> list[Value]:
        with self._lock:
            results = {key: self._values.pop(key) for key in keys if key in self._values}
            self._values.update(results)
        if missing_keys := [key for key in dict.fromkeys(keys) if key not in results]:
            computed = dict(zip(missing_keys, self._compute(missing_keys), strict=True))
            results |= computed
            with self._lock:
                self._free_capacity -= sum(
                    self._weigh(key) for key in computed if key not in self._values
                )
                self._values.update(computed)
                while self._free_capacity < 0:
                    self._free_capacity += self._weigh(self._values.popitem(last=False)[0])
        return [results[key] for key in keys]
