"""Training the student on soft labels, while it is pruned to its final size."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch

from emendo.runtime.errors import InputError
from emendo.training.tagger.distillation.config import DistillationConfig
from emendo.training.tagger.distillation.labelling import STUDENT_WEIGHTS, LabelledData
from emendo.training.tagger.distillation.run import DistillationRun
from emendo.training.tagger.losses import compute_loss
from emendo.training.tagger.network import Network
from emendo.training.tagger.pretrained import find_pretrained, read_encoder_config
from emendo.training.tagger.pruning import prune_network
from emendo.training.tagger.trainer import (
    Batch,
    Schedule,
)

# The fractions of the student's time before pruning, and between its first and last pruning.
_UNPRUNED_FRACTION, _PRUNING_FRACTION = 0.16, 0.2
_IMPORTANCE_BATCH_COUNT = 32


class StudentStage(NamedTuple):
    head_count: int
    intermediate_size: int
    time_fraction: float


def plan_student_stages(config: DistillationConfig) -> list[StudentStage]:
    """Return the stages from the pretrained size to the final one, with one head fewer in each."""
    encoder = read_encoder_config(find_pretrained(config.student_encoder))
    head_count, max_hidden_size = encoder["num_attention_heads"], encoder["hidden_size"]
    head_size, max_intermediate_size = max_hidden_size // head_count, encoder["intermediate_size"]
    if config.hidden_size not in range(head_size, max_hidden_size + 1, head_size):
        raise InputError(
            f"hidden_size must be a multiple of {head_size} up to {max_hidden_size}"
            f" for {config.student_encoder}, got {config.hidden_size}"
        )
    if not 0 < config.intermediate_size <= max_intermediate_size:
        raise InputError(
            f"intermediate_size must be in [1, {max_intermediate_size}]"
            f" for {config.student_encoder}, got {config.intermediate_size}"
        )
    pruning_count = head_count - config.hidden_size // head_size
    stages = []
    if pruning_count or config.intermediate_size < max_intermediate_size:
        stages.append(StudentStage(head_count, max_intermediate_size, _UNPRUNED_FRACTION))
    sizes = np.geomspace(max_intermediate_size, config.intermediate_size, pruning_count + 1)
    for index, size in enumerate(sizes[1:-1], 1):
        aligned_size = max(round(size / head_size) * head_size, config.intermediate_size)
        fraction = _PRUNING_FRACTION / (pruning_count - 1)
        stages.append(
            StudentStage(head_count - index, min(aligned_size, max_intermediate_size), fraction)
        )
    fraction = 1 - sum(stage.time_fraction for stage in stages)
    return [*stages, StudentStage(head_count - pruning_count, config.intermediate_size, fraction)]


def train_student(
    run: DistillationRun, stages: Sequence[StudentStage], labelled: LabelledData
) -> Network:
    """Prune the student to each stage's size, and train it for that stage's time."""
    student = run.load_encoder(run.config.student_encoder, "student")
    initial_size = student.config.hidden_size
    loss = partial(compute_loss, teacher_weight=1.0, compiled=True)
    for index, (head_count, intermediate_size, time_fraction) in enumerate(stages):
        is_last = index == len(stages) - 1
        get_batch = _build_mixture(labelled, int(is_last), run.scale_batch(160))
        if index:
            batches = map(get_batch, range(_IMPORTANCE_BATCH_COUNT))
            student = prune_network(
                student,
                batches,
                partial(loss, compiled=False),
                head_count=head_count,
                intermediate_size=intermediate_size,
            )
        student.words.requires_grad_()
        schedule = Schedule(
            learning_rate=2e-4 * (initial_size / student.config.hidden_size),
            seconds=run.config.student_seconds * time_fraction,
            warmup=0.015 if is_last else 0.12,
            decay=0.85 if is_last else 0,
            head_factor=3,
        )
        name = f"student-{student.config.hidden_size}x{intermediate_size}"
        run.run_stage(name, student, get_batch, loss, schedule)
    return student


def _build_mixture(labelled: LabelledData, phase: int, batch_size: int) -> Callable[[int], Batch]:
    """Return a function that draws each batch from the data sets, by their weights."""
    weights = np.cumsum([STUDENT_WEIGHTS[key][phase] for key in labelled])
    counts = np.diff(np.round(weights / weights[-1] * batch_size), prepend=0).astype(int).tolist()

    def draw_batch(step: int) -> Batch:
        samples = []
        for (rows, labels), count in zip(labelled.values(), counts, strict=True):
            indices = torch.randint(len(rows), (count,), device=rows.device)
            samples.append((rows[indices], labels[indices]))
        return [torch.cat(column) for column in zip(*samples, strict=True)]

    return draw_batch
