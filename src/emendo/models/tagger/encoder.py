"""Inference with the tagger's encoder.

Each run takes one sentence, because 8-bit activations are scaled over the whole input, and
a sentence's result must not depend on its batch. The layers are grouped in blocks, and a
batch passes through one block at a time, so that the block's weights stay in the CPU cache.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from emendo.models.embeddings import Embeddings
from emendo.models.tagger.subwords import SubwordTokenizer
from emendo.runtime.onnx_session import FloatArray, OnnxSession
from emendo.text.tokens import PLACEHOLDER, Sentence

# A longer sentence is encoded in windows, each with a margin of context whose results are dropped.
_WINDOW_SUBWORDS = 144
_MARGIN_SUBWORDS = 24
_MASK_CONTEXT_TOKENS = 12
# An early exit saves less on a shorter sentence, so its exit score is scaled up in proportion.
_EXIT_TOKENS = 40


@dataclass(frozen=True, slots=True)
class EncoderOutput:
    """The output for n tokens, and the n + 1 gaps before, between and after them.

    `detection_probabilities` are for an error in each token or in the gap before it.
    """

    token_states: FloatArray
    gap_states: FloatArray
    token_error_probabilities: FloatArray
    gap_error_probabilities: FloatArray
    detection_probabilities: FloatArray


class ExitTrace(NamedTuple):
    """Each exit's score, and its input: the states of the first boundary and of the tokens."""

    scores: list[float]
    states: list[FloatArray]
    output: EncoderOutput


class Encoder:
    """With `predicts_corrections`, a sentence with an unknown lower-case word never exits early."""

    def __init__(
        self,
        directory: Path,
        subwords: SubwordTokenizer,
        depths: Sequence[int],
        *,
        predicts_corrections: bool,
    ) -> None:
        self._predicts_corrections = predicts_corrections
        self.tokenizer = subwords
        self._directory = directory
        self._blocks = [OnnxSession(directory / f"block-{depth}.onnx") for depth in depths]
        self.embeddings = Embeddings(directory)

    def encode_sentences(
        self, sentences: Sequence[Sentence], *, exit_thresholds: Sequence[float] = ()
    ) -> list[EncoderOutput | None]:
        """Return each sentence's output, or None if it is empty or exits early.

        A sentence exits early if an exit score is below that exit's `exit_thresholds` value.
        """
        inputs, plans, must_finish = [], [], []
        for sentence in sentences:
            sentence_inputs = self._build_inputs(sentence)
            if len(sentence_inputs["unknown"]) <= _WINDOW_SUBWORDS:
                plans.append([(0, 0, len(sentence), 0)] if sentence else [])
                inputs += [sentence_inputs] if sentence else []
            else:
                plans.append(list(_split_windows(np.diff(sentence_inputs["firsts"][1:]).tolist())))
                inputs += (
                    self._build_inputs(sentence[start:end]) for start, _, _, end in plans[-1]
                )
            must_finish += [not self._can_exit_early(sentence, sentence_inputs)] * len(plans[-1])
        results = iter(self._run_blocks(inputs, exit_thresholds, must_finish))
        return [_concatenate_windows(plan, [next(results) for _ in plan]) for plan in plans]

    def trace_exits(self, sentences: Sequence[Sentence]) -> list[ExitTrace | None]:
        """Encode each sentence fully and record its exits. None means that it cannot exit early."""
        feeds = {
            index: feed
            for index, sentence in enumerate(sentences)
            if self._can_exit_early(sentence, feed := self._build_inputs(sentence))
        }
        scores: dict[int, list[float]] = {index: [] for index in feeds}
        states: dict[int, list[FloatArray]] = {index: [] for index in feeds}
        for block in self._blocks[:-1]:
            for index, feed in feeds.items():
                for score in _advance_states(block, feed):
                    scores[index].append(score)
                    ends = feed["x"][0, [feed["firsts"][:-1], feed["lasts"][:-1]]]
                    states[index].append(ends.mean(0))
        traces = {
            index: ExitTrace(scores[index], states[index], self._finish_encoding(feed))
            for index, feed in feeds.items()
        }
        return [traces.get(index) for index in range(len(sentences))]

    def encode_masked_token(self, sentence: Sentence, index: int) -> FloatArray:
        """Return the state of the token at `index`, from a run with that token masked."""
        before = sentence[max(index - _MASK_CONTEXT_TOKENS, 0) : index]
        after = sentence[index + 1 : index + 1 + _MASK_CONTEXT_TOKENS]
        (output,) = self.encode_sentences([(*before, PLACEHOLDER, *after)])
        assert output
        state: FloatArray = output.token_states[len(before)]
        return state

    def compute_word_logits(self, state: FloatArray, subwords: Sequence[int]) -> FloatArray:
        """Return the logit of each subword as the start of the correct word for a token's state."""
        (query,) = self._masked_lm_head(states=state[None])
        rows = list(subwords)
        logits: FloatArray = self.embeddings(rows) @ query[0] + self.embeddings.bias[rows]
        return logits

    @cached_property
    def _masked_lm_head(self) -> OnnxSession:
        return OnnxSession(self._directory / "blank.onnx")

    def _can_exit_early(self, sentence: Sentence, feed: dict[str, NDArray[Any]]) -> bool:
        if len(feed["unknown"]) > _WINDOW_SUBWORDS:  # It is encoded in several windows.
            return False
        is_unknown = feed["unknown"][feed["firsts"][1:-1]]
        return not (
            self._predicts_corrections and any(map(str.islower, compress(sentence, is_unknown)))
        )

    def _build_inputs(self, sentence: Sentence) -> dict[str, NDArray[Any]]:
        encoded = self.tokenizer.encode_sentence(sentence)
        inputs: dict[str, NDArray[Any]] = {
            "unknown": np.array(encoded.unknown_flags, np.int64),
            "firsts": np.array(encoded.first_subword_indices, np.int64),
            "lasts": np.array(encoded.last_subword_indices, np.int64),
        }
        if len(encoded.subword_ids) <= _WINDOW_SUBWORDS:
            inputs["x"] = self.embeddings(encoded.subword_ids)[None]
        return inputs

    def _run_blocks(
        self,
        inputs: list[dict[str, NDArray[Any]]],
        exit_thresholds: Sequence[float],
        must_finish: list[bool],
    ) -> list[EncoderOutput | None]:
        running, thresholds = dict(enumerate(inputs)), iter(exit_thresholds)
        for block in self._blocks[:-1]:
            threshold = next(thresholds, 0.0) if len(block.output_names) > 1 else 0.0
            for index, feed in list(running.items()):
                if (
                    any(exit_score < threshold for exit_score in _advance_states(block, feed))
                    and not must_finish[index]
                ):
                    del running[index]
        finished = {index: self._finish_encoding(feed) for index, feed in running.items()}
        return [finished.get(index) for index in range(len(inputs))]

    def _finish_encoding(self, feed: dict[str, NDArray[Any]]) -> EncoderOutput:
        return EncoderOutput(*_run_block(self._blocks[-1], feed))


