"""Exporting a pretrained GPT-2 to ONNX, so that ranking needs no torch."""

import json
import shutil
from pathlib import Path

import numpy as np
from safetensors.torch import load_file

from emendo.models.directory import write_json
from emendo.runtime.errors import ModelError
from emendo.training.graphs import GraphBuilder, save_embeddings
from emendo.training.tagger.pretrained import find_pretrained


def export_causal(name: str, output_directory: Path) -> None:
    source_directory = find_pretrained(name)
    config = json.loads((source_directory / "config.json").read_text(encoding="utf-8"))
    if config.get("model_type") != "gpt2":
        raise ModelError(f"{name}: the causal model must be of the GPT-2 family")
    weights = {
        # GPT-2 stores its dense layers' weights transposed.
        key.removeprefix("transformer."): (
            tensor.T if ".c_" in key and tensor.ndim == 2 else tensor
        )
        .float()
        .numpy()
        for key, tensor in load_file(source_directory / "model.safetensors").items()
    }
    words = weights["wte.weight"]
    weights["output.weight"], weights["output.bias"] = words, np.zeros(len(words), np.float32)
    output_directory.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source_directory / "tokenizer.json", output_directory / "tokenizer.json")
    save_embeddings(output_directory, words, weights["output.bias"])
    write_json(output_directory / "causal.json", {"name": name, "begin": config["bos_token_id"]})

    graph, epsilon = GraphBuilder(weights), config["layer_norm_epsilon"]
    x = graph.add_op(
        "Add", "x", graph.add_op("Gather", graph.add_weight("wpe.weight"), "positions")
    )
    for layer in (f"h.{index}" for index in range(config["n_layer"])):
        qkv = graph.add_blockwise_dense(
            graph.add_norm(x, f"{layer}.ln_1", epsilon), f"{layer}.attn.c_attn"
        )
        attended = graph.add_attention(qkv, config["n_head"], bias="hidden")
        x = graph.add_op("Add", x, graph.add_blockwise_dense(attended, f"{layer}.attn.c_proj"))
        intermediate = graph.add_blockwise_dense(
            graph.add_norm(x, f"{layer}.ln_2", epsilon), f"{layer}.mlp.c_fc"
        )
        x = graph.add_op(
            "Add",
            x,
            graph.add_blockwise_dense(
                graph.add_op("FastGelu", intermediate), f"{layer}.mlp.c_proj"
            ),
        )
    states = graph.add_op("Squeeze", graph.add_norm(x, "ln_f", epsilon), graph.add_constant([0]))
    # A few channels of the final states are 600 times the others, so this layer is not quantized.
    table = graph.add_op("LogSoftmax", graph.add_dense(states, "output"))
    columns = (
        graph.add_op("Unsqueeze", input_name, graph.add_constant([1]))
        for input_name in ("parents", "subwords")
    )
    scores = graph.add_op("GatherND", table, graph.add_op("Concat", *columns, axis=1))
    inputs: dict[str, list[int | str]] = {
        "x": [1, "nodes", config["n_embd"]],
        "positions": ["nodes"],
        "hidden": [1, 1, "nodes", "nodes"],
        "parents": ["arcs"],
        "subwords": ["arcs"],
    }
    graph.save_graph(output_directory / "causal.onnx", inputs, [scores])
