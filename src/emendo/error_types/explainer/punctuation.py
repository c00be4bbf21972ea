"""Matchers for commas, sentence boundaries and hyphens."""

from emendo.error_types.explainer import syntax, vocabulary
from emendo.error_types.explainer.context import EditContext, RuleMatch
from emendo.error_types.explainer.vocabulary import parse_phrases, parse_words
from emendo.text import word_lists

_COORDINATORS = parse_words("and but or so yet")
_SUBORDINATORS = word_lists.SUBORDINATORS | parse_words(
    "when whenever once until after before as wherever whatever"
)
_RELATIVE_WORDS = parse_words("which who whose whom where")
_BEFORE_CLAUSE_WORDS = _COORDINATORS | word_lists.LINKERS | {"that", "because", "even"}
_GREETINGS = parse_words("hi hello hey dear goodbye bye thanks sorry yes no oh ok okay well")
_INTRODUCTORY_WORDS = (word_lists.PREPOSITIONS | word_lists.LINKERS) | parse_words(
    "today tomorrow yesterday tonight now nowadays sometimes often first second third next last"
    " later afterwards anyway overall indeed again still once one every some most thanks due all"
    " according regarding maybe perhaps here there soon apart right"
)
_PARENTHETICALS = parse_phrases(
    "however, therefore, moreover, furthermore, nevertheless, for example, for instance, of"
    " course, in fact, in my opinion, in my view, in addition, on the other hand, on the one hand,"
    " on the contrary, as a result, unfortunately, fortunately, to be honest, by the way, in"
    " general, in conclusion, in other words, what 's more, what is more, for this reason, for"
    " that reason, in particular, above all, at the same time"
)
_EXAMPLE_MARKERS = parse_phrases("such as, like, including, especially, particularly")
_CONTRAST_MARKERS = parse_phrases("although, even though, though, whereas, whilst")
_REPORTING_VERBS = parse_words("say ask reply answer shout tell whisper scream exclaim")
_THAT_CLAUSE_VERBS = parse_words(
    "think believe say know hope feel mean realise realize show be remember forget notice"
    " understand agree see hear suggest admit"
)


def match_missing_comma(context: EditContext) -> RuleMatch | None:
    if context.old or context.new != "," or context.is_sentence_start(context.start):
        return None
    return (
        _match_greeting(context)
        or _match_introductory_phrase(context)
        or _match_parenthetical(context)
        or _match_introductory_clause(context)
        or _match_clause_comma(context)
        or _match_list_comma(context)
        or _match_supplement(context)
    )


def _match_greeting(context: EditContext) -> RuleMatch | None:
    start = syntax.find_sentence_start(context, context.start)
    names = range(start + 1, context.start)
    if context.words[start] in _GREETINGS and all(syntax.is_name(context, i) for i in names):
        return RuleMatch("comma-after-greeting", phrase=context.quote_span(start, context.start))
    return None


def _match_introductory_phrase(context: EditContext) -> RuleMatch | None:
    comma = context.start
    start = syntax.find_segment_start(context, comma)
    is_initial = not syntax.has_finite_verb(
        context, syntax.find_sentence_start(context, start), start
    )
    if start < comma - 1 and context.words[start] in _COORDINATORS:
        start, is_initial = start + 1, True
    if start == comma or syntax.has_finite_verb(context, start, comma):
        return None
    first_word = context.words[start]
    is_introduction = (
        first_word in _INTRODUCTORY_WORDS | _SUBORDINATORS
        or syntax.is_adverb(context, start)
        or context.previous_word in ("ago", "later")
        or context.has_lemma(comma - 1, vocabulary.TIME_UNITS)
        or "VBG" in context.get_forms(first_word)
    )
    if not is_introduction or context.next_word in _COORDINATORS | _RELATIVE_WORDS:
        return None
    is_clause_next = syntax.is_clause_start(context, context.end)
    is_single_word = comma - start == 1 and "VBG" not in context.get_forms(first_word)
    is_listed = context.match_phrase(start, _PARENTHETICALS) == comma and syntax.has_finite_verb(
        context, context.end, len(context.words)
    )
    if is_initial and (
        is_clause_next or is_single_word or is_listed or context.next_word in _SUBORDINATORS
    ):
        return RuleMatch("comma-after-introductory-phrase", phrase=context.quote_span(start, comma))
    return None


