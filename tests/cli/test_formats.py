"""Selection of each file's reader, and the read-only formats."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from helpers import create_file
from pdf_builder import build_page, build_pdf
from syntax_helpers import CORRECTION, PLANTED_ERROR

from emendo.documents.document import Document
from emendo.runtime.errors import InputError

# In each template, "teh adress" is code or markup, and PROSE stands for a sentence.
TEMPLATES = {
    "a.rst": "Run::\n\n    teh adress\n\nPROSE\n",
    "a.mdx": "import adress from 'teh adress'\n\nPROSE\n",
    "a.adoc": "----\nteh adress\n----\n\nPROSE\n",
    "a.typ": '#let x = "teh adress"\n\nPROSE\n',
    "a.py": 'x = "teh adress"\n# PROSE\n',
    "a.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "code", "source": "teh adress"},
                {"cell_type": "markdown", "source": "PROSE"},
            ]
        }
    ),
}
ODT_NAMESPACE = "urn:oasis:names:tc:opendocument:xmlns"


def build_read_only_file(name, text):
    if name.endswith(".pdf"):
        return build_pdf(build_page(text))
    content = (
        f'<office:document-content xmlns:office="{ODT_NAMESPACE}:office:1.0"'
        f' xmlns:text="{ODT_NAMESPACE}:text:1.0"><office:body><office:text>'
        f"<text:p>{text}</text:p></office:text></office:body></office:document-content>"
    )
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("content.xml", content)
    return output.getvalue()


def list_originals(run_emendo, *arguments):
    result = run_emendo("check", *arguments, "--format", "json")
    return [(record["path"], record["original"]) for record in json.loads(result.stdout)]


@pytest.mark.parametrize("name", TEMPLATES)
def test_the_file_extension_selects_the_syntax(run_emendo, name):
    path = create_file(name, TEMPLATES[name].replace("PROSE", PLANTED_ERROR))
    assert run_emendo("fix", "--write", name).exit_code == 0
    assert path.read_text() == TEMPLATES[name].replace("PROSE", CORRECTION)


def test_the_last_matching_entry_of_the_syntaxes_setting_applies(run_emendo):
    create_file("emendo.toml", '[syntaxes]\n".page" = "rst"\n"notes/*.PAGE" = "typst"')
    create_file("a.PAGE", TEMPLATES["a.rst"].replace("PROSE", PLANTED_ERROR))
    create_file("notes/a.PAGE", TEMPLATES["a.typ"].replace("PROSE", PLANTED_ERROR))
    expected = [("a.PAGE", "recieved"), ("notes/a.PAGE", "recieved")]
    assert list_originals(run_emendo, ".") == expected
    assert ("a.PAGE", "adress") in list_originals(run_emendo, "a.PAGE", "--syntax", "plain")


def test_a_walk_includes_python_files_only_by_setting(run_emendo):
    create_file("a.txt", CORRECTION)
    create_file("a.py", f"# {PLANTED_ERROR}\n")
    assert list_originals(run_emendo, ".") == []
    create_file("emendo.toml", 'syntaxes = { ".py" = "python" }')
    assert list_originals(run_emendo, ".") == [("a.py", "recieved")]


@pytest.mark.parametrize("name", ["a.odt", "a.pdf"])
def test_check_reads_a_read_only_format(run_emendo, name):
    create_file(name, build_read_only_file(name, PLANTED_ERROR))
    assert list_originals(run_emendo, name) == [(name, "recieved")]


@pytest.mark.parametrize("name", ["a.odt", "a.pdf"])
@pytest.mark.parametrize(
    "options", [[], ["--write"], ["--diff"], ["--output", "b.txt"], ["--tokenized", "--write"]]
)
def test_fix_refuses_a_read_only_format(run_emendo, name, options):
    data = build_read_only_file(name, CORRECTION)
    path = create_file(name, data)
    result = run_emendo("fix", name, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{name}: fix can't write {path.suffix} files" in result.stderr
    assert (path.read_bytes(), Path("b.txt").exists()) == (data, False)


def test_the_library_refuses_to_write_a_read_only_format(working_directory, checker):
    path = create_file("a.odt", build_read_only_file("a.odt", CORRECTION))
    document = Document.from_bytes("a.odt", path.read_bytes())
    for write in (
        lambda: checker.fix_file(path),
        lambda: checker.fix_file(create_file("b.txt", PLANTED_ERROR), path),
        lambda: document.encode_corrected([]),
        lambda: document.encode_splices([]),
    ):
        with pytest.raises(InputError, match=r"fix can't write \.odt files"):
            write()


def test_a_walk_omits_pdf_files_and_includes_odt_files_only_for_check(run_emendo):
    create_file("a.txt", CORRECTION)
    for name in ("a.odt", "a.pdf"):
        create_file(name, build_read_only_file(name, PLANTED_ERROR))
    assert list_originals(run_emendo, ".") == [("a.odt", "recieved")]
    result = run_emendo("fix", "--write", ".")
    assert result.exit_code == 0
    assert "skipped 2 files by extension: .odt (1), .pdf (1)" in result.stderr
