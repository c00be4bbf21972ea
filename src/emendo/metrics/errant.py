"""ERRANT's span-based correction score (Bryant et al. 2017), through the `errant` package."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

from emendo.corpora.m2 import M2Block, format_m2
from emendo.metrics.evaluation import Counts, Evaluation, count_by_type, format_signature
from emendo.runtime.errors import EmendoError, MissingExtraError
from emendo.text.tokens import Sentence

_SPACY_MODEL = "en_core_web_sm"
_OUTCOMES = ("correct", "unnecessary", "missed")


class _SpanCorrectionOptions:
    """The `compare_m2` options that reproduce the official BEA-2019 score."""

    dt = ds = single = multi = verbose = cse = False
    filt = ()

    def __init__(self, beta: float) -> None:
        self.beta = beta


def score_errant(
    hypotheses: Sequence[Sentence], gold: Sequence[M2Block], *, beta: float = 0.5
) -> Evaluation:
    """Return the ERRANT scores. Gold edits are read from the M2 blocks, not re-extracted."""
    annotator = _load_annotator()
    from errant.commands import compare_m2
    from spacy.tokens import Doc

    pairs = list(zip((block.source for block in gold), hypotheses, strict=True))
    changed = list(dict.fromkeys(side for pair in pairs if pair[0] != pair[1] for side in pair))
    documents = annotator.nlp.pipe(Doc(annotator.nlp.vocab, list(words)) for words in changed)
    parsed = dict(zip(changed, documents, strict=True))
    options = _SpanCorrectionOptions(beta)
    totals = {"tp": 0, "fp": 0, "fn": 0}
    rows, outcomes = [], []
    for index, (block, (source, hypothesis)) in enumerate(zip(gold, pairs, strict=True)):
        edits = (
            [] if source == hypothesis else annotator.annotate(parsed[source], parsed[hypothesis])
        )
        texts = "\n".join(["S", *(edit.to_m2() for edit in edits)]), format_m2([block]).strip()
        hypothesis_edits, gold_edits = (
            compare_m2.process_edits(compare_m2.simplify_edits(text), options) for text in texts
        )
        counts, by_type = compare_m2.evaluate_edits(
            hypothesis_edits, gold_edits, totals, index, "", options
        )
        totals = {key: totals[key] + counts[key] for key in totals}
        rows.append(Counts(counts["tp"], counts["fp"], counts["fn"]))
        outcomes += [
            (error_type, outcome)
            for error_type, row in by_type.items()
            for outcome, count in zip(_OUTCOMES, row, strict=True)
            for _ in range(count)
        ]
    model = f"{_SPACY_MODEL}-{annotator.nlp.meta['version']}"
    signature = format_signature(
        "errant", beta=beta, gold="given", errant=version("errant"), spacy=model
    )
    return Evaluation.from_counts(signature, rows, beta, count_by_type(outcomes))


@cache
def _load_annotator() -> Any:
    try:
        import errant
    except ImportError as error:
        raise MissingExtraError("Scoring with ERRANT", "errant") from error
    try:
        return errant.load("en")
    except OSError as error:
        raise EmendoError(
            f"ERRANT needs spaCy's English model: run python -m spacy download {_SPACY_MODEL}"
        ) from error
