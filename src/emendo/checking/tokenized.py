"""Correction of pre-tokenised sentences, as stored in corpora."""

from collections.abc import Sequence
from dataclasses import dataclass

from emendo.edits.hypothesis import Hypothesis, NBest, Stage
from emendo.edits.tokenized import apply_tokenized_edits
from emendo.text.pretokenized import retokenize_line
from emendo.text.tokens import get_words


@dataclass(frozen=True)
class TokenizedFixer:
    """Gives each line up to `nbest_size` distinct corrections, in the line's own tokenisation."""

    pipeline: Stage
    nbest_size: int

    def __call__(self, lines: Sequence[str]) -> list[list[tuple[str, Hypothesis]]]:
        token_lists = [retokenize_line(line) for line in lines]
        nbests = self.pipeline([NBest(get_words(tokens)) for tokens in token_lists])
        results = []
        for line, tokens, nbest in zip(lines, token_lists, nbests, strict=True):
            distinct: dict[str, Hypothesis] = {}
            for hypothesis in nbest.hypotheses:
                distinct.setdefault(
                    apply_tokenized_edits(line, tokens, hypothesis.edits), hypothesis
                )
            results.append(list(distinct.items())[: self.nbest_size])
        return results
