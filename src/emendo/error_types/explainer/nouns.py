"""Matchers for articles, other determiners and noun number."""

from emendo.error_types.explainer import syntax, vocabulary
from emendo.error_types.explainer.context import EditContext, RuleMatch, quote_tokens
from emendo.error_types.explainer.vocabulary import parse_phrases, parse_words
from emendo.text import word_lists

_INDEFINITE_ARTICLES = ("a", "an")
_SINGULAR_DETERMINERS = parse_words("a an one each every another this")
_DEMONSTRATIVE_PAIRS = ({"this", "these"}, {"that", "those"})
_QUANTITY_PHRASES = parse_phrases("lot of, lot, few, little, bit, couple of, number of")
_PLURAL_QUANTITY_NOUNS = parse_words(
    "lot lots number variety couple plenty hundreds thousands millions majority range"
)
_IDENTIFYING_ADJECTIVES = parse_words(
    "same only first second third last next whole main following previous"
)
_UNIQUE_NOUNS = parse_words(
    "internet world sun moon sky environment future past universe planet countryside atmosphere"
)
_NAMES_WITH_ARTICLE = parse_phrases(
    "usa, us, uk, eu, un, united states, united kingdom, netherlands, philippines, european"
    " union, czech republic, alps"
)
_ROUTINE_NOUNS = parse_words("school class college university work bed home church prison")


def match_a_an(context: EditContext) -> RuleMatch | None:
    if {context.old, context.new} != {"a", "an"} or not context.next_word[:1].isalnum():
        return None
    next_token = context.tokens[context.end]
    # The spelling contradicts the article if another edit replaces the next word.
    contradicting_letters = "ai" if context.new == "a" else "bcdfgjklmnpqrstvwyz"
    if next_token[0] in contradicting_letters and len(next_token) > 1:
        return None
    sound = "vowel" if context.new == "an" else "consonant"
    return RuleMatch("a-an", word=context.quote_token(context.end), sound=sound)


def match_definite_article(context: EditContext) -> RuleMatch | None:
    if context.new != "the" or context.old not in ("", "a", "an"):
        return None
    index, next_word = context.end, context.next_word
    if next_word in ("most", "least") and syntax.is_adjective(context, index + 1):
        return RuleMatch("the-superlative", word=context.quote_span(index, index + 2))
    if "JJS" in context.get_forms(next_word) and next_word not in ("most", "least"):
        return RuleMatch("the-superlative", word=context.quote_token(index))
    if next_word in _IDENTIFYING_ADJECTIVES:
        return RuleMatch("the-identifying-adjective", word=context.quote_token(index))
    if end := context.match_phrase(index, _NAMES_WITH_ARTICLE):
        return RuleMatch("the-name", name=context.quote_span(index, end))
    head = syntax.find_head_noun(context, index)
    if head is None:
        return None
    word, noun = context.words[head], context.quote_token(head)
    if word in _UNIQUE_NOUNS and head == index:
        return RuleMatch("the-unique", noun=noun)
    if syntax.is_name(context, head) and not context.get_forms(word):
        return None
    if (
        context.get_word(head + 1) in ("of", "who", "which", "where")
        and context.get_word(head + 2).isalpha()
    ):
        phrase = context.quote_opening(head + 1)
        return RuleMatch("the-defined-noun", noun=noun, phrase=phrase)
    if not context.old and syntax.is_countable(context, word):
        return RuleMatch("article-singular-noun", noun=noun)
    return RuleMatch("the-specific", noun=context.quote_span(index, head + 1))


