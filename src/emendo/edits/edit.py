"""The `Edit` type, and functions that apply, join and group edits."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from emendo.text.tokens import Sentence


@dataclass(frozen=True, order=True, slots=True)
class Edit:
    """Replaces tokens `start` to `end` of the original sentence.

    Equality and ordering ignore `stage` and `confidence`.
    """

    start: int
    end: int
    replacement: Sentence
    stage: str = field(default="", compare=False)
    confidence: float = field(default=1.0, compare=False)

    def get_original(self, sentence: Sentence) -> Sentence:
        return sentence[self.start : self.end]

    def conflicts_with(self, other: Edit) -> bool:
        """Whether the two overlap, or insert different words at the same index."""
        if self == other:
            return False
        same_span = (self.start, self.end) == (other.start, other.end)
        return same_span or (self.start < other.end and other.start < self.end)

    def touches(self, other: Edit) -> bool:
        """Whether no token lies between the two."""
        return self.start <= other.end and other.start <= self.end

    def is_near(self, other: Edit) -> bool:
        """Whether at most two tokens lie between them, so an annotator might merge them."""
        return self.start <= other.end + 2 and other.start <= self.end + 2


def apply_edits(sentence: Sentence, edits: Iterable[Edit]) -> Sentence:
    """Return `sentence` with compatible `edits` applied.

    Insertions at the same index, which occur in gold annotations, keep their order.
    """
    words: list[str] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        words += sentence[position : edit.start]
        words += edit.replacement
        position = max(position, edit.end)
    return (*words, *sentence[position:])


def compute_target_starts(edits: Iterable[Edit]) -> list[int]:
    """Return the index of each replacement in the sentence with the sorted `edits` applied."""
    starts, shift = [], 0
    for edit in edits:
        starts.append(edit.start + shift)
        shift += len(edit.replacement) - (edit.end - edit.start)
    return starts


def join_edits(sentence: Sentence, edits: list[Edit]) -> Edit:
    """Return one edit that is equivalent to the sorted `edits`, with their minimum confidence."""
    start, end = edits[0].start, edits[-1].end
    shifted = (Edit(edit.start - start, edit.end - start, edit.replacement) for edit in edits)
    replacement = apply_edits(sentence[start:end], shifted)
    confidence = min(edit.confidence for edit in edits)
    return Edit(start, end, replacement, edits[-1].stage, confidence)


def group_adjacent_edits(edits: Iterable[Edit]) -> list[list[Edit]]:
    """Return the sorted `edits` in groups that contain no unchanged token."""
    groups: list[list[Edit]] = []
    for edit in edits:
        if groups and groups[-1][-1].end == edit.start:
            groups[-1].append(edit)
        else:
            groups.append([edit])
    return groups
