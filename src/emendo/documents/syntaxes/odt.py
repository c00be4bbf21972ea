"""An OpenDocument text (``.odt``) as read-only prose, with a line for each paragraph."""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from emendo.documents.limits import MAX_TEXT_CHARACTERS, check_nesting_depth
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.plain import looks_like_title
from emendo.documents.syntaxes.word_package import COMPRESSION_METHODS, MAX_XML_BYTES, ZIP_ERRORS
from emendo.documents.syntaxes.word_styles import MONOSPACE_FONT, StyleRole, classify_style_names
from emendo.runtime.errors import InputError
from emendo.text.tokens import PLACEHOLDER

_OFFICE, _STYLE, _TEXT, _TABLE, _DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "text", "table", "drawing")
)
_PARAGRAPH_TAGS = frozenset({f"{_TEXT}p", f"{_TEXT}h"})
_INLINE_TAGS = frozenset(_TEXT + name for name in "a meta ruby ruby-base span".split())
_SPACE_TAGS = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": " "}
_SKIPPED_TAGS = frozenset(
    _TEXT + name
    for name in "alphabetical-index illustration-index note-citation number object-index ruby-text"
    " table-index table-of-content tracked-changes user-index".split()
) | {f"{_OFFICE}master-styles", f"{_DRAW}object"}
_CONTAINER_ROLES = {
    f"{_TEXT}h": StyleRole.HEADING,
    f"{_TEXT}list-item": StyleRole.ITEM,
    f"{_TEXT}note-body": StyleRole.BODY,
    f"{_TEXT}bibliography": StyleRole.QUOTATION,
    f"{_TABLE}table-cell": StyleRole.ITEM,
}
# LibreOffice's built-in character styles whose names differ from Word's.
_BUILT_IN_ROLES = {"Citation": StyleRole.QUOTATION} | dict.fromkeys(
    ("Example", "Source Text", "Teletype", "User Entry", "Variable"), StyleRole.CODE
)
_XML_WHITESPACE = re.compile(r"[ \t\r\n]+")
_MAX_INHERITANCE_DEPTH = 20
_CHUNK_BYTES = 1 << 16
_NOT_ODT_MESSAGE = "not an OpenDocument text, or one locked with a password"


class _Segment(NamedTuple):
    text: str
    role: StyleRole


@dataclass(slots=True)
class _Paragraph:
    role: StyleRole
    segments: list[_Segment] = field(default_factory=list)
    length: int = 0
    comments: list[tuple[int, str]] = field(default_factory=list)


class _Context(NamedTuple):
    """The state inside an open element. `is_prose` is false in a field, such as a date."""

    paragraph: _Paragraph | None = None
    role: StyleRole = StyleRole.BODY
    is_prose: bool = False
    is_skipped: bool = False
    is_comment: bool = False


def read_odt(data: bytes) -> Prose:
    """Return the prose. Its `source` is the extracted text, with tracked changes accepted."""
    target = _ParserTarget()
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [archive.getinfo("content.xml")]
    except ZIP_ERRORS as error:
        raise InputError(_NOT_ODT_MESSAGE) from error
    if "styles.xml" in archive.namelist():
        members.insert(0, archive.getinfo("styles.xml"))
    if sum(member.file_size for member in members) > MAX_XML_BYTES:
        raise InputError(f"its text unpacks to more than the limit of {MAX_XML_BYTES // 10**6} MB")
    warnings = [_parse_member(archive, member, target) for member in members]
    if not target.has_text_body:
        raise InputError(_NOT_ODT_MESSAGE)
    texts = (segment.text for paragraph in target.paragraphs for segment in paragraph.segments)
    builder = ProseBuilder("".join(texts))
    for warning in filter(None, warnings):
        builder.add_warning(0, warning)
    offset = 0
    for paragraph in target.paragraphs:
        offset = _add_paragraph(builder, paragraph, offset)
    return builder.build()


def _parse_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: _ParserTarget) -> str:
    """Stream the XML of `member` to `target`, and return a warning if it is malformed."""
    parser = etree.XMLParser(target=target, recover=True, resolve_entities=False)  # type: ignore[arg-type]
    try:
        if member.compress_type not in COMPRESSION_METHODS:
            raise zipfile.BadZipFile("unsupported compression method")
        with archive.open(member) as file:
            while chunk := file.read(_CHUNK_BYTES):
                parser.feed(chunk)
        parser.close()
    except (*ZIP_ERRORS, etree.XMLSyntaxError) as error:
        reason = " ".join(str(error).split()) or type(error).__name__
        raise InputError(f"a damaged OpenDocument text: {reason}") from error
    for entry in parser.feed_error_log.filter_from_errors():
        return (
            f"invalid XML at line {entry.line} of {member.filename}; the readable text is checked"
        )
    return ""


def _add_paragraph(builder: ProseBuilder, paragraph: _Paragraph, start: int) -> int:
    """Add `paragraph`, whose line begins at `start`, and return the start of the next line."""
    offset = start
    for text, role in paragraph.segments:
        segment_start, offset = offset, offset + len(text)
        if role is StyleRole.QUOTATION:
            builder.mark_quoted(segment_start, offset)
        if role in (StyleRole.CODE, StyleRole.GENERATED):
            builder.add_placeholder(segment_start, offset)
        elif text != "\n":
            builder.add_text(segment_start, offset)
    for column, comment in paragraph.comments:
        builder.add_comment(comment, start + column, start + column)
    is_item = paragraph.role is StyleRole.ITEM or looks_like_title(builder.source[start:offset])
    builder.kind = PassageKind.ITEM if is_item else PassageKind.BODY
    if paragraph.role is StyleRole.HEADING:
        builder.kind = PassageKind.HEADING
    (builder.interrupt_passage if paragraph.role is StyleRole.CODE else builder.end_passage)()
    return offset


