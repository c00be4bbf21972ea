"""The SMT system as a proposer."""

from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path

from emendo.edits.extraction import extract_edits
from emendo.edits.hypothesis import Hypothesis
from emendo.models.directory import read_feature_weights, read_json
from emendo.models.language_model import ARPA_FILE
from emendo.models.ngram import NgramModel
from emendo.pipeline.proposers.proposer import Proposal
from emendo.pipeline.proposers.smt.decoder import Decoder, SearchConfig
from emendo.pipeline.proposers.smt.tables import (
    PHRASE_TABLE_FILE,
    REORDERING_FEATURES,
    REORDERING_TABLE_FILE,
    TABLE_FEATURES,
    MosesTable,
    TranslationOptions,
)
from emendo.text.tokens import Sentence

SETTINGS_FILE = "smt.json"
EQUAL_WEIGHTS = {
    # The paper gives its translation features equal weights, and leaves the rest as Moses has them.
    **dict.fromkeys((*TABLE_FEATURES, "levenshtein", "phrases"), 0.2),
    **{"lm": 0.5, "words": -1.0},
    **dict.fromkeys(("distortion", *REORDERING_FEATURES), 0.3),
    # These are not in the paper, and count only once they are tuned.
    **dict.fromkeys(("insertions", "deletions", "substitutions"), 0.0),
}


class SmtSystem:
    def __init__(self, directory: Path) -> None:
        self._search = SearchConfig(
            distortion_limit=int(read_json(directory / SETTINGS_FILE).get("distortion", 0))
        )
        self._phrases = MosesTable(directory / PHRASE_TABLE_FILE, len(TABLE_FEATURES))
        self._reordering = None
        if self._search.distortion_limit:
            self._reordering = MosesTable(
                directory / REORDERING_TABLE_FILE, len(REORDERING_FEATURES)
            )
        self.lm = NgramModel(directory / ARPA_FILE)
        self._set_weights(read_feature_weights(directory / SETTINGS_FILE, EQUAL_WEIGHTS))

    def copy_with_weights(self, weights: Mapping[str, float]) -> SmtSystem:
        """Return a system with `weights` that shares this system's tables."""
        system = copy(self)
        system._set_weights(weights)
        return system

    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        proposals = []
        for sentence in sentences:
            hypotheses = [
                Hypothesis(extract_edits(sentence, words, stage="smt"), score, features)
                for words, score, features in self._decoder.decode_sentence(sentence, nbest_size)
            ]
            proposals.append(Proposal(hypotheses, hypotheses[0].edits))
        return proposals

    def _set_weights(self, weights: Mapping[str, float]) -> None:
        self.weights = EQUAL_WEIGHTS | dict(weights)
        options = TranslationOptions(self._phrases, self._reordering, self.weights)
        self._decoder = Decoder(options, self.lm, self.weights, self._search)
