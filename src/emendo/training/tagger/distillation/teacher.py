"""Training the teacher: on synthetic errors, then as the average of several fine-tuning runs."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle

import torch
from torch import Tensor

from emendo.training.checkpoints import save_tensors
from emendo.training.synthetic.generator import Profile
from emendo.training.tagger.distillation.chunks import (
    CorpusView,
)
from emendo.training.tagger.distillation.data_sets import (
    Source,
    load_rows,
)
from emendo.training.tagger.distillation.run import DistillationRun
from emendo.training.tagger.losses import compute_loss
from emendo.training.tagger.network import Network
from emendo.training.tagger.trainer import (
    Batch,
    Schedule,
    build_epoch_batches,
    load_stage,
)

# Each fine-tuning run of the teacher: its learning rate, each epoch's view of the training
# corpus, the corpus of its last epoch, and that epoch's rows of native text per row of the corpus.
_FINE_TUNING_RUNS: tuple[tuple[float, tuple[CorpusView, ...], str, float], ...] = (
    (2e-5, ("errors",), "tune", 0.8),
    (3e-5, ("errors", "partial"), "tune", 1.0),
    (2e-5, ("partial", "errors"), "tune", 0.6),
    (3e-5, ("partial",), "train", 0.6),
)
_SHUFFLED_CHUNK_COUNT = 4


def train_teacher(run: DistillationRun) -> Network:
    """Train on synthetic errors, fine-tune several times, and return the runs' average."""
    teacher = run.load_encoder(run.config.teacher_encoder, "teacher")
    teacher_path = run.work_directory / "teacher.safetensors"
    if load_stage(teacher, teacher_path):
        return teacher
    batches = _iterate_synthetic_batches(run, run.scale_batch(128))
    schedule = Schedule(learning_rate=6e-5, seconds=run.config.teacher_seconds, head_factor=10)
    loss = partial(compute_loss, compiled=True)
    run.run_stage("teacher-synthetic", teacher, lambda _: next(batches), loss, schedule)
    start = {name: tensor.clone() for name, tensor in teacher.state_dict().items()}
    total = {name: torch.zeros_like(tensor) for name, tensor in start.items()}
    native, fluent, synthetic = (
        load_rows(run.data_sets[Source.EDITED, profile][:12], run.device)
        for profile in (Profile.NATIVE, Profile.FLUENT, Profile.LEARNER)
    )
    for index, (learning_rate, views, last_corpus, native_ratio) in enumerate(_FINE_TUNING_RUNS):
        epochs = []
        for rows in [run.get_corpus("train", view) for view in views]:
            extras = ((synthetic, 0.15), (native, 0.15), (fluent, 0.05))
            epochs.append(_add_sampled_rows(rows, extras))
        extras = ((synthetic, 0.04), (native, native_ratio), (fluent, 0.15))
        epochs.append(_add_sampled_rows(run.get_corpus(last_corpus, "all"), extras))
        teacher.load_state_dict(start)
        run.run_epochs(f"teacher-{index + 1}", teacher, epochs, learning_rate, compiled=True)
        for name, tensor in teacher.state_dict().items():
            total[name] += tensor / len(_FINE_TUNING_RUNS)
    teacher.load_state_dict(total)
    save_tensors(total, teacher_path)
    run.report_scores("teacher", teacher)
    return teacher


def _iterate_synthetic_batches(run: DistillationRun, batch_size: int) -> Iterator[Batch]:
    """Yield batches from a few chunks at a time, so that training need not wait for all."""
    edited = run.data_sets[Source.EDITED, Profile.LEARNER]
    groups = [
        edited[start : start + _SHUFFLED_CHUNK_COUNT]
        for start in range(0, len(edited), _SHUFFLED_CHUNK_COUNT)
    ]
    extras = zip(
        *(
            cycle(run.data_sets[Source.EDITED, profile])
            for profile in (Profile.NATIVE, Profile.FLUENT)
        ),
        strict=False,
    )
    for seed, (group, extra) in enumerate(zip(cycle(groups), extras, strict=False)):
        rows = load_rows([*group, *extra], run.device)
        if len(rows) < batch_size:  # Every batch must have the same shape.
            rows = rows.repeat(batch_size, 1, 1)
        get_batch, step_count = build_epoch_batches([[rows]], batch_size, seed)
        yield from map(get_batch, range(step_count))


def _add_sampled_rows(rows: Tensor, extras: Sequence[tuple[Tensor, float]]) -> Tensor:
    """Return `rows` with a sample of each of `extras`, sized as a fraction of `rows`."""
    samples = (
        extra[torch.randperm(len(extra))[: int(len(rows) * ratio)]] for extra, ratio in extras
    )
    return torch.cat([rows, *samples])
