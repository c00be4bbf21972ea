import pytest
from helpers import create_file

from emendo.documents.document import Document
from emendo.documents.document_files import read_document, write_document
from emendo.runtime.errors import InputError
from emendo.text.splices import Splice


def test_an_encoding_that_does_not_round_trip_is_rejected():
    # cp932 decodes both 87 90 and 81 E0 as U+2252, and encodes it as 81 E0.
    document = Document.from_bytes("a.txt", b"teh \x87\x90", codec="cp932")
    with pytest.raises(InputError, match="would change other bytes"):
        document.encode_corrected([Splice(0, 3, "the")])


def test_an_output_path_that_is_the_modified_input_file_is_not_overwritten(tmp_path):
    path = create_file(tmp_path / "a.txt", "teh cat")
    document = read_document(path)
    path.write_text("a newer version")
    with pytest.raises(InputError, match="changed since it was read"):
        write_document(document, [Splice(0, 3, "the")], path)
    assert path.read_text() == "a newer version"
