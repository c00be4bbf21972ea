import bz2
import random
from itertools import chain

import pytest
from helpers import PARALLEL_CORPUS, split_words

from emendo.models.tagger.tags import Action, Tag
from emendo.runtime.errors import InputError
from emendo.training.pairs import SentencePair, read_pairs
from emendo.training.synthetic.confusable import generate_confusion_pairs
from emendo.training.synthetic.fluent import (
    add_contractions,
    build_fluent_errors,
    read_misspellings,
)
from emendo.training.synthetic.generator import ErrorGenerator, Profile
from emendo.training.synthetic.learner_errors import LearnerErrorRules, join_adjacent_sentences
from emendo.training.synthetic.phrase_errors import PhraseErrors
from emendo.training.synthetic.reverse_tags import apply_reverse_tags
from emendo.training.synthetic.rule_errors import RuleErrors
from emendo.training.synthetic.word_class_errors import WordClassErrors


def test_phrase_errors_follow_the_corpus_and_the_rate(lexicon):
    errors, rng = PhraseErrors(read_pairs(PARALLEL_CORPUS), lexicon), random.Random(0)
    clean = split_words("It depends on us .")
    usual, rare = (
        [errors.corrupt_sentence(clean, rng, rate=rate) for _ in range(500)] for rate in (1, 0.1)
    )
    assert usual.count(split_words("It depends of us .")) > 100
    assert rare.count(clean) > 450


@pytest.mark.parametrize(
    ("source", "target", "clean", "expected"),
    [
        ("They enjoyed to eat", "They enjoyed eating", "We avoided making", "We avoided to make"),
        ("The children are here", "Children are here", "Cats are here", "The cats are here"),
        ("in big city", "in a big city", "in a tiny village", "in tiny village"),
    ],
)
def test_an_error_generalizes_to_other_words_of_its_class(lexicon, source, target, clean, expected):
    errors = WordClassErrors([SentencePair(split_words(source), split_words(target))] * 10, lexicon)
    assert errors.corrupt_sentence(split_words(clean), random.Random(0), rate=2) == split_words(
        expected
    )


def test_each_profile_has_its_own_error_rate_and_a_correct_target(lexicon):
    generator, rng = ErrorGenerator(read_pairs(PARALLEL_CORPUS), lexicon, {}), random.Random(0)
    sentence = split_words("The children have lost their books on the train .")
    error_counts = {}
    for profile in Profile:
        pairs = [generator.generate_pair(sentence, profile, rng) for _ in range(300)]
        assert {pair.target for pair in pairs} == {sentence}
        error_counts[profile] = sum(pair.source != sentence for pair in pairs)
    assert 0 < error_counts[Profile.NATIVE] < error_counts[Profile.FLUENT]
    assert 0 < error_counts[Profile.LIGHT] < error_counts[Profile.LEARNER]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("It is bigger than ours .", "It is bigger then ours ."),
        ("We could have won .", "We could of won ."),
        ("They receive it .", "They rezeeve it ."),
    ],
)
def test_fluent_errors_include_confusions_and_listed_misspellings(lexicon, target, expected):
    errors, rng = build_fluent_errors(lexicon, {"receive": ["rezeeve"]}), random.Random(0)
    assert split_words(expected) in {
        errors.corrupt_sentence(split_words(target), rng, rate=1) for _ in range(1000)
    }


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("It rained . We left .", "It rained , we left ."),
        ("She has always won .", "She always has won ."),
        ("It harms your health .", "It harms your healthy ."),
        ("I agree with you .", "I am agree with you ."),
        ("This village is small .", "This village it is small ."),
    ],
)
def test_learner_rules_generate_errors_without_a_corpus(lexicon, target, expected):
    errors, rng = RuleErrors(LearnerErrorRules(lexicon).list_corruptions), random.Random(0)
    assert split_words(expected) in {
        errors.corrupt_sentence(split_words(target), rng, rate=3) for _ in range(2000)
    }


def test_joining_sentences_keeps_every_token_in_order():
    sentences = [split_words("It rained ."), split_words("We left .")] * 100
    joined = join_adjacent_sentences(sentences, random.Random(0))
    assert 150 < len(joined) < 190
    assert list(chain(*joined)) == list(chain(*sentences))


def test_a_corpus_without_full_stops_does_not_remove_more_of_them(lexicon):
    pairs = [SentencePair(split_words("We like tea"), split_words("We like tea ."))] * 200
    generator, rng = ErrorGenerator(pairs, lexicon, {}), random.Random(0)
    generated = [
        generator.generate_pair(pairs[0].target, Profile.LEARNER, rng) for _ in range(1000)
    ]
    assert sum(pair.source[-1] != "." for pair in generated) < 50


def test_only_non_words_with_a_known_correction_are_misspellings(lexicon, tmp_path):
    path = tmp_path / "misspellings.txt.bz2"
    path.write_bytes(bz2.compress(b"Recieve->Receive\r\nform->from\r\nqqz->qqzz\r\n"))
    assert read_misspellings([path], lexicon) == {"receive": ["recieve"]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("list.txt", b"recieve\treceive\n", "expected lines of the form misspelling->correction"),
        ("list.bz2", bz2.compress(b"recieve->receive")[:-4], "not a whole bzip2 file"),
    ],
)
def test_a_malformed_misspellings_file_is_refused(lexicon, tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_misspellings([tmp_path / name], lexicon)


def test_only_a_subject_pronoun_is_contracted():
    sentence = split_words("It is clear that the cause of it is not known .")
    expected = split_words("It 's clear that the cause of it isn't known .")
    assert add_contractions(sentence, random.Random(0), 1) == expected


def test_reverse_tags_are_applied_with_the_initial_capital_kept(lexicon):
    tags = [
        (None, Tag(Action.INSERT, "the")),
        (Tag(Action.INFLECT, "VBZ"), None),
        *[(None, None)] * 2,
    ]
    source = apply_reverse_tags(split_words("People agree ."), tags, lexicon, random.Random(0))
    assert source == split_words("The people agrees .")


def test_a_confusable_word_is_selected_up_to_its_quota_both_wrong_and_correct(lexicon):
    confusable, other = split_words("Whose zebra ?"), split_words("Zebras !")
    pairs = list(
        generate_confusion_pairs(
            [confusable, other] * 500, lexicon, random.Random(0), quota_factor=10
        )
    )
    assert 20 <= len(pairs) <= 30
    assert {pair.target for pair in pairs} == {confusable}
    assert {pair.source for pair in pairs} >= {confusable, split_words("Who 's zebra ?")}
