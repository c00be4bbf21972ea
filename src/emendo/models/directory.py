"""A model directory: a format version and any trained components."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from emendo.models.digests import DIGESTS_FILE, compute_digests
from emendo.runtime.atomic import replace_atomically
from emendo.runtime.errors import ModelError

FORMAT_VERSION = 3
# Format 2 only adds to format 1: a tagger may have a calibrator, and blocks without an exit.
# Format 3 adds `predicts_corrections`, and the tags that inflect or replace a pair of tokens,
# inflect with a prefix, or insert an apostrophe.
_READABLE_FORMATS = (1, 2, 3)
BUNDLED_DIRECTORY = Path(__file__).parent / "bundled"
MANIFEST_FILE = "model.json"
LEXICON_FILE = "lexicon.marisa"
TAGGER_DIRECTORY = "tagger"
RULES_FILE = "rules.txt"
SMT_DIRECTORY = "smt"
LM_DIRECTORY = "lm"
RANKING_FILE = "ranking.json"
FILTER_FILE = "filter.json"
LSTM_DIRECTORY = "lstm"
COMBINATION_FILE = "combination.json"


def get_reranker_file_name(detector: str) -> str:
    return f"rerank-{detector}.json"


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise ModelError(f"{path}: not valid JSON: {error}") from error
    if not isinstance(content, dict):
        raise ModelError(f"{path}: not a JSON object")
    return content


def read_feature_weights(path: Path, defaults: Mapping[str, float]) -> dict[str, float]:
    """Return `defaults`, overridden by the ``weights`` of the JSON file if it exists."""
    weights = read_json(path).get("weights", {}) if path.exists() else {}
    try:
        return {name: float(weights.get(name, default)) for name, default in defaults.items()}
    except (AttributeError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: weights must map feature names to numbers") from error


def write_json(path: Path, content: dict[str, Any]) -> None:
    with replace_atomically(path) as temporary_path:
        temporary_path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def check_model_directory(directory: Path) -> int:
    """Return the format version, or raise `ModelError` if it is missing or unsupported."""
    if not (directory / MANIFEST_FILE).is_file():
        raise ModelError(f"{directory}: not a model directory, as it has no {MANIFEST_FILE}")
    version = read_json(directory / MANIFEST_FILE).get("format")
    if version not in _READABLE_FORMATS:
        raise ModelError(
            f"{directory}: it has format {version}, and this Emendo reads 1 to {FORMAT_VERSION}"
        )
    return int(version)


def create_model_directory(directory: Path) -> None:
    """Create a model directory, or validate an existing one and upgrade its format."""
    if not (directory / MANIFEST_FILE).exists():
        # Training replaces components, so it could overwrite unrelated files with these names.
        for name in (
            TAGGER_DIRECTORY,
            SMT_DIRECTORY,
            LM_DIRECTORY,
            LSTM_DIRECTORY,
            LEXICON_FILE,
            FILTER_FILE,
            COMBINATION_FILE,
        ):
            if (directory / name).exists():
                raise ModelError(f"{directory}: not a model directory, but it contains {name}")
        directory.mkdir(parents=True, exist_ok=True)
    elif check_model_directory(directory) == FORMAT_VERSION:
        return
    write_json(directory / MANIFEST_FILE, {"format": FORMAT_VERSION})


@contextmanager
def replace_component(directory: Path, name: str) -> Iterator[Path]:
    """Yield a temporary path, which atomically replaces the component on success."""
    create_model_directory(directory)
    with replace_atomically(directory / name) as temporary_path:
        yield temporary_path
        if temporary_path.is_dir():
            write_digests(temporary_path)


def ensure_tagger(directory: Path) -> None:
    """Copy the bundled tagger into a model directory that has none."""
    if not (directory / TAGGER_DIRECTORY).exists():
        with replace_component(directory, TAGGER_DIRECTORY) as temporary_path:
            shutil.copytree(BUNDLED_DIRECTORY / TAGGER_DIRECTORY, temporary_path)


def write_digests(component_directory: Path) -> None:
    """Record which files belong together, so that loading can refuse a mixture of models."""
    if digests := compute_digests(component_directory):
        write_json(component_directory / DIGESTS_FILE, digests)


def find_component(directory: Path, name: str) -> Path:
    """Return the component's path in `directory`, or else in the bundled model."""
    return directory / name if (directory / name).exists() else BUNDLED_DIRECTORY / name
