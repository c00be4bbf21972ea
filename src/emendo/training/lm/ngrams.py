"""Counting a corpus's n-grams with arrays, and estimating a Kneser-Ney language model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence

type Integers = NDArray[np.int64]
_UNKNOWN, _BEGIN, _END = range(3)
_DEFAULT_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass(frozen=True)
class NgramTable:
    """The distinct n-grams of one order. `prefix` and `suffix` index the next lower order.

    `index_by_position` is the n-gram index at each corpus position, or -1 if the sentence ends
    first.
    """

    prefix: Integers
    suffix: Integers
    word: Integers
    count: Integers
    begins: NDArray[np.bool_]
    index_by_position: Integers


class NgramCorpus:
    """Sentences as one array of word IDs, each sentence enclosed in boundary symbols."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        word_ids = {"<unk>": _UNKNOWN, "<s>": _BEGIN, "</s>": _END}
        rows = (
            [_BEGIN, *[word_ids.setdefault(word, len(word_ids)) for word in sentence], _END]
            for sentence in sentences
        )
        self.ids = np.fromiter(chain.from_iterable(rows), np.int64)
        self.words = list(word_ids)

    def count_ngrams(self, max_order: int) -> Iterator[NgramTable]:
        ids, size = self.ids, len(self.words)
        all_ids, zeros = np.arange(size), np.zeros(size, np.int64)
        table = NgramTable(
            zeros,
            zeros,
            all_ids,
            np.bincount(ids, minlength=size),
            all_ids == _BEGIN,
            ids,
        )
        yield table
        for n in range(1, max_order):
            positions = np.flatnonzero(
                (table.index_by_position[:-n] >= 0) & (ids[n - 1 : -1] != _END)
            )
            keys, inverse, count = np.unique(
                table.index_by_position[positions] * size + ids[positions + n],
                return_inverse=True,
                return_counts=True,
            )
            suffix, index_by_position = np.empty_like(keys), np.full(len(ids), -1)
            suffix[inverse], index_by_position[positions] = (
                table.index_by_position[positions + 1],
                inverse,
            )
            table = NgramTable(
                keys // size,
                suffix,
                keys % size,
                count,
                table.begins[keys // size],
                index_by_position,
            )
            yield table


@dataclass(frozen=True)
class ArpaLevel:
    """The retained n-grams of one order, with log10 probabilities and back-off weights."""

    texts: list[str]
    probabilities: NDArray[np.float64]
    backoffs: NDArray[np.float64]


def estimate_kneser_ney(
    sentences: Iterable[Sentence], order: int, *, prune: bool = False
) -> list[ArpaLevel]:
    """Return an interpolated modified Kneser-Ney model (Chen and Goodman 1998).

    With `prune`, singleton n-grams of order 3 or more are dropped, and their probability mass goes
    to the back-off weight.
    """
    corpus = NgramCorpus(sentences)
    if not len(corpus.ids):
        raise InputError("there are no sentences to estimate a language model from")
    tables = list(corpus.count_ngrams(order))
    lower_probabilities = np.array([1 / (len(corpus.words) - 1)])
    levels: list[ArpaLevel] = []
    texts: dict[int, str] = {}
    for n, table in enumerate(tables, 1):
        counts = table.count
        if n < order:  # Lower orders use continuation counts, except at a sentence start.
            counts = np.where(
                table.begins, counts, np.bincount(tables[n].suffix, minlength=len(counts))
            )
        if n == 1:
            counts = np.where(table.begins, 0, counts)
        kept = table.count > 1 if prune and n > 2 else np.ones(len(counts), bool)
        discounted = (counts - _estimate_discounts(counts)[np.minimum(counts, 3)]) * kept
        totals = np.maximum(np.bincount(table.prefix, counts, len(lower_probabilities)), 1)
        backoff = 1 - np.bincount(table.prefix, discounted, len(lower_probabilities)) / totals
        lower_probabilities = (
            discounted / totals[table.prefix]
            + backoff[table.prefix] * lower_probabilities[table.suffix]
        )
        if levels:
            levels[-1].backoffs[:] = np.log10(backoff[list(texts)])
        rows = np.flatnonzero(kept)
        columns = zip(
            rows.tolist(), table.prefix[rows].tolist(), table.word[rows].tolist(), strict=True
        )
        texts = {
            row: f"{texts[prefix]} {corpus.words[word]}" if n > 1 else corpus.words[word]
            for row, prefix, word in columns
        }
        levels.append(
            ArpaLevel(
                list(texts.values()), np.log10(lower_probabilities[rows]), np.zeros(len(rows))
            )
        )
    levels[0].probabilities[_BEGIN] = -99
    return [level for level in levels if level.texts]


def _estimate_discounts(counts: Integers) -> NDArray[np.float64]:
    """Return the discounts for counts 0, 1, 2 and 3+, or defaults if the corpus is too small."""
    counts_of_counts = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if counts_of_counts.all():
        ranks = np.arange(1, 4)
        discounts = (
            ranks
            - (ranks + 1)
            * counts_of_counts[0]
            / (counts_of_counts[0] + 2 * counts_of_counts[1])
            * counts_of_counts[1:]
            / counts_of_counts[:-1]
        )
        if (discounts > 0).all():
            return np.array([0, *discounts])
    return np.array([0, *_DEFAULT_DISCOUNTS])


def write_arpa(levels: list[ArpaLevel], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {n}={len(level.texts)}\n" for n, level in enumerate(levels, 1))
        for n, level in enumerate(levels, 1):
            file.write(f"\n\\{n}-grams:\n")
            rows = zip(
                level.probabilities.tolist(), level.texts, level.backoffs.tolist(), strict=True
            )
            file.writelines(
                f"{p:.6f}\t{text}\t{backoff:.6f}\n" if backoff else f"{p:.6f}\t{text}\n"
                for p, text, backoff in rows
            )
        file.write("\n\\end\\\n")
