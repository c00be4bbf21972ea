"""Offsets in UTF-16 code units, which browsers, LanguageTool clients and editors use."""

import re
from bisect import bisect_left

_ASTRAL_CHARACTER = re.compile("[\U00010000-\U0010ffff]")


class Utf16Index:
    def __init__(self, text: str) -> None:
        matches = () if text.isascii() else _ASTRAL_CHARACTER.finditer(text)
        self._astral_offsets = [match.start() for match in matches]

    def convert_to_units(self, offset: int) -> int:
        """Return the UTF-16 offset for the code point `offset`."""
        return offset + bisect_left(self._astral_offsets, offset)

    def convert_to_offset(self, units: int) -> int:
        """Return the code point offset for `units`, rounded down inside a surrogate pair."""
        offsets = self._astral_offsets
        return units - bisect_left(
            range(len(offsets)), units, key=lambda index: offsets[index] + index
        )
