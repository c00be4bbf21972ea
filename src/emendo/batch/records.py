"""The batch function, which every engine runs: from a column of texts to the result columns."""

from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum
from itertools import tee
from typing import Any

from emendo.checking.checker import Checker
from emendo.checking.suggestion import CheckResult, apply_suggestions
from emendo.documents.limits import MAX_TEXT_CHARACTERS
from emendo.documents.prose import Prose
from emendo.documents.syntaxes.registry import validate_syntax
from emendo.runtime.errors import InputError

RESULT_COLUMNS = ("corrected", "suggestions", "status")

type ResultRow = tuple[str | None, list[dict[str, Any]], str]
"""One record's values for `RESULT_COLUMNS`."""


class Status(StrEnum):
    CORRECTED = "corrected"
    UNCHANGED = "unchanged"
    MISSING = "missing"  # Many CSV readers would parse "null" as a null.
    EMPTY = "empty"
    NOT_ENGLISH = "not-english"
    TOO_LONG = "too-long"
    INVALID = "invalid"


def correct_texts(
    texts: Iterable[object], checker: Checker, *, syntax: str = "plain"
) -> dict[str, list[Any]]:
    """Return a list for each of `RESULT_COLUMNS`, with one value for each item of `texts`.

    An item that can't be checked raises no error: its status names the cause.
    """
    validate_syntax(syntax)
    records, read_ahead = tee((text, _parse_text(text, checker, syntax)) for text in texts)
    check_results = checker.check_prose_many(
        parsed for _, parsed in read_ahead if isinstance(parsed, Prose)
    )
    rows: list[ResultRow] = [
        (text if isinstance(text, str) else None, [], parsed.value)
        if isinstance(parsed, Status)
        else _build_row(str(text), next(check_results), checker)
        for text, parsed in records
    ]
    return {name: [row[index] for row in rows] for index, name in enumerate(RESULT_COLUMNS)}


def _parse_text(text: object, checker: Checker, syntax: str) -> Prose | Status:
    """Return the prose of `text`, or the status of a record that can't be checked."""
    if text is None:
        return Status.MISSING
    if not isinstance(text, str):
        return Status.INVALID
    if len(text) > MAX_TEXT_CHARACTERS:
        return Status.TOO_LONG
    if not text.strip():
        return Status.EMPTY
    try:
        return checker.read_prose(text, syntax)
    except InputError:
        return Status.INVALID


def _build_row(text: str, check_result: CheckResult, checker: Checker) -> ResultRow:
    corrected = apply_suggestions(text, checker.sure(check_result.suggestions))
    if corrected != text:
        status = Status.CORRECTED
    elif 2 * len(check_result.foreign_spans) > len(check_result.sentence_spans):
        status = Status.NOT_ENGLISH
    else:
        status = Status.UNCHANGED
    suggestions = [
        asdict(suggestion) | {"replacements": list(suggestion.replacements)}
        for suggestion in check_result.suggestions
    ]
    return corrected, suggestions, status.value
