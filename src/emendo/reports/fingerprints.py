"""Identities of suggestions and sentences that are independent of their position in a document.

They are computed from prose without its markup, so line breaks and line prefixes have no effect.
"""

import hashlib
import json
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from emendo.checking.suggestion import Suggestion
from emendo.documents.prose import Passage, Prose
from emendo.text.sentences import split_paragraph

_CONTEXT_TOKENS = 2
_FINGERPRINT_HEX_DIGITS = 16


class SourceSentence(NamedTuple):
    """`text` has single spaces and plain typography. `token_spans` are source offsets."""

    text: str
    tokens: list[str]
    token_spans: list[tuple[int, int]]


def extract_sentences(passages: Iterable[Passage]) -> Iterator[SourceSentence]:
    for passage in passages:
        for tokens in split_paragraph(passage.text):
            # The space before a token counts, since a spacing error changes nothing else.
            text = tokens[0].text + "".join(
                " " * (token.start > previous.end) + token.text
                for previous, token in pairwise(tokens)
            )
            spans = [passage.get_source_span(token.start, token.end) for token in tokens]
            yield SourceSentence(text, [token.text for token in tokens], spans)


def locate_suggestions(
    sentences: Sequence[SourceSentence], suggestions: Iterable[Suggestion]
) -> Iterator[tuple[int, int]]:
    """Yield the sentence index and token index of each suggestion's first token.

    The search is by token, because a footnote's sentences lie inside the span of another.
    """
    positions = sorted(
        (end, sentence_index, token_index)
        for sentence_index, sentence in enumerate(sentences)
        for token_index, (_, end) in enumerate(sentence.token_spans)
    )
    for suggestion in suggestions:
        index = bisect_right(positions, suggestion.start, key=lambda position: position[0])
        yield positions[min(index, len(positions) - 1)][1:]


def compute_fingerprints(prose: Prose, suggestions: Sequence[Suggestion]) -> list[str]:
    """Return a hash of each suggestion's tokens and the adjacent ones in its sentence.

    The type, message, confidence and replacements are excluded, as they vary with the model.
    Baselines store these values, so a change to them requires a new baseline format.
    """
    sentences = list(extract_sentences(_select_passages(prose, suggestions)))
    fingerprints = []
    for suggestion, (sentence_index, start) in zip(
        suggestions, locate_suggestions(sentences, suggestions), strict=True
    ):
        _, tokens, spans = sentences[sentence_index]
        end = start
        while end < len(tokens) and spans[end][0] < suggestion.end:
            end += 1
        before = tokens[max(start - _CONTEXT_TOKENS, 0) : start]
        context = json.dumps([before, tokens[start:end], tokens[end : end + _CONTEXT_TOKENS]])
        fingerprints.append(hashlib.sha256(context.encode()).hexdigest()[:_FINGERPRINT_HEX_DIGITS])
    return fingerprints


def _select_passages(prose: Prose, suggestions: Sequence[Suggestion]) -> Iterator[Passage]:
    """Yield the passages whose source span contains a suggestion, to avoid tokenizing the rest."""
    offsets = sorted(suggestion.start for suggestion in suggestions)
    for passage in prose.passages:
        start = min(segment.start for segment in passage.segments)
        end = max(segment.end for segment in passage.segments)
        if bisect_left(offsets, start) < bisect_right(offsets, end):
            yield passage


def flag_new_values(values: Iterable[str], known_values: Iterable[str]) -> list[bool]:
    """Return whether each value is new. An item of `known_values` matches only one occurrence."""
    counts = Counter(known_values)
    flags = []
    for value in values:
        counts[value] -= 1
        flags.append(counts[value] < 0)
    return flags
