"""The classifier's input: an edit's source and target words, with their word classes."""

from dataclasses import dataclass

from emendo.edits.edit import Edit
from emendo.error_types.word_classes import AnalyzedWord, analyze_word, follows_auxiliary
from emendo.lexicon.lexicon import Lexicon
from emendo.text.pretokenized import convert_to_corpus_words
from emendo.text.tokens import Sentence

_CONTEXT_TOKENS = 4


@dataclass(frozen=True, slots=True)
class EditDescription:
    """`is_case_only` is true where the edit changes only letter case and spaces."""

    source_words: tuple[AnalyzedWord, ...]
    target_words: tuple[AnalyzedWord, ...]
    is_case_only: bool
    is_after_auxiliary: bool
    is_misspelled: bool
    moves_capital: bool

    @property
    def word_classes(self) -> set[str]:
        return {word.word_class for word in self.source_words + self.target_words}

    @property
    def texts(self) -> set[str]:
        return {word.text for word in self.source_words + self.target_words}

    @property
    def is_one_to_one(self) -> bool:
        return len(self.source_words) == len(self.target_words) == 1


def describe_edit(sentence: Sentence, edit: Edit, lexicon: Lexicon) -> EditDescription:
    """Describe `edit` without its common prefix and its case-insensitive common suffix."""
    before = convert_to_corpus_words(sentence[max(edit.start - _CONTEXT_TOKENS, 0) : edit.start])
    after = convert_to_corpus_words(sentence[edit.end : edit.end + _CONTEXT_TOKENS])
    old = convert_to_corpus_words(edit.get_original(sentence))
    new = convert_to_corpus_words(edit.replacement)
    is_case_only = "".join(old).lower() == "".join(new).lower()
    moves_capital = False
    while not is_case_only and old and new and old[0] == new[0]:
        before, old, new = (*before, old[0]), old[1:], new[1:]
    while not is_case_only and old and new and old[-1].lower() == new[-1].lower():
        moves_capital |= old[-1] != new[-1]
        after, old, new = (new[-1], *after), old[:-1], new[:-1]

    def analyze_words(words: Sentence) -> tuple[AnalyzedWord, ...]:
        context = before + words + after
        return tuple(
            analyze_word(context, len(before) + index, lexicon) for index in range(len(words))
        )

    return EditDescription(
        source_words=analyze_words(old),
        target_words=analyze_words(new),
        is_case_only=is_case_only,
        is_after_auxiliary=follows_auxiliary(before, len(before)),
        is_misspelled=len(old) == 1 and lexicon.is_unknown(old[0]),
        moves_capital=moves_capital,
    )
