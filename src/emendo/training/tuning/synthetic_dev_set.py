"""A dev set of fluent writers' errors, which annotated learner corpora seldom contain."""

import random

from emendo.corpora.m2 import Annotation, M2Block
from emendo.edits.extraction import extract_edits
from emendo.lexicon.lexicon import Lexicon
from emendo.text.pretokenized import retokenize_line
from emendo.text.tokens import get_words
from emendo.training.synthetic.fluent import add_contractions, build_fluent_errors
from emendo.training.tuning.dev_set import DevSet

_MIN_TOKENS, _MAX_TOKENS = 5, 25


def build_synthetic_dev_set(dev_set: DevSet, lexicon: Lexicon, max_count: int) -> DevSet:
    """Return up to `max_count` of the corrected sentences of `dev_set`, with one error in each."""
    rng, blocks = random.Random(0), list[M2Block]()
    errors = build_fluent_errors(lexicon, {})
    for block in rng.sample(dev_set.blocks, len(dev_set.blocks)):
        if len(blocks) == max_count:
            break
        target = get_words(retokenize_line(" ".join(block.target())))
        if _MIN_TOKENS <= len(target) <= _MAX_TOKENS:
            target = add_contractions(target, rng)
            source = errors.corrupt_sentence(target, rng, rate=1.0)
            if len(edits := extract_edits(source, target)) == 1:
                blocks.append(M2Block(source, {0: [Annotation.from_edit(edits[0], "OTHER")]}))
    return DevSet(blocks)
