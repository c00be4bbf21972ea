"""Extracts the paragraphs of a Word document's stories: its body, notes, headers and text boxes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from lxml import etree

from emendo.documents.syntaxes.word_revisions import W
from emendo.documents.syntaxes.word_styles import (
    StyleRole,
    StyleSheet,
    find_element,
    get_property,
    has_monospace_font,
)
from emendo.text.tokens import PLACEHOLDER

_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_CHARACTERS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "softHyphen": "\u00ad",
}
_PLACEHOLDERS = frozenset({"sym", "object", "oMath", "oMathPara", "ruby"})
_IGNORED = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "del", "moveFrom"})
# Index, contents and authorities entries and document references print nothing.
_INVISIBLE_FIELDS = frozenset({"XE", "TC", "TA", "RD"})
# The content of these controls comes from elsewhere, and Word overwrites it.
_GENERATED_CONTROLS = frozenset(
    {"dataBinding", "showingPlcHdr", "dropDownList", "date", "checkbox", "citation"}
)
_CONTENT_LOCKS = ("contentLocked", "sdtContentLocked")  # sdtLocked only prevents deletion.
_MAX_INLINE_CODE_WORDS = 3


class Segment(NamedTuple):
    """`element` is the ``w:t`` that holds `text`, or None if `text` cannot be edited."""

    text: str
    element: etree._Element | None = None
    is_quoted: bool = False


class _Marker(Enum):
    FIELD_BEGIN = auto()
    FIELD_END = auto()


class _FieldInstruction(NamedTuple):
    text: str


type _Item = Segment | _Marker | _FieldInstruction


@dataclass(slots=True)
class Paragraph:
    """A paragraph with every revision accepted. `role` is GENERATED in a locked control."""

    role: StyleRole
    segments: list[Segment] = field(default_factory=list)
    has_unclosed_field: bool = False


class _Scope(NamedTuple):
    """What the enclosing elements say about their content."""

    is_locked: bool = False
    is_quoted: bool = False
    is_in_table: bool = False
    is_in_header_or_footer: bool = False


class StoryReader:
    def __init__(self, styles: StyleSheet) -> None:
        self._styles = styles
        self._text_boxes: list[tuple[etree._Element, _Scope]] = []
        self._fallback_copies: dict[etree._Element, list[etree._Element]] = defaultdict(list)

    def read_story(self, root: etree._Element, scope: _Scope | None = None) -> list[Paragraph]:
        """Return the paragraphs under `root`. Those of a text box follow its anchor's."""
        scope = scope or _Scope(is_in_header_or_footer=_get_local_name(root) in ("hdr", "ftr"))
        paragraphs: list[Paragraph] = []
        story: list[tuple[Paragraph, list[_Item]]] = []
        items: list[_Item] = []
        text_box_paragraphs: list[Paragraph] = []
        for element, inner_scope in self._find_paragraphs(root, scope):
            items += self._read_inline(element, inner_scope)
            text_boxes, self._text_boxes = self._text_boxes, []
            for text_box in text_boxes:
                text_box_paragraphs += self.read_story(*text_box)
            if not _joins_next_paragraph(element):
                paragraph = Paragraph(self._get_role(element, inner_scope))
                story.append((paragraph, items))
                paragraphs += (paragraph, *text_box_paragraphs)
                items, text_box_paragraphs = [], []
        _resolve_fields(story)
        return paragraphs

    def get_copies(self, element: etree._Element) -> list[etree._Element]:
        """Return the ``w:t`` `element`, and its duplicates in ``mc:Fallback`` content."""
        duplicates = self._fallback_copies.get(element, ())
        return [element, *(copy for other in duplicates for copy in self.get_copies(other))]

    def _find_paragraphs(
        self, parent: etree._Element, scope: _Scope
    ) -> Iterator[tuple[etree._Element, _Scope]]:
        for child in parent.iterchildren(etree.Element):
            name = _get_local_name(child)
            if name == "p":
                yield child, scope
            elif name == "sdt":
                yield from self._find_paragraphs(child, _enter_control(child, scope))
            elif name == "tc":
                yield from self._find_paragraphs(child, scope._replace(is_in_table=True))
            elif name == "AlternateContent":
                yield from self._find_paragraphs(self._select_alternative(child), scope)
            elif name != "tr" or find_element(child, "trPr/del") is None:
                yield from self._find_paragraphs(child, scope)

    def _get_role(self, paragraph: etree._Element, scope: _Scope) -> StyleRole:
        if scope.is_locked:
            return StyleRole.GENERATED
        role = self._styles.get_role(get_property(paragraph, "pPr/pStyle"))
        if role is StyleRole.BODY and scope.is_in_header_or_footer:
            return StyleRole.HEADING
        is_item = scope.is_in_table or find_element(paragraph, "pPr/numPr") is not None
        return StyleRole.ITEM if role is StyleRole.BODY and is_item else role

    def _read_inline(self, parent: etree._Element, scope: _Scope) -> Iterator[_Item]:
        for child in parent.iterchildren(etree.Element):
            name = _get_local_name(child)
            if name == "t":
                yield Segment(child.text or "", child, scope.is_quoted)
            elif name in _CHARACTERS:
                yield Segment(_CHARACTERS[name])
            elif name in _PLACEHOLDERS:
                yield Segment(PLACEHOLDER)
            elif name == "r":
                yield from self._read_run(child, scope)
            elif name == "sdt":
                inner_scope = _enter_control(child, scope)
                items = self._read_inline(child, inner_scope)
                yield from _mask_items(items) if inner_scope.is_locked else items
            elif name == "fldChar":
                if (character_type := child.get(f"{W}fldCharType")) in ("begin", "end"):
                    yield _Marker.FIELD_BEGIN if character_type == "begin" else _Marker.FIELD_END
            elif name == "instrText":
                yield _FieldInstruction(child.text or "")
            elif name == "fldSimple":
                instruction = _FieldInstruction(child.get(f"{W}instr", ""))
                yield from (_Marker.FIELD_BEGIN, instruction, _Marker.FIELD_END)
            elif name in ("drawing", "pict"):
                self._collect_text_boxes(child, scope)
                if _is_inline_picture(child):
                    yield Segment(PLACEHOLDER)
            elif name == "AlternateContent":
                yield from self._read_alternate_content(child, scope)
            elif name not in _IGNORED:
                yield from self._read_inline(child, scope)

    def _read_run(self, run: etree._Element, scope: _Scope) -> Iterator[_Item]:
        if run.find(f"{W}rPr") is None or (text := run.findtext(f"{W}t")) is None:
            return self._read_inline(run, scope)
        role = self._styles.get_role(get_property(run, "rPr/rStyle"))
        if role is StyleRole.CODE or (
            has_monospace_font(run) and len(text.split()) <= _MAX_INLINE_CODE_WORDS
        ):
            return _mask_items(self._read_inline(run, scope))
        if role is StyleRole.QUOTATION:
            scope = scope._replace(is_quoted=True)
        return self._read_inline(run, scope)

    def _read_alternate_content(self, element: etree._Element, scope: _Scope) -> Iterator[_Item]:
        items = list(self._read_inline(self._select_alternative(element), scope))
        if not items and element.find(f"{_MC}Fallback/{W}t") is not None:
            # This is an extension that prints a character, such as an emoji.
            items.append(Segment(PLACEHOLDER))
        return iter(items)

    def _select_alternative(self, element: etree._Element) -> etree._Element:
        """Return the first branch of an ``mc:AlternateContent``, and link its duplicates."""
        selected, *others = list(element.iterchildren(etree.Element)) or [element]
        texts = list(selected.iter(f"{W}t"))
        for other in others:
            copies = list(other.iter(f"{W}t"))
            if [copy.text for copy in copies] == [text.text for text in texts]:
                for text, copy in zip(texts, copies, strict=True):
                    self._fallback_copies[text].append(copy)
        return selected

    def _collect_text_boxes(self, parent: etree._Element, scope: _Scope) -> None:
        for child in parent.iterchildren(etree.Element):
            if child.tag == f"{W}txbxContent":
                self._text_boxes.append((child, scope))
            elif child.tag == f"{_MC}AlternateContent":
                self._collect_text_boxes(self._select_alternative(child), scope)
            else:
                self._collect_text_boxes(child, scope)


