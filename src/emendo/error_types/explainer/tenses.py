"""Matchers for tense and for missing or unneeded forms of ``be``."""

from emendo.error_types.explainer import syntax, vocabulary
from emendo.error_types.explainer.context import EditContext, RuleMatch, quote_tokens
from emendo.error_types.explainer.vocabulary import parse_words
from emendo.text import word_lists

_PAST_AUXILIARIES = parse_words("was were had did wasn't weren't hadn't didn't")
_PRESENT_AUXILIARIES = parse_words("am is are has does isn't aren't doesn't don't hasn't 'm 're")
# Past forms that are also the base form of a much rarer verb.
_PAST_HOMOGRAPHS = parse_words("fell felt found saw")
_PAST_MODALS = {
    "can": "could",
    "can't": "couldn't",
    "cannot": "couldn't",
    "will": "would",
    "won't": "wouldn't",
}
_PERFECT_AUXILIARIES = ("have", "has", "'ve")
_NONFINITE_CONTEXTS = word_lists.AUXILIARIES | word_lists.CONTRACTIONS | {"to"}
_PERIODS = vocabulary.TIME_UNITS | vocabulary.SEASONS | vocabulary.WEEKDAYS
_TIME_CONJUNCTIONS = parse_words("if when until before after unless")


def _is_past_verb(context: EditContext, word: str) -> bool:
    forms = context.get_forms(word)
    is_ambiguous = "VB" in forms and word not in _PAST_HOMOGRAPHS
    is_ambiguous |= word in word_lists.MODALS  # "would" and "should" seldom refer to the past.
    return word in _PAST_AUXILIARIES or ("VBD" in forms and not is_ambiguous)


def _is_present_verb(context: EditContext, word: str) -> bool:
    forms = context.get_forms(word)
    return word in _PRESENT_AUXILIARIES or (bool(forms & {"VB", "VBZ"}) and "VBD" not in forms)


def _find_nearest_verb(context: EditContext) -> int | None:
    """Return the index of the nearest finite verb outside the edit, preferring an earlier one."""
    indices = (*range(context.start - 1, -1, -1), *range(context.end, len(context.words)))
    return next((index for index in indices if syntax.is_finite_verb(context, index)), None)


def _find_past_time(context: EditContext) -> str | None:
    """Return a quoted expression of past time from the sentence."""
    for index, word in enumerate(context.words):
        previous_word = context.get_word(index - 1)
        if word == "yesterday":
            return context.quote_token(index)
        if word == "ago" and index >= 2:
            return context.quote_span(index - 2, index + 1)
        if previous_word == "last" and word in _PERIODS and context.get_word(index - 2) != "the":
            return context.quote_span(index - 1, index + 1)
    return None


def match_simple_tense(context: EditContext) -> RuleMatch | None:
    """Match a change between the simple present and the simple past of one verb."""
    old, new = context.old, context.new
    is_negation = old.endswith("n't") and new.endswith("n't") and old[0] == new[0]
    if context.category != "VERB:TENSE" and not is_negation:
        return None
    if {old, new} & word_lists.MODALS or context.previous_word in _NONFINITE_CONTEXTS:
        return None
    if not is_negation and context.get_lemmas(old).isdisjoint(context.get_lemmas(new)):
        return None
    index = _find_nearest_verb(context)
    other_verb = "" if index is None else context.words[index]
    if _is_present_verb(context, old) and _is_past_verb(context, new):
        # A past form can be hypothetical, or a participle that modifies a noun.
        is_hypothetical = not {"if", "wish"}.isdisjoint(context.words[: context.start])
        if is_hypothetical or not _has_subject(context):
            return None
        if "since" not in context.words and (time := _find_past_time(context)):
            return RuleMatch("past-time-expression", phrase=time)
        if index is not None and _is_past_verb(context, other_verb):
            return RuleMatch("past-sequence", verb=context.quote_token(index))
        return RuleMatch("past-event")
    is_to_present = _is_past_verb(context, old) and _is_present_verb(context, new)
    if is_to_present and _has_subject(context) and "JJ" not in context.get_forms(new):
        is_auxiliary = other_verb in word_lists.MODALS | {"have", "'ve"}
        if index is not None and not is_auxiliary and _is_present_verb(context, other_verb):
            return RuleMatch("present-sequence", verb=context.quote_token(index))
        return None if context.previous_word in ("and", "or") else RuleMatch("present-general")
    return None


def _has_subject(context: EditContext) -> bool:
    """Return whether the edited verb follows a possible subject or a conjunction."""
    index = syntax.skip_adverbs(context, context.start - 1)
    word = context.get_word(index)
    return (
        word in vocabulary.SUBJECT_PRONOUNS | vocabulary.INDEFINITE_PRONOUNS
        or word in ("and", "but", "who", "which", "that", "this", "there", "then")
        or context.new in word_lists.AUXILIARIES
        or (syntax.is_noun(context, index) and not syntax.is_finite_verb(context, index))
    )


def match_past_modal(context: EditContext) -> RuleMatch | None:
    if _PAST_MODALS.get(context.old) != context.new:
        return None
    if "if" in context.words:
        condition = context.words.index("if")
        verb = _find_condition_verb(context, condition)
        if verb is None or not context.new.startswith("would"):
            return None
        return RuleMatch("conditional-would", phrase=context.quote_span(condition, verb + 1))
    index = _find_nearest_verb(context)
    if index is not None and _is_past_verb(context, context.words[index]):
        return RuleMatch("past-sequence", verb=context.quote_token(index))
    return None


