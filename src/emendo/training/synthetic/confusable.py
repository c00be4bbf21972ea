"""The real words that writers confuse, and text that oversamples them, since most are rare."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from emendo.lexicon.lexicon import Lexicon
from emendo.text.casing import match_case
from emendo.text.tokens import Sentence
from emendo.training.pairs import SentencePair
from emendo.training.synthetic.fluent import add_contractions
from emendo.training.synthetic.grammar_errors import regularize_verb
from emendo.training.synthetic.word_errors import read_confusions

# The other selected occurrences stay correct, so that only the context predicts an error.
_ERROR_PROBABILITY = 0.45
_MIN_ZIPF = 3
_MAX_SENTENCE_TOKENS = 30
_MIN_IRREGULAR_ZIPF = 3.6


def list_required_pairs(lexicon: Lexicon) -> Iterator[SentencePair]:
    """Yield a pair for each substitution, which needs a word tag. "so" keeps it in lower case."""
    for target, sources in _find_substitutions(lexicon).items():
        yield from (SentencePair(("so", *source), ("so", *target)) for source in sources)


def generate_confusion_pairs(
    sentences: Iterable[Sentence], lexicon: Lexicon, rng: random.Random, *, quota_factor: float
) -> Iterator[SentencePair]:
    """Yield short sentences with a confusable phrase whose quota is not full, some with its error.

    A phrase's quota is `quota_factor` at a Zipf frequency of 4, and grows with the frequency.
    The sentences are visited in a random order, and get more contractions.
    """
    sources_by_target = _find_substitutions(lexicon)
    quotas = {
        target: quota_factor * max(lexicon.get_zipf(target[0]) - _MIN_ZIPF, 0) ** 1.3
        for target in sources_by_target
    }
    counts: Counter[Sentence] = Counter()
    short_sentences = [sentence for sentence in sentences if len(sentence) <= _MAX_SENTENCE_TOKENS]
    rng.shuffle(short_sentences)
    for original in short_sentences:
        sentence = add_contractions(original, rng)
        words = tuple(map(str.lower, sentence))
        matches = [
            (start, target)
            for start in range(len(words))
            for target in (words[start : start + 1], words[start : start + 2])
            if counts[target] < quotas.get(target, 0)
        ]
        if not matches:
            continue
        start, target = min(matches, key=lambda match: counts[match[1]] / quotas[match[1]])
        counts[target] += 1
        if rng.random() >= _ERROR_PROBABILITY:
            yield SentencePair(sentence, sentence)
            continue
        first, *rest = rng.choice(sources_by_target[target])
        replacement = (match_case(first, reference=sentence[start]), *rest)
        yield SentencePair(
            (*sentence[:start], *replacement, *sentence[start + len(target) :]), sentence
        )


def _find_substitutions(lexicon: Lexicon) -> dict[Sentence, list[Sentence]]:
    """Return the real words that the generators substitute for each phrase."""
    sources_by_target: defaultdict[Sentence, list[Sentence]] = defaultdict(list)
    for target, sources in read_confusions(lexicon).items():
        sources_by_target[target] += sources
    for word in lexicon.list_words(_MIN_IRREGULAR_ZIPF):
        for lemma, form in lexicon.get_analyses(word):
            if form in ("VBD", "VBN"):
                source = regularize_verb(word, lemma)
            else:
                source = f"{lemma}s" if form == "NNS" and not word.endswith("s") else None
            if source and lexicon.get_zipf(source) and lexicon.inflect_word(source, form) != word:
                sources_by_target[word,].append((source,))
    return sources_by_target
