"""Classifies a Word document's styles by what they are used for."""

import re
from enum import Enum, auto

from lxml import etree

from emendo.documents.syntaxes.word_revisions import W


class StyleRole(Enum):
    BODY = auto()
    HEADING = auto()
    ITEM = auto()
    QUOTATION = auto()  # Includes a bibliography's entries.
    CODE = auto()
    GENERATED = auto()  # An index or a table of contents, which Word rewrites.


# Searched in order in a style's name and ID, as lower-case words. Word translates the IDs of
# built-in styles, but stores their names in English.
_ROLE_PATTERNS = [
    (role, re.compile(rf"\b(?:{pattern})\b"))
    for role, pattern in (
        (StyleRole.HEADING, r"heading|^title|^subtitle"),
        (StyleRole.ITEM, r"caption"),
        (StyleRole.GENERATED, r"^(?:toc|index) \d+|^table of (?:figures|authorities)"),
        (
            StyleRole.CODE,
            r"(?:source|program)?code(?:block)?|verbatim|preformatted|listing|^macro"
            r"|^html (?:keyboard|sample|typewriter|variable)",
        ),
        (
            StyleRole.QUOTATION,
            r"(?:block)?quot(?:e|ation)s?|^block text|epigraph|verse|bibliography|references"
            r"|^reference(?: list| ?item)?$|works cited",
        ),
        (StyleRole.ITEM, r"^list"),
    )
]
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
MONOSPACE_FONT = re.compile(r"Courier|Consolas|Menlo|Mono(?!type)")
_MAX_INHERITANCE_DEPTH = 20


class StyleSheet:
    """`root` is that of the styles part. Without one, styles are classified by ID alone."""

    def __init__(self, root: etree._Element | None) -> None:
        styles = [] if root is None else root.findall(f"{W}style")
        self._styles = {style.get(f"{W}styleId"): style for style in styles}
        self._roles: dict[str, StyleRole] = {}

    def get_role(self, style_id: str) -> StyleRole:
        """Return the role of `style_id`, or else of the nearest style that it is based on."""
        if style_id not in self._roles:
            self._roles[style_id] = self._resolve_role(style_id)
        return self._roles[style_id]

    def _resolve_role(self, style_id: str) -> StyleRole:
        for _ in range(_MAX_INHERITANCE_DEPTH):
            style = self._styles.get(style_id)
            name = "" if style is None else get_property(style, "name")
            if role := classify_style_names(name, style_id):
                return role
            if style is None:
                break
            # A paragraph style's font proves nothing: whole manuscripts are set in Courier.
            if style.get(f"{W}type") == "character" and has_monospace_font(style):
                return StyleRole.CODE
            style_id = get_property(style, "basedOn")
        return StyleRole.BODY


def classify_style_names(*names: str) -> StyleRole | None:
    """Return the first role that any of a style's `names` indicates."""
    labels = [" ".join(_WORD.findall(name)).lower() for name in names]
    roles = (role for role, pattern in _ROLE_PATTERNS if any(map(pattern.search, labels)))
    return next(roles, None)


def has_monospace_font(run_or_style: etree._Element) -> bool:
    return bool(MONOSPACE_FONT.search(get_property(run_or_style, "rPr/rFonts", "ascii")))


def get_property(parent: etree._Element, path: str, attribute: str = "val") -> str:
    """Return `attribute` of the element at `path`, such as ``pPr/pStyle``, or ``""``."""
    element = find_element(parent, path)
    return "" if element is None else element.get(f"{W}{attribute}", "")


def find_element(parent: etree._Element, path: str) -> etree._Element | None:
    """Return the first element at `path`, whose steps are in the WordprocessingML namespace."""
    return parent.find(W + path.replace("/", f"/{W}"))
