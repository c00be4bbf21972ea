from itertools import combinations

import pytest
from helpers import build_edit, split_words
from hypothesis import given, settings
from hypothesis import strategies as st

from emendo.edits.capitalization import correct_capitalization
from emendo.edits.combinations import MAX_CANDIDATES, combine_edits
from emendo.edits.composition import compose_edits
from emendo.edits.edit import apply_edits
from emendo.edits.extraction import extract_edits
from emendo.edits.labels import compute_token_labels
from emendo.edits.tokenized import apply_tokenized_edits
from emendo.text.pretokenized import retokenize_line

sentences = st.lists(
    st.sampled_from(split_words("a the cat cats go goes , . The is")), max_size=8
).map(tuple)


@pytest.mark.parametrize(
    ("first", "second", "conflict"),
    [
        (build_edit(0, 2, "a"), build_edit(1, 3, "b"), True),
        (build_edit(1, 1, "a"), build_edit(1, 1, "b"), True),
        (build_edit(0, 2, "a"), build_edit(1, 1, "b"), True),
        (build_edit(0, 1, "a"), build_edit(1, 2, "b"), False),
        (build_edit(1, 1, "a"), build_edit(1, 2, "b"), False),
        (build_edit(1, 1, "a"), build_edit(1, 1, "a"), False),
    ],
)
def test_overlapping_edits_and_different_insertions_at_one_index_conflict(first, second, conflict):
    assert (first.conflicts_with(second), second.conflicts_with(first)) == (conflict, conflict)


@given(sentences, sentences)
def test_extracted_edits_are_compatible_and_give_the_target(source, target):
    edits = extract_edits(source, target)
    assert apply_edits(source, edits) == target
    assert not any(a.conflicts_with(b) for a, b in combinations(edits, 2))


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("it is more easy", "it is easier", [build_edit(2, 4, "easier")]),
        ("He has a apple", "He had an apple", [build_edit(1, 2, "had"), build_edit(2, 3, "an")]),
        ("I ran , he walked", "I ran . He walked", [build_edit(2, 4, ". He")]),
        ("you also can go", "you can also go", [build_edit(1, 3, "can also")]),
        ("ask when is the test", "ask when the test is", [build_edit(2, 5, "the test is")]),
        (
            "we recieved alot",
            "we received a lot",
            [build_edit(1, 2, "received"), build_edit(2, 3, "a lot")],
        ),
    ],
)
def test_dependent_atomic_edits_are_merged(source, target, expected):
    assert list(extract_edits(split_words(source), split_words(target))) == expected


@settings(max_examples=500)
@given(sentences, sentences, sentences)
def test_composed_edits_apply_both_corrections(first, second, third):
    edits = compose_edits(first, extract_edits(first, second), extract_edits(second, third))
    assert apply_edits(first, edits) == third
    assert list(edits) == sorted(edits)
    assert not any(a.conflicts_with(b) or a == b for a, b in combinations(edits, 2))


def test_overlapping_composed_edits_have_the_minimum_confidence():
    (merged,) = compose_edits(
        split_words("he recieve it"),
        [build_edit(1, 2, "receive", 0.9)],
        [build_edit(1, 2, "receives", 0.6)],
    )
    assert (merged, merged.confidence) == (build_edit(1, 2, "receives"), 0.6)


def test_edits_that_cancel_are_dropped():
    assert compose_edits(split_words("a b"), [build_edit(1, 1, ",")], [build_edit(1, 2, "")]) == ()


def test_one_edit_and_two_alternatives_give_six_candidates():
    sentence = split_words("In first , we need more luggage .")
    edits = [
        build_edit(0, 1, "At"),
        build_edit(6, 7, "bags"),
        build_edit(6, 7, "space"),
        build_edit(0, 1, "At"),
    ]
    candidates = [
        " ".join(apply_edits(sentence, hypothesis.edits))
        for hypothesis in combine_edits(sentence, edits, threshold=0.5)
    ]
    assert sorted(candidates) == sorted(
        f"{start} first , we need more {noun} ."
        for start in ("In", "At")
        for noun in ("luggage", "bags", "space")
    )


def test_different_edits_with_one_result_give_one_candidate():
    candidates = combine_edits(
        split_words("the the cat"), [build_edit(0, 1, ""), build_edit(1, 2, "")], threshold=0.5
    )
    assert sorted(len(hypothesis.edits) for hypothesis in candidates) == [0, 1, 2]


def test_forty_edits_are_searched_with_a_beam_that_finds_the_best():
    edits = [
        build_edit(index, index + 1, f"w{index}", 0.9 if index % 2 else 0.2) for index in range(40)
    ]
    candidates = combine_edits(split_words("x " * 40), edits, threshold=0.5)
    assert (len(candidates), list(candidates[0].edits)) == (MAX_CANDIDATES, edits[1::2])


def test_an_insertion_labels_the_next_token_or_else_the_last():
    assert compute_token_labels(4, [build_edit(1, 1, "a"), build_edit(4, 4, ".")]) == [
        False,
        True,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("sentence", "edit", "expected"),
    [
        ("The people agree", build_edit(0, 1, ""), "People agree"),
        ("I ran , he walked", build_edit(2, 3, "."), "I ran . He walked"),
        ("I ran . But he sat", build_edit(2, 3, ","), "I ran , but he sat"),
        ("I ran . Anna sat", build_edit(2, 3, ";"), "I ran ; Anna sat"),
        ("The iPhone rang", build_edit(0, 1, ""), "iPhone rang"),
    ],
)
def test_capitalization_follows_the_start_of_the_sentence(sentence, edit, expected):
    assert apply_edits(
        split_words(sentence), correct_capitalization(split_words(sentence), [edit])
    ) == split_words(expected)


def test_tokenised_output_keeps_the_convention_of_its_input():
    line = "He do n't like well-know `` films"
    edits = [build_edit(1, 2, "doesn't"), build_edit(5, 6, "known"), build_edit(8, 8, ".")]
    assert (
        apply_tokenized_edits(line, retokenize_line(line), edits)
        == "He does n't like well-known `` films ."
    )
