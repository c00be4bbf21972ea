"""Matchers for the verb form that a preceding auxiliary, verb or preposition requires."""

from emendo.error_types.explainer import syntax, vocabulary
from emendo.error_types.explainer.context import EditContext, RuleMatch
from emendo.error_types.explainer.vocabulary import parse_words
from emendo.text import word_lists

_MODALS = word_lists.MODALS | {"'ll"}
_GERUND_VERBS = parse_words(
    "admit avoid consider deny dislike enjoy finish hate imagine keep like love mind miss"
    " practice practise quit recommend risk stop suggest worth"
)
_INFINITIVE_VERBS = parse_words(
    "afford agree aim attempt begin choose continue decide expect fail forget hope intend learn"
    " like love manage need offer plan prefer pretend promise refuse seem start tend try want wish"
)
_OBJECT_INFINITIVE_VERBS = parse_words(
    "advise allow ask enable encourage expect force invite persuade teach tell want"
)
_INFINITIVE_ADJECTIVES = parse_words(
    "able better difficult easier easy glad happy hard important impossible likely necessary"
    " pleased possible ready unable willing"
)
_INFINITIVE_NOUNS = parse_words("ability chance opportunity decision freedom right way time")
_PREPOSITIONAL_TO_WORDS = parse_words(
    "accustomed addicted addition commit contribute dedicate due forward lead thanks used"
)
_GERUND_PREPOSITIONS = parse_words(
    "about after at before besides by despite for from in of on with without"
)


def match_modal_of(context: EditContext) -> RuleMatch | None:
    index = syntax.skip_adverbs(context, context.start - 1)
    if (
        context.old == "of"
        and context.new in ("have", "'ve")
        and context.get_word(index) in _MODALS
    ):
        return RuleMatch("modal-of", word=context.quote_token(index))
    return None


def match_infinitive_marker(context: EditContext) -> RuleMatch | None:
    """Match an edit that adds or removes the ``to`` of an infinitive."""
    old_words, new_words = context.old.split(), context.new.split()
    if len(old_words) > 2 or len(new_words) > 2:
        return None
    index = syntax.skip_adverbs(context, context.start - 1)
    if new_words[:1] == ["to"] and "VB" in context.get_forms(context.get_word(context.start + 1)):
        keeps_verb = len(new_words) == 2 and old_words and _has_same_lemma(context)
        if keeps_verb or (len(new_words) == 1 and context.old in ("", "for")):
            return _match_infinitive(context, index)
    if context.old == "to" and not context.new and "VB" in context.get_forms(context.next_word):
        if context.get_word(index) in _MODALS:
            return RuleMatch("no-to-after-modal", word=context.quote_token(index))
        return _match_causative(context, index)
    return None


def _match_infinitive(context: EditContext, index: int) -> RuleMatch | None:
    word, verb_index = context.get_word(index), context.start + 1
    if context.get_word(verb_index) in word_lists.FUNCTION_WORDS - {"be", "have", "do"}:
        return None
    phrase = context.quote_span(context.start, verb_index + 1)
    is_would_like = word in ("like", "love") and context.get_word(index - 1) in ("would", "'d")
    if is_would_like:
        governor = context.quote_span(index - 1, index + 1)
        return RuleMatch("infinitive-after-verb", word=governor, phrase=phrase)
    if context.has_lemma(index, _INFINITIVE_VERBS):
        return RuleMatch("infinitive-after-verb", word=context.quote_token(index), phrase=phrase)
    if word in vocabulary.OBJECT_PRONOUNS | {"people"} and context.has_lemma(
        index - 1, _OBJECT_INFINITIVE_VERBS
    ):
        governor = context.quote_span(index - 1, index + 1)
        return RuleMatch("infinitive-after-verb", word=governor, phrase=phrase)
    is_verb = (
        context.category == "VERB:FORM"
        or len(context.target) == 2
        or "NN" not in context.get_forms(context.words[verb_index])
    )
    is_adjective = word in _INFINITIVE_ADJECTIVES or context.get_forms(word) == {"JJ"}
    if is_verb and (is_adjective or context.has_lemma(index, _INFINITIVE_NOUNS)):
        governor = context.quote_token(index)
        return RuleMatch("infinitive-complement", word=governor, phrase=phrase)
    if is_verb and context.old.split()[:1] == ["for"]:
        return RuleMatch("infinitive-purpose", phrase=phrase)
    return None


