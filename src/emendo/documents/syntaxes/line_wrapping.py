"""Classification of line breaks in plain text as hard wraps or as the ends of records."""

import re
from collections.abc import Sequence
from itertools import pairwise

from emendo.text.sentences import has_final_punctuation, is_never_final_abbreviation
from emendo.text.tokens import get_words, tokenize
from emendo.text.word_lists import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    PREPOSITIONS,
    SENTENCE_ENDS,
)

# A break before a capital letter is a wrap only in a line whose width is in this range.
_MIN_WRAP_WIDTH = 50
_MAX_WRAP_WIDTH = 130
# Hand-wrapped lines are uneven, so a line counts as full at this fraction of the longest.
_MIN_FILL_FRACTION = 0.85
_MIN_FILLED_WIDTH = 36
_NEVER_FINAL_WORDS = frozenset("a an the my your our their and or but nor & of".split())
_RARELY_FINAL_WORDS = DETERMINERS | PREPOSITIONS | CONJUNCTIONS | AUXILIARIES
_INNER_SENTENCE_END = re.compile(r"[a-z][.!?]\s+[A-Z]")


def find_hard_wraps(lines: Sequence[str], *, is_list_item: bool) -> list[bool]:
    """Return, for each line but the last, whether its text continues on the next line.

    `lines` are adjacent, stripped and not empty. In a list, the markers delimit the records.
    """
    is_record_list = len(lines) > 1 and not is_list_item and _is_record_list(lines)
    return [
        _is_incomplete(line) or (not is_record_list and _may_be_wrapped(line, next_line))
        for line, next_line in pairwise(lines)
    ]


def _is_record_list(lines: Sequence[str]) -> bool:
    """Whether the block has one record per line, as its layout shows no sign of wrapping."""
    open_breaks = [pair for pair in pairwise(lines) if not _ends_sentence(pair[0])]
    if not open_breaks:
        return len(lines) > 2 or lines[1][0].islower()
    width = max(map(len, lines))
    min_unwrapped_width = min(_measure_unwrapped_width(*pair) for pair in open_breaks)
    is_filled = min_unwrapped_width >= max(_MIN_FILLED_WIDTH, _MIN_FILL_FRACTION * width)
    is_punctuated = (
        has_final_punctuation(lines[-1])
        or lines[-1].endswith((":", ";", ","))
        or any(map(_INNER_SENTENCE_END.search, lines))
    )
    is_capitalized = not lines[0][0].islower()
    # Records end in a period consistently, and seldom all reach one margin by chance.
    if is_filled and (is_punctuated or (len(open_breaks) > 2 and min_unwrapped_width >= width)):
        return False
    lowercase_count = sum(not next_line[0].isupper() for _, next_line in open_breaks)
    # A lowercase line continues a sentence only if the block is otherwise like a paragraph.
    if is_filled + is_punctuated + is_capitalized >= 2 and 3 * lowercase_count >= len(open_breaks):
        return False
    unfinished_count = sum(
        line.endswith(",") or _get_last_word(line).lower() in _RARELY_FINAL_WORDS
        for line, _ in open_breaks
    )
    return 2 * unfinished_count <= len(open_breaks)


def _may_be_wrapped(line: str, next_line: str) -> bool:
    """False for a title or the last line of a paragraph, where the next word would have fitted."""
    if next_line[0].islower() or _get_last_word(line).lower() in _RARELY_FINAL_WORDS:
        return True
    is_full = _measure_unwrapped_width(line, next_line) >= _MIN_WRAP_WIDTH
    return is_full and len(line) <= _MAX_WRAP_WIDTH


def _is_incomplete(line: str) -> bool:
    last_word = _get_last_word(line)
    return last_word in _NEVER_FINAL_WORDS or is_never_final_abbreviation(last_word)


def _ends_sentence(line: str) -> bool:
    """The period of an abbreviation, as in "etc." or "(2 cm.)", is not evidence of an end."""
    if not has_final_punctuation(line) or line.endswith(".)"):
        return False
    return not SENTENCE_ENDS.isdisjoint(get_words(tokenize(_get_last_word(line))))


def _measure_unwrapped_width(line: str, next_line: str) -> int:
    return len(line) + len(next_line.split(maxsplit=1)[0])


def _get_last_word(line: str) -> str:
    return line.rsplit(maxsplit=1)[-1]
