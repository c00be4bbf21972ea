"""End-to-end quality tests of the bundled model."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import REPOSITORY_ROOT, list_changes

from emendo import Checker, apply_suggestions
from emendo.documents.syntaxes.registry import read_prose

CASES = [
    json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()
]
ESSAY = (REPOSITORY_ROOT / "examples/essay.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_regression_cases_from_other_checkers(checker, case):
    text, syntax = case["input"], case["syntax"]
    assert checker.fix(text, syntax=syntax) in [case["expect"], *case.get("also_accepted", [])]
    # `check` also shows suggestions in quoted text, and those that `fix` does not apply.
    if "also_accepted" not in case and not read_prose(text, syntax).quoted_spans:
        assert apply_suggestions(text, checker.check(text, syntax=syntax)) == case["expect"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The bus is more cheap than the train.", ("more cheap", "cheaper")),
        ("Its a good plan.", ("Its", "It's")),
        ("I get up early for going to class.", ("for going", "to go")),
        ("We have alot of problems.", ("alot", "a lot")),
    ],
)
def test_a_multi_token_correction_is_one_suggestion(text, expected):
    assert list_changes(Checker(min_confidence=0.25), text) == [expected]


def test_a_spelling_correction_depends_on_context(checker):
    assert checker.fix("I wnt to the shop yesterday. I wnt to go there again.") == (
        "I went to the shop yesterday. I want to go there again."
    )


def test_a_sentence_has_the_same_suggestions_alone_in_a_batch_and_in_a_longer_text(checker):
    result = checker.check_prose(read_prose(ESSAY, "plain"))
    sentences = [ESSAY[start:end] for start, end in result.sentence_spans]
    separate_results = [checker.check(sentence) for sentence in sentences]
    assert list(checker.check_many(sentences * 4)) == separate_results * 4
    assert result.suggestions
    assert result.suggestions == [
        replace(suggestion, start=suggestion.start + offset, end=suggestion.end + offset)
        for (offset, _), suggestions in zip(result.sentence_spans, separate_results, strict=True)
        for suggestion in suggestions
    ]


def test_a_5000_word_line_with_no_period_is_checked_to_its_end(checker):
    text = "we walked along the river and we talked and " * 556 + "we saw a beautifull lake"
    assert ("beautifull", "beautiful") in list_changes(checker, text)


@pytest.mark.parametrize(
    "text",
    [
        "You may make copies of the Work and give them to others.",
        "Returns a list of the files in the folder.",
        "The changelog lists every timestamp and dataclass.",
        "Then we waited...",
    ],
)
def test_defined_terms_and_technical_style_have_no_suggestions(checker, text):
    assert list_changes(checker, text) == []
