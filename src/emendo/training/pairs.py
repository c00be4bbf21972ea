"""Reads training text in Emendo's tokenization, as sentence pairs or clean sentences."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from emendo.corpora.m2 import read_m2
from emendo.corpora.parallel import read_sentences, require_same_length
from emendo.documents.text_files import read_lines
from emendo.edits.alignment import align_tokens
from emendo.edits.edit import Edit, apply_edits, group_adjacent_edits
from emendo.runtime.errors import InputError
from emendo.text.pretokenized import retokenize_words
from emendo.text.sentences import split_paragraph
from emendo.text.tokens import Sentence, get_words, is_word

UNCORRECTED = "\ufffd"
"""The target token for a source token that was marked as an error but not corrected."""


class SentencePair(NamedTuple):
    source: Sentence
    target: Sentence


def get_corpus_paths(corpus: str) -> list[Path]:
    """Return the paths of `corpus`: ``FILE.m2``, or ``SOURCE,TARGET`` for parallel text."""
    if "," not in corpus or Path(corpus).exists():
        return [Path(corpus)]
    return [Path(name) for name in corpus.split(",", 1)]


def read_corpora(corpora: Sequence[str]) -> list[SentencePair]:
    return [pair for corpus in corpora for pair in read_pairs(corpus)]


def read_pairs(corpus: str) -> list[SentencePair]:
    """Return the pairs of `corpus`, tokenized or not. For M2, the first annotator is used."""
    paths = get_corpus_paths(corpus)
    if len(paths) == 2:
        sources, targets = map(read_sentences, paths)
        require_same_length(paths[1], targets, paths[0], sources)
    else:
        blocks = read_m2(paths[0])
        sources, targets = [block.source for block in blocks], []
        for block in blocks:
            edits = (
                annotation.edit
                if annotation.is_corrected
                else Edit(
                    annotation.start,
                    annotation.end,
                    (UNCORRECTED,) * (annotation.end - annotation.start),
                )
                for annotation in block.get_annotations()
            )
            targets.append(apply_edits(block.source, edits))
    pairs = [
        SentencePair(retokenize_words(source), retokenize_words(target))
        for source, target in zip(sources, targets, strict=True)
        if source and target
    ]
    if not pairs:
        raise InputError(f"{corpus}: there are no sentences to train on")
    return pairs


def restore_uncorrected_tokens(pair: SentencePair) -> SentencePair:
    """Return `pair` with each `UNCORRECTED` run in the target replaced by its source tokens."""
    if UNCORRECTED not in pair.target:
        return pair
    runs = group_adjacent_edits(align_tokens(*pair))
    corrected_runs = (
        run for run in runs if not any(UNCORRECTED in edit.replacement for edit in run)
    )
    return SentencePair(
        pair.source, apply_edits(pair.source, (edit for run in corrected_runs for edit in run))
    )


def partly_correct_pair(pair: SentencePair, rng: random.Random) -> SentencePair:
    """Return the pair as a second pass may see it, with some of its errors corrected."""
    runs = [run for run in group_adjacent_edits(align_tokens(*pair)) if rng.random() < 0.3]
    edits = (edit for run in runs for edit in run if UNCORRECTED not in edit.replacement)
    return SentencePair(apply_edits(pair.source, edits) or pair.source, pair.target)


def read_all_sentences(paths: Sequence[Path]) -> Iterator[Sentence]:
    """Yield every sentence of `paths`, which have one paragraph per line."""
    for path in paths:
        for paragraph in read_lines(path):
            yield from map(get_words, split_paragraph(paragraph))


def sample_sentences(paths: Sequence[Path], token_count: int, rng: random.Random) -> list[Sentence]:
    """Return complete sentences totalling about `token_count` tokens, equally from each path."""
    sentences = []
    for index, path in enumerate(sorted(paths, key=lambda path: path.stat().st_size)):
        remaining_quota = token_count // (len(paths) - index)  # Larger files cover any shortfall.
        paragraphs = read_lines(path)
        rng.shuffle(paragraphs)
        for sentence in _extract_complete_sentences(paragraphs):
            if remaining_quota <= 0:
                break
            sentences.append(sentence)
            remaining_quota -= len(sentence)
            token_count -= len(sentence)
    return sentences


def _extract_complete_sentences(paragraphs: list[str]) -> Iterator[Sentence]:
    for paragraph in paragraphs:
        for sentence in map(get_words, split_paragraph(paragraph)):
            if (
                4 <= len(sentence) <= 60
                and (sentence[0][0].isupper() or sentence[0] == '"')
                and sentence[-1] in '.?!"'
                and sum(map(is_word, sentence)) >= 0.6 * len(sentence)
            ):
                yield sentence
