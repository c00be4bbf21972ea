"""Writing of comments to a Word document, each with an optional tracked change."""

import io
import posixpath
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import count
from typing import NamedTuple

from lxml import etree

from emendo.documents.syntaxes.word import read_word_prose
from emendo.documents.syntaxes.word_editor import SpanEditor
from emendo.documents.syntaxes.word_package import WordPackage
from emendo.documents.syntaxes.word_revisions import AUTHOR, W
from emendo.runtime.errors import InputError
from emendo.text.splices import Splice

_CONTENT_TYPES_PART = "[Content_Types].xml"
_COMMENTS_CONTENT_TYPE = (
    "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
)
_RELATIONSHIPS_CONTENT_TYPE = "application/vnd.openxmlformats-package.relationships+xml"
_COMMENTS_RELATIONSHIP = (
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
)
_RELATIONSHIPS_NAMESPACE = "http://schemas.openxmlformats.org/package/2006/relationships"


class Comment(NamedTuple):
    """A comment on a non-empty span of the document's text. `replacement` is a tracked change."""

    start: int
    end: int
    text: str
    replacement: str | None = None


def add_comments(data: bytes, comments: Sequence[Comment]) -> bytes:
    """Return the Word file `data` with `comments` added. Their spans must not overlap.

    A comment on a header, footer or text box quotes its span, and is anchored at the end of the
    first paragraph of the body.
    """
    if not comments:
        return data
    package = _ExtensiblePackage(data)
    prose, spans = read_word_prose(package)
    first_paragraph = next(next(iter(package.parts.values())).iter(f"{W}p"), None)
    comments_root = package.load_comments()
    editor = SpanEditor(package, prose.source, spans)
    comment_elements = []
    # In reverse order, splitting a run does not invalidate the remaining comments' offsets.
    for comment in sorted(comments, key=lambda comment: comment.start, reverse=True):
        comment_id, text = str(next(editor.ids)), comment.text
        range_start, *range_end = _create_anchors(comment_id)
        if can_anchor := editor.allows_comment(comment.start):
            editor.insert_elements(comment.end - 1, comment.end, range_end)
        if comment.replacement is not None:
            editor.track_change(Splice(comment.start, comment.end, comment.replacement))
        if can_anchor:
            editor.insert_elements(comment.start, comment.start, [range_start])
        elif first_paragraph is not None:
            first_paragraph.extend([range_start, *range_end])
            text = f"“{prose.source[comment.start : comment.end]}”: {text}"
        comment_elements.append(_create_comment(comment_id, text, editor.time))
    comments_root.extend(reversed(comment_elements))
    return package.serialize()


class _ExtensiblePackage(WordPackage):
    """A package whose `parts` may include members that the archive does not have yet."""

    def load_comments(self) -> etree._Element:
        """Return the root of the comments part, which is created and registered if necessary."""
        directory, main_name = posixpath.split(next(iter(self.parts)))
        relationships = self._load_part(
            posixpath.join(directory, "_rels", f"{main_name}.rels"),
            _RELATIONSHIPS_CONTENT_TYPE,
            etree.Element(
                f"{{{_RELATIONSHIPS_NAMESPACE}}}Relationships",
                nsmap={None: _RELATIONSHIPS_NAMESPACE},  # type: ignore[dict-item]
            ),
        )
        relationship = relationships.find(f"*[@Type='{_COMMENTS_RELATIONSHIP}']")
        if relationship is None:
            used_ids = {element.get("Id") for element in relationships}
            attributes = {
                "Id": next(f"rId{number}" for number in count(1) if f"rId{number}" not in used_ids),
                "Type": _COMMENTS_RELATIONSHIP,
                "Target": "comments.xml",
            }
            relationship = _append_child(relationships, "Relationship", attributes)
        path = posixpath.normpath(posixpath.join("/", directory, relationship.get("Target", "")))
        empty_root = etree.Element(f"{W}comments", nsmap={"w": W[1:-1]})
        return self._load_part(path.lstrip("/"), _COMMENTS_CONTENT_TYPE, empty_root)

    def serialize(self) -> bytes:
        output = io.BytesIO(super().serialize())
        with zipfile.ZipFile(output, "a", zipfile.ZIP_DEFLATED) as archive:
            for name in sorted(self.parts.keys() - archive.namelist()):
                xml = etree.tostring(self.parts[name], encoding="UTF-8", standalone=True)
                archive.writestr(name, xml)
        return output.getvalue()

    def _load_part(self, name: str, content_type: str, default: etree._Element) -> etree._Element:
        """Add the member `name` to `parts` and return its root, or `default` if it is missing."""
        if name in self._archive.namelist():
            return self._load_member(name)
        content_types = self._load_member(_CONTENT_TYPES_PART)
        if all(override.get("PartName") != f"/{name}" for override in content_types):
            attributes = {"PartName": f"/{name}", "ContentType": content_type}
            _append_child(content_types, "Override", attributes)
        return self.parts.setdefault(name, default)

    def _load_member(self, name: str) -> etree._Element:
        if name not in self.parts:
            self._check_xml_size([name])
            try:
                self.parts[name] = self._parse_xml(name)
            except etree.XMLSyntaxError as error:
                raise InputError(f"a damaged Word document: {error}") from error
        return self.parts[name]


def _append_child(parent: etree._Element, name: str, attributes: dict[str, str]) -> etree._Element:
    """Append and return an element in the namespace of `parent`."""
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name), attributes)


def _create_anchors(comment_id: str) -> Iterable[etree._Element]:
    """Return a comment's range start, its range end and the run with its reference."""
    attributes, namespaces = {f"{W}id": comment_id}, {"w": W[1:-1]}
    run = etree.Element(f"{W}r", nsmap=namespaces)
    etree.SubElement(run, f"{W}commentReference", attributes)
    return (
        etree.Element(f"{W}commentRangeStart", attributes, namespaces),
        etree.Element(f"{W}commentRangeEnd", attributes, namespaces),
        run,
    )


def _create_comment(comment_id: str, text: str, time: datetime) -> etree._Element:
    attributes = {
        f"{W}id": comment_id,
        f"{W}author": AUTHOR,
        f"{W}date": time.strftime("%Y-%m-%dT%H:%M:%SZ"),
    }
    comment = etree.Element(f"{W}comment", attributes, {"w": W[1:-1]})
    paragraph = etree.SubElement(comment, f"{W}p")
    etree.SubElement(etree.SubElement(paragraph, f"{W}r"), f"{W}annotationRef")
    etree.SubElement(etree.SubElement(paragraph, f"{W}r"), f"{W}t").text = text
    return comment
