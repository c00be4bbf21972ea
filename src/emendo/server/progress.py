"""A response that streams a check's progress as newline-delimited JSON."""

import logging
import time
import traceback
from collections.abc import Awaitable, Callable

from anyio import from_thread
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

PROGRESS_MEDIA_TYPE = "application/x-ndjson"
_MIN_INTERVAL_SECONDS = 0.1
_logger = logging.getLogger(__name__)

type ProgressCallback = Callable[[float], None]


class ProgressResponse(Response):
    """Sends ``{"progress": fraction}`` lines, then the JSON body that `run_handler` returns.

    `run_handler` receives a callback for its worker thread. The headers are deferred until the
    first line, so an invalid request still gets its error status.
    """

    def __init__(self, run_handler: Callable[[ProgressCallback], Awaitable[Response]]) -> None:
        super().__init__()
        self._run_handler = run_handler

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_started = False
        next_report_time = 0.0

        async def send_line(body: bytes | memoryview, *, is_last: bool) -> None:
            nonlocal has_started
            if not has_started:
                has_started = True
                headers = [(b"content-type", PROGRESS_MEDIA_TYPE.encode())]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
            line = bytes(body) + b"\n"
            await send({"type": "http.response.body", "body": line, "more_body": not is_last})

        async def send_progress(fraction: float) -> None:
            await send_line(JSONResponse({"progress": round(fraction, 3)}).body, is_last=False)

        def report_progress(fraction: float) -> None:
            nonlocal next_report_time
            if time.monotonic() >= next_report_time:
                from_thread.run(send_progress, fraction)
                next_report_time = time.monotonic() + _MIN_INTERVAL_SECONDS

        try:
            response = await self._run_handler(report_progress)
        except Exception as error:
            if not has_started:
                raise
            # The exception's message can quote the user's text, so only its stack is logged.
            stack = "".join(traceback.format_tb(error.__traceback__))
            _logger.error("%s\n%s", type(error).__name__, stack)
            response = JSONResponse({"error": "the check failed"})
        await send_line(response.body, is_last=True)
