"""Rules that generate the most common learner errors without an annotated corpus."""

import random
from collections.abc import Iterable, Iterator

from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.morphology import find_derivations
from emendo.text.casing import match_case
from emendo.text.tokens import Sentence
from emendo.text.word_lists import (
    AUXILIARIES,
    FUNCTION_WORDS,
    LINKERS,
    PREPOSITIONS,
    SUBORDINATORS,
)
from emendo.training.synthetic.rule_errors import Condition, Corruption, follows, precedes

# Each correct token, with the probability of each error. An empty string omits the token.
_SUBSTITUTIONS: dict[str, dict[str, float]] = {
    "the": {"": 0.04, "a": 0.007},
    "a": {"": 0.06, "the": 0.02},
    "an": {"": 0.08, "the": 0.03},
    "in": {"on": 0.02, "at": 0.015, "": 0.015, "of": 0.008, "to": 0.008, "for": 0.005},
    "on": {"in": 0.1, "at": 0.015, "": 0.02, "of": 0.012, "for": 0.012, "to": 0.012},
    "at": {"in": 0.09, "on": 0.025, "": 0.025, "to": 0.015},
    "to": {"": 0.025, "for": 0.012, "in": 0.005, "at": 0.004},
    "for": {"to": 0.035, "": 0.025, "of": 0.015, "in": 0.012, "during": 0.006},
    "of": {"": 0.012, "for": 0.008, "in": 0.006, "from": 0.005, "about": 0.004},
    "with": {"": 0.015, "to": 0.012, "of": 0.01, "by": 0.01, "in": 0.01},
    "from": {"of": 0.03, "in": 0.012, "": 0.01},
    "about": {"of": 0.025, "": 0.03, "for": 0.012},
    "by": {"with": 0.025, "for": 0.015, "from": 0.015, "": 0.012},
    "into": {"in": 0.1, "to": 0.04},
    "as": {"like": 0.015, "": 0.015},
    "it": {"": 0.04},
    "there": {"it": 0.02, "": 0.02},
    "that": {"what": 0.015},
    "than": {"that": 0.05},
    "because": {"because of": 0.01},
    "despite": {"despite of": 0.15},
    "during": {"in": 0.05, "for": 0.02},
    "since": {"from": 0.04},
    "like": {"as": 0.02},
    "such": {"": 0.02},
    "home": {"to home": 0.01},
    "every": {"all": 0.02},
    "most": {"the most": 0.02},
    "their": {"his": 0.01, "the": 0.02, "them": 0.005},
    "its": {"his": 0.02, "their": 0.02},
    "which": {"that": 0.02, "what": 0.02, "who": 0.01},
    "and": {"": 0.006, ",": 0.006},
    "is": {"": 0.015, "was": 0.008},
    "are": {"": 0.015, "were": 0.008},
    "was": {"is": 0.04, "": 0.008},
    "were": {"are": 0.04},
    "have": {"": 0.025, "had": 0.008},
    "has": {"": 0.025, "had": 0.008},
    "had": {"have": 0.04, "": 0.04, "has": 0.02},
    "will": {"": 0.03, "would": 0.02},
    "would": {"will": 0.07, "": 0.03},
    "could": {"can": 0.08},
    "do": {"make": 0.015},
    "make": {"do": 0.03},
    "'s": {"": 0.06},
    "'": {"": 0.05},
    "-": {"": 0.1},
    ";": {",": 0.25},
    "?": {".": 0.05},
}
_FORM_ERRORS = {
    "NNS": {"NN": 0.025},
    "NN": {"NNS": 0.003},
    "VBZ": {"VB": 0.06},
    "VBD": {"VB": 0.03},
    "VB": {"VBG": 0.01, "VBD": 0.008, "VBZ": 0.008},
    "VBG": {"VB": 0.04},
    "VBN": {"VB": 0.03},
}
_SUBJECTS = ("I", "it", "we", "they", "he", "she", "you", "this", "there")
_OBJECT_STARTS = "the a me him her us them my your their this".split()
_INTRODUCTORY_WORDS = LINKERS | SUBORDINATORS | PREPOSITIONS | {"when"}
_AFTER_PHRASE_BOUNDARY = follows(PREPOSITIONS | {"that", ","})
_MAX_INTRODUCTION_TOKENS = 5
_MOVABLE_ADVERBS = frozenset(
    "also always already never often only really still usually even just sometimes".split()
)
_MIN_DERIVATION_ZIPF = 3.8
_JOIN_PROBABILITY = 0.15
_MAX_JOINED_TOKENS = 40


def join_adjacent_sentences(sentences: Iterable[Sentence], rng: random.Random) -> list[Sentence]:
    """Join some sentences to their predecessor, so that the rules can make run-on sentences."""
    output: list[Sentence] = []
    for sentence in sentences:
        can_join = output and len(output[-1]) + len(sentence) <= _MAX_JOINED_TOKENS
        if can_join and sentence[0].lower() in FUNCTION_WORDS and rng.random() < _JOIN_PROBABILITY:
            output[-1] += sentence
        else:
            output.append(sentence)
    return output


