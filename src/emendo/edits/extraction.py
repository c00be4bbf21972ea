"""Extraction of independently applicable edits from a source sentence and its target."""

from collections.abc import Iterable
from itertools import chain

from rapidfuzz.distance import Indel, Prefix

from emendo.edits.alignment import align_tokens
from emendo.edits.edit import Edit, join_edits
from emendo.text.tokens import Sentence, is_punctuation
from emendo.text.word_lists import (
    AUXILIARIES,
    CONJUNCTIONS,
    CONTRACTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PRONOUNS,
)

# The maximum distance between a deletion and an insertion that are merged as a move.
_MAX_MOVE_TOKENS = 5
_INFLECTION_SUFFIXES = ("s", "ed", "ing", "en", "er", "est", "ly")


def extract_edits(source: Sentence, target: Sentence, *, stage: str = "") -> tuple[Edit, ...]:
    atomic_edits = (
        Edit(edit.start, edit.end, edit.replacement, stage) for edit in align_tokens(source, target)
    )
    return tuple(join_edits(source, group) for group in group_edits(source, atomic_edits))


def group_edits(sentence: Sentence, edits: Iterable[Edit]) -> list[list[Edit]]:
    """Return the sorted `edits` in groups whose members must be applied together."""
    groups: list[list[Edit]] = []
    for edit in edits:
        groups.append([edit])
        if len(groups) > 1 and _are_dependent(sentence, groups[-2][-1], edit):
            groups[-2:] = [groups[-2] + groups[-1]]
            continue
        for first in range(max(len(groups) - 3, 0), len(groups) - 1):
            if any(_is_move(sentence, other, edit) for other in groups[first]):
                groups[first:] = [list(chain.from_iterable(groups[first:]))]
                break
    return groups


def _are_dependent(sentence: Sentence, first: Edit, second: Edit) -> bool:
    if first.end != second.start:
        return False
    if first.start == second.end:  # Two insertions at the same index would conflict.
        return True
    if second.start == second.end and _has_only_words(sentence, second, CONTRACTIONS):
        return True  # Its -> It | 's
    old, new = first.get_original(sentence), first.replacement
    if len(old) != len(new) and _is_case_edit(sentence, join_edits(sentence, [first, second])):
        return True  # alot -> a | lot
    if _is_case_edit(sentence, second):  # , we -> . We   and   The people -> People
        return _is_punctuation_edit(sentence, first) or (first.start == 0 and len(old) != len(new))
    if _is_punctuation_edit(sentence, first) != _is_punctuation_edit(sentence, second):
        changed = {
            word.lower() for edit in (first, second) for word in _get_edit_words(sentence, edit)
        }
        return bool(changed & CONJUNCTIONS) and len(changed) == 2  # , and -> ;
    if any(
        _is_case_edit(sentence, edit) or _is_spelling_edit(sentence, edit)
        for edit in (first, second)
    ):
        return False
    if not _is_inflection(sentence, second) or len(old) != len(new):
        # is go -> goes, but not   arrive -> arrived | at
        return not _is_inflection(sentence, first) or _has_only_words(sentence, second, AUXILIARIES)
    return _has_only_words(
        sentence, first, AUXILIARIES | DETERMINERS | PRONOUNS | CONTRACTIONS
    )  # it is


def _get_edit_words(sentence: Sentence, edit: Edit) -> Sentence:
    return edit.get_original(sentence) + edit.replacement


def _has_only_words(sentence: Sentence, edit: Edit, words: frozenset[str]) -> bool:
    return all(word.lower() in words for word in _get_edit_words(sentence, edit))


def _is_punctuation_edit(sentence: Sentence, edit: Edit) -> bool:
    return all(map(is_punctuation, _get_edit_words(sentence, edit)))


def _is_case_edit(sentence: Sentence, edit: Edit) -> bool:
    return "".join(edit.get_original(sentence)).lower() == "".join(edit.replacement).lower()


def _get_word_pair(sentence: Sentence, edit: Edit) -> tuple[str, str] | None:
    if edit.end - edit.start == len(edit.replacement) == 1:
        return sentence[edit.start].lower(), edit.replacement[0].lower()
    return None


def _is_inflection(sentence: Sentence, edit: Edit) -> bool:
    """Whether `edit` changes an inflection, by a suffix heuristic: ``study``, ``studied``."""
    if not (pair := _get_word_pair(sentence, edit)):
        return False
    if all(word in AUXILIARIES for word in pair):
        return True
    stem_length = Prefix.similarity(*pair)
    suffixes = [word[stem_length:] for word in pair]
    return (
        stem_length >= 2
        and min(map(len, suffixes)) <= 3
        and any(suffix.endswith(_INFLECTION_SUFFIXES) for suffix in suffixes)
    )


def _is_spelling_edit(sentence: Sentence, edit: Edit) -> bool:
    pair = _get_word_pair(sentence, edit)
    if not pair or _is_inflection(sentence, edit):
        return False
    is_similar = Indel.normalized_similarity(*pair) > 0.7 and not set(pair) <= FUNCTION_WORDS
    return is_similar or set(pair) == {"a", "an"}


def _is_move(sentence: Sentence, first: Edit, second: Edit) -> bool:
    """Whether one edit deletes the words that the other inserts: ``is it`` to ``it is``."""
    if second.start - first.end > _MAX_MOVE_TOKENS:
        return False
    for deletion, insertion in ((first, second), (second, first)):
        deleted_text = " ".join(deletion.get_original(sentence)).lower()
        if not deletion.replacement and insertion.start == insertion.end:
            return deleted_text == " ".join(insertion.replacement).lower() and deleted_text not in (
                ",",
                "the",
                "a",
            )
    return False
