"""A proposer of the nearest lexicon spellings for unknown words, without context."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from emendo.edits.edit import Edit
from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.spelling import Speller
from emendo.pipeline.proposers.proposer import Proposal
from emendo.pipeline.proposers.protected_tokens import is_edit_allowed
from emendo.text.casing import match_case
from emendo.text.tokens import Sentence

# The approximate precision of the candidate at each rank.
_CONFIDENCES = (0.7, 0.2, 0.1)


class LexiconProposer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._speller = Speller(lexicon)

    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        return [
            Proposal.from_edits(
                sentence, list(self._find_edits(sentence)), threshold=0.5, nbest_size=nbest_size
            )
            for sentence in sentences
        ]

    def _find_edits(self, sentence: Sentence) -> Iterator[Edit]:
        for index, word in enumerate(sentence):
            if len(word) < 3 or not word.isalpha() or self._lexicon.get_entry(word):
                continue
            max_distance = 1 if len(word) < 6 else 2
            candidates = (
                candidate
                for candidate in self._speller.find_candidates(word)
                if OSA.distance(word.lower(), candidate.lower()) <= max_distance
            )
            for candidate, confidence in zip(candidates, _CONFIDENCES, strict=False):
                words = tuple(match_case(candidate, reference=word).split())
                edit = Edit(index, index + 1, words, "lexicon", confidence)
                if is_edit_allowed(sentence, edit, self._lexicon):
                    yield edit
