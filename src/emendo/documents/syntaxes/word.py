"""Extraction of prose from a Word document, and writing of corrections as tracked changes."""

from collections.abc import Sequence

from emendo.documents.limits import check_text_length
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.plain import looks_like_title
from emendo.documents.syntaxes.word_editor import SpanEditor, TextSpan
from emendo.documents.syntaxes.word_package import WordPackage
from emendo.documents.syntaxes.word_stories import Paragraph, StoryReader
from emendo.documents.syntaxes.word_styles import StyleRole, StyleSheet
from emendo.text.splices import Splice


class WordDocument:
    """`prose.source` is the text with every revision accepted, and a line for each paragraph."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.prose, _ = read_word_prose(WordPackage(data))

    def apply_tracked_changes(self, splices: Sequence[Splice]) -> bytes:
        """Return the file's bytes with each splice of `prose.source` added as a revision."""
        package = WordPackage(self._data)
        _, spans = read_word_prose(package)
        editor = SpanEditor(package, self.prose.source, spans)
        for splice in sorted(splices, reverse=True):
            editor.track_change(splice)
        return package.serialize()


def read_word_prose(package: WordPackage) -> tuple[Prose, list[TextSpan]]:
    reader = StoryReader(StyleSheet(package.styles))
    paragraphs = [
        paragraph for root in package.parts.values() for paragraph in reader.read_story(root)
    ]
    lines = ["".join(segment.text for segment in paragraph.segments) for paragraph in paragraphs]
    builder = ProseBuilder("".join(line + "\n" for line in lines))
    check_text_length(builder.source)
    spans: list[TextSpan] = []
    line_start = 0
    for paragraph, line in zip(paragraphs, lines, strict=True):
        position, line_start = line_start, line_start + len(line) + 1
        if paragraph.has_unclosed_field:
            message = "unclosed field: the rest of the paragraph is not checked"
            builder.add_warning(line_start - 1, message)
        if paragraph.role in (StyleRole.CODE, StyleRole.GENERATED):
            builder.interrupt_passage()
            continue
        builder.kind = _get_kind(paragraph, line)
        for text, element, is_quoted in paragraph.segments:
            start, position = position, position + len(text)
            if is_quoted or paragraph.role is StyleRole.QUOTATION:
                builder.mark_quoted(start, position)
            if element is None:
                builder.add_character(text, start, position)
            else:
                builder.add_text(start, position)
                spans.append(TextSpan(start, position, reader.get_copies(element)))
        builder.end_passage()
    return builder.build(), spans


def _get_kind(paragraph: Paragraph, text: str) -> PassageKind:
    if paragraph.role is StyleRole.HEADING:
        return PassageKind.HEADING
    return (
        PassageKind.ITEM
        if paragraph.role is StyleRole.ITEM or looks_like_title(text)
        else PassageKind.BODY
    )
