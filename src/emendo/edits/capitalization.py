"""Correction of capitalization where edits move the start of a sentence."""

from collections.abc import Sequence
from dataclasses import replace

from emendo.edits.edit import Edit, join_edits
from emendo.text.casing import capitalize
from emendo.text.tokens import Sentence
from emendo.text.word_lists import FUNCTION_WORDS, SENTENCE_ENDS


def correct_capitalization(sentence: Sentence, edits: Sequence[Edit]) -> list[Edit]:
    """Return `edits`, each extended over the next word if that word's case must change."""
    corrected_edits = []
    pending = list(reversed(edits))
    while pending:
        edit = pending.pop()
        recased_word = _recase_next_word(sentence, edit)
        if recased_word and pending and pending[-1].start == edit.end:
            next_edit = pending.pop()
            words = next_edit.replacement
            first = (
                (capitalize(words[0]) if recased_word[0].isupper() else words[0],) if words else ()
            )
            next_edit = replace(next_edit, replacement=first + words[1:])
            pending.append(join_edits(sentence, [edit, next_edit]))
        elif recased_word:
            next_edit = Edit(edit.end, edit.end + 1, (recased_word,), edit.stage)
            corrected_edits.append(join_edits(sentence, [edit, next_edit]))
        else:
            corrected_edits.append(edit)
    return corrected_edits


def _recase_next_word(sentence: Sentence, edit: Edit) -> str:
    """Return the word after `edit` in its new case, or ``""`` if its case is unchanged."""
    if edit.end == len(sentence):
        return ""
    word = sentence[edit.end]
    before = sentence[: edit.start][-1:] + edit.replacement
    was_first = edit.end == 0 or sentence[edit.end - 1] in SENTENCE_ENDS
    is_first = before[-1] in SENTENCE_ENDS if before else sentence[0][0].isupper()
    if is_first and not was_first and word.islower() and word.replace("'", "").isalpha():
        return capitalize(word)  # The people -> People
    # Any word other than a function word may be a proper noun.
    if was_first and before and not is_first and word != "I" and word.lower() in FUNCTION_WORDS:
        return word.lower() if word.istitle() else ""  # . But -> , but
    return ""
