from emendo.documents.prose import ParseWarning, PassageKind
from emendo.documents.prose_builder import ProseBuilder


def test_quoted_spans_may_overlap_and_come_in_any_order():
    builder = ProseBuilder("0123456789")
    builder.mark_quoted(8, 9)
    builder.mark_quoted(1, 6)
    builder.create_nested_builder(PassageKind.ITEM).mark_quoted(2, 3)
    builder.create_nested_builder(PassageKind.ITEM).mark_quoted(5, 7)
    prose = builder.build()
    assert [offset for offset in range(10) if prose.is_quoted(offset)] == [1, 2, 3, 4, 5, 6, 8]


def test_warnings_have_line_numbers_in_source_order():
    builder = ProseBuilder("one\r\ntwo\nthree")
    builder.add_warning(9, "unclosed brace")
    builder.add_warning(10, "unclosed brace")
    builder.create_nested_builder(PassageKind.ITEM).add_warning(0, "unclosed comment")
    assert builder.build().warnings == [
        ParseWarning(1, "unclosed comment"),
        ParseWarning(3, "unclosed brace"),
    ]
