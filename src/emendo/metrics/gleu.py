"""GLEU (Napoles et al. 2015), as the JFLEG corpus computes it."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from emendo.corpora.m2 import M2Block
from emendo.metrics.evaluation import Evaluation, format_signature
from emendo.text.tokens import Sentence

_ORDERS = range(1, 5)
_SAMPLE_COUNT = 500


def score_gleu(
    hypotheses: Sequence[Sentence],
    sources: Sequence[Sentence],
    references: Sequence[Sequence[Sentence]],
) -> Evaluation:
    """Return the GLEU score. `references` contains one complete corpus per annotator."""
    table = np.array(
        [
            _compute_statistics(hypothesis, source, sentence_references)
            for hypothesis, source, *sentence_references in zip(
                hypotheses, sources, *references, strict=True
            )
        ]
    )
    rows = np.arange(len(table))
    scores = []
    for sample_index in range(_SAMPLE_COUNT if len(references) > 1 else 1):
        # This reproduces Python 2's randint, which the published scores used.
        rng = random.Random(sample_index * 101)
        reference_indices = [int(rng.random() * len(references)) for _ in range(len(table))]
        scores.append(_compute_gleu(table[rows, reference_indices].sum(0).tolist()))
    signature = format_signature("gleu", refs=len(references), draws=len(scores))
    return Evaluation(signature, {"gleu": fmean(scores)}, table.mean(1).tolist(), _compute_gleu)


def build_m2_references(gold: Sequence[M2Block]) -> list[list[Sentence]]:
    annotators = sorted({annotator for block in gold for annotator in block.annotators})
    return [[block.target(annotator) for block in gold] for annotator in annotators]


def _count_ngrams(sentence: Sentence, n: int) -> Counter[Sentence]:
    return Counter(sentence[start : start + n] for start in range(len(sentence) - n + 1))


def _compute_statistics(
    hypothesis: Sentence, source: Sentence, references: list[Sentence]
) -> list[list[int]]:
    """Return one row per reference: both lengths, then each order's numerator and denominator."""
    rows = [[len(hypothesis), len(reference)] for reference in references]
    for n in _ORDERS:
        proposed = _count_ngrams(hypothesis, n)
        kept = proposed & _count_ngrams(source, n)
        for row, reference in zip(rows, references, strict=True):
            reference_ngrams = _count_ngrams(reference, n)
            penalty = sum(count for ngram, count in kept.items() if ngram not in reference_ngrams)
            row += [max((proposed & reference_ngrams).total() - penalty, 0), proposed.total()]
    return rows


def _compute_gleu(sums: Sequence[float]) -> float:
    if not all(sums):
        return 0.0
    length, reference_length, *counts = sums
    precision = fmean(math.log(a / b) for a, b in zip(counts[::2], counts[1::2], strict=True))
    return 100 * math.exp(min(0, 1 - reference_length / length) + precision)
