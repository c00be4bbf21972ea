"""Starting a network from a pretrained BERT, RoBERTa or ELECTRA."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from torch import Tensor, nn

from emendo.models.directory import read_json
from emendo.models.tagger.subwords import SubwordTokenizer
from emendo.models.tagger.tags import Action, Tag
from emendo.runtime.errors import ModelError
from emendo.training.tagger.labels import TagSet
from emendo.training.tagger.network import Network, NetworkConfig

PRETRAINED_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_LAYER_NAMES = {
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "ffn_input": "intermediate.dense",
    "ffn_output": "output.dense",
    "ffn_norm": "output.LayerNorm",
}
# Where RoBERTa and BERT keep their masked-LM heads.
_MASKED_LM_HEADS = (
    ("lm_head.dense", "lm_head.layer_norm", "lm_head.bias"),
    (
        "cls.predictions.transform.dense",
        "cls.predictions.transform.LayerNorm",
        "cls.predictions.bias",
    ),
)


def find_pretrained(name: str) -> Path:
    """Return the local directory `name`, or else download that model from Hugging Face."""
    directory = Path(name)
    if not directory.is_dir():
        try:
            directory = Path(snapshot_download(name, allow_patterns=list(PRETRAINED_FILES)))
        except (OSError, ValueError) as error:
            reason = str(error).strip().splitlines()[0]
            raise ModelError(
                f"{name}: not a directory, and the download failed: {reason}"
            ) from error
    if missing := [file for file in PRETRAINED_FILES if not (directory / file).exists()]:
        raise ModelError(f"{name}: the model has no {missing[0]}")
    return directory


def read_encoder_config(directory: Path) -> dict[str, Any]:
    """Return the contents of ``config.json``, if it describes a supported architecture."""
    config = read_json(directory / "config.json")
    family, size = config.get("model_type"), config.get("hidden_size")
    if family not in ("roberta", "bert", "electra") or config.get("embedding_size", size) != size:
        raise ModelError(f"{directory}: the encoder must be laid out as BERT or RoBERTa is")
    return config


def load_pretrained_network(
    directory: Path,
    subwords: SubwordTokenizer,
    tags: TagSet,
    layers: int | None = None,
) -> Network:
    """Return a network with the encoder's lowest `layers` layers, or all of them if None."""
    config = read_encoder_config(directory)
    family, hidden_size = config["model_type"], config["hidden_size"]
    depth = config["num_hidden_layers"]
    if layers and layers > depth:
        raise ModelError(f"{directory}: the encoder has only {depth} layers")
    weights = {
        name.removeprefix(f"{family}.").replace("gamma", "weight").replace("beta", "bias"): tensor
        for name, tensor in load_file(directory / "model.safetensors").items()
    }
    # RoBERTa's positions begin after its padding index.
    first_position = config["pad_token_id"] + 1 if family == "roberta" else 0
    positions = weights["embeddings.position_embeddings.weight"][first_position:]
    words = weights["embeddings.word_embeddings.weight"]
    network_config = NetworkConfig(
        vocabulary_size=len(words),
        position_count=len(positions),
        hidden_size=hidden_size,
        intermediate_size=config["intermediate_size"],
        head_count=config["num_attention_heads"],
        layer_count=layers or depth,
        epsilon=config["layer_norm_eps"],
        token_tag_count=len(tags[0]),
        gap_tag_count=len(tags[1]),
    )
    state = {
        "words.weight": words,
        "positions.weight": positions + weights["embeddings.token_type_embeddings.weight"][0],
        "unknown.weight": torch.zeros(2, hidden_size),
        "word_bias.weight": torch.zeros(len(words), 1),
    }
    for parameter in ("weight", "bias"):
        state[f"norm.{parameter}"] = weights[f"embeddings.LayerNorm.{parameter}"]
        for index in range(network_config.layer_count):
            source_prefix, target_prefix = f"encoder.layer.{index}", f"layers.{index}"
            state[f"{target_prefix}.qkv.{parameter}"] = torch.cat(
                [
                    weights[f"{source_prefix}.attention.self.{x}.{parameter}"]
                    for x in ("query", "key", "value")
                ]
            )
            for target_name, source_name in _LAYER_NAMES.items():
                state[f"{target_prefix}.{target_name}.{parameter}"] = weights[
                    f"{source_prefix}.{source_name}.{parameter}"
                ]
        for dense, norm, bias in _MASKED_LM_HEADS:
            if bias in weights:
                state["word_bias.weight"] = weights[bias][:, None]
                for query in ("word_query", "token_query"):
                    state[f"{query}.dense.{parameter}"] = weights[f"{dense}.{parameter}"]
                    state[f"{query}.norm.{parameter}"] = weights[f"{norm}.{parameter}"]
    network = Network(network_config, network_config.exit_depths)
    network.load_state_dict(state, strict=False)
    with torch.no_grad():
        _initialize_from_embeddings(network.token_tags, tags[0], words, subwords)
        _initialize_from_embeddings(network.gap_tags, tags[1], words, subwords)
        for head in (network.token_error, network.gap_error, network.detection):
            head.bias.fill_(-2.5)
    return network


def initialize_unknown_flag(network: Network, subwords: SubwordTokenizer) -> None:
    """Make an unknown word partly masked, for a network whose embeddings will not be trained."""
    words = network.words.weight
    with torch.no_grad():
        network.unknown.weight[1] = 0.3 * (words[subwords.mask_id] - words.mean(0))


def _initialize_from_embeddings(
    head: nn.Linear, tags: Sequence[Tag], words: Tensor, subwords: SubwordTokenizer
) -> None:
    """Initialize each word-writing tag from that word's embedding, which helps rare tags."""
    mean_embedding = words.mean(0)
    for row, tag in enumerate(tags):
        if tag.action in (Action.REPLACE, Action.REPLACE_PAIR, Action.INSERT):
            ids = [subwords.split_token(word, word[0].isalnum())[0] for word in tag.value.split()]
            head.weight[row] = 0.4 * (words[ids].mean(0) - mean_embedding)
            head.bias[row] = -math.log(row + 1)
