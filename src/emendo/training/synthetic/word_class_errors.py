"""Synthetic errors learned by word class, so that they generalize to unseen words.

From "enjoy to eat" for "enjoy eating" it learns that a verb's -ing form, after a verb, may become
"to" and its base form.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from emendo.edits.alignment import align_tokens
from emendo.edits.edit import group_adjacent_edits, join_edits
from emendo.lexicon.lexicon import Lexicon
from emendo.text.casing import capitalize
from emendo.text.tokens import Sentence, is_word
from emendo.text.word_lists import FUNCTION_WORDS
from emendo.training.pairs import UNCORRECTED, SentencePair

_START = "<start>"
_MAX_PHRASE_TOKENS = 4
_MIN_PATTERN_COUNT = 2
_SMOOTHING = 10


class _Slot(NamedTuple):
    """The word at `position` in the target phrase, inflected to `form` if that is not empty."""

    position: int
    form: str = ""


_Template = tuple[str | _Slot, ...]


class WordClassErrors:
    """A phrase is its function words and punctuation, with each other word reduced to its class."""

    def __init__(self, pairs: Sequence[SentencePair], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._get_class = cache(self._classify_word)
        error_counts = Counter(
            pattern for pair in pairs for pattern in self._extract_patterns(pair)
        )
        phrase_counts: Counter[Sentence] = Counter()
        for _, target in pairs:
            classes = self._classify_words((_START, *target))
            for length in range(2, _MAX_PHRASE_TOKENS + 1):
                phrase_counts.update(
                    classes[index : index + length] for index in range(len(classes) - length + 1)
                )
        self._choices: defaultdict[Sentence, list[tuple[float, _Template]]] = defaultdict(list)
        for (phrase, template), count in error_counts.items():
            if count >= _MIN_PATTERN_COUNT:
                self._choices[phrase].append(
                    (count / (phrase_counts[phrase] + _SMOOTHING), template)
                )

    def corrupt_sentence(self, sentence: Sentence, rng: random.Random, *, rate: float) -> Sentence:
        padded = (_START, *sentence)
        classes = self._classify_words(padded)
        words: list[str] = []
        index = 0
        while index < len(padded):
            consumed_count, replacement = 1, padded[index : index + 1]
            random_value = rng.random()
            for length in range(2, min(_MAX_PHRASE_TOKENS, len(padded) - index) + 1):
                for probability, template in self._choices.get(classes[index : index + length], ()):
                    if 0 <= random_value < probability * rate:
                        consumed_count, replacement = (
                            length,
                            self._fill_template(template, padded[index : index + length]),
                        )
                    random_value -= probability * rate
            words += replacement
            index += consumed_count
        return tuple(words[1:]) or sentence

    def _fill_template(self, template: _Template, phrase: Sentence) -> Sentence:
        is_first = phrase[0] == _START and phrase[1].istitle()
        if is_first and phrase[1] != "I" and not self._lexicon.is_unknown(phrase[1].lower()):
            phrase = (_START, phrase[1].lower(), *phrase[2:])
        words = [self._fill_slot(element, phrase) for element in template]
        if is_first:
            words[1:2] = map(capitalize, words[1:2])
        return tuple(words)

    def _fill_slot(self, element: str | _Slot, phrase: Sentence) -> str:
        if isinstance(element, str):
            return "I" if element == "i" else element
        word = phrase[element.position]
        return (element.form and self._lexicon.inflect_word(word, element.form)) or word

    def _extract_patterns(self, pair: SentencePair) -> Iterator[tuple[Sentence, _Template]]:
        """Yield each correction that keeps its open-class words, with a word on either side."""
        source = (_START, *pair.source)
        for run in group_adjacent_edits(align_tokens(source, (_START, *pair.target))):
            edit = join_edits(source, run)
            before, after = source[: edit.start][-1:], source[edit.end :][:1]
            target_phrase = before + edit.replacement + after
            if UNCORRECTED in target_phrase or not 2 <= len(target_phrase) <= _MAX_PHRASE_TOKENS:
                continue
            inner = range(1, len(target_phrase) - len(after))
            elements = [
                self._find_slot(word, target_phrase, inner) for word in edit.get_original(source)
            ]
            kept = {element.position for element in elements if isinstance(element, _Slot)}
            if None not in elements and kept >= {
                index for index in inner if _is_open_class(target_phrase[index])
            }:
                last = [_Slot(len(target_phrase) - 1)] * len(after)
                yield (
                    self._classify_words(target_phrase),
                    (_Slot(0), *filter(None, elements), *last),
                )

    def _find_slot(self, word: str, target_phrase: Sentence, inner: range) -> str | _Slot | None:
        if not _is_open_class(word):
            return word.lower()
        for index in inner:
            if target_phrase[index].lower() == word.lower():
                return _Slot(index)
            for _, form in self._lexicon.get_analyses(word):
                if self._lexicon.inflect_word(target_phrase[index], form) == word.lower():
                    return _Slot(index, form)
        return None

    def _classify_words(self, words: Sentence) -> Sentence:
        return tuple(map(self._get_class, words))

    def _classify_word(self, word: str) -> str:
        if not _is_open_class(word):
            return word.lower()
        analyses = self._lexicon.get_analyses(word)
        return analyses[0].form if analyses else "NAME" if is_word(word) else "NUMBER"


def _is_open_class(word: str) -> bool:
    return word[0].isalnum() and word.lower() not in FUNCTION_WORDS
