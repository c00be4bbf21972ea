"""A dev set that scores edits on Emendo's tokens."""

from collections.abc import Callable, Sequence
from functools import cache

from emendo.corpora.m2 import M2Block
from emendo.edits.edit import Edit
from emendo.edits.hypothesis import NBest
from emendo.edits.tokenized import apply_tokenized_edits
from emendo.metrics.evaluation import Counts, Evaluation
from emendo.metrics.m2 import match_annotators, score_m2, select_best_annotator
from emendo.text.pretokenized import retokenize_line
from emendo.text.tokens import Sentence, get_words

# Typical corpus totals, used to select one sentence's annotator independently of the others.
_TYPICAL_COUNTS = Counts(300, 300, 900)


class DevSet:
    """An M2 corpus, retokenized for Emendo, that scores edits against the gold annotations."""

    def __init__(self, blocks: Sequence[M2Block]) -> None:
        self.blocks = blocks
        self._lines = [" ".join(block.source) for block in blocks]
        self._tokens = [retokenize_line(line) for line in self._lines]
        self.sentences = [get_words(tokens) for tokens in self._tokens]
        self.get_counts = cache(self._compute_counts)

    def build_unedited_nbests(self) -> list[NBest]:
        return [NBest(sentence) for sentence in self.sentences]

    def get_output(self, index: int, edits: Sequence[Edit]) -> Sentence:
        return tuple(apply_tokenized_edits(self._lines[index], self._tokens[index], edits).split())

    def get_outputs(self, edits: Sequence[Sequence[Edit]]) -> list[Sentence]:
        return [
            self.get_output(index, sentence_edits) for index, sentence_edits in enumerate(edits)
        ]

    def evaluate_edits(
        self,
        edits: Sequence[Sequence[Edit]],
        classify_edit: Callable[[Sentence, Edit], str] | None = None,
    ) -> Evaluation:
        return score_m2(self.get_outputs(edits), self.blocks, classify_edit=classify_edit)

    def _compute_counts(self, index: int, edits: tuple[Edit, ...]) -> Counts:
        candidates = [
            match.counts
            for match in match_annotators(self.get_output(index, edits), self.blocks[index])
        ]
        return candidates[select_best_annotator(candidates, _TYPICAL_COUNTS, 0.5)]