def match_indefinite_article(context: EditContext) -> RuleMatch | None:
    if context.new not in _INDEFINITE_ARTICLES or context.old not in ("", "the"):
        return None
    end = context.match_phrase(context.end, _QUANTITY_PHRASES)
    if end and (context.next_word != "little" or not syntax.is_noun(context, end)):
        return RuleMatch("article-quantity", phrase=context.quote_span(context.start, end))
    head = syntax.find_head_noun(context, context.end)
    if head is None or syntax.get_number(context, context.words[head]) != "singular":
        return None
    if context.words[head] in vocabulary.UNCOUNTABLE_NOUNS:
        return None
    rule_id = "a-nonspecific" if context.old else "article-singular-noun"
    return RuleMatch(rule_id, noun=context.quote_token(head))


def match_unneeded_article(context: EditContext) -> RuleMatch | None:
    if context.new or context.old not in word_lists.ARTICLES:
        return None
    index, next_word = context.end, context.next_word
    if next_word in word_lists.POSSESSIVES | {
        "this",
        "these",
        "those",
        "every",
        "another",
        "any",
        "each",
    }:
        return RuleMatch("double-determiner", word=context.quote_token(index))
    if context.old == "the" and next_word == "most" and not syntax.is_adjective(context, index + 1):
        return RuleMatch("no-article-most") if context.get_word(index + 1).isalpha() else None
    is_after_preposition = context.previous_word in word_lists.PREPOSITIONS
    if next_word in ("next", "last") and context.get_word(index + 1) in vocabulary.TIME_UNITS:
        phrase = context.quote_span(index, index + 2)
        return None if is_after_preposition else RuleMatch("no-article-next-last", phrase=phrase)
    if next_word in _ROUTINE_NOUNS and not syntax.is_noun(context, index + 1):
        return RuleMatch("no-article-routine", noun=context.quote_token(index))
    head = syntax.find_head_noun(context, index)
    if head is None:
        is_activity = context.old == "the" and context.get_forms(next_word) == {"VBG"}
        if is_activity and not syntax.is_noun(context, index + 1):
            return RuleMatch("no-article-general", noun=context.quote_token(index))
        return None
    word, noun = context.words[head], context.quote_span(index, head + 1)
    is_plural = syntax.get_number(context, word) == "plural"
    if context.old in _INDEFINITE_ARTICLES:
        if is_plural:
            return RuleMatch("no-a-plural", noun=context.quote_token(head))
        if word in vocabulary.UNCOUNTABLE_NOUNS:
            return RuleMatch("no-a-uncountable", noun=context.quote_token(head))
    elif syntax.is_name(context, head):
        if (
            syntax.is_name(context, index)
            and not word.endswith("s")
            and context.tokens[head].istitle()
        ):
            return RuleMatch("no-article-name", noun=noun)
    elif not syntax.is_countable(context, word) and context.get_word(head + 1) != "of":
        return RuleMatch("no-article-general", noun=noun)
    return None


def match_determiner_number(context: EditContext) -> RuleMatch | None:
    pair = {context.old, context.new}
    if pair not in (
        *_DEMONSTRATIVE_PAIRS,
        {"much", "many"},
        {"less", "fewer"},
        {"little", "few"},
        {"another", "other"},
    ):
        return None
    head = syntax.find_head_noun(context, context.end)
    if head is None:
        return None
    number = syntax.get_number(context, context.words[head])
    requires_plural = context.new in ("these", "those", "many", "fewer", "few", "other")
    if number != ("plural" if requires_plural else "singular"):
        return None
    noun = context.quote_token(head)
    if pair in _DEMONSTRATIVE_PAIRS or "other" in pair:
        return RuleMatch("determiner-number", noun=noun, number=number)
    return RuleMatch("much-many", noun=noun, kind="countable" if requires_plural else "uncountable")


def match_uncountable_plural(context: EditContext) -> RuleMatch | None:
    noun = context.new.rpartition(" ")[2]
    old_noun = context.old.rpartition(" ")[2]
    if (
        noun in vocabulary.UNCOUNTABLE_NOUNS
        and old_noun in (f"{noun}s", f"{noun[:-1]}ies")
        and context.category not in ("VERB:SVA", "VERB:FORM")
    ):
        return RuleMatch("uncountable-plural", noun=context.quote_token(context.end - 1))
    if noun in ("people", "children", "men", "women") and context.old == f"{context.new}s":
        return RuleMatch("double-plural")
    return None


