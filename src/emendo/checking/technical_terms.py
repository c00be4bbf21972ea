"""The limits on `fix` in a technical document, whose terms and style the model knows less well."""

from dataclasses import replace

from emendo.checking.suggestion import Suggestion
from emendo.documents.prose import Prose
from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.phonetics import compute_phonetic_key
from emendo.text.tokens import PLACEHOLDER, get_words, tokenize

TECHNICAL_CONFIDENCE_MARGIN = 0.1
"""Added to the model's threshold for rewriting. Most edits within it are wrong in such text."""

# A shorter word sounds like too many others: "iff" and "if".
_MIN_PHONETIC_LENGTH = 6


def is_technical(prose: Prose) -> bool:
    """Return whether the prose contains inline code, mathematics or references."""
    return any(PLACEHOLDER in passage.text for passage in prose.passages)


def restrict_auto_fix(
    suggestion: Suggestion, *, lexicon: Lexicon, min_confidence: float
) -> Suggestion:
    """Clear `auto_fix` below `min_confidence`, or for an unknown word that is no evident typo."""
    if not suggestion.auto_fix:
        return suggestion
    targets = get_words(tokenize(suggestion.replacements[0].lower()))
    is_safe = suggestion.confidence >= min_confidence and all(
        any(_is_evident_typo(word, target) for target in (*targets, "".join(targets)))
        for word in get_words(tokenize(suggestion.original))
        if word.islower() and lexicon.is_unknown(word)
    )
    return replace(suggestion, auto_fix=is_safe)


def _is_evident_typo(word: str, target: str) -> bool:
    """Return whether `word` has the letters of `target`, or is long and has its sound."""
    if sorted(filter(str.isalpha, word)) == sorted(filter(str.isalpha, target)):
        return True
    return len(word) >= _MIN_PHONETIC_LENGTH and compute_phonetic_key(word) == compute_phonetic_key(
        target
    )
