"""One resumable stage of gradient descent. On a GPU, each step replays one CUDA graph."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from safetensors.torch import load_file
from torch import Tensor

from emendo.runtime.progress import ProgressCallback
from emendo.training.checkpoints import load_checkpoint, save_checkpoint, save_tensors
from emendo.training.tagger.network import Network

type Batch = Sequence[Tensor]
type LossFunction = Callable[..., Tensor]
"""Takes the network and a batch's tensors."""

CHECKPOINT_SECONDS = {"cpu": 180, "cuda": 900}
_PRETRAINED_PREFIXES = ("words.", "layers.", "norm.", "word_query.")
_EAGER_STEPS = 2


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """A stage lasts for `step_count` steps or, if that is 0, for `seconds`.

    The learning rate rises over the fraction `warmup`, and falls to 0 over the last fraction
    `decay`. New heads learn `head_factor` times as fast as pretrained parameters.
    """

    learning_rate: float
    step_count: int = 0
    seconds: float = 0
    warmup: float = 0.04
    decay: float = 0.96
    head_factor: float = 8

    def get_learning_rate(self, fraction: float) -> float:
        remaining = (1 - fraction) / self.decay if self.decay else 1
        return self.learning_rate * min(fraction / self.warmup, remaining, 1)


class Optimizer:
    """AdamW with gradient clipping. Every batch must have the same shapes."""

    def __init__(self, network: Network, compute_loss: LossFunction, head_factor: float) -> None:
        self._network, self._compute_loss = network, compute_loss
        self._factors = (1, head_factor)
        self._device = network.words.weight.device
        trained = {name: value for name, value in network.named_parameters() if value.requires_grad}
        self._parameters = list(trained.values())
        groups = [
            {
                "params": [
                    parameter
                    for name, parameter in trained.items()
                    if name.startswith(_PRETRAINED_PREFIXES) == is_pretrained
                ],
                "lr": torch.zeros((), device=self._device),
            }
            for is_pretrained in (True, False)
        ]
        is_cuda = self._device.type == "cuda"
        self.adamw = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True, capturable=is_cuda)
        self._inputs: list[Tensor] = []
        self._graph: torch.cuda.CUDAGraph | None = None
        self._step_count = 0
        self._loss = torch.zeros(())

    def run_step(self, batch: Batch, learning_rate: float) -> Tensor:
        """Return the batch's loss, which the next step may overwrite."""
        for group, factor in zip(self.adamw.param_groups, self._factors, strict=True):
            group["lr"].fill_(learning_rate * factor)
        self._inputs = self._inputs or [tensor.clone() for tensor in batch]
        for static, tensor in zip(self._inputs, batch, strict=True):
            static.copy_(tensor)
        self._step_count += 1
        if self._device.type != "cuda":
            self._update_parameters()
        elif self._step_count <= _EAGER_STEPS:  # A capture needs earlier steps on a side stream.
            torch.cuda.synchronize()
            with torch.cuda.stream(torch.cuda.Stream()):  # type: ignore[no-untyped-call]
                self._update_parameters()
            torch.cuda.synchronize()
        else:
            if self._graph is None:
                self.adamw.zero_grad()
                self._graph = torch.cuda.CUDAGraph()
                with torch.cuda.graph(self._graph):
                    self._update_parameters()
            self._graph.replay()
        return self._loss

    def _update_parameters(self) -> None:
        self.adamw.zero_grad()
        loss = self._compute_loss(self._network, *self._inputs)
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True)
        self.adamw.step()
        self._loss = loss.detach()


def train_stage(
    network: Network,
    get_batch: Callable[[int], Batch],
    compute_loss: LossFunction,
    schedule: Schedule,
    *,
    output_path: Path,
    task: str,
    progress: ProgressCallback,
) -> None:
    """Train `network` in place and save it to `output_path`. `get_batch` takes the step's index."""
    optimizer = Optimizer(network, compute_loss, schedule.head_factor)
    checkpoint_path, step, elapsed = output_path.with_suffix(".checkpoint"), 0, 0.0
    if checkpoint_path.exists():
        steps_done, elapsed = load_checkpoint(checkpoint_path, network, optimizer.adamw)
        step = int(steps_done)
    saved_at, first_step = time.monotonic(), step
    losses: deque[float] = deque(maxlen=50)
    total = schedule.step_count or schedule.seconds
    while (position := step + 0.5 if schedule.step_count else elapsed) < total:
        started_at = time.monotonic()
        torch.default_generator.manual_seed(step)
        loss = optimizer.run_step(get_batch(step), schedule.get_learning_rate(position / total))
        losses.append(loss.item())
        if not loss.is_cuda or step > first_step + _EAGER_STEPS:  # Exclude compilation time.
            elapsed += time.monotonic() - started_at
        step += 1
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS[loss.device.type]:
            save_checkpoint(checkpoint_path, network, optimizer.adamw, [step, elapsed])
            saved_at = time.monotonic()
        done = step if schedule.step_count else int(elapsed)
        progress(task, done, int(total), f"step {step}, loss {fmean(losses):.4f}")
    network.zero_grad()
    save_tensors(network.state_dict(), output_path)
    checkpoint_path.unlink(missing_ok=True)


def load_stage(network: Network, path: Path) -> bool:
    """Load a finished stage's weights into `network`, and return whether there were any."""
    if path.exists():
        network.load_state_dict(load_file(path))
    return path.exists()


def build_epoch_batches(
    epochs: Sequence[Batch], batch_size: int, seed: int
) -> tuple[Callable[[int], Batch], int]:
    """Return a function from a step to its batch, and the step count. Each epoch is shuffled."""
    generator = torch.Generator().manual_seed(seed)
    orders = [torch.randperm(len(epoch[0]), generator=generator) for epoch in epochs]
    columns = [
        torch.cat([tensor[order] for tensor, order in zip(column, orders, strict=True)])
        for column in zip(*epochs, strict=True)
    ]
    row_count = len(columns[0])
    # An epoch smaller than a batch is a batch of its own.
    offsets = torch.arange(min(batch_size, *map(len, orders)), device=columns[0].device)

    def get_batch(step: int) -> Batch:
        return [column[(step * len(offsets) + offsets) % row_count] for column in columns]

    return get_batch, math.ceil(row_count / len(offsets))
