import pytest

from emendo.models.tagger.encoder import Encoder


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The pupils forgot there lunch boxes.", "The pupils forgot their lunch boxes."),
        ("My sister is taller then me.", "My sister is taller than me."),
        ("Please contract me if you have questions.", "Please contact me if you have questions."),
        ("The dog wagged it's tail.", "The dog wagged its tail."),
        ("I think your right about the budget.", "I think you're right about the budget."),
        ("This chair is comfortabler than mine.", "This chair is more comfortable than mine."),
    ],
)
def test_a_fluent_writers_error_is_fixed(checker, text, expected):
    assert checker.fix(text) == expected
    assert checker.check(expected) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He buyed two loaves.", "He bought two loaves."),
        ("He falled off the wall.", "He fell off the wall."),
        ("We taked about it for hours.", "We talked about it for hours."),
    ],
)
def test_a_regularized_verb_keeps_its_meaning_unless_the_context_shows_a_typo(
    checker, text, expected
):
    assert checker.fix(text) == expected


@pytest.mark.parametrize(
    ("text", "expected_masked"),
    [("The goverment raised taxes.", []), ("The cat sat on the mzt.", ["mzt"])],
)
def test_only_an_ambiguous_spelling_needs_a_masked_run(checker, monkeypatch, text, expected_masked):
    masked, encode_masked_token = [], Encoder.encode_masked_token

    def record_token(encoder, sentence, index):
        masked.append(sentence[index])
        return encode_masked_token(encoder, sentence, index)

    monkeypatch.setattr(Encoder, "encode_masked_token", record_token)
    checker.check(text)
    assert list(dict.fromkeys(masked)) == expected_masked
