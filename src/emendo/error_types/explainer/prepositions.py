"""Matchers for prepositions."""

import re

from emendo.error_types.explainer import syntax, vocabulary
from emendo.error_types.explainer.context import EditContext, RuleMatch
from emendo.error_types.explainer.vocabulary import parse_phrases, parse_words
from emendo.text import word_lists

# For each preposition, the words and lemmas that select it.
_GOVERNORS = {
    "about": parse_words(
        "care complain concerned curious excited forget hear information know learn talk think"
        " worry"
    ),
    "as": parse_words("known regard same"),
    "at": parse_words("arrive bad good laugh look shout smile stare yell"),
    "for": parse_words(
        "apologise apologize apply ask bad best better convenient demand difficult easy essential"
        " famous good grateful important look necessary need pay perfect preparation prepare ready"
        " reason responsible search suitable thank thanks useful wait"
    ),
    "from": parse_words("away benefit different escape far graduate prevent protect suffer"),
    "in": parse_words(
        "arrive believe decrease increase interest invest involve participate rise specialise"
        " specialize succeed"
    ),
    "of": parse_words(
        "advantage afraid amount ashamed aware because capable care cause consist couple"
        " disadvantage fond full hundreds importance instead kind knowledge lack lot millions"
        " number out part plenty proud scared sort think thousands tired type"
    ),
    "on": parse_words(
        "base comment concentrate depend effect focus impact influence insist keen rely spend"
    ),
    "to": parse_words(
        "access according adapt addicted adjust alternative answer attention belong benefit close"
        " connect contribute damage devote due explain give happen harmful introduce invite key"
        " kind lead listen married next reaction refer relate reply respond say send similar"
        " solution speak talk thanks write"
    ),
    "with": parse_words(
        "agree angry associate communicate compete cope deal disagree familiar fill happy"
        " interact pleased problem relationship satisfied share"
    ),
}
# For each preposition, the complements that make a fixed expression with it.
_FIXED_COMPLEMENTS = {
    "at": parse_phrases(
        "home, work, school, university, college, night, least, first, the moment, this moment,"
        " that moment, the same time, that time, the end of, the beginning of, the weekend,"
        " weekends, the age of"
    ),
    "by": parse_phrases("car, bus, train, plane, bike, bicycle, taxi, boat, chance, mistake"),
    "for": parse_phrases("example, instance, this reason, these reasons, the first time, a while"),
    "in": parse_phrases(
        "my opinion, my view, the world, the future, the past, conclusion, addition, fact,"
        " general, contrast, my life, this way, this case, front of, the end, my free time"
    ),
    "on": parse_phrases(
        "the other hand, the one hand, the contrary, the internet, tv, television, the radio,"
        " foot, holiday, vacation, time, the phone, the computer, my own, their own, average,"
        " purpose, the street, the streets, the road, the roads, earth, weekends, the way"
    ),
    "from": parse_phrases("my point of view, my perspective"),
}
# These select a preposition that follows their object.
_OBJECT_GOVERNORS = parse_words("ask thank prevent protect invite share give send")
_MOTION_VERBS = parse_words("go come travel move return fly drive walk get trip")
_TRANSITIVE_VERBS = parse_words(
    "access affect answer approach attend call contact despite discuss enter face influence join"
    " lack marry meet mention phone reach tell visit"
)
_ADVERBIAL_PLACES = parse_words("home there here abroad downtown outside everywhere somewhere")
_AREA_NOUNS = parse_words("city town country village area region neighbourhood neighborhood park")
_SURFACE_NOUNS = parse_words(
    "beach coast computer farm field floor ground internet island list map page phone planet road"
    " screen site stage street table wall website"
)
_POINT_NOUNS = parse_words(
    "airport concert door entrance festival house meeting party station stop university"
)
_VEHICLES = parse_words("bus train plane ship bike bicycle")
_DAY_PARTS = parse_words("morning afternoon evening")
_YEAR = re.compile(r"(1\d|20)\d\ds?")
_CLOCK_TIME = re.compile(r"\d{1,2}([:.]\d\d)?(?: ?[ap]\.?m\b| o'clock)|\d{1,2}:\d\d|noon|midnight")


def match_preposition(context: EditContext) -> RuleMatch | None:
    if context.new not in word_lists.PREPOSITIONS:
        return None
    if context.old and context.old not in word_lists.PREPOSITIONS:
        return None
    is_infinitive = context.new == "to" and context.category in ("VERB:FORM", "PART")
    if is_infinitive:
        return None
    if end := context.match_phrase(context.end, _FIXED_COMPLEMENTS.get(context.new, ())):
        return RuleMatch("preposition-expression", phrase=context.quote_span(context.start, end))
    return (
        _match_time(context)
        or _match_governor(context)
        or _match_relation(context)
        or _match_location(context)
    )