def _find_condition_verb(context: EditContext, condition: int) -> int | None:
    """Return the index of the verb of the clause that starts at `condition`, if it is past."""
    for index in range(condition + 1, len(context.words)):
        if syntax.is_finite_verb(context, index):
            return index if _is_past_verb(context, context.words[index]) else None
    return None


def match_present_perfect(context: EditContext) -> RuleMatch | None:
    if (
        context.category != "VERB:TENSE"
        or context.get_word(context.start) not in _PERFECT_AUXILIARIES
    ):
        return None
    if not context.target or context.old.split()[:1] in (["had"], ["have"], ["has"]):
        return None
    if len(context.target) == 1 and context.source:
        return None
    for index, word in enumerate(context.words):
        next_word = context.get_word(index + 1)
        is_time = next_word[:1].isdigit() or next_word in ("then", "last", "childhood", "i")
        if word == "since" and (is_time or next_word in vocabulary.MONTHS):
            return RuleMatch("present-perfect-since", word=context.quote_token(index))
        if word == "ever" and abs(index - context.start) <= 2:
            return RuleMatch("present-perfect-since", word=context.quote_token(index))
    return None


def match_time_auxiliary(context: EditContext) -> RuleMatch | None:
    """Match an added ``will``, ``had`` or continuous ``be`` that the sentence's time requires."""
    if context.category != "VERB:TENSE" or not context.target:
        return None
    auxiliary = context.words[context.start]
    if auxiliary == "will" and context.old.split()[:1] not in (["would"], ["can"], ["will"]):
        for index, word in enumerate(context.words):
            if word in ("tomorrow", "future", "soon"):
                return RuleMatch("future-will", word=context.quote_token(index))
    verb_index = syntax.skip_adverbs(context, context.start + 1, step=1)
    verb_forms = context.get_forms(context.get_word(verb_index))
    if auxiliary == "had" and "VBN" in verb_forms:
        other_index = _find_nearest_verb(context)
        if other_index is not None and other_index != verb_index and "if" not in context.words:
            other_verb = context.words[other_index]
            if _is_past_verb(context, other_verb) and other_verb != "had":
                return RuleMatch("past-perfect", verb=context.quote_token(other_index))
    is_present_be = auxiliary in ("am", "is", "are") and len(context.source) == 1
    if is_present_be and len(context.target) == 2 and "VBG" in verb_forms:
        return RuleMatch("present-continuous")
    return None


def match_future_in_time_clause(context: EditContext) -> RuleMatch | None:
    if context.old.split()[:1] != ["will"] or context.new.split()[:1] == ["would"]:
        return None
    index = context.start - 2
    if (
        context.get_word(index) in _TIME_CONJUNCTIONS
        and context.category == "VERB:TENSE"
        and (not context.new or _is_present_verb(context, context.new))
    ):
        return RuleMatch("no-will-in-time-clause", word=context.quote_token(index))
    return None


def match_voice(context: EditContext) -> RuleMatch | None:
    """Match a change between ``be`` with a past participle and a single form of that verb."""
    old_words, new_words = context.old.split(), context.new.split()
    for rule_id, passive, active in (
        ("active-voice", old_words, new_words),
        ("passive-voice", new_words, old_words),
    ):
        if len(passive) == 2 and len(active) == 1 and passive[0] in vocabulary.BE_FORMS:
            is_same_verb = not context.get_lemmas(active[0]).isdisjoint(
                context.get_lemmas(passive[1])
            )
            if is_same_verb and "VBN" in context.get_forms(passive[1]):
                return RuleMatch(rule_id)
    return None


def match_be(context: EditContext) -> RuleMatch | None:
    index = syntax.skip_adverbs(context, context.end, step=1)
    word = context.get_word(index)
    forms, quoted = context.get_forms(word), context.quote_token(index)
    if not context.old and context.new in vocabulary.BE_FORMS:
        if forms == {"VBG"}:
            return RuleMatch("missing-be", word=quoted)
        if "VBN" in forms and "VB" not in forms:
            return RuleMatch("missing-be", word=quoted)
        if word in ("very", "so", "too") and syntax.is_adjective(context, index + 1):
            return RuleMatch("missing-be", word=context.quote_span(index, index + 2))
        if forms == {"JJ"} and not syntax.is_noun(context, index + 1):
            return RuleMatch("missing-be", word=quoted)
        subject = syntax.skip_adverbs(context, context.start - 1)
        if context.get_word(subject) in vocabulary.SUBJECT_PRONOUNS | {"there", "which", "who"}:
            return RuleMatch("missing-verb", subject=context.quote_token(subject))
    if not context.new and context.old in _PAST_AUXILIARIES & word_lists.BE and "VBD" in forms:
        passive = quote_tokens((*context.source, *context.tokens[context.end : index + 1]))
        active = context.quote_span(context.end, index + 1)
        return RuleMatch("active-voice", old=passive, new=active)
    is_after_pronoun = context.previous_word in vocabulary.SUBJECT_PRONOUNS | {"who", "which"}
    is_main_verb = bool(forms & {"VB", "VBZ"}) and (
        is_after_pronoun or not forms & {"VBN", "JJ", "NN", "NNS"}
    )
    if not context.new and context.old in vocabulary.BE_FORMS - {"be"} and is_main_verb:
        return RuleMatch("unneeded-be", word=quoted)
    return None


MATCHERS = (
    match_future_in_time_clause,
    match_simple_tense,
    match_past_modal,
    match_present_perfect,
    match_time_auxiliary,
    match_voice,
    match_be,
)
