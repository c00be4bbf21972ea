"""`Checker.check_file` and `Checker.fix_file`, with a scripted tagger."""

import codecs
import zipfile
from pathlib import Path

import docx
import pytest
from helpers import create_file
from scripted_tagger import build_scripted_model

from emendo import Checker, EmendoError

pytestmark = pytest.mark.usefixtures("working_directory")

# The second error's probability is enough to show it, but not to fix it unattended.
SCRIPT = {
    "She go to the café .": [(1, 2, "goes", 0.9)],
    "They walks to the shop .": [(1, 2, "walk", 0.5)],
}
SOURCE = "She go to the café.\r\n\r\nThey walks to the shop.\r\n"
TARGET = "She goes to the café.\r\n\r\nThey walks to the shop.\r\n"


@pytest.fixture(scope="module")
def checker():
    return Checker(model=build_scripted_model(SCRIPT))


def list_originals(suggestions):
    return [suggestion.original for suggestion in suggestions]


def create_word_file(name):
    document = docx.Document()
    for paragraph in SOURCE.split("\r\n\r\n"):
        document.add_paragraph(paragraph.strip())
    document.save(name)
    return Path(name)


def test_check_file_returns_offsets_into_the_decoded_text(checker):
    path = create_file("a.txt", SOURCE.encode("utf-16"))
    assert [(item.start, item.end) for item in checker.check_file(path)] == [(4, 6), (28, 33)]


def test_the_syntax_follows_the_file_extension_unless_it_is_given(checker):
    path = create_file("a.md", f"```\n\n{SOURCE}\n```\n")
    assert checker.check_file(path) == []
    assert list_originals(checker.check_file(path, syntax="plain")) == ["go", "walks"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.js", SOURCE.encode(), "a.js: unknown file extension .js"),
        ("a.txt", SOURCE.encode("cp1252"), "a.txt: not UTF-8 text at byte offset 17"),
        ("a.docx", SOURCE.encode(), "a.docx: not a Word document"),
    ],
)
@pytest.mark.parametrize("method", [Checker.check_file, Checker.fix_file])
def test_an_unreadable_file_is_refused_and_unchanged(checker, method, name, content, message):
    path = create_file(name, content)
    with pytest.raises(EmendoError, match=message):
        method(checker, name)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("bom", "codec", "encoding"),
    [(b"", "utf-8", None), (codecs.BOM_UTF16_BE, "utf-16-be", None), (b"", "cp1252", "cp1252")],
)
def test_fix_file_applies_confident_suggestions_in_place(checker, bom, codec, encoding):
    path = create_file("a.txt", bom + SOURCE.encode(codec))
    assert list_originals(checker.fix_file(path, encoding=encoding)) == ["go"]
    assert path.read_bytes() == bom + TARGET.encode(codec)


@pytest.mark.parametrize("text", [SOURCE, TARGET])
def test_fix_file_writes_only_to_the_output_path(checker, text):
    path = create_file("a.notes", text)
    checker.fix_file("a.notes", "b.txt", syntax="plain")
    assert (path.read_bytes(), Path("b.txt").read_bytes()) == (text.encode(), TARGET.encode())


def test_a_word_document_gets_every_suggestion_as_a_tracked_change(checker):
    path = create_word_file("a.docx")
    suggestions = checker.check_file(path)
    assert list_originals(suggestions) == ["go", "walks"]
    assert checker.fix_file(path, "b.docx") == suggestions
    with zipfile.ZipFile("b.docx") as archive:
        xml = archive.read("word/document.xml").decode()
    assert (xml.count("<w:del "), xml.count("<w:ins ")) == (2, 2)
    assert checker.check_file("b.docx") == []


@pytest.mark.parametrize(("name", "output_name"), [("a.docx", "b.txt"), ("a.txt", "b.docx")])
def test_fix_file_does_not_convert_to_or_from_word(checker, name, output_name):
    create_word_file("a.docx")
    create_file("a.txt", SOURCE)
    with pytest.raises(EmendoError, match=rf"{output_name}: must be a \.docx file if and only if"):
        checker.fix_file(name, output_name)
    assert not Path(output_name).exists()


def test_a_word_document_gets_no_tracked_change_in_quoted_text(checker):
    document = docx.Document()
    document.add_paragraph("She go to the café.", style="Quote")
    document.add_paragraph("They walks to the shop.")
    document.save("a.docx")
    assert list_originals(checker.fix_file("a.docx")) == ["walks"]
    assert list_originals(checker.check_file("a.docx")) == ["go"]
