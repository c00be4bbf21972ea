import pytest
from helpers import list_changes
from scripted_tagger import build_scripted_model

from emendo import Checker
from emendo.error_types.explainer.catalog import load_rules

AMERICAN = "My neighbor likes the color."
MIXED = f"{AMERICAN} It has a strong flavour."


def build_checker(script=None, **options):
    return Checker(model=build_scripted_model(script or {}), **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (MIXED, [("flavour", "flavor")]),
        ("We realised it in the centre.\n\nColor is good.", [("Color", "Colour")]),
        ("The dataset is in two datasets. Our data set is new.", [("data set", "dataset")]),
        ("The data set is a data\nset. We have two datasets.", [("datasets", "data sets")]),
        ("I got an email and two emails. E-mail is slow.", [("E-mail", "Email")]),
        ("I e-mailed him an e-mail. He sent an email.", [("email", "e-mail")]),
        ("It is nonlinear, so nonlinear that it is non-linear.", [("non-linear", "nonlinear")]),
    ],
)
def test_a_minority_spelling_gets_the_majority_spelling(text, expected):
    assert list_changes(build_checker(), text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The color has a flavour.",
        f"{MIXED} It is my favorite centre.",
        "While we walked toward it, we sat among them whilst it burned.",
        "We organize the program in the centre of the harbour.",
        f"{AMERICAN} He joined the Labour Party. Labour won.",
        f"{AMERICAN} Harbour Street is near.",
        f"{AMERICAN} She read a book called “the flavour of rain” there.",
        "We saw Pearl Harbor and the Kennedy Center in colour.",
        "The sign says “color” and “flavor”, but I like its colour.",
        f"{AMERICAN} It is in flavour.txt and at https://example.com/flavour now.",
        f"{AMERICAN} Nous avons passé une très belle journée au centre de la ville.",
        "The setup is a good setup. We set up a set up.",
        "It is an everyday, everyday task that we do every day.",
        "They resign and resign, but we re-sign the player.",
        "The dataset is a dataset with the data set by the user.",
        "We like health care and health care, and health-care workers.",
    ],
)
def test_no_suggestion_without_a_clear_majority_of_the_writers_own_words(text):
    assert list_changes(build_checker(), text) == []


@pytest.mark.parametrize("rule_id", ["consistent-dialect", "consistent-compound"])
def test_each_rule_corrects_its_example_and_can_be_disabled(rule_id):
    rule = load_rules()[rule_id]
    (suggestion,) = build_checker().check(rule.source)
    assert suggestion.rule_id == rule_id
    assert rule.source.replace(suggestion.original, suggestion.replacements[0]) == rule.target
    assert build_checker(disable=[rule_id]).check(rule.source) == []


@pytest.mark.parametrize(
    "options", [{"words": ["flavour"]}, {"words": ["color"]}, {"min_confidence": 0.9}]
)
def test_settings_exclude_the_suggestion(options):
    assert build_checker(**options).check(MIXED) == []


def test_a_configured_dialect_overrides_the_majority():
    changes = list_changes(build_checker(dialect="en-GB"), MIXED)
    assert changes == [("neighbor", "neighbour"), ("color", "colour")]


def test_fix_never_applies_the_suggestion():
    assert build_checker(fix_confidence=0).fix(MIXED) == MIXED


def test_an_overlapping_pipeline_suggestion_has_priority():
    checker = build_checker({"It has two flavour .": [(3, 4, "flavours", 0.9)]})
    assert list_changes(checker, f"{AMERICAN} It has two flavour.") == [("flavour", "flavours")]


def test_code_and_suppressed_text_do_not_count():
    text = (
        f"It has a flavour, `color` and `neighbor`.\n\n<!-- emendo: off -->\n\n{AMERICAN}\n\n"
        "<!-- emendo: on -->\n\nIt is the *centre* of my *favorite* town."
    )
    assert list_changes(build_checker(), text, "markdown") == [("favorite", "favourite")]


def test_fix_does_not_track_the_suggestion_in_a_word_document():
    checker = build_checker()
    prose = checker.read_prose(MIXED, "plain")
    (suggestion,) = checker.check_prose(prose).suggestions
    assert checker.select_fixes(prose, [suggestion], is_tracked=True) == []
