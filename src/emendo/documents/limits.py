"""The size limits of a document."""

from emendo.runtime.errors import InputError

MAX_TEXT_CHARACTERS = 20_000_000
MAX_NESTING_DEPTH = 100
MAX_FILE_BYTES = 200_000_000


def check_text_length(text: str) -> None:
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(f"the text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters")


def check_nesting_depth(depth: int) -> None:
    if depth > MAX_NESTING_DEPTH:
        raise InputError(f"markup is nested more than {MAX_NESTING_DEPTH} deep, which is the limit")
