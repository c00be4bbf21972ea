"""The web application."""

from collections.abc import Collection
from importlib.resources import files

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from emendo.runtime.errors import InputError
from emendo.server import api, languagetool
from emendo.server.cancellation import DisconnectMiddleware
from emendo.server.origins import EXTENSION_ORIGINS, OriginMiddleware, build_error_response
from emendo.server.service import CheckService

_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "svg": "image/svg+xml",
}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_app(
    service: CheckService, *, is_local_only: bool = True, origins: Collection[str] = ()
) -> Starlette:
    """Return the application. It allows its own origin, browser extensions and `origins`."""
    cors_middleware = Middleware(
        CORSMiddleware,
        allow_origins=list(origins),
        allow_origin_regex=EXTENSION_ORIGINS,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        allow_private_network=True,
    )
    page_routes = [
        _build_file_route(f"/{path.name}", path.name)
        for path in files(__package__).joinpath("page").iterdir()
    ]
    return Starlette(
        routes=[
            *languagetool.build_routes(service),
            *api.build_routes(service),
            _build_file_route("/", "index.html"),
            *page_routes,
        ],
        middleware=[
            Middleware(DisconnectMiddleware),
            Middleware(OriginMiddleware, is_local_only=is_local_only, origins=origins),
            cors_middleware,
        ],
        exception_handlers={
            HTTPException: _handle_request_error,
            InputError: _handle_request_error,
            UnicodeEncodeError: _handle_request_error,
        },
    )


def _build_file_route(path: str, name: str) -> Route:
    content = files(__package__).joinpath("page", name).read_bytes()

    async def send_file(_: Request) -> Response:
        return Response(
            content, headers=_PAGE_HEADERS, media_type=_MEDIA_TYPES[name.split(".")[-1]]
        )

    return Route(path, send_file)


async def _handle_request_error(request: Request, error: Exception) -> Response:
    path = request.scope["path"]
    if isinstance(error, HTTPException):
        response = build_error_response(path, error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    is_surrogate = isinstance(error, UnicodeEncodeError)
    return build_error_response(
        path, 400, "the text contains an unpaired surrogate" if is_surrogate else str(error)
    )
