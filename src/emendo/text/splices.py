"""Replacements of character spans."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from emendo.runtime.errors import InputError


class Splice(NamedTuple):
    """Replaces the characters from `start` to `end` with `text`."""

    start: int
    end: int
    text: str


def measure_common_affixes(old: str, new: str) -> tuple[int, int]:
    """Return the lengths of the common prefix and the common suffix, which do not overlap."""
    prefix_length = Prefix.similarity(old, new)
    return prefix_length, Postfix.similarity(old[prefix_length:], new[prefix_length:])


def apply_splices(source: str, splices: Sequence[Splice]) -> str:
    """Return `source` with `splices` applied. Overlapping splices raise `InputError`."""
    parts: list[str] = []
    position = 0
    for start, end, text in sorted(splices):
        if start < position:
            raise InputError(f"two changes overlap at offset {start}")
        parts += (source[position:start], text)
        position = end
    return "".join(parts) + source[position:]
