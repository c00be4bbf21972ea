import asyncio

import pytest
import pytest_lsp
import scripted_emendo
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, LanguageClient

from emendo.lsp.buffers import Buffer

TEXT = "Hello.\x0cGoodbye.\r\n\r\nThe cake 🎂 is beautifull. She go to school.\r\n"


@pytest.fixture(autouse=True)
def uri(working_directory):
    """A document's URI. As an autouse fixture, it sets the environment before the server starts."""
    return (working_directory / "a.txt").as_uri()


@pytest.fixture
def capabilities():
    return pytest_lsp.client_capabilities("visual-studio-code")


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[*scripted_emendo.COMMAND, "lsp"]))
async def client(uri, working_directory, capabilities, lsp_client: LanguageClient):
    lsp_client.initialize_result = await lsp_client.initialize_session(
        types.InitializeParams(capabilities=capabilities, root_uri=working_directory.as_uri())
    )
    yield
    await lsp_client.shutdown_session()


def build_range(line, start, end):
    return types.Range(types.Position(line, start), types.Position(line, end))


async def wait_for_diagnostics(client):
    return await asyncio.wait_for(
        client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS), 30
    )


async def open_document(client, uri, text=TEXT, language="plaintext"):
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, language, 1, text))
    )
    return (await wait_for_diagnostics(client)).diagnostics


def change_document(client, uri, version, text_range, text):
    document = types.VersionedTextDocumentIdentifier(uri=uri, version=version)
    changes = [types.TextDocumentContentChangePartial(range=text_range, text=text)]
    client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))


async def get_code_actions(client, uri, text_range, only=None):
    context = types.CodeActionContext([], only=only)
    return await client.text_document_code_action_async(
        types.CodeActionParams(types.TextDocumentIdentifier(uri), text_range, context)
    )


async def execute_command(client, action):
    pending = asyncio.ensure_future(wait_for_diagnostics(client))
    await client.workspace_execute_command_async(
        types.ExecuteCommandParams(action.command, arguments=action.arguments)
    )
    return [diagnostic.code for diagnostic in (await pending).diagnostics]


async def test_a_diagnostic_has_the_error_type_and_the_rule_id(client, uri):
    (diagnostic,) = await open_document(client, uri, "She go to school.")
    assert (diagnostic.code, diagnostic.data) == ("R:VERB:SVA", {"ruleId": "agreement-subject"})


async def test_columns_count_utf16_units_in_both_directions(client, uri):
    assert [diagnostic.range for diagnostic in await open_document(client, uri)] == [
        build_range(2, 15, 25),
        build_range(2, 31, 33),
    ]
    change_document(client, uri, 2, build_range(2, 24, 25), "")
    update = await wait_for_diagnostics(client)
    assert (update.version, [diagnostic.range for diagnostic in update.diagnostics]) == (
        2,
        [build_range(2, 30, 32)],
    )


async def test_quick_fixes_and_fix_all_carry_the_version(client, uri):
    await open_document(client, uri)
    code_actions = await get_code_actions(client, uri, build_range(2, 16, 16))
    assert [action.title for action in code_actions] == [
        "Replace “beautifull” with “beautiful”",
        "Add “beautifull” to your word list",
        "Add “beautifull” to the project’s word list",
        "Ignore this suggestion",
        "Fix all: make 2 corrections",
    ]
    (fix_all,) = await get_code_actions(client, uri, build_range(0, 0, 0), ["source.fixAll"])
    (edit,) = fix_all.edit.document_changes
    assert edit.text_document.version == 1
    assert list(edit.edits) == [
        types.TextEdit(build_range(2, 15, 25), "beautiful"),
        types.TextEdit(build_range(2, 31, 33), "goes"),
    ]


async def test_fix_all_skips_a_quotation(client, uri):
    text = "> We recieved it.\n\nWe recieved it.\n"
    assert len(await open_document(client, uri, text, "markdown")) == 2
    (fix_all,) = await get_code_actions(client, uri, build_range(0, 0, 0), only=["source.fixAll"])
    assert fix_all.title == "Fix all: make 1 correction, leave 1 for review"
    assert [edit.range for edit in fix_all.edit.document_changes[0].edits] == [
        build_range(2, 3, 11)
    ]


@pytest.mark.parametrize(
    ("name", "language", "action_count"),
    [("a.rs", "rust", 0), ("Makefile", "make", 0), ("a.md", "rust", 1), ("essay", "text", 1)],
)
async def test_fix_all_requires_a_known_language_id_or_extension(
    client, working_directory, name, language, action_count
):
    uri = (working_directory / name).as_uri()
    assert len(await open_document(client, uri, language=language)) == 2
    fix_all = await get_code_actions(client, uri, build_range(0, 0, 0), ["source.fixAll"])
    assert len(fix_all) == action_count


async def test_a_client_with_literal_support_gets_the_code_action_kinds(client):
    options = client.initialize_result.capabilities.code_action_provider
    assert list(options.code_action_kinds) == ["quickfix", "source.fixAll.emendo"]


