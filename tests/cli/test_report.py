import csv
import io
import os
from pathlib import Path

import docx
import pytest
from helpers import create_file
from lxml import html

from emendo.documents.syntaxes.word import WordDocument

pytestmark = pytest.mark.usefixtures("scripted_model")

SPELLING_ERROR = "We recieved it."
AGREEMENT_ERROR = "She go to school."


@pytest.fixture
def run_report(run_emendo):
    return lambda *arguments, **options: run_emendo(
        "report", "--output-directory", "out", *arguments, **options
    )


def read_csv(name):
    return list(csv.reader(io.StringIO(Path("out", name).read_text("utf-8-sig"))))[1:]


def parse_page(name):
    return html.fromstring(Path("out", name).read_text("utf-8"))


def read_outputs():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def create_word_file(name, text):
    document = docx.Document()
    document.add_paragraph(text)
    document.save(name)


def test_the_overview_has_error_rates_in_natural_order(run_report):
    create_file("class/10.txt", f"{SPELLING_ERROR} All is well.")
    create_file("class/2.txt", f"{AGREEMENT_ERROR} {SPELLING_ERROR} {SPELLING_ERROR}")
    create_file("class/3.txt", "")
    assert run_report("class").exit_code == 0
    assert read_csv("overview.csv") == [
        ["2.txt", "10", "3", "30.0", "0", "2.feedback.html", ""],
        ["3.txt", "0", "0", "0.0", "0", "3.feedback.html", ""],
        ["10.txt", "6", "1", "16.7", "0", "10.feedback.html", ""],
    ]
    table = parse_page("overview.html").find(".//table")
    assert table.xpath(".//a/@href") == [f"{number}.feedback.html" for number in (2, 3, 10)]
    assert table.xpath(".//rect/@width") == ["100.0%", "0.0%", "55.6%"]


def test_patterns_are_ranked_by_count_and_have_examples(run_report):
    create_file("a.txt", f"{AGREEMENT_ERROR} {SPELLING_ERROR} {SPELLING_ERROR}")
    create_file("b.txt", SPELLING_ERROR)
    run_report("a.txt", "b.txt")
    assert [[row[0], *row[2:]] for row in read_csv("patterns.csv")] == [
        ["spelling-letter-order", "3", "2", "a.txt", SPELLING_ERROR, "We received it."],
        ["agreement-subject", "1", "1", "a.txt", AGREEMENT_ERROR, "She goes to school."],
    ]
    section = parse_page("overview.html").get_element_by_id("spelling-letter-order")
    assert section.xpath(".//li/small/text()") == ["a.txt", "b.txt"]


def test_essays_with_the_same_name_get_separate_reports(run_report):
    paths = ["a/essay.txt", "b/essay.txt", "b/Essay.md", "a-essay.txt"]
    for index, path in enumerate(paths):
        create_file(path, f"It is number{index}. {SPELLING_ERROR}")
    run_report(*paths)
    report_names = {row[0]: row[5] for row in read_csv("overview.csv")}
    assert len({name.lower() for name in report_names.values()}) == len(paths)
    for path in paths:
        page = Path("out", report_names[path]).read_text("utf-8")
        assert [other for index, other in enumerate(paths) if f"number{index}" in page] == [path]


def test_text_and_file_names_are_never_markup_or_formulas(run_report):
    name = '=<img src="x"> #1.txt'
    create_file(name, "=We ate <b>rice</b> and fish ,beans and <i>peas</i>.")
    run_report(name, "<u>gone</u>.txt")
    report_name = '=<img src="x"> #1.feedback.html'
    for page in map(parse_page, ("overview.html", report_name)):
        assert page.xpath("//img | //i | //u | //b[text()='rice']") == []
        assert "<b>rice</b>" in page.text_content()
    assert read_csv("overview.csv")[0][0].startswith("'")
    assert [cell[:2] for cell in read_csv("patterns.csv")[0][5:]] == ["'=", "'="]


def test_hints_hide_the_correction_and_its_rule_in_every_file(run_report):
    create_word_file("a.docx", SPELLING_ERROR)
    run_report("a.docx", "--hints")
    outputs = read_outputs()
    word_data = outputs.pop("a.feedback.docx")
    assert [
        name for name, data in outputs.items() if b"received" in data or b"Letter" in data
    ] == []
    assert WordDocument(word_data).prose.source == f"{SPELLING_ERROR}\n"
    comments = docx.Document(io.BytesIO(word_data)).comments
    assert [comment.text for comment in comments] == ["Spelling: can you correct this?"]


def test_a_word_essay_gets_tracked_changes_and_comments(run_report):
    create_word_file("a.docx", SPELLING_ERROR)
    run_report("a.docx")
    assert WordDocument(read_outputs()["a.feedback.docx"]).prose.source == "We received it.\n"
    (comment,) = docx.Document("out/a.feedback.docx").comments
    assert comment.text == "Two letters are swapped: in “received”, “e” comes before “i”."


def test_an_unreadable_file_is_listed_and_the_others_are_reported(run_report):
    create_file("class/1.docx", "This is not a ZIP archive.")
    create_file("class/2.txt", SPELLING_ERROR)
    result = run_report("class")
    message = "class/1.docx: not a Word document, or one locked with a password"
    assert (result.exit_code, result.stderr) == (2, f"emendo: {message}\n")
    assert [(row[0], row[-1]) for row in read_csv("overview.csv")] == [("2.txt", ""), ("", message)]
    assert message in parse_page("overview.html").text_content()


def test_sentences_that_are_not_english_are_reported_as_unchecked(run_report):
    run_report("-", stdin="Nous avons passé une très belle journée à la plage.".encode())
    for name in ("overview.html", "-.feedback.html"):
        assert "1 sentence not in English" in parse_page(name).text_content()


@pytest.mark.parametrize("create_link", [os.link, os.symlink])
def test_an_input_is_never_overwritten(run_report, create_link):
    path = create_file("a.txt", SPELLING_ERROR)
    Path("out").mkdir()
    create_link(path.resolve(), "out/a.feedback.html")
    result = run_report("a.txt")
    assert (result.exit_code, "would overwrite this input" in result.stderr) == (2, True)
    assert read_outputs() == {"a.feedback.html": SPELLING_ERROR.encode()}


def test_a_second_run_does_not_treat_reports_as_essays(run_report):
    create_word_file("a.docx", SPELLING_ERROR)
    assert [run_report(".").exit_code for _ in range(2)] == [0, 0]
    assert [row[0] for row in read_csv("overview.csv")] == ["a.docx"]
