"""The scripted model shows from 0.4, and `fix` applies from 0.6."""

from dataclasses import replace

import pytest
from helpers import split_words
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted_tagger import build_scripted_model

from emendo import Checker, apply_suggestions
from emendo.documents.syntaxes.registry import read_prose
from emendo.text.tokens import get_words, tokenize

GERUND = "We left early for going home."


def build_checker(script, **options):
    return Checker(model=build_scripted_model(script), **options)


def summarize(suggestions):
    return [(item.original, item.replacements[0], item.auto_fix) for item in suggestions]


@pytest.mark.parametrize(("probability", "auto_fix"), [(0.5, True), (0.41, False)])
def test_touching_edits_across_the_fix_threshold_are_one_suggestion(probability, auto_fix):
    script = {"We left early for going home .": [(3, 4, "to", 0.75), (4, 5, "go", probability)]}
    assert summarize(build_checker(script).check(GERUND)) == [("for going", "to go", auto_fix)]


@pytest.mark.parametrize(("probability", "auto_fix"), [(0.9, True), (0.45, False)])
def test_an_edit_is_merged_with_a_partner_that_rescoring_finds(probability, auto_fix):
    script = {
        "We left early for going home .": [(3, 4, "to", 0.7)],
        "We left early to going home .": [(4, 5, "go", probability)],
    }
    assert summarize(build_checker(script).check(GERUND)) == [("for going", "to go", auto_fix)]


def test_a_shown_edit_is_merged_with_a_nearby_consequence():
    script = {
        "I like this old cars .": [(4, 5, "car", 0.5)],
        "I like this old car .": [(2, 3, "that", 0.9)],
    }
    assert summarize(build_checker(script).check("I like this old cars.")) == [
        ("this old cars", "that old car", False)
    ]


def test_half_of_a_merged_edit_is_not_an_alternative():
    script = {"We went at park .": [(2, 3, "to", 0.9), (3, 3, "the", 0.9)]}
    (suggestion,) = build_checker(script).check("We went at park.")
    assert suggestion.replacements == ("to the",)


def test_touching_independent_edits_stay_separate():
    script = {"It look beautifull .": [(1, 2, "looks", 0.5), (2, 3, "beautiful", 0.9)]}
    script["It look beautiful ."] = [(1, 2, "looks", 0.5)]
    assert summarize(build_checker(script).check("It look beautifull.")) == [
        ("look", "looks", False),
        ("beautifull", "beautiful", True),
    ]


@pytest.mark.parametrize("options", [{"words": ["going"]}, {"disable": ["VERB", "MORPH"]}])
def test_an_edit_is_withdrawn_if_its_partner_is_suppressed(options):
    script = {
        "We left early for going home .": [(3, 4, "to", 0.9)],
        "We left early to going home .": [(4, 5, "go", 0.9)],
    }
    assert build_checker(script, **options).check(GERUND) == []


def test_an_edit_that_rescoring_reverts_is_withdrawn():
    script = {"I sat on it .": [(2, 3, "in", 0.9)], "I sat in it .": [(2, 3, "on", 0.9)]}
    assert build_checker(script).check("I sat on it.") == []


def test_fix_includes_what_a_second_fix_would_change():
    checker = build_checker(
        {
            "She go to the park and then play .": [(1, 2, "goes", 0.9), (7, 8, "plays", 0.5)],
            "She goes to the park and then play .": [(7, 8, "plays", 0.8)],
        }
    )
    assert (
        checker.fix("She go to the park and then play.") == "She goes to the park and then plays."
    )


def test_a_less_confident_edit_that_fix_reveals_is_shown():
    checker = build_checker(
        {
            "She go to the park and then play .": [(1, 2, "goes", 0.9)],
            "She goes to the park and then play .": [(7, 8, "plays", 0.5)],
        }
    )
    assert summarize(checker.check("She go to the park and then play.")) == [
        ("go", "goes", True),
        ("play", "plays", False),
    ]


