"""Matchers for subject-verb agreement."""

from emendo.error_types.explainer import syntax, vocabulary
from emendo.error_types.explainer.context import EditContext, RuleMatch
from emendo.error_types.explainer.syntax import Number
from emendo.error_types.explainer.vocabulary import parse_words
from emendo.text import word_lists

_SINGULAR_VERBS = parse_words("is was has does isn't wasn't hasn't doesn't")
_AUXILIARY_PAIRS = (
    parse_words("am is are"),
    parse_words("was were"),
    parse_words("has have"),
    parse_words("do does"),
    parse_words("isn't aren't"),
    parse_words("wasn't weren't"),
    parse_words("hasn't haven't"),
    parse_words("don't doesn't"),
)
_PRONOUN_NUMBERS: dict[str, Number] = {
    **dict.fromkeys(("he", "she", "it", "this"), "singular"),
    **dict.fromkeys(("we", "they", "these", "those"), "plural"),
}
# With these, the verb agrees with the noun after "of".
_PARTITIVES = parse_words("lot lots most some all many plenty majority half rest none percent")
_CLAUSE_VERBS = parse_words("think believe say know hope feel mean suppose guess")
_NOUN_PHRASE_WORDS = (
    (word_lists.DETERMINERS - {"that"})
    | vocabulary.QUANTIFIERS
    | vocabulary.NUMBERS
    | {"'s", "-", "very"}
)
_NOUN_PREPOSITIONS = parse_words("of in on at for with from about between among around near to by")


def match_agreement(context: EditContext) -> RuleMatch | None:
    pair = {context.old, context.new}
    is_auxiliary_pair = len(pair) == 2 and any(pair <= group for group in _AUXILIARY_PAIRS)
    if not is_auxiliary_pair and (context.category != "VERB:SVA" or context.new == "be"):
        return None
    if not is_auxiliary_pair and not context.get_forms(context.new) & {"VB", "VBZ"}:
        return None
    is_singular = context.new in _SINGULAR_VERBS or "VBZ" in context.get_forms(context.new)
    number: Number = "singular" if is_singular else "plural"
    index = syntax.skip_adverbs(context, context.start - 1)
    word = context.get_word(index)
    if word == "there":
        return _match_existential(context, number)
    is_question = context.is_sentence_start(context.start) or word in ("why", "how", "where")
    if is_question and is_auxiliary_pair:
        return _match_pronoun(context, context.end, number)
    if word in ("and", "or"):
        return _match_coordinated_verb(context, index, number)
    if word in ("who", "which", "that"):
        return _match_antecedent(context, index, number)
    if (
        word == "i"
        and context.get_word(index - 1) == "and"
        and context.new in ("are", "were")
        and index > 1
    ):
        start = _find_phrase_start(context, index - 2)
        return RuleMatch("agreement-and", subject=context.quote_span(start, index + 1))
    is_indefinite = word in vocabulary.INDEFINITE_PRONOUNS and syntax.is_adverb(context, index - 1)
    if (
        word in vocabulary.NOMINATIVE_PRONOUNS
        or is_indefinite
        or _is_clause_boundary(context, index - 1)
    ):
        is_coordinated = context.get_word(index - 1) == "and" and word == "i"
        if not is_coordinated and (match := _match_pronoun(context, index, number)):
            return match
    return _match_noun_subject(context, index, number)


def _match_pronoun(context: EditContext, index: int, number: Number) -> RuleMatch | None:
    word, subject = context.get_word(index), context.quote_token(index)
    if word == "i" and (context.new in ("was", "wasn't") or number == "plural"):
        is_consistent = context.new not in ("are", "were")
        return RuleMatch("agreement-person", subject=subject) if is_consistent else None
    if word == "you" and number == "plural":
        return RuleMatch("agreement-person", subject=subject)
    if word in vocabulary.INDEFINITE_PRONOUNS and number == "singular":
        return RuleMatch("agreement-indefinite-pronoun", subject=subject)
    if _PRONOUN_NUMBERS.get(word) == number:
        return RuleMatch("agreement-subject", subject=subject, number=number)
    return None


def _match_existential(context: EditContext, number: Number) -> RuleMatch | None:
    index = syntax.skip_adverbs(context, context.end, step=1)
    while context.get_word(index) in _NOUN_PHRASE_WORDS | _PARTITIVES | {"of", "so", "too"}:
        index += 1
    head = syntax.find_head_noun(context, index)
    if head is None or syntax.get_number(context, context.words[head]) != number:
        return None
    return RuleMatch("agreement-there", subject=context.quote_token(head), number=number)


