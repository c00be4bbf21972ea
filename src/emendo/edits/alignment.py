"""Alignment of a source sentence with its target, as atomic edits."""

from rapidfuzz.distance import Indel

from emendo.edits.edit import Edit
from emendo.text.tokens import Sentence

# A region whose alignment table has more cells than this becomes a single edit.
_MAX_TABLE_CELLS = 10_000


def align_tokens(source: Sentence, target: Sentence) -> list[Edit]:
    """Return the atomic edits that transform `source` into `target`.

    Each inserts, deletes or replaces one token, swaps two, joins two or splits one.
    """
    if source == target:
        return []
    edits = []
    for start, end, target_start, target_end in _find_changed_regions(source, target):
        edits += _align_region(source[start:end], target[target_start:target_end], start)
    return edits


def _find_changed_regions(source: Sentence, target: Sentence) -> list[list[int]]:
    """Return [start, end, target_start, target_end] for each region that differs.

    Regions with one common token between them are merged, since that match may be coincidental.
    """
    regions: list[list[int]] = []
    for opcode in Indel.opcodes(source, target):
        if opcode.tag == "equal":
            continue
        if regions and opcode.src_start - regions[-1][1] <= 1:
            regions[-1][1], regions[-1][3] = opcode.src_end, opcode.dest_end
        else:
            regions.append([opcode.src_start, opcode.src_end, opcode.dest_start, opcode.dest_end])
    return regions


def _align_region(source: Sentence, target: Sentence, offset: int) -> list[Edit]:
    if len(source) * len(target) > _MAX_TABLE_CELLS:
        return [Edit(offset, offset + len(source), target)]
    table = {(0, 0): (0.0, 0, 0)}
    for i in range(len(source) + 1):
        for j in range(len(target) + 1):
            if i or j:
                table[i, j] = min(
                    (
                        table[i - source_count, j - target_count][0] + cost,
                        source_count,
                        target_count,
                    )
                    for cost, source_count, target_count in _list_transitions(source, target, i, j)
                )
    edits = []
    i, j = len(source), len(target)
    while i or j:
        _, source_count, target_count = table[i, j]
        if source[i - source_count : i] != target[j - target_count : j]:
            edits.append(Edit(offset + i - source_count, offset + i, target[j - target_count : j]))
        i, j = i - source_count, j - target_count
    return edits[::-1]


def _list_transitions(
    source: Sentence, target: Sentence, i: int, j: int
) -> list[tuple[float, int, int]]:
    """Return (cost, source token count, target token count) for each transition to (i, j)."""
    transitions = []
    if i:
        transitions.append((1.0, 1, 0))
    if j:
        transitions.append((1.0, 0, 1))
    if i and j:
        old, new = source[i - 1], target[j - 1]
        transitions.append((_compute_replacement_cost(old, new), 1, 1))
        if i > 1 and (source[i - 2] + old).lower() == new.lower():  # every one -> everyone
            transitions.append((0.5, 2, 1))
        if j > 1 and (target[j - 2] + new).lower() == old.lower():  # alot -> a lot
            transitions.append((0.5, 1, 2))
        if i > 1 and j > 1 and (old, source[i - 2]) == (target[j - 2], new):  # also can -> can also
            transitions.append((1.1, 2, 2))
    return transitions


def _compute_replacement_cost(old: str, new: str) -> float:
    if old == new:
        return 0.0
    if old.lower() == new.lower():
        return 0.2
    if old[-1].isalnum() != new[-1].isalnum():
        return 1.95
    return 0.6 + 1.1 * Indel.normalized_distance(old.lower(), new.lower())
