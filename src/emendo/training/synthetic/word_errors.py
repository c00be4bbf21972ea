"""A fluent writer's errors within a word or two: confusions, typos, spaces and apostrophes."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from pathlib import Path

from rapidfuzz.distance import OSA

from emendo.lexicon.lexicon import WORD_FORMS, Lexicon
from emendo.text.tokens import CLITICS, Sentence
from emendo.text.word_lists import FUNCTION_WORDS, MODALS
from emendo.training.synthetic.phrase_errors import misspell_word
from emendo.training.synthetic.rule_errors import Corruption, follows, precedes

_CONFUSIONS_PATH = Path(__file__).with_name("confusions.txt")
# These are confused far more often than their frequency alone would suggest.
_OFTEN_CONFUSED = {"its": 0.3, "their": 0.12, "there": 0.1, "your": 0.15, "than": 0.2}
_OFTEN_CONFUSED |= {"too": 0.4, "then": 0.06, "whose": 0.3, "an": 0.12, "to": 0.006, "a": 0.012}
_MAX_CONFUSION_PROBABILITY = 0.3
_MIN_TYPO_ZIPF = 2.5
_MIN_SPLIT_ZIPF = 4.2


def read_confusions(lexicon: Lexicon) -> dict[Sentence, list[Sentence]]:
    """Return, for each correct phrase, the phrases that writers confuse it with."""
    lines = _CONFUSIONS_PATH.read_text(encoding="utf-8").splitlines()
    confusions: defaultdict[Sentence, dict[Sentence, None]] = defaultdict(dict)
    for group in " ".join(line for line in lines if not line.startswith("#")).split():
        for target, source in permutations(group.split("/"), 2):
            confusions[tuple(target.split("+"))][tuple(source.split("+"))] = None
            if FUNCTION_WORDS.isdisjoint((target, source)):
                for form in WORD_FORMS:
                    inflected = [
                        lexicon.inflect_word(word, form) or "" for word in (target, source)
                    ]
                    if min(map(lexicon.get_zipf, inflected)) >= 3 and len(set(inflected)) == 2:
                        confusions[inflected[0],][inflected[1],] = None
    return {target: list(sources) for target, sources in confusions.items()}


class WordErrorRules:
    """`misspellings` maps a correct word to its attested misspellings."""

    def __init__(self, lexicon: Lexicon, misspellings: Mapping[str, Sequence[str]]) -> None:
        self._lexicon = lexicon
        self._misspellings = misspellings
        self._confusions: defaultdict[str, list[tuple[Sentence, list[Sentence]]]]
        self._confusions = defaultdict(list)
        for target, sources in read_confusions(lexicon).items():
            self._confusions[target[0]].append((target, sources))
        self._words_by_deletion: defaultdict[str, list[str]] = defaultdict(list)
        for word in lexicon.list_words(_MIN_TYPO_ZIPF):
            if word.isalpha() and word.islower():
                for key in _list_deletions(word):
                    self._words_by_deletion[key].append(word)

    def list_corruptions(self, token: str) -> Iterator[Corruption]:
        word, lexicon = token.lower(), self._lexicon
        yield from self._list_confusions(word)
        if word.endswith("n't"):
            yield Corruption(0.2, (word.replace("'", ""),))
        if word == "have":
            yield Corruption(0.4, ("of",), follows(MODALS - {"can"}))
            yield Corruption(0.1, ("of",), follows(["not", "never"]))
        if not word.isalpha() or not lexicon.get_zipf(token):
            return
        yield Corruption(0.2, _drop_apostrophe, precedes(CLITICS), length=2)
        yield Corruption(0.0025 if word in FUNCTION_WORDS else 0.0012, _repeat_token)
        yield Corruption(0.0002, _repeat_bigram, length=2)
        yield Corruption(0.002, _join_words, self._can_join, length=2)
        if token.istitle():
            is_name = lexicon.is_unknown(word)
            yield Corruption(0.1 if token == "I" else 0.04 if is_name else 0.012, _lower_token)
        if token != word and lexicon.is_unknown(word):
            return
        if len(word) > 2:
            yield Corruption(0.0007 * min(len(word), 9), _misspell_token)
        if misspellings := self._misspellings.get(word):
            probability = (0.002 if len(word) < 5 else 0.012) / len(misspellings)
            yield from (Corruption(probability, (source,)) for source in misspellings)
        if typos := self._find_real_word_typos(word):
            probability = (0.001 if lexicon.get_zipf(word) > 6 else 0.007) / len(typos)
            yield from (Corruption(probability, (source,)) for source in typos)
        for split_index in range(2, len(word) - 2):
            if min(
                lexicon.get_zipf(word[:split_index]), lexicon.get_zipf(word[split_index:])
            ) >= _MIN_SPLIT_ZIPF + (split_index < 3):
                yield Corruption(0.02, (word[:split_index], word[split_index:]))
                break
        if word.endswith("s") and any(
            lemma == word[:-1] for lemma, _ in lexicon.get_analyses(word)
        ):
            yield Corruption(0.004, (word[:-1], "'s"))

    def _list_confusions(self, word: str) -> Iterator[Corruption]:
        for target, sources in self._confusions.get(word, ()):
            if len(target) > 1:
                probability, condition = _MAX_CONFUSION_PROBABILITY, precedes(target[1:])
            else:
                # A rare word needs a higher probability for the model to see its errors at all.
                by_frequency = 0.3 * 10 ** (0.9 * (4.6 - self._lexicon.get_zipf(word)))
                probability = min(by_frequency, _MAX_CONFUSION_PROBABILITY)
                probability, condition = _OFTEN_CONFUSED.get(word, probability), None
            # The first source is the commonest confusion.
            weights = [2 if not rank else 1 for rank in range(len(sources))]
            for source, weight in zip(sources, weights, strict=True):
                yield Corruption(
                    probability * weight / sum(weights), source, condition, len(target)
                )

    def _find_real_word_typos(self, word: str) -> list[str]:
        """Return the words of another lemma that are one keystroke from `word`."""
        lexicon = self._lexicon
        lemmas = {word, *(analysis.lemma for analysis in lexicon.get_analyses(word))}
        neighbours = {
            other for key in _list_deletions(word) for other in self._words_by_deletion.get(key, ())
        }
        return [
            other
            for other in sorted(neighbours)
            if min(len(word), len(other)) > 3
            and OSA.distance(word, other) == 1
            and (word[0] == other[0] or other in word)  # The first letter is seldom mistyped.
            and lemmas.isdisjoint({other, *(lemma for lemma, _ in lexicon.get_analyses(other))})
            and not lexicon.are_variants(word, other)
        ]

    def _can_join(self, sentence: Sentence, index: int) -> bool:
        following = sentence[index + 1]
        joined = sentence[index] + following
        return following.islower() and following.isalpha() and self._lexicon.is_unknown(joined)


def _list_deletions(word: str) -> set[str]:
    return {word, *(word[:index] + word[index + 1 :] for index in range(len(word)))}


def _drop_apostrophe(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    host = "i" if sentence[index] == "I" and rng.random() < 0.4 else sentence[index]
    return (host + sentence[index + 1][1:],)


def _repeat_bigram(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    first, second = sentence[index : index + 2]
    return (first, second, first if index else first.lower(), second)


def _join_words(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    return (sentence[index] + sentence[index + 1],)


def _lower_token(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    return (sentence[index].lower(),)


def _misspell_token(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    return (misspell_word(sentence[index], rng),)


def _repeat_token(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    token = sentence[index]
    return (token, token if index or token == "I" else token.lower())
