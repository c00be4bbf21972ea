import io
import zipfile

import pytest
from hypothesis import given, settings
from syntax_helpers import (
    CORRECTION,
    PLANTED_ERROR,
    build_construct_lists,
    find_unsuppressed_words,
    fix_prose,
    get_passage_texts,
    get_quoted_texts,
)

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes import odt
from emendo.documents.syntaxes.odt import read_odt
from emendo.runtime.errors import InputError

NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "style", "text", "table")},
        "draw": "drawing",
        "svg": "svg-compatible",
    }.items()
)
STYLES = f"""<office:document-styles {NAMESPACES}><office:styles>
<style:style style:name="Preformatted_20_Text" style:family="paragraph"/>
<style:style style:name="P1" style:family="paragraph"
  style:parent-style-name="Preformatted_20_Text"/>
<style:style style:name="P2" style:family="paragraph" style:parent-style-name="P2"/>
<style:style style:name="Quotations" style:family="paragraph"/>
<style:style style:name="Source_20_Text" style:family="text"/>
<style:style style:name="T1" style:family="text">
  <style:text-properties style:font-name="Courier New"/></style:style>
</office:styles><office:master-styles><style:header><text:p>Header.</text:p></style:header>
</office:master-styles></office:document-styles>"""
TEMPLATES = [
    '<text:p text:style-name="P1">BODY</text:p>',
    '<text:p text:style-name="Quotations">BODY</text:p>',
    '<text:p>Run <text:span text:style-name="Source_20_Text">BODY</text:span> first.</text:p>',
    '<text:p>Run <text:span text:style-name="T1"><text:span>BODY</text:span></text:span>.</text:p>',
    "<text:p>See <text:bookmark-ref>BODY</text:bookmark-ref> first.</text:p>",
    "<text:p><office:annotation><text:p>BODY</text:p></office:annotation></text:p>",
    "<text:p><draw:frame><svg:desc>BODY</svg:desc></draw:frame></text:p>",
    "<text:tracked-changes><text:deletion><text:p>BODY</text:p></text:deletion>"
    "</text:tracked-changes>",
    "<text:table-of-content><text:p>BODY</text:p></text:table-of-content>",
    "<text:bibliography><text:p>BODY</text:p></text:bibliography>",
]


def build_archive(content, compression=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", compression) as archive:
        archive.writestr("content.xml", content)
        archive.writestr("styles.xml", STYLES)
    return output.getvalue()


def build_content(body):
    return (
        f"<office:document-content {NAMESPACES}><office:body><office:text>{body}"
        "</office:text></office:body></office:document-content>"
    )


def read_body(body):
    return read_odt(build_archive(build_content(body)))


@settings(max_examples=20)
@given(constructs=build_construct_lists(TEMPLATES))
def test_an_error_after_any_construct_is_found_and_none_in_the_construct(checker, constructs):
    prose = read_body("".join(f"{item}<text:p>{PLANTED_ERROR}</text:p>" for item in constructs))
    assert prose.source.count(PLANTED_ERROR) == len(constructs)
    assert fix_prose(checker, prose) == prose.source.replace(PLANTED_ERROR, CORRECTION)


def test_the_source_has_a_line_for_each_paragraph():
    prose = read_body(
        '<text:h>A title</text:h><text:p text:style-name="P2"> One\n <text:span> tw</text:span>o'
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note."
        "</text:p></text:note-body></text:note><text:s/>on <text:date>1 May</text:date>.</text:p>"
        "<text:p/><text:list><text:list-item><text:p>an item</text:p></text:list-item></text:list>"
        '<table:table-cell><text:p>a <draw:frame text:anchor-type="as-char"/> cell</text:p>'
        "</table:table-cell>"
    )
    assert prose.source == "A title\nOne two on 1 May.\nA note.\n\nan item\na \ufffc cell\n"
    assert get_passage_texts(prose) == "A title|One two on @.|A note.|an item|a @ cell".split("|")
    assert [item.kind.name for item in prose.passages] == "HEADING BODY BODY ITEM ITEM".split()


def test_a_lead_in_to_code_need_not_be_a_sentence():
    assert (
        read_body(f"<text:p>then run</text:p>{TEMPLATES[0]}").passages[0].kind is PassageKind.ITEM
    )


def test_a_quotation_style_is_a_quoted_span():
    assert get_quoted_texts(read_body(f"<text:p>One.</text:p>{TEMPLATES[1]}")) == ["BODY"]


def test_comments_suppress_checking():
    paragraph = "<text:p>{}<office:annotation><text:p>{}</text:p></office:annotation></text:p>"
    comments = {
        "one": "a comment",
        "two": "emendo: off",
        "three": "emendo: on",
        "four": "emendo: ignore-line",
        "five": "emendo: ignore-next-line",
        "six": "",
        "seven": "",
    }
    prose = read_body("".join(paragraph.format(*item) for item in comments.items()))
    assert find_unsuppressed_words(prose) == ["one", "two", "five", "seven"]


def test_invalid_xml_is_reported_and_the_rest_is_read():
    prose = read_body("<text:p>One.</text:p>\n<text:p>Two</text:x><text:p>Three.</text:p>")
    assert get_passage_texts(prose) == ["One.", "Two", "Three."]
    assert prose.warnings == [
        (1, "invalid XML at line 2 of content.xml; the readable text is checked")
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"text", "not an OpenDocument text"),
        (build_archive(bytes(range(256))), "locked with a password"),
        (build_archive("<spreadsheet/>"), "not an OpenDocument text"),
        (build_archive('<!DOCTYPE a [<!ENTITY b "c">]>' + build_content("")), "has a DTD"),
        (build_archive('<!DOCTYPE a SYSTEM "a.dtd">' + build_content("")), "has a DTD"),
        (build_archive(build_content(""), zipfile.ZIP_BZIP2), "unsupported compression"),
        (build_archive(build_content("a"), zipfile.ZIP_STORED).replace(b">a<", b">b<"), "Bad CRC"),
        (build_archive(build_content("<text:section>" * 100)), "nested more than 100"),
    ],
    ids=lambda value: value if isinstance(value, str) else "data",
)
def test_an_unreadable_file_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_odt(data)


@pytest.mark.parametrize(
    ("limit_name", "message"),
    [("MAX_XML_BYTES", "unpacks to more than"), ("MAX_TEXT_CHARACTERS", "longer than the limit")],
)
def test_a_file_beyond_a_size_limit_is_refused(monkeypatch, limit_name, message):
    monkeypatch.setattr(odt, limit_name, 5000)
    assert len(read_body("<text:p>word</text:p>").passages) == 1
    with pytest.raises(InputError, match=message):
        read_body("<text:p>word</text:p>" * 1001)
