"""Line endings, and conversion of offsets to lines and columns."""

import re
from bisect import bisect_right

LINE_END = re.compile(r"\r\n|\r|\n")


class LineIndex:
    """Lines and columns count from 0, and columns are in code points."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_starts = [0, *(match.end() for match in LINE_END.finditer(text))]

    def get_position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset) - 1
        return line, offset - self.line_starts[line]

    def get_line_end(self, line: int) -> int:
        """Return the offset of the line's terminator, or of the end of the text."""
        if line + 1 == len(self.line_starts):
            return len(self.text)
        next_line_start = self.line_starts[line + 1]
        return next_line_start - (2 if self.text.endswith("\r\n", 0, next_line_start) else 1)


def split_lines(text: str) -> list[str]:
    """Split `text` at LF, CRLF and CR only. The final line terminator is optional."""
    lines = LINE_END.split(text)
    return lines if lines[-1] else lines[:-1]
