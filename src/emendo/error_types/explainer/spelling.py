"""Matchers for spelling, capitalization, apostrophes and word boundaries."""

import re
from functools import cache

from rapidfuzz.distance import OSA

from emendo.error_types.explainer import syntax, vocabulary
from emendo.error_types.explainer.catalog import ExplanationRule, load_rules
from emendo.error_types.explainer.context import EditContext, RuleMatch, quote_tokens
from emendo.lexicon.morphology import find_intended_forms
from emendo.text import word_lists
from emendo.text.tokens import is_word

_REPEATED_LETTER = re.compile(r"(.)\1+")
_LANGUAGE_NAMES = vocabulary.parse_words(
    "american arabic brazilian british chinese dutch english european french german greek indian"
    " italian japanese korean mexican polish portuguese russian spanish swedish swiss turkish"
)


def match_dialect(context: EditContext) -> RuleMatch | None:
    if not context.old or not context.new:
        return None
    if context.stage != "dialect" and not context.lexicon.are_variants(context.old, context.new):
        return None
    entry = context.lexicon.get_entry(context.old)
    dialects = ("British", "American")
    old_dialect, new_dialect = dialects if entry and entry.dialect == "GB" else dialects[::-1]
    return RuleMatch("dialect-spelling", old_dialect=old_dialect, new_dialect=new_dialect)


def match_confused_words(context: EditContext) -> RuleMatch | None:
    rule = _index_confused_words().get(context.old)
    if not rule or context.new == context.old or context.new not in rule.definitions:
        return None
    return RuleMatch(
        rule.id,
        old_definition=rule.definitions[context.old],
        new_definition=rule.definitions[context.new],
    )


@cache
def _index_confused_words() -> dict[str, ExplanationRule]:
    return {word: rule for rule in load_rules().values() for word in rule.definitions}


def match_capitalization(context: EditContext) -> RuleMatch | None:
    if context.old != context.new:
        return None
    source, target = context.source[0], context.target[0]
    if context.new == "i":
        return RuleMatch("capital-i") if target == "I" else None
    if len(source) > 1 and source.isupper():
        return RuleMatch("all-capitals")
    if target.islower():
        return RuleMatch("unneeded-capital") if source != target else None
    if not source.islower():
        return None
    if len(target) > 1 and target.isupper():
        return RuleMatch("capital-abbreviation")
    if context.is_sentence_start(context.start):
        return RuleMatch("capital-sentence-start")
    if context.new in vocabulary.WEEKDAYS | vocabulary.MONTHS:
        return RuleMatch("capital-day-month")
    if context.new in _LANGUAGE_NAMES:
        return RuleMatch("capital-nationality")
    is_in_name = syntax.is_name(context, context.start - 1) or syntax.is_name(context, context.end)
    is_listed_name = bool(context.lexicon.get_values("word", target))
    is_name = is_in_name or is_listed_name or not context.get_forms(context.new)
    if syntax.is_content_word(context.words[context.start]) and is_name:
        return RuleMatch("capital-name")
    return None


def match_word_boundary(context: EditContext) -> RuleMatch | None:
    old, new = context.old, context.new
    if old == new or not old or not new:
        return None
    if old.replace(" ", "").replace("-", "") == new:
        return RuleMatch("one-word")
    if new.replace(" ", "") == old and all(map(is_word, context.target)):
        return RuleMatch("separate-words")
    if len(context.source) == 1 and new.replace("-", "") == old:
        return RuleMatch("hyphen-compound", phrase=context.quote_span(context.start, context.end))
    if len(context.source) == 1 and context.target[1:2] == (".",) and new.replace(" ", "") == old:
        return RuleMatch("space-after-punctuation", old="a full stop")
    return None


def match_apostrophe(context: EditContext) -> RuleMatch | None:
    old, new = context.old, context.new
    if "'" in new and old.replace(" ", "") == new.replace("'", ""):
        host = context.words[context.start]
        if not new.endswith(("'s", "'")) or host in word_lists.FUNCTION_WORDS | {"let"}:
            return RuleMatch("contraction-apostrophe")
    if context.category != "NOUN:POSS" and old != new.replace("'", ""):
        return None
    apostrophe_index = context.end - 1
    if new.endswith(("'s", "'")) and "'" not in old:
        head = syntax.find_head_noun(context, context.end)
        if head is not None and syntax.is_noun(context, apostrophe_index - 1):
            return RuleMatch(
                "possessive-apostrophe",
                owner=context.quote_token(apostrophe_index - 1),
                noun=context.quote_token(head),
                phrase=context.quote_span(apostrophe_index - 1, head + 1),
            )
    if "'" in old and old.replace("'", "") == new and syntax.get_number(context, new) == "plural":
        return RuleMatch("plural-apostrophe")
    return None


