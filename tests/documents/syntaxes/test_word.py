import io
import random
import tracemalloc
import zipfile
from itertools import pairwise

import docx
import pytest
from docx.oxml import parse_xml
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes import word_package
from emendo.documents.syntaxes.word import WordDocument
from emendo.documents.syntaxes.word_revisions import W
from emendo.runtime.errors import InputError
from emendo.text.splices import Splice, apply_splices
from emendo.text.tokens import PLACEHOLDER

NS = f'xmlns:w="{W[1:-1]}"'
MC = "http://schemas.openxmlformats.org/markup-compatibility/2006"
ALL_NAMESPACES = f'{NS} xmlns:mc="{MC}" xmlns:wp="urn:wp" xmlns:v="urn:v" xmlns:x="urn:x"'
CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"


def serialize_document(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def parse_body(data):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml"))


def reject_revisions(data):
    """Return (character, is_bold) pairs for the text with Emendo's revisions rejected."""
    return [
        (character, text.getparent().find(f"{W}rPr/{W}b") is not None)
        for text in parse_body(data).iter(f"{W}t", f"{W}delText")
        if not any(node.get(f"{W}author") == "Emendo" for node in text.iterancestors(f"{W}ins"))
        for character in text.text or ""
    ]


@pytest.fixture(scope="module")
def essay():
    document = docx.Document()
    document.add_heading("My town", 1)
    paragraph = document.add_paragraph("The park is beauti")
    paragraph.add_run("full").bold = True
    paragraph.add_run(" in spring.\tI bought three apple.")
    for xml in (
        f'<w:del {NS} w:id="7" w:author="Teacher"><w:r><w:delText> Gone.</w:delText></w:r></w:del>',
        f'<w:ins {NS} w:id="8" w:author="Teacher"><w:r><w:t xml:space="preserve"> He have a car.'
        "</w:t></w:r></w:ins>",
        f'<w:fldSimple {NS} w:instr="CITATION"><w:r><w:t>(Teh, 2020)</w:t></w:r></w:fldSimple>',
    ):
        paragraph._p.append(parse_xml(xml))
    document.add_table(1, 1).cell(0, 0).text = "We recieved it."
    return serialize_document(document)


def apply_suggestions(checker, data):
    document = WordDocument(data)
    return document.apply_tracked_changes(
        [suggestion.splice for suggestion in checker.check_prose(document.prose).suggestions]
    )


def test_accepting_the_changes_gives_the_corrected_text(checker, essay):
    assert WordDocument(apply_suggestions(checker, essay)).prose.source == (
        "My town\nThe park is beautiful in spring.\tI bought three apples."
        " He has a car.\ufffc\n"
        "We received it.\n"
    )


def test_other_parts_and_revisions_survive(checker, essay):
    result = apply_suggestions(checker, essay)
    before, after = (zipfile.ZipFile(io.BytesIO(data)) for data in (essay, result))
    assert before.namelist() == after.namelist()
    assert [name for name in before.namelist() if before.read(name) != after.read(name)] == [
        "word/document.xml"
    ]
    revisions = list(parse_body(result).iter(f"{W}ins", f"{W}del"))
    assert len({revision.get(f"{W}id") for revision in revisions}) == len(revisions)
    assert [revision.get(f"{W}author") for revision in revisions].count("Teacher") == 3
    assert not parse_body(result).findall(f".//{W}ins/{W}ins")
    assert docx.Document(io.BytesIO(result)).paragraphs[0].style.name == "Heading 1"


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.text("ab ", min_size=1, max_size=5), st.booleans()), min_size=1, max_size=5
    ),
    st.data(),
)
def test_rejecting_every_change_restores_the_text_and_its_formatting(runs, data):
    document = docx.Document()
    paragraph = document.add_paragraph()
    for text, bold in runs:
        paragraph.add_run(text).bold = bold or None
    original = serialize_document(document)
    word_document = WordDocument(original)
    offsets = sorted(
        data.draw(st.sets(st.integers(0, len(word_document.prose.source) - 1), max_size=6))
    )
    splices = [Splice(*span, data.draw(st.text("ab <", max_size=4))) for span in pairwise(offsets)]
    result = word_document.apply_tracked_changes(splices)
    assert reject_revisions(result) == reject_revisions(original)
    assert WordDocument(result).prose.source == apply_splices(word_document.prose.source, splices)


