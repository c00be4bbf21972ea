"""Word vectors: word2vec's two file formats, and vectors taken from the bundled encoder."""

import gzip
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from emendo.models.tagger.encoder import Encoder
from emendo.runtime.errors import InputError
from emendo.runtime.onnx_session import FloatArray


def read_vectors(path: Path, vocabulary: Container[str]) -> dict[str, FloatArray]:
    """Return the vectors of `vocabulary`, by lowercase word. A ``.bin`` file is read as binary."""
    vectors: dict[str, FloatArray] = {}
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            count, size = map(int, file.readline().removeprefix(b"\xef\xbb\xbf").split())
            rows = (
                _read_binary_rows(file, count, size)
                if ".bin" in path.suffixes
                else _read_text_rows(file)
            )
            for word, row in rows:
                if word.lower() in vocabulary and (word.islower() or word.lower() not in vectors):
                    values = np.frombuffer(row, "<f4") if ".bin" in path.suffixes else row.split()
                    vectors[word.lower()] = np.array(values, np.float32).reshape(size)
    except (ValueError, EOFError, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: not in word2vec's format: {error}") from error
    return vectors


def _read_text_rows(file: IO[bytes] | gzip.GzipFile) -> Iterator[tuple[str, bytes]]:
    for line in file:
        word, _, row = line.partition(b" ")
        yield word.decode(errors="replace"), row


def _read_binary_rows(
    file: IO[bytes] | gzip.GzipFile, count: int, size: int
) -> Iterator[tuple[str, bytes]]:
    for _ in range(count):
        word = bytearray()
        while (byte := file.read(1)) != b" ":
            if not byte:
                raise EOFError(f"the file has fewer than {count} vectors")
            word += byte
        yield word.strip().decode(errors="replace"), file.read(4 * size)


def extract_encoder_vectors(
    encoder: Encoder, words: Sequence[str], size: int
) -> dict[str, FloatArray]:
    """Return each word's mean subword embedding, projected on `size` principal components.

    The embeddings are frozen in tagger training, so they carry no information from learner corpora.
    """
    if not words:
        return {}
    matrix = np.stack(
        [
            encoder.embeddings(encoder.tokenizer.split_token(word, word[0].isalnum())).mean(0)
            for word in words
        ]
    )
    matrix -= matrix.mean(0)
    components = np.linalg.eigh(matrix.T @ matrix)[1][:, ::-1][:, :size]
    return dict(zip(words, matrix @ components, strict=True))
