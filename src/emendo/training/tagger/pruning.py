"""Structured pruning of attention heads, hidden channels and feed-forward neurons."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import torch
from torch import Tensor

from emendo.training.tagger.network import Network
from emendo.training.tagger.trainer import Batch, LossFunction

_OUTLIER_FRACTION = 0.02


def prune_network(
    network: Network,
    batches: Iterable[Batch],
    compute_loss: LossFunction,
    *,
    head_count: int,
    intermediate_size: int,
) -> Network:
    """Return a network with its most important units. The size of a head does not change."""
    config, weights = network.config, network.state_dict()
    head_size = config.hidden_size // config.head_count
    pruned_config = replace(
        config,
        head_count=head_count,
        hidden_size=head_count * head_size,
        intermediate_size=intermediate_size,
    )
    importance = _measure_importance(network, batches, compute_loss)
    # Outlier channels dominate each LayerNorm's variance, which a gate on its output misses.
    gains = [weights[f"{name}.weight"] for name in _list_norm_names(network)]
    deviation = torch.stack([(gain / gain.median() - 1).abs() for gain in gains]).mean(0)
    outliers = deviation.topk(int(config.hidden_size * _OUTLIER_FRACTION)).indices
    hidden_importance = importance["hidden"].index_fill(0, outliers, torch.inf)
    hidden = _select_units(hidden_importance, pruned_config.hidden_size)
    pair = torch.cat([hidden, hidden + config.hidden_size])
    # The indices to keep on each axis of a module's weight. None keeps all.
    axes: dict[str, tuple[Tensor | None, ...]] = {
        **dict.fromkeys(["words", "positions", "unknown"], (None, hidden)),
        **dict.fromkeys(["token_error", "token_tags", "gap_tags"], (None, hidden)),
        **dict.fromkeys(["gap_error", "detection"], (None, pair)),
        **dict.fromkeys(["token_query.dense", "word_query.dense"], (hidden, hidden)),
        "gap_query.dense": (hidden, pair),
        **{f"exits.{depth}.dense": (None, pair) for depth in network.exits},
    }
    for index in range(config.layer_count):
        layer = f"layers.{index}"
        heads = _select_units(importance[f"{layer}.heads"], pruned_config.head_count)
        channels = (heads[:, None] * head_size + torch.arange(head_size).to(heads)).flatten()
        neurons = _select_units(importance[f"{layer}.neurons"], intermediate_size)
        qkv = torch.cat([channels + projection * config.hidden_size for projection in range(3)])
        axes |= {f"{layer}.qkv": (qkv, hidden), f"{layer}.attention_output": (hidden, channels)}
        axes |= {f"{layer}.ffn_input": (neurons, hidden), f"{layer}.ffn_output": (hidden, neurons)}
    for name, tensor in weights.items():
        module = name.rpartition(".")[0]
        kept = (hidden,) if module.endswith("norm") else axes.get(module, ())
        for axis, indices in enumerate(kept[: tensor.ndim]):
            weights[name] = (
                weights[name] if indices is None else weights[name].index_select(axis, indices)
            )
    return Network.from_weights(pruned_config, weights)


def _measure_importance(
    network: Network, batches: Iterable[Batch], compute_loss: LossFunction
) -> dict[str, Tensor]:
    """Return each unit's summed squared gradient of the loss by a virtual gate on that unit."""

    def get_gate_gradient(name: str) -> Tensor:
        parameter = network.get_parameter(name)
        assert parameter.grad is not None
        return parameter.detach() * parameter.grad

    scores: defaultdict[str, Tensor] = defaultdict(lambda: torch.zeros(()))
    for batch in batches:
        network.zero_grad()
        compute_loss(network, *batch).backward()  # type: ignore[no-untyped-call]
        for name in _list_norm_names(network):
            gradient = get_gate_gradient(f"{name}.weight") + get_gate_gradient(f"{name}.bias")
            scores["hidden"] = scores["hidden"] + gradient**2
        for layer in (f"layers.{index}" for index in range(network.config.layer_count)):
            channels = get_gate_gradient(f"{layer}.attention_output.weight").sum(0)
            heads = channels.view(network.config.head_count, -1).sum(1)
            neurons = get_gate_gradient(f"{layer}.ffn_output.weight").sum(0)
            scores[f"{layer}.heads"] = scores[f"{layer}.heads"] + heads**2
            scores[f"{layer}.neurons"] = scores[f"{layer}.neurons"] + neurons**2
    return scores


def _list_norm_names(network: Network) -> list[str]:
    return [name for name, _ in network.layers.named_modules(prefix="layers") if "norm" in name]


def _select_units(importance: Tensor, count: int) -> Tensor:
    return importance.topk(count).indices.sort().values
