"""Soft labels from a stored tagger, whose subwords and tags may differ from the student's."""

from collections.abc import Sequence
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from emendo.models.directory import TAGGER_DIRECTORY
from emendo.models.tagger.encoder import EncoderOutput
from emendo.models.tagger.tags import Tag
from emendo.pipeline.model import Model
from emendo.runtime.batching import map_with_prefetch
from emendo.runtime.onnx_session import FloatArray, OnnxSession
from emendo.text.tokens import Sentence
from emendo.training.tagger.labels import TagSet
from emendo.training.tagger.rows import Rows
from emendo.training.tagger.soft_labels import pack_soft_labels

_BATCH_SENTENCES = 64
_MIN_TAG_COLUMNS = 8


class StoredTeacher:
    def __init__(self, model_directory: Path, student_tags: TagSet) -> None:
        stored_model = Model(model_directory)
        self.directory = stored_model.get_component_path(TAGGER_DIRECTORY)
        model = stored_model.tagger
        self._encoder = model.encoder
        self._token_head = _MappedHead(model.token_head, model.config.token_tags, student_tags[0])
        self._gap_head = _MappedHead(model.gap_head, model.config.gap_tags, student_tags[1])

    def label_rows(
        self, sentences: Sequence[Sentence], rows: Rows, token_indices: NDArray[np.int64]
    ) -> Tensor:
        """Return packed soft labels for the rows and indices that `pack_examples` returned."""
        batches = batched(sentences, _BATCH_SENTENCES, strict=False)
        labels = torch.cat(
            list(map_with_prefetch(self._label_batch, batches, torch.get_num_threads()))
        )
        flat = labels.new_zeros(rows.shape[0] * rows.shape[1], labels.shape[1])
        flat[token_indices] = labels
        return flat.view(*rows.shape[:2], -1)

    def _label_batch(self, sentences: Sequence[Sentence]) -> Tensor:
        outputs = filter(None, self._encoder.encode_sentences(sentences))
        return torch.cat([self._label_sentence(output) for output in outputs])

    def _label_sentence(self, output: EncoderOutput) -> Tensor:
        """Return a row for each token, and one for the sentence's end."""
        columns = (
            np.pad(output.token_error_probabilities, (0, 1)),
            output.gap_error_probabilities,
            np.pad(output.detection_probabilities, (0, 1)),
        )
        token_tags, gap_tags = (
            self._token_head(output.token_states),
            self._gap_head(output.gap_states),
        )
        logits = torch.tensor(np.stack(columns, 1)).logit(1e-6)
        return pack_soft_labels(logits, F.pad(token_tags, (0, 0, 0, 1)), gap_tags)


class _MappedHead:
    """Returns P(tag | error) in the student's tags. Any other tag counts as OTHER."""

    def __init__(
        self, graph: OnnxSession, teacher_tags: Sequence[Tag], student_tags: Sequence[Tag]
    ) -> None:
        columns = {tag: column for column, tag in enumerate(student_tags)}
        self._graph, self._column_count = graph, max(len(student_tags), _MIN_TAG_COLUMNS)
        self._columns = torch.tensor([columns.get(tag, 0) for tag in teacher_tags])

    def __call__(self, states: FloatArray) -> Tensor:
        probabilities = torch.tensor(self._graph(states=states)[0])
        return torch.zeros(len(states), self._column_count).index_add_(
            1, self._columns, probabilities
        )
