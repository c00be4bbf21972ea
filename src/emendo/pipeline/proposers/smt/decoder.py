"""A beam decoder with recombination, and distinct n-best lists from its search graph."""

import heapq
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count as counter
from typing import NamedTuple

from emendo.models.ngram import NgramModel
from emendo.pipeline.proposers.smt.tables import (
    MAX_PHRASE_TOKENS,
    PHRASE_FEATURES,
    REORDERING_FEATURES,
    TranslationOption,
    TranslationOptions,
)
from emendo.text.tokens import Sentence

_MONOTONE, _SWAP, _DISCONTINUOUS = range(3)


@dataclass(frozen=True, kw_only=True)
class SearchConfig:
    """A stack keeps `beam_size` states, and none more than `beam_threshold` below its best.

    A phrase may start up to `distortion_limit` words from where the last one ended: at 0, in order.
    """

    beam_size: int = 12
    beam_threshold: float = 6.0
    distortion_limit: int = 0


class Translation(NamedTuple):
    words: Sentence
    score: float
    features: dict[str, float]


class _PhrasePair(NamedTuple):
    start: int
    end: int
    option: TranslationOption


class _State:
    """The recombination of all partial translations that score any continuation equally.

    `covered` has a bit for each source word. Each incoming arc in `arcs` holds the predecessor, the
    score gain and the phrase pair.
    """

    __slots__ = ("arcs", "context", "covered", "last", "score")

    def __init__(
        self, covered: int, context: Hashable, last: _PhrasePair | None, score: float
    ) -> None:
        self.covered = covered
        self.context = context
        self.last = last
        self.score = score
        self.arcs: list[tuple[_State, float, _PhrasePair]] = []


class Decoder:
    def __init__(
        self,
        options: TranslationOptions,
        lm: NgramModel,
        weights: Mapping[str, float],
        search: SearchConfig,
    ) -> None:
        self._options = options
        self._lm = lm
        self._weights = weights
        self._search = search

    def decode_sentence(self, sentence: Sentence, nbest_size: int) -> list[Translation]:
        pairs_by_start = [
            [
                _PhrasePair(start, end, option)
                for end in range(start + 1, min(start + MAX_PHRASE_TOKENS, len(sentence)) + 1)
                for option in self._options.get_options(sentence[start:end])
            ]
            for start in range(len(sentence))
        ]
        future = (
            _FutureScores(pairs_by_start, self._lm, self._weights["lm"])
            if self._search.distortion_limit
            else None
        )
        stacks: list[dict[Hashable, _State]] = [{} for _ in range(len(sentence) + 1)]
        stacks[0][None] = _State(0, self._lm.start_state, None, 0.0)
        for covered_count in range(len(sentence)):
            for state in self._prune_stack(stacks[covered_count], future):
                self._expand_state(state, covered_count, pairs_by_start, stacks)
        paths = _find_distinct_paths(self._score_final_states(stacks[-1]), nbest_size)
        return [self._build_translation(path) for path in paths]

    def _prune_stack(
        self, stack: dict[Hashable, _State], future: _FutureScores | None
    ) -> list[_State]:
        scored_states = [
            (state.score + (future(state.covered) if future else 0), state)
            for state in stack.values()
        ]
        scored_states = heapq.nlargest(
            self._search.beam_size, scored_states, key=lambda item: item[0]
        )
        return [
            state
            for estimate, state in scored_states
            if estimate >= scored_states[0][0] - self._search.beam_threshold
        ]

    def _expand_state(
        self,
        state: _State,
        covered_count: int,
        pairs_by_start: list[list[_PhrasePair]],
        stacks: list[dict[Hashable, _State]],
    ) -> None:
        advance, lm_weight, reorders = (
            self._lm.advance_state,
            self._weights["lm"],
            self._search.distortion_limit,
        )
        for pair in (
            self._find_reachable_pairs(state, pairs_by_start)
            if reorders
            else pairs_by_start[covered_count]
        ):
            start, end, option = pair
            probability, context = advance(state.context, option.target)
            gain = option.score + lm_weight * probability
            key, covered = context, 0
            if reorders:
                reordering_features = _compute_reordering_features(state.last, pair)
                gain += sum(self._weights[name] * value for name, value in reordering_features)
                covered = state.covered | _build_span_mask(start, end)
                key = (context, covered, start, end, option.reordering)
            stack = stacks[covered_count + end - start]
            if (successor := stack.get(key)) is None:
                successor = stack[key] = _State(covered, context, pair, state.score + gain)
            elif state.score + gain > successor.score:
                successor.score = state.score + gain
            successor.arcs.append((state, gain, pair))

    def _find_reachable_pairs(
        self, state: _State, pairs_by_start: list[list[_PhrasePair]]
    ) -> Iterator[_PhrasePair]:
        """Yield pairs within the distortion limit that keep the first gap within it too."""
        limit, covered = self._search.distortion_limit, state.covered
        position = state.last.end if state.last else 0
        first_gap = (~covered & (covered + 1)).bit_length() - 1
        for start in range(
            max(position - limit, first_gap), min(position + limit + 1, len(pairs_by_start))
        ):
            for pair in pairs_by_start[start]:
                can_return = start == first_gap or pair.end - first_gap <= limit
                if can_return and not covered & _build_span_mask(start, pair.end):
                    yield pair

    def _score_final_states(self, stack: dict[Hashable, _State]) -> list[tuple[_State, float]]:
        return [
            (state, self._weights["lm"] * self._lm.score_sentence_end(state.context))
            for state in stack.values()
        ]

    def _build_translation(self, path: list[_PhrasePair]) -> Translation:
        words = tuple(word for pair in path for word in pair.option.target)
        columns = zip(*(pair.option.features for pair in path), strict=True)
        features = dict.fromkeys(PHRASE_FEATURES, 0.0) | dict(
            zip(PHRASE_FEATURES, map(sum, columns), strict=False)
        )
        features["lm"] = self._lm.compute_log_probabilities([words])[0]
        if self._search.distortion_limit:
            features |= dict.fromkeys(("distortion", *REORDERING_FEATURES), 0.0)
            for last, pair in zip([None, *path], path, strict=False):
                for name, value in _compute_reordering_features(last, pair):
                    features[name] += value
        return Translation(
            words, sum(self._weights[name] * value for name, value in features.items()), features
        )


