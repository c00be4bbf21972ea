"""Fits the early-exit heads to the suggestions that the whole tagger makes. No label is needed.

Training teaches each head the detection probability, which is also high for an optional comma.
A head that predicts only the suggestions that are shown lets more correct sentences exit.
"""

import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from emendo.lexicon.lexicon import Lexicon
from emendo.models.directory import TAGGER_DIRECTORY, replace_component
from emendo.models.tagger.model import TaggerConfig
from emendo.pipeline.model import Model
from emendo.pipeline.proposers.scoring import SentenceScorer, cache_encoder_outputs
from emendo.pipeline.proposers.tagger import (
    MIN_CALIBRATED_PROBABILITY,
    TaggingResult,
    build_single_pass_tagger,
)
from emendo.pipeline.rankers.calibration import IDENTITY_WEIGHTS, EditCalibrator, FeatureExtractor
from emendo.runtime.batching import map_batches_with_progress
from emendo.runtime.errors import InputError
from emendo.runtime.onnx_session import FloatArray
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.text.tokens import Sentence
from emendo.training.exclusion import read_excluded_hashes, sample_included_sentences
from emendo.training.graphs import read_weights, replace_weights
from emendo.training.synthetic.fluent import add_contractions, build_fluent_errors
from emendo.training.tagger.export import get_stored_name

_LEARNER_FRACTION = 0.25
_CLEAN_FRACTION = 0.35  # Of the edited sentences.
_MAX_CORRUPTION_ATTEMPTS = 8
# The target is a soft step at the threshold for showing, mixed with the raw error probability.
_STEP_SLOPE, _RAW_WEIGHT, _RAW_SHARPNESS = 25, 0.15, 3
# Most tokens are clearly correct, so each epoch has a weighted sample of them.
_EASY_TARGET, _EASY_SAMPLE_RATE = 0.001, 0.25
_EPOCHS, _BATCH_TOKENS, _LEARNING_RATE, _WEIGHT_DECAY = 2, 512, 5e-4, 0.1
_WARMUP_STEPS = 30
_STATISTICS_SAMPLE_SIZE = 5000
_PARAMETER_NAMES = ("dense.weight", "dense.bias", "output.weight", "output.bias")


class ExitExample(NamedTuple):
    """`states` has the shape (exits, 1 + tokens, hidden size), and `targets` one for each token."""

    states: Tensor
    targets: Tensor


def generate_exit_sentences(
    text: Sequence[Path],
    learner_text: Sequence[Path],
    exclude: Sequence[str],
    token_count: int,
    lexicon: Lexicon,
) -> list[Sentence]:
    """Return learners' sentences, and edited ones with and without a fluent writer's errors."""
    rng, errors = random.Random(0), build_fluent_errors(lexicon, {})
    learner_count = int(token_count * _LEARNER_FRACTION) if learner_text else 0
    hashes = read_excluded_hashes(exclude)
    sentences = sample_included_sentences(learner_text, learner_count, hashes, rng)
    for edited in sample_included_sentences(text, token_count - learner_count, hashes, rng):
        target = add_contractions(edited, rng)
        attempt_count = 0 if rng.random() < _CLEAN_FRACTION else _MAX_CORRUPTION_ATTEMPTS
        sources = (errors.corrupt_sentence(target, rng, rate=1.0) for _ in range(attempt_count))
        sentences.append(next((source for source in sources if source != target), target))
    return sentences


def train_exit_heads(
    model_directory: Path,
    sentences: Sequence[Sentence],
    *,
    progress: ProgressCallback = ignore_progress,
) -> int:
    """Rewrite the heads, remove their thresholds, and return the number of training tokens."""
    model = Model(model_directory, tagger_overrides={"exit_thresholds": []})
    examples = _build_examples(model, sentences, progress)
    del model  # Windows can't move a file that is mapped into memory.
    if not examples:
        raise InputError("the tagger has no early exit, or --text has no sentence that can use one")
    progress("Early exits: fitting")
    write_exit_heads(model_directory, examples)
    return sum(len(example.targets) for example in examples)


def write_exit_heads(model_directory: Path, examples: Sequence[ExitExample]) -> None:
    with replace_component(model_directory, TAGGER_DIRECTORY) as directory:
        shutil.copytree(model_directory / TAGGER_DIRECTORY, directory)
        config, exit_index = TaggerConfig.read(directory), 0
        for depth in config.block_depths:
            path = directory / f"block-{depth}.onnx"
            names = [get_stored_name(f"exits.{depth}.{name}") for name in _PARAMETER_NAMES]
            stored = read_weights(path)
            if names[0] in stored:
                parameters = _fit_head([stored[name] for name in names], examples, exit_index)
                replace_weights(path, dict(zip(names, parameters, strict=True)))
                exit_index += 1
        replace(config, exit_thresholds=[]).write(directory)


