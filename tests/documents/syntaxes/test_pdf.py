import sys

import pytest
from hypothesis import given, settings
from pdf_builder import build_page, build_pdf
from syntax_helpers import (
    CORRECTION,
    PLANTED_ERROR,
    build_construct_lists,
    fix_prose,
    get_passage_texts,
    get_quoted_texts,
    replace_in_prose,
)

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes import pdf
from emendo.documents.syntaxes.pdf import read_pdf
from emendo.runtime.errors import InputError, MissingExtraError

IMAGE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
TEMPLATES = [
    "`BODY`",
    "`BODY`\n`BODY`",
    "Run `BODY` first.",
    'Her poem "BODY" won a prize.',
    "BODY . . . . . . . . 12",
]


def read_pages(*texts):
    return read_pdf(build_pdf(*map(build_page, texts)))


@settings(max_examples=8)
@given(constructs=build_construct_lists(TEMPLATES))
def test_an_error_after_any_construct_is_found_and_none_in_the_construct(checker, constructs):
    prose = read_pages("".join(f"{item}\n\n{PLANTED_ERROR}\n\n" for item in constructs))
    assert prose.source.count(PLANTED_ERROR) == len(constructs)
    assert fix_prose(checker, prose) == prose.source.replace(PLANTED_ERROR, CORRECTION)


def test_wrapped_lines_are_joined_into_paragraphs():
    prose = read_pages(
        "A Title\nThe first paragraph is long enough to be\nwrapped over two lines.\n"
        "The second one names `ls -l`, which is code.\n\nThe third one follows a blank line here.\n"
        "\u2022 An item."
    )
    assert get_passage_texts(prose) == [
        "A Title",
        "The first paragraph is long enough to be wrapped over two lines.",
        "The second one names @, which is code.",
        "The third one follows a blank line here.",
        "An item.",
    ]
    assert [item.kind for item in prose.passages] == [
        PassageKind.ITEM,
        *[PassageKind.BODY] * 3,
        PassageKind.ITEM,
    ]


def test_a_line_is_a_page_and_a_sentence_continues_past_headers_and_footers():
    prose = read_pages("Report 1\n\nOne. It is an exam-\n\n1", "Report 2\n\nple of it.\n\n2", "")
    assert get_passage_texts(prose) == ["One. It is an example of it."]
    assert prose.source == "One. It is an \nexample of it. \n\n"


def test_a_sentence_continues_in_the_next_column():
    data = build_pdf(
        build_page("This sentence starts\non the left side and")
        + " "
        + build_page("ends on the right\nof the same page.", 320)
    )
    assert get_passage_texts(read_pdf(data)) == [
        "This sentence starts on the left side and ends on the right of the same page."
    ]


def test_a_hyphenated_word_is_joined_and_gets_no_suggestion():
    prose = read_pages("It is known well to be a well-\nknown and a common exam-\nple of it.")
    assert get_passage_texts(prose) == [
        "It is known well to be a well-known and a common example of it."
    ]
    assert replace_in_prose(prose, "example", "sample") is None


def test_a_manuscript_in_courier_is_prose():
    assert get_passage_texts(read_pages("`It is all text.`")) == ["It is all text."]


def test_a_title_in_quotation_marks_is_a_quoted_span():
    assert get_quoted_texts(read_pages('Her poem "Rain" won.')) == ['"Rain"']


def test_a_scanned_page_is_reported_and_the_others_are_read():
    prose = read_pdf(build_pdf(build_page("One."), IMAGE, build_page("Two."), IMAGE))
    assert get_passage_texts(prose) == ["One.", "Two."]
    message = "the page has an image and no text, so it is not checked"
    assert prose.warnings == [(2, message), (4, message)]


def test_a_damaged_page_is_reported_and_the_others_are_read():
    data = build_pdf(build_page("One."), build_page("Two.")).replace(b"[3 0 R", b"[9 0 R")
    prose = read_pdf(data)
    assert get_passage_texts(prose) == ["Two."]
    assert prose.warnings == [(1, "the page is damaged; the other pages are checked")]


ENCRYPTION = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O({'a' * 32})/U({'a' * 32})>>"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"text", "not a PDF"),
        (build_pdf(IMAGE), "run OCR"),
        (build_pdf(build_page("One."), trailer=ENCRYPTION), "locked with a password"),
    ],
    ids=["text", "scan", "encrypted"],
)
def test_an_unreadable_file_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_pdf(data)


@pytest.mark.parametrize(
    ("limit_name", "value", "message"),
    [
        ("MAX_PAGES", 1, "limit of 1 pages"),
        ("MAX_TEXT_CHARACTERS", 7, "limit of 7 characters"),
        ("TIMEOUT_SECONDS", 0, "limit of 0 s"),
    ],
)
def test_a_file_beyond_a_limit_is_refused(monkeypatch, limit_name, value, message):
    monkeypatch.setattr(pdf, limit_name, value)
    with pytest.raises(InputError, match=message):
        read_pages("One.", "Two.")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_stream_that_inflates_beyond_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pdf, "MAX_MEMORY_BYTES", 100_000_000)
    assert get_passage_texts(read_pages("One.")) == ["One."]
    with pytest.raises(InputError, match="limit of 100 MB of memory"):
        read_pdf(build_pdf(" " * 60_000_000 + build_page("One.")))


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtraError, match="'pdf' extra"):
        read_pages("One.")
