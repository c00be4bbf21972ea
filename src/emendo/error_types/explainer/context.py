"""The input and output types of the rule matchers."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from itertools import takewhile

from emendo.edits.edit import Edit
from emendo.error_types.categories import get_category
from emendo.lexicon.lexicon import Lexicon
from emendo.text.spacing import join_words
from emendo.text.tokens import PLACEHOLDER, Sentence, is_punctuation
from emendo.text.word_lists import SENTENCE_ENDS

# Bounds the cost of one explanation in a very long sentence.
_MAX_CONTEXT_TOKENS = 40
_MAX_QUOTED_TOKENS = 7


class RuleMatch:
    """A rule id, and the values of its message's fields (``old`` and ``new`` have defaults)."""

    def __init__(self, rule_id: str, **fields: str) -> None:
        self.rule_id = rule_id
        self.fields = fields


@dataclass(frozen=True, slots=True)
class EditContext:
    """An edit in its corrected sentence.

    `tokens[start:end]` is `target`, which replaces `source`. `words` is `tokens` in lower case,
    and `old` and `new` are `source` and `target` as lower-case text.
    """

    tokens: Sentence
    words: Sentence
    start: int
    end: int
    source: Sentence
    target: Sentence
    old: str
    new: str
    category: str
    stage: str
    lexicon: Lexicon

    @property
    def previous_word(self) -> str:
        return self.get_word(self.start - 1)

    @property
    def next_word(self) -> str:
        return self.get_word(self.end)

    def get_word(self, index: int) -> str:
        """Return the lower-case token at `index`, or an empty string if it is out of range."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def get_forms(self, word: str) -> set[str]:
        return {analysis.form for analysis in self.lexicon.get_analyses(word)}

    def get_lemmas(self, word: str) -> set[str]:
        """Return the lemmas of `word`, and `word` itself."""
        return {word} | {analysis.lemma for analysis in self.lexicon.get_analyses(word)}

    def has_lemma(self, index: int, lemmas: Container[str]) -> bool:
        return any(lemma in lemmas for lemma in self.get_lemmas(self.get_word(index)))

    def is_sentence_start(self, index: int) -> bool:
        if self.get_word(index - 1) == '"':
            index -= 1
        return index == 0 or self.get_word(index - 1) in SENTENCE_ENDS

    def match_phrase(self, index: int, phrases: Iterable[str]) -> int | None:
        """Return the end index of the first of `phrases` that starts at `index`."""
        text = " ".join(self.words[index : index + _MAX_QUOTED_TOKENS]) + " "
        phrase = next((phrase for phrase in phrases if text.startswith(f"{phrase} ")), None)
        return index + len(phrase.split()) if phrase else None

    def quote_span(self, start: int, end: int) -> str:
        return quote_tokens(self.tokens[start:end])

    def quote_opening(self, start: int) -> str:
        """Return the first words from `start`, quoted and followed by an ellipsis."""
        following = self.tokens[start + 1 : start + 3]
        words = takewhile(lambda token: not is_punctuation(token), following)
        return quote_tokens((self.tokens[start], *words, "…"))

    def quote_token(self, index: int) -> str:
        return self.quote_span(index, index + 1)


type Matcher = Callable[[EditContext], RuleMatch | None]


def quote_tokens(tokens: Sentence) -> str:
    """Return `tokens` as text in quotation marks, eliding placeholders and a long middle."""
    if len(tokens) > _MAX_QUOTED_TOKENS:
        tokens = (*tokens[:3], "…", *tokens[-2:])
    return f"“{join_words(tokens).replace(PLACEHOLDER, '…')}”"


def build_context(sentence: Sentence, edit: Edit, error_type: str, lexicon: Lexicon) -> EditContext:
    """Return the context of `edit`, with the unchanged tokens at its ends moved out of it.

    A token that changes only its case counts as unchanged unless the whole edit is such a change.
    """
    before = sentence[max(edit.start - _MAX_CONTEXT_TOKENS, 0) : edit.start]
    after = sentence[edit.end : edit.end + _MAX_CONTEXT_TOKENS]
    source, target = edit.get_original(sentence), edit.replacement
    if "".join(source).lower() != "".join(target).lower():
        while source and target and source[-1].lower() == target[-1].lower():
            after, source, target = (target[-1], *after), source[:-1], target[:-1]
        while source and target and source[0].lower() == target[0].lower():
            before, source, target = (*before, target[0]), source[1:], target[1:]
    tokens = before + target + after
    return EditContext(
        tokens=tokens,
        words=tuple(token.lower() for token in tokens),
        start=len(before),
        end=len(before) + len(target),
        source=source,
        target=target,
        old=join_words(source).lower(),
        new=join_words(target).lower(),
        category=get_category(error_type),
        stage=edit.stage,
        lexicon=lexicon,
    )
