"""The hybrid system of Felice et al. 2014 as one proposer, which can be pooled with the tagger."""

from collections.abc import Sequence
from dataclasses import dataclass

from emendo.edits.edit import Edit
from emendo.edits.extraction import extract_edits
from emendo.edits.hypothesis import Hypothesis, NBest, Stage
from emendo.pipeline.proposers.proposer import Proposal
from emendo.text.tokens import Sentence

# The system estimates no probabilities. This is its precision where the tagger proposes nothing.
_CONFIDENCE = 0.2


@dataclass(frozen=True)
class HybridProposer:
    """Proposes the edits of the best hypothesis of `run_stages`."""

    run_stages: Stage

    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        proposals = []
        for nbest in self.run_stages([NBest(sentence) for sentence in sentences]):
            edits = tuple(
                Edit(edit.start, edit.end, edit.replacement, "hybrid", _CONFIDENCE)
                for edit in extract_edits(nbest.sentence, nbest.get_corrected())
            )
            proposals.append(Proposal([Hypothesis(edits)], edits))
        return proposals
