import shutil

import pytest

from emendo.models.directory import BUNDLED_DIRECTORY, LEXICON_FILE
from emendo.training.tagger.cached_lexicon import open_training_lexicon


@pytest.mark.parametrize("names", [("out", "init"), ("init",), ()])
def test_the_output_lexicon_precedes_the_initial_one_and_the_bundled_one(tmp_path, names):
    for name in names:
        (tmp_path / name).mkdir()
        shutil.copy(BUNDLED_DIRECTORY / LEXICON_FILE, tmp_path / name)
    expected_directory = tmp_path / names[0] if names else BUNDLED_DIRECTORY
    lexicon = open_training_lexicon(tmp_path / "out", tmp_path / "init")
    assert lexicon.path == expected_directory / LEXICON_FILE
