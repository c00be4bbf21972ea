"""Splitting a paragraph into sentences of tokens."""

from collections.abc import Iterator

import sentencex

from emendo.text.tokens import Token, tokenize

# sentencex is not linear in the length of its input, so a long paragraph is split in chunks.
_CHUNK_TOKENS = 2000
# These qualify the next word, so they end no sentence even before a capital letter.
_NEVER_FINAL_ABBREVIATIONS = frozenset(
    "Mr. Mrs. Ms. Dr. Prof. approx. Approx. cf. vs. viz. e.g. E.g. i.e. I.e. pp.".split()
)


def split_paragraph(paragraph: str) -> Iterator[list[Token]]:
    """Yield the tokens of each sentence in `paragraph`. A line break is not a boundary."""
    tokens = tokenize(paragraph)
    chunk_start = 0
    while chunk_start < len(tokens):
        chunk = tokens[chunk_start : chunk_start + _CHUNK_TOKENS]
        split_indices = _find_sentence_starts(chunk)
        if chunk_start + len(chunk) == len(tokens) or not split_indices:
            split_indices.append(len(chunk))
        for start, end in zip([0, *split_indices], split_indices, strict=False):
            yield chunk[start:end]
        chunk_start += split_indices[-1]


def _find_sentence_starts(tokens: list[Token]) -> list[int]:
    """Return the indices of the tokens that begin a sentence, excluding 0.

    sentencex receives normalized typography and spacing, so neither affects the boundaries.
    """
    parts, index_by_offset, length = [], {}, 0
    for index, token in enumerate(tokens):
        if index and token.start > tokens[index - 1].end:
            parts.append(" ")
            length += 1
        index_by_offset[length] = index
        parts.append(token.text)
        length += len(token.text)
    boundaries = sentencex.get_sentence_boundaries("en", "".join(parts))
    indices = (index_by_offset.get(boundary["start_index"]) for boundary in boundaries)
    return [
        index
        for index in indices
        if index and not _is_inner_abbreviation(tokens[index - 1].text, tokens[index].text)
    ]


def is_never_final_abbreviation(word: str) -> bool:
    """Whether `word`, after any opening bracket, is an abbreviation that ends no sentence."""
    return word.lstrip("([") in _NEVER_FINAL_ABBREVIATIONS


def _is_inner_abbreviation(token: str, next_token: str) -> bool:
    """Whether `token` is an abbreviation whose sentence continues with `next_token`."""
    if not (token.endswith(".") and token[0].isalpha()):
        return False
    first_character = next_token[0]
    continues = first_character.islower() or first_character.isdigit()
    return continues or first_character in "$\u00a3\u20ac" or token in _NEVER_FINAL_ABBREVIATIONS


def has_final_punctuation(text: str) -> bool:
    """Whether `text` ends in ``.``, ``!`` or ``?``, optionally before a closing character."""
    return not set(".!?").isdisjoint(text.rstrip()[-2:])
