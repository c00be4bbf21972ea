from helpers import PARALLEL_CORPUS, create_file, split_words

from emendo.pipeline.proposers.smt.system import SmtSystem
from emendo.training.pairs import SentencePair
from emendo.training.smt.phrases import PhraseCounts, find_consistent_spans


def test_phrases_are_the_spans_consistent_with_the_alignment():
    # "a b" -> "a the b": the new word may join either neighbour.
    assert sorted(find_consistent_spans(2, 3, [(0, 0), (1, 2)], [7, 7])) == [
        (0, 1, 0, 1), (0, 1, 0, 2), (0, 2, 0, 3), (1, 2, 1, 3), (1, 2, 2, 3),
    ]  # fmt: skip


def test_the_table_is_in_moses_format_with_corrections_counted_twice(tmp_path):
    counts = PhraseCounts(reordering=False)
    counts.add_corpus(
        [SentencePair(("go",), ("goes",)), SentencePair(("go",), ("go",))],
        [[(0, 0)]] * 2,
        boosted_count=2,
    )
    counts.write_tables(tmp_path)
    assert (tmp_path / "phrase-table").read_text() == (
        "go ||| go ||| 1 1 0.33333 0.5 ||| 0-0 ||| 1 3 1\n"
        "go ||| goes ||| 1 1 0.66667 0.5 ||| 0-0 ||| 2 3 2\n"
    )


def test_the_reordering_model_trains_and_its_features_are_in_the_nbest_list(
    run_emendo, working_directory
):
    run_emendo("train", "smt", "--train", PARALLEL_CORPUS, "--reordering", "--out", "m")
    arguments = "--tokenized", "--model", "m", "--pipeline", "smt", "--nbest", 3
    first, *others = run_emendo(
        "fix", create_file("a", "It depends of the bus ."), *arguments
    ).stdout.splitlines()
    assert (first.split(" ||| ")[1], "previous_swap= 0" in first, len(others)) == (
        "It depends on the bus .",
        True,
        2,
    )
    assert (
        SmtSystem(working_directory / "m/smt")
        .propose_edits([split_words("Zebras yodel")], 1)[0]
        .edits
        == ()
    )
