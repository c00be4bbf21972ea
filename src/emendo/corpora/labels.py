"""Detection labels: a token and its label on each line, and a blank line after each sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from emendo.corpora.m2 import M2Block, read_m2, require_annotator
from emendo.documents.text_files import read_lines
from emendo.edits.labels import compute_token_labels
from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence

_LABELS = {"c": False, "i": True, "NA": None}


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    """A label is True for an incorrect token, and None for a token that is not scored."""

    sentence: Sentence
    labels: Sequence[bool | None]
    line: int = 0


def read_labels(
    path: Path, *, annotator: int | None = None, threshold: float = 0.5
) -> list[LabelledSentence]:
    """Read a label file or an M2 file. A label is ``c``, ``i``, ``NA`` or a probability."""
    lines = read_lines(path)
    first_line = next((line for line in lines if line.strip()), "")
    if ".m2" in path.suffixes or (first_line.startswith("S ") and len(first_line.split()) > 2):
        blocks = read_m2(path)
        require_annotator(path, blocks, annotator)
        return [_compute_block_labels(block, annotator) for block in blocks if block.source]
    sentences = []
    rows: list[tuple[str, bool | None]] = []
    for line_number, line in enumerate([*lines, ""], 1):
        if fields := line.split():
            rows.append((fields[0], _parse_label(fields, threshold, f"{path}:{line_number}")))
        elif rows:
            words, labels = zip(*rows, strict=True)
            sentences.append(LabelledSentence(words, labels, line_number - len(rows)))
            rows = []
    return sentences


def _parse_label(fields: list[str], threshold: float, location: str) -> bool | None:
    if len(fields) > 1 and fields[-1] in _LABELS:
        return _LABELS[fields[-1]]
    try:
        if len(fields) > 1 and 0 <= (probability := float(fields[-1])) <= 1:
            return probability > threshold
    except ValueError:
        pass
    raise InputError(f"{location}: expected a token, then c, i or a probability")


def _compute_block_labels(block: M2Block, annotator: int | None = None) -> LabelledSentence:
    """Return the labels of `block`, including those of errors that have no correction."""
    edits = (annotation.edit for annotation in block.get_annotations(annotator))
    return LabelledSentence(
        block.source, compute_token_labels(len(block.source), edits), block.line
    )


def format_labels(rows: Iterable[tuple[Sentence, Iterable[object]]]) -> str:
    return "".join(
        "".join(f"{word}\t{label}\n" for word, label in zip(sentence, labels, strict=True)) + "\n"
        for sentence, labels in rows
        if sentence
    )