def _match_introductory_clause(context: EditContext) -> RuleMatch | None:
    comma = context.start
    if context.next_word in _COORDINATORS | _RELATIVE_WORDS:
        return None
    is_imperative = context.next_word in ("please", "don't", "then", "just")
    if not is_imperative and not syntax.is_clause_start(context, context.end):
        return None
    segment_start = syntax.find_segment_start(context, comma)
    for start in range(segment_start, comma - 1):
        is_initial = start == segment_start or context.words[start - 1] in _BEFORE_CLAUSE_WORDS
        if (
            context.words[start] in _SUBORDINATORS
            and is_initial
            and syntax.has_finite_verb(context, start, comma)
        ):
            phrase = context.quote_span(start, comma)
            return RuleMatch("comma-after-introductory-clause", phrase=phrase)
    return None


def _match_supplement(context: EditContext) -> RuleMatch | None:
    """Match a comma that opens or closes a phrase that the sentence could omit."""
    comma, next_index = context.start, context.end
    segment_start = syntax.find_segment_start(context, comma)
    has_verb = syntax.has_finite_verb(context, segment_start, comma)
    if context.previous_word in ("and", "but", "that", "because"):
        if context.next_word in word_lists.PREPOSITIONS | _SUBORDINATORS:
            return RuleMatch("comma-inserted-phrase", phrase=context.quote_opening(next_index))
    elif has_verb and context.get_forms(context.next_word) == {"VBG"}:
        return RuleMatch("comma-participle-phrase", phrase=context.quote_opening(next_index))
    elif has_verb and context.next_word == "not":
        return RuleMatch("comma-before-contrast", word=context.quote_token(next_index))
    elif context.get_word(segment_start - 1) == "," and segment_start < comma:
        start = syntax.find_sentence_start(context, segment_start)
        is_after_subject = context.words[start] not in _INTRODUCTORY_WORDS and (
            not syntax.has_finite_verb(context, start, segment_start)
        )
        is_verb_next = context.next_word in vocabulary.FINITE_AUXILIARIES or (
            context.get_forms(context.next_word) & {"VBD", "VBZ"}
        )
        if is_after_subject and is_verb_next:
            phrase = context.quote_span(segment_start, comma)
            return RuleMatch("comma-inserted-phrase", phrase=phrase)
    return None


def _match_parenthetical(context: EditContext) -> RuleMatch | None:
    comma = context.start
    for start in range(max(comma - 4, 0), comma):
        if context.match_phrase(start, _PARENTHETICALS) == comma:
            return RuleMatch("comma-parenthetical", phrase=context.quote_span(start, comma))
    if end := context.match_phrase(context.end, _PARENTHETICALS):
        return RuleMatch("comma-parenthetical", phrase=context.quote_span(context.end, end))
    if end := context.match_phrase(context.end, _EXAMPLE_MARKERS):
        return RuleMatch("comma-before-example", phrase=context.quote_span(context.end, end))
    return None


def _match_clause_comma(context: EditContext) -> RuleMatch | None:
    next_word, next_index = context.next_word, context.end
    word = context.quote_token(next_index)
    if end := context.match_phrase(next_index, _CONTRAST_MARKERS):
        return RuleMatch("comma-before-contrast", word=context.quote_span(next_index, end))
    if next_word == "but":
        return RuleMatch("comma-before-contrast", word=word)
    if next_word in _COORDINATORS:
        subject = syntax.skip_adverbs(context, next_index + 1, step=1)
        while context.get_word(subject) in word_lists.LINKERS | {"now", ",", "if", "when"}:
            subject += 1
        if syntax.is_clause_start(context, subject) and context.get_word(subject) != "that":
            start = syntax.find_sentence_start(context, context.start)
            if syntax.has_finite_verb(context, start, context.start):
                return RuleMatch("comma-before-conjunction", word=word)
    if next_word in _RELATIVE_WORDS:
        return RuleMatch("comma-relative-clause", word=word)
    if next_word == "because" or (
        next_word == "since" and syntax.is_clause_start(context, next_index + 1)
    ):
        return RuleMatch("comma-before-reason", word=word)
    if next_word == '"' and context.has_lemma(context.start - 1, _REPORTING_VERBS):
        return RuleMatch("comma-before-speech", word=context.quote_token(context.start - 1))
    return None


