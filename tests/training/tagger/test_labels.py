import pytest
from helpers import split_words

from emendo.edits.edit import apply_edits
from emendo.models.tagger.tags import Action, Tag, convert_tag_to_edit
from emendo.training.pairs import SentencePair
from emendo.training.tagger.labels import Labeller


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("he walk", "he walked", [Tag(Action.INFLECT, "VBD"), Tag(Action.INFLECT, "VBN")]),
        ("he writed", "he wrote", [Tag(Action.SPELL)]),
        ("a success day", "a successful day", [Tag(Action.DERIVE)]),
        ("see every one", "see everyone", [Tag(Action.MERGE)]),
        ("we also can", "we can also", [Tag(Action.SWAP)]),
        ("in london", "in London", [Tag(Action.CAPITALIZE)]),
        ("on Paris", "in Paris", []),
    ],
)
def test_every_tag_that_makes_a_correction_is_found(lexicon, source, target, expected):
    labeller, pair = Labeller(lexicon), SentencePair(split_words(source), split_words(target))
    (edit,) = labeller.find_edits(pair)
    assert labeller.find_general_tags(pair.source, edit) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected_tag"),
    [
        ("we want going", "we want to go", Tag(Action.INFLECT, "to VB")),
        ("here for buying", "here to buy", Tag(Action.INFLECT_NEXT, "to VB")),
        ("is more cheap", "is cheaper", Tag(Action.INFLECT_NEXT, "JJR")),
        ("You 're dog", "Your dog", Tag(Action.REPLACE_PAIR, "your")),
        ("so its late", "so it 's late", Tag(Action.APOSTROPHE)),
        ("we dont know", "we don't know", Tag(Action.APOSTROPHE)),
        ("on it 's side", "on its side", Tag(Action.MERGE)),
        ("is importanter", "is more important", Tag(Action.SPELL)),
    ],
)
def test_a_correction_of_two_tokens_is_one_edit_with_one_tag(lexicon, source, target, expected_tag):
    labeller, pair = Labeller(lexicon), SentencePair(split_words(source), split_words(target))
    (edit,) = labeller.find_edits(pair)
    assert apply_edits(pair.source, [edit]) == pair.target
    assert expected_tag in labeller.find_tags(pair.source, edit)


def test_a_pair_is_not_joined_without_a_tag_for_it(lexicon):
    pair = SentencePair(split_words("here for buying"), split_words("here to buy"))
    assert len(Labeller(lexicon, available_tags=()).find_edits(pair)) == 2


@pytest.mark.parametrize(
    ("tag", "sentence"),
    [
        (Tag(Action.REPLACE_PAIR, "your"), "you are"),
        (Tag(Action.INFLECT_NEXT, "JJR"), "more"),
        (Tag(Action.INFLECT_NEXT, "JJR"), "more of"),
        (Tag(Action.APOSTROPHE), "cat"),
    ],
)
def test_a_tag_that_does_not_apply_gives_no_edit(lexicon, tag, sentence):
    assert convert_tag_to_edit(tag, split_words(sentence), 0, lexicon) is None
