"""Matchers for comparison, adjectives and adverbs, pronouns and word order."""

from emendo.error_types.explainer import syntax, vocabulary
from emendo.error_types.explainer.context import EditContext, RuleMatch, quote_tokens
from emendo.error_types.explainer.vocabulary import parse_words
from emendo.text import word_lists

_DEGREE_MARKERS = ("more", "most")
_FEELING_STEMS = parse_words(
    "amaz annoy bor confus disappoint embarrass excit fascinat frighten interest relax satisfy"
    " shock surpris tir"
)
_FREQUENCY_ADVERBS = parse_words("always never often usually sometimes also still already ever")
_PERSON_NOUNS = parse_words(
    "person people man woman boy girl child friend student teacher someone somebody"
)
# For each light verb, the lemmas of the objects that select it.
_VERB_OBJECTS = {
    "do": parse_words("activity business exercise homework housework job research shopping sport"),
    "make": parse_words("call choice decision difference effort friend mistake money noise plan"),
    "take": parse_words("break bus care exam part photo picture place risk shower taxi train"),
    "have": parse_words("breakfast dinner effect experience fun impact lunch party problem"),
    "play": parse_words("basketball football game part role sport tennis"),
    "spend": parse_words("day holiday hour money time"),
}
_BEFORE_VERB_WORDS = vocabulary.SUBJECT_PRONOUNS | word_lists.MODALS | {"to", "that", "who"}
_PRONOUN_CASES = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_POSSESSIVE_FORMS = {
    "my": ("i", "me"),
    "your": ("you",),
    "his": ("he", "him"),
    "her": ("she",),
    "its": ("it",),
    "our": ("we", "us"),
    "their": ("they", "them"),
}


def match_comparison(context: EditContext) -> RuleMatch | None:
    old_words, new_words = context.old.split(), context.new.split()
    if (
        context.old in _DEGREE_MARKERS
        and not context.new
        and context.get_forms(context.next_word) & {"JJR", "JJS"}
    ):
        return RuleMatch("double-comparative", word=context.quote_token(context.end))
    if len(old_words) == 2 and old_words[0] in _DEGREE_MARKERS and len(new_words) == 1:
        is_inflected = context.get_forms(context.new) & {"JJR", "JJS"}
        if is_inflected and old_words[1] in context.get_lemmas(context.new):
            return RuleMatch("comparative-suffix", word=quote_tokens(context.source[1:]))
    if (
        len(new_words) == 2
        and new_words[0] in _DEGREE_MARKERS
        and len(old_words) == 1
        and context.old.startswith(new_words[1][:-1])
        and context.old.endswith(("er", "est"))
    ):
        return RuleMatch("comparative-more", word=quote_tokens(context.target[1:]))
    if context.new == "than" and context.old in ("", "that", "as", "of", "from", "to"):
        for index in range(context.start - 1, max(context.start - 5, -1), -1):
            word = context.words[index]
            if word in ("more", "less") or "JJR" in context.get_forms(word):
                return RuleMatch("than-after-comparative", word=context.quote_token(index))
    return None


def match_modifier_class(context: EditContext) -> RuleMatch | None:
    old, new = context.old, context.new
    if len(context.source) != 1 or len(context.target) != 1:
        return None
    for stem in _FEELING_STEMS:
        if {old, new} == {f"{stem}ed", f"{stem}ing"}:
            ed_form, ing_form = (quote_tokens((word,)) for word in sorted((old, new)))
            return RuleMatch("ed-ing-adjective", ed_form=ed_form, ing_form=ing_form)
    previous_index = context.start - 1
    while context.get_word(previous_index) in vocabulary.DEGREE_WORDS | {"so", "too", "really"}:
        previous_index -= 1
    if _is_adverb_of(context, new, old):
        is_modifier = syntax.is_adjective(context, context.end) or context.get_forms(
            context.next_word
        ) & {"VBN", "VBD"}
        if is_modifier and context.get_word(previous_index) in vocabulary.BE_FORMS:
            return RuleMatch("adverb-form", word=context.quote_token(context.end))
        return RuleMatch("adverb-form", word="a verb or an adjective")
    if _is_adverb_of(context, old, new):
        if syntax.is_noun(context, context.end):
            return RuleMatch("adjective-before-noun", noun=context.quote_token(context.end))
        if context.get_word(previous_index) in vocabulary.BE_FORMS:
            return RuleMatch("adjective-after-be", word=context.quote_token(previous_index))
    if context.category == "MORPH":
        return _match_derivation(context)
    return None


def _is_adverb_of(context: EditContext, adverb: str, adjective: str) -> bool:
    if (adverb, adjective) == ("well", "good"):
        return True
    derived = (
        f"{adjective}ly",
        f"{adjective[:-1]}ily",
        f"{adjective[:-1]}y",
        f"{adjective[:-1]}ly",
        f"{adjective}ally",
    )
    return adverb in derived and adverb.endswith("ly") and "JJ" in context.get_forms(adjective)


def _match_derivation(context: EditContext) -> RuleMatch | None:
    """Match words of one family that have different, unambiguous word classes."""
    names = {"NN": "a noun", "VB": "a verb", "JJ": "an adjective", "RB": "an adverb"}
    old_classes, new_classes = (
        {names[form[:2]] for form in context.get_forms(word)} for word in (context.old, context.new)
    )
    # The lexicon lacks the adjective analysis of some verbs, such as "complete".
    if new_classes == {"a verb"} and context.previous_word not in _BEFORE_VERB_WORDS:
        return None
    if len(new_classes) == 1 and old_classes and old_classes.isdisjoint(new_classes):
        return RuleMatch("word-class", new_class=new_classes.pop())
    return None


