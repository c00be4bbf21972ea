"""Replaces the control characters in text that is written to a terminal."""

import re

from emendo.text.lines import LINE_END

_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_CONTENT = re.compile(r"[^\t\n]+")


def sanitize_text(text: str) -> str:
    """Return `text` with no character that can move the cursor, set a colour or reorder text."""
    return _CONTROL_CHARACTER.sub(lambda match: " " if match.group().isspace() else "\ufffd", text)


def sanitize_lines(text: str) -> str:
    """Return `text` sanitised, but with its tabs kept and each line ending converted to LF."""
    return _LINE_CONTENT.sub(lambda match: sanitize_text(match.group()), LINE_END.sub("\n", text))
