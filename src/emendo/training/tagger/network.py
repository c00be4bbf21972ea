"""The tagger as a torch module: a BERT-style encoder over packed rows, and its heads.

`export.py` writes the same computation as ONNX graphs.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from emendo.training.devices import select_precision
from emendo.training.tagger.rows import Field

_EXIT_HIDDEN_SIZE = 64
_MASKED_LOGIT = -1e4
# A GPU's fast matrix kernels need each dimension to be a multiple of this.
_ALIGNMENT = 64


@dataclass(frozen=True, kw_only=True)
class NetworkConfig:
    vocabulary_size: int
    position_count: int
    hidden_size: int
    intermediate_size: int
    head_count: int
    layer_count: int
    epsilon: float
    token_tag_count: int
    gap_tag_count: int

    @property
    def exit_depths(self) -> list[int]:
        """The layer counts after which a new network has an early-exit head."""
        return [depth for depth in range(2, self.layer_count) if depth == 3 or depth % 2 == 0]


class NetworkOutput(NamedTuple):
    """The network's outputs, flattened over subwords. A token's are at its first subword.

    The columns of `logits` are: an error in the token, in the gap before it, and in either.
    """

    states: Tensor
    last_indices: Tensor
    previous_indices: Tensor
    logits: Tensor
    exit_logits: list[Tensor]

    def pool_tokens(self, indices: Tensor) -> Tensor:
        """Return the mean of each token's first and last subword."""
        last_states = self.states.index_select(0, self.last_indices[indices])
        return (self.states.index_select(0, indices) + last_states) / 2

    def pool_gaps(self, indices: Tensor) -> Tensor:
        """Return the tokens on both sides of each gap."""
        previous_tokens = self.pool_tokens(self.previous_indices[indices])
        return torch.cat([previous_tokens, self.pool_tokens(indices)], 1)


class Linear(nn.Linear):
    """Keeps float32 parameters, and computes in the precision of its input."""

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight.to(x.dtype), self.bias.to(x.dtype))


class LayerNorm(nn.LayerNorm):
    """Unlike autocast, leaves activations in bfloat16, which halves their memory traffic."""

    def forward(self, x: Tensor) -> Tensor:
        weight, bias = self.weight.to(x.dtype), self.bias.to(x.dtype)
        return F.layer_norm(x, self.normalized_shape, weight, bias, self.eps)


class Classifier(nn.Linear):
    """Returns float32 logits, padded with masked columns to a multiple of `_ALIGNMENT`."""

    def forward(self, x: Tensor) -> Tensor:
        return _compute_logits(x, self.weight, self.bias)