def _get_local_name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def _enter_control(control: etree._Element, scope: _Scope) -> _Scope:
    """Return the scope inside the content control `control`."""
    names = {_get_local_name(child) for child in control.iterfind(f"{W}sdtPr/*")}
    gallery = get_property(control, "sdtPr/docPartObj/docPartGallery")
    return scope._replace(
        is_locked=scope.is_locked
        or get_property(control, "sdtPr/lock") in _CONTENT_LOCKS
        or not names.isdisjoint(_GENERATED_CONTROLS),
        is_quoted=scope.is_quoted or "bibliography" in names or gallery == "Bibliographies",
    )


def _mask_items(items: Iterator[_Item]) -> Iterator[_Item]:
    """Replace the text by one placeholder token. A field may end outside, so its markers stay."""
    yield Segment(PLACEHOLDER)
    yield from (item for item in items if not isinstance(item, Segment))


def _joins_next_paragraph(paragraph: etree._Element) -> bool:
    """Return whether the paragraph mark is deleted, and a paragraph follows directly."""
    properties = find_element(paragraph, "pPr/rPr")
    if properties is None or next(properties.iter(f"{W}del", f"{W}moveFrom"), None) is None:
        return False
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt"), None)
    return following is not None and following.tag == f"{W}p"


def _is_inline_picture(element: etree._Element) -> bool:
    """Return whether a DrawingML or VML picture is in the line of text, and does not float."""
    if element.tag == f"{W}drawing":
        return element.find("{*}inline") is not None
    styles = (shape.get("style", "") for shape in element.iterchildren(etree.Element))
    return not any("position:absolute" in style.replace(" ", "") for style in styles)


def _resolve_fields(story: list[tuple[Paragraph, list[_Item]]]) -> None:
    """Fill in each paragraph's segments, with a placeholder token for each visible field.

    Word rewrites a field's result, which may span paragraphs. An unclosed field is taken to end
    with its paragraph.
    """
    instructions: list[list[str]] = []
    open_fields: list[int] = []
    for _, items in story:
        for item in items:
            if item is _Marker.FIELD_BEGIN:
                open_fields.append(len(instructions))
                instructions.append([])
            elif open_fields and item is _Marker.FIELD_END:
                open_fields.pop()
            elif open_fields and isinstance(item, _FieldInstruction):
                instructions[open_fields[-1]].append(item.text)
    unclosed_fields = set(open_fields)
    field_index = depth = 0
    for paragraph, items in story:
        for item in items:
            is_visible = not depth and not paragraph.has_unclosed_field
            if item is _Marker.FIELD_BEGIN:
                words = "".join(instructions[field_index]).upper().split(maxsplit=1)
                if is_visible and _INVISIBLE_FIELDS.isdisjoint(words[:1]):
                    paragraph.segments.append(Segment(PLACEHOLDER))
                if field_index in unclosed_fields:
                    paragraph.has_unclosed_field = True
                else:
                    depth += 1
                field_index += 1
            elif item is _Marker.FIELD_END:
                depth = max(depth - 1, 0)
            elif is_visible and isinstance(item, Segment) and item.text:
                paragraph.segments.append(item)
