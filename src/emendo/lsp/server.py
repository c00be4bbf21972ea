"""Connects the protocol's methods to a `Session`."""

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer

from emendo import __version__
from emendo.checking.factory import CheckerFactory
from emendo.lsp import actions
from emendo.lsp.protocol import Protocol
from emendo.lsp.session import Session


def run_server(checker_factory: CheckerFactory, *, client_process_id: int | None = None) -> int:
    """Serve one client on standard input and output, and return the exit code."""
    server = LanguageServer("emendo", __version__, protocol_cls=Protocol)
    protocol = server.protocol
    assert isinstance(protocol, Protocol)

    @server.feature(types.INITIALIZE)
    def initialize_server(params: types.InitializeParams) -> None:
        if params.process_id and params.process_id != client_process_id:
            protocol.exit_with_process(params.process_id)
        # The specification allows CodeActionOptions only if the client accepts literals.
        if get_capability(params.capabilities, actions.LITERAL_SUPPORT_CAPABILITY):
            protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION] = types.CodeActionOptions(
                [types.CodeActionKind.QuickFix, actions.FIX_ALL_KIND]
            )

    _register_handlers(server, Session(server, checker_factory))
    if client_process_id:
        protocol.exit_with_process(client_process_id)
    server.start_io()  # It catches the SystemExit that carries pygls's own exit code.
    return protocol.get_exit_code()


def _register_handlers(server: LanguageServer, session: Session) -> None:
    # pygls sets attributes on its handlers, which a bound method does not allow.
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: session.open_document(params))
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: session.change_document(params))
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: session.close_document(params))
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda _: session.recheck_documents())
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(lambda _: session.recheck_documents())
    server.feature(types.SHUTDOWN)(lambda _: session.cancel_checks())
    server.command(actions.ADD_WORD_COMMAND)(lambda *arguments: session.add_word(*arguments))
    server.command(actions.IGNORE_COMMAND)(lambda *arguments: session.ignore_suggestion(*arguments))

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION)
    async def get_code_actions(params: types.CodeActionParams) -> list[actions.Action]:
        return await session.get_code_actions(params)

    @server.command(actions.APPLY_EDIT_COMMAND)
    async def apply_edit(uri: str, version: int, edit: types.WorkspaceEdit) -> None:
        await session.apply_edit(uri, version, edit)
