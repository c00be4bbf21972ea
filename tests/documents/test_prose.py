import pytest

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes.registry import read_prose
from emendo.text.splices import Splice, apply_splices


def replace_in_passage(source, syntax, old, new):
    """Return `source` with `old` replaced in its only passage, or None if that is not allowed."""
    prose = read_prose(source, syntax)
    (passage,) = prose.passages
    start = passage.text.index(old)
    splice = prose.map_splice_to_source(passage, Splice(start, start + len(old), new))
    return splice and apply_splices(source, [splice])


@pytest.mark.parametrize(
    ("source", "syntax", "old", "new", "expected"),
    [
        ("A *very very* big dog.", "markdown", "very very", "very", "A *very* big dog."),
        ("A *very* very big dog.", "markdown", "very very", "very", None),
        ("See *the* dog.", "markdown", "the", "", None),
        ("See *the dog* run.", "markdown", "the ", "", "See *dog* run."),
        ("It costs five.", "markdown", "five", "$5", None),
        ("Salt and oil.", "html", "and", "&", "Salt &amp; oil."),
        ("Two caf&eacute; here.", "html", "café", "cafés", "Two caf&eacute;s here."),
        ("A kaf&eacute; here.", "html", "kafé", "café", "A caf&eacute; here."),
    ],
)
def test_a_splice_maps_to_the_source_only_if_it_preserves_markup(
    source, syntax, old, new, expected
):
    assert replace_in_passage(source, syntax, old, new) == expected


def test_only_an_on_directive_ends_an_off_directive():
    source = (
        "One.\n\n<!-- emendo: off -->\n\nTwo. <!-- emendo: ignore-line -->\n\nThree.\n\n"
        "<!-- emendo: on -->\n\nFour."
    )
    prose = read_prose(source, "markdown")
    words = ["One", "Two", "Three", "Four"]
    assert [word for word in words if prose.is_suppressed(source.index(word))] == ["Two", "Three"]


@pytest.mark.parametrize(
    ("text", "expected"), [("and it stops.", PassageKind.ITEM), ("It stops.", PassageKind.BODY)]
)
def test_a_lowercase_passage_after_a_code_block_is_a_fragment(text, expected):
    prose = read_prose(f"Run this\n\n    code\n\n{text}", "markdown")
    assert [passage.kind for passage in prose.passages] == [PassageKind.ITEM, expected]
