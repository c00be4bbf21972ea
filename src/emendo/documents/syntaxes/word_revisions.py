"""Tracked changes in WordprocessingML."""

from collections.abc import Iterator
from copy import deepcopy
from datetime import datetime

from lxml import etree

from emendo.text.splices import Splice, measure_common_affixes

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
AUTHOR = "Emendo"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class RevisionWriter:
    """Writes tracked changes. `ids` must yield IDs that the document does not use."""

    def __init__(self, ids: Iterator[int], time: datetime) -> None:
        self._ids = ids
        self._date = time.strftime("%Y-%m-%dT%H:%M:%SZ")

    @staticmethod
    def narrow_splice(source: str, splice: Splice) -> Splice:
        """Return `splice` without the unchanged whole words at its start and end."""
        old, new = source[splice.start : splice.end], splice.text

        def splits_word(text: str, offset: int) -> bool:
            return 0 < offset < len(text) and not {text[offset - 1], text[offset]} & set(
                ' ,.;:!?-"\u00a0'
            )

        prefix_length, _ = measure_common_affixes(old, new)
        while splits_word(old, prefix_length) or splits_word(new, prefix_length):
            prefix_length -= 1
        suffix_length, _ = measure_common_affixes(
            old[prefix_length:][::-1], new[prefix_length:][::-1]
        )
        while suffix_length and (
            splits_word(old, len(old) - suffix_length) or splits_word(new, len(new) - suffix_length)
        ):
            suffix_length -= 1
        return Splice(
            splice.start + prefix_length,
            splice.end - suffix_length,
            new[prefix_length : len(new) - suffix_length],
        )

    def replace_text(self, element: etree._Element, start: int, end: int, new: str) -> None:
        """Mark a span of the ``w:t`` `element` as deleted, and `new` as inserted.

        `element` retains the text before `start`. The remainder moves to a new run.
        """
        run, text = element.getparent(), element.text or ""
        assert run is not None
        new_siblings = []
        if end > start:
            new_siblings.append(
                self._create_revision("del", self._create_run(run, "delText", text[start:end]))
            )
        if new:
            new_siblings.append(self._create_revision("ins", self._create_run(run, "t", new)))
        remainder = self._create_run(run, "t", text[end:])
        remainder.extend(list(element.itersiblings()))
        if any(child.tag != f"{W}rPr" for child in remainder):
            new_siblings.append(remainder)
        element.text = text[:start]
        element.set(_XML_SPACE, "preserve")
        for sibling in reversed(new_siblings):
            run.addnext(sibling)
        for sibling in new_siblings:
            if sibling.tag == f"{W}ins":
                self._unnest_insertion(sibling)

    def _create_run(self, run: etree._Element, tag: str, text: str) -> etree._Element:
        """Return a run with the properties of `run`, and `text` in a `tag` child."""
        copy = _copy_without_children(run)
        if (properties := run.find(f"{W}rPr")) is not None:
            copy.append(deepcopy(properties))
            for change in copy.iter(f"{W}rPrChange"):
                change.set(f"{W}id", str(next(self._ids)))
        if text:
            etree.SubElement(copy, f"{W}{tag}", {_XML_SPACE: "preserve"}).text = text
        return copy

    def _create_revision(self, tag: str, run: etree._Element) -> etree._Element:
        attributes = {f"{W}id": str(next(self._ids)), f"{W}author": AUTHOR, f"{W}date": self._date}
        revision = run.makeelement(f"{W}{tag}", attributes)
        revision.append(run)
        return revision

    def _unnest_insertion(self, insertion: etree._Element) -> None:
        """Split an enclosing insertion around `insertion`, because insertions can't be nested."""
        parent = insertion.getparent()
        if parent is None or parent.tag not in (f"{W}ins", f"{W}moveTo"):
            return
        if following := list(insertion.itersiblings()):
            remainder = _copy_without_children(parent)
            remainder.set(f"{W}id", str(next(self._ids)))
            remainder.extend(following)
            parent.addnext(remainder)
        parent.addnext(insertion)


def _copy_without_children(element: etree._Element) -> etree._Element:
    return element.makeelement(
        element.tag, {str(key): str(value) for key, value in element.items()}
    )
