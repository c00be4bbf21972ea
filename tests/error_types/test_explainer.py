import os
import re
import subprocess
import sys

import pytest
from helpers import REPOSITORY_ROOT
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from emendo.checking.spacing import find_spacing_errors
from emendo.edits.edit import Edit, join_edits
from emendo.edits.extraction import extract_edits
from emendo.error_types.categories import CATEGORIES
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.error_types.explainer.catalog import find_rules, get_fallback_rule, load_rules
from emendo.error_types.explainer.explanation import explain_edit, explain_spacing
from emendo.runtime.errors import InputError
from emendo.text.tokens import PLACEHOLDER, get_words, tokenize

SPACING_RULE_IDS = ["space-before-punctuation", "space-after-punctuation"]
# These rules apply to a whole document, and are tested with the consistency check.
CONSISTENCY_RULE_IDS = ["consistent-dialect", "consistent-compound"]


def explain_pair(source, target, lexicon):
    sentence = get_words(tokenize(source))
    edit = join_edits(sentence, list(extract_edits(sentence, get_words(tokenize(target)))))
    return explain_edit(
        sentence, edit, ErrorTypeClassifier(lexicon)(sentence, edit).errant, lexicon
    )


@pytest.mark.parametrize(
    "rule_id",
    [name for name in load_rules() if name not in SPACING_RULE_IDS + CONSISTENCY_RULE_IDS],
)
def test_each_example_gets_its_rule(rule_id, lexicon):
    rule = load_rules()[rule_id]
    assert explain_pair(rule.source, rule.target, lexicon).rule_id == rule_id


@pytest.mark.parametrize("rule_id", SPACING_RULE_IDS)
def test_each_spacing_example_gets_its_rule(rule_id, lexicon):
    rule = load_rules()[rule_id]
    (splice,) = find_spacing_errors(rule.source, lexicon)
    assert rule.source[: splice.start] + splice.text + rule.source[splice.end :] == rule.target
    assert explain_spacing(rule.source[splice.start : splice.end]).rule_id == rule_id


def explain_marked(marked, lexicon):
    """Explain the single edit of a tokenized sentence such as ``She [go>goes] .``."""
    before, old, new, after = (tuple(part.split()) for part in re.split(r"[\[>\]]", marked))
    sentence, edit = before + old + after, Edit(len(before), len(before + old), new)
    return explain_edit(
        sentence, edit, ErrorTypeClassifier(lexicon)(sentence, edit).errant, lexicon
    )


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "The list of names [are>is] long .",
            "The subject is “list”, not “names”, and it is singular, so the verb is “is”.",
        ),
        (
            "A lot of people [is>are] here .",
            "The subject “people” is plural, so the verb is “are”.",
        ),
        (
            "Ben and I [was>were] late .",
            "The subject “Ben and I” has two parts, so the verb is plural: “were”.",
        ),
        (
            "It is [an>a] useful tool .",
            "“useful” starts with a consonant sound, so the article is “a”.",
        ),
        (
            "Did you [went>go] there ?",
            "“Did” already shows the tense, so use the base form “go”.",
        ),
        (
            "When we all got back to the old hotel [>,] we slept .",
            "The clause “When we all … old hotel” comes before the main clause,"
            " so a comma follows it.",
        ),
        (
            "It was late [, we>. We] left .",
            "“We left …” starts a complete sentence, so it needs a full stop before it,"
            " not just a comma.",
        ),
        (
            "We [recieve>receive] mail .",
            "Two letters are swapped: in “receive”, “e” comes before “i”.",
        ),
        (
            f"If {PLACEHOLDER} is set [>,] it stops .",
            "The clause “If … is set” comes before the main clause, so a comma follows it.",
        ),
        ("We need two things [;>:] time and money .", "A colon fits here better than a semicolon."),
        ("It is [>quite] good .", "“quite” is missing here."),
        ("It is [quite>] good .", "“quite” is not needed here."),
    ],
)
def test_the_message_quotes_the_sentence(marked, expected, lexicon):
    assert explain_marked(marked, lexicon).message == expected


