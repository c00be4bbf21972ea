"""Letter case conversion."""


def capitalize(word: str) -> str:
    """Return `word` with its first letter in upper case and the other letters unchanged."""
    return word[:1].upper() + word[1:]


def match_case(word: str, *, reference: str) -> str:
    """Return `word` with the capitalization of `reference`, the word that it replaces."""
    if len(reference) > 1 and reference.isupper():
        return word.upper()
    return capitalize(word) if reference[:1].isupper() and reference != "I" else word
