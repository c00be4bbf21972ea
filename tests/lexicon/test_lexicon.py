import pytest

from emendo.lexicon.morphology import find_derivations
from emendo.lexicon.spelling import Speller, find_dictionary_corrections


@pytest.mark.parametrize(
    ("word", "form", "expected"),
    [
        ("went", "VBN", "gone"),
        ("child", "NNS", "children"),
        ("easy", "JJR", "easier"),
        ("cats", "NNS", None),
    ],
)
def test_words_are_inflected(lexicon, word, form, expected):
    assert lexicon.inflect_word(word, form) == expected


def test_only_words_can_be_unknown(lexicon):
    tokens = ["colour", "color", "London", "LONDON", "london", "beautifull", "IPv6", "3.5", "don't"]
    assert [token for token in tokens if lexicon.is_unknown(token)] == ["london", "beautifull"]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("writed", ["wrote", "written"]),
        ("informations", ["information"]),
        ("unpossible", ["impossible"]),
    ],
)
def test_invalid_inflections_and_derivations_are_corrected(lexicon, word, expected):
    assert find_dictionary_corrections(lexicon, word) == expected


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("studyed", "studied"),
        ("enuf", "enough"),
        ("alot", "a lot"),
        ("hte", "the"),
        ("thats", "that 's"),
    ],
)
def test_spelling_candidates_include_the_intended_word(lexicon, word, expected):
    assert expected in Speller(lexicon).find_candidates(word)


@pytest.mark.parametrize(
    "pair", ["jewellery jewelry", "organise organize", "centred centered", "licence license"]
)
def test_british_spellings_have_their_american_counterparts(lexicon, pair):
    british, american = pair.split()
    assert (lexicon.get_entry(british).dialect, lexicon.get_entry(british).counterpart) == (
        "GB",
        american,
    )


def test_derivations_exclude_inflections(lexicon):
    assert {"successful", "successes"} & set(find_derivations(lexicon, "success")) == {"successful"}


def test_a_suffix_is_not_split_from_its_stem(lexicon):
    candidates = Speller(lexicon).find_candidates("carefulest")
    assert ("most careful" in candidates, "careful est" in candidates) == (True, False)
