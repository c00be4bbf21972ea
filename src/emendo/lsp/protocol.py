"""The parts of the protocol's lifecycle that pygls does not implement."""

import os
from collections.abc import Iterator
from contextlib import suppress
from threading import Thread
from typing import Any

import psutil
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.protocol import LanguageServerProtocol, lsp_method


class Protocol(LanguageServerProtocol):
    def get_exit_code(self) -> int:
        """Return 0 if the client has requested a shutdown, and otherwise 1."""
        return 0 if self._shutdown else 1

    def exit_with_process(self, process_id: int) -> None:
        """Exit once the process `process_id` is not running, even if standard input stays open."""

        def wait_and_exit() -> None:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(process_id).wait()
            # A normal exit would wait for the thread that is blocked on standard input.
            os._exit(self.get_exit_code())

        Thread(target=wait_and_exit, daemon=True).start()

    def handle_message(self, message: Any) -> None:
        """Before ``initialize`` and after ``shutdown``, reject requests and drop notifications."""
        method = getattr(message, "method", None)
        is_initialized = self._workspace is not None or method == types.INITIALIZE
        if method in (None, types.EXIT) or (is_initialized and not self._shutdown):
            super().handle_message(message)
        elif hasattr(message, "id"):
            error = (
                JsonRpcInvalidRequest(f"received {method} after shutdown")
                if self._shutdown
                else JsonRpcServerNotInitialized(f"received {method} before initialize")
            )
            self._send_response(message.id, error=error.to_response_error())

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(
        self, params: types.DidChangeTextDocumentParams
    ) -> Iterator[tuple[object, ...]]:
        """pygls would first apply the change to its own lines, and alter its range to fit them."""
        yield self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE], (params,), None
