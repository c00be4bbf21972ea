"""Writing a trained network into a model directory, and reading it back."""

import random
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from emendo.lexicon.lexicon import Lexicon
from emendo.models.directory import LEXICON_FILE, TAGGER_DIRECTORY, replace_component
from emendo.models.embeddings import Embeddings
from emendo.models.tagger.model import TaggerConfig, TaggerModel
from emendo.models.tagger.subwords import SubwordTokenizer
from emendo.runtime.onnx_session import FloatArray
from emendo.training.graphs import GraphBuilder, read_weights, save_embeddings
from emendo.training.pairs import SentencePair, restore_uncorrected_tokens
from emendo.training.synthetic.fluent import build_fluent_errors
from emendo.training.tagger.candidates import fit_candidate_weights
from emendo.training.tagger.labels import Labeller, TagSet
from emendo.training.tagger.network import Network, NetworkConfig
from emendo.training.tagger.rows import ROW_LENGTH, Example, Field, SubwordKind, pack_examples

_SLICE_END = np.iinfo(np.int64).max
# Six bits do not measurably change the scores, and compress better than eight.
_MAX_EMBEDDING_INTEGER = 31
_CALIBRATION_SENTENCE_COUNT = 64
# The names of modules and of `NetworkConfig` fields in stored files, where they differ.
_STORED_MODULE_NAMES = {
    "attention_output": "mix", "attention_norm": "mix_norm", "ffn_input": "up",
    "ffn_output": "down", "ffn_norm": "down_norm", "output": "wrong", "token_error": "token_wrong",
    "gap_error": "gap_wrong", "detection": "detect", "word_query": "blank_query",
    "word_bias": "blank_bias",
}  # fmt: skip
_STORED_CONFIG_KEYS = {
    "vocabulary_size": "vocabulary", "position_count": "positions", "hidden_size": "width",
    "intermediate_size": "inner", "head_count": "heads", "layer_count": "layers",
    "epsilon": "epsilon", "token_tag_count": "token_tags", "gap_tag_count": "gap_tags",
}  # fmt: skip


def write_tagger(
    network: Network,
    tag_set: TagSet,
    subwords: SubwordTokenizer,
    lexicon: Lexicon,
    pairs: Sequence[SentencePair],
    model_directory: Path,
    *,
    inherited: TaggerConfig | None = None,
) -> None:
    """Write the tagger, with the calibrator and thresholds of `inherited` if that is given.

    `pairs` calibrate the quantisation, and fit the choice among the lexicon's candidates.
    """
    rng = random.Random(0)
    sample = rng.sample(pairs, len(pairs))
    shape = {key: getattr(network.config, field) for field, key in _STORED_CONFIG_KEYS.items()}
    config = replace(
        inherited or TaggerConfig(shape=shape, block_depths=[], token_tags=[], gap_tags=[]),
        shape=shape,
        # One block for each layer, since one layer's weights fit in a processor's cache.
        block_depths=list(range(1, network.config.layer_count + 1)),
        token_tags=list(tag_set.token_tags),
        gap_tags=list(tag_set.gap_tags),
        predicts_corrections=inherited.predicts_corrections if inherited else True,
    )
    fluent_errors = build_fluent_errors(lexicon, {})

    def choose_pair(index: int, pair: SentencePair) -> SentencePair:
        """Return `pair`, or for every fourth `index` its target with fluent writers' errors."""
        target = restore_uncorrected_tokens(pair).target if index % 4 == 3 else None
        return (
            SentencePair(fluent_errors.corrupt_sentence(target, rng, rate=1.0), target)
            if target
            else pair
        )

    with replace_component(model_directory, TAGGER_DIRECTORY) as directory:
        sentences = [pair.source for pair in sample[:_CALIBRATION_SENTENCE_COUNT]]
        _write_graphs(network, subwords, sentences, directory)
        config.write(directory)
        model = TaggerModel(directory, lexicon, config)
        mixed_pairs = (choose_pair(index, pair) for index, pair in enumerate(sample))
        weights = fit_candidate_weights(
            mixed_pairs, Labeller(lexicon), model, prior=config.candidate_weights
        )
        replace(config, candidate_weights=weights).write(directory)
        del model  # Windows can't move a file that is mapped into memory.
    if not (model_directory / LEXICON_FILE).exists():  # The tagger depends on which words it lacks.
        shutil.copyfile(lexicon.path, model_directory / LEXICON_FILE)


