"""Saves and loads training checkpoints as safetensors files, so that training can resume."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from emendo.documents.text_files import read_bytes
from emendo.runtime.atomic import replace_atomically


def compute_digest(items: Iterable[object]) -> str:
    """Return a short hash of `items`. A `Path` is hashed by its file's contents."""
    hasher = hashlib.sha256()
    for item in items:
        hasher.update(read_bytes(item) if isinstance(item, Path) else repr(item).encode())
    return hasher.hexdigest()[:12]


def save_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    """Write `tensors` to `path` atomically."""
    path.parent.mkdir(parents=True, exist_ok=True)
    copies = {name: tensor.detach().cpu().clone() for name, tensor in tensors.items()}
    with replace_atomically(path) as temporary_path:
        save_file(copies, temporary_path)


def save_checkpoint(
    path: Path, network: nn.Module, optimizer: torch.optim.Optimizer, state: Sequence[float]
) -> None:
    """Save the network, the optimizer and `state`, the values that the loop needs to resume."""
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
    save_tensors(tensors | {"loop/state": torch.tensor(state, dtype=torch.float64)}, path)


def load_checkpoint(
    path: Path, network: nn.Module, optimizer: torch.optim.Optimizer
) -> list[float]:
    groups: dict[str, dict[str, Tensor]] = {}
    for key, tensor in load_file(path).items():
        group_name, name = key.split("/")
        groups.setdefault(group_name, {})[name] = tensor
    network.load_state_dict(groups.pop("network"))
    state: list[float] = groups.pop("loop")["state"].tolist()
    moments = {int(index): group for index, group in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return state