def _match_time(context: EditContext) -> RuleMatch | None:
    index = context.end + (context.next_word == "the")
    word, phrase = context.get_word(index), context.quote_span(context.end, index + 1)
    if context.new == "on" and (word.removesuffix("s") in vocabulary.WEEKDAYS):
        return RuleMatch("on-day", phrase=phrase)
    if (
        context.new == "in"
        and not syntax.is_noun(context, index + 1)
        and (word in vocabulary.MONTHS | vocabulary.SEASONS | _DAY_PARTS or _YEAR.fullmatch(word))
    ):
        return RuleMatch("in-period", phrase=phrase)
    if context.new == "at" and _CLOCK_TIME.match(" ".join(context.words[index : index + 2])):
        return RuleMatch("at-time", phrase=phrase)
    if context.new == "for" and context.old in ("", "since", "during", "from"):
        is_count = word.isdecimal() or word in vocabulary.PLURAL_QUANTIFIERS | {"a", "an", "one"}
        if is_count and context.has_lemma(index + 1, vocabulary.TIME_UNITS):
            return RuleMatch("for-duration", phrase=context.quote_span(context.end, index + 2))
    return None


def _match_governor(context: EditContext) -> RuleMatch | None:
    index = context.start - 1
    if context.previous_word in vocabulary.OBJECT_PRONOUNS and context.has_lemma(
        index - 1, _OBJECT_GOVERNORS
    ):
        index -= 1
    if context.new == "on":
        for verb_index in range(max(index - 6, 0), index):
            if context.has_lemma(verb_index, ("spend",)):
                index = verb_index
    if context.has_lemma(index, _GOVERNORS.get(context.new, ())):
        return RuleMatch("dependent-preposition", word=context.quote_token(index))
    if context.previous_word == "been" and context.new == "to" and context.old in ("in", "at"):
        return RuleMatch("been-to")
    is_destination = context.category == "PREP" and context.old in ("", "in", "at", "on", "for")
    if context.new == "to" and is_destination and context.has_lemma(index, _MOTION_VERBS):
        return RuleMatch("to-destination", word=context.quote_token(index))
    return None


def _match_relation(context: EditContext) -> RuleMatch | None:
    old, new, previous_index = context.old, context.new, context.start - 1
    if (
        (old, new) == ("by", "in")
        and context.next_word in word_lists.DETERMINERS
        and not {"car", "cars", "taxi"}.isdisjoint(context.words[context.end : context.end + 3])
    ):
        return RuleMatch("by-transport", word=context.quote_token(context.end))
    if (old, new) == ("in", "into") and context.next_word not in ("account", "consideration"):
        return RuleMatch("into-movement")
    if (old, new) == ("as", "like"):
        return RuleMatch("as-like")
    if not syntax.is_noun(context, previous_index):
        return None
    if (old, new) == ("of", "in"):
        index = syntax.find_modifiers_start(context, previous_index)
        if context.get_word(index - 1) == "most":
            return RuleMatch("in-after-superlative", word=context.quote_span(index - 1, index + 1))
        if "JJS" in context.get_forms(context.words[index]):
            return RuleMatch("in-after-superlative", word=context.quote_token(index))
    if new == "of" and old != "to" and not syntax.is_finite_verb(context, previous_index):
        start = context.end + (context.next_word in word_lists.DETERMINERS)
        if (head := syntax.find_head_noun(context, start)) is not None:
            first, second = context.quote_token(previous_index), context.quote_token(head)
            return RuleMatch("of-between-nouns", first=first, second=second)
    return None


def _match_location(context: EditContext) -> RuleMatch | None:
    if context.old not in ("at", "on", "in", "of", "to"):
        return None
    index = context.end + (context.next_word in word_lists.DETERMINERS)
    head = syntax.find_head_noun(context, index)
    if head is None:
        return None
    noun = context.quote_token(head)
    if context.new == "in" and context.has_lemma(head, _AREA_NOUNS):
        return RuleMatch("in-area", noun=noun)
    if (
        context.new == "in"
        and context.old in ("at", "on")
        and syntax.is_name(context, head)
        and not context.get_forms(context.words[head])
    ):
        return RuleMatch("in-area", noun=noun)
    if context.new == "on" and context.has_lemma(head, _SURFACE_NOUNS):
        return RuleMatch("on-surface", noun=noun)
    if context.new == "at" and context.has_lemma(head, _POINT_NOUNS):
        return RuleMatch("at-point", noun=noun)
    if context.new == "on" and context.old == "in" and context.has_lemma(head, _VEHICLES):
        return RuleMatch("on-vehicle", noun=noun)
    return None


def match_unneeded_preposition(context: EditContext) -> RuleMatch | None:
    if (
        context.new
        or context.old not in word_lists.PREPOSITIONS
        or context.old in word_lists.SUBORDINATORS
    ):
        return None
    if (
        context.old == "of"
        and context.previous_word in ("most", "some", "many", "all", "both")
        and syntax.is_content_word(context.next_word)
    ):
        return RuleMatch("no-of-after-quantifier", word=context.quote_token(context.start - 1))
    if context.next_word in _ADVERBIAL_PLACES and context.old in ("to", "in", "at"):
        return RuleMatch("no-preposition-before-adverb", word=context.quote_token(context.end))
    is_time = context.get_word(context.end + 1) in vocabulary.TIME_UNITS | vocabulary.SEASONS
    if context.next_word in ("last", "next", "every", "this") and is_time:
        phrase = context.quote_span(context.end, context.end + 2)
        return RuleMatch("no-preposition-before-time", phrase=phrase)
    is_infinitive = context.category == "VERB:FORM"
    if context.has_lemma(context.start - 1, _TRANSITIVE_VERBS) and not is_infinitive:
        return RuleMatch(
            "no-preposition-before-object", word=context.quote_token(context.start - 1)
        )
    return None


MATCHERS = (match_preposition, match_unneeded_preposition)
