"""Rejection of splices that would change a document's structure.

`Prose.escape` sees only the new text. But joining ``#name`` and ``like`` with a hyphen changes the
markup without a special character, and a longer word can misalign a table.
`add_markup_validation` suffices where a pattern matches the markup. `SpliceGuard` also takes
constraints from the parser, and its checks hold for any subset of a document's suggestions.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from enum import Enum, auto

from emendo.documents.prose import Passage, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.text.splices import Splice, measure_common_affixes

MARKDOWN_BLOCK_MARKER = r"[ \t]*+(?:>[ \t>]*+|(?:[-+*=]+|\#+|\d+[.)])(?=[\s\"\\]))"
"""Applies at the start of a line. A quote or a backslash ends a line of a JSON string."""
MARKDOWN_INLINE_MARKUP = r"""
      \][(\[:] | !\[ | <\S | &\#?\w+; | \b_ | _\b
    # Whether asterisks open or close emphasis depends on the characters on both sides.
    | (?P<opener>(?:(?<![^\s])\*++(?=\S)|(?<=[^\w\s*])\*++(?=\w)))
    | (?P<closer>(?:(?<=[^\s*])\*++(?!\S)|(?<=\w)\*++(?=[^\w\s])))
    | \*++
"""

_SOURCE_CONTEXT_LENGTH = 100
_PROSE_CONTEXT_LENGTH = 40
_INERT_TEXT = re.compile(r"(?:[^\W_]|[ ,.;?'\u2018\u2019\u201c\u201d\u00a0-])*")
# At the start of a line, these are an enumerator, an admonition label or a directive.
_LINE_LABEL = re.compile(r"(?:\d+|[A-Za-z]|[ivxlcdmIVXLCDM]+)[.)](?:\s|\Z)|\w+:|(?i:noqa|nosec)\b")
_REPEATED_DELIMITER = re.compile(r";;|''|--|\.\.")
_WORD = re.compile(r"\w+")
_NON_ALPHANUMERIC = re.compile(r"[\W_]+")


def add_markup_validation(prose: Prose, markup_pattern: re.Pattern[str]) -> Prose:
    """Return `prose`, rejecting any splice that changes the nearby matches of `markup_pattern`."""

    def find_markup(text: str) -> list[tuple[str | None, str]]:
        return [(match.lastgroup, match.group()) for match in markup_pattern.finditer(text)]

    def validate_splice(_passage: Passage, _splice: Splice, source_splice: Splice) -> bool:
        start, end, text = source_splice
        prefix = prose.source[max(start - _SOURCE_CONTEXT_LENGTH, 0) : start]
        suffix = prose.source[end : end + _SOURCE_CONTEXT_LENGTH]
        old_markup = find_markup(prefix + prose.source[start:end] + suffix)
        return find_markup(prefix + text + suffix) == old_markup

    return replace(prose, validate_splice=validate_splice)


class Constraint(Enum):
    """What a replacement in a source span must preserve."""

    READ_ONLY = auto()
    FIXED_WIDTH = auto()
    MAX_WIDTH = auto()
    NO_APOSTROPHE = auto()


class SpliceGuard:
    """Collects constraints while a parser reads `source`, then validates replacements."""

    def __init__(self, source: str) -> None:
        self.identifiers: set[str] = set()
        """Words that a replacement must not remove."""
        self._source = source
        self._masks: dict[Constraint, bytearray] = defaultdict(lambda: bytearray(len(source)))
        self._targets: list[tuple[int, int]] = []
        self._reference_names: set[str] = set()

    def add_constraint(self, constraint: Constraint, start: int, end: int) -> None:
        self._masks[constraint][start:end] = b"\1" * (end - start)

    def add_target(self, start: int, end: int) -> None:
        """Record prose that also names a link target. It is read-only if a reference uses it."""
        self._targets.append((start, end))

    def find_references(self, pattern: re.Pattern[str]) -> None:
        """Search the whole source, since skipped text has references too. A group is the name."""
        for match in pattern.finditer(self._source):
            self._reference_names.add(_normalize_name("".join(match.groups(""))))

    def build_prose(self, builder: ProseBuilder) -> Prose:
        for start, end in self._targets:
            if _normalize_name(self._source[start:end]) in self._reference_names:
                self.add_constraint(Constraint.READ_ONLY, start, end)
        return replace(builder.build(), validate_splice=self._validate_splice)

    def _validate_splice(self, passage: Passage, splice: Splice, source_splice: Splice) -> bool:
        start, end, new = source_splice
        old = self._source[start:end]
        constraints = {key for key, mask in self._masks.items() if mask[start]}
        growth = len(unicodedata.normalize("NFC", new)) - len(unicodedata.normalize("NFC", old))
        if (
            Constraint.READ_ONLY in constraints
            or (Constraint.FIXED_WIDTH in constraints and growth)
            or (Constraint.MAX_WIDTH in constraints and growth > 0)
            or (Constraint.NO_APOSTROPHE in constraints and "'" in new)
        ):
            return False
        if self.identifiers & (set(_WORD.findall(old)) - set(_WORD.findall(new))):
            return False
        prefix, suffix = _get_prose_context(passage, splice)
        return _preserves_delimiters(prefix + old + suffix, prefix + new + suffix)


def _get_prose_context(passage: Passage, splice: Splice) -> tuple[str, str]:
    """Return the editable prose on each side of `splice`, up to markup or a line break."""
    start, end = splice.start, splice.end
    min_start = max(start - _PROSE_CONTEXT_LENGTH, 0)
    while start > min_start and passage.is_editable(start - 1, start + 1):
        start -= 1
    max_end = min(end + _PROSE_CONTEXT_LENGTH, len(passage.text))
    while end < max_end and passage.is_editable(end - 1, end + 1):
        end += 1
    return passage.text[start : splice.start], passage.text[splice.end : end]


def _preserves_delimiters(old: str, new: str) -> bool:
    """Whether the markup in and around a run of prose is recognized in `new` as in `old`."""
    head_length, tail_length = measure_common_affixes(old, new)
    old_end, new_end = len(old) - tail_length, len(new) - tail_length
    if not new or not _INERT_TEXT.fullmatch(old[head_length:old_end] + new[head_length:new_end]):
        return False
    if _REPEATED_DELIMITER.findall(old) != _REPEATED_DELIMITER.findall(new):
        return False
    if bool(_LINE_LABEL.match(old)) != bool(_LINE_LABEL.match(new)):
        return False
    # Whether a delimiter opens or closes inline markup depends on the characters beside it.
    if _is_delimiter(old[head_length - 1] if head_length else ""):
        pair = old[head_length : head_length + 1], new[head_length : head_length + 1]
        if not _are_equivalent(*pair, punctuation=" ,.;?", includes_letters=False):
            return False
    if _is_delimiter(old[old_end : old_end + 1]):
        pair = old[:old_end][-1:], new[:new_end][-1:]
        return _are_equivalent(*pair, punctuation=",.;?", includes_letters=not tail_length)
    return True


def _is_delimiter(character: str) -> bool:
    """The empty string stands for the markup at either end of the run."""
    return not character or not _INERT_TEXT.fullmatch(character)


def _are_equivalent(old: str, new: str, *, punctuation: str, includes_letters: bool) -> bool:
    """Whether two characters are equal, both alphanumeric, or both in `punctuation`.

    With `includes_letters`, `punctuation` and the alphanumeric characters form one class.
    """
    if old == new or (old.isalnum() and new.isalnum()):
        return True
    return all(
        character and (character in punctuation or (includes_letters and character.isalnum()))
        for character in (old, new)
    )


def _normalize_name(name: str) -> str:
    return _NON_ALPHANUMERIC.sub("", name).lower()
