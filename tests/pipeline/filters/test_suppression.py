import pytest
from helpers import build_edit, split_words
from scripted_tagger import build_scripted_model

from emendo import Checker
from emendo.documents.prose import PassageKind
from emendo.edits.hypothesis import Hypothesis, NBest, SentenceContext
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.pipeline.filters.suppression import FilterConfig, SuppressionFilter
from emendo.text.tokens import PLACEHOLDER


def filter_edits(text, *edits, kind=PassageKind.BODY, **config):
    nbest = NBest(split_words(text), [Hypothesis(edits)], SentenceContext(kind))
    return SuppressionFilter(FilterConfig(**config), ErrorTypeClassifier())([nbest])[0].best.edits


@pytest.mark.parametrize(
    ("text", "change", "is_kept"),
    [
        ("Requests is a library .", build_edit(1, 2, "are"), False),
        ("Requests also supports proxies .", build_edit(2, 3, "support"), False),
        ("Requests doesn't retry .", build_edit(1, 2, "don't"), False),
        ("We like Requests .", build_edit(2, 2, "the"), False),
        ("Requests have a cache .", build_edit(1, 2, "has"), True),
        ("With Requests , users is happy .", build_edit(4, 5, "are"), True),
        ("With Requests , we likes it .", build_edit(4, 5, "like"), True),
    ],
)
def test_a_listed_word_is_a_name(text, change, is_kept):
    assert filter_edits(text, change) == (change,)
    assert filter_edits(text, change, words={"Requests"}) == (change,) * is_kept


@pytest.mark.parametrize(
    ("text", "change", "kind"),
    [
        ("You may copy the Work .", build_edit(4, 5, "work"), PassageKind.BODY),
        ("Returns a list .", build_edit(0, 1, "Return"), PassageKind.BODY),
        ("Then we waited ...", build_edit(3, 4, "."), PassageKind.BODY),
        (f"It is an {PLACEHOLDER} .", build_edit(2, 3, "a"), PassageKind.BODY),
        ("Results of our first experiment", build_edit(5, 5, "."), PassageKind.HEADING),
        ("remove old file from disk", build_edit(1, 1, "the"), PassageKind.ITEM),
    ],
)
def test_style_rules_suppress_an_edit(text, change, kind):
    assert filter_edits(text, change, kind=kind) == ()


def test_a_group_of_dependent_edits_is_suppressed_as_a_whole():
    text, edits = (
        "We left for going home .",
        (build_edit(2, 3, "to", 0.9), build_edit(3, 4, "go", 0.5)),
    )
    assert filter_edits(text, *edits, min_confidence=0.6) == (build_edit(2, 4, "to go"),)
    assert filter_edits(text, *edits, min_confidence=0.8) == ()
    assert filter_edits(text, *edits, words={"going"}) == ()


@pytest.mark.parametrize("pipeline", ["default", "tagger"])
def test_documents_and_tokenised_text_share_the_rules(pipeline):
    line = "Returns a list of file ."
    model = build_scripted_model({line: [(0, 1, "Return", 0.9), (4, 5, "files", 0.9)]})
    checker = Checker(model=model, pipeline=pipeline)
    assert checker.fix("Returns a list of file.") == "Returns a list of files."
    assert next(checker.fix_tokenized([line]))[0][0] == "Returns a list of files ."


@pytest.mark.parametrize(
    ("rule_id", "expected"),
    [
        ("a-an", "She has a apple and a car"),
        ("article-singular-noun", "She has an apple and car"),
        ("comma-splice", "She has an apple and a car"),
    ],
)
def test_a_disabled_rule_id_keeps_other_edits_of_its_category(rule_id, expected):
    text = "She has a apple and car"
    model = build_scripted_model({f"{text} .": [(2, 3, "an", 0.9), (5, 5, "a", 0.9)]})
    checker = Checker(model=model, disable=[rule_id])
    assert checker.fix(f"{text}.") == f"{expected}."
    assert next(checker.fix_tokenized([f"{text} ."]))[0][0] == f"{expected} ."
