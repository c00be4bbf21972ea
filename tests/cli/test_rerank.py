import json
from pathlib import Path

from helpers import create_file, requires_errant

SOURCE = "She go to school .\nIt is fine .\nI ca n't saw it .\n"
NBEST = """\
0 ||| She go to school . ||| lm: -1 ||| 9000
0 ||| She goes to school . ||| lm: -2 ||| -9000
2 ||| I ca n&apos;t saw it . ||| lm: -1 ||| -1
2 ||| I ca n&apos;t see it . ||| lm: -1 ||| -2
"""


def test_rerank_chooses_by_the_detector_and_keeps_a_source_with_no_hypotheses(run_emendo):
    result = run_emendo(
        "rerank", create_file("nbest", NBEST), "--source", create_file("source", SOURCE)
    )
    assert result.stdout == "She goes to school .\nIt is fine .\nI ca n't see it .\n"


def test_weighting_only_the_rank_keeps_the_first_hypotheses(run_emendo):
    result = run_emendo(
        "rerank",
        create_file("nbest", NBEST),
        "--source",
        create_file("source", SOURCE),
        "--weights",
        0,
        0,
        0,
        1,
    )
    assert result.stdout == SOURCE


def test_weights_can_be_tuned_for_another_systems_lists(run_emendo):
    # The detector prefers the second hypothesis, and this annotator the first.
    create_file("dev.m2", "S She go to school .\n")
    create_file(
        "nbest", "0 ||| She go to school . ||| ||| 0\n0 ||| She goes to school . ||| ||| 0\n"
    )
    arguments = "rerank", "nbest", "--source", create_file("source", "She go to school .")
    run_emendo("train", "rerank", "--dev", "dev.m2", "--nbest", "nbest", "--out", "m")
    assert run_emendo(*arguments).stdout == "She goes to school .\n"
    assert run_emendo(*arguments, "--model", "m").stdout == "She go to school .\n"


def test_learned_weights_find_the_one_good_system_that_a_majority_vote_rejects(run_emendo):
    source, target = "I saw two cat .\n" * 30, "I saw two cats .\n" * 30
    outputs = [
        create_file("a", source),
        create_file("b", target),
        create_file("c", source.replace("saw", "seen")),
    ]
    create_file(
        "dev.m2", run_emendo("data", "to-m2", create_file("source", source), "b").stdout_bytes
    )
    assert run_emendo("combine", "--source", "source", *outputs).stdout == source
    trained = run_emendo("train", "combine", *outputs, "--dev", "dev.m2", "--out", "m")
    assert trained.stdout == "m: M² F0.5 is 100.00 under cross-validation, and 0.00 by vote.\n"
    assert run_emendo("combine", "--source", "source", *outputs, "--model", "m").stdout == target
    assert (
        "expected 3 HYP files, got 2"
        in run_emendo("combine", "--source", "source", "a", "b", "--model", "m").stderr
    )


@requires_errant
def test_a_combination_can_be_tuned_for_errant(run_emendo):
    # M² joins the second sentence's two changes into the annotator's one edit. ERRANT does not.
    gold = """\
S I saw two cat .
A 3 4|||R:NOUN:NUM|||cats|||REQUIRED|||-NONE-|||0

S He have two dog .
A 1 4|||R:OTHER|||has two dogs|||REQUIRED|||-NONE-|||0

"""
    output = create_file("a", "I saw two cats .\nHe has two dogs .\n" * 15)
    arguments = "train", "combine", output, output, "--dev", create_file("dev.m2", gold * 15)
    assert run_emendo(*arguments, "--out", "m").stdout.endswith("and 100.00 by vote.\n")
    trained = run_emendo(*arguments, "--out", "n", "--metric", "errant").stdout
    assert trained.startswith("n: ERRANT F0.5 is ")
    assert trained.endswith("and 35.71 by vote.\n")


def test_combination_weights_in_model_format_1_are_applied(run_emendo):
    Path("m").mkdir()
    create_file("m/model.json", '{"format": 1}')
    source = create_file("source", "I saw two cat .\nI saw two cats .\n")
    output = create_file("a", "I saw two cats .\nI saw two cat .\n")
    for weights in ({"bias": -1, "detected": 3}, {"gain": 1}):
        create_file(
            "m/combination.json", json.dumps({"systems": 2, "threshold": 0.5, "weights": weights})
        )
        result = run_emendo("combine", "--source", source, output, source, "--model", "m")
        assert result.stdout == "I saw two cats .\n" * 2
