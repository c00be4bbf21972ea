"""Composition of two successive sets of edits into edits of the original sentence."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from emendo.edits.edit import Edit, apply_edits, join_edits
from emendo.text.tokens import Sentence


class _EditSpan(NamedTuple):
    """An edit, and its span in the intermediate sentence, which has the earlier edits applied."""

    start: int
    end: int
    edit: Edit
    is_later: bool


def compose_edits(
    sentence: Sentence, earlier: Sequence[Edit], later: Iterable[Edit]
) -> tuple[Edit, ...]:
    """Return edits of `sentence` equivalent to applying `earlier`, then `later` to the result.

    Overlapping edits are merged with their minimum confidence. Edits that cancel are dropped.
    """
    intermediate = apply_edits(sentence, earlier)
    spans = [_EditSpan(edit.start, edit.end, edit, True) for edit in later]
    shift = 0
    for edit in earlier:
        start = edit.start + shift
        spans.append(_EditSpan(start, start + len(edit.replacement), edit, False))
        shift += _compute_length_change(edit)
    composed: list[Edit] = []
    shift = 0
    for group in _group_overlapping_spans(sorted(spans, key=lambda span: span[:2])):
        start, end = group[0].start, max(span.end for span in group)
        later_edits = (
            Edit(span.start - start, span.end - start, span.edit.replacement)
            for span in group
            if span.is_later
        )
        replacement = apply_edits(intermediate[start:end], later_edits)
        start -= shift
        shift += sum(_compute_length_change(span.edit) for span in group if not span.is_later)
        stage = max(group, key=lambda span: span.is_later).edit.stage
        confidence = min(span.edit.confidence for span in group)
        edit = Edit(start, end - shift, replacement, stage, confidence)
        if composed and composed[-1].start == edit.end:  # Two insertions at one index.
            edit = join_edits(sentence, [composed.pop(), edit])
        if edit.replacement != edit.get_original(sentence):
            composed.append(edit)
    return tuple(composed)


def _compute_length_change(edit: Edit) -> int:
    return len(edit.replacement) - (edit.end - edit.start)


def _group_overlapping_spans(spans: list[_EditSpan]) -> list[list[_EditSpan]]:
    """Group the sorted spans that overlap. Empty spans at the same index count as overlapping."""
    groups: list[list[_EditSpan]] = []
    max_end = -1
    for span in spans:
        is_same_index = bool(groups) and groups[-1][-1].start == span.end
        if span.start < max_end or is_same_index:
            groups[-1].append(span)
        else:
            groups.append([span])
        max_end = max(max_end, span.end)
    return groups
