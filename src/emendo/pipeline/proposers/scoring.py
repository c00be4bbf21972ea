"""The tagger model's outputs, shared by all the stages of one pipeline call."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from emendo.edits.edit import Edit
from emendo.models.tagger.encoder import EncoderOutput
from emendo.models.tagger.model import TaggerModel
from emendo.pipeline.proposers.protected_tokens import is_edit_allowed
from emendo.runtime.onnx_session import FloatArray
from emendo.text.tokens import Sentence


class ErrorProbabilities(NamedTuple):
    """The fields of `EncoderOutput` with these names. All values are 0 after an early exit."""

    token_error_probabilities: FloatArray
    gap_error_probabilities: FloatArray
    detection_probabilities: FloatArray


@dataclass
class _Cache:
    encoder_outputs: dict[Sentence, EncoderOutput | None] = field(default_factory=dict)
    edits: dict[tuple[Sentence, float], list[Edit]] = field(default_factory=dict)
    allows_exits: bool = True


_cache: ContextVar[_Cache] = ContextVar("encoder_output_cache")


@contextmanager
def cache_encoder_outputs(initial: Iterable[tuple[Sentence, EncoderOutput]] = ()) -> Iterator[None]:
    """Encode each sentence at most once within this scope, which must use one `SentenceScorer`.

    `initial` has the outputs of sentences that are already encoded.
    """
    with _cache.set(_Cache(dict(initial))):
        yield


@contextmanager
def disable_early_exits() -> Iterator[None]:
    """Encode every sentence fully within this scope, reusing the enclosing scope's outputs."""
    outputs = _cache.get(_Cache()).encoder_outputs.items()
    cache = _Cache({sentence: output for sentence, output in outputs if output}, allows_exits=False)
    with _cache.set(cache):
        yield


@dataclass(frozen=True)
class SentenceScorer:
    """`threshold` is the lowest confidence to show. Below the model's own, fewer sentences exit."""

    model: TaggerModel
    threshold: float

    def encode_sentences(self, sentences: Sequence[Sentence]) -> list[EncoderOutput | None]:
        """Return the encoder's outputs, with None for a sentence that is empty or exits early."""
        cache = _cache.get(_Cache())
        encoder_outputs = cache.encoder_outputs
        if missing := [
            sentence for sentence in dict.fromkeys(sentences) if sentence not in encoder_outputs
        ]:
            config = self.model.config
            scale = min(self.threshold / config.show_confidence, 1.0) ** 2 * cache.allows_exits
            exit_thresholds = [threshold * scale for threshold in config.exit_thresholds]
            outputs = self.model.encoder.encode_sentences(missing, exit_thresholds=exit_thresholds)
            encoder_outputs.update(zip(missing, outputs, strict=True))
        return [encoder_outputs[sentence] for sentence in sentences]

    def predict_edits(self, sentence: Sentence, min_probability: float) -> list[Edit]:
        """Return the atomic edits for tokens and gaps with at least this error probability."""
        cached, key = _cache.get(_Cache()).edits, (sentence, min_probability)
        if key not in cached:
            (encoder_output,) = self.encode_sentences([sentence])
            edits = (
                self.model.predict_edits(sentence, encoder_output, min_probability=min_probability)
                if encoder_output
                else []
            )
            cached[key] = [
                edit for edit in edits if is_edit_allowed(sentence, edit, self.model.lexicon)
            ]
        return cached[key]

    def compute_error_probabilities(self, sentences: Sequence[Sentence]) -> ErrorProbabilities:
        """Encode consecutive `sentences` separately, and concatenate their probabilities."""
        length = sum(map(len, sentences))
        result = ErrorProbabilities(*(np.zeros(length + extra, np.float32) for extra in (0, 1, 0)))
        start = 0
        for sentence, encoder_output in zip(
            sentences, self.encode_sentences(sentences), strict=True
        ):
            end = start + len(sentence)
            if encoder_output:
                result.token_error_probabilities[start:end] = (
                    encoder_output.token_error_probabilities
                )
                result.gap_error_probabilities[start : end + 1] = (
                    encoder_output.gap_error_probabilities
                )
                result.detection_probabilities[start:end] = encoder_output.detection_probabilities
            start = end
        return result
