"""ERRANT's error categories, and the patterns that select error types."""

from emendo.runtime.errors import InputError

CATEGORIES = (
    "ADJ", "ADJ:FORM", "ADV", "CONJ", "CONTR", "DET", "MORPH", "NOUN", "NOUN:INFL", "NOUN:NUM",
    "NOUN:POSS", "ORTH", "OTHER", "PART", "PREP", "PRON", "PUNCT", "SPELL", "VERB", "VERB:FORM",
    "VERB:INFL", "VERB:SVA", "VERB:TENSE", "WO",
)  # fmt: skip


def get_category(error_type: str) -> str:
    """``VERB:SVA`` for ``R:VERB:SVA``."""
    return error_type.partition(":")[2]


def matches_type_pattern(error_type: str, pattern: str) -> bool:
    """``VERB`` matches ``R:VERB`` and ``M:VERB:FORM``, and ``M:PUNCT`` only itself."""
    return any(
        f"{name}:".startswith(f"{pattern}:") for name in (error_type, get_category(error_type))
    )


def validate_type_pattern(pattern: str) -> None:
    if not any(
        matches_type_pattern(f"{op}:{name}", pattern) for op in "MRU" for name in CATEGORIES
    ):
        raise InputError(f"{pattern!r} is no error type. The types are {', '.join(CATEGORIES)}")
