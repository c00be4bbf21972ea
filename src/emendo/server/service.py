"""The state that both APIs share: the checkers, the request limits and the work queues."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request

from emendo.checking.checker import Checker
from emendo.checking.factory import CheckerFactory
from emendo.checking.settings import Settings
from emendo.runtime.batching import get_default_thread_count
from emendo.server.cancellation import CancellableChecker

DEFAULT_MAX_CHARACTERS = 1_000_000
DEFAULT_MAX_REQUESTS = 64
# A character takes up to 12 bytes of a form or of JSON.
_BYTES_PER_CHARACTER = 12
_BODY_OVERHEAD_BYTES = 64_000
# Each size class has its own queue, so that a short text never waits for a much longer one.
_QUEUE_MAX_SIZES = (1_000, 20_000, float("inf"))
_TYPE_NAMES: dict[type, str] = {
    str: "a string",
    float: "a number",
    int: "an integer",
    list: "a list",
}


class CheckService:
    def __init__(
        self,
        checker_factory: CheckerFactory,
        settings: Settings,
        *,
        max_characters: int = DEFAULT_MAX_CHARACTERS,
        max_requests: int = DEFAULT_MAX_REQUESTS,
        threads: int | None = None,
    ) -> None:
        """`threads` is the maximum number of concurrent checks in each queue."""
        self.checker_factory = checker_factory
        self.settings = checker_factory.apply_overrides(settings)
        self.max_characters = max_characters
        self._free_slot_count = max_requests
        self._queues = {
            max_size: CapacityLimiter(threads or get_default_thread_count())
            for max_size in _QUEUE_MAX_SIZES
        }

    def get_checker(
        self,
        *,
        dialect: str | None = None,
        min_confidence: float | None = None,
        words: Iterable[str] = (),
    ) -> Checker:
        """Return a checker with the server's settings, overridden by the arguments.

        `words` adds to the server's word lists. The checker works only inside `run_in_queue`,
        and stops if the request is cancelled.
        """
        if min_confidence is None:
            min_confidence = self.settings.min_confidence
        checker = self.checker_factory(
            replace(
                self.settings,
                dialect=dialect or self.settings.dialect,
                min_confidence=min_confidence,
                words=self.settings.words.union(words),
            )
        )
        return CancellableChecker(checker)

    def check_text_length(self, text: str) -> None:
        if len(text) > self.max_characters:
            raise HTTPException(
                413,
                f"the text has {len(text):,} characters, and the limit is {self.max_characters:,}",
            )

    async def read_body(self, request: Request) -> bytes:
        max_bytes = self.max_characters * _BYTES_PER_CHARACTER + _BODY_OVERHEAD_BYTES
        size_error = HTTPException(
            413, f"the request is longer than the limit of {max_bytes:,} bytes"
        )
        if int(request.headers.get("content-length", 0)) > max_bytes:
            raise size_error
        data = bytearray()
        async for chunk in request.stream():
            data += chunk
            if len(data) > max_bytes:
                raise size_error
        return bytes(data)

    async def run_in_queue[Result](self, size: int, work: Callable[[], Result]) -> Result:
        """Run `work` on a worker thread, in the queue for `size`, and return its result."""
        if not self._free_slot_count:
            raise HTTPException(503, "the server is busy: try again shortly", {"Retry-After": "1"})
        self._free_slot_count -= 1
        try:
            queue = next(queue for max_size, queue in self._queues.items() if size <= max_size)
            return await to_thread.run_sync(work, limiter=queue)
        finally:
            self._free_slot_count += 1


def parse_json_object(text: str | bytes, name: str) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"{name} is not valid JSON: {error}") from error
    if not isinstance(content, dict):
        raise HTTPException(400, f"{name} must be a JSON object")
    return content


def get_field[Result](
    content: dict[str, Any], name: str, expected_type: type[Result], default: Any = ...
) -> Result:
    """Return the field `name` of a JSON object. It is required unless `default` is passed."""
    value = content.get(name)
    if value is None and default is not ...:
        return default  # type: ignore[no-any-return]
    if expected_type is float and type(value) is int and abs(value) < 1e9:
        value = float(value)
    if type(value) is not expected_type:
        raise HTTPException(400, f"'{name}' must be {_TYPE_NAMES[expected_type]}")
    return value
