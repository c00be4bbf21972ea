"""Keeps an editor's diagnostics synchronised with its open documents."""

import asyncio
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcContentModified
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from emendo.checking.discovery import find_configured_syntax, is_excluded
from emendo.checking.factory import CheckerFactory
from emendo.checking.settings import (
    PROJECT_WORDS_FILE,
    Project,
    add_word,
    find_project,
    get_user_word_list_path,
)
from emendo.checking.suggestion import CheckResult, Suggestion
from emendo.documents.syntaxes.registry import (
    SYNTAX_BY_EXTENSION,
    SYNTAX_BY_LANGUAGE_ID,
    get_extension,
)
from emendo.lsp import actions
from emendo.lsp.buffers import Buffer
from emendo.runtime.errors import EmendoError

_PLAIN_TEXT_LANGUAGE_IDS = ("plaintext", "plain", "text", "txt")
_MAX_SUGGESTIONS_WITH_FIXES = 20


class _BufferResult(NamedTuple):
    buffer: Buffer
    check_result: CheckResult
    fixes: list[Suggestion]


class _StaleDocumentError(Exception):
    """The document changed while it was being checked."""


def _find_syntax(document: types.TextDocumentItem) -> str | None:
    """Return the syntax for the language id or else the extension, or None if both are unknown."""
    return (
        SYNTAX_BY_LANGUAGE_ID.get(document.language_id)
        or SYNTAX_BY_EXTENSION.get(get_extension(document.uri))
        # This comes last, as editors call a file plain text if they have no mode for it.
        or ("plain" if document.language_id in _PLAIN_TEXT_LANGUAGE_IDS else None)
    )


