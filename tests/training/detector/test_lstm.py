import numpy as np
import pytest
import torch
from helpers import PARALLEL_CORPUS, create_file, split_words

from emendo.corpora.labels import LabelledSentence
from emendo.models.lstm import LstmDetector, Vocabulary
from emendo.runtime.errors import InputError
from emendo.training.detector import trainer
from emendo.training.detector.network import LstmNetwork, export_lstm
from emendo.training.detector.vectors import read_vectors


@pytest.mark.parametrize("is_plain", [False, True])
def test_the_exported_detector_matches_the_network_on_a_padded_batch(tmp_path, is_plain):
    vocabulary = Vocabulary(["she", "go", "00"], list("Shego0"))
    network = LstmNetwork(vocabulary, is_plain=is_plain).eval()
    export_lstm(network, vocabulary, tmp_path)
    batch = [LabelledSentence(split_words(text), []) for text in ("She go to 19", "go")]
    expected = (
        network(*trainer._build_inputs(batch, vocabulary, torch.device("cpu")))[0]
        .softmax(-1)[..., 1]
        .tolist()
    )
    probabilities = LstmDetector(tmp_path).detect_errors([labelled.sentence for labelled in batch])
    assert probabilities == [
        pytest.approx(expected[0], abs=1e-5),
        pytest.approx(expected[1][:1], abs=1e-5),
    ]


def test_digits_are_normalized_and_singleton_words_have_only_character_ids():
    vocabulary = trainer._build_vocabulary(
        [LabelledSentence(split_words("Room 12 or room 34"), [])]
    )
    assert (
        vocabulary.words,
        vocabulary.get_word_id("or"),
        0 in vocabulary.get_character_ids("or"),
    ) == (
        ["room", "00"],
        0,
        False,
    )


def test_a_trained_detector_detects_its_training_errors(run_emendo):
    create_file("vectors.txt", "1 2\nof 0.5 -1\n")
    result = run_emendo(
        "train",
        "detector",
        "--train",
        *[PARALLEL_CORPUS] * 10,
        "--dev",
        PARALLEL_CORPUS,
        "--vectors",
        "vectors.txt",
        "--out",
        "m",
        "--epochs",
        8,
    )
    assert result.exit_code == 0
    rows = run_emendo(
        "detect", "-", "--model", "m", "--detector", "lstm", stdin=b"It depends of your budget."
    ).stdout.split()
    assert [word for word, p in zip(rows[::2], rows[1::2], strict=True) if float(p) > 0.5] == ["of"]


def test_both_word2vec_formats_are_read(working_directory):
    rows = {"Cat": [1, 2], "cat": [3, 4], "Dog": [5, 6], "other": [7, 8]}
    create_file("a.txt", "4 2\n" + "".join(f"{word} {a} {b} \n" for word, (a, b) in rows.items()))
    create_file(
        "a.bin",
        b"4 2\n"
        + b"".join(
            w.encode() + b" " + np.array(r, "<f4").tobytes() + b"\n" for w, r in rows.items()
        ),
    )
    for name in ("a.txt", "a.bin"):
        vectors = read_vectors(working_directory / name, {"cat", "dog"})
        assert {word: row.tolist() for word, row in vectors.items()} == {
            "cat": [3, 4],
            "dog": [5, 6],
        }
    with pytest.raises(InputError, match="not in word2vec's format"):
        read_vectors(create_file("b.txt", "cat 1 2\n"), {"cat"})
