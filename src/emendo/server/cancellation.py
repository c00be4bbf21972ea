"""Stops a request's work when its client disconnects."""

from collections.abc import Callable, Iterable, Iterator

import anyio
from anyio import from_thread
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from emendo.checking.checker import Checker
from emendo.checking.suggestion import CheckResult
from emendo.documents.prose import Prose


class DisconnectMiddleware:
    """Cancels the handler if the client disconnects after it has sent the request body."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_received_body = False

        async def cancel_on_disconnect() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            task_group.cancel_scope.cancel()

        async def receive_body() -> Message:
            nonlocal has_received_body
            if has_received_body:  # Only a disconnect can follow, and that cancels this task.
                await anyio.sleep_forever()
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                has_received_body = True
                task_group.start_soon(cancel_on_disconnect)
            return message

        async with anyio.create_task_group() as task_group:
            await self._app(scope, receive_body, send)
            task_group.cancel_scope.cancel()


class CancellableChecker(Checker):
    """A shallow copy of a checker, which shares its model and caches, for an AnyIO worker thread.

    A check stops at the next sentence once the task that awaits the thread is cancelled.
    """

    def __init__(self, checker: Checker) -> None:
        vars(self).update(vars(checker))

    def check_prose_many(
        self, documents: Iterable[Prose], *, on_progress: Callable[[int], None] | None = None
    ) -> Iterator[CheckResult]:
        def report_progress(offset: int) -> None:
            from_thread.check_cancelled()
            if on_progress:
                on_progress(offset)

        return super().check_prose_many(documents, on_progress=report_progress)