class Session:
    """The open documents and their checks. Only `_check_buffer` runs outside the event loop."""

    def __init__(self, server: LanguageServer, checker_factory: CheckerFactory) -> None:
        self._server = server
        self._checker_factory = checker_factory
        self._buffers: dict[str, Buffer] = {}
        self._tasks: dict[str, asyncio.Task[_BufferResult | None]] = {}
        self._ignored_fingerprints: defaultdict[str, set[str]] = defaultdict(set)
        self._last_error = ""

    def open_document(self, params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        syntax = _find_syntax(document)
        encoding = types.PositionEncodingKind(self._server.workspace.position_encoding).value
        self._schedule_check(
            Buffer(document.uri, document.version, document.text, syntax, encoding)
        )

    def change_document(self, params: types.DidChangeTextDocumentParams) -> None:
        if buffer := self._buffers.get(params.text_document.uri):
            for change in params.content_changes:
                buffer = buffer.apply_change(change, params.text_document.version)
            self._schedule_check(buffer)

    def close_document(self, params: types.DidCloseTextDocumentParams) -> None:
        self._buffers.pop(params.text_document.uri, None)
        self._tasks.pop(params.text_document.uri, None)
        self._publish_diagnostics(params.text_document.uri, [], None)

    def recheck_documents(self) -> None:
        """Check every open document again, as the settings may have changed."""
        for buffer in list(self._buffers.values()):
            self._schedule_check(replace(buffer))

    def cancel_checks(self) -> None:
        self._buffers.clear()

    async def get_code_actions(self, params: types.CodeActionParams) -> list[actions.Action]:
        task = self._tasks.get(params.text_document.uri)
        result = await asyncio.shield(task) if task else None
        if not result or not self._is_current(result.buffer):
            return []
        buffer, suggestions = result.buffer, result.check_result.suggestions
        is_versioned = self._has_capability("workspace.workspace_edit.document_changes")
        start, end = buffer.get_offset(params.range.start), buffer.get_offset(params.range.end)
        suggestions_in_range = [
            suggestion
            for suggestion in suggestions
            if suggestion.start <= end and start <= suggestion.end
        ]
        requested_kinds = params.context.only or [""]
        code_actions: list[actions.Action] = []
        if any(types.CodeActionKind.QuickFix.startswith(kind) for kind in requested_kinds):
            for suggestion in suggestions_in_range[:_MAX_SUGGESTIONS_WITH_FIXES]:
                code_actions += actions.build_quick_fixes(
                    buffer, suggestion, is_versioned=is_versioned
                )
        if result.fixes and any(actions.FIX_ALL_KIND.startswith(kind) for kind in requested_kinds):
            unapplied_count = len(suggestions) - len(result.fixes)
            code_actions.append(
                actions.build_fix_all_action(
                    buffer, result.fixes, unapplied_count, is_versioned=is_versioned
                )
            )
        if self._has_capability(actions.LITERAL_SUPPORT_CAPABILITY):
            return code_actions
        can_apply_edit = self._has_capability("workspace.apply_edit")
        return [
            actions.convert_to_command(buffer, action)
            for action in code_actions
            if can_apply_edit or isinstance(action, types.Command)
        ]

    async def apply_edit(self, uri: str, version: int, edit: types.WorkspaceEdit) -> None:
        """Ask the editor to apply `edit`, if the document is still at `version`."""
        if uri not in self._buffers or self._buffers[uri].version != version:
            raise JsonRpcContentModified(f"the document has changed since version {version}")
        await self._server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))

    def add_word(self, uri: str, word: str, scope: str) -> None:
        try:
            add_word(
                get_user_word_list_path()
                if scope == "user"
                else self._find_project(uri).root / PROJECT_WORDS_FILE,
                word,
            )
        except EmendoError as error:
            self._show_error(error)
        self.recheck_documents()

    def ignore_suggestion(self, uri: str, fingerprint: str) -> None:
        self._ignored_fingerprints[uri].add(fingerprint)
        self.recheck_documents()

    def _has_capability(self, path: str) -> bool:
        return bool(get_capability(self._server.client_capabilities, path))

    def _schedule_check(self, buffer: Buffer) -> None:
        self._buffers[buffer.uri] = buffer
        self._tasks[buffer.uri] = asyncio.create_task(
            self._check_and_publish(buffer, self._tasks.get(buffer.uri))
        )

    def _is_current(self, buffer: Buffer) -> bool:
        return self._buffers.get(buffer.uri) is buffer

    async def _check_and_publish(
        self, buffer: Buffer, previous_task: asyncio.Task[_BufferResult | None] | None
    ) -> _BufferResult | None:
        """Check `buffer` after `previous_task` ends, to reuse its cached results, and publish."""
        if previous_task:
            await asyncio.wait([previous_task])
        try:
            result = (
                await asyncio.to_thread(self._check_buffer, buffer)
                if self._is_current(buffer)
                else None
            )
        except asyncio.CancelledError:  # The event loop is closing, and will wait for the thread.
            self.cancel_checks()
            raise
        except _StaleDocumentError:
            return None
        except EmendoError as error:
            self._show_error(error)
            result = _BufferResult(buffer, CheckResult([], [], [], 0), [])
        if result and self._is_current(buffer):
            self._publish_diagnostics(
                buffer.uri, actions.build_diagnostics(buffer, result.check_result), buffer.version
            )
        return result

    def _check_buffer(self, buffer: Buffer) -> _BufferResult:
        def raise_if_stale(_: int) -> None:
            if not self._is_current(buffer):
                raise _StaleDocumentError

        project, path = self._find_project(buffer.uri), to_fs_path(buffer.uri)
        checker = self._checker_factory(self._checker_factory.apply_overrides(project.settings))
        text = "" if path and is_excluded(Path(path), project) else buffer.text
        syntax = (path and find_configured_syntax(Path(path), project)) or buffer.syntax
        check_result = checker.check_prose(
            checker.read_prose(text, syntax or "plain"), on_progress=raise_if_stale
        )
        if fingerprints := self._ignored_fingerprints.get(buffer.uri):
            suggestions = [
                suggestion
                for suggestion in check_result.suggestions
                if actions.compute_fingerprint(buffer, suggestion) not in fingerprints
            ]
            check_result = replace(check_result, suggestions=suggestions)
        # A document of unknown syntax may be code or data, so each change requires review.
        fixes = checker.sure(check_result.suggestions) if syntax else []
        return _BufferResult(buffer, check_result, fixes)

    def _find_project(self, uri: str) -> Project:
        path, workspace = to_fs_path(uri), self._server.workspace
        roots = [workspace.root_path, *(to_fs_path(folder_uri) for folder_uri in workspace.folders)]
        directory = Path(path).parent if path else Path(roots[0] or ".")
        return find_project(
            directory,
            root=next(
                (Path(root) for root in roots if root and directory.is_relative_to(root)), None
            ),
        )

    def _publish_diagnostics(
        self, uri: str, diagnostics: list[types.Diagnostic], version: int | None
    ) -> None:
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics, version=version)
        )

    def _show_error(self, error: EmendoError) -> None:
        """Show `error` unless it was the last one shown, as each edit would repeat it."""
        if str(error) != self._last_error:
            self._last_error = str(error)
            self._server.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, f"Emendo: {error}")
            )
