import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import CORPUS_DIRECTORY, create_file, split_words

from emendo import Checker
from emendo.models.directory import BUNDLED_DIRECTORY, create_model_directory
from emendo.pipeline.model import Model
from emendo.training.graphs import read_weights
from emendo.training.tuning.exit_heads import ExitExample, write_exit_heads


def test_only_the_exit_heads_change_and_their_thresholds_are_removed(run_emendo):
    options = "--text", CORPUS_DIRECTORY / "clean.txt", "--tokens", 150, "--out", "m"
    assert run_emendo("train", "exits", *options).exit_code == 0
    before, after = (
        read_weights(directory / "tagger/block-3.onnx")
        for directory in (BUNDLED_DIRECTORY, Path("m"))
    )
    changed = {name for name in before if not np.array_equal(before[name], after[name])}
    assert changed == {name for name in before if name.startswith("exits.")}
    checker = Checker(model="m")
    assert checker.model.tagger.config.exit_thresholds == []
    assert checker.fix("She go to school.") == "She goes to school."


def test_each_head_learns_its_targets(tmp_path, checker):
    sentence = split_words("The museum opens at nine every morning .")
    encoder = checker.model.tagger.encoder
    (before,) = encoder.trace_exits([sentence])
    example = ExitExample(torch.tensor(np.stack(before.states)), torch.ones(len(sentence)))
    create_model_directory(tmp_path)
    shutil.copytree(BUNDLED_DIRECTORY / "tagger", tmp_path / "tagger")
    write_exit_heads(tmp_path, [example] * 1500)
    (after,) = Model(tmp_path).tagger.encoder.trace_exits([sentence])
    assert min(np.divide(after.scores, before.scores)) > 3


@pytest.mark.parametrize("options", [(), ("--exclude", "excluded.txt")])
def test_text_that_cannot_exit_is_refused(run_emendo, options):
    sentence = "The museum opens at nine every morning." if options else "It opens at zzyzx today."
    for name in ("text.txt", "excluded.txt"):
        create_file(name, sentence)
    result = run_emendo("train", "exits", "--text", "text.txt", "--out", "m", *options)
    assert (result.exit_code, "has no sentence that can use one" in result.stderr) == (2, True)
