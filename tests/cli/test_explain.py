import re

from emendo.error_types.explainer.catalog import load_rules


def test_a_rule_id_prints_its_summary_and_example(run_emendo):
    result = run_emendo("explain", "space-after-punctuation")
    assert (result.exit_code, result.stdout) == (
        0,
        "space-after-punctuation: Space after punctuation [ORTH]\n"
        "    A space follows a comma, full stop, question mark or exclamation mark.\n"
        "    Before: If it rains,we will stay.\n"
        "    After:  If it rains, we will stay.\n",
    )


def test_an_error_type_prints_each_of_its_rules(run_emendo):
    rule_ids = re.findall(r"^(\S+):", run_emendo("explain", "R:WO").stdout, re.MULTILINE)
    assert rule_ids == [
        "indirect-question-order",
        "adverb-position",
        "adjective-position",
        "other-word-order",
    ]


def test_no_argument_lists_every_rule_id(run_emendo):
    lines = run_emendo("explain").stdout.splitlines()
    assert [line.split()[0] for line in lines] == list(load_rules())


def test_an_unknown_name_exits_with_2_and_suggests_a_similar_id(run_emendo):
    assert run_emendo("explain", "comma-splices") == (
        2,
        b"",
        "emendo: 'comma-splices' is not a rule id or an error type; did you mean 'comma-splice'?\n",
    )
