"""Oracle selection, the upper bound for re-ranking (Yannakoudakis et al. 2017, section 6.1)."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from emendo.corpora.m2 import M2Block
from emendo.metrics.gleu import build_m2_references
from emendo.metrics.m2 import score_m2
from emendo.text.tokens import Sentence


def select_oracle_hypotheses(
    lists: Sequence[Sequence[Sentence]], gold: Sequence[M2Block]
) -> list[Sentence]:
    """Return each list's hypothesis with the lowest character edit distance to the reference.

    With several annotators, the reference is the one whose oracle output scores highest.
    """
    outputs = [
        list(map(_find_nearest_hypothesis, lists, references, strict=True))
        for references in build_m2_references(gold)
    ]
    return (
        outputs[0]
        if len(outputs) == 1
        else max(outputs, key=lambda output: score_m2(output, gold).score)
    )


def _find_nearest_hypothesis(hypotheses: Sequence[Sentence], reference: Sentence) -> Sentence:
    text = " ".join(reference)
    return min(hypotheses, key=lambda hypothesis: Levenshtein.distance(" ".join(hypothesis), text))