def test_a_file_that_unpacks_past_the_limit_is_refused(essay, monkeypatch):
    monkeypatch.setattr(word_package, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        WordDocument(essay)


def test_a_file_that_is_not_a_word_document_is_rejected():
    with pytest.raises(InputError, match="not a Word document"):
        WordDocument(b"plain text")


STYLES = """
<w:style w:type="paragraph" w:styleId="Zitat"><w:name w:val="Quote"/></w:style>
<w:style w:type="paragraph" w:styleId="a1"><w:name w:val="My"/><w:basedOn w:val="Zitat"/></w:style>
<w:style w:type="paragraph" w:styleId="a2"><w:name w:val="HTML Preformatted"/></w:style>
<w:style w:type="paragraph" w:styleId="a3"><w:name w:val="index 1"/></w:style>
<w:style w:type="paragraph" w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
<w:style w:type="paragraph" w:styleId="Cycle"><w:basedOn w:val="Cycle"/></w:style>
<w:style w:type="character" w:styleId="a4"><w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr></w:style>
"""


def build_package(body_xml):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "[Content_Types].xml",
            '<Types><Override PartName="/word/document.xml"'
            f' ContentType="{CONTENT_TYPE}.document.main+xml"/>'
            f'<Override PartName="/word/styles.xml" ContentType="{CONTENT_TYPE}.styles+xml"/>'
            "</Types>",
        )
        archive.writestr(
            "word/document.xml",
            f"<w:document {ALL_NAMESPACES}><w:body>{body_xml}</w:body></w:document>",
        )
        archive.writestr("word/styles.xml", f"<w:styles {NS}>{STYLES}</w:styles>")
        archive.writestr("word/media/image1.png", bytes(range(256)))
    return output.getvalue()


def build_run(text, style=None):
    properties = f'<w:rPr><w:rStyle w:val="{style}"/></w:rPr>' if style else ""
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def build_paragraph(*children, style=None):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}{''.join(children)}</w:p>"


def build_control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def build_field_start(instruction):
    return (
        '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
        f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    )


def build_alternate_content(choice, fallback):
    return (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="x">{choice}</mc:Choice>'
        f"<mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent></w:r>"
    )


def read_passages(body_xml):
    prose = WordDocument(build_package(body_xml)).prose
    return [passage.text.replace(PLACEHOLDER, "@") for passage in prose.passages]


FIELD_SEPARATOR = '<w:r><w:fldChar w:fldCharType="separate"/></w:r>'
FIELD_END = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
TYPO_RUN = build_run("We recieved the adress.")
TYPO_PARAGRAPH = build_paragraph(TYPO_RUN)
LOCKED_PROPERTIES = [
    '<w:lock w:val="contentLocked"/>',
    '<w:lock w:val="sdtContentLocked"/>',
    '<w:dataBinding w:xpath="/title"/>',
    '<x:dataBinding w:xpath="/title"/>',
    "<w:showingPlcHdr/>",
    "<w:dropDownList/>",
]
# Each inline construct, with the text that it reads as.
INLINE_CONSTRUCTS = {
    **{build_control(properties, TYPO_RUN): "@" for properties in LOCKED_PROPERTIES},
    build_run("recieved the adress from teh user", "VerbatimChar"): "@",
    build_run("recieved the adress from teh user", "a4"): "@",
    build_field_start(' XE "adress" ') + FIELD_END: "",
    '<w:fldSimple w:instr=" XE adress"/>': "",
    build_field_start("CITATION a") + FIELD_SEPARATOR + TYPO_RUN + FIELD_END: "@",
    build_field_start("REF a") + build_control(LOCKED_PROPERTIES[0], FIELD_END): "@",
    '<w:r><w:ptab w:alignment="right"/></w:r>': "\t",
    "<w:r><w:drawing><wp:inline/></w:drawing></w:r>": "@",
    "<w:r><w:drawing><wp:anchor/></w:drawing></w:r>": "",
    '<w:r><w:pict><v:shape style="width:9pt"/></w:pict></w:r>': "@",
    '<w:r><w:pict><v:shape style="position:absolute"/></w:pict></w:r>': "",
    build_alternate_content("<x:symEx/>", "<w:t>\U0001f600</w:t>"): "@",
    "<w:del><w:r><w:pict><w:txbxContent>"
    f"{TYPO_PARAGRAPH}</w:txbxContent></w:pict></w:r></w:del>": "",
}
BLOCK_CONSTRUCTS = [
    *(build_control(properties, TYPO_PARAGRAPH) for properties in LOCKED_PROPERTIES),
    *(build_paragraph(TYPO_RUN, style=style) for style in ("SourceCode", "a2", "a3", "TOC2")),
    build_paragraph(build_field_start("INDEX"), FIELD_SEPARATOR, TYPO_RUN)
    + TYPO_PARAGRAPH
    + build_paragraph(FIELD_END),
    build_paragraph(build_field_start("REF a"), FIELD_SEPARATOR, TYPO_RUN),
    f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{TYPO_PARAGRAPH}</w:tc></w:tr></w:tbl>",
]


