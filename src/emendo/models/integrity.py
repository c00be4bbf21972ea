"""Loading a model's components only if their files belong together.

A component with stored digests is checked against them. An older one has none, so its dimensions
are compared instead. That can't detect weights from another model of the same shape.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from emendo.lexicon.lexicon import Lexicon
from emendo.models.digests import DIGESTS_FILE, compute_digest
from emendo.models.directory import read_json
from emendo.models.language_model import LanguageModel, open_language_model
from emendo.models.lstm import LstmDetector
from emendo.models.tagger.candidates import CANDIDATE_FEATURES
from emendo.models.tagger.encoder import Encoder
from emendo.models.tagger.model import TaggerConfig, TaggerModel
from emendo.runtime.errors import EmendoError, ModelError
from emendo.runtime.onnx_session import OnnxSession

# An embedding table may be padded to a multiple of this many rows.
_MAX_PADDING_ROWS = 128
# An ONNX file lists its nodes first, with the names of their weights.
_GRAPH_HEADER_BYTES = 4096
# Only an encoder with a vocabulary this large is certain to have been pretrained.
_MIN_PRETRAINED_VOCABULARY = 10_000
_RELATED_WORDS = (
    ("two", "three"), ("he", "she"), ("was", "were"), ("could", "would"), ("year", "years"),
    ("north", "south"), ("mother", "father"), ("large", "small"), ("city", "town"), ("red", "blue"),
)  # fmt: skip
_MIN_SIMILARITY_MARGIN = 0.2  # RoBERTa and MiniLM have about 0.5.


def read_tagger_config(directory: Path) -> TaggerConfig:
    """Return the tagger's configuration, with the values that users may edit validated."""
    config, path = TaggerConfig.read(directory), directory / "tagger.json"
    try:
        thresholds = [config.show_confidence, config.rewrite_confidence, *config.exit_thresholds]
        weights = [
            *config.calibrator_weights.values(),
            *(
                by_name[name]
                for by_name in config.candidate_weights.values()
                for name in CANDIDATE_FEATURES
            ),
        ]
    except (AttributeError, KeyError, TypeError) as error:
        raise ModelError(f"{path}: malformed exit_below, judge or choice_weights") from error
    if not all(isinstance(value, int | float) for value in thresholds + weights):
        raise ModelError(f"{path}: thresholds and weights must be numbers")
    return config


def load_tagger(directory: Path, lexicon: Lexicon, config: TaggerConfig) -> TaggerModel:
    with _translate_errors(directory):
        has_digests = _verify_digests(directory)
        tagger = TaggerModel(directory, lexicon, config)
        if not has_digests:
            _verify_blocks(directory, config)
            _verify_tokenizer(directory, tagger.encoder, config)
            _verify_heads(directory, tagger)
    return tagger


def load_lstm(directory: Path) -> LstmDetector:
    with _translate_errors(directory):
        has_digests = _verify_digests(directory)
        detector = LstmDetector(directory)
        if not has_digests:  # The last entries have the highest indices.
            vocabulary = read_json(directory / "vocabulary.json")
            detector.detect_errors([(*vocabulary["words"][-1:], *vocabulary["characters"][-1:])])
    return detector


def load_language_model(directory: Path) -> LanguageModel:
    with _translate_errors(directory):
        has_digests = _verify_digests(directory)
        language_model = open_language_model(directory)
        if not has_digests:
            language_model.compute_log_probabilities([("Probability", ".")])
    return language_model


@contextmanager
def _translate_errors(directory: Path) -> Iterator[None]:
    try:
        yield
    except EmendoError, ImportError, MemoryError, OSError:
        raise
    except Exception as error:  # ONNX Runtime's errors share no narrower class.
        raise ModelError(f"{directory}: its files are not all from the same model") from error


def _verify_digests(directory: Path) -> bool:
    """Raise `ModelError` if a file differs from its digest. Return whether there are digests."""
    if not (directory / DIGESTS_FILE).exists():
        return False
    for name, digest in read_json(directory / DIGESTS_FILE).items():
        if not (path := directory / name).is_file():
            raise ModelError(f"{path}: missing")
        if compute_digest(path) != digest:
            raise ModelError(
                f"{path}: damaged or from another model: it does not match {DIGESTS_FILE}"
            )
    return True


def _verify_blocks(directory: Path, config: TaggerConfig) -> None:
    if config.block_depths[-1] != config.shape["layers"]:
        raise ModelError(f"{directory / 'tagger.json'}: depths must end at shape.layers")
    for start, end in zip([0, *config.block_depths], config.block_depths, strict=False):
        with (path := directory / f"block-{end}.onnx").open("rb") as file:
            if f"layers.{start}.".encode() not in file.read(_GRAPH_HEADER_BYTES):
                raise ModelError(f"{path}: does not start at layer {start}, as tagger.json expects")


def _verify_tokenizer(directory: Path, encoder: Encoder, config: TaggerConfig) -> None:
    row_count, hidden_size = len(encoder.embeddings), encoder.embeddings([0]).shape[1]
    expected_shape = (config.shape["vocabulary"], config.shape["width"])
    if (row_count, hidden_size) != expected_shape:
        raise ModelError(
            f"{directory}: the embeddings have shape {(row_count, hidden_size)},"
            f" but tagger.json expects {expected_shape}"
        )
    encoder.embeddings([row_count - 1])  # words.npy must have a row for each scale.
    path = directory / "tokenizer.json"
    token_count = encoder.tokenizer.get_vocabulary_size()
    if not 0 <= row_count - token_count < _MAX_PADDING_ROWS:
        raise ModelError(f"{path}: has {token_count} tokens, but there are {row_count} embeddings")
    if (
        row_count >= _MIN_PRETRAINED_VOCABULARY
        and _compute_similarity_margin(encoder) < _MIN_SIMILARITY_MARGIN
    ):
        raise ModelError(f"{path}: from another model: its token ids do not match the embeddings")


def _compute_similarity_margin(encoder: Encoder) -> float:
    """Return the mean cosine similarity of related words, minus that of unrelated words.

    It is near 0 where the tokenizer's ids select the wrong rows.
    """
    first, second = (
        encoder.embeddings([encoder.tokenizer.split_token(word, True)[0] for word in words])
        for words in zip(*_RELATED_WORDS, strict=True)
    )
    norms = np.outer(np.linalg.norm(first, axis=1), np.linalg.norm(second, axis=1))
    similarities = first @ second.T / norms
    is_related = np.eye(len(_RELATED_WORDS), dtype=bool)
    return float(similarities[is_related].mean() - similarities[~is_related].mean())


def _verify_heads(directory: Path, tagger: TaggerModel) -> None:
    """Run one token through every block and head, which fails if their dimensions differ."""
    (encoder_output,) = tagger.encoder.encode_sentences([("a",)])
    assert encoder_output
    token_states, gap_states = encoder_output.token_states, encoder_output.gap_states
    for name, head, states, expected_size in (
        ("token-tags", tagger.token_head, token_states, len(tagger.config.token_tags)),
        ("gap-tags", tagger.gap_head, gap_states, len(tagger.config.gap_tags)),
        ("blank", OnnxSession(directory / "blank.onnx"), token_states, token_states.shape[1]),
    ):
        if (size := head(states=states[:1])[0].shape[1]) != expected_size:
            raise ModelError(
                f"{directory / name}.onnx: has {size} outputs, but tagger.json expects"
                f" {expected_size}"
            )
