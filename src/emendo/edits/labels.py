"""Conversion of edits to token-level error labels."""

from collections.abc import Iterable

from emendo.edits.edit import Edit


def compute_token_labels(length: int, edits: Iterable[Edit]) -> list[bool]:
    """Return whether each token is in an edit. An insertion labels the next or the last token."""
    labels = [False] * length
    for edit in edits:
        start = min(edit.start, length - 1)
        for index in range(max(start, 0), min(max(edit.end, start + 1), length)):
            labels[index] = True
    return labels
