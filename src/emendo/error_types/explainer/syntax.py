"""Shallow syntax from word lists and the lexicon. Ambiguous input gives None or False."""

from typing import Literal

from emendo.error_types.explainer import vocabulary
from emendo.error_types.explainer.context import EditContext
from emendo.text import word_lists
from emendo.text.tokens import is_word

type Number = Literal["singular", "plural"]

# A plural this much rarer than its singular, in Zipf units, suggests a mass noun.
_MAX_PLURAL_ZIPF_GAP = 1.1
_NON_CONTENT_WORDS = (
    word_lists.FUNCTION_WORDS
    | vocabulary.QUANTIFIERS
    | vocabulary.NUMBERS
    | vocabulary.INDEFINITE_PRONOUNS
)
_PRONOUN_SUBJECTS = vocabulary.SUBJECT_PRONOUNS | vocabulary.INDEFINITE_PRONOUNS | {"who", "which"}
_OBJECT_STARTS = word_lists.ARTICLES | word_lists.POSSESSIVES | {"me", "him", "us", "them"}


def is_content_word(word: str) -> bool:
    return bool(word) and is_word(word) and word not in _NON_CONTENT_WORDS


def is_name(context: EditContext, index: int) -> bool:
    """Return whether the token at `index` is a capitalized content word inside a sentence."""
    return (
        is_content_word(context.get_word(index))
        and context.tokens[index][0].isupper()
        and not context.is_sentence_start(index)
    )


def is_noun(context: EditContext, index: int) -> bool:
    """Return whether the token at `index` can be a noun."""
    word = context.get_word(index)
    forms = context.get_forms(word)
    return is_content_word(word) and (
        bool(forms & {"NN", "NNS"}) or (not forms and context.tokens[index][0].isupper())
    )


def is_adjective(context: EditContext, index: int) -> bool:
    """Return whether the token at `index` can be an adjective."""
    word = context.get_word(index)
    return is_content_word(word) and bool(context.get_forms(word) & {"JJ", "JJR", "JJS"})


def is_adverb(context: EditContext, index: int) -> bool:
    word = context.get_word(index)
    return word in vocabulary.MEDIAL_ADVERBS or (
        word.endswith("ly") and context.get_forms(word) == {"RB"}
    )


def skip_adverbs(context: EditContext, index: int, step: int = -1) -> int:
    """Return the first index from `index`, in the direction `step`, that is not an adverb."""
    while is_adverb(context, index):
        index += step
    return index


def get_number(context: EditContext, word: str) -> Number | None:
    """Return the grammatical number of the noun `word`, or None if it can have either."""
    forms = context.get_forms(word)
    if word in vocabulary.PLURAL_NOUNS:
        return "plural"
    if word in vocabulary.VARIABLE_NUMBER_NOUNS:
        return None
    if "NNS" in forms and any(
        analysis.form == "NNS" and analysis.lemma != word
        for analysis in context.lexicon.get_analyses(word)
    ):
        return "plural"
    return "singular" if "NN" in forms else None


def is_countable(context: EditContext, word: str) -> bool:
    """Return whether `word` is a singular noun that is rarely used as a mass noun."""
    if word in vocabulary.UNCOUNTABLE_NOUNS or word in vocabulary.OPTIONALLY_COUNTABLE_NOUNS:
        return False
    plural = context.lexicon.inflect_word(word, "NNS")
    return (
        plural is not None
        and get_number(context, word) == "singular"
        and context.lexicon.get_zipf(word) - context.lexicon.get_zipf(plural)
        <= _MAX_PLURAL_ZIPF_GAP
    )