def match_pronoun(context: EditContext) -> RuleMatch | None:
    old, new = context.old, context.new
    verb_index = syntax.skip_adverbs(context, context.end, step=1)
    if not old and new in vocabulary.SUBJECT_PRONOUNS:
        is_object = new in ("it", "you") and (
            context.previous_word in word_lists.PREPOSITIONS - word_lists.SUBORDINATORS
            or context.get_word(verb_index) not in vocabulary.FINITE_AUXILIARIES
        )
        if not is_object and syntax.is_finite_verb(context, verb_index):
            return RuleMatch("missing-subject", verb=context.quote_token(verb_index))
    if (
        not new
        and old in ("it", "they", "he", "she")
        and syntax.is_noun(context, context.start - 1)
    ):
        start = syntax.find_segment_start(context, context.start)
        is_subject = context.get_word(start) in word_lists.ARTICLES | word_lists.POSSESSIVES
        is_subject &= not context.has_lemma(context.start - 1, vocabulary.TIME_UNITS | {"time"})
        if is_subject and not syntax.has_finite_verb(context, start, context.start):
            return RuleMatch("repeated-subject", subject=context.quote_span(start, context.start))
    if _PRONOUN_CASES.get(old) == new and (
        context.previous_word in word_lists.PREPOSITIONS
        or syntax.is_finite_verb(context, context.start - 1)
    ):
        return RuleMatch("object-pronoun", word=context.quote_token(context.start - 1))
    if (
        new in _POSSESSIVE_FORMS
        and old in ("", "the", *_POSSESSIVE_FORMS[new])
        and (head := syntax.find_head_noun(context, context.end)) is not None
    ):
        return RuleMatch("possessive-determiner", noun=context.quote_token(head))
    if {old, new} in ({"it", "they"}, {"it", "them"}, {"its", "their"}):
        referent = "one thing" if new.startswith("it") else "people or several things"
        return RuleMatch("pronoun-number", referent=referent)
    if not old and new in ("it", "them") and syntax.is_content_word(context.previous_word):
        is_verb = context.get_word(context.start - 2) in word_lists.MODALS | {"to"}
        is_verb |= syntax.is_finite_verb(context, context.start - 1)
        if is_verb and not syntax.is_finite_verb(context, verb_index):
            return RuleMatch("missing-object", verb=context.quote_token(context.start - 1))
    if old == "what" and new in ("that", "which") and syntax.is_noun(context, context.start - 1):
        return RuleMatch("what-after-noun", noun=context.quote_token(context.start - 1))
    if (
        old in ("which", "that")
        and new == "who"
        and context.has_lemma(context.start - 1, _PERSON_NOUNS)
    ):
        return RuleMatch("who-for-people", noun=context.quote_token(context.start - 1))
    if (old, new) == ("that", "which") and context.previous_word == ",":
        return RuleMatch("which-after-comma")
    return None


def match_word_order(context: EditContext) -> RuleMatch | None:
    if context.category != "WO" or len(context.target) < 2:
        return None
    first, last = context.start, context.end - 1
    old_first = context.source[0].lower()
    is_verb_moved = old_first in vocabulary.FINITE_AUXILIARIES and context.words[last] == old_first
    if is_verb_moved and context.previous_word in vocabulary.QUESTION_WORDS:
        return RuleMatch("indirect-question-order", word=context.quote_token(first - 1))
    if len(context.target) != 2:
        return None
    if context.words[last] in _FREQUENCY_ADVERBS and context.words[first] in word_lists.AUXILIARIES:
        adverb, verb = context.quote_token(last), context.quote_token(first)
        return RuleMatch("adverb-position", adverb=adverb, verb=verb, side="after")
    if context.words[first] in _FREQUENCY_ADVERBS and context.previous_word in word_lists.MODALS:
        adverb, verb = context.quote_token(first), context.quote_token(first - 1)
        return RuleMatch("adverb-position", adverb=adverb, verb=verb, side="directly after")
    if context.words[first] in _FREQUENCY_ADVERBS and syntax.is_finite_verb(context, last):
        adverb, verb = context.quote_token(first), context.quote_token(last)
        return RuleMatch("adverb-position", adverb=adverb, verb=verb, side="before")
    if syntax.is_adjective(context, first) and syntax.find_head_noun(context, first) == last:
        adjective, noun = context.quote_token(first), context.quote_token(last)
        return RuleMatch("adjective-position", adjective=adjective, noun=noun)
    return None


def match_verb_collocation(context: EditContext) -> RuleMatch | None:
    if context.category != "VERB" or len(context.source) != 1 or len(context.target) != 1:
        return None
    if (
        context.has_lemma(context.start, ("tell",))
        and "say" in context.get_lemmas(context.old)
        and context.next_word in vocabulary.OBJECT_PRONOUNS
    ):
        return RuleMatch("say-tell", word=context.quote_token(context.end))
    index = context.end
    while context.get_word(index) in word_lists.DETERMINERS | {"lot", "lots", "of", "many", "more"}:
        index += 1
    head = syntax.find_head_noun(context, index)
    for verb in context.get_lemmas(context.new):
        if head is not None and context.has_lemma(head, _VERB_OBJECTS.get(verb, ())):
            return RuleMatch("verb-collocation", noun=context.quote_token(head))
    return None


MATCHERS = (
    match_verb_collocation,
    match_comparison,
    match_modifier_class,
    match_pronoun,
    match_word_order,
)