def _match_causative(context: EditContext, index: int) -> RuleMatch | None:
    is_object = context.get_word(index) in vocabulary.OBJECT_PRONOUNS | {"people"}
    if is_object and context.has_lemma(index - 1, ("make", "let")):
        return RuleMatch("base-form-after-make-let", word=context.quote_span(index - 1, index + 1))
    return None


def _has_same_lemma(context: EditContext) -> bool:
    old_verb, new_verb = context.source[-1].lower(), context.target[-1].lower()
    return not context.get_lemmas(old_verb).isdisjoint(context.get_lemmas(new_verb))


def match_governed_form(context: EditContext) -> RuleMatch | None:
    """Match a change to the inflection of a verb, which may also lose a ``to``."""
    if len(context.target) != 1 or not context.source or context.category == "NOUN:NUM":
        return None
    if context.old.split()[:-1] not in ([], ["to"]) or not _has_same_lemma(context):
        return None
    forms = context.get_forms(context.new)
    if context.new in ("am", "are"):
        return None
    index = syntax.skip_adverbs(context, context.start - 1)
    if context.get_word(index) in vocabulary.SUBJECT_PRONOUNS and _is_inverted(context, index - 1):
        index -= 1
    word, quoted = context.get_word(index), context.quote_token(index)
    if "VB" in forms:
        if word in _MODALS:
            return RuleMatch("base-form-after-modal", word=quoted)
        if word in word_lists.DO:
            return RuleMatch("base-form-after-do", word=quoted)
        if word == "to" and context.category.startswith("VERB"):
            return RuleMatch("base-form-after-to")
        if match := _match_causative(context, index):
            return match
    if "VBN" in forms:
        if word in word_lists.HAVE | {"'ve"}:
            return RuleMatch("participle-after-have", word=quoted)
        if word in vocabulary.BE_FORMS and ("JJ" not in forms or context.next_word == "by"):
            return RuleMatch("participle-after-be", word=quoted)
    is_participle = context.get_forms(context.old) in ({"VBG"}, {"VBN"})
    if is_participle and forms & {"VB", "VBZ", "VBD"} and word in vocabulary.SUBJECT_PRONOUNS:
        return RuleMatch("finite-verb", subject=quoted)
    return _match_gerund(context, index) if "VBG" in forms else None


def _is_inverted(context: EditContext, index: int) -> bool:
    """Return whether the token at `index` is an auxiliary that starts a question."""
    return context.get_word(index) in word_lists.AUXILIARIES and (
        context.is_sentence_start(index)
        or context.get_word(index - 1) in ("what", "why", "how", "where", "when")
    )


def _match_gerund(context: EditContext, index: int) -> RuleMatch | None:
    word, quoted = context.get_word(index), context.quote_token(index)
    if word in _GERUND_PREPOSITIONS:
        return RuleMatch("gerund-after-preposition", word=quoted)
    if word == "to" and context.has_lemma(index - 1, _PREPOSITIONAL_TO_WORDS):
        return RuleMatch("gerund-after-to", phrase=context.quote_span(index - 1, index + 1))
    if context.has_lemma(index, _GERUND_VERBS):
        return RuleMatch("gerund-after-verb", word=quoted)
    if word in ("time", "money", "hours"):
        for verb_index in range(max(index - 5, 0), index):
            if context.has_lemma(verb_index, ("spend", "waste")):
                phrase = context.quote_span(verb_index, index + 1)
                return RuleMatch("gerund-after-verb", word=phrase)
    if word in ("and", "or"):
        for verb_index in range(index - 1, max(index - 7, -1), -1):
            if syntax.is_finite_verb(context, verb_index):
                break
            if "VBG" in context.get_forms(context.words[verb_index]):
                return RuleMatch("parallel-gerund", verb=context.quote_token(verb_index))
    if word in vocabulary.BE_FORMS and len(context.source) == 1:
        subject = context.get_word(syntax.skip_adverbs(context, index - 1))
        if subject in vocabulary.NOMINATIVE_PRONOUNS | {"you", "people"} or word == "been":
            return RuleMatch("continuous-after-be", word=quoted)
    if context.is_sentence_start(context.start) or word in vocabulary.CLAUSE_OPENERS | {","}:
        for verb_index in range(context.end, len(context.words)):
            if context.words[verb_index] in vocabulary.CLAUSE_OPENERS | {",", "i", "we", "they"}:
                break
            if context.words[verb_index] in vocabulary.FINITE_AUXILIARIES:
                return RuleMatch("gerund-subject", verb=context.quote_token(verb_index))
    return None


MATCHERS = (match_modal_of, match_infinitive_marker, match_governed_form)
