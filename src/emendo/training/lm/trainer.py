"""Writes the large language model into a model directory."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from emendo.models.directory import LM_DIRECTORY, replace_component
from emendo.models.language_model import ARPA_FILE
from emendo.models.ngram import NgramModel
from emendo.training.lm.ngrams import estimate_kneser_ney, write_arpa
from emendo.training.pairs import read_all_sentences

_MIN_BYTES_TO_PRUNE = 1_000_000


def train_language_model(
    model_directory: Path,
    *,
    text_paths: Sequence[Path] = (),
    arpa_path: Path | None = None,
    pretrained: str | None = None,
    order: int = 5,
) -> None:
    """Write the language model, from a pretrained GPT-2, an ARPA file or clean text."""
    with replace_component(model_directory, LM_DIRECTORY) as lm_directory:
        lm_directory.mkdir()
        if pretrained:
            from emendo.training.lm.causal import export_causal

            export_causal(pretrained, lm_directory)
        elif arpa_path:
            shutil.copyfile(arpa_path, lm_directory / ARPA_FILE)
            NgramModel(arpa_path)  # Raises an error if the file is not valid ARPA.
        else:
            prune = sum(path.stat().st_size for path in text_paths) >= _MIN_BYTES_TO_PRUNE
            write_arpa(
                estimate_kneser_ney(read_all_sentences(text_paths), order, prune=prune),
                lm_directory / ARPA_FILE,
            )