def find_head_noun(context: EditContext, start: int) -> int | None:
    """Return the index of the head of the determinerless noun phrase that begins at `start`."""
    index = start
    while is_adverb(context, index) or context.get_word(index) in vocabulary.DEGREE_WORDS:
        index += 1
    while is_content_word(word := context.get_word(index)):
        next_word = context.get_word(index + 1)
        forms, next_forms = context.get_forms(word), context.get_forms(next_word)
        if next_word == "-" or (
            next_word in ("and", ",") and "JJ" in forms and is_adjective(context, index + 2)
        ):
            index += 2
        elif next_word in ("'s", "'", "one", "ones") or (
            not forms and not is_noun(context, index) and not is_noun(context, index + 1)
        ):
            return None
        elif not is_noun(context, index):
            index += 1
        elif not is_content_word(next_word):
            return index
        elif get_number(context, word) == "plural":
            # A possessive may lack its apostrophe: "the worlds best pizza".
            return None if next_forms in ({"NN"}, {"NNS"}) or "JJS" in next_forms else index
        elif "VBG" in next_forms and is_noun(context, index + 2):  # a language teaching method
            return None
        elif not is_noun(context, index + 1):
            if "JJ" not in forms or not is_adjective(context, index + 1):
                return index if next_forms else None
            index += 1
        elif "VB" in next_forms and "JJ" not in forms and is_noun(context, index + 2):
            return None  # The next word may be a verb with an agreement error and an object.
        elif ("JJ" in forms and "VB" not in forms) or not next_forms & {"VBZ", "VBG", "VBD"}:
            index += 1
        else:  # The next word is a verb in "the city offers", and a noun in "the bus stops are".
            return None
    return None


def find_modifiers_start(context: EditContext, head: int) -> int:
    """Return the index of the first adjective directly before the noun at `head`, or `head`."""
    index = head
    while is_adjective(context, index - 1) or context.get_word(index - 1) in ("very", "other"):
        index -= 1
    return index


def is_finite_verb(context: EditContext, index: int) -> bool:
    """Return whether the token at `index` is certainly or very probably a finite verb."""
    word = context.get_word(index)
    previous_index = skip_adverbs(context, index - 1)
    if context.get_word(previous_index) in ("all", "both"):  # we all know
        previous_index -= 1
    previous_word = context.get_word(previous_index)
    if previous_word == "to":
        return False
    if word in vocabulary.FINITE_AUXILIARIES:
        return True
    if word == "'s":
        return previous_word in word_lists.FUNCTION_WORDS
    if not is_content_word(word) and word != "like":
        return False
    forms = context.get_forms(word)
    if previous_word in _PRONOUN_SUBJECTS:
        return bool(forms & {"VB", "VBZ", "VBD"})
    if previous_word not in ("this", "that") and not is_noun(context, previous_index):
        return False
    if word in ("named", "called"):  # a girl named Ana
        return False
    if get_number(context, previous_word) == "plural":
        return word != "like" and bool(forms & {"VB", "VBD"})
    has_verb_neighbor = previous_index < index - 1 or context.get_word(index + 1) in _OBJECT_STARTS
    return bool(forms & {"VBZ", "VBD"}) and (has_verb_neighbor or not forms & {"NNS", "JJ"})


def has_finite_verb(context: EditContext, start: int, end: int) -> bool:
    return any(is_finite_verb(context, index) for index in range(start, end))


def is_clause_start(context: EditContext, start: int) -> bool:
    """Return whether a subject and its finite verb begin at `start`."""
    if context.get_word(start) in vocabulary.NOMINATIVE_PRONOUNS | {"let"}:
        return context.get_word(start + 1) not in ("", ".", ",")
    for index in range(start, start + 9):
        word = context.get_word(index)
        if is_finite_verb(context, index):
            return index > start
        is_boundary = word in vocabulary.CLAUSE_OPENERS and (word != "that" or index > start)
        if not word or word in ",.;:!?" or is_boundary:
            return False
        if index == start and word in word_lists.PREPOSITIONS:
            return False
        if index > start and word in vocabulary.SUBJECT_PRONOUNS:
            return False
    return False


def find_sentence_start(context: EditContext, index: int) -> int:
    while not context.is_sentence_start(index):
        index -= 1
    return index


def find_segment_start(context: EditContext, index: int) -> int:
    """Return the index after the last comma, semicolon or sentence boundary before `index`."""
    while not context.is_sentence_start(index) and context.get_word(index - 1) not in (",", ";"):
        index -= 1
    return index