def read_tagger(directory: Path) -> tuple[Network, TaggerConfig]:
    """Return a stored tagger as a network, to within the rounding of its weights."""
    config = TaggerConfig.read(directory)
    stored: dict[str, FloatArray] = {}
    for path in sorted(directory.glob("*.onnx")):
        stored |= read_weights(path)
    embeddings = Embeddings(directory)
    stored["words.weight"] = embeddings(range(len(embeddings)))
    stored["blank_bias.weight"] = embeddings.bias[:, None]
    module_names = {stored_name: name for name, stored_name in _STORED_MODULE_NAMES.items()}
    weights = {
        _rename_modules(name, module_names): torch.tensor(array).contiguous()
        for name, array in stored.items()
    }
    fields = {field: config.shape[key] for field, key in _STORED_CONFIG_KEYS.items()}
    return Network.from_weights(NetworkConfig(**fields), weights), config  # type: ignore[arg-type]


def get_stored_name(name: str) -> str:
    """Return the name in the ONNX graphs of a `Network`'s parameter or module."""
    return _rename_modules(name, _STORED_MODULE_NAMES)


def _rename_modules(name: str, names: Mapping[str, str]) -> str:
    return re.sub(r"\w+", lambda match: names.get(match[0], match[0]), name)


def _write_graphs(
    network: Network,
    subwords: SubwordTokenizer,
    sentences: Sequence[tuple[str, ...]],
    directory: Path,
) -> None:
    config = network.config
    weights = {get_stored_name(name): value.numpy() for name, value in network.state_dict().items()}
    peaks = _measure_activation_peaks(network, subwords, sentences)
    peaks = {get_stored_name(name): peak for name, peak in peaks.items()}
    directory.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(subwords.path, directory / "tokenizer.json")
    bias = weights["blank_bias.weight"][:, 0]
    save_embeddings(directory, weights["words.weight"], bias, max_integer=_MAX_EMBEDDING_INTEGER)
    for index in range(config.layer_count):
        path = directory / f"block-{index + 1}.onnx"
        _save_block(GraphBuilder(weights, peaks), network, index, index + 1, path)
    for name, file_name, input_size in (
        ("token", "token-tags", config.hidden_size),
        ("gap", "gap-tags", 2 * config.hidden_size),
        ("blank", "blank", config.hidden_size),
    ):
        graph = GraphBuilder(weights, peaks)
        x = graph.add_op("Gelu", graph.add_dense("states", f"{name}_query.dense"))
        x = graph.add_norm(x, f"{name}_query.norm", config.epsilon)
        if name != "blank":
            x = graph.add_op("Softmax", graph.add_dense(x, f"{name}_tags"))
        graph.save_graph(directory / f"{file_name}.onnx", {"states": ["rows", input_size]}, [x])


