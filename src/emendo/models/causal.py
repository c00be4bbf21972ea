"""A pretrained causal language model of the GPT-2 family, exported to ONNX."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from emendo.models.directory import read_json
from emendo.models.embeddings import Embeddings
from emendo.models.tokenizer import encode_text, read_tokenizer
from emendo.runtime.onnx_session import OnnxSession
from emendo.text.spacing import join_words
from emendo.text.tokens import Sentence

_MAX_TREE_NODES = 384
_WINDOW_SUBWORDS = 256
_CONTEXT_SUBWORDS = 64

SubwordIds = tuple[int, ...]


class CausalModel:
    """Scores a sentence's variants as a prefix tree, so a shared prefix is encoded once."""

    def __init__(self, directory: Path) -> None:
        self._begin_id = read_json(directory / "causal.json")["begin"]
        self._tokenizer = read_tokenizer(directory / "tokenizer.json")
        self._embeddings = Embeddings(directory)
        self._session = OnnxSession(directory / "causal.onnx")

    def compute_log_probabilities(self, sentences: Sequence[Sentence]) -> list[float]:
        windows = [self._split_windows(sentence) for sentence in sentences]
        scores: dict[SubwordIds, list[float]] = {}
        pending = sorted({ids for sentence_windows in windows for ids, _ in sentence_windows})
        while pending:
            scores |= self._score_prefix_tree(pending)
        return [
            sum(sum(scores[ids][context_length:]) for ids, context_length in sentence_windows)
            for sentence_windows in windows
        ]

    def _split_windows(self, sentence: Sentence) -> list[tuple[SubwordIds, int]]:
        """Return each window's subword ids, and how many of them are only context."""
        ids = encode_text(self._tokenizer, join_words(sentence))
        return [
            (
                tuple(ids[max(start - _CONTEXT_SUBWORDS, 0) : start + _WINDOW_SUBWORDS]),
                min(start, _CONTEXT_SUBWORDS),
            )
            for start in range(0, len(ids), _WINDOW_SUBWORDS)
        ]

    def _score_prefix_tree(self, pending: list[SubwordIds]) -> dict[SubwordIds, list[float]]:
        """Pop as many sequences as fit in one run, and return their subwords' scores."""
        children: dict[tuple[int, int], int] = {}
        paths: dict[SubwordIds, list[int]] = {}
        while pending and (not paths or len(children) + len(pending[-1]) <= _MAX_TREE_NODES):
            path = paths[pending[-1]] = [0]
            for subword in pending.pop():
                path.append(children.setdefault((path[-1], subword), len(children) + 1))
        parents, subwords = (np.array(column, np.int64) for column in zip(*children, strict=True))
        attention_mask = np.eye(len(children) + 1, dtype=bool)
        for node, parent in enumerate(parents, 1):
            attention_mask[node] |= attention_mask[parent]
        (scores,) = self._session(
            x=self._embeddings([self._begin_id, *subwords])[None],
            positions=attention_mask.sum(1, dtype=np.int64) - 1,
            hidden=np.where(attention_mask, 0, -1e4).astype(np.float32)[None, None],
            parents=parents,
            subwords=subwords,
        )
        return {ids: scores[np.array(path[1:]) - 1].tolist() for ids, path in paths.items()}
