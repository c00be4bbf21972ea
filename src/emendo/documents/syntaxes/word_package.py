"""The ZIP package of a Word document: its validation, its size limits and its XML parts."""

import io
import shutil
import struct
import zipfile
import zlib
from copy import copy

from lxml import etree

from emendo.documents.limits import MAX_TEXT_CHARACTERS
from emendo.documents.syntaxes.word_revisions import W
from emendo.runtime.errors import InputError

MAX_UNPACKED_BYTES = 500_000_000
MAX_XML_BYTES = 100_000_000

_CHUNK_BYTES = 1 << 16
_CONTENT_TYPES = "[Content_Types].xml"
_STORY_TYPES = ("main+xml", "footnotes+xml", "endnotes+xml", "header+xml", "footer+xml")
_STYLES_TYPE = "wordprocessingml.styles+xml"
# The only methods that ECMA-376 allows. With any other, zipfile cannot bound a read's memory.
COMPRESSION_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# What zipfile raises for a missing member, a bad header, offset or name, or encryption.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    KeyError,
    OverflowError,
    RuntimeError,
    ValueError,
)


class WordPackage:
    """`parts` maps the name of each part that holds prose to its root, the main part first."""

    def __init__(self, data: bytes) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
            self._archive.getinfo(_CONTENT_TYPES)
        except ZIP_ERRORS as error:
            raise InputError("not a Word document, or one locked with a password") from error
        try:
            self.parts, self.styles = self._parse_parts()
        except InputError:
            raise
        except (*ZIP_ERRORS, etree.XMLSyntaxError) as error:
            reason = " ".join(str(error).split()) or type(error).__name__
            raise InputError(f"a damaged Word document: {reason}") from error

    def serialize(self) -> bytes:
        """Return the package with the current state of `parts`, and every other member as is."""
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for member in self._archive.infolist():
                with archive.open(copy(member), "w") as target:
                    if (root := self.parts.get(member.filename)) is not None:
                        root.getroottree().write(target, encoding="UTF-8", standalone=True)
                    else:
                        with self._archive.open(member) as source:
                            shutil.copyfileobj(source, target)
        return output.getvalue()

    def _parse_parts(self) -> tuple[dict[str, etree._Element], etree._Element | None]:
        members = self._archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
        if any(member.compress_type not in COMPRESSION_METHODS for member in members):
            raise zipfile.BadZipFile("unsupported compression method")
        self._check_xml_size([_CONTENT_TYPES])
        content_types = {
            override.get("PartName", "").lstrip("/"): override.get("ContentType", "")
            for override in self._parse_xml(_CONTENT_TYPES)
        }
        member_names = set(self._archive.namelist())
        story_names = [
            name
            for suffix in _STORY_TYPES
            for name, content_type in content_types.items()
            if content_type.endswith(suffix) and "word" in content_type
            if name in member_names or suffix == _STORY_TYPES[0]  # Ignore a stale content type.
        ]
        style_names = [
            member.filename
            for member in members
            if content_types.get(member.filename, "").endswith(_STYLES_TYPE)
        ][:1]
        if self._check_xml_size(story_names + style_names) > MAX_TEXT_CHARACTERS:
            self._check_text_length(story_names)
        for member in members:  # Verify every checksum now, so that `serialize` cannot fail.
            with self._archive.open(member) as file:
                while file.read(_CHUNK_BYTES):
                    pass
        parts = {name: self._parse_xml(name) for name in story_names}
        if not parts or parts[story_names[0]].tag != f"{W}document":
            raise InputError("not an ordinary Word document: save it as .docx, not as Strict")
        return parts, self._parse_xml(style_names[0]) if style_names else None

    def _check_xml_size(self, names: list[str]) -> int:
        """Return the declared size of the members `names`, which must be within the limit."""
        size = sum(self._archive.getinfo(name).file_size for name in names)
        if size > MAX_XML_BYTES:
            raise InputError(
                f"its text unpacks to more than the limit of {MAX_XML_BYTES // 10**6} MB"
            )
        return size

    def _check_text_length(self, names: list[str]) -> None:
        """Stream the parts, because their trees take about ten times the memory of the XML."""
        length = 0
        for name in names:
            with self._archive.open(name) as file:
                tags = (f"{W}t", f"{W}p")
                for _, element in etree.iterparse(file, tag=tags, resolve_entities=False):
                    length += len(element.text or "") if element.tag == f"{W}t" else 1
                    if length > MAX_TEXT_CHARACTERS:
                        raise InputError(
                            "the text is longer than the limit of"
                            f" {MAX_TEXT_CHARACTERS:,} characters"
                        )
                    _discard_parsed_elements(element)

    def _parse_xml(self, name: str) -> etree._Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        with self._archive.open(name) as file:
            return etree.parse(file, parser, base_url=name).getroot()


def _discard_parsed_elements(element: etree._Element) -> None:
    """Free everything that precedes `element` in a tree that is being streamed."""
    while (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]
        element = parent
