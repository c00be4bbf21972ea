"""Another system's n-best list, as hypotheses."""

from collections.abc import Sequence

from emendo.corpora.nbest import NBestEntry
from emendo.edits.extraction import extract_edits
from emendo.edits.hypothesis import Hypothesis, NBest
from emendo.text.pretokenized import retokenize_words
from emendo.text.tokens import Sentence


def build_external_nbest(source: Sentence, entries: Sequence[NBestEntry]) -> NBest:
    """Return one hypothesis per entry, in order, or only the source if `entries` is empty."""
    sentence = retokenize_words(source)
    hypotheses = [
        Hypothesis(extract_edits(sentence, retokenize_words(words), stage="outside"), score)
        for words, score in entries
    ]
    return NBest(sentence, hypotheses or [Hypothesis()])
