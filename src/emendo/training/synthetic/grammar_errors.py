"""Elementary grammatical errors: agreement, number, verb forms and comparison."""

import random
from collections.abc import Iterator

from emendo.lexicon.lexicon import Lexicon
from emendo.text.tokens import Sentence
from emendo.text.word_lists import BE, DO, FUNCTION_WORDS, HAVE, MODALS
from emendo.training.synthetic.rule_errors import Condition, Corruption, follows, precedes

_PLURAL_VERBS = {
    "is": "are", "was": "were", "has": "have", "does": "do",
    "isn't": "aren't", "wasn't": "weren't", "hasn't": "haven't", "doesn't": "don't",
}  # fmt: skip
_SINGULAR_VERBS = {plural: singular for singular, plural in _PLURAL_VERBS.items()}
# Each correct word, with the probability and the tokens of each error.
_SUBSTITUTIONS: dict[str, tuple[tuple[float, str], ...]] = {
    "this": ((0.02, "these"),),
    "these": ((0.07, "this"),),
    "those": ((0.06, "that"),),
    "many": ((0.06, "much"),),
    "much": ((0.04, "many"),),
    "another": ((0.03, "other"), (0.02, "an other")),
    "other": ((0.015, "others"), (0.015, "another")),
    "am": ((0.03, "is"), (0.02, "are")),
    "i": ((0.004, "me"),),
    "me": ((0.02, "I"),),
    "he": ((0.003, "him"),),
    "him": ((0.01, "he"),),
    "she": ((0.003, "her"),),
    "them": ((0.01, "they"),),
    "they": ((0.003, "them"), (0.003, "their")),
    "us": ((0.01, "we"),),
    "who": ((0.015, "which"),),
    "themselves": ((0.05, "theirselves"), (0.03, "themself")),
    "himself": ((0.04, "hisself"),),
    "well": ((0.02, "good"),),
    "better": ((0.02, "gooder"), (0.01, "more good")),
    "best": ((0.01, "goodest"), (0.01, "bestest")),
    "worse": ((0.05, "worser"), (0.05, "badder"), (0.05, "worst")),
    "worst": ((0.05, "worstest"), (0.05, "baddest"), (0.05, "worse")),
    "anything": ((0.02, "nothing"),),
    "people": ((0.02, "peoples"),),
}
_UNCOUNTABLE_NOUNS = frozenset(
    """
    accommodation advice aircraft assistance baggage bread cash clothing courage damage deer
    documentation education electricity employment entertainment equipment evidence feedback fish
    fun furniture garbage guidance happiness hardware health help homework housework housing
    information infrastructure jewellery jewelry knowledge laughter legislation literature luck
    luggage machinery mail merchandise money music news patience pollution progress research rice
    rubbish safety scenery sheep slang software spam staff stuff traffic training transport
    trash underwear vocabulary weather wildlife
    """.split()
) - {"news"}
_AFTER_MODAL = follows(MODALS | DO | {"'ll", "'d"}, max_distance=2)
_AFTER_HAVE = follows(HAVE | {"'ve"}, max_distance=3)
_AFTER_BE = follows(BE | {"'m", "'re"}, max_distance=2)
_AFTER_TO = follows(["to"])
_AFTER_PREPOSITION = follows("of for by without about after before in on at from to".split())
_AFTER_SINGULAR = follows("a an each every one this another".split(), max_distance=2)
_AFTER_PLURAL = follows(
    "these those many several few both various two three four five six seven eight ten".split(),
    max_distance=2,
)
_AFTER_ARTICLE = follows("a an the my your his its our their".split())
_AFTER_QUESTION_VERB = follows(
    "know me us ask asked wonder wondering wondered understand sure explain remember".split()
)
_INVERTED_VERBS = frozenset("is are was were can should will".split())


