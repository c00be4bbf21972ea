"""Digests that tie together the files of a component that were trained together."""

import hashlib
import json
from pathlib import Path

DIGESTS_FILE = "digests.json"
_TAGGER_CONFIG = "tagger.json"
# The other keys hold thresholds and weights that are tuned after training.
_IMMUTABLE_CONFIG_KEYS = ("shape", "depths", "token_tags", "gap_tags")
_FILE_PATTERNS = ("*.onnx", "*.npy", "tokenizer.json", "vocabulary.json", _TAGGER_CONFIG)
_SAMPLE_COUNT = 32
_SAMPLE_BYTES = 4096


def compute_digests(component_directory: Path) -> dict[str, str]:
    """Return the digest of each file in the directory that tuning never changes, by file name."""
    paths = (path for pattern in _FILE_PATTERNS for path in component_directory.glob(pattern))
    return {path.name: compute_digest(path) for path in sorted(paths)}


def compute_digest(path: Path) -> str:
    """Return a SHA-256 digest that identifies the file. It does not detect all corruption.

    Hashing all the weights would slow each start, so binary files are sampled at even intervals.
    """
    if path.name == _TAGGER_CONFIG:
        config = json.loads(path.read_bytes())
        data = json.dumps([config[key] for key in _IMMUTABLE_CONFIG_KEYS], sort_keys=True).encode()
    elif path.suffix == ".json":
        data = path.read_bytes().replace(b"\r\n", b"\n")  # Git may convert the line endings.
    else:
        size = path.stat().st_size
        chunks = [str(size).encode()]
        with path.open("rb", buffering=0) as file:
            for offset in range(0, size, max(size // _SAMPLE_COUNT, _SAMPLE_BYTES)):
                file.seek(offset)
                chunks.append(file.read(_SAMPLE_BYTES))
        data = b"".join(chunks)
    return hashlib.sha256(data).hexdigest()