def _match_coordinated_verb(context: EditContext, index: int, number: Number) -> RuleMatch | None:
    for verb_index in range(index - 1, -1, -1):
        if syntax.is_finite_verb(context, verb_index):
            verb = context.words[verb_index]
            forms = context.get_forms(verb)
            is_parallel = "VBZ" in forms if number == "singular" else "VB" in forms
            if is_parallel and verb not in word_lists.MODALS and context.new not in ("is", "are"):
                return RuleMatch("agreement-second-verb", verb=context.quote_token(verb_index))
            return None
    return None


def _match_antecedent(context: EditContext, index: int, number: Number) -> RuleMatch | None:
    noun_index = index - 1
    if context.get_word(noun_index) in vocabulary.INDEFINITE_PRONOUNS:
        return _match_pronoun(context, noun_index, number)
    if (
        syntax.is_noun(context, noun_index)
        and syntax.get_number(context, context.words[noun_index]) == number
    ):
        return RuleMatch(
            "agreement-relative",
            pronoun=context.quote_token(index),
            subject=context.quote_token(noun_index),
            number=number,
        )
    return None


def _is_clause_boundary(context: EditContext, index: int) -> bool:
    """Return whether a subject can start after the token at `index`."""
    word = context.get_word(index)
    return (
        context.is_sentence_start(index + 1)
        or word in vocabulary.CLAUSE_OPENERS | word_lists.LINKERS | {",", ";", ":", "and", "as"}
        or word in ("nowadays", "today", "sometimes", "now")
        or (context.has_lemma(index, _CLAUSE_VERBS) and syntax.is_finite_verb(context, index))
    )


def _is_gerund_subject(context: EditContext, index: int) -> bool:
    word = context.get_word(index)
    is_gerund = "VBG" in context.get_forms(word) and word not in ("including", "according")
    return is_gerund and _is_clause_boundary(context, index - 1)


def _find_phrase_start(context: EditContext, head: int) -> int:
    """Return the index of the first token of the noun phrase that ends at `head`."""
    start = head
    while not _is_clause_boundary(context, start - 1):
        if context.get_word(start) in word_lists.ARTICLES | word_lists.POSSESSIVES:
            return start - 1 if context.get_word(start - 1) == "all" else start
        previous_word = context.get_word(start - 1)
        is_modifier = syntax.is_adjective(context, start - 1) or syntax.is_noun(context, start - 1)
        if "VBN" in context.get_forms(previous_word):
            is_modifier |= context.get_word(start - 2) in word_lists.ARTICLES | {"of"}
        if not is_modifier and previous_word not in _NOUN_PHRASE_WORDS:
            break
        if _is_gerund_subject(context, start - 1):
            break
        start -= 1
    # A singular countable noun needs a determiner, so this "that" is not a conjunction.
    is_bare = context.get_word(start) not in _NOUN_PHRASE_WORDS
    if context.get_word(start - 1) == "that" and is_bare:
        return start - syntax.is_countable(context, context.get_word(head))
    return start


def _match_noun_subject(context: EditContext, head: int, number: Number) -> RuleMatch | None:
    """Walk left from the noun at `head` through prepositional phrases to the subject's head."""
    nearest_noun = head
    while syntax.is_noun(context, head) or context.get_word(head) in ("one", "each", "them", "us"):
        start = _find_phrase_start(context, head)
        previous_word = context.get_word(start - 1)
        gerund = start - 2 if previous_word in _NOUN_PREPOSITIONS else start - 1
        if _is_gerund_subject(context, gerund):
            subject = context.quote_span(gerund, nearest_noun + 1)
            return RuleMatch("agreement-gerund", subject=subject) if number == "singular" else None
        if previous_word == "and" and syntax.is_noun(context, start - 2):
            first = _find_phrase_start(context, start - 2)
            if number == "plural" and _is_clause_boundary(context, first - 1):
                subject = context.quote_span(first, head + 1)
                return RuleMatch("agreement-and", subject=subject)
            return None
        is_partitive = previous_word == "of" and context.get_word(start - 2) in _PARTITIVES
        if _is_clause_boundary(context, start - 1) or is_partitive:
            word = context.words[head]
            is_name = not context.get_forms(word) and not word.endswith("s")
            is_singular = word in ("one", "each") or (is_name and syntax.is_noun(context, head))
            actual = "singular" if is_singular else syntax.get_number(context, word)
            if actual != number:
                return None
            fields = {"subject": context.quote_token(head), "number": number}
            if head == nearest_noun:
                return RuleMatch("agreement-subject", **fields)
            noun = context.quote_token(nearest_noun)
            return RuleMatch("agreement-distant-subject", noun=noun, **fields)
        if previous_word not in _NOUN_PREPOSITIONS:
            return None
        head = start - 2
    if head < nearest_noun and context.get_word(head) in vocabulary.INDEFINITE_PRONOUNS:
        return _match_pronoun(context, head, number)
    return None


MATCHERS = (match_agreement,)