class _ParserTarget:
    """Collects styles and paragraphs from lxml's parser events, without building a tree."""

    def __init__(self) -> None:
        self.paragraphs: list[_Paragraph] = []
        self.has_text_body = False
        self._contexts = [_Context()]
        self._text_parts: list[str] = []
        self._text_length = 0
        # Styles are keyed by family and name.
        self._style_roles: dict[tuple[str, str], StyleRole | None] = {}
        self._parent_names: dict[tuple[str, str], str] = {}
        self._style_key = ("", "")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._flush_text()
        context = self._contexts[-1]
        self._contexts.append(
            context if context.is_skipped else self._enter_element(context, tag, attributes)
        )
        check_nesting_depth(len(self._contexts) - 1)

    def end(self, tag: str) -> None:
        self._flush_text()
        if len(self._contexts) > 1:
            self._contexts.pop()

    def data(self, text: str) -> None:
        context = self._contexts[-1]
        if context.paragraph and not context.is_skipped:
            self._text_parts.append(text)

    def doctype(self, *identifiers: str | None) -> None:
        """A DTD can declare entities, whose expansion is not bounded by MAX_XML_BYTES."""
        raise InputError("not an ordinary OpenDocument text: its XML has a DTD")

    def close(self) -> None:
        self._flush_text()
        del self._contexts[1:]

    def _enter_element(
        self, context: _Context, tag: str, attributes: Mapping[str, str]
    ) -> _Context:
        if tag in _SKIPPED_TAGS:
            return context._replace(is_skipped=True)
        if context.is_comment or tag == f"{_OFFICE}annotation":
            return context._replace(is_comment=True)
        role = _CONTAINER_ROLES.get(tag, context.role)
        style_name = attributes.get(f"{_TEXT}style-name", "")
        if tag in _PARAGRAPH_TAGS:
            if role is not StyleRole.QUOTATION:
                role = self._resolve_role("paragraph", style_name) or role
            self._add_text_length(1)
            self.paragraphs.append(_Paragraph(role, [_Segment("\n", StyleRole.BODY)]))
            return _Context(self.paragraphs[-1], role, is_prose=True)
        if tag in _INLINE_TAGS:
            span_role = self._resolve_role("text", style_name)
            is_significant = span_role in (StyleRole.CODE, StyleRole.QUOTATION)
            return context._replace(role=span_role) if span_role and is_significant else context
        if tag in _SPACE_TAGS:
            self._add_segment(context, _SPACE_TAGS[tag])
        elif attributes.get(f"{_TEXT}anchor-type") == "as-char":
            self._add_segment(context._replace(is_prose=False), PLACEHOLDER)
        elif tag == f"{_OFFICE}text":
            self.has_text_body = True
        elif tag.startswith(_STYLE):
            self._read_style(tag, attributes)
        is_field = tag.startswith(_TEXT) and tag != f"{_TEXT}note"
        return _Context(context.paragraph if is_field else None, role)

    def _read_style(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == f"{_STYLE}style":
            name = attributes.get(f"{_STYLE}name", "")
            key = self._style_key = (attributes.get(f"{_STYLE}family", ""), name)
            self._parent_names[key] = attributes.get(f"{_STYLE}parent-style-name", "")
            name = attributes.get(f"{_STYLE}display-name", name.replace("_20_", " "))
            self._style_roles[key] = _BUILT_IN_ROLES.get(name) or classify_style_names(name)
        # A paragraph style's font is ignored: whole manuscripts are set in Courier.
        elif self._style_key[0] == "text" and MONOSPACE_FONT.search(
            attributes.get(f"{_STYLE}font-name", "")
        ):
            self._style_roles[self._style_key] = StyleRole.CODE

    def _resolve_role(self, family: str, name: str) -> StyleRole | None:
        for _ in range(_MAX_INHERITANCE_DEPTH):
            if (role := self._style_roles.get((family, name))) or not name:
                return role
            name = self._parent_names.get((family, name), "")
        return None

    def _flush_text(self) -> None:
        if self._text_parts:
            text = _XML_WHITESPACE.sub(" ", "".join(self._text_parts))
            self._text_parts.clear()
            self._add_segment(self._contexts[-1], text)

    def _add_segment(self, context: _Context, text: str) -> None:
        if not (paragraph := context.paragraph):
            return
        if context.is_comment:
            paragraph.comments.append((paragraph.length, text))
            return
        segments = paragraph.segments
        if len(segments) == 1 or segments[-2].text.endswith(" "):
            text = text.lstrip(" ")
        if text:
            self._add_text_length(len(text))
            paragraph.length += len(text)
            role = context.role if context.is_prose else StyleRole.GENERATED
            segments.insert(-1, _Segment(text, role))  # The last segment is the line break.

    def _add_text_length(self, length: int) -> None:
        self._text_length += length
        if self._text_length > MAX_TEXT_CHARACTERS:
            raise InputError(
                f"the text is longer than the limit of {MAX_TEXT_CHARACTERS:,} characters"
            )
