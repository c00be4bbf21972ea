"""Reads hypothesis and gold files, and validates that they contain the same sentences."""

from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Indel

from emendo.corpora.labels import LabelledSentence
from emendo.corpora.m2 import M2Block, read_m2
from emendo.corpora.parallel import read_sentences, require_same_length
from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence

# Lines are misaligned if this many in a row match a nearby source sentence but not their own.
_MISALIGNED_LINE_THRESHOLD = 5


def read_gold(paths: Sequence[Path]) -> list[M2Block]:
    """Return the M2 blocks, with the annotators of all `paths` merged."""
    blocks = read_m2(paths[0])
    if not blocks:
        raise InputError(f"{paths[0]}:1: there are no sentences")
    for path in paths[1:]:
        others = read_m2(path)
        require_same_sentences(
            path,
            [(block.source, block.line) for block in others],
            paths[0],
            [block.source for block in blocks],
        )
        first_annotator = 1 + max(annotator for block in blocks for annotator in block.annotators)
        for block, other in zip(blocks, others, strict=True):
            block.annotators.update(
                {
                    first_annotator + annotator: annotations
                    for annotator, annotations in other.annotators.items()
                }
            )
    return blocks


def read_hypotheses(path: Path, source_path: Path, sources: Sequence[Sentence]) -> list[Sentence]:
    """Return one hypothesis per source. Raise `InputError` if the lines are misaligned."""
    hypotheses = read_sentences(path)
    require_same_length(path, hypotheses, source_path, sources)
    texts = ["".join(source).lower() for source in sources]
    misaligned_count = 0
    for index, hypothesis in enumerate(hypotheses):
        text = "".join(hypothesis).lower()
        if Indel.normalized_similarity(text, texts[index]) > 0.6 or not text:
            misaligned_count = 0
            continue
        nearby = texts[max(index - 3, 0) : index + 4]
        misaligned_count = (
            misaligned_count + 1
            if any(Indel.normalized_similarity(text, source) > 0.8 for source in nearby)
            else 0
        )
        if misaligned_count == _MISALIGNED_LINE_THRESHOLD:
            raise InputError(
                f"{path}:{index + 2 - misaligned_count}: from here on, the lines are out of step"
                f" with {source_path}"
            )
    return hypotheses


def require_same_sentences(
    path: Path,
    actual: Sequence[tuple[Sentence, int]],
    expected_path: Path,
    expected: Sequence[Sentence],
) -> None:
    """Raise `InputError` unless `actual`, as (sentence, line number) pairs, matches `expected`."""
    for sentence_number, ((sentence, line), expected_sentence) in enumerate(
        zip(actual, expected, strict=False), 1
    ):
        if sentence != expected_sentence:
            raise InputError(
                f"{path}:{line}: this is not sentence {sentence_number} of {expected_path}"
            )
    if len(actual) != len(expected):
        line = actual[min(len(expected), len(actual) - 1)][1] if actual else 1
        raise InputError(
            f"{path}:{line}: this file has {len(actual)} sentences,"
            f" but {expected_path} has {len(expected)}"
        )


def require_same_tokens(
    path: Path,
    actual: Sequence[LabelledSentence],
    gold_path: Path,
    gold: Sequence[LabelledSentence],
) -> None:
    require_same_sentences(
        path,
        [(labelled.sentence, labelled.line) for labelled in actual],
        gold_path,
        [labelled.sentence for labelled in gold],
    )
