import random

import numpy as np
import pytest
import torch
from helpers import PARALLEL_CORPUS, split_words
from safetensors.torch import load_file

from emendo.models.directory import BUNDLED_DIRECTORY
from emendo.models.tagger.subwords import SubwordTokenizer
from emendo.training.pairs import read_pairs
from emendo.training.tagger.export import read_tagger
from emendo.training.tagger.labels import Labeller
from emendo.training.tagger.losses import compute_loss
from emendo.training.tagger.pretrained import load_pretrained_network
from emendo.training.tagger.pruning import prune_network
from emendo.training.tagger.rows import Example, ExampleBuilder, pack_examples

SENTENCE = split_words("She go to the beautifull school .")


@pytest.fixture(autouse=True)
def use_float32(monkeypatch):
    monkeypatch.setattr("emendo.training.tagger.network.select_precision", lambda _: torch.float32)


@pytest.fixture
def subwords(pretrained_directory, lexicon):
    return SubwordTokenizer(pretrained_directory / "roberta/tokenizer.json", lexicon)


@pytest.fixture
def tag_set(lexicon):
    return Labeller(lexicon).build_tag_set(read_pairs(PARALLEL_CORPUS))


@pytest.fixture
def network(pretrained_directory, subwords, tag_set):
    torch.manual_seed(0)
    return load_pretrained_network(pretrained_directory / "roberta", subwords, tag_set)


def run_network(network, subwords, sentences):
    """Return the output, and the indices of the last sentence's tokens."""
    examples = [Example(sentence, subwords.encode_sentence(sentence)) for sentence in sentences]
    rows, indices = pack_examples(examples)
    assert len(rows) == 1
    return network(torch.from_numpy(rows).long()), torch.from_numpy(
        indices[-len(sentences[-1]) - 1 : -1]
    )


def test_the_encoder_computes_what_transformers_does(pretrained_directory, network, subwords):
    output, indices = run_network(network, subwords, [SENTENCE])
    encoded = subwords.encode_sentence(SENTENCE)
    reference = load_file(pretrained_directory / "roberta-outputs.safetensors")
    assert encoded.subword_ids == reference["ids"].tolist()
    states = reference["hidden_states"]
    expected = (states[encoded.first_subword_indices] + states[encoded.last_subword_indices])[
        1:-1
    ] / 2
    assert torch.allclose(output.pool_tokens(indices), expected, atol=1e-4)


def test_the_bundled_graphs_read_back_as_a_network_that_agrees_with_them(checker):
    encoder = checker.model.tagger.encoder
    network, _ = read_tagger(BUNDLED_DIRECTORY / "tagger")
    output, indices = run_network(network, encoder.tokenizer, [SENTENCE])
    exact = output.logits[indices, 2].sigmoid().detach().numpy()
    assert (
        np.abs(exact - encoder.encode_sentences([SENTENCE])[0].detection_probabilities).max() < 0.05
    )


def test_the_outputs_of_a_sentence_do_not_depend_on_the_others_in_its_row(network, subwords):
    results = []
    for neighbours in (
        [],
        [split_words("It rains .")],
        [split_words("No !"), split_words("We met on Friday .")],
    ):
        output, indices = run_network(network, subwords, [*neighbours, SENTENCE])
        columns = (
            output.logits[indices],
            output.exit_logits[0][indices, None],
            network.predict_token_tags(output, indices),
            network.predict_gap_tags(output, indices),
        )
        results.append(torch.cat(columns, 1))
    assert all(torch.allclose(result, results[0], atol=1e-4) for result in results[1:])


def test_no_examples_give_no_rows():
    rows, indices = pack_examples([])
    assert (len(rows), len(indices)) == (0, 0)


@pytest.fixture
def batches(lexicon, subwords, tag_set):
    examples = ExampleBuilder(lexicon, subwords, tag_set).build_examples(
        read_pairs(PARALLEL_CORPUS), random.Random(0)
    )
    return [[torch.from_numpy(pack_examples(examples)[0])]]


def test_pruning_neurons_that_have_no_effect_changes_no_output(network, batches):
    for layer in network.layers:
        layer.ffn_output.weight.data[:, ::2] = 0
    pruned = prune_network(network, batches, compute_loss, head_count=2, intermediate_size=64)
    rows = batches[0][0].long()
    assert pruned.layers[0].ffn_input.weight.shape == (64, 64)
    assert torch.allclose(pruned(rows).logits, network(rows).logits, atol=1e-4)


def test_pruning_removes_the_head_that_has_no_effect_in_each_layer(network, batches):
    for index, layer in enumerate(network.layers):
        layer.attention_output.weight.data.view(64, 2, 32)[:, index % 2] = 0
        layer.qkv.bias.data.normal_()
    pruned = prune_network(network, batches, compute_loss, head_count=1, intermediate_size=128)
    assert pruned(batches[0][0].long()).states.shape[1] == 32
    for index, (layer, pruned_layer) in enumerate(zip(network.layers, pruned.layers, strict=True)):
        expected_bias = layer.qkv.bias.view(3, 2, 32)[:, 1 - index % 2]
        assert torch.equal(pruned_layer.qkv.bias.view(3, 32), expected_bias)
