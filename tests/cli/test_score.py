import json

import pytest
from helpers import create_file, requires_errant

GOLD = """\
S She go to school .
A 1 2|||SVA|||goes|||REQUIRED|||-NONE-|||0

S I saw two cat in garden .
A 3 4|||Nn|||cats|||REQUIRED|||-NONE-|||0
A 5 5|||ArtOrDet|||the|||REQUIRED|||-NONE-|||0

"""
SOURCE = "She go to school .\nI saw two cat in garden .\n"
OUTPUT = "She goes at school .\nI saw two cats in garden .\n"


@pytest.fixture
def run_score(run_emendo):
    for name, content in (("gold.m2", GOLD), ("source", SOURCE), ("hyp", OUTPUT)):
        create_file(name, content)
    return lambda *arguments: json.loads(run_emendo("score", *arguments, "--json").stdout)


def get_counts(result):
    return result["correct"], result["missed"], result["unnecessary"]


def test_m2_gives_scores_counts_and_a_signature(run_score):
    expected_score = pytest.approx(200 / 3)
    assert run_score("m2", "hyp", "--gold", "gold.m2") == {
        **{
            "precision": expected_score,
            "recall": expected_score,
            "f": expected_score,
            "correct": 2,
            "missed": 1,
            "unnecessary": 1,
        },
        "signature": "m2|beta:0.5|max_unchanged_words:2|refs:1|version:1",
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], {"ArtOrDet": (0, 1, 0), "Nn": (1, 0, 0), "Prep": (0, 0, 1), "SVA": (1, 0, 0)}),
        (
            ["--scheme", "errant"],
            {
                "M:DET": (0, 1, 0),
                "R:NOUN:NUM": (1, 0, 0),
                "R:PREP": (0, 0, 1),
                "R:VERB:SVA": (1, 0, 0),
            },
        ),
    ],
)
def test_by_type_classifies_edits_that_have_no_gold_type(run_score, options, expected):
    table = run_score("m2", "hyp", "--gold", "gold.m2", "--by-type", *options)["by_type"]
    assert {name: get_counts(row) for name, row in table.items()} == expected


def test_against_gives_the_difference_and_both_tests(run_score, run_emendo):
    baseline = run_score("m2", "hyp", "--gold", "gold.m2", "--against", "source")["against"]
    assert (baseline["f"], baseline["difference"]) == (0, pytest.approx(200 / 3))
    text = run_emendo("score", "m2", "hyp", "--gold", "gold.m2", "--against", "source").stdout
    assert "Against source (0.00): +66.67, 95% interval +55.56 to +83.33" in text


def test_a_bom_and_crlf_do_not_change_the_score(run_score):
    for name, content in (("gold2.m2", GOLD), ("hyp2", OUTPUT)):
        create_file(name, content.strip().replace("\n", "\r\n").encode("utf-8-sig"))
    assert run_score("m2", "hyp2", "--gold", "gold2.m2") == run_score(
        "m2", "hyp", "--gold", "gold.m2"
    )


def test_an_empty_line_deletes_its_sentence(run_score):
    assert get_counts(
        run_score(
            "m2", create_file("hyp", "\nI saw two cats in the garden .\n"), "--gold", "gold.m2"
        )
    ) == (2, 1, 1)


def test_several_gold_files_are_several_annotators(run_score):
    create_file("other.m2", GOLD.replace("A 5 5|||ArtOrDet|||the|||REQUIRED|||-NONE-|||0\n", ""))
    assert get_counts(run_score("m2", "hyp", "--gold", "gold.m2", "other.m2")) == (2, 0, 1)


def test_gleu_takes_references_or_m2(run_score):
    create_file("ref", "She goes to school .\nI saw two cats in the garden .\n")
    assert run_score("gleu", "ref", "--gold", "ref", "ref", "--source", "source")["gleu"] == 100
    assert run_score("gleu", "hyp", "--gold", "gold.m2") == run_score(
        "gleu", "hyp", "--gold", "ref", "--source", "source"
    )


def test_the_output_of_detect_can_be_scored(run_score, run_emendo):
    create_file("predictions.tsv", run_emendo("detect", "source", "--tokenized").stdout_bytes)
    assert get_counts(run_score("detection", "predictions.tsv", "--gold", "gold.m2")) == (3, 0, 0)


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        (["m2", "bad"], "One line .", "bad:2: this file has 1 lines, but gold.m2 has 2 sentences"),
        (["m2", "hyp", "--source", "bad"], OUTPUT, "bad:1: this is not sentence 1 of gold.m2"),
        (["detection", "bad"], "She\tc\n", "bad:1: this is not sentence 1 of gold.m2"),
        (
            ["detection", "bad"],
            "She\tc\ngo\tx\n",
            "bad:2: expected a token, then c, i or a probability",
        ),
    ],
)
def test_mismatched_files_are_refused(run_score, run_emendo, arguments, content, message):
    create_file("bad", content)
    assert run_emendo("score", *arguments, "--gold", "gold.m2") == (2, b"", f"emendo: {message}\n")


def test_misaligned_lines_are_refused(run_emendo):
    lines = [f"{letter * 9} {letter * 7}" for letter in "abcdefghi"]
    create_file("gold.m2", "".join(f"S {line}\n\n" for line in lines))
    create_file("hyp", "\n".join([lines[0], *lines[2:], "z"]))
    assert run_emendo("score", "m2", "hyp", "--gold", "gold.m2").stderr.startswith(
        "emendo: hyp:2: from here on"
    )


@requires_errant
def test_errant_scores_against_the_given_edits(run_score):
    result = run_score("errant", "hyp", "--gold", "gold.m2", "--by-type")
    assert (get_counts(result), get_counts(result["by_type"]["R:PREP"])) == ((2, 1, 1), (0, 0, 1))


def test_errant_without_its_spacy_model_prints_the_install_command(
    run_score, run_emendo, monkeypatch
):
    import spacy

    from emendo.metrics import errant

    errant._load_annotator.cache_clear()
    monkeypatch.setattr(spacy.util, "is_package", lambda _: False)
    assert (
        "python -m spacy download en_core_web_sm"
        in run_emendo("score", "errant", "hyp", "--gold", "gold.m2").stderr
    )