def match_noun_number(context: EditContext) -> RuleMatch | None:
    if context.category != "NOUN:NUM":
        return None
    number = syntax.get_number(context, context.new)
    if number is None:
        return None
    if context.get_forms(context.next_word) in ({"NN"}, {"NNS"}) and syntax.is_noun(
        context, context.end
    ):
        noun = context.quote_token(context.end)
        return RuleMatch("singular-noun-modifier", noun=noun) if number == "singular" else None
    index = syntax.find_modifiers_start(context, context.start) - 1
    # Some quantifiers, such as "various", are adjectives in the lexicon.
    for candidate in range(context.start - 1, index, -1):
        if context.words[candidate] in vocabulary.PLURAL_QUANTIFIERS | {"different"}:
            index = candidate
            break
    if number == "plural":
        return _match_plural(context, index) or _match_plural_verb(context)
    if context.get_word(index) in _SINGULAR_DETERMINERS | {"1"}:
        return RuleMatch("singular-after-determiner", word=context.quote_token(index))
    return None


def _match_plural_verb(context: EditContext) -> RuleMatch | None:
    verb_index = context.end + (context.next_word in ("who", "which", "that"))
    is_subject = context.get_word(context.start - 1) != "of" or verb_index > context.end
    if is_subject and context.get_word(verb_index) in ("are", "were", "aren't", "weren't"):
        return RuleMatch("plural-with-plural-verb", verb=context.quote_token(verb_index))
    return None


def _match_plural(context: EditContext, index: int) -> RuleMatch | None:
    """`index` is that of the token before the noun and its adjectives."""
    word = context.get_word(index)
    is_count = word.isdecimal() and len(word) < 4 and int(word) > 1
    if word in vocabulary.PLURAL_QUANTIFIERS or is_count:
        return RuleMatch("plural-after-quantifier", word=context.quote_token(index))
    if word == "of" and context.get_word(index - 1) in _PLURAL_QUANTITY_NOUNS:
        return RuleMatch("plural-after-quantifier", word=context.quote_span(index - 1, index + 1))
    determiner_index = index - 1 if word in ("most", "least") else index
    if context.words[max(determiner_index - 2, 0) : determiner_index] == ("one", "of"):
        return RuleMatch("plural-after-one-of")
    if word in ("all", "some", "most", "more", "different") and (
        context.get_word(index - 1) != "the" and syntax.is_countable(context, context.old)
    ):
        return RuleMatch("plural-after-quantifier", word=context.quote_token(index))
    if word == "'s" and syntax.get_number(context, context.get_word(index - 1)) == "plural":
        return RuleMatch("plural-with-plural-owner", word=context.quote_span(index - 1, index + 1))
    if word in ("our", "their"):
        return RuleMatch("plural-with-plural-owner", word=context.quote_token(index))
    is_bare = (
        context.is_sentence_start(index + 1)
        or word in word_lists.PREPOSITIONS | vocabulary.CLAUSE_OPENERS | {","}
        or (
            word in ("and", "or")
            and syntax.get_number(context, context.get_word(index - 1)) == "plural"
        )
        or (syntax.is_content_word(word) and not syntax.is_noun(context, index))
        or syntax.is_finite_verb(context, index)
    )
    if (
        is_bare
        and context.old not in vocabulary.NUMBERS
        and syntax.is_countable(context, context.old)
    ):
        return RuleMatch("plural-general", noun=quote_tokens(context.source))
    return None


MATCHERS = (
    match_a_an,
    match_definite_article,
    match_indefinite_article,
    match_unneeded_article,
    match_determiner_number,
    match_uncountable_plural,
    match_noun_number,
)
