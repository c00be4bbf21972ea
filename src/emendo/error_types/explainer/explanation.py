"""Selects the rule that explains an edit, and formats its message."""

from typing import NamedTuple

from emendo.edits.edit import Edit
from emendo.error_types.explainer import (
    agreement,
    nouns,
    prepositions,
    punctuation,
    spelling,
    tenses,
    verb_forms,
    word_forms,
)
from emendo.error_types.explainer.catalog import get_fallback_rule, load_rules
from emendo.error_types.explainer.context import Matcher, build_context, quote_tokens
from emendo.lexicon.lexicon import Lexicon
from emendo.text.casing import capitalize
from emendo.text.tokens import Sentence

# The first match is used, so matchers of exact words precede those that infer syntax.
_MATCHERS: tuple[Matcher, ...] = (
    *spelling.MATCHERS,
    *punctuation.MATCHERS,
    *word_forms.MATCHERS,
    *nouns.MATCHERS,
    *verb_forms.MATCHERS,
    *agreement.MATCHERS,
    *tenses.MATCHERS,
    *prepositions.MATCHERS,
    spelling.match_misspelling,
)
_PUNCTUATION_NAMES = {
    ",": "a comma",
    ".": "a full stop",
    "?": "a question mark",
    "!": "an exclamation mark",
    ";": "a semicolon",
    ":": "a colon",
    "-": "a hyphen",
    "'": "an apostrophe",
    '"': "a quotation mark",
}


class Explanation(NamedTuple):
    rule_id: str
    message: str


def explain_edit(sentence: Sentence, edit: Edit, error_type: str, lexicon: Lexicon) -> Explanation:
    """Return the rule id and a one-sentence message for `edit`, which must change `sentence`.

    `error_type` is the edit's ERRANT type, such as ``R:VERB:SVA``. If no matcher finds evidence
    of a cause in `sentence`, the type's fallback rule is used, and its message names no cause.
    """
    context = build_context(sentence, edit, error_type, lexicon)
    fields = {"old": _describe_tokens(context.source), "new": _describe_tokens(context.target)}
    if match := next(filter(None, (matcher(context) for matcher in _MATCHERS)), None):
        rule = load_rules()[match.rule_id]
        template = rule.message
        fields |= match.fields
    else:
        rule = get_fallback_rule(context.category)
        if not context.source:
            template = "{new} is missing here."
        else:
            template = rule.message if context.target else "{old} is not needed here."
    return Explanation(rule.id, capitalize(template.format_map(fields)))


def explain_spacing(original: str) -> Explanation:
    """Return the explanation of a spacing error, which no edit on tokens can represent.

    `original` is the punctuation character with any space before it.
    """
    rule_id = "space-before-punctuation" if original[0].isspace() else "space-after-punctuation"
    message = load_rules()[rule_id].message.format(old=_describe_tokens((original.strip(),)))
    return Explanation(rule_id, message)


def _describe_tokens(tokens: Sentence) -> str:
    return _PUNCTUATION_NAMES.get(" ".join(tokens)) or quote_tokens(tokens)
