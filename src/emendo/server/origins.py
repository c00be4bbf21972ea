"""Rejects requests from other web origins, and keeps users' text out of the error log."""

import ipaddress
import logging
import re
import traceback
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

EXTENSION_ORIGINS = (
    r"(?:chrome|moz|safari-web|ms-browser)-extension://[\w.@{}-]+|app://obsidian\.md"
)
_PORT_SUFFIX = re.compile(r":\d*$")
_logger = logging.getLogger(__name__)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


def build_error_response(path: str, status: int, message: str) -> Response:
    """Return a JSON error for a path under ``/api/``, and else plain text as LanguageTool does."""
    message = message.encode(errors="replace").decode()
    headers = {"X-Content-Type-Options": "nosniff"}
    if path.startswith("/api/"):
        return JSONResponse({"error": message}, status, headers)
    return PlainTextResponse(f"Error: {message}", status, headers)


class OriginMiddleware:
    """Validates the Host and Origin headers, against DNS rebinding and cross-site requests."""

    def __init__(self, app: ASGIApp, *, is_local_only: bool, origins: Collection[str]) -> None:
        self._app = app
        self._is_local_only = is_local_only
        self._origins = origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (message := self._validate_headers(Headers(scope=scope))):
            await build_error_response(scope["path"], 403, message)(scope, receive, send)
            return
        try:
            await self._app(scope, receive, send)
        except ClientDisconnect:
            pass
        except Exception as error:  # The message may quote the text, so log only the stack.
            _logger.error(
                "%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            )
            await build_error_response(scope["path"], 500, "the check failed")(scope, receive, send)

    def _validate_headers(self, headers: Headers) -> str:
        """Return the error message for a forbidden request, or an empty string."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if self._is_local_only and not is_loopback(_PORT_SUFFIX.sub("", host)):
            return "the Host header must be localhost or a loopback address"
        allowed_origins = (None, f"http://{host}", f"https://{host}", *self._origins)
        if (
            origin in allowed_origins
            or "*" in self._origins
            or re.fullmatch(EXTENSION_ORIGINS, origin or "")
        ):
            return ""
        return "this web origin is not allowed: start the server with --allow-origin"
