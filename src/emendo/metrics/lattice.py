"""The MaxMatch search (Dahlmeier and Ng 2012) for the edits that best match an annotator's."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel, Levenshtein

from emendo.corpora.m2 import Annotation
from emendo.edits.edit import Edit
from emendo.text.tokens import Sentence

Node = tuple[int, int]
"""The numbers of source and hypothesis tokens consumed."""

# The official costs (1 per arc, 0.001 per edit), scaled to integers. The reward for a gold arc
# exceeds the cost of any path.
_ARC_COST = 1000
_EDIT_COST = 1
_GOLD_ARC_COST = -(10**12)
_OUTSIDE = -1


class Lattice:
    """All minimum-cost alignments of two sentences, with a substitution cost of 1 or 2."""

    def __init__(self, source: Sentence, hypothesis: Sentence, max_unchanged: int) -> None:
        self._source = source
        self._hypothesis = hypothesis
        self._max_unchanged = max_unchanged
        self._arcs = _find_optimal_arcs(source, hypothesis)
        self._nodes = sorted(self._arcs)
        self._columns: dict[int, list[int]] = {}
        for i, j in self._nodes:
            self._columns.setdefault(i, []).append(j)
        self._paths: dict[frozenset[tuple[Node, Node]], list[Edit]] = {}

    def find_edits(self, gold: Sequence[Annotation]) -> list[Edit]:
        arcs = frozenset(self._find_gold_arcs(gold))
        if arcs not in self._paths:
            self._paths[arcs] = self._find_shortest_path(arcs)
        return self._paths[arcs]

    def _find_gold_arcs(self, gold: Sequence[Annotation]) -> set[tuple[Node, Node]]:
        gold_arcs: set[tuple[Node, Node]] = set()
        for annotation in gold:
            columns = self._columns.get(annotation.start, [])
            arcs = [
                ((annotation.start, j), (annotation.end, j + len(words)))
                for j in columns
                for words in annotation.corrections
                if self._hypothesis[j : j + len(words)] == words
                and (words != self._source[annotation.start : annotation.end] or len(words) == 1)
            ]
            arcs = [arc for arc in arcs if arc not in gold_arcs and self._is_single_edit(*arc)]
            # An insertion matches only one arc: the one nearest to either end of the row.
            if annotation.start == annotation.end and arcs:
                arcs = [min(arcs, key=lambda a: min(a[0][1] - columns[0], columns[-1] - a[1][1]))]
            gold_arcs.update(arcs)
        return gold_arcs

    def _is_single_edit(self, start: Node, end: Node) -> bool:
        """Return whether some path from `start` to `end` is within the unchanged-token limit."""
        seen = {(start, 0)}
        stack = [(start, 0)]
        while stack:
            node, unchanged = stack.pop()
            if node == end:
                return True
            for successor, is_unchanged in self._arcs[node].items():
                state = (successor, unchanged + is_unchanged)
                within = successor[0] <= end[0] and successor[1] <= end[1]
                if within and state[1] <= self._max_unchanged and state not in seen:
                    seen.add(state)
                    stack.append(state)
        return False

    def _find_shortest_path(self, gold_arcs: frozenset[tuple[Node, Node]]) -> list[Edit]:
        """Return the edits on the minimum-cost path.

        One pass in topological order replaces the official scorer's cubic transitive closure. A
        state's key is `_OUTSIDE`, or the number of unchanged tokens in the open edit. Its value is
        the cost, the open edit's start node, and a linked list of the closed edits.
        """
        jumps: dict[Node, list[Node]] = {}
        for start, end in sorted(gold_arcs):
            jumps.setdefault(start, []).append(end)
        states: dict[Node, dict[int, _State]] = {node: {} for node in self._nodes}
        states[0, 0][_OUTSIDE] = (0, (0, 0), None)
        for node in self._nodes:
            node_states = states[node]
            for unchanged, (cost, edit_start, closed) in list(node_states.items()):
                if unchanged != _OUTSIDE:
                    _relax_state(node_states, _OUTSIDE, (cost, node, (edit_start, node, closed)))
            cost, _, closed = node_states.pop(_OUTSIDE)
            for end in jumps.get(node, ()):
                _relax_state(
                    states[end], _OUTSIDE, (cost + _GOLD_ARC_COST, end, (node, end, closed))
                )
            for successor, is_unchanged in self._arcs[node].items():
                successor_states = states[successor]
                for unchanged, (path_cost, edit_start, closed_edits) in node_states.items():
                    if unchanged + is_unchanged <= self._max_unchanged:
                        _relax_state(
                            successor_states,
                            unchanged + is_unchanged,
                            (path_cost + _ARC_COST, edit_start, closed_edits),
                        )
                if is_unchanged:
                    _relax_state(successor_states, _OUTSIDE, (cost + _ARC_COST, successor, closed))
                else:
                    _relax_state(successor_states, 0, (cost + _ARC_COST + _EDIT_COST, node, closed))
        edits = []
        while closed:
            (start_i, start_j), (end_i, end_j), closed = closed
            if self._source[start_i:end_i] != self._hypothesis[start_j:end_j]:
                edits.append(Edit(start_i, end_i, self._hypothesis[start_j:end_j]))
        return edits[::-1]


_Closed = tuple[Node, Node, "_Closed"] | None
_State = tuple[int, Node, _Closed]


def _relax_state(states: dict[int, _State], key: int, state: _State) -> None:
    if key not in states or state[0] < states[key][0]:
        states[key] = state


def _find_optimal_arcs(source: Sentence, hypothesis: Sentence) -> dict[Node, dict[Node, bool]]:
    """Map each node to its successors, and each successor to whether the token is unchanged.

    An arc is on a minimum-cost path if it reduces the remaining distance by its own cost. Only the
    cells on such paths are visited, not the whole table.
    """
    token_codes: dict[str, str] = {}
    old, new = (
        "".join([token_codes.setdefault(word, chr(len(token_codes))) for word in sentence])
        for sentence in (source, hypothesis)
    )
    arcs: dict[Node, dict[Node, bool]] = {}
    for distance, substitution in ((Levenshtein.distance, 1), (Indel.distance, 2)):
        remaining = {(0, 0): distance(old, new)}
        stack = [(0, 0)]
        while stack:
            i, j = node = stack.pop()
            remaining_cost = remaining[node]
            outgoing_arcs = arcs.setdefault(node, {})
            moves = []
            if i < len(old) and j < len(new):
                moves.append((i + 1, j + 1, 0 if old[i] == new[j] else substitution))
            if remaining_cost and i < len(old):
                moves.append((i + 1, j, 1))
            if remaining_cost and j < len(new):
                moves.append((i, j + 1, 1))
            for next_i, next_j, cost in moves:
                if not cost or distance(old[next_i:], new[next_j:]) == remaining_cost - cost:
                    outgoing_arcs[next_i, next_j] = not cost
                    if (next_i, next_j) not in remaining:
                        remaining[next_i, next_j] = remaining_cost - cost
                        stack.append((next_i, next_j))
    return arcs
