"""M² by error type. Correct and missed edits use gold types; unnecessary edits are classified."""

from collections.abc import Sequence
from dataclasses import replace

from emendo.corpora.m2 import M2Block
from emendo.error_types import nucle
from emendo.error_types.categories import CATEGORIES, get_category
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.metrics.evaluation import Evaluation
from emendo.metrics.m2 import score_m2
from emendo.text.tokens import Sentence


def infer_scheme(gold: Sequence[M2Block]) -> str | None:
    """Return the scheme that more than half of the gold types belong to, or None."""
    types = [
        annotation.type
        for block in gold
        for annotations in block.annotators.values()
        for annotation in annotations
    ]
    if 2 * sum(name in nucle.NUCLE_TYPES for name in types) > len(types):
        return "nucle"
    return (
        "errant"
        if 2 * sum(get_category(name) in CATEGORIES for name in types) > len(types)
        else None
    )


def reclassify_blocks(gold: Sequence[M2Block], scheme: str) -> list[M2Block]:
    """Return copies of the blocks whose error types are assigned by the classifier."""
    classify_edit = ErrorTypeClassifier().bind_scheme(scheme)
    return [
        replace(
            block,
            annotators={
                annotator: [
                    replace(annotation, type=classify_edit(block.source, annotation.edit))
                    for annotation in annotations
                ]
                for annotator, annotations in block.annotators.items()
            },
        )
        for block in gold
    ]


def score_m2_by_type(
    hypotheses: Sequence[Sentence],
    gold: Sequence[M2Block],
    *,
    scheme: str | None = None,
    beta: float = 0.5,
    max_unchanged_words: int = 2,
) -> Evaluation:
    """Return the M² scores with counts by error type.

    `scheme` defaults to the gold's scheme. With another scheme, the gold edits are reclassified.
    """
    gold_scheme = infer_scheme(gold)
    scheme = scheme or gold_scheme or "errant"
    return score_m2(
        hypotheses,
        gold if scheme == gold_scheme else reclassify_blocks(gold, scheme),
        beta=beta,
        max_unchanged_words=max_unchanged_words,
        classify_edit=ErrorTypeClassifier().bind_scheme(scheme),
    )