class Layer(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.head_count = config.head_count
        self.qkv = Linear(size, 3 * size)
        self.attention_output = Linear(size, size)
        self.attention_norm = LayerNorm(size, config.epsilon)
        self.ffn_input = Linear(size, config.intermediate_size)
        self.ffn_output = Linear(config.intermediate_size, size)
        self.ffn_norm = LayerNorm(size, config.epsilon)

    def forward(self, x: Tensor, attention_mask: Tensor, dropout: float) -> Tensor:
        projections = self.qkv(x).view(*x.shape[:2], 3, self.head_count, -1).unbind(2)
        query, key, value = (projection.transpose(1, 2) for projection in projections)
        attended = F.scaled_dot_product_attention(query, key, value, attention_mask)
        update = self.attention_output(attended.transpose(1, 2).reshape(x.shape))
        x = self.attention_norm(x + F.dropout(update, dropout, dropout > 0))
        update = self.ffn_output(F.gelu(self.ffn_input(x)))
        output: Tensor = self.ffn_norm(x + F.dropout(update, dropout, dropout > 0))
        return output


class HeadTransform(nn.Module):
    """The dense layer that BERT puts between its encoder and its vocabulary."""

    def __init__(self, input_size: int, config: NetworkConfig) -> None:
        super().__init__()
        self.dense = Linear(input_size, config.hidden_size)
        self.norm = LayerNorm(config.hidden_size, config.epsilon)

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.norm(F.gelu(self.dense(x)))
        return output


class EarlyExitHead(nn.Module):
    """Predicts the detection head's output from an intermediate layer."""

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.dense = Linear(2 * config.hidden_size, _EXIT_HIDDEN_SIZE)
        self.output = Linear(_EXIT_HIDDEN_SIZE, 1)


class Network(nn.Module):
    """P(tag) = P(error) x P(tag | error), so the tag heads run only where an error is likely."""

    def __init__(self, config: NetworkConfig, exit_depths: Iterable[int]) -> None:
        super().__init__()
        self.config = config
        size = config.hidden_size
        self.words = nn.Embedding(config.vocabulary_size, size).requires_grad_(False)
        self.positions = nn.Embedding(config.position_count, size).requires_grad_(False)
        self.unknown = nn.Embedding(2, size)
        self.norm = LayerNorm(size, config.epsilon)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.layer_count))
        self.exits = nn.ModuleDict({str(depth): EarlyExitHead(config) for depth in exit_depths})
        self.token_error = Linear(size, 1)
        self.gap_error = Linear(2 * size, 1)
        self.detection = Linear(2 * size, 1)
        self.token_query = HeadTransform(size, config)
        self.token_tags = Classifier(size, config.token_tag_count)
        self.gap_query = HeadTransform(2 * size, config)
        self.gap_tags = Classifier(size, config.gap_tag_count)
        self.word_query = HeadTransform(size, config)
        self.word_bias = nn.Embedding(config.vocabulary_size, 1).requires_grad_(False)

    @classmethod
    def from_weights(cls, config: NetworkConfig, weights: Mapping[str, Tensor]) -> Self:
        """Return a network that takes ownership of `weights`, on their device."""
        depths = sorted({int(name.split(".")[1]) for name in weights if name.startswith("exits.")})
        with torch.device("meta"):
            network = cls(config, depths)
        network.load_state_dict(weights, assign=True)
        return network

    def freeze_layers(self, count: int) -> None:
        """Keep the lowest layers constant, which saves two thirds of their time in training."""
        if count:
            for module in (self.unknown, self.norm, self.layers[:count]):
                module.requires_grad_(False)

    def forward(self, rows: Tensor, *, dropout: float = 0, compiled: bool = False) -> NetworkOutput:
        """`compiled` is faster on a GPU, after some seconds for each new shape of `rows`."""
        dtype, flat = select_precision(rows.device), rows.flatten(0, 1)
        indices = torch.arange(len(flat), device=rows.device)
        last_indices = indices + flat[:, Field.LAST_OFFSET]
        previous_indices = indices - flat[:, Field.PREVIOUS_OFFSET]

        def project_gaps(x: Tensor, weight: Tensor) -> Tensor:
            """Pooling is linear, and is cheaper after the projection than before it."""
            projected = F.linear(x.flatten(0, 1), torch.cat(weight.chunk(2, 1)).to(dtype)).float()
            left, right = ((projected + projected.index_select(0, last_indices)) / 2).chunk(2, 1)
            return left.index_select(0, previous_indices) + right

        sentence_ids = (rows[..., Field.POSITION] == 0).cumsum(1)
        is_visible = sentence_ids[:, None, :, None] == sentence_ids[:, None, None, :]
        attention_mask = torch.where(is_visible, 0.0, _MASKED_LOGIT).to(dtype)
        x = self.words(rows[..., Field.SUBWORD]) + self.positions(rows[..., Field.POSITION])
        known, unknown = self.unknown.weight
        x = self.norm(x + torch.where(rows[..., Field.UNKNOWN, None] > 0, unknown, known)).to(dtype)
        run_layer = _compile_layer() if compiled and rows.is_cuda else nn.Module.__call__
        exit_logits = []
        for depth, layer in enumerate(self.layers, 1):
            x = run_layer(layer, x, attention_mask, dropout)
            if str(depth) in self.exits:
                head = self.exits[str(depth)]
                hidden = project_gaps(x, head.get_parameter("dense.weight"))
                hidden = F.gelu(hidden + head.get_parameter("dense.bias"))
                exit_logits.append(head.get_submodule("output")(hidden)[:, 0])
        token_weight = F.pad(self.token_error.weight, (self.config.hidden_size, 0))
        weight = torch.cat([token_weight, self.gap_error.weight, self.detection.weight])
        bias = torch.cat([self.token_error.bias, self.gap_error.bias, self.detection.bias])
        logits = project_gaps(x, F.pad(weight, (0, 0, 0, 1)))[:, :3] + bias
        return NetworkOutput(x.flatten(0, 1), last_indices, previous_indices, logits, exit_logits)

    def predict_token_tags(self, output: NetworkOutput, indices: Tensor) -> Tensor:
        """Return log P(tag | error) for the tokens at `indices`."""
        return F.log_softmax(self.token_tags(self.token_query(output.pool_tokens(indices))), 1)

    def predict_gap_tags(self, output: NetworkOutput, indices: Tensor) -> Tensor:
        """Return log P(tag | error) for the gaps before the tokens at `indices`."""
        return F.log_softmax(self.gap_tags(self.gap_query(output.pool_gaps(indices))), 1)

    def predict_words(self, output: NetworkOutput, indices: Tensor) -> Tensor:
        """Return the logit of each subword as the start of the correct word at `indices`."""
        queries = self.word_query(output.pool_tokens(indices))
        return _compute_logits(queries, self.words.weight, self.word_bias.weight[:, 0])


def _compute_logits(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    padding = -len(weight) % _ALIGNMENT
    weight = F.pad(weight.to(x.dtype), (0, 0, 0, padding))
    return F.linear(x, weight, F.pad(bias, (0, padding), value=_MASKED_LOGIT).to(x.dtype)).float()


@cache
def _compile_layer() -> Callable[..., Tensor]:
    torch._dynamo.config.recompile_limit = 64  # Pruning gives each stage a shape of its own.
    return torch.compile(Layer.forward, dynamic=False)
