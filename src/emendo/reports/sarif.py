"""The SARIF 2.1.0 report."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from emendo import __version__
from emendo.checking.suggestion import Suggestion
from emendo.documents.document import is_binary_file
from emendo.error_types.explainer.catalog import get_title
from emendo.reports.document_result import DocumentResult
from emendo.reports.fingerprints import compute_fingerprints

_SCHEMA_URI = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_FINGERPRINT_KEY = "emendoContextHash/v1"


class RunOutcome(NamedTuple):
    exit_code: int
    error_messages: Sequence[str]


def format_sarif_report(
    results: Iterable[DocumentResult], get_outcome: Callable[[], RunOutcome]
) -> Iterator[str]:
    """Yield the report. `get_outcome` is called after `results` is exhausted."""
    sarif_results: list[dict[str, Any]] = []
    warnings: list[dict[str, Any]] = []
    for result in results:
        uri, suggestions = _build_uri(result.document.name), result.check_result.suggestions
        fingerprints = compute_fingerprints(result.document.prose, suggestions)
        sarif_results += (
            _build_result(result, uri, suggestion, fingerprint)
            for suggestion, fingerprint in zip(suggestions, fingerprints, strict=True)
        )
        warnings += (
            _build_warning(uri, {"startLine": line}, message)
            for line, message in result.check_result.warnings
        )
    rule_ids = sorted({sarif_result["ruleId"] for sarif_result in sarif_results})
    rules = [
        {"id": rule_id, "shortDescription": {"text": get_title(rule_id)}} for rule_id in rule_ids
    ]
    run = {
        "tool": {"driver": {"name": "Emendo", "version": __version__, "rules": rules}},
        "invocations": [_build_invocation(get_outcome(), warnings)],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": sarif_results,
    }
    log = {"$schema": _SCHEMA_URI, "version": "2.1.0", "runs": [run]}
    yield json.dumps(log, ensure_ascii=False, indent=1) + "\n"


def _build_uri(name: str) -> str:
    path = Path(name)
    return path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")


def _build_invocation(outcome: RunOutcome, warnings: list[dict[str, Any]]) -> dict[str, Any]:
    """The command line and the times are omitted, so that the report is reproducible."""
    errors = [{"level": "error", "message": {"text": text}} for text in outcome.error_messages]
    return {
        "executionSuccessful": not errors,
        "exitCode": outcome.exit_code,
        "toolExecutionNotifications": errors + warnings,
    }


def _build_warning(uri: str, region: dict[str, int], message: str) -> dict[str, Any]:
    """Return the properties that a result and a notification have in common."""
    return {
        "level": "warning",
        "message": {"text": message},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def _build_result(
    result: DocumentResult, uri: str, suggestion: Suggestion, fingerprint: str
) -> dict[str, Any]:
    coordinates = (*result.get_position(suggestion.start), *result.get_position(suggestion.end))
    region = dict(
        zip(("startLine", "startColumn", "endLine", "endColumn"), coordinates, strict=True)
    )
    changes = (
        {
            "artifactLocation": {"uri": uri},
            "replacements": [{"deletedRegion": region, "insertedContent": {"text": text}}],
        }
        for text in (() if is_binary_file(result.document.name) else suggestion.replacements)
    )
    return {
        "ruleId": suggestion.type,
        **_build_warning(uri, region, suggestion.message),
        "partialFingerprints": {_FINGERPRINT_KEY: fingerprint},
        "properties": {"rule_id": suggestion.rule_id},
        "fixes": [{"artifactChanges": [change]} for change in changes],
    }
