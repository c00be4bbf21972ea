"""Application of edits to a tokenised line, preserving its tokenisation."""

from collections.abc import Sequence

from emendo.edits.edit import Edit
from emendo.text.pretokenized import convert_to_corpus_words
from emendo.text.tokens import Token, get_words, is_punctuation


def apply_tokenized_edits(line: str, tokens: list[Token], edits: Sequence[Edit]) -> str:
    """Return `line` with `edits` applied. A hyphenated token of `line` remains one token."""
    parts: list[str] = []
    position = 0
    for edit in edits:
        words = convert_to_corpus_words(edit.replacement)
        if edit.end > edit.start:
            start, end = tokens[edit.start].start, tokens[edit.end - 1].end
            originals = get_words(tokens[edit.start : edit.end])
            is_one_to_one = len(originals) == len(words) == 1
            keeps_spacing = is_one_to_one and not any(map(is_punctuation, (*originals, *words)))
        else:
            start = end = tokens[edit.start].start if edit.start < len(tokens) else len(line)
            keeps_spacing = False
        parts += (
            line[position:start],
            " ".join(words) if keeps_spacing else f" {' '.join(words)} ",
        )
        position = end
    return " ".join(("".join(parts) + line[position:]).split())