@pytest.mark.parametrize(
    "capabilities",
    [types.ClientCapabilities(workspace=types.WorkspaceClientCapabilities(apply_edit=True))],
)
async def test_a_client_without_literal_support_gets_commands_that_apply_edits(
    client, uri, capabilities
):
    edits = []

    @client.feature(types.WORKSPACE_APPLY_EDIT)
    def record_edit(params):
        edits.extend(params.edit.changes[uri])
        return types.ApplyWorkspaceEditResult(applied=True)

    assert client.initialize_result.capabilities.code_action_provider is True
    await open_document(client, uri)
    commands = await get_code_actions(client, uri, build_range(2, 16, 16))
    assert [type(command) for command in commands] == [types.Command] * 5
    params = types.ExecuteCommandParams(commands[0].command, arguments=commands[0].arguments)
    await client.workspace_execute_command_async(params)
    change_document(client, uri, 2, build_range(0, 0, 0), "Hello. ")
    with pytest.raises(JsonRpcException, match="changed since version 1"):
        await client.workspace_execute_command_async(params)
    assert edits == [types.TextEdit(build_range(2, 15, 25), "beautiful")]


@pytest.mark.parametrize("capabilities", [types.ClientCapabilities()])
async def test_a_client_that_cannot_apply_edits_is_offered_none(client, uri, capabilities):
    await open_document(client, uri)
    commands = await get_code_actions(client, uri, build_range(2, 31, 31))
    assert [command.title for command in commands] == ["Ignore this suggestion"]


async def test_the_bundled_model_finds_a_typo(uri):
    client = pytest_lsp.make_test_lsp_client()
    await client.start_io("emendo", "lsp", "--stdio")
    await client.initialize_session(types.InitializeParams(types.ClientCapabilities()))
    diagnostics = await open_document(client, uri, "We recieved it.")
    await client.shutdown_session()
    await client.stop()
    assert [diagnostic.range for diagnostic in diagnostics] == [build_range(0, 3, 11)]


async def test_malformed_markup_gets_a_warning_on_its_line(client, uri):
    (warning,) = await open_document(client, uri, "It is fine.\n\n<!-- open\n", "html")
    assert (warning.severity, warning.range) == (
        types.DiagnosticSeverity.Warning,
        build_range(2, 0, 9),
    )


@pytest.mark.parametrize(("index", "path"), [(1, "../config/words.txt"), (2, "emendo-words.txt")])
async def test_a_word_can_be_added_to_either_list(client, uri, working_directory, index, path):
    await open_document(client, uri)
    assert await execute_command(
        client, (await get_code_actions(client, uri, build_range(2, 16, 16)))[index]
    ) == ["R:VERB:SVA"]
    assert (working_directory / path).read_text() == "beautifull\n"


async def test_an_ignored_suggestion_stays_ignored_after_an_edit(client, uri):
    await open_document(client, uri)
    assert await execute_command(
        client, (await get_code_actions(client, uri, build_range(2, 16, 16)))[3]
    ) == ["R:VERB:SVA"]
    change_document(client, uri, 2, build_range(0, 0, 0), "Hello.\n\n")
    assert [diagnostic.code for diagnostic in (await wait_for_diagnostics(client)).diagnostics] == [
        "R:VERB:SVA"
    ]


async def test_a_result_for_a_stale_version_is_not_sent(client, uri):
    long_text = " ".join(f"She go to room {n}." for n in range(3000))
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "plaintext", 1, long_text))
    )
    change_document(client, uri, 2, build_range(0, 0, len(long_text)), "All is well.")
    update = await wait_for_diagnostics(client)
    assert (update.version, list(update.diagnostics)) == (2, [])


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("markdown", "`We recieved it.`"),
        ("latex", "% We recieved it."),
        ("restructuredtext", "``We recieved it.``"),
        ("html", "<pre>We recieved it.</pre>"),
    ],
)
async def test_the_language_id_selects_the_syntax(client, uri, language, text):
    assert [
        diagnostic.range
        for diagnostic in await open_document(client, uri, f"{text}\n\nWe recieved it.", language)
    ] == [build_range(2, 3, 11)]


async def test_project_settings_apply_and_their_errors_are_shown(client, uri, working_directory):
    (working_directory / "emendo.toml").write_text('disable = ["SPELL"]')
    assert [diagnostic.code for diagnostic in await open_document(client, uri)] == ["R:VERB:SVA"]
    (working_directory / "emendo.toml").write_text("colour = 1")
    client.text_document_did_save(
        types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri))
    )
    await wait_for_diagnostics(client)
    assert "unknown setting 'colour'" in client.messages[-1].message


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_positions_follow_the_negotiated_encoding(encoding, column):
    buffer = Buffer("", 1, "🎂\r\né🎂x\rend", "plain", encoding)
    assert buffer.get_range(5, 6) == build_range(1, column, column + 1)
    assert [
        buffer.get_offset(types.Position(*pair)) for pair in ((1, column), (1, 99), (9, 0))
    ] == [
        5,
        6,
        10,
    ]


async def test_the_syntaxes_and_latex_macros_settings_apply(client, uri, working_directory):
    (working_directory / "emendo.toml").write_text(
        'syntaxes = { ".txt" = "latex" }\nlatex-macros = ["remark"]'
    )
    text = "% She go to school.\n\n\\remark{She go to school.}\n"
    diagnostics = await open_document(client, uri, text)
    assert [diagnostic.range for diagnostic in diagnostics] == [build_range(2, 12, 14)]
