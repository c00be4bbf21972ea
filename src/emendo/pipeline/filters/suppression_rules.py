"""Rules that suppress an edit because of the sentence's context or the user's word list."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from emendo.documents.placeholders import SubstituteToken, is_placeholder
from emendo.documents.prose import PassageKind
from emendo.edits.edit import Edit
from emendo.error_types.categories import get_category, matches_type_pattern
from emendo.lexicon.lexicon import Lexicon
from emendo.text.tokens import Sentence
from emendo.text.word_lists import ADVERBS, AUXILIARIES, DETERMINERS, FUNCTION_WORDS, SENTENCE_ENDS

_SINGLE_WORD_CATEGORIES = ("SPELL", "NOUN:INFL", "VERB:INFL")
# Error types whose correction would turn a title or a label into a full sentence.
_COMPLETION_TYPES = ("M:DET", "M:VERB", "M:PRON", "M:NOUN", "M:OTHER", "M:PUNCT", "R:ORTH")
# Punctuation that is a stylistic choice.
_STYLISTIC_PUNCTUATION = frozenset({":", "!", "..."})
_INVERTING_WORDS = frozenset("there here what where when why how which who nor so , :".split())
_SUBORDINATORS = frozenset("that which who if when because so until unless while".split())
_MAX_LABEL_TOKENS = 3
_PLURAL_SUBJECTS = frozenset({"i", "you", "we", "they", "these", "those", "people"})


@dataclass(frozen=True)
class EditSuppressor:
    """The rules for one sentence and all its `edits`. `words` is the user's word list."""

    sentence: Sentence
    edits: Sequence[Edit]
    kind: PassageKind
    words: Container[str]
    lexicon: Lexicon

    def should_suppress(self, edit: Edit, error_type: str) -> bool:
        old = edit.get_original(self.sentence)
        changed = [word for word in old if word not in edit.replacement]
        if any(map(self._is_listed, changed)) or self._treats_name_as_noun(edit, error_type):
            return True
        if (
            any(map(is_placeholder, old))
            or not _STYLISTIC_PUNCTUATION.isdisjoint(changed)
            or self._is_in_compound(edit)
        ):
            return True
        if (
            get_category(error_type) in _SINGLE_WORD_CATEGORIES
            or changed == ["i"]
            or self._is_repeat(edit)
        ):
            return False
        if self._depends_on_placeholder(edit, error_type):
            return True
        # In a sentence with no other error, a capital indicates a name or a defined term.
        if self._is_lowercasing(edit) and all(map(self._is_lowercasing, self.edits)):
            return True
        if edit.start == 0 and error_type == "R:VERB:SVA" and old[0].lower() not in AUXILIARIES:
            return True  # Returns a list.
        if error_type == "R:VERB:SVA" and self._continues_imperative(edit):
            return True
        return self._completes_fragment(edit, error_type)

    def _continues_imperative(self, edit: Edit) -> bool:
        """Return whether `edit` inflects the second verb of "Encode the text and return it"."""
        before = self.sentence[: edit.start]
        return (
            len(before) > 2
            and before[-1] in ("and", "or", "then")
            and (before[1] in DETERMINERS or is_placeholder(before[1]))
            and any(form == "VB" for _, form in self.lexicon.get_analyses(before[0]))
            and before[0].lower() not in FUNCTION_WORDS
            and _SUBORDINATORS.isdisjoint(before)
            and edit.replacement[-1].endswith("s")
        )

    def _depends_on_placeholder(self, edit: Edit, error_type: str) -> bool:
        """Return whether `edit` needs an adjacent placeholder's sound, number or punctuation.

        None of these is known, except for the number of a `SubstituteToken`.
        """
        if not any(map(is_placeholder, self._get_adjacent_tokens(edit))):
            return False
        old = edit.get_original(self.sentence)
        if edit.start == 0 or len(old) != 1 or len(edit.replacement) != 1:
            return True
        previous = self.sentence[edit.start - 1]
        if is_placeholder(previous):
            return not (isinstance(previous, SubstituteToken) and error_type == "R:VERB:SVA")
        # The placeholder follows. It may be the subject of an auxiliary: there are ``x``.
        if error_type == "R:VERB:SVA":
            return old[0].lower() in AUXILIARIES and previous.lower() in _INVERTING_WORDS
        return error_type != "R:VERB:FORM"

    def _is_listed(self, word: str) -> bool:
        """Return whether `word` is in `words`. A lower-case entry matches any case."""
        return word in self.words or word.lower() in self.words

    def _treats_name_as_noun(self, edit: Edit, error_type: str) -> bool:
        """Return whether `edit` treats a listed word as a common noun.

        A name is singular even if it ends in "s", and a capitalised one needs no article.
        """
        if error_type == "M:DET":
            following = self.sentence[edit.end : edit.end + 1]
            return any(self._is_listed(word) and not word.islower() for word in following)
        if not _is_pluralizing(edit.get_original(self.sentence), edit.replacement, error_type):
            return False
        # The subject follows the verb in a question: Is Requests a library?
        preceding = self.sentence[: edit.start][::-1] or self.sentence[edit.end : edit.end + 1]
        for word in preceding:
            if self._is_listed(word):
                return word.endswith("s")
            if word.lower() in _PLURAL_SUBJECTS or _has_plural_suffix(word):
                break
            # A word such as "supports" is typed as a noun, but directly after a name it is a verb.
            if error_type == "R:NOUN:NUM" and word not in ADVERBS:
                break
        return False

    def _completes_fragment(self, edit: Edit, error_type: str) -> bool:
        """Return whether `edit` would turn an acceptable fragment into a full sentence."""
        sentence = self.sentence
        adds_final_punctuation = edit.end == len(sentence) and edit.replacement[-1:] in (
            (".",),
            (",",),
        )
        if self.kind is PassageKind.BODY:
            return adds_final_punctuation and sentence[-1] in _STYLISTIC_PUNCTUATION
        if self.kind is PassageKind.ITEM and not SENTENCE_ENDS.isdisjoint(sentence[-2:]):
            return edit.start == 0 and error_type in ("R:ORTH", "M:PRON", "M:DET")
        if len(sentence) <= _MAX_LABEL_TOKENS:
            return error_type not in ("R:DET", "R:VERB:SVA")
        if edit.start == 0 and get_category(error_type) in ("VERB:FORM", "NOUN:NUM", "MORPH"):
            return True  # Installing the package
        changes_spacing = error_type == "R:ORTH" and edit.end - edit.start != len(edit.replacement)
        return adds_final_punctuation or (
            not changes_spacing
            and any(matches_type_pattern(error_type, pattern) for pattern in _COMPLETION_TYPES)
        )

    def _get_adjacent_tokens(self, edit: Edit) -> Sentence:
        return (
            self.sentence[max(edit.start - 1, 0) : edit.start]
            + self.sentence[edit.end : edit.end + 1]
        )

    def _is_in_compound(self, edit: Edit) -> bool:
        """Return whether a hyphen joins `edit` to a placeholder token, as in ``$n$-ary``."""
        before = self.sentence[max(edit.start - 2, 0) : edit.start][::-1]
        after = self.sentence[edit.end : edit.end + 2]
        return any(
            len(side) == 2 and side[0] == "-" and is_placeholder(side[1])
            for side in (before, after)
        )

    def _is_repeat(self, edit: Edit) -> bool:
        is_one_deletion = not edit.replacement and edit.end - edit.start == 1
        return is_one_deletion and self.sentence[edit.start] in self._get_adjacent_tokens(edit)

    def _is_lowercasing(self, edit: Edit) -> bool:
        return tuple(word.lower() for word in edit.get_original(self.sentence)) == edit.replacement


def _is_pluralizing(old: Sentence, new: Sentence, error_type: str) -> bool:
    """Return whether a singular verb becomes plural: "is" to "are", "doesn't" to "don't"."""
    if error_type not in ("R:VERB:SVA", "R:NOUN:NUM"):
        return False
    old_has_suffix, new_has_suffix = (
        any(word.lower().removesuffix("n't").endswith("s") for word in words)
        for words in (old, new)
    )
    return old_has_suffix and (not new_has_suffix or len("".join(new)) < len("".join(old)))


def _has_plural_suffix(word: str) -> bool:
    return word.endswith("s") and not word.endswith("ss") and word.lower() not in FUNCTION_WORDS
