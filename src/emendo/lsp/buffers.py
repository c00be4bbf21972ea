"""An editor's open document, and conversion between offsets and protocol positions."""

from dataclasses import dataclass, replace
from functools import cached_property

from lsprotocol import types

from emendo.text.lines import LineIndex
from emendo.text.utf16 import Utf16Index


@dataclass(frozen=True)
class Buffer:
    """One version of a document. pygls's own copy also ends lines at form feeds and the like.

    `encoding` is the negotiated position encoding, which is the unit of columns. `syntax` is
    None if neither the language id nor the file extension is known.
    """

    uri: str
    version: int
    text: str
    syntax: str | None
    encoding: str

    def apply_change(self, change: types.TextDocumentContentChangeEvent, version: int) -> Buffer:
        text = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self.get_offset(change.range.start), self.get_offset(change.range.end)
            text = self.text[:start] + text + self.text[end:]
        return replace(self, text=text, version=version)

    def get_offset(self, position: types.Position) -> int:
        """Return the offset of `position`. A column past the end of its line is clamped."""
        if position.line >= len(self._line_index.line_starts):
            return len(self.text)
        start, end = (
            self._line_index.line_starts[position.line],
            self._line_index.get_line_end(position.line),
        )
        if self.encoding == "utf-8":
            prefix = self.text[start:end].encode(errors="replace")[: position.character]
            return start + len(prefix.decode(errors="ignore"))
        if self.encoding == "utf-32":
            return min(start + position.character, end)
        return min(
            self._utf16_index.convert_to_offset(
                self._utf16_index.convert_to_units(start) + position.character
            ),
            end,
        )

    def get_line_span(self, line_index: int) -> tuple[int, int]:
        """Return the start and end offsets of a line, without its line ending."""
        return self._line_index.line_starts[line_index], self._line_index.get_line_end(line_index)

    def get_range(self, start: int, end: int) -> types.Range:
        return types.Range(self._get_position(start), self._get_position(end))

    def _get_position(self, offset: int) -> types.Position:
        line, column = self._line_index.get_position(offset)
        if self.encoding == "utf-8" and not self.text.isascii():
            column = len(self.text[offset - column : offset].encode(errors="replace"))
        elif self.encoding == "utf-16":
            column = self._utf16_index.convert_to_units(
                offset
            ) - self._utf16_index.convert_to_units(offset - column)
        return types.Position(line, column)

    @cached_property
    def _line_index(self) -> LineIndex:
        return LineIndex(self.text)

    @cached_property
    def _utf16_index(self) -> Utf16Index:
        return Utf16Index(self.text)
