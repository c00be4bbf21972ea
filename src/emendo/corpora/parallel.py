"""Files with one sentence per line, and parallel corpora of such files."""

from collections.abc import Callable, Sized
from pathlib import Path

from emendo.corpora.m2 import Annotation, M2Block
from emendo.documents.text_files import read_lines
from emendo.edits.edit import Edit
from emendo.edits.extraction import extract_edits
from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence


def read_sentences(path: Path) -> list[Sentence]:
    """Read one tokenised sentence per line. An empty line is an empty sentence."""
    return [tuple(line.split()) for line in read_lines(path)]


def require_same_length(path: Path, lines: Sized, other: Path, sentences: Sized) -> None:
    """Raise `InputError` unless `path` has one line for each sentence of `other`."""
    if len(lines) != len(sentences):
        raise InputError(
            f"{path}:{min(len(lines), len(sentences)) + 1}: this file has {len(lines)} lines,"
            f" but {other} has {len(sentences)} sentences"
        )


def build_parallel_block(
    source: Sentence, targets: list[Sentence], classify_edit: Callable[[Sentence, Edit], str]
) -> M2Block:
    """Return an M2 block with one annotator for each of `targets`."""
    return M2Block(
        source,
        {
            annotator: [
                Annotation.from_edit(edit, classify_edit(source, edit))
                for edit in extract_edits(source, target)
            ]
            for annotator, target in enumerate(targets)
        },
    )