@pytest.mark.parametrize(
    ("construct", "expected"), INLINE_CONSTRUCTS.items(), ids=range(len(INLINE_CONSTRUCTS))
)
def test_inline_construct_reads_as_what_it_prints(construct, expected):
    paragraph = build_paragraph(build_run("One"), construct, build_run("two"))
    assert read_passages(paragraph) == [f"One{expected}two"]


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from([*BLOCK_CONSTRUCTS, *map(build_paragraph, INLINE_CONSTRUCTS)]),
        min_size=1,
        max_size=5,
    )
)
def test_error_after_any_construct_is_corrected_and_the_construct_is_unchanged(checker, constructs):
    data = build_package("".join(construct + TYPO_PARAGRAPH for construct in constructs))
    result = apply_suggestions(checker, data)
    assert WordDocument(result).prose.source.count("We received the address.\n") == len(constructs)
    xml = zipfile.ZipFile(io.BytesIO(result)).read("word/document.xml").decode()
    position = 0
    for construct in constructs:
        position = xml.index(construct, position) + len(construct)


@pytest.mark.parametrize("properties", ["", '<w:lock w:val="sdtLocked"/>'])
def test_editable_content_control_is_checked(properties):
    assert read_passages(build_control(properties, TYPO_PARAGRAPH)) == ["We recieved the adress."]


def test_unclosed_field_ends_with_its_paragraph_and_is_reported():
    unclosed = build_paragraph(build_run("See "), build_field_start("REF a"), TYPO_RUN)
    prose = WordDocument(build_package(TYPO_PARAGRAPH + unclosed + TYPO_PARAGRAPH)).prose
    assert prose.source == f"We recieved the adress.\nSee {PLACEHOLDER}\nWe recieved the adress.\n"
    assert prose.warnings == [(2, "unclosed field: the rest of the paragraph is not checked")]


@pytest.mark.parametrize("revision", ["del", "moveFrom"])
def test_deleted_paragraph_mark_joins_the_paragraphs(revision):
    deleted_mark = f'<w:pPr><w:rPr><w:{revision} w:id="1"/></w:rPr></w:pPr>'
    first = build_paragraph(deleted_mark, build_run("She goes "))
    last = build_paragraph(deleted_mark, build_run("to school."))
    assert read_passages(first + last) == ["She goes to school."]


