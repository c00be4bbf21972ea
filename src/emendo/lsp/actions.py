"""Suggestions as diagnostics and code actions."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from emendo.checking.suggestion import CheckResult, Suggestion
from emendo.error_types.categories import get_category
from emendo.lsp.buffers import Buffer
from emendo.text.formatting import format_count
from emendo.text.splices import Splice
from emendo.text.tokens import is_word, normalize_typography

Action = types.CodeAction | types.Command

ADD_WORD_COMMAND = "emendo.addWord"
APPLY_EDIT_COMMAND = "emendo.applyEdit"
IGNORE_COMMAND = "emendo.ignore"
FIX_ALL_KIND = f"{types.CodeActionKind.SourceFixAll.value}.emendo"
LITERAL_SUPPORT_CAPABILITY = "text_document.code_action.code_action_literal_support"
_SOURCE = "emendo"
_CONTEXT_CHARACTERS = 40


def build_diagnostics(buffer: Buffer, check_result: CheckResult) -> list[types.Diagnostic]:
    notes = [
        (span, "This is not English, so it was not checked.", types.DiagnosticSeverity.Hint)
        for span in check_result.foreign_spans
    ] + [
        (buffer.get_line_span(line - 1), message, types.DiagnosticSeverity.Warning)
        for line, message in check_result.warnings
    ]
    return [_build_diagnostic(buffer, suggestion) for suggestion in check_result.suggestions] + [
        types.Diagnostic(buffer.get_range(*span), message, severity, source=_SOURCE)
        for span, message, severity in notes
    ]


def _build_diagnostic(buffer: Buffer, suggestion: Suggestion) -> types.Diagnostic:
    return types.Diagnostic(
        buffer.get_range(suggestion.start, suggestion.end),
        suggestion.message,
        types.DiagnosticSeverity.Information,
        code=suggestion.type,
        source=_SOURCE,
        data={"ruleId": suggestion.rule_id},
    )


def compute_fingerprint(buffer: Buffer, suggestion: Suggestion) -> str:
    """Return a key made of the suggestion and its adjacent words, so it survives other edits."""
    context_start = max(suggestion.start - _CONTEXT_CHARACTERS, 0)
    before = buffer.text[context_start : suggestion.start].split()[-1:]
    after = buffer.text[suggestion.end : suggestion.end + _CONTEXT_CHARACTERS].split()[:1]
    return " ".join([suggestion.type, *before, suggestion.original, *after])


def build_quick_fixes(
    buffer: Buffer, suggestion: Suggestion, *, is_versioned: bool
) -> Iterator[Action]:
    diagnostics = [_build_diagnostic(buffer, suggestion)]
    kind = types.CodeActionKind.QuickFix
    original = " ".join(suggestion.original.split())
    for rank, text in enumerate(suggestion.replacements):
        title = (
            f"Replace “{original}” with “{' '.join(text.split())}”"
            if text.strip()
            else f"Remove “{original}”"
        )
        edit = _build_workspace_edit(
            buffer, [Splice(suggestion.start, suggestion.end, text)], is_versioned
        )
        yield types.CodeAction(title, kind, diagnostics, is_preferred=not rank, edit=edit)
    word = normalize_typography(original)
    if (
        get_category(suggestion.type) in ("SPELL", "ORTH", "NOUN:INFL", "VERB:INFL")
        and word
        and is_word(word)
    ):
        yield types.Command(
            f"Add “{word}” to your word list",
            ADD_WORD_COMMAND,
            arguments=[buffer.uri, word, "user"],
        )
        if buffer.uri.startswith("file:"):
            title = f"Add “{word}” to the project’s word list"
            yield types.Command(title, ADD_WORD_COMMAND, arguments=[buffer.uri, word, "project"])
    yield types.Command(
        "Ignore this suggestion",
        IGNORE_COMMAND,
        arguments=[buffer.uri, compute_fingerprint(buffer, suggestion)],
    )


def build_fix_all_action(
    buffer: Buffer, fixes: Sequence[Suggestion], unapplied_count: int, *, is_versioned: bool
) -> types.CodeAction:
    title = f"Fix all: make {format_count(len(fixes), 'correction')}" + (
        f", leave {unapplied_count} for review" if unapplied_count else ""
    )
    return types.CodeAction(
        title,
        FIX_ALL_KIND,
        edit=_build_workspace_edit(
            buffer, [suggestion.splice for suggestion in fixes], is_versioned
        ),
    )


def convert_to_command(buffer: Buffer, action: Action) -> types.Command:
    """Return `action` for a client that does not accept `CodeAction` literals."""
    if isinstance(action, types.Command):
        return action
    arguments = [buffer.uri, buffer.version, action.edit]
    return types.Command(action.title, APPLY_EDIT_COMMAND, arguments=arguments)


def _build_workspace_edit(
    buffer: Buffer, splices: Sequence[Splice], is_versioned: bool
) -> types.WorkspaceEdit:
    """Return the edit. If `is_versioned`, the editor rejects it once the text has changed."""
    edits = [types.TextEdit(buffer.get_range(start, end), text) for start, end, text in splices]
    if not is_versioned:
        return types.WorkspaceEdit(changes={buffer.uri: edits})
    document = types.OptionalVersionedTextDocumentIdentifier(uri=buffer.uri, version=buffer.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])
