"""Decoding bytes as text, and encoding it back into the same bytes."""

import codecs
from dataclasses import dataclass

from emendo.runtime.errors import InputError

_CODECS_BY_BOM = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # It starts with BOM_UTF16_LE, so it is tested first.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# These Python codecs write a byte-order mark. A file that has none must not gain one.
_CODECS_WITHOUT_BOM = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}


class DecodingError(InputError):
    """The bytes are not text in the expected encoding."""

    def __init__(self, name: str, codec: str, byte_offset: int) -> None:
        super().__init__(
            f"{name}: not {codec.upper()} text at byte offset {byte_offset}: save the file as UTF-8"
        )


@dataclass(frozen=True)
class Encoding:
    """A file's codec and byte-order mark, which are preserved when it is written."""

    codec: str = "utf-8"
    bom: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.codec)


def get_codec(encoding: str) -> str:
    """Return the canonical name of a text encoding, or raise `InputError`."""
    try:
        b"\0\0\0\0".decode(encoding, "replace")  # This rejects base64, idna and the like.
        codec = codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        raise InputError(
            f"unknown encoding {encoding!r}: expected a name such as utf-8, cp1252, gbk or big5"
        ) from error
    return _CODECS_WITHOUT_BOM.get(codec, codec)


def decode_bytes(data: bytes, name: str, encoding: str | None = None) -> tuple[str, Encoding]:
    """Decode as the byte-order mark declares, or else as `encoding`, or else as UTF-8.

    Line endings are preserved. A NUL character indicates binary data, and is an error.
    """
    bom = next((bom for bom in _CODECS_BY_BOM if data.startswith(bom)), b"")
    codec = _CODECS_BY_BOM.get(bom) or get_codec(encoding or "utf-8")
    try:
        text = data[len(bom) :].decode(codec)
    except UnicodeDecodeError as error:
        raise DecodingError(name, codec, len(bom) + error.start) from error
    if (index := text.find("\0")) >= 0:
        raise DecodingError(name, codec, len(bom) + len(text[:index].encode(codec, "replace")))
    return text, Encoding(codec, bom)