def test_text_box_is_read_once_and_corrected_in_its_fallback_too():
    text_box = f"<w:txbxContent>{build_paragraph(build_run('An adress'))}</w:txbxContent>"
    anchor = build_alternate_content(
        f"<w:drawing><wp:anchor>{text_box}</wp:anchor></w:drawing>", f"<w:pict>{text_box}</w:pict>"
    )
    document = WordDocument(build_package(build_paragraph(anchor, build_run("Body"))))
    assert document.prose.source == "Body\nAn adress\n"
    root = parse_body(document.apply_tracked_changes([Splice(8, 14, "address")]))
    boxes = root.iter(f"{W}txbxContent")
    assert ["".join(box.itertext(f"{W}t")) for box in boxes] == ["An address"] * 2
    assert len({element.get(f"{W}id") for element in root.iter(f"{W}ins", f"{W}del")}) == 4


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        *(
            (build_paragraph(TYPO_RUN, style=style), True)
            for style in ("Zitat", "a1", "IntenseQuote", "BlockText", "EndNoteBibliography")
        ),
        (build_paragraph(build_run("We recieved it.", "QuoteChar")), True),
        (build_control("<w:bibliography/>", TYPO_PARAGRAPH), True),
        *((build_paragraph(TYPO_RUN, style=style), False) for style in ("Cycle", "Postcode")),
    ],
    ids=range(9),
)
def test_quote_styles_and_bibliographies_are_quoted(block, expected):
    prose = WordDocument(build_package(block + TYPO_PARAGRAPH)).prose
    starts = [passage.segments[0].start for passage in prose.passages]
    assert list(map(prose.is_quoted, starts)) == [expected, False]


def test_heading_style_with_a_translated_id_is_a_heading():
    prose = WordDocument(build_package(build_paragraph(TYPO_RUN, style="berschrift1"))).prose
    assert [passage.kind for passage in prose.passages] == [PassageKind.HEADING]


def test_corrupt_file_is_refused_in_one_line_or_can_be_saved():
    data, generator = build_package(TYPO_PARAGRAPH), random.Random(0)
    messages = set()
    for offset in range(len(data)):
        corrupt = bytearray(data)
        corrupt[offset] ^= generator.randrange(1, 256)
        try:
            document = WordDocument(bytes(corrupt))
        except InputError as error:
            assert len(str(error).splitlines()) == 1
            messages.add(str(error).partition(":")[0])
        else:
            result = document.apply_tracked_changes([Splice(3, 11, "received")])
            assert WordDocument(result).prose.source == "We received the adress.\n"
    assert messages == {
        "a damaged Word document",
        "unpacks to more than the limit of 500 MB",
        "not a Word document, or one locked with a password",
    }


def test_malformed_xml_is_refused():
    with pytest.raises(InputError, match=r"a damaged Word document: .*mismatch"):
        WordDocument(build_package("<w:p>"))


def test_declared_xml_size_is_checked_before_any_xml_is_parsed(monkeypatch):
    monkeypatch.setattr(word_package, "MAX_XML_BYTES", 5000)
    with pytest.raises(InputError, match="its text unpacks to more than the limit"):
        WordDocument(build_package("<w:p>" * 1000))


def test_text_past_the_length_limit_is_refused_before_the_rest_is_read(monkeypatch):
    monkeypatch.setattr(word_package, "MAX_TEXT_CHARACTERS", 1000)
    with pytest.raises(InputError, match="longer than the limit of 1,000 characters"):
        WordDocument(build_package(TYPO_PARAGRAPH * 5000 + "<w:malformed>"))


def test_member_that_understates_its_size_is_not_inflated():
    data = bytearray(build_package(" " * 20_000_000))
    header = data.rindex(b"PK\x01\x02", 0, data.rindex(b"word/document.xml"))
    data[header + 24 : header + 28] = (100).to_bytes(4, "little")
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="a damaged Word document"):
            WordDocument(bytes(data))
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 2_000_000


def test_headers_and_footers_follow_the_body_and_take_tracked_changes():
    document = docx.Document()
    document.add_heading("References", 1)
    document.sections[0].footer.paragraphs[0].text = "Our adress"
    document.sections[0].header.paragraphs[0].text = "a short esay"
    word_document = WordDocument(serialize_document(document))
    prose = word_document.prose
    assert prose.source == "References\na short esay\nOur adress\n"
    assert {passage.kind for passage in prose.passages} == {PassageKind.HEADING}
    assert not any(prose.is_quoted(prose.source.index(word)) for word in ("esay", "adress"))
    data = word_document.apply_tracked_changes([Splice(19, 23, "essay"), Splice(28, 34, "address")])
    assert WordDocument(data).prose.source == "References\na short essay\nOur address\n"