def _run_block(block: OnnxSession, feed: dict[str, NDArray[Any]]) -> list[FloatArray]:
    return block(**{name: feed[name] for name in block.input_names})


def _advance_states(block: OnnxSession, feed: dict[str, NDArray[Any]]) -> list[float]:
    """Update the states in `feed` with a block's output, and return its exit scores."""
    feed["x"], *max_probabilities = _run_block(block, feed)
    return [
        float(probability) * max(_EXIT_TOKENS / len(feed["firsts"]), 1)
        for probability in max_probabilities
    ]


def _split_windows(sizes: list[int]) -> Iterator[tuple[int, int, int, int]]:
    """Yield each window's start, retained span and end, given each token's subword count."""
    offsets = np.array([0, *accumulate(sizes)])
    # Each token may gain a subword when a window changes the spacing around its quotes.
    capacity = _WINDOW_SUBWORDS * 3 // 4
    first = 0
    while first < len(sizes):
        start = int(offsets.searchsorted(offsets[first] - _MARGIN_SUBWORDS))
        end = int(offsets.searchsorted(offsets[start] + capacity, "right")) - 1
        last = int(offsets.searchsorted(offsets[end] - _MARGIN_SUBWORDS))
        last = end if end == len(sizes) else last
        yield start, first, last, end
        first = last


def _concatenate_windows(
    plan: list[tuple[int, int, int, int]], window_outputs: list[EncoderOutput | None]
) -> EncoderOutput | None:
    if len(window_outputs) < 2:
        return window_outputs[0] if window_outputs else None
    columns = []
    for name in EncoderOutput.__slots__:
        slices = [
            getattr(output, name)[first - start : last - start if last < end else None]
            for (start, first, last, end), output in zip(plan, window_outputs, strict=True)
        ]
        columns.append(np.concatenate(slices))
    return EncoderOutput(*columns)