def _build_examples(
    model: Model, sentences: Sequence[Sentence], progress: ProgressCallback
) -> list[ExitExample]:
    scorer, config = SentenceScorer(model.tagger, MIN_CALIBRATED_PROBABILITY), model.tagger.config
    tagger = build_single_pass_tagger(scorer, MIN_CALIBRATED_PROBABILITY)
    weights = config.calibrator_weights or IDENTITY_WEIGHTS
    calibrator = EditCalibrator(FeatureExtractor(model.lexicon), weights)

    def build_batch(batch: Sequence[Sentence]) -> list[ExitExample | None]:
        traces = dict(zip(batch, model.tagger.encoder.trace_exits(batch), strict=True))
        usable = {sentence: trace for sentence, trace in traces.items() if trace and trace.states}
        with cache_encoder_outputs((sentence, trace.output) for sentence, trace in usable.items()):
            examples = {
                result.sentence: ExitExample(
                    torch.from_numpy(np.stack(usable[result.sentence].states)).half(),
                    _compute_targets(result, calibrator(result), config.show_confidence),
                )
                for result in filter(None, tagger.tag_sentences(list(usable)))
            }
        return [examples.get(sentence) for sentence in batch]

    examples = map_batches_with_progress(build_batch, sentences, "Early exits: encoding", progress)
    return [example for example in examples if example]


def _compute_targets(
    result: TaggingResult, confidences: Sequence[float], threshold: float
) -> Tensor:
    """An insertion belongs to the token after it, or else to the last token."""
    gaps = torch.tensor(result.before.gap_error_probabilities)
    raw = torch.tensor(result.before.token_error_probabilities).maximum(gaps[:-1])
    raw[-1] = max(raw[-1], gaps[-1])
    show_probabilities = torch.zeros(len(raw))
    for edit, confidence in zip(result.edits, confidences, strict=True):
        step = torch.tensor(_STEP_SLOPE * (confidence - threshold)).sigmoid()
        index = min(edit.start, len(raw) - 1)
        show_probabilities[index] = max(show_probabilities[index], step)
    return show_probabilities.lerp((_RAW_SHARPNESS * raw.logit(1e-4)).sigmoid(), _RAW_WEIGHT)


def _fit_head(
    initial: Sequence[FloatArray], examples: Sequence[ExitExample], exit_index: int
) -> list[FloatArray]:
    """Return the head's parameters. They are optimised in terms of standardised inputs."""
    torch.manual_seed(0)
    states = torch.cat([example.states[exit_index] for example in examples])
    targets = torch.cat([example.targets for example in examples])
    lengths = torch.tensor([len(example.targets) for example in examples])
    previous_rows = torch.arange(len(targets)) + torch.repeat_interleave(lengths)

    def get_inputs(indices: Tensor) -> Tensor:
        rows = previous_rows[indices]
        return torch.cat([states[rows], states[rows + 1]], 1).float()

    sample = get_inputs(torch.randperm(len(targets))[:_STATISTICS_SAMPLE_SIZE])
    mean, deviation = sample.mean(0), sample.std(0, correction=0) + 1e-3
    weight, bias, output_weight, output_bias = map(torch.tensor, initial)
    weight, bias = weight * deviation, bias + weight @ mean
    parameters = [x.requires_grad_() for x in (weight, bias, output_weight, output_bias)]
    optimizer = torch.optim.AdamW(parameters, weight_decay=_WEIGHT_DECAY)
    sample_rates = torch.where(targets > _EASY_TARGET, 1.0, _EASY_SAMPLE_RATE)
    batches = list(_sample_batches(sample_rates))
    for step, indices in enumerate(batches):
        schedule = min((step + 1) / _WARMUP_STEPS, 1 - step / len(batches))
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * schedule
        hidden = F.gelu(F.linear((get_inputs(indices) - mean) / deviation, weight, bias))
        logits = F.linear(hidden, output_weight, output_bias)[:, 0]
        optimizer.zero_grad()
        F.binary_cross_entropy_with_logits(  # type: ignore[no-untyped-call]
            logits, targets[indices], 1 / sample_rates[indices]
        ).backward()
        optimizer.step()
    weight = weight / deviation
    fitted = weight, bias - weight @ mean, output_weight, output_bias
    return [parameter.detach().numpy() for parameter in fitted]


def _sample_batches(sample_rates: Tensor) -> Iterator[Tensor]:
    for _ in range(_EPOCHS):
        indices = (torch.rand(len(sample_rates)) < sample_rates).nonzero()[:, 0]
        yield from torch.split(indices[torch.randperm(len(indices))], _BATCH_TOKENS)
