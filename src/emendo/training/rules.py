"""Mining rules from a corpus (Felice et al. 2014, section 2.1)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from emendo.edits.edit import Edit, apply_edits
from emendo.edits.extraction import extract_edits
from emendo.pipeline.proposers.rules import SENTENCE_END, SENTENCE_START, Rule
from emendo.text.tokens import Sentence
from emendo.training.pairs import UNCORRECTED, SentencePair

_MAX_NGRAM_LENGTH = 3
# A correction is dropped if it was made in less than this fraction of the n-gram's occurrences.
_MIN_CORRECTION_FRACTION = 0.25


def mine_rules(
    pairs: Sequence[SentencePair], *, min_count: int = 5, min_fraction: float = 0.9
) -> list[Rule]:
    """Return rules for the n-grams that are usually annotated as errors.

    An n-gram must be an error at least `min_count` times, and in at least `min_fraction` of its
    occurrences. It is omitted if it contains a shorter n-gram that qualifies.
    """
    error_counts: Counter[Sentence] = Counter()
    corrections: defaultdict[Sentence, Counter[Sentence]] = defaultdict(Counter)
    for pair in pairs:
        for source, target in _extract_error_ngrams(pair):
            error_counts[source] += 1
            corrections[source][target] += UNCORRECTED not in target
    common = {source for source, count in error_counts.items() if count >= min_count}
    occurrence_counts = Counter(
        ngram
        for pair in pairs
        for ngram in _generate_ngrams((SENTENCE_START, *pair.source, SENTENCE_END))
        if ngram in common
    )
    reliable = {
        source
        for source in common
        if error_counts[source] >= min_fraction * occurrence_counts[source]
    }
    return [
        Rule(source, target, correction_count, occurrence_counts[source])
        for source in sorted(reliable)
        if not any(ngram in reliable for ngram in _generate_ngrams(source) if ngram != source)
        and not source[0].startswith("#")
        for target, correction_count in corrections[source].most_common()
        if correction_count >= _MIN_CORRECTION_FRACTION * occurrence_counts[source]
    ]


def _generate_ngrams(words: Sentence) -> Iterator[Sentence]:
    for length in range(1, _MAX_NGRAM_LENGTH + 1):
        yield from (words[start : start + length] for start in range(len(words) - length + 1))


def _extract_error_ngrams(pair: SentencePair) -> Iterator[tuple[Sentence, Sentence]]:
    """Yield each n-gram that contains a whole edit, with its correction.

    For an insertion, the n-gram must include the tokens on both sides.
    """
    words = (SENTENCE_START, *pair.source, SENTENCE_END)
    edits = [Edit(edit.start + 1, edit.end + 1, edit.replacement) for edit in extract_edits(*pair)]
    spans: defaultdict[tuple[int, int], list[Edit]] = defaultdict(list)
    for edit in edits:
        margin = edit.start == edit.end
        for start in range(max(edit.end + margin - _MAX_NGRAM_LENGTH, 0), edit.start - margin + 1):
            for end in range(edit.end + margin, min(start + _MAX_NGRAM_LENGTH, len(words)) + 1):
                spans[start, end].append(
                    Edit(edit.start - start, edit.end - start, edit.replacement)
                )
    for (start, end), contained_edits in spans.items():
        adjacent_count = sum(edit.start <= end and start <= edit.end for edit in edits)
        # If another edit is adjacent, the contained edits may be an incomplete correction.
        target = (
            apply_edits(words[start:end], contained_edits)
            if adjacent_count == len(contained_edits)
            else (UNCORRECTED,)
        )
        yield words[start:end], target
