"""An approximate phonetic key, which is equal for ``enuf`` and ``enough``."""

import re

_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[^a-z]", ""),
        (r"^(?:kn|gn)", "n"),
        (r"^wr", "r"),
        (r"^ps", "s"),
        (r"ph|(?<=u)gh$", "f"),
        (r"gh", ""),
        (r"t?ch|sh|(?:ss?|t|c)i(?=[aou])", "S"),
        (r"s?c(?=[eiy])|z", "s"),
        (r"[cq]", "k"),
        (r"x", "ks"),
        (r"d?g(?=[eiy])", "j"),
        (r"^[aeiou]+", "A"),
        (r"(?<=.)[aeiouyhw]", ""),
        (r"(.)\1+", r"\1"),
    )
]


def compute_phonetic_key(word: str) -> str:
    key = word.lower()
    for pattern, replacement in _RULES:
        key = pattern.sub(replacement, key)
    return key
