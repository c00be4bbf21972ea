from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

from emendo.corpora.m2 import Annotation, M2Block
from emendo.edits.edit import Edit

REPOSITORY_ROOT = Path(__file__).parent.parent
CORPUS_DIRECTORY = REPOSITORY_ROOT / "examples" / "corpus"
PARALLEL_CORPUS = f"{CORPUS_DIRECTORY / 'train.source.txt'},{CORPUS_DIRECTORY / 'train.target.txt'}"

requires_errant = pytest.mark.skipif(
    not find_spec("en_core_web_sm"), reason="spaCy's English model is not installed"
)


class CommandResult(NamedTuple):
    exit_code: int
    stdout_bytes: bytes
    stderr: str

    @property
    def stdout(self):
        return self.stdout_bytes.decode()


def split_words(text):
    return tuple(text.split())


def build_edit(start, end, text, confidence=1.0):
    return Edit(start, end, split_words(text), confidence=confidence)


def build_block(source, *annotators):
    """Each annotator is a list of (start, end, correction), with || between alternatives."""
    return M2Block(
        split_words(source),
        {
            index: [
                Annotation(start, end, "X", tuple(map(split_words, correction.split("||"))))
                for start, end, correction in edits
            ]
            for index, edits in enumerate(annotators or [[]])
        },
    )


def create_file(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def list_changes(checker, text, syntax="plain"):
    """Return the original text and the best replacement of each suggestion."""
    suggestions = checker.check(text, syntax=syntax)
    return [(suggestion.original, suggestion.replacements[0]) for suggestion in suggestions]
