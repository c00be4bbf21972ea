"""A parsed input file, which can be re-encoded with only the corrected spans changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from emendo.documents.encodings import Encoding, decode_bytes
from emendo.documents.limits import MAX_FILE_BYTES
from emendo.documents.prose import Prose
from emendo.documents.syntaxes.latex_macros import LatexMacros
from emendo.documents.syntaxes.registry import get_extension, infer_syntax, read_prose
from emendo.runtime.errors import InputError
from emendo.text.lines import LineIndex
from emendo.text.splices import Splice, apply_splices

if TYPE_CHECKING:
    from emendo.documents.syntaxes.word import WordDocument

WORD_EXTENSION = ".docx"
READ_ONLY_EXTENSIONS = (".odt", ".pdf")


@dataclass(frozen=True)
class Document:
    """`name` is the path as the user gave it. Only a Word file has `word_document`."""

    name: str
    data: bytes
    prose: Prose
    encoding: Encoding
    word_document: WordDocument | None = None

    @classmethod
    def from_bytes(
        cls,
        name: str,
        data: bytes,
        syntax: str | None = None,
        codec: str | None = None,
        *,
        latex_macros: LatexMacros | None = None,
    ) -> Document:
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
        is_binary = is_binary_file(name)
        text, encoding = ("", Encoding()) if is_binary else decode_bytes(data, name, codec)
        try:
            if not is_binary:
                prose = read_prose(text, syntax or infer_syntax(name), latex_macros=latex_macros)
                return cls(name, data, prose, encoding)
            if not is_word_file(name):
                return cls(name, data, _extract_read_only_prose(name, data), encoding)
            from emendo.documents.syntaxes.word import WordDocument

            word_document = WordDocument(data)
            return cls(name, data, word_document.prose, encoding, word_document)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error

    @property
    def is_binary(self) -> bool:
        """Whether `prose.source` is extracted text, whose offsets do not refer to the file."""
        return is_binary_file(self.name)

    @cached_property
    def line_index(self) -> LineIndex:
        return LineIndex(self.prose.source)

    def encode_corrected(self, splices: Sequence[Splice]) -> bytes:
        """Return the file's bytes with `splices` applied, as tracked changes in a Word file."""
        require_writable_format(self.name)
        if not splices:
            return self.data
        if self.word_document:
            return self.word_document.apply_tracked_changes(splices)
        self._require_lossless_encoding(splices)
        return self.encoding.encode(apply_splices(self.prose.source, splices))

    def encode_splices(self, splices: Sequence[Splice]) -> list[Splice]:
        """Return the splices as they apply to `data`, with one Latin-1 character for each byte."""
        require_writable_format(self.name)
        self._require_lossless_encoding(splices)
        source, codec = self.prose.source, self.encoding.codec
        byte_splices, offset, byte_end = [], 0, len(self.encoding.bom)
        for start, end, text in sorted(splices):
            byte_start = byte_end + len(source[offset:start].encode(codec))
            offset, byte_end = end, byte_start + len(source[start:end].encode(codec))
            byte_splices.append(Splice(byte_start, byte_end, text.encode(codec).decode("latin-1")))
        return byte_splices

    def _require_lossless_encoding(self, splices: Sequence[Splice]) -> None:
        """Raise `InputError` unless the codec encodes `splices` and round-trips the source.

        Some encodings, such as cp932, have two byte sequences for one character.
        """
        codec = self.encoding.codec
        try:
            "".join(splice.text for splice in splices).encode(codec)
            is_lossless = self.encoding.encode(self.prose.source) == self.data
        except UnicodeEncodeError as error:
            character = error.object[error.start]
            raise InputError(
                f"{self.name}: {codec} can't encode {character!r}: save the file as UTF-8"
            ) from error
        if not is_lossless:
            raise InputError(
                f"{self.name}: encoding it as {codec} again would change other bytes:"
                " save the file as UTF-8"
            )


def is_word_file(name: str) -> bool:
    return name.lower().endswith(WORD_EXTENSION)


def is_binary_file(name: str) -> bool:
    return get_extension(name) in (WORD_EXTENSION, *READ_ONLY_EXTENSIONS)


def require_writable_format(name: str) -> None:
    """Raise `InputError` if the file extension of `name` is that of a read-only format."""
    if (extension := get_extension(name)) in READ_ONLY_EXTENSIONS:
        raise InputError(
            f"{name}: fix can't write {extension} files: run emendo check, or save it as .docx"
        )


def _extract_read_only_prose(name: str, data: bytes) -> Prose:
    if get_extension(name) == ".odt":
        from emendo.documents.syntaxes.odt import read_odt

        return read_odt(data)
    from emendo.documents.syntaxes.pdf import read_pdf

    return read_pdf(data)