def match_repeated_word(context: EditContext) -> RuleMatch | None:
    is_repeat = context.old in (context.previous_word, context.next_word)
    if context.old and not context.new and is_repeat and is_word(context.old):
        return RuleMatch("repeated-word")
    return None


def match_irregular_form(context: EditContext) -> RuleMatch | None:
    old, new = context.old, context.new
    if len(context.source) != 1 or len(context.target) != 1 or context.get_forms(old):
        return None
    if new not in find_intended_forms(context.lexicon, old):
        return None
    for lemma, form in context.lexicon.get_analyses(new):
        fields = {"lemma": quote_tokens((lemma,))}
        if lemma.endswith("y") and new in (f"{lemma[:-1]}ies", f"{lemma[:-1]}ied"):
            return RuleMatch("spelling-y-to-i", **fields) if old.startswith(lemma) else None
        is_doubled = new in (f"{lemma}{lemma[-1]}ed", f"{lemma}{lemma[-1]}ing")
        if is_doubled and old in (f"{lemma}ed", f"{lemma}ing"):
            return RuleMatch("spelling-doubled-consonant", **fields)
        if form == "NNS" and lemma == new and context.old == f"{new}s":
            is_invariant = new in vocabulary.VARIABLE_NUMBER_NOUNS
            return RuleMatch("irregular-plural", **fields) if is_invariant else None
        is_regular = new.startswith(lemma[:-1]) and new.endswith(("s", "ed"))
        if form == "NNS" and old.endswith("s") and lemma != new and not is_regular:
            return RuleMatch("irregular-plural", **fields)
        if form in ("VBD", "VBN") and old.endswith("ed") and not is_regular:
            return RuleMatch("irregular-verb", **fields)
    return None


def match_misspelling(context: EditContext) -> RuleMatch | None:
    """Match a word that is replaced by a similarly spelled one, naming the letters if possible."""
    old, new = context.old, context.new
    if len(context.source) != 1 or len(context.target) != 1 or old == new or not is_word(new):
        return None
    distance = OSA.distance(old, new)
    if context.category in ("NOUN:INFL", "VERB:INFL"):
        return None
    if not context.lexicon.is_unknown(context.source[0]):
        return RuleMatch("similar-word") if distance == 1 and _are_unrelated(context) else None
    if distance > max(len(old), len(new)) / 2:
        return None
    if distance > 1:
        return RuleMatch("misspelling")
    index = next(
        (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b),
        min(len(old), len(new)),
    )
    if _REPEATED_LETTER.sub(r"\1", old) == _REPEATED_LETTER.sub(r"\1", new):
        count = "a double" if len(new) > len(old) else "a single"
        letter = quote_tokens((new[index - 1],))
        return RuleMatch("spelling-double-letter", count=count, letter=letter)
    if sorted(old) == sorted(new):
        first, second = (quote_tokens((letter,)) for letter in new[index : index + 2])
        return RuleMatch("spelling-letter-order", first=first, second=second)
    return RuleMatch("misspelling")


def _are_unrelated(context: EditContext) -> bool:
    """Return whether grammar is unlikely to explain the choice between the two words."""
    old, new = context.old, context.new
    if not is_word(old) or min(len(old), len(new)) < 2:
        return False
    if f"{old}s" == new or f"{new}s" == old or {old, new} == {"no", "not"}:
        return False
    if {old, new} == {"the", "they"}:
        return True
    return context.category in ("SPELL", "OTHER", "NOUN", "ADJ") and (
        context.get_lemmas(old).isdisjoint(context.get_lemmas(new))
    )


MATCHERS = (
    match_dialect,
    match_confused_words,
    match_capitalization,
    match_apostrophe,
    match_word_boundary,
    match_repeated_word,
    match_irregular_form,
)
