"""Moses's n-best lists: ``id ||| hypothesis ||| features ||| total``."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from emendo.documents.text_files import read_lines
from emendo.edits.hypothesis import Hypothesis
from emendo.runtime.errors import InputError
from emendo.text.tokens import Sentence

_ESCAPES = {"&amp;": "&", "&#124;": "|", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&quot;": '"'}
_ESCAPES |= {"&#91;": "[", "&#93;": "]"}
_ESCAPE = re.compile("|".join(_ESCAPES))


class NBestEntry(NamedTuple):
    words: Sentence
    score: float


def escape_moses(text: str) -> str:
    """Escape only what `unescape_moses` or the format would misread: ``|`` and entities."""
    return _ESCAPE.sub(lambda match: "&amp;" + match.group()[1:], text).replace("|", "&#124;")


def unescape_moses(text: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES[match.group()], text)


def read_nbest(path: Path, sentence_count: int) -> list[list[NBestEntry]]:
    """Return each sentence's distinct hypotheses in file order. A list may be empty."""
    nbest_lists: list[dict[Sentence, NBestEntry]] = [{} for _ in range(sentence_count)]
    previous_index = 0
    for line_number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        fields = line.split("|||")
        try:
            index, total = int(fields[0]), float(fields[3])
            if math.isnan(total):
                raise ValueError
        except IndexError, ValueError:
            raise InputError(
                f"{path}:{line_number}: expected id ||| hypothesis ||| features ||| total,"
                " with numbers for the id and the total"
            ) from None
        if not 0 <= index < sentence_count:
            raise InputError(
                f"{path}:{line_number}: id {index},"
                f" but the source's ids are 0 to {sentence_count - 1}"
            )
        if index < previous_index:
            raise InputError(f"{path}:{line_number}: id {index} comes after id {previous_index}")
        words = tuple(unescape_moses(fields[1]).split())
        nbest_lists[index].setdefault(words, NBestEntry(words, total))
        previous_index = index
    return [list(entries.values()) for entries in nbest_lists]


def format_nbest(index: int, hypotheses: Iterable[tuple[str, Hypothesis]]) -> str:
    lines = []
    for text, hypothesis in hypotheses:
        features = hypothesis.features or {"score": hypothesis.score}
        scores = " ".join(f"{name}= {value:.6g}" for name, value in features.items())
        lines.append(f"{index} ||| {escape_moses(text)} ||| {scores} ||| {hypothesis.score:.6g}\n")
    return "".join(lines)