def _build_span_mask(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


def _compute_reordering_features(
    last: _PhrasePair | None, pair: _PhrasePair
) -> list[tuple[str, float]]:
    position = last.end if last else 0
    orientation = (
        _MONOTONE
        if pair.start == position
        else _SWAP
        if last and pair.end == last.start
        else _DISCONTINUOUS
    )
    features = [
        ("distortion", -float(abs(pair.start - position))),
        (REORDERING_FEATURES[orientation], pair.option.reordering[orientation]),
    ]
    if last:
        features.append(
            (REORDERING_FEATURES[3 + orientation], last.option.reordering[3 + orientation])
        )
    return features


class _FutureScores:
    """The best possible score of the uncovered words, to compare states with different gaps."""

    def __init__(
        self, pairs_by_start: list[list[_PhrasePair]], lm: NgramModel, lm_weight: float
    ) -> None:
        self._length = len(pairs_by_start)
        self._spans: list[dict[int, float]] = [{} for _ in pairs_by_start]
        for start, end, option in (pair for pairs in pairs_by_start for pair in pairs):
            score = option.score + lm_weight * lm.score_without_context(option.target)
            self._spans[start][end] = max(score, self._spans[start].get(end, score))
        self._tails = [0.0] * (self._length + 1)
        for start in reversed(range(self._length)):
            self._tails[start] = max(
                score + self._tails[end] for end, score in self._spans[start].items()
            )

    def __call__(self, covered: int) -> float:
        covered_end = covered.bit_length()
        best = {covered_end: self._tails[covered_end]}
        first_gap = (~covered & (covered + 1)).bit_length() - 1
        for start in reversed(range(first_gap, covered_end)):
            uncovered_scores = (
                score + best[end]
                for end, score in self._spans[start].items()
                if not covered & _build_span_mask(start, end)
            )
            best[start] = max(uncovered_scores, default=best[start + 1])
        return best[first_gap]


type _Tail = tuple[_PhrasePair, _Tail] | None


def _find_distinct_paths(
    final_states: list[tuple[_State, float]], nbest_size: int
) -> list[list[_PhrasePair]]:
    """Return the best paths with distinct outputs, by backward A* search.

    A state's score is an exact heuristic. Only the first path to reach a state with a given output
    suffix is expanded, which skips other segmentations. Suffixes are interned in a trie, so the
    cost per word is constant.
    """
    order = counter()
    heap: list[tuple[float, int, float, _State, int, _Tail]] = [
        (-state.score - gain, next(order), gain, state, 0, None) for state, gain in final_states
    ]
    heapq.heapify(heap)
    suffixes: dict[tuple[str, int], int] = {}
    seen: set[tuple[_State, int]] = set()
    paths: list[list[_PhrasePair]] = []
    while heap and len(paths) < nbest_size:
        _, _, suffix_score, state, suffix, tail = heapq.heappop(heap)
        if (state, suffix) in seen:
            continue
        seen.add((state, suffix))
        if not state.arcs:
            paths.append([])
            while tail:
                pair, tail = tail
                paths[-1].append(pair)
        for predecessor, gain, pair in state.arcs:
            extended_suffix = suffix
            for word in reversed(pair.option.target):
                extended_suffix = suffixes.setdefault((word, extended_suffix), len(suffixes) + 1)
            entry = (
                -predecessor.score - gain - suffix_score,
                -next(order),
                suffix_score + gain,
                predecessor,
                extended_suffix,
                (pair, tail),
            )
            heapq.heappush(heap, entry)
    return paths
