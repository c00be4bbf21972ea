"""Sentence pairs as fixed-length rows of subwords, with the training targets of each subword.

Several sentences share a row, so that every batch has one shape and almost no padding.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from emendo.edits.labels import compute_token_labels
from emendo.lexicon.lexicon import Lexicon
from emendo.models.tagger.subwords import EncodedSentence, SubwordTokenizer
from emendo.text.tokens import PLACEHOLDER, Sentence
from emendo.text.word_lists import FUNCTION_WORDS
from emendo.training.pairs import SentencePair
from emendo.training.tagger.labels import Labeller, TagSet

ROW_LENGTH = 128
"""The row length in subwords. Longer sentences are excluded from training."""

MAX_TOKEN_TAGS = 3
NO_TARGET = -1
_OPEN_ROW_COUNT = 12

type Rows = NDArray[np.int32]
"""Has the shape (rows, ROW_LENGTH, fields). A token's targets are at its first subword."""


class Field(IntEnum):
    SUBWORD = 0
    POSITION = 1  # In the sentence. Each padding subword is a sentence of its own.
    UNKNOWN = 2
    KIND = 3
    LAST_OFFSET = 4  # Forward to the token's last subword.
    PREVIOUS_OFFSET = 5  # Back to the previous token's first subword.
    DETECTION = 6
    WORD = 7  # The first subword of the word that is masked or should stand here.
    GAP_TAG = 8
    TOKEN_TAG = 9  # The first of MAX_TOKEN_TAGS fields, any of which is correct.


class SubwordKind(IntEnum):
    OTHER = 0
    TOKEN = 1
    END = 2  # The end-of-sentence subword, which has a gap before it but is no token.


@dataclass(frozen=True, slots=True)
class Example:
    """Each of `targets` is a token index, a field and its value."""

    sentence: Sentence
    encoded: EncodedSentence
    targets: Sequence[tuple[int, int, int]] = ()


class ExampleBuilder:
    def __init__(self, lexicon: Lexicon, subwords: SubwordTokenizer, tag_set: TagSet) -> None:
        self._subwords = subwords
        self._tag_ids = {tag: index for tags in tag_set for index, tag in enumerate(tags)}
        self._labeller = Labeller(lexicon, self._tag_ids)

    def build_examples(
        self, pairs: Iterable[SentencePair], rng: random.Random, *, mask_rate: float = 0.0
    ) -> list[Example]:
        """Return the examples that fit a row. A fraction `mask_rate` has one correct word masked.

        Masking preserves the masked-LM head, and teaches that a placeholder token is no error.
        """
        examples = (self._build_example(pair, rng, mask_rate) for pair in pairs)
        return [example for example in examples if len(example.encoded.subword_ids) <= ROW_LENGTH]

    def _build_example(self, pair: SentencePair, rng: random.Random, mask_rate: float) -> Example:
        sentence, edits = pair.source, self._labeller.find_edits(pair)
        labels = compute_token_labels(len(sentence), edits)
        targets = [(index, Field.DETECTION.value, 1) for index, label in enumerate(labels) if label]
        for edit in edits:
            tags = self._labeller.find_tags(sentence, edit)
            tag_ids = [self._tag_ids[tag] for tag in tags if tag in self._tag_ids] or [0]
            if edit.start == edit.end:
                targets.append((edit.start, Field.GAP_TAG, tag_ids[0]))
                continue
            fields = range(Field.TOKEN_TAG, Field.TOKEN_TAG + MAX_TOKEN_TAGS)
            targets += ((edit.start, *target) for target in zip(fields, tag_ids, strict=False))
            word = "".join(edit.replacement[:1])
            is_content_word = word.isalpha() and word.lower() not in FUNCTION_WORDS
            if is_content_word or (word.isalpha() and not any(tag.value for tag in tags)):
                targets.append((edit.start, Field.WORD, self._subwords.split_token(word, True)[0]))
        if rng.random() < mask_rate:
            maskable = [i for i, token in enumerate(sentence) if len(token) > 3 and not labels[i]]
            if maskable:
                index = rng.choice(maskable)
                targets.append(
                    (index, Field.WORD, self._subwords.split_token(sentence[index], True)[0])
                )
                sentence = (*sentence[:index], PLACEHOLDER, *sentence[index + 1 :])
        return Example(sentence, self._subwords.encode_sentence(sentence), targets)


def pack_examples(examples: Sequence[Example]) -> tuple[Rows, NDArray[np.int64]]:
    """Return the rows, and the flat index of each example's tokens and end subword, in order."""
    lengths = np.array([len(example.encoded.subword_ids) for example in examples], np.int64)
    offsets, row_count = _assign_offsets(lengths.tolist())
    flat = np.zeros((row_count * ROW_LENGTH, Field.TOKEN_TAG + MAX_TOKEN_TAGS), np.int32)
    flat[:, Field.WORD :] = NO_TARGET

    def flatten_integers(values: Iterable[Iterable[int]]) -> NDArray[np.int64]:
        return np.fromiter(chain.from_iterable(values), np.int64)

    encodings = [example.encoded for example in examples]
    positions = flatten_integers(range(length) for length in lengths)
    subwords = positions + np.repeat(offsets, lengths)
    flat[subwords, Field.POSITION] = positions
    flat[subwords, Field.SUBWORD] = flatten_integers(encoded.subword_ids for encoded in encodings)
    flat[subwords, Field.UNKNOWN] = flatten_integers(encoded.unknown_flags for encoded in encodings)
    bases = np.repeat(
        offsets,
        flatten_integers([(len(encoded.first_subword_indices) - 1 for encoded in encodings)]),
    )
    first_subword_indices = bases + flatten_integers(
        encoded.first_subword_indices[1:] for encoded in encodings
    )
    previous_indices = bases + flatten_integers(
        encoded.first_subword_indices[:-1] for encoded in encodings
    )
    flat[first_subword_indices, Field.KIND] = SubwordKind.TOKEN
    flat[offsets + lengths - 1, Field.KIND] = SubwordKind.END
    flat[first_subword_indices, Field.PREVIOUS_OFFSET] = first_subword_indices - previous_indices
    flat[previous_indices, Field.LAST_OFFSET] = first_subword_indices - previous_indices - 1
    targets = flatten_integers(
        (offset + example.encoded.first_subword_indices[index + 1], field, value)
        for offset, example in zip(offsets.tolist(), examples, strict=True)
        for index, field, value in example.targets
    ).reshape(-1, 3)
    flat[targets[:, 0], targets[:, 1]] = targets[:, 2]
    return flat.reshape(row_count, ROW_LENGTH, flat.shape[1]), first_subword_indices


def _assign_offsets(lengths: list[int]) -> tuple[NDArray[np.int64], int]:
    """Return each sentence's flat offset and the row count, by best fit among a few open rows."""
    offsets, row_count = [], 0
    open_rows: list[tuple[int, int]] = []  # The free subwords and the row index, ascending.
    for length in lengths:
        best = next((i for i, (free, _) in enumerate(open_rows) if free >= length), None)
        if best is None:
            free, row = ROW_LENGTH, row_count
            row_count += 1
        else:
            free, row = open_rows.pop(best)
        offsets.append((row + 1) * ROW_LENGTH - free)
        open_rows = sorted([*open_rows, (free - length, row)])[-_OPEN_ROW_COUNT:]
    return np.array(offsets, np.int64), row_count
