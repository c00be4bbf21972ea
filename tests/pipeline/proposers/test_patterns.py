import pytest
from scripted_tagger import build_scripted_model

from emendo import Checker, apply_suggestions


@pytest.fixture(scope="module")
def checker():
    return Checker(model=build_scripted_model({}), min_confidence=0.4)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("They might of missed it.", "They might have missed it."),
        ("It would never of been built.", "It would never have been built."),
        ("She has already took the bus.", "She has already taken the bus."),
        ("We painted the kitchen kitchen today.", "We painted the kitchen today."),
        ("We painted our our kitchen.", "We painted our kitchen."),
        ("The enviromental team met.", "The environmental team met."),
        ("Finally,we left.", "Finally, we left."),
        ("Finally,We left.", "Finally, We left."),
        ("We went home.So,we slept.", "We went home. So, we slept."),
    ],
)
def test_a_pattern_is_corrected_without_the_tagger(checker, source, expected):
    assert apply_suggestions(source, checker.check(source)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "We could of course leave.",
        "They feared the might of united tribes.",
        "All that I have came from her.",
        "It was a sweet sweet song.",
        "We gave her her coat.",
        "The allocator is reentrant and the stream is seekable.",
        "We import Foo,Bar here.",
    ],
)
def test_a_pattern_with_a_correct_reading_is_left_alone(checker, text):
    assert checker.check(text) == []


@pytest.mark.parametrize(("probability", "expected"), [(0.45, 0.725), (0.3, 0.65)])
def test_a_pattern_that_the_tagger_agrees_with_is_more_confident(probability, expected):
    model = build_scripted_model({"She has took it .": [(2, 3, "taken", probability)]})
    (suggestion,) = Checker(model=model, min_confidence=0.4).check("She has took it.")
    assert suggestion.confidence == expected


def test_fix_removes_a_repeated_noun_but_leaves_a_possible_technical_term(checker):
    assert checker.fix("The perceptron model model is old.") == "The perceptron model is old."