def _save_block(graph: GraphBuilder, network: Network, start: int, end: int, path: Path) -> None:
    """Save layers `start` to `end`, followed by their early-exit head or the output heads."""
    config = network.config
    inputs: dict[str, list[int | str]] = {"x": [1, "subwords", config.hidden_size]}
    x = "x"
    if not start:
        inputs["unknown"] = ["subwords"]
        positions = graph.slice_rows(
            graph.add_weight("positions.weight"), 0, graph.add_op("Shape", "unknown")
        )
        unknown = graph.add_op("Gather", graph.add_weight("unknown.weight"), "unknown")
        x = graph.add_norm(
            graph.add_op("Add", x, graph.add_op("Add", positions, unknown)), "norm", config.epsilon
        )
    for layer in (f"layers.{index}" for index in range(start, end)):
        attended = graph.add_attention(graph.add_dense(x, f"{layer}.qkv"), config.head_count)
        attention_output = graph.add_dense(attended, f"{layer}.mix")
        x = graph.add_norm(attention_output, f"{layer}.mix_norm", config.epsilon, residual=x)
        ffn_output = graph.add_dense(
            graph.add_op("Gelu", graph.add_dense(x, f"{layer}.up")), f"{layer}.down"
        )
        x = graph.add_norm(ffn_output, f"{layer}.down_norm", config.epsilon, residual=x)
    if end < config.layer_count and str(end) not in network.exits:
        graph.save_graph(path, inputs, [x])
        return
    inputs |= {"firsts": ["tokens"], "lasts": ["tokens"]}
    subwords = graph.add_op("Squeeze", x, graph.add_constant([0]))
    token_states = graph.add_op(
        "Mean", *(graph.add_op("Gather", subwords, ends) for ends in ("firsts", "lasts"))
    )
    gaps = graph.add_op(
        "Concat",
        graph.slice_rows(token_states, 0, -1),
        graph.slice_rows(token_states, 1, _SLICE_END),
        axis=1,
    )
    before_tokens = graph.slice_rows(gaps, 0, -1)

    def add_probability_head(states: str, name: str) -> str:
        logits = graph.add_op("Squeeze", graph.add_dense(states, name), graph.add_constant([1]))
        return graph.add_op("Sigmoid", logits)

    if end < config.layer_count:
        hidden = graph.add_op("Gelu", graph.add_dense(before_tokens, f"exits.{end}.dense"))
        outputs = [
            x,
            graph.add_op(
                "ReduceMax", add_probability_head(hidden, f"exits.{end}.wrong"), keepdims=0
            ),
        ]
    else:
        tokens = graph.slice_rows(token_states, 1, -1)
        outputs = [
            tokens,
            gaps,
            add_probability_head(tokens, "token_wrong"),
            add_probability_head(gaps, "gap_wrong"),
        ]
        outputs.append(add_probability_head(before_tokens, "detect"))
    graph.save_graph(path, inputs, outputs)


@torch.no_grad()
def _measure_activation_peaks(
    network: Network, subwords: SubwordTokenizer, sentences: Sequence[tuple[str, ...]]
) -> dict[str, FloatArray]:
    """Return the largest magnitude in each input channel of each dense layer."""
    peaks: dict[str, FloatArray] = {}

    def record_peak(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
        states = inputs[0].flatten(0, -2)
        states = states[is_text] if len(states) == len(is_text) else states
        peaks[name] = states.abs().amax(0).float().numpy()

    examples = [Example(sentence, subwords.encode_sentence(sentence)) for sentence in sentences]
    rows = torch.from_numpy(
        pack_examples(
            [example for example in examples if len(example.encoded.subword_ids) <= ROW_LENGTH]
        )[0]
    ).long()
    flat = rows.flatten(0, 1)
    is_text = (flat[:, Field.POSITION] > 0) | (flat[:, Field.POSITION].roll(-1) > 0)
    hooks = [
        module.register_forward_pre_hook(partial(record_peak, name))
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear)
    ]
    output, indices = network(rows), (flat[:, Field.KIND] != SubwordKind.OTHER).nonzero()[:, 0]
    network.predict_token_tags(output, indices)
    network.predict_gap_tags(output, indices)
    network.word_query(output.pool_tokens(indices))
    for hook in hooks:
        hook.remove()
    for depth in network.exits:  # An exit reads two tokens of the next layer's input.
        peaks[f"exits.{depth}.dense"] = np.tile(peaks[f"layers.{depth}.qkv"], 2)
    return peaks
