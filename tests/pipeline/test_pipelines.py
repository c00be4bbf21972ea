import pytest
from helpers import build_edit, split_words

from emendo import Checker
from emendo.edits.hypothesis import NBest
from emendo.models.directory import create_model_directory
from emendo.pipeline.builder import build_pipeline
from emendo.pipeline.expressions import parse_expression
from emendo.pipeline.model import Model, open_model
from emendo.runtime.errors import InputError, ModelError


@pytest.fixture
def model(tmp_path):
    create_model_directory(tmp_path)
    (tmp_path / "rules.txt").write_text("um ->\nreceive it -> got it\n")
    return Model(tmp_path)


def test_plus_binds_tighter_than_the_arrow():
    assert parse_expression("rules:c+smt:10 > lm") == [
        [("rules", "c"), ("smt", "10")],
        [("lm", "")],
    ]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("rules >", "a stage is missing"),
        ("magic", "unknown stage 'magic'"),
        ("smt:0", "smt takes :c or a number"),
        ("rules + lm", "lm is not a proposer"),
        ("tagger:raw + lexicon", "cannot pool tagger:raw"),
        ("tagger > verify > lexicon", "verify must be the last stage"),
        ("lm:c", "lm has no option :c"),
    ],
)
def test_an_invalid_expression_is_rejected(expression, message):
    with pytest.raises(InputError, match=message):
        build_pipeline(expression, open_model())


def test_a_missing_component_is_reported_with_the_command_that_builds_it():
    with pytest.raises(
        ModelError, match=r"has no rules\. Build it with: emendo train rules --train"
    ):
        Checker(pipeline="felice2014")


def test_chained_edits_refer_to_the_original_sentence(model):
    (result,) = build_pipeline("rules > lexicon > rules", model)(
        [NBest(split_words("um we recieve it"))]
    )
    assert result.best.edits == (build_edit(0, 1, ""), build_edit(2, 3, "got"))


def test_pooled_candidates_include_the_original(model):
    (result,) = build_pipeline("rules:c + lexicon:c", model)(
        [NBest(split_words("um so beautifull"))]
    )
    sentences = {" ".join(result.get_corrected(hypothesis)) for hypothesis in result.hypotheses}
    assert {"um so beautifull", "so beautifull", "um so beautiful", "so beautiful"} <= sentences


def test_an_edit_of_two_pooled_proposers_is_more_confident_than_either(model):
    (model.directory / "rules.txt").write_text("beautifull -> beautiful\t3\t4\n")
    rules, lexicon, pooled = (
        build_pipeline(expression, model)([NBest(split_words("so beautifull"))])[0].best.edits[0]
        for expression in ("rules", "lexicon", "rules + lexicon")
    )
    assert pooled == build_edit(1, 2, "beautiful")
    assert max(rules.confidence, lexicon.confidence) < pooled.confidence
    assert 1 - pooled.confidence == pytest.approx((1 - rules.confidence) * (1 - lexicon.confidence))