class GrammarErrorRules:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def list_corruptions(self, token: str) -> Iterator[Corruption]:
        word = token.lower()
        for probability, text in _SUBSTITUTIONS.get(word, ()):
            yield Corruption(probability, tuple(text.split()))
        if word in _PLURAL_VERBS:
            yield from self._list_agreement_errors(_PLURAL_VERBS[word], 0.03, attractor="NNS")
        elif word in _SINGULAR_VERBS:
            yield from self._list_agreement_errors(_SINGULAR_VERBS[word], 0.05, attractor="NN")
        elif word in ("more", "most"):
            yield Corruption(0.06, self._add_comparison_suffix, self._precedes_adjective, 2)
        elif word in ("what", "where", "when", "who", "how", "why"):
            for length in range(3, 7):
                yield Corruption(0.25, _invert_question, _build_question_condition(length), length)
        elif word in ("be", "been"):
            yield Corruption(0.012, ("is",) if word == "be" else ("be",))
            yield Corruption(0.012, ())
        elif word in ("a", "the", "to", "of"):
            yield Corruption(0.004, ())
        elif word not in FUNCTION_WORDS and word.isalpha():
            if word in _UNCOUNTABLE_NOUNS:
                plural = f"{word[:-1]}ies" if word.endswith("ry") else f"{word}s"
                yield Corruption(0.1, (plural + "es" * word.endswith("ss"),))
            analyses = self._lexicon.get_analyses(word)
            for rank, (lemma, form) in enumerate(analyses[:3]):
                for corruption in self._list_form_errors(word, lemma, form):
                    yield corruption._replace(probability=corruption.probability / (1 + rank / 2))

    def _list_agreement_errors(
        self, source: str, probability: float, *, attractor: str
    ) -> Iterator[Corruption]:
        """Yield agreement errors, which are more probable after a noun in the form `attractor`."""

        def follows_attractor(sentence: Sentence, index: int) -> bool:
            if index < 4 or sentence[index - 1].lower() in FUNCTION_WORDS:
                return False
            analyses = self._lexicon.get_analyses(sentence[index - 1])
            return bool(analyses) and analyses[0].form == attractor

        yield Corruption(probability, (source,))
        yield Corruption(0.3, (source,), follows_attractor)

    def _list_form_errors(self, word: str, lemma: str, form: str) -> Iterator[Corruption]:
        def corrupt_inflection(
            probability: float, source_form: str, condition: Condition | None = None
        ) -> Iterator[Corruption]:
            if source := self._lexicon.inflect_word(word, source_form):
                yield Corruption(probability, (source,), condition)

        match form:
            case "NN":
                yield from corrupt_inflection(0.03, "NNS", _AFTER_SINGULAR)
            case "NNS" if word != lemma:
                yield from corrupt_inflection(0.12, "NN", _AFTER_PLURAL)
                yield from corrupt_inflection(0.15, "NN", _follows_one_of)
                if not word.endswith("s"):
                    yield Corruption(0.06, (f"{lemma}s",))
                    yield Corruption(0.04, (f"{word}s",))
                elif word.endswith("ves") and not lemma.endswith("ve"):
                    yield Corruption(0.1, (f"{lemma}s",))
            case "VBZ" if self._is_mainly_verb(word):
                yield from self._list_agreement_errors(lemma, 0.06, attractor="NNS")
            case "VBZ":
                yield Corruption(0.02, (lemma,), _is_not_after_article)
            case "VB":
                yield from corrupt_inflection(0.035, "VBZ", _AFTER_MODAL)
                yield from corrupt_inflection(0.03, "VBD", _AFTER_MODAL)
                yield from corrupt_inflection(0.01, "VBG", _AFTER_MODAL)
                yield Corruption(0.012, ("to", word), follows(MODALS))
                for source_form in ("VBZ", "VBD", "VBG"):
                    yield from corrupt_inflection(0.008, source_form, _AFTER_TO)
                yield from corrupt_inflection(0.05, "VBZ", follows("i you we they people".split()))
                if self._is_mainly_verb(word) and (
                    singular := self._lexicon.inflect_word(word, "VBZ")
                ):
                    yield from self._list_agreement_errors(singular, 0.015, attractor="NN")
            case "VBG":
                yield from corrupt_inflection(0.03, "VB", _AFTER_BE)
                yield from corrupt_inflection(0.03, "VB", _AFTER_PREPOSITION)
            case "VBN" | "VBD":
                if form == "VBN":
                    yield from corrupt_inflection(0.3, "VBD", _AFTER_HAVE)
                    yield from corrupt_inflection(0.12, "VBD", _AFTER_BE)
                    yield from corrupt_inflection(0.07, "VB", _AFTER_HAVE)
                    yield from corrupt_inflection(0.03, "VB", _AFTER_BE)
                else:
                    yield from corrupt_inflection(0.03, "VBN")
                if regular := regularize_verb(word, lemma):
                    yield Corruption(0.01 if word == lemma else 0.05, (regular,))
            case "JJR" | "JJS":
                adverb = "more" if form == "JJR" else "most"
                if word.startswith(lemma[:-1]):
                    yield Corruption(0.15, (adverb, lemma))
                    yield from corrupt_inflection(0.08, "JJ", precedes(["than"]))
                yield Corruption(0.1, (adverb, word))
                yield from corrupt_inflection(0.04, "JJS" if form == "JJR" else "JJR")
            case "JJ":
                yield from corrupt_inflection(0.2, "JJR", follows(["as"]))
            case "RB" if word.endswith("ly") and self._lexicon.get_zipf(word[:-2]) > 3.5:
                yield Corruption(0.015, (word[:-2],))

    def _is_mainly_verb(self, word: str) -> bool:
        return self._lexicon.get_analyses(word)[0].form.startswith("VB")

    def _precedes_adjective(self, sentence: Sentence, index: int) -> bool:
        analyses = self._lexicon.get_analyses("".join(sentence[index + 1 : index + 2]))
        return bool(analyses) and analyses[0].form == "JJ"

    @staticmethod
    def _add_comparison_suffix(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
        adverb, adjective = sentence[index : index + 2]
        source = adjective.removesuffix("e") + ("er" if adverb.lower() == "more" else "est")
        return (source,) if adverb.islower() and rng.random() < 0.8 else (adverb, source)


def regularize_verb(word: str, lemma: str) -> str | None:
    """Return the regular past form of an irregular `word`: ``putted`` for ``put``."""
    if word.endswith("ed") and len(word) > len(lemma):
        return None
    vowels = [letter in "aeiou" for letter in lemma]
    is_doubled = vowels[-3:] == [False, True, False] and sum(vowels) == 1 and lemma[-1] not in "wy"
    return lemma.removesuffix("e") + lemma[-1] * is_doubled + "ed"


def _is_not_after_article(sentence: Sentence, index: int) -> bool:
    return not _AFTER_ARTICLE(sentence, index)


def _follows_one_of(sentence: Sentence, index: int) -> bool:
    return "one of" in " ".join(sentence[max(index - 5, 0) : index]).lower()


def _build_question_condition(length: int) -> Condition:
    """Return a condition: an indirect question has its verb as the last of `length` tokens."""

    def is_indirect_question(sentence: Sentence, index: int) -> bool:
        is_verb = [token in _INVERTED_VERBS for token in sentence[index + 1 : index + length]]
        return is_verb == [False] * (length - 2) + [True] and _AFTER_QUESTION_VERB(sentence, index)

    return is_indirect_question


def _invert_question(sentence: Sentence, index: int, rng: random.Random) -> Sentence:
    end = next(end for end in range(index + 1, len(sentence)) if sentence[end] in _INVERTED_VERBS)
    return (sentence[index], sentence[end], *sentence[index + 1 : end])
