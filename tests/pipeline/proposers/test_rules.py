import pytest
from helpers import PARALLEL_CORPUS, build_edit, create_file, split_words

from emendo.edits.edit import apply_edits
from emendo.pipeline.proposers.protected_tokens import is_edit_allowed
from emendo.pipeline.proposers.rules import Rule, RuleProposer, read_rules, write_rules
from emendo.runtime.errors import ModelError
from emendo.training.pairs import SentencePair
from emendo.training.rules import mine_rules


def build_corpus(corrected_count, unchanged_count):
    corrected_pairs = [
        SentencePair(
            split_words(f"w{index} depends of x{index}"),
            split_words(f"w{index} depends on x{index}"),
        )
        for index in range(corrected_count)
    ]
    others = ["it depends of course"] * unchanged_count + ["a cup of tea"] * 9
    return corrected_pairs + [SentencePair(split_words(text), split_words(text)) for text in others]


@pytest.mark.parametrize(
    ("corrected_count", "unchanged_count", "is_rule"),
    [(5, 0, True), (4, 0, False), (9, 1, True), (8, 1, False)],
)
def test_a_rule_needs_five_corrections_in_nine_of_ten_occurrences(
    corrected_count, unchanged_count, is_rule
):
    rule = Rule(
        split_words("depends of"),
        split_words("depends on"),
        corrected_count,
        corrected_count + unchanged_count,
    )
    assert mine_rules(build_corpus(corrected_count, unchanged_count)) == [rule] * is_rule


def test_rules_are_read_as_they_were_written(tmp_path):
    rules = [
        Rule(split_words("<s> However we"), split_words("<s> However , we"), 9, 10),
        Rule(("um",), (), 5, 5),
    ]
    write_rules(tmp_path / "rules.txt", rules)
    assert read_rules(tmp_path / "rules.txt") == rules


def test_rules_typed_by_a_person_apply_with_the_dictionary_rules(working_directory, lexicon):
    rules = read_rules(
        create_file(
            "rules.txt", "\ufeff# Mine\r\nmore better->better\r\n\r\nhe don’t -> he doesn't"
        )
    )
    sentence = split_words("More better , he don't know who writed it .")
    (proposal,) = RuleProposer(rules, lexicon).propose_edits([sentence], 1)
    assert apply_edits(sentence, proposal.hypotheses[0].edits) == split_words(
        "Better , he doesn't know who wrote it ."
    )


def test_a_malformed_rule_is_named(working_directory):
    with pytest.raises(ModelError, match=r"^rules\.txt:2: expected a rule"):
        read_rules(create_file("rules.txt", "a -> b\nno arrow\n"))


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("Nakashima", "Natasha", False),
        ("Marya", "Mary", False),
        ("USB", "US", False),
        ("IPv6", "", False),
        ("load_config", "load", False),
        ("PyTorch", "torch", False),
        ("colour", "color", False),
        ("Septenber", "September", True),
        ("recieve", "receive", True),
        ("reoffend", "recommend", False),
        ("underexplored", "under explored", False),
        ("underpressure", "under pressure", True),
        ("multitenant", "multi tenant", False),
        ("coleague", "colleague", True),
        ("overthere", "over there", True),
    ],
)
def test_names_and_technical_words_are_protected(lexicon, old, new, allowed):
    assert is_edit_allowed(("see", old), build_edit(1, 2, new), lexicon) is allowed


def test_training_again_keeps_the_rules_that_a_person_may_have_edited(run_emendo):
    user_file = create_file("m/rules.txt", "um ->\n")
    assert (
        "rules.old1.txt"
        in run_emendo("train", "rules", "--train", PARALLEL_CORPUS, "--out", "m").stdout
    )
    assert user_file.with_name("rules.old1.txt").read_text() == "um ->\n"


def test_training_does_not_overwrite_an_unrelated_directory(run_emendo):
    user_file = create_file("lm/notes.txt", "mine")
    result = run_emendo("train", "lm", "--text", user_file, "--out", ".")
    assert (result.exit_code, user_file.read_text()) == (2, "mine")


def test_a_clitic_is_not_repeated(lexicon):
    edit = build_edit(0, 1, "Let 's")
    assert not is_edit_allowed(("Let", "'s", "go"), edit, lexicon)
    assert is_edit_allowed(("Lets", "go"), edit, lexicon)
