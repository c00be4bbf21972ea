import asyncio
import subprocess
import sys

import pytest
import scripted_emendo
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.client import LanguageClient

CODE_ACTION_PARAMS = types.CodeActionParams(
    types.TextDocumentIdentifier("untitled:a"),
    types.Range(types.Position(0, 0), types.Position(0, 0)),
    types.CodeActionContext([]),
)


@pytest.fixture
async def start_client(working_directory):
    """Yield a function that starts a server with the given options, and returns its client."""
    client = LanguageClient("test", "1")

    async def start(*options):
        await client.start_io(*scripted_emendo.COMMAND, "lsp", *options)
        return client

    yield start
    if client._server.returncode is None:
        client._server.kill()
    await client.stop()


async def initialize_server(client, process_id=None):
    await client.initialize_async(
        types.InitializeParams(types.ClientCapabilities(), process_id=process_id)
    )


async def wait_for_exit_code(client):
    return await asyncio.wait_for(client._server.wait(), 30)


async def get_error_code(client):
    with pytest.raises(JsonRpcException) as error:
        await asyncio.wait_for(client.text_document_code_action_async(CODE_ACTION_PARAMS), 30)
    return error.value.code


async def test_requests_before_initialize_and_after_shutdown_are_rejected(start_client):
    client = await start_client()
    assert await get_error_code(client) == types.ErrorCodes.ServerNotInitialized
    await initialize_server(client)
    await client.shutdown_async(None)
    assert await get_error_code(client) == types.ErrorCodes.InvalidRequest
    client.exit(None)
    assert await wait_for_exit_code(client) == 0


async def test_exit_without_shutdown_has_exit_code_1(start_client):
    client = await start_client()
    await initialize_server(client)
    client.exit(None)
    assert await wait_for_exit_code(client) == 1


@pytest.mark.parametrize("uses_option", [False, True])
async def test_the_server_exits_with_the_editors_process(start_client, uses_option):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        client = await start_client(*[f"--clientProcessId={editor.pid}"] * uses_option)
        await initialize_server(client, None if uses_option else editor.pid)
        assert list(await client.text_document_code_action_async(CODE_ACTION_PARAMS)) == []
        editor.communicate(b"\n")
    assert await wait_for_exit_code(client) == 1


async def test_closing_standard_input_stops_a_long_check(start_client, working_directory):
    client = await start_client("--threads", "1")
    await initialize_server(client)
    document = types.TextDocumentItem("untitled:a", "plaintext", 1, scripted_emendo.SLOW_TEXT)
    client.text_document_did_open(types.DidOpenTextDocumentParams(document))
    await asyncio.to_thread(
        scripted_emendo.wait_until, lambda: scripted_emendo.count_logged_batches(working_directory)
    )
    client._server.stdin.close()
    assert await wait_for_exit_code(client) == 1
