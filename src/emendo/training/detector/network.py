"""The detector of Yannakoudakis et al. 2017, section 4, as a torch module and as ONNX graphs."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from emendo.models.directory import write_json
from emendo.models.lstm import Vocabulary
from emendo.runtime.onnx_session import FloatArray
from emendo.training.graphs import GraphBuilder

TOKEN_SIZE = 300
_CHARACTER_SIZE = 50
_HIDDEN_SIZE = 200
_GAMMA = 0.1
# The paper does not specify these values.
_CHARACTER_HIDDEN_SIZE = 100
_BOTTLENECK_SIZE = 50
_LM_VOCABULARY_SIZE = 5000
_DROPOUT = 0.5

_SPELLING_GROUP_COUNT = 4


class Bidirectional(nn.Module):
    """A bidirectional LSTM over padded rows. On a CPU, reversing rows is faster than packing."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.behind = nn.LSTM(input_size, hidden_size, batch_first=True)

    def forward(self, x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        rows = torch.arange(len(x), device=x.device)[:, None]
        reversed_indices = (
            lengths[:, None] - 1 - torch.arange(x.shape[1], device=x.device)
        ) % x.shape[1]
        return self.ahead(x)[0], self.behind(x[rows, reversed_indices])[0][rows, reversed_indices]


class LstmNetwork(nn.Module):
    """With `is_plain`, this is the paper's baseline: no character LSTM or language-model loss."""

    def __init__(self, vocabulary: Vocabulary, *, is_plain: bool) -> None:
        super().__init__()
        self.is_plain = is_plain
        self.words = nn.Embedding(len(vocabulary.words) + 1, TOKEN_SIZE)
        self.characters = nn.Embedding(len(vocabulary.characters) + 1, _CHARACTER_SIZE)
        self.speller = Bidirectional(_CHARACTER_SIZE, _CHARACTER_HIDDEN_SIZE)
        self.spelled = nn.Linear(2 * _CHARACTER_HIDDEN_SIZE, TOKEN_SIZE)
        self.gate_in = nn.Linear(2 * TOKEN_SIZE, TOKEN_SIZE)
        self.gate_out = nn.Linear(TOKEN_SIZE, TOKEN_SIZE)
        self.context = Bidirectional(TOKEN_SIZE, _HIDDEN_SIZE)
        self.narrow = nn.Linear(2 * _HIDDEN_SIZE, _BOTTLENECK_SIZE)
        self.output = nn.Linear(_BOTTLENECK_SIZE, 2)
        self.predictors = nn.ModuleList(
            nn.Sequential(
                nn.Linear(_HIDDEN_SIZE, _BOTTLENECK_SIZE),  # equations 8 and 9
                nn.Tanh(),
                nn.Linear(_BOTTLENECK_SIZE, _LM_VOCABULARY_SIZE),  # equations 10 and 11
            )
            for _ in range(2)
        )

    def forward(
        self,
        words: Tensor,
        spellings: Tensor,
        spelling_lengths: Tensor,
        rows: Tensor,
        lengths: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Return the label logits and the weighted language-model loss.

        `words`, `spellings` and `spelling_lengths` describe the batch's distinct tokens, and `rows`
        contains indices into them.
        """
        x = self.words(words)
        if not self.is_plain:
            m = self.spelled(self._encode_spellings(spellings, spelling_lengths)).tanh()
            z = self.gate_out(self.gate_in(torch.cat([x, m], -1)).tanh()).sigmoid()  # equation 6
            x = z * x + (1 - z) * m  # equation 7
        states = self.context(F.dropout(F.embedding(rows, x), _DROPOUT, self.training), lengths)
        forward_states, backward_states = (
            F.dropout(state, _DROPOUT, self.training) for state in states
        )
        logits = self.output(
            self.narrow(torch.cat([forward_states, backward_states], -1)).tanh()
        )  # 3, 4 and 5
        loss = torch.zeros((), device=rows.device)
        if self.training and not self.is_plain:
            targets = words.where(words < _LM_VOCABULARY_SIZE, 0)[rows]
            pairs = torch.arange(1, rows.shape[1], device=rows.device) < lengths[:, None]
            for predictor, state, neighbour in zip(
                self.predictors,
                (forward_states[:, :-1], backward_states[:, 1:]),
                (targets[:, 1:], targets[:, :-1]),
                strict=True,
            ):
                losses = F.cross_entropy(
                    predictor(state).flatten(0, 1), neighbour.flatten(), reduction="none"
                )
                loss = loss + losses[pairs.flatten()].sum()
        return logits, _GAMMA * loss  # equation 12

    def _encode_spellings(self, spellings: Tensor, lengths: Tensor) -> Tensor:
        """Return the character LSTM's final states. Grouping tokens by length reduces padding."""
        order = lengths.argsort()
        final_states = []
        for indices in order.chunk(_SPELLING_GROUP_COUNT):
            group_lengths = lengths[indices]
            forward_states, backward_states = self.speller(
                self.characters(spellings[indices, : int(group_lengths[-1])]), group_lengths
            )
            last_states = forward_states[torch.arange(len(indices)), group_lengths - 1]
            final_states.append(torch.cat([last_states, backward_states[:, 0]], -1))
        return torch.cat(final_states)[order.argsort()]


def export_lstm(network: LstmNetwork, vocabulary: Vocabulary, output_directory: Path) -> None:
    weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    output_directory.mkdir(parents=True, exist_ok=True)
    write_json(
        output_directory / "vocabulary.json",
        {"words": vocabulary.words, "characters": vocabulary.characters},
    )

    graph = GraphBuilder(weights)
    x = graph.add_op("Gather", graph.add_weight("words.weight"), "word")
    if not network.is_plain:
        spelling = graph.add_op("Gather", graph.add_weight("characters.weight"), "spelling")
        m = graph.add_op(
            "Tanh", graph.add_dense(_add_lstm(graph, weights, spelling, "speller")[1], "spelled")
        )
        z = graph.add_op("Tanh", graph.add_dense(graph.add_op("Concat", x, m, axis=1), "gate_in"))
        z = graph.add_op("Sigmoid", graph.add_dense(z, "gate_out"))
        x = graph.add_op("Add", m, graph.add_op("Mul", z, graph.add_op("Sub", x, m)))
    graph.save_graph(
        output_directory / "token.onnx", {"word": [1], "spelling": ["characters"]}, [x]
    )

    graph = GraphBuilder(weights)
    x = graph.add_op(
        "Tanh", graph.add_dense(_add_lstm(graph, weights, "x", "context")[0], "narrow")
    )
    error_probabilities = graph.add_op(
        "Gather",
        graph.add_op("Softmax", graph.add_dense(x, "output")),
        graph.add_constant(1),
        axis=1,
    )
    graph.save_graph(
        output_directory / "sentence.onnx", {"x": ["tokens", TOKEN_SIZE]}, [error_probabilities]
    )


def _add_lstm(graph: GraphBuilder, weights: dict[str, FloatArray], x: str, name: str) -> list[str]:
    """Add a bidirectional LSTM, and return the names of its per-step and final states."""

    def add_stacked_weights(*parameter_names: str) -> str:
        # torch orders the gates as input, forget, cell, output, and ONNX as i, o, f, c.
        directions = [
            np.concatenate(
                [
                    np.split(weights[f"{name}.{direction}.{parameter_name}_l0"], 4)[gate]
                    for parameter_name in parameter_names
                    for gate in (0, 3, 1, 2)
                ]
            )
            for direction in ("ahead", "behind")
        ]
        return graph.add_constant(np.stack(directions))

    size = weights[f"{name}.ahead.weight_hh_l0"].shape[1]
    inputs = (
        graph.add_op("Unsqueeze", x, graph.add_constant([1])),
        add_stacked_weights("weight_ih"),
        add_stacked_weights("weight_hh"),
    )
    outputs = graph.add_op_with_outputs(
        2,
        "LSTM",
        *inputs,
        add_stacked_weights("bias_ih", "bias_hh"),
        direction="bidirectional",
        hidden_size=size,
    )
    return [
        graph.add_op("Reshape", output, graph.add_constant([-1, 2 * size])) for output in outputs
    ]
