"""The interface of all proposers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from emendo.edits.combinations import combine_edits
from emendo.edits.edit import Edit
from emendo.edits.hypothesis import Hypothesis
from emendo.text.tokens import Sentence


@dataclass(frozen=True, slots=True)
class Proposal:
    """The proposer's best hypotheses, and all the edits that it offers, which may conflict."""

    hypotheses: Sequence[Hypothesis]
    edits: Sequence[Edit]

    @classmethod
    def from_edits(
        cls, sentence: Sentence, edits: Sequence[Edit], *, threshold: float, nbest_size: int
    ) -> Proposal:
        return cls(combine_edits(sentence, edits, threshold=threshold, max_count=nbest_size), edits)


class Proposer(Protocol):
    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        """Return a proposal for each sentence, with 1 to `nbest_size` hypotheses."""
