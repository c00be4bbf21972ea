"""Hypotheses, n-best lists and the type of a pipeline stage."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from emendo.documents.prose import PassageKind
from emendo.edits.edit import Edit, apply_edits
from emendo.text.tokens import Sentence


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """Compatible edits, in order. `score` is set by the last stage, and higher is better."""

    edits: tuple[Edit, ...] = ()
    score: float = 0.0
    features: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class SentenceContext:
    """What the surrounding document implies for a sentence's edits.

    `blocked_edits` cannot be written into the document. `manual_edits` are in quoted text or
    are unsafe in a technical document, so `fix` must not apply them.
    """

    kind: PassageKind = PassageKind.BODY
    blocked_edits: frozenset[Edit] = frozenset()
    manual_edits: frozenset[Edit] = frozenset()


@dataclass(frozen=True, slots=True)
class NBest:
    """An original sentence and its hypotheses, the best first. There is at least one.

    `alternatives` are other edits that were proposed, which may conflict with each other.
    `auto_fix_edits` are the best hypothesis's edits that `fix` applies.
    """

    sentence: Sentence
    hypotheses: Sequence[Hypothesis] = (Hypothesis(),)
    context: SentenceContext = field(default_factory=SentenceContext)
    alternatives: Sequence[Edit] = ()
    auto_fix_edits: frozenset[Edit] = frozenset()

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0]

    def get_corrected(self, hypothesis: Hypothesis | None = None) -> Sentence:
        return apply_edits(self.sentence, (hypothesis or self.best).edits)


Stage = Callable[[Sequence[NBest]], list[NBest]]
"""A stage has no side effects, and a sentence's result is independent of its batch."""
