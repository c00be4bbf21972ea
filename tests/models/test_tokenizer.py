from pathlib import Path

import pytest

from emendo.models.tokenizer import encode_text, read_tokenizer
from emendo.runtime.errors import ModelError


@pytest.mark.parametrize("model_name", ["format-1", "format-2"])
def test_a_stored_tokenizer_gives_the_ids_that_its_model_was_trained_on(model_name):
    """The expected ids are from tokenizers 0.23."""
    tokenizer = read_tokenizer(Path(__file__).parent / model_name / "tagger" / "tokenizer.json")
    expected = [224, 308, 224, 31, 86, 33, 293, 68, 131, 111, 295, 224, 176, 257, 240, 228]
    assert encode_text(tokenizer, " She <s> naïve 🎂") == expected


@pytest.mark.parametrize("content", [None, b"", b"{}", b'{"model": {"ty', b"\xff\xfe"])
def test_a_missing_or_invalid_tokenizer_file_is_a_model_error(tmp_path, content):
    path = tmp_path / "tokenizer.json"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ModelError, match="not a tokenizer file"):
        read_tokenizer(path)
