"""Conversion between British and American spellings."""

from collections.abc import Sequence

from emendo.edits.edit import Edit
from emendo.lexicon.lexicon import Lexicon
from emendo.pipeline.proposers.proposer import Proposal
from emendo.text.casing import match_case
from emendo.text.tokens import Sentence

_CONFIDENCE = 0.95


class DialectProposer:
    def __init__(self, lexicon: Lexicon, dialect: str) -> None:
        self._lexicon = lexicon
        self._other_dialect = "GB" if dialect == "en-US" else "US"

    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        return [
            Proposal.from_edits(
                sentence, self._find_edits(sentence), threshold=0.5, nbest_size=nbest_size
            )
            for sentence in sentences
        ]

    def _find_edits(self, sentence: Sentence) -> list[Edit]:
        edits = []
        for index, word in enumerate(sentence):
            entry = self._lexicon.get_entry(word)
            is_name = index > 0 and word[0].isupper()  # the Labour Party
            if entry and entry.dialect == self._other_dialect and entry.counterpart and not is_name:
                respelled = match_case(entry.counterpart, reference=word)
                edits.append(Edit(index, index + 1, (respelled,), "dialect", _CONFIDENCE))
        return edits
