"""How the surrounding text and competing edits affect a sentence's suggestions."""

import pytest
from helpers import list_changes
from scripted_tagger import build_scripted_model

from emendo import Checker
from emendo.documents.syntaxes.registry import read_prose


def build_checker(script):
    return Checker(model=build_scripted_model(script))


def test_a_short_line_with_no_final_punctuation_is_a_heading():
    checker = build_checker({"Dog barked at us .": [(0, 1, "A dog", 0.9)]})
    assert list_changes(checker, "Dog barked at us. See below") == []
    assert list_changes(checker, "Dog barked at us. See below.") == [("Dog", "A dog")]


def test_only_the_first_sentence_of_a_list_item_may_be_a_fragment():
    checker = build_checker({"Dog barked at us .": [(0, 1, "A dog", 0.9)]})
    suggestions = checker.check("- Dog barked at us. Dog barked at us.", syntax="markdown")
    assert [suggestion.start for suggestion in suggestions] == [20]


@pytest.mark.parametrize(
    ("text", "expected_count"),
    [("Nous avons passé une très belle journée. Super.", 2), ("We had a lovely day. Super.", 0)],
)
def test_a_very_short_sentence_has_the_language_of_its_paragraph(text, expected_count):
    result = build_checker({}).check_prose(read_prose(text, "plain"))
    assert len(result.foreign_spans) == expected_count


def test_competing_edits_are_alternative_replacements():
    checker = build_checker({"She go home .": [(1, 2, "goes", 0.6), (1, 2, "went", 0.35)]})
    (suggestion,) = checker.check("She go home.")
    assert suggestion.replacements == ("goes", "went")