def test_a_corrected_sentence_never_exits_early():
    checker = build_checker({"She go home .": [(1, 2, "goes", 0.9)]})
    tagger = checker.model.tagger
    tagger.config = replace(tagger.config, exit_thresholds=[0.1])
    checker.check("She go home.")
    assert tagger.exit_thresholds == {
        split_words("She go home ."): [pytest.approx(0.1, abs=0.05)],
        split_words("She goes home ."): [0],
    }


def test_a_split_sentence_is_rescored_in_parts():
    checker = build_checker(
        {
            "It rained , so we all stay home .": [(2, 4, ". So", 0.9)],
            "So we all stay home .": [(3, 4, "stayed", 0.9)],
        }
    )
    assert checker.fix("It rained, so we all stay home.") == "It rained. So we all stayed home."


TWO_EDITS = {
    "They walks to the big shop for a apples .": [(1, 2, "walk", 0.9), (7, 8, "", 0.9)],
    "They walks to the big shop for apples .": [(1, 2, "walk", 0.9)],
}


def test_quoted_text_is_shown_but_not_fixed_and_the_rest_is_rescored():
    checker = build_checker(TWO_EDITS)
    prose = read_prose("They walks to the big shop for a apples.", "plain")
    suggestions = checker.check_prose(replace(prose, quoted_spans=[(0, 10)])).suggestions
    assert summarize(suggestions) == [("walks", "walk", False), ("a ", "", True)]
    assert checker.sure(suggestions) == suggestions[1:]
    assert (
        split_words("They walks to the big shop for apples .")
        in checker.model.tagger.encoded_sentences
    )


def test_an_edit_is_withdrawn_if_markup_blocks_its_partner():
    checker = build_checker(
        {
            "We saw one of big dogs .": [(3, 4, "", 0.9), (5, 6, "dog", 0.9)],
            "We saw one of big dog .": [(5, 6, "dogs", 0.9)],
        }
    )
    assert checker.fix("We saw one of big dogs.") == "We saw one big dog."
    assert checker.check("We saw one *of* big dogs.", syntax="markdown") == []


class RandomScript(dict):
    """Draws the errors of a sentence when it is first looked up."""

    def __init__(self, data):
        self._data = data

    def __contains__(self, _sentence):
        return True

    def __missing__(self, sentence):
        error = st.tuples(
            st.integers(1, max(len(sentence) - 2, 1)),
            st.integers(0, 1),
            st.sampled_from(["", "the", "cats", "in the", "went", None]),
            st.sampled_from([0.3, 0.5, 0.7, 0.95]),
        )
        self[sentence] = [
            (start, start + length, replacement, probability)
            for start, length, replacement, probability in self._data.draw(
                st.lists(error, max_size=3)
            )
            if replacement is None or split_words(replacement) != sentence[start : start + length]
        ]
        return self[sentence]


@settings(max_examples=150)
@given(data=st.data())
def test_the_shown_and_the_applied_edits_each_yield_a_scored_text(data):
    text = "We saw some dogs near our old house by that river last week."
    checker = build_checker({})
    checker.model.tagger.script = RandomScript(data)
    shown = checker.check(text)
    for suggestions in (shown, checker.sure(shown)):
        corrected = get_words(tokenize(apply_suggestions(text, suggestions)))
        assert corrected in checker.model.tagger.encoded_sentences


@pytest.mark.parametrize(("probability", "expected_count"), [(0.3, 1), (0.9, 0)])
def test_an_edit_that_causes_a_nearby_error_is_withdrawn(probability, expected_count):
    script = {
        "We left early for going home .": [(3, 4, "to", 0.9)],
        "We left early to going home .": [(4, 5, None, probability)],
    }
    assert len(build_checker(script).check(GERUND)) == expected_count


def test_an_edit_discarded_by_recalibration_is_not_shown_with_the_manual_edits():
    script = {
        "She go to the park while he walk home .": [(1, 2, "goes", 0.9), (7, 8, "walks", 0.5)],
        "She goes to the park while he walk home .": [(1, 2, None, 0.9)],
    }
    checker = Checker(model=build_scripted_model(script, **{"still wrong": -1.0}))
    suggestions = checker.check("She go to the park while he walk home.")
    assert summarize(suggestions) == [("walk", "walks", False)]