def _match_list_comma(context: EditContext) -> RuleMatch | None:
    """Match ``a [,] b and c`` and ``a, b [,] c and d``, where the items are single words."""
    previous_index, next_index = context.start - 1, context.end
    if context.get_word(next_index + 1) not in (",", "and", "or"):
        return None
    for is_item in (syntax.is_adjective, syntax.is_noun):
        if all(is_item(context, index) for index in (previous_index, next_index, next_index + 2)):
            return RuleMatch(
                "comma-in-list",
                first=context.quote_token(previous_index),
                second=context.quote_token(next_index),
            )
    return None


def match_unneeded_comma(context: EditContext) -> RuleMatch | None:
    if context.old != "," or context.new:
        return None
    previous_index = context.start - 1
    previous_word = context.quote_token(previous_index)
    if context.previous_word in ("because", "although", "but", "and", "if", "that"):
        return RuleMatch("no-comma-after-conjunction", word=previous_word)
    if context.has_lemma(previous_index, _THAT_CLAUSE_VERBS) and (
        context.next_word == "that" or syntax.is_clause_start(context, context.end)
    ):
        if context.next_word == "that" or syntax.is_finite_verb(context, previous_index):
            return RuleMatch("no-comma-before-object-clause", word=previous_word)
    elif context.next_word in ("who", "that", "which", "where"):
        is_relative = context.next_word != "that" or syntax.is_finite_verb(context, context.end + 1)
        if is_relative and syntax.is_noun(context, previous_index):
            word = context.quote_token(context.end)
            return RuleMatch("no-comma-defining-clause", word=word, noun=previous_word)
    elif context.next_word in vocabulary.FINITE_AUXILIARIES:
        start = syntax.find_sentence_start(context, context.start)
        is_subject = context.get_word(start) not in _INTRODUCTORY_WORDS | _SUBORDINATORS
        if (
            is_subject
            and start < context.start
            and not syntax.has_finite_verb(context, start, context.start)
        ):
            return RuleMatch("no-comma-after-subject", verb=context.quote_token(context.end))
    return None


def match_sentence_boundary(context: EditContext) -> RuleMatch | None:
    old, new = context.old, context.new
    if new not in (".", ";", "?") or old not in ("", ",", ".") or not context.start:
        return None
    start = syntax.find_sentence_start(context, context.start)
    if new == "?":
        if context.words[start] in vocabulary.QUESTION_WORDS | vocabulary.FINITE_AUXILIARIES:
            return RuleMatch("question-mark", word=context.quote_token(start))
        return None
    if not context.next_word:
        return RuleMatch("final-period") if new == "." else None
    if old == "." or not syntax.has_finite_verb(context, context.end, len(context.words)):
        return None
    if context.next_word in word_lists.CONJUNCTIONS or not context.next_word[0].isalnum():
        return None
    phrase = context.quote_opening(context.end)
    return RuleMatch("comma-splice" if old else "run-on-sentence", phrase=phrase)


def match_hyphen(context: EditContext) -> RuleMatch | None:
    if context.old or context.new != "-" or not context.start or not context.next_word:
        return None
    if not (context.previous_word.isalnum() and context.next_word.isalnum()):
        return None
    start, end = context.start - 1, context.end + 1
    phrase = context.quote_span(start, end)
    head = syntax.find_head_noun(context, end)
    if head is not None and syntax.is_noun(context, end):
        return RuleMatch("hyphen-modifier", phrase=phrase, noun=context.quote_token(head))
    return RuleMatch("hyphen-compound", phrase=phrase)


MATCHERS = (match_missing_comma, match_unneeded_comma, match_sentence_boundary, match_hyphen)