@pytest.mark.parametrize(
    ("marked", "rule_id"),
    [
        ("[Its>It 's] cold .", "its-it-is"),
        ("The dog ate [it 's>its] food .", "its-it-is"),
        ("Bring [you 're>your] coat .", "your-you-are"),
        ("I heard [their>they 're] moving .", "there-their-they-are"),
        ("[Lets>Let 's] go .", "contraction-apostrophe"),
        ("It [wont>won't] work .", "contraction-apostrophe"),
        ("The [childrens>children 's] playground is closed .", "possessive-apostrophe"),
        ("It is [more cheap>cheaper] .", "comparative-suffix"),
        ("She saves money [for going>to go] abroad .", "infinitive-purpose"),
        ("I want [going>to go] home .", "infinitive-after-verb"),
        ("I would like [going>to go] home .", "infinitive-after-verb"),
        ("[The people>People] need sleep .", "no-article-general"),
    ],
)
def test_a_joint_edit_gets_one_specific_rule(marked, rule_id, lexicon):
    assert explain_marked(marked, lexicon).rule_id == rule_id


@pytest.mark.parametrize(
    ("marked", "rule_id"),
    [
        # The apparent subject contradicts the new verb.
        ("The furnitures [were>was] old .", "other-agreement"),
        # The nearest noun is an object.
        ("The woman who owns that horse [live>lives] here .", "other-agreement"),
        # Another edit replaces the word that selects the article.
        ("It is [an>a] important day .", "other-determiner"),
        # The past tense is hypothetical.
        ("I wish I [have>had] a car .", "other-tense"),
        # The word after the article is not the noun.
        ("It is a good plan or [>a] negative one .", "other-determiner"),
        ("[A modern>Modern] development make people happy .", "other-determiner"),
        # A word in capitals is not necessarily a name.
        ("We watch [the>] TV .", "other-determiner"),
        # The verb has no subject.
        ("To [be>being] is hard .", "other-verb-form"),
    ],
)
def test_an_uncertain_cause_gets_the_fallback(marked, rule_id, lexicon):
    assert explain_marked(marked, lexicon).rule_id == rule_id


def test_a_dialect_change_names_both_dialects(lexicon):
    edit = Edit(1, 2, ("colour",), stage="dialect")
    assert explain_edit(("The", "color", "."), edit, "R:NOUN", lexicon) == (
        "dialect-spelling",
        "“color” is the American spelling, and “colour” is the British one.",
    )


TOKENS = st.sampled_from(
    f"I it 's is are was will to of in the a an and who that if have going went cats cat Rome"
    f" more big quickly don't . , ? - \" ' 3 {{old}} {PLACEHOLDER}".split()
)
TOKEN_SEQUENCES = st.lists(TOKENS, max_size=2).map(tuple)


@settings(max_examples=500)
@given(st.lists(TOKENS, max_size=4).map(tuple), TOKEN_SEQUENCES, TOKEN_SEQUENCES, TOKEN_SEQUENCES)
def test_any_edit_gets_a_known_rule_and_a_complete_message(lexicon, before, old, new, after):
    assume(old != new)
    sentence, edit = before + old + after, Edit(len(before), len(before + old), new)
    rule_id, message = explain_edit(
        sentence, edit, ErrorTypeClassifier(lexicon)(sentence, edit).errant, lexicon
    )
    assert rule_id in load_rules()
    assert message.endswith(".")
    assert "“”" not in message
    assert PLACEHOLDER not in message


def test_each_category_has_one_fallback():
    fallbacks = [rule for rule in load_rules().values() if rule.is_fallback]
    assert fallbacks == [get_fallback_rule(name) for name in CATEGORIES]


def test_find_rules_accepts_an_id_in_any_case():
    assert [rule.title for rule in find_rules("A-An")] == ["A or an"]


@pytest.mark.parametrize("name", ["ADJ:FORM", "R:ADJ:FORM", "adj:form"])
def test_find_rules_lists_the_rules_of_a_type(name):
    assert [rule.id for rule in find_rules(name)] == [
        "double-comparative",
        "comparative-suffix",
        "comparative-more",
        "other-comparison",
    ]


def test_the_types_together_list_every_rule():
    assert {rule.id for name in CATEGORIES for rule in find_rules(name)} == set(load_rules())


@pytest.mark.parametrize(
    ("name", "hint"),
    [("then-then", "did you mean 'then-than'"), ("", "the error types are ADJ, "), ("R:", "ADJ")],
)
def test_find_rules_rejects_an_unknown_name(name, hint):
    with pytest.raises(InputError, match=hint):
        find_rules(name)


def test_importing_does_not_load_the_rules():
    program = (
        "from emendo.error_types.explainer import catalog, explanation;"
        "print(catalog.load_rules.cache_info().currsize)"
    )
    environment = os.environ | {"PYTHONPATH": str(REPOSITORY_ROOT / "src")}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output == "0\n"
