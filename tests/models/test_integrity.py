import json
import random
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest
from helpers import create_file

from emendo.models.directory import (
    BUNDLED_DIRECTORY,
    TAGGER_DIRECTORY,
    create_model_directory,
    replace_component,
)

FORMAT_1 = Path(__file__).with_name("format-1")
SOURCE, TARGET = "Our plan depends of the train.", "Our plan depends on the train."


@pytest.fixture
def legacy_tagger(working_directory):
    return Path(shutil.copytree(FORMAT_1, "m")) / TAGGER_DIRECTORY


@pytest.fixture
def tagger_with_digests(working_directory):
    with replace_component(Path("m"), TAGGER_DIRECTORY) as temporary_path:
        shutil.copytree(FORMAT_1 / TAGGER_DIRECTORY, temporary_path)
    return Path("m", TAGGER_DIRECTORY)


@pytest.fixture
def get_error(run_emendo):
    def run_fix(*options):
        result = run_emendo("fix", create_file("a.txt", SOURCE), "--model", "m", *options)
        assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        return result.stderr

    return run_fix


def update_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def shuffle_token_ids(path):
    model = json.loads(path.read_bytes())["model"]
    tokens = [token for token in model["vocab"] if not token.startswith("<")]
    ids = [model["vocab"][token] for token in tokens]
    random.Random(0).shuffle(ids)
    model["vocab"] |= dict(zip(tokens, ids, strict=True))
    update_json(path, model=model)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tokenizer.json", "tokens, but there are 600 embeddings"),
        ("words.npy", "but tagger.json expects (600, 64)"),
        ("word-scales.npy", "but tagger.json expects (600, 64)"),
        *(
            (f"{name}.onnx", "m/tagger")
            for name in ("block-1", "block-3", "token-tags", "gap-tags", "blank")
        ),
        ("tagger.json", "missing or damaged"),
    ],
)
def test_a_file_from_a_model_of_another_shape_is_refused(legacy_tagger, get_error, name, expected):
    shutil.copyfile(BUNDLED_DIRECTORY / TAGGER_DIRECTORY / name, legacy_tagger / name)
    assert expected in get_error()


def test_a_block_in_the_wrong_position_is_refused(legacy_tagger, get_error):
    shutil.copyfile(legacy_tagger / "block-1.onnx", legacy_tagger / "block-2.onnx")
    assert "block-2.onnx: does not start at layer 1" in get_error()


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"depths": [1, 2]}, "depths must end at shape.layers"),
        ({"depths": [1, 3]}, "block-3.onnx: does not start at layer 1"),
        ({"depths": []}, "not all from the same model"),
        ({"token_tags": ["delete"]}, "token-tags.onnx: has 22 outputs, but tagger.json expects 1"),
        ({"gap_tags": []}, "gap-tags.onnx: has 2 outputs, but tagger.json expects 0"),
        ({"show": "0.4"}, "thresholds and weights must be numbers"),
        ({"choice_weights": {"spell": {"context": 1}}}, "malformed"),
    ],
)
def test_a_config_that_disagrees_is_refused(legacy_tagger, get_error, changes, expected):
    update_json(legacy_tagger / "tagger.json", **changes)
    assert expected in get_error()


def test_a_pretrained_encoder_refuses_another_tokenizer_of_the_same_size(
    working_directory, get_error
):
    create_model_directory(Path("m"))
    shutil.copytree(
        BUNDLED_DIRECTORY / TAGGER_DIRECTORY,
        "m/tagger",
        ignore=shutil.ignore_patterns("digests.json"),
    )
    shuffle_token_ids(Path("m/tagger/tokenizer.json"))
    assert "tokenizer.json: from another model" in get_error()


def negate_weights(path):
    if path.suffix == ".npy":
        np.save(path, -np.load(path))
        return
    model = onnx.load(path)
    tensor = max(model.graph.initializer, key=lambda tensor: len(tensor.raw_data))
    tensor.raw_data = (-onnx.numpy_helper.to_array(tensor)).tobytes()
    onnx.save(model, path)


def reverse_tags(path):
    update_json(path, token_tags=json.loads(path.read_bytes())["token_tags"][::-1])


@pytest.mark.parametrize(
    ("name", "modify"),
    [
        ("tokenizer.json", shuffle_token_ids),
        ("tagger.json", reverse_tags),
        *((name, negate_weights) for name in ("block-2.onnx", "token-tags.onnx", "words.npy")),
    ],
)
def test_digests_detect_a_file_of_the_same_shape(tagger_with_digests, get_error, name, modify):
    modify(tagger_with_digests / name)
    assert get_error() == (
        f"emendo: m/tagger/{name}: damaged or from another model: it does not match digests.json\n"
    )


def test_digests_allow_tuning_and_converted_line_endings(tagger_with_digests, run_emendo):
    update_json(tagger_with_digests / "tagger.json", rewrite=0.6, exit_below=[])
    path = tagger_with_digests / "tokenizer.json"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert run_emendo("fix", create_file("a.txt", SOURCE), "--model", "m") == (
        0,
        TARGET.encode(),
        "",
    )


def test_an_lstm_with_another_models_graphs_is_refused(legacy_tagger, run_emendo):
    create_file("m/lstm/vocabulary.json", '{"words": ["a"], "characters": ["a"]}')
    for name in ("token.onnx", "sentence.onnx"):
        shutil.copyfile(legacy_tagger / "blank.onnx", f"m/lstm/{name}")
    result = run_emendo(
        "detect", create_file("a.txt", SOURCE), "--model", "m", "--detector", "lstm"
    )
    assert result == (2, b"", "emendo: m/lstm: its files are not all from the same model\n")


def test_a_language_model_with_another_models_graph_is_refused(legacy_tagger, get_error):
    shutil.copytree(legacy_tagger, "m/lm")
    create_file("m/lm/causal.json", '{"begin": 0}')
    shutil.copyfile(legacy_tagger / "blank.onnx", "m/lm/causal.onnx")
    error = get_error("--pipeline", "tagger:c > lm")
    assert error == "emendo: m/lm: its files are not all from the same model\n"
