"""Recognises dev and test sentences in training text."""

import random
import zlib
from collections.abc import Container, Sequence
from pathlib import Path

from emendo.documents.text_files import read_lines
from emendo.text.tokens import Sentence
from emendo.training.pairs import get_corpus_paths, read_all_sentences, read_pairs, sample_sentences

# A shorter sentence occurs in unrelated texts by chance.
_MIN_EXCLUDED_TOKENS = 6


def hash_sentence(sentence: Sentence) -> int:
    """Return a hash of the letters alone, so that tokenisation and punctuation do not matter."""
    letters = "".join(filter(str.isalpha, "".join(sentence))).lower().encode()
    return zlib.crc32(letters) << 16 | len(letters) & 0xFFFF


def is_excluded(sentence: Sentence, excluded_hashes: Container[int]) -> bool:
    return len(sentence) >= _MIN_EXCLUDED_TOKENS and hash_sentence(sentence) in excluded_hashes


def sample_included_sentences(
    paths: Sequence[Path], token_count: int, excluded_hashes: Container[int], rng: random.Random
) -> list[Sentence]:
    """Return the result of `sample_sentences` without the excluded sentences."""
    sentences = sample_sentences(paths, token_count, rng)
    return [sentence for sentence in sentences if not is_excluded(sentence, excluded_hashes)]


def read_excluded_hashes(names: Sequence[str]) -> set[int]:
    return {hash_sentence(sentence) for name in names for sentence in _read_sentences(name)}


def _read_sentences(name: str) -> list[Sentence]:
    """Return the sentences of a corpus, or of a text file with one paragraph a line."""
    paths = get_corpus_paths(name)
    is_corpus = (
        len(paths) == 2
        or ".m2" in paths[0].suffixes
        or any(line.startswith("A ") and "|||" in line for line in read_lines(paths[0]))
    )
    if is_corpus:
        return [sentence for pair in read_pairs(name) for sentence in pair]
    return list(read_all_sentences(paths))
