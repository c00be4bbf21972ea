import pytest
from helpers import build_edit, split_words
from scripted_tagger import build_scripted_model

from emendo import Checker
from emendo.pipeline.proposers.articles import find_article_edits


def propose_edits(lexicon, text):
    return tuple(find_article_edits(split_words(text), lexicon))


@pytest.mark.parametrize(
    "phrase",
    [
        *(
            f"an {word}"
            for word in split_words("updated hour honest umbrella unimportant onerous Indian")
        ),
        *(f"an {word}" for word in split_words("8 80 11 18 18,000 11000 HTTP FBI API SSH XML EU")),
        *(f"a {word}" for word in split_words("user university unanimous European one house year")),
        *(f"a {word}" for word in split_words("1 110 180 7th USB UK PDF US")),
    ],
)
def test_the_article_follows_the_first_sound(lexicon, phrase):
    expected, word = split_words(phrase)
    other = "a" if expected == "an" else "an"
    assert propose_edits(lexicon, f"It is {other} {word} thing") == (build_edit(2, 3, expected),)
    assert propose_edits(lexicon, f"It is {phrase} thing") == ()


@pytest.mark.parametrize("article", ["a", "an"])
@pytest.mark.parametrize(
    "word",
    split_words("historic herb SQL FAQ NASA 1800s 0 x and is equals the mph mtime mRNA zzyzx ("),
)
def test_an_uncertain_sound_or_role_gets_no_edit(lexicon, article, word):
    assert propose_edits(lexicon, f"Take {article} {word} thing") == ()


def test_a_capital_is_an_article_only_at_the_start(lexicon):
    assert propose_edits(lexicon, "A error occurred") == (build_edit(0, 1, "An"),)
    assert propose_edits(lexicon, "Take vitamin A early") == ()


def test_the_default_pipeline_includes_the_rule():
    checker = Checker(model=build_scripted_model({}))
    assert checker.fix("We bought a 18 inch pipe.") == "We bought an 18 inch pipe."
