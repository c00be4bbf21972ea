"""Moses's phrase and reordering tables, and the translation options that they give."""

import math
import operator
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from emendo.corpora.nbest import escape_moses, unescape_moses
from emendo.documents.text_files import read_lines
from emendo.runtime.errors import ModelError
from emendo.text.tokens import Sentence

MAX_PHRASE_TOKENS = 7
PHRASE_TABLE_FILE = "phrase-table"
REORDERING_TABLE_FILE = "reordering-table"
TABLE_FEATURES = ("inverse_phrase", "inverse_lexical", "direct_phrase", "direct_lexical")
PHRASE_FEATURES = (
    *TABLE_FEATURES, "levenshtein", "words", "phrases", "insertions", "deletions", "substitutions",
)  # fmt: skip
ORIENTATIONS = ("monotone", "swap", "discontinuous")
REORDERING_FEATURES = tuple(
    f"{side}_{orientation}" for side in ("previous", "next") for orientation in ORIENTATIONS
)
_MAX_OPTIONS = 10
_UNIFORM_REORDERING = (math.log(1 / 3),) * 6


class TranslationOption(NamedTuple):
    """`score` is the weighted sum of `features`, which are in the order of `PHRASE_FEATURES`."""

    target: Sentence
    score: float
    features: tuple[float, ...]
    reordering: tuple[float, ...]


class MosesTable:
    """A table stored as sorted lines, which are parsed on lookup."""

    def __init__(self, path: Path, column_count: int) -> None:
        self._path = path
        self._column_count = column_count
        self._lines = sorted(read_lines(path))

    def get_log_scores(self, source: Sentence) -> dict[Sentence, tuple[float, ...]]:
        prefix = escape_moses(" ".join(source)) + " ||| "
        scores_by_target = {}
        index = bisect_left(self._lines, prefix)
        while index < len(self._lines) and (line := self._lines[index]).startswith(prefix):
            try:
                _, target, scores, *_ = line.split("|||")
                log_scores = tuple(
                    math.log(float(score)) for score in scores.split()[: self._column_count]
                )
                if len(log_scores) < self._column_count:
                    raise ValueError
            except ValueError:
                raise ModelError(
                    f"{self._path}: expected {self._column_count} probabilities: {line}"
                ) from None
            scores_by_target[tuple(unescape_moses(target).split())] = log_scores
            index += 1
        return scores_by_target


class TranslationOptions:
    def __init__(
        self, phrases: MosesTable, reordering: MosesTable | None, weights: Mapping[str, float]
    ) -> None:
        self._phrases = phrases
        self._reordering = reordering
        self._weights = [weights[name] for name in PHRASE_FEATURES]
        self.get_options = lru_cache(maxsize=1 << 17)(self._build_options)

    def _build_options(self, source: Sentence) -> list[TranslationOption]:
        """Return the best translations, best first. A single word can always map to itself."""
        scores = self._phrases.get_log_scores(source)
        if len(source) == 1:
            scores.setdefault(source, (0.0,) * len(TABLE_FEATURES))
        orientations = self._reordering.get_log_scores(source) if self._reordering else {}
        options = []
        for target, log_scores in scores.items():
            features = (*log_scores, *_compute_edit_features(source, target))
            score = sum(map(operator.mul, self._weights, features, strict=True))
            options.append(
                TranslationOption(
                    target, score, features, orientations.get(target, _UNIFORM_REORDERING)
                )
            )
        options.sort(key=lambda option: -option.score)
        return [
            option
            for rank, option in enumerate(options)
            if rank < _MAX_OPTIONS or option.target == source
        ]


def _compute_edit_features(source: Sentence, target: Sentence) -> tuple[float, ...]:
    if source == target:
        return 0, -len(target), 1, 0, 0, 0
    operations = [operation.tag for operation in Levenshtein.editops(source, target)]
    distance = Levenshtein.distance(" ".join(source), " ".join(target))
    return (
        -distance,
        -len(target),
        1,
        *(-operations.count(tag) for tag in ("insert", "delete", "replace")),
    )
