"""``emendo serve``."""

import argparse
import asyncio
import os
import socket
from pathlib import Path

import uvicorn

from emendo.checking.factory import DEFAULT_CACHE_CHARACTERS, CheckerFactory
from emendo.checking.settings import find_project
from emendo.cli.options import add_checker_options, parse_nonnegative_int, parse_positive_int
from emendo.cli.output import print_warning
from emendo.runtime.errors import InputError
from emendo.server.app import create_app
from emendo.server.origins import is_loopback
from emendo.server.service import DEFAULT_MAX_CHARACTERS, DEFAULT_MAX_REQUESTS, CheckService

_MAX_REQUEST_HEAD_BYTES = 1 << 20
_SHUTDOWN_TIMEOUT_SECONDS = 2


class _Server(uvicorn.Server):
    """Aborts the connections that remain open `_SHUTDOWN_TIMEOUT_SECONDS` into a shutdown.

    Uvicorn's ``timeout_graceful_shutdown`` would log a traceback for each of them, and leave
    their worker threads running.
    """

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(_SHUTDOWN_TIMEOUT_SECONDS, self._abort_connections)
        await super().shutdown(sockets)

    def _abort_connections(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=parse_nonnegative_int,
        default=8081,
        metavar="N",
        help="default: 8081. 0 selects a free port",
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: 127.0.0.1, for this computer only"
    )
    parser.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="a web origin that may call the server",
    )
    for name, parse_value, default, help_text in (
        (
            "--max-length",
            parse_positive_int,
            DEFAULT_MAX_CHARACTERS,
            "maximum characters in a text",
        ),
        (
            "--max-requests",
            parse_positive_int,
            DEFAULT_MAX_REQUESTS,
            "maximum running or queued checks",
        ),
        (
            "--cache",
            parse_nonnegative_int,
            DEFAULT_CACHE_CHARACTERS,
            "capacity of the result cache, in characters",
        ),
    ):
        parser.add_argument(
            name,
            type=parse_value,
            default=default,
            metavar="N",
            help=f"{help_text} (default: {default})",
        )
    add_checker_options(parser)
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> None:
    listener = _create_listener(options.host, options.port)
    checker_factory = CheckerFactory(options, cache_capacity=options.cache)
    service = CheckService(
        checker_factory,
        find_project(Path()).settings,
        max_characters=options.max_length,
        max_requests=options.max_requests,
        threads=options.threads,
    )
    checker_factory.warm_up()
    address, port, *_ = listener.getsockname()
    origins = [origin.rstrip("/") for origin in options.allow_origin]
    app = create_app(service, is_local_only=is_loopback(address), origins=origins)
    if not is_loopback(address):
        print_warning("other computers can reach this server, with no password and no encryption")
    url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
    print(f"Emendo is at {url} (LanguageTool clients: {url}/v2). Stop it with Ctrl+C.", flush=True)
    config = uvicorn.Config(
        app,
        access_log=False,  # A GET request has the text in its URL.
        log_level="error",
        proxy_headers=False,
        ws="none",
        h11_max_incomplete_event_size=_MAX_REQUEST_HEAD_BYTES,
    )
    _Server(config).run([listener])


def _create_listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        errno = getattr(error, "errno", None) or 0
        raise InputError(
            f"cannot listen on {host}, port {port}: {os.strerror(errno) if errno > 0 else error}"
        ) from error
    # Without this, each response on a keep-alive connection waits 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
