"""Extracting and scoring phrase pairs (Koehn et al. 2003), into Moses's tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from emendo.corpora.nbest import escape_moses
from emendo.pipeline.proposers.smt.tables import (
    MAX_PHRASE_TOKENS,
    PHRASE_TABLE_FILE,
    REORDERING_TABLE_FILE,
)
from emendo.text.tokens import Sentence
from emendo.training.lm.ngrams import NgramCorpus
from emendo.training.pairs import SentencePair
from emendo.training.smt.word_alignment import Links

_NULL = ""
# A source phrase longer than this is dropped if it occurs only once.
_MAX_SINGLETON_LENGTH = 2
_ORIENTATION_SMOOTHING = 0.5

Span = tuple[int, int, int, int]
PhrasePair = tuple[Sentence, Sentence]


class PhraseCounts:
    def __init__(self, *, reordering: bool) -> None:
        self._counts: Counter[PhrasePair] = Counter()
        self._links: dict[PhrasePair, Links] = {}
        self._words: Counter[tuple[str, str]] = Counter()
        self._orientations: defaultdict[PhrasePair, list[int]] | None = None
        if reordering:
            self._orientations = defaultdict(lambda: [0] * 6)

    def add_corpus(
        self, pairs: Sequence[SentencePair], alignments: Sequence[Links], *, boosted_count: int
    ) -> None:
        """Count the phrase pairs. Corrections in the first `boosted_count` pairs count twice."""
        for index, (pair, links, max_lengths) in enumerate(
            zip(pairs, alignments, _compute_max_phrase_lengths(pairs), strict=True)
        ):
            source, target = pair
            self._words.update(_list_word_pairs(source, target, links))
            for span in find_consistent_spans(len(source), len(target), links, max_lengths):
                start, end, target_start, target_end = span
                phrases = source[start:end], target[target_start:target_end]
                is_correction = phrases[0] != phrases[1]
                self._counts[phrases] += 2 if is_correction and index < boosted_count else 1
                if is_correction and phrases not in self._links:
                    self._links[phrases] = [
                        (i - start, j - target_start) for i, j in links if start <= i < end
                    ]
                if self._orientations is not None:
                    for column in _classify_orientations(
                        span, {(-1, -1), *links, (len(source), len(target))}
                    ):
                        self._orientations[phrases][column] += 1

    def write_tables(self, output_directory: Path) -> None:
        sources: Counter[Sentence] = Counter()
        targets: Counter[Sentence] = Counter()
        for (source, target), count in self._counts.items():
            sources[source] += count
            targets[target] += count
        direct = _compute_conditional_probabilities(self._words)
        inverse = _compute_conditional_probabilities(
            Counter({pair[::-1]: count for pair, count in self._words.items()})
        )
        lines = []
        for (source, target), count in self._counts.items():
            links = self._links.get((source, target))
            links = [(i, i) for i in range(len(source))] if links is None else links
            scores = (
                count / targets[target],
                _compute_lexical_weight(target, source, [(j, i) for i, j in links], inverse),
                count / sources[source],
                _compute_lexical_weight(source, target, links, direct),
            )
            alignment = " ".join([f"{i}-{j}" for i, j in links])
            counts = f"{targets[target]} {sources[source]} {count}"
            lines.append(f"{_format_entry(source, target, scores)} ||| {alignment} ||| {counts}\n")
        _write_sorted(output_directory / PHRASE_TABLE_FILE, lines)
        if self._orientations is not None:
            lines = [
                _format_entry(*pair, _smooth_counts(orientation_counts)) + "\n"
                for pair, orientation_counts in self._orientations.items()
            ]
            _write_sorted(output_directory / REORDERING_TABLE_FILE, lines)


def find_consistent_spans(
    source_length: int, target_length: int, links: Links, max_lengths: Sequence[int]
) -> Iterator[Span]:
    """Yield the span pairs that are consistent with the alignment `links`.

    `max_lengths` contains the maximum source span length for each start index.
    """
    targets_of: list[list[int]] = [[] for _ in range(source_length)]
    sources_of: list[list[int]] = [[] for _ in range(target_length)]
    for i, j in links:
        targets_of[i].append(j)
        sources_of[j].append(i)
    for start in range(source_length):
        low, high = target_length, -1
        for end in range(start + 1, min(start + max_lengths[start], source_length) + 1):
            for j in targets_of[end - 1]:
                low, high = min(low, j), max(high, j)
            if high < 0 or any(
                not start <= i < end
                for source_indices in sources_of[low : high + 1]
                for i in source_indices
            ):
                continue
            first = low
            while high - first < MAX_PHRASE_TOKENS:  # Extend over unaligned words.
                last = high
                while last - first < MAX_PHRASE_TOKENS:
                    yield start, end, first, last + 1
                    last += 1
                    if last == target_length or sources_of[last]:
                        break
                first -= 1
                if first < 0 or sources_of[first]:
                    break


def _compute_max_phrase_lengths(pairs: Sequence[SentencePair]) -> Iterator[list[int]]:
    """Yield, for each source sentence, the maximum phrase length to extract at each index."""
    corpus = NgramCorpus(pair.source for pair in pairs)
    max_lengths = np.full(len(corpus.ids), _MAX_SINGLETON_LENGTH)
    for length, order in enumerate(corpus.count_ngrams(MAX_PHRASE_TOKENS), 1):
        if length > _MAX_SINGLETON_LENGTH:
            max_lengths[np.append(order.count, 0)[order.index_by_position] > 1] = length
    position = 1
    for pair in pairs:
        yield max_lengths[position : position + len(pair.source)].tolist()
        position += len(pair.source) + 2


def _list_word_pairs(source: Sentence, target: Sentence, links: Links) -> list[tuple[str, str]]:
    linked_sources, linked_targets = {i for i, _ in links}, {j for _, j in links}
    return [
        *((source[i], target[j]) for i, j in links),
        *((word, _NULL) for i, word in enumerate(source) if i not in linked_sources),
        *((_NULL, word) for j, word in enumerate(target) if j not in linked_targets),
    ]


def _compute_conditional_probabilities(
    counts: Counter[tuple[str, str]],
) -> dict[tuple[str, str], float]:
    totals: Counter[str] = Counter()
    for (given, _), count in counts.items():
        totals[given] += count
    return {pair: count / totals[pair[0]] for pair, count in counts.items()}


def _compute_lexical_weight(
    given: Sentence, words: Sentence, links: Links, table: dict[tuple[str, str], float]
) -> float:
    weight = 1.0
    for j, word in enumerate(words):
        origins = [given[i] for i, linked in links if linked == j] or [_NULL]
        weight *= sum([table.get((origin, word), 1e-6) for origin in origins]) / len(origins)
    return weight


def _classify_orientations(span: Span, links: set[tuple[int, int]]) -> tuple[int, int]:
    """Return the count columns (monotone, swap, discontinuous) for the previous and next phrase."""
    start, end, first, last = span
    before = 0 if (start - 1, first - 1) in links else 1 if (end, first - 1) in links else 2
    after = 0 if (end, last) in links else 1 if (start - 1, last) in links else 2
    return before, 3 + after


def _smooth_counts(counts: list[int]) -> list[float]:
    total = sum(counts[:3]) + 3 * _ORIENTATION_SMOOTHING
    return [(count + _ORIENTATION_SMOOTHING) / total for count in counts]


def _format_entry(source: Sentence, target: Sentence, scores: Sequence[float]) -> str:
    score_text = " ".join([f"{score:.5g}" for score in scores])
    return f"{escape_moses(' '.join(source))} ||| {escape_moses(' '.join(target))} ||| {score_text}"


def _write_sorted(path: Path, lines: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(sorted(lines))