class LearnerErrorRules:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def list_corruptions(self, token: str) -> Iterator[Corruption]:
        word = token.lower()
        for text, probability in _SUBSTITUTIONS.get(word, {}).items():
            yield Corruption(probability, tuple(text.split()))
        if word in AUXILIARIES:
            yield Corruption(0.06, _swap_tokens, precedes(_MOVABLE_ADVERBS), length=2)
            yield Corruption(0.004, ("it", word), self._follows_noun)
        if word == ",":
            yield Corruption(0.25, (), _ends_introduction)
            yield Corruption(0.25, (), precedes(("but", "so", "which", "because", *_SUBJECTS)))
            yield Corruption(0.05, ())
            yield Corruption(0.04, _split_sentence, precedes(["but", "so", "and"]), length=2)
        elif word == ".":
            yield Corruption(0.015, ())
            yield Corruption(0.4, _splice_sentences, _precedes_function_word, length=2)
        elif word in ("that", "is", "because"):
            yield Corruption(0.012, (",", word), _is_after_word)
        elif word in _MOVABLE_ADVERBS:
            yield Corruption(0.04, _swap_tokens, self._precedes_verb, length=2)
        elif word == "to":
            yield Corruption(0.012, self._replace_with_gerund, self._precedes_form("VB"), length=2)
        elif word not in FUNCTION_WORDS and (analyses := self._lexicon.get_analyses(word)):
            lemma, form = analyses[0]
            for source_form, probability in _FORM_ERRORS.get(form, {}).items():
                if source := self._lexicon.inflect_word(word, source_form):
                    yield Corruption(probability, (source,))
            if token != word:
                return
            yield from self._list_derivation_errors(word, form)
            if form in ("NN", "NNS", "JJ"):
                yield Corruption(0.035, ("the", word), self._begins_noun_phrase)
                yield Corruption(0.012 * (form != "NNS"), ("a", word), self._begins_noun_phrase)
                yield Corruption(0.002, (word.capitalize(),))
            if form in ("NN", "NNS"):
                yield Corruption(0.01, (word, ","), precedes(AUXILIARIES))
            if form == "JJ":
                yield Corruption(0.004, _swap_tokens, self._precedes_form("NN"), length=2)
                yield Corruption(0.006, (f"{word}s",), self._precedes_form("NNS"))
            if form == "VB":
                yield Corruption(0.012, ("am", word), follows(["i"]))
                yield Corruption(0.01, ("are", word), follows(("we", "they", "you", "people")))
            if form == "VBG":
                yield Corruption(0.025, ("to", lemma))
            if form.startswith("VB"):
                yield Corruption(0.02, _add_preposition, precedes(_OBJECT_STARTS))
            if form == "VBD":
                yield Corruption(0.03, ("have", word), follows(("i", "we", "they", "you")))

    def _list_derivation_errors(self, word: str, form: str) -> Iterator[Corruption]:
        """Yield the common words of the same stem, such as ``healthy`` for ``health``."""
        sources = [
            source
            for source in find_derivations(self._lexicon, word)
            if self._lexicon.get_zipf(source) >= _MIN_DERIVATION_ZIPF
        ]
        probability = 0.015 if form in ("JJ", "RB") else 0.003
        yield from (Corruption(probability / len(sources), (source,)) for source in sources)

    def _get_form(self, sentence: Sentence, index: int) -> str:
        """Return the most probable form of the token at `index`, or "" if there is none."""
        analyses = 0 <= index < len(sentence) and self._lexicon.get_analyses(sentence[index])
        return analyses[0].form if analyses else ""

    def _begins_noun_phrase(self, sentence: Sentence, index: int) -> bool:
        is_after_verb = self._get_form(sentence, index - 1).startswith("VB")
        return is_after_verb or _AFTER_PHRASE_BOUNDARY(sentence, index)

    def _follows_noun(self, sentence: Sentence, index: int) -> bool:
        return self._get_form(sentence, index - 1) == "NN"

    def _precedes_verb(self, sentence: Sentence, index: int) -> bool:
        return self._get_form(sentence, index + 1).startswith("VB")

    def _precedes_form(self, form: str) -> Condition:
        return lambda sentence, index: self._get_form(sentence, index + 1) == form

    def _replace_with_gerund(self, sentence: Sentence, index: int, rng: random.Random) -> Sentence:
        verb = sentence[index + 1]
        return (*rng.choice(((), ("for",))), self._lexicon.inflect_word(verb, "VBG") or verb)


def _ends_introduction(sentence: Sentence, index: int) -> bool:
    is_short = index <= _MAX_INTRODUCTION_TOKENS
    return "," not in sentence[:index] and (is_short or sentence[0].lower() in _INTRODUCTORY_WORDS)


def _precedes_function_word(sentence: Sentence, index: int) -> bool:
    return index + 1 < len(sentence) and sentence[index + 1].lower() in FUNCTION_WORDS


def _is_after_word(sentence: Sentence, index: int) -> bool:
    return index > 2 and sentence[index - 1].isalpha()


def _swap_tokens(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    first, second = sentence[index : index + 2]
    return (match_case(second, reference=first), first.lower())


def _split_sentence(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    return (".", sentence[index + 1].capitalize())


def _splice_sentences(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    following = sentence[index + 1]
    return (*rng.choice(((), (",",), (",",))), following if following == "I" else following.lower())


def _add_preposition(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    return (sentence[index], rng.choice(("to", "to", "about", "for", "of", "with", "in", "on")))
