import pytest
from scripted_tagger import build_scripted_model

from emendo import Checker

CODE_PARAGRAPH = "\n\nRun `make` first."


def check_word(word, replacement, suffix):
    script = {f"We use {word} here .": [(2, 3, replacement, 0.9)]}
    checker = Checker(model=build_scripted_model(script))
    (suggestion,) = checker.check(f"We use {word} here.{suffix}", syntax="markdown")
    return suggestion


@pytest.mark.parametrize(("word", "replacement"), [("semver", "server"), ("iff", "if")])
def test_fix_respells_an_unknown_word_only_in_a_document_without_code(word, replacement):
    assert check_word(word, replacement, "").auto_fix
    assert not check_word(word, replacement, CODE_PARAGRAPH).auto_fix


@pytest.mark.parametrize(
    ("word", "replacement"), [("teh", "the"), ("adresses", "addresses"), ("them", "it")]
)
def test_fix_applies_other_corrections_in_a_document_with_code(word, replacement):
    assert check_word(word, replacement, CODE_PARAGRAPH).auto_fix


@pytest.mark.parametrize(
    ("suffix", "options", "expected"),
    [("", {}, True), (CODE_PARAGRAPH, {}, False), (CODE_PARAGRAPH, {"fix_confidence": 0.6}, True)],
)
def test_a_document_with_code_has_a_higher_default_threshold_for_fix(suffix, options, expected):
    model = build_scripted_model({"We use them here .": [(2, 3, "it", 0.65)]})
    text = f"We use them here.{suffix}"
    (suggestion,) = Checker(model=model, **options).check(text, syntax="markdown")
    assert suggestion.auto_fix is expected
