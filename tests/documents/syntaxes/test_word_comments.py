import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from lxml import etree

from emendo.documents.syntaxes.word import WordDocument
from emendo.documents.syntaxes.word_comments import Comment, add_comments
from emendo.documents.syntaxes.word_revisions import W


def serialize_document(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def comment_on(document, *changes):
    """Return the file with a comment for each (original, replacement). Its text is `original`."""
    data = serialize_document(document)
    source = WordDocument(data).prose.source
    comments = [
        Comment(source.index(original), source.index(original) + len(original), original, new)
        for original, new in changes
    ]
    return add_comments(data, comments)


def read_part(data, name):
    return zipfile.ZipFile(io.BytesIO(data)).read(f"word/{name}.xml")


def read_anchored_text(data):
    """Return the body's text in each comment's range, deleted or not, by the comment's text."""
    body = etree.fromstring(read_part(data, "document"))
    text, offsets = "", {}
    for element in body.iter():
        text += element.text or ""
        if element.tag in (f"{W}commentRangeStart", f"{W}commentRangeEnd"):
            offsets.setdefault(int(element.get(f"{W}id")), []).append(len(text))
    reference_ids = [int(element.get(f"{W}id")) for element in body.iter(f"{W}commentReference")]
    assert sorted(reference_ids) == sorted(offsets)
    return {
        comment.text: text[slice(*offsets[comment.comment_id])]
        for comment in docx.Document(io.BytesIO(data)).comments
    }


@pytest.mark.parametrize("font", [None, "Courier New"])
def test_a_comment_encloses_its_span_and_its_tracked_change(font):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text in ("Well i saw a very beauti", "full view of it there"):
        paragraph.add_run(text).font.name = font
    data = comment_on(
        document, ("Well", "Well,"), (" i", " I"), ("beautifull", "beautiful"), ("there", None)
    )
    assert read_anchored_text(data) == {
        "Well": "Well,",
        " i": " iI",
        "beautifull": "beautifullbeautiful",
        "there": "there",
    }


def test_existing_comments_and_revisions_are_kept_and_ids_are_unique():
    document = docx.Document()
    paragraph = document.add_paragraph("Good start.")
    document.add_comment(paragraph.runs, "Yes", author="Teacher")
    paragraph._p.append(
        parse_xml(
            f'<w:ins xmlns:w="{W[1:-1]}" w:id="1" w:author="Teacher">'
            '<w:r><w:t xml:space="preserve"> He have a car.</w:t></w:r></w:ins>'
        )
    )
    data = comment_on(document, ("have", "has"))
    assert read_anchored_text(data) == {"Yes": "Good start.", "have": "havehas"}
    assert WordDocument(data).prose.source == "Good start. He has a car.\n"
    elements = etree.fromstring(read_part(data, "document")).iter(
        f"{W}ins", f"{W}del", f"{W}commentRangeStart"
    )
    ids = [element.get(f"{W}id") for element in elements]
    assert len(ids) == len(set(ids))


def test_a_comment_on_a_header_is_anchored_in_the_body():
    document = docx.Document()
    document.add_paragraph("It is good.")
    document.sections[0].header.paragraphs[0].text = "My esay"
    data = comment_on(document, ("esay", "essay"))
    assert read_anchored_text(data) == {"“esay”: esay": ""}
    assert WordDocument(data).prose.source == "It is good.\nMy essay\n"
    assert b"commentRangeStart" not in read_part(data, "header1")
