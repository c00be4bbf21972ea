"""A table of 8-bit subword embeddings, which stays on disk."""

import mmap
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from emendo.runtime.errors import ModelError
from emendo.runtime.onnx_session import FloatArray


class Embeddings:
    """Looks up embeddings by subword id. `bias` is each subword's output bias."""

    def __init__(self, directory: Path) -> None:
        try:
            table = np.load(directory / "words.npy", mmap_mode="r")
            self._scales, self.bias = np.load(directory / "word-scales.npy")
            self._file = (directory / "words.npy").open("rb")
        except (OSError, ValueError, EOFError) as error:
            raise ModelError(f"{directory}: the word embeddings are missing or damaged") from error
        self._shape, self._offset = table.shape, table.offset
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._scales)

    def __call__(self, ids: Sequence[int]) -> FloatArray:
        # A persistent memory map would eventually make the whole table resident.
        mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        rows = np.array(ids)
        table = np.ndarray(self._shape, np.int8, mapped, self._offset)
        embedded: FloatArray = table[rows] * self._scales[rows, None]
        return embedded
