"""The engine that runs on Ray Data."""

import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import batched
from unittest.mock import patch

from emendo.runtime.errors import EmendoError, InputError, MissingExtraError

# The driver sends the chunks in windows, so the nodes need no shared file system.
_WINDOW_CHUNKS_PER_WORKER = 64


def map_on_ray(
    function: Callable[[str], str],
    chunks: Iterable[str],
    *,
    worker_count: int | None = None,
    address: str | None = None,
) -> Generator[str]:
    """Yield `function(chunk)` in order, computed on the cluster at `address` or a local instance.

    `worker_count` defaults to the cluster's CPU count. Ray retries the task of a dead worker.
    """
    with _connect_to_ray(None if address == "local" else address, cpu_count=worker_count):
        import ray.data
        import ray.exceptions

        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        worker_count = worker_count or max(int(ray.cluster_resources().get("CPU", 1)), 1)
        for window in batched(chunks, _WINDOW_CHUNKS_PER_WORKER * worker_count, strict=False):
            dataset = ray.data.from_items(
                [{"chunk": chunk} for chunk in window], override_num_blocks=len(window)
            ).map(
                lambda row: {"result": function(row["chunk"])},
                compute=ray.data.TaskPoolStrategy(size=min(worker_count, len(window))),
            )
            try:
                for batch in dataset.iter_batches(batch_size=None):
                    yield from batch["result"]
            except ray.exceptions.RayError as error:
                raise EmendoError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error


@contextmanager
def _connect_to_ray(address: str | None, *, cpu_count: int | None = None) -> Iterator[None]:
    """Connect to the cluster at `address`, or start an instance on loopback.

    Ray reads its environment variables on import, so it must not be imported before this call.
    """
    if not find_spec("ray"):
        raise MissingExtraError("--engine ray", "ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if not address:
        # Despite its name, this is the switch for binding to loopback on every platform.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray
    from ray._private.node import Node

    try:
        # With no dashboard, the API server runs only the usage module, which queries the cloud
        # providers' metadata addresses even if usage statistics are off. No option disables it.
        with patch.object(Node, "start_api_server"):
            ray.init(
                address or "local",
                num_cpus=None if address else cpu_count,
                resources=None if address else {"TPU": 0},  # Detection queries such an address too.
                include_dashboard=False,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
    except (ConnectionError, ValueError) as error:
        raise InputError(f"cannot connect to Ray at {address or 'localhost'}: {error}") from error
    try:
        yield
    finally:
        ray.shutdown()
