import pytest

from emendo.documents.encodings import decode_bytes
from emendo.runtime.errors import InputError
from emendo.text.lines import split_lines


@pytest.mark.parametrize(
    ("codec", "encoding"),
    [
        *((codec, None) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        *((codec, codec) for codec in ("cp1252", "mac-roman", "gbk", "utf-16-be")),
        ("utf-8", "utf-8-sig"),
        ("utf-16-le", "UTF-16"),
        ("utf-8-sig", "cp1252"),  # The byte-order mark takes precedence.
    ],
)
def test_decoding_and_encoding_round_trip(codec, encoding):
    data = "“Café”\r\n".encode(codec)
    text, used_encoding = decode_bytes(data, "a.txt", encoding)
    assert (text, used_encoding.encode(text)) == ("“Café”\r\n", data)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "UTF-8 text at byte offset 0"),
        ("Café.".encode("cp1252"), "UTF-8 text at byte offset 3"),
        ("é ’".encode("utf-8-sig") + b"\x92", "UTF-8 text at byte offset 9"),
        ("é\0".encode(), "UTF-8 text at byte offset 2"),
        ("ab".encode("utf-16-le"), "UTF-8 text at byte offset 1"),
        (b"\xff\xfe\x00", "UTF-16-LE text at byte offset 2"),
    ],
)
def test_undecodable_data_is_refused_with_its_byte_offset(data, expected):
    with pytest.raises(InputError, match=f"^a.txt: not {expected}:"):
        decode_bytes(data, "a.txt")


@pytest.mark.parametrize("encoding", ["ansi-1", "base64", "rot13", "idna", "undefined", "a\0"])
def test_an_invalid_encoding_name_is_rejected(encoding):
    with pytest.raises(InputError, match="unknown encoding"):
        decode_bytes(b"a", "a.txt", encoding)


def test_lines_end_only_at_line_breaks():
    assert split_lines("a\x0cb\r\n\rc\u2028d") == ["a\x0cb", "", "c\u2028d"]
