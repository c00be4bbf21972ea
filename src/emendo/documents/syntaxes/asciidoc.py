"""AsciiDoc as a mask over its source, following Asciidoctor's block grammar."""

import re
from collections.abc import Sequence

from emendo.documents.limits import check_nesting_depth
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.asciidoc_inline import AsciidocInlineParser
from emendo.documents.syntaxes.asciidoc_tables import split_prose_cells
from emendo.documents.syntaxes.masking import warn_unclosed
from emendo.documents.syntaxes.source_lines import (
    InlineText,
    Line,
    find_blank_line,
    split_source_lines,
)
from emendo.documents.syntaxes.splice_validation import Constraint, SpliceGuard

_DELIMITER = re.compile(r"(?:([-.=*_+/])\1{3,}+|--|[|,:!]={3,}+)\Z|```(?!`)")
_COMMENT = re.compile(r"//(?!/)")
_PREPROCESSOR_DIRECTIVE = re.compile(r"(?:ifn?def|ifeval|endif|include)::.*\]\Z")
_BLOCK_MACRO = re.compile(r"\w[\w-]*+::(?!\s)[^\[]*+\[.*\]\Z")
_ATTRIBUTE_ENTRY = re.compile(r":!?\w[^:]*+:(?:\s|\Z)")
_ATTRIBUTE_LIST = re.compile(r"""\[(?:[\w.#%{,"'].*|\[.*\])?\]\Z""")
_STYLE = re.compile(r"""\[["']?([\w-]++)(?!\s*=)""")
_BLOCK_TITLE = re.compile(r"\.(?=\.?[^\s.])")
_SECTION_MARKER = re.compile(r"(={1,6}|#{1,6})\s+")
_UNDERLINE = re.compile(r"([-=~^+])\1*+\Z")
_LIST_MARKER = re.compile(
    r"(?:-|\*++|\.++|\u2022|\d++\.|[a-zA-Z]\.|[IVXivx]++\)|<(?:\d++|\.)>)\s++(?:\[[ x*]\]\s+)?"
)
_DESCRIPTION_TERM = re.compile(r".+?(?::{2,4}|;;)(?:\s+|\Z)")
_ADMONITION_LABEL = re.compile(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):\s+")
_QUOTE_PREFIX = re.compile(r">(?: |\Z)")
_CROSS_REFERENCE = re.compile(r"(?:<<|xref:)(?:[^\s#<>,\[]{0,200}+#)?([^<>,\[]{1,200})")
_FRONT_MATTER = re.compile(r"\ufeff?---\r?\n(?=\w+:)(?:.*\n)*?---\r?\n")
# A line this close to the length of the delimiter below it could become a section title.
_MAX_TITLE_LENGTH_DIFFERENCE = 12

# A verse is preformatted, and in a manual page it holds the command's synopsis.
_CODE_STYLES = frozenset(
    "asciimath comment latexmath listing literal pass source stem verse".split()
)
# A paragraph or an open block with any other style is treated as code.
_PROSE_STYLES = frozenset(
    "CAUTION IMPORTANT NOTE TIP WARNING abstract example normal open partintro quote "
    "sidebar".split()
)


def read_asciidoc(source: str) -> Prose:
    builder, guard = ProseBuilder(source), SpliceGuard(source)
    guard.find_references(_CROSS_REFERENCE)
    front_matter = _FRONT_MATTER.match(source)
    lines = split_source_lines(source, front_matter.end() if front_matter else 0, len(source))
    _BlockReader(builder, guard, lines, PassageKind.BODY, depth=0).read_blocks()
    return guard.build_prose(builder)


class _BlockReader:
    """Reads sibling blocks. A method that takes `index` returns the index after its block."""

    def __init__(
        self,
        builder: ProseBuilder,
        guard: SpliceGuard,
        lines: Sequence[Line],
        kind: PassageKind,
        *,
        depth: int,
    ) -> None:
        check_nesting_depth(depth)
        self._builder = builder
        self._guard = guard
        self._source = builder.source
        self._lines = lines
        self._kind = kind
        self._depth = depth
        self._attributes = ""  # The attribute lists above the next block.
        self._style = ""
        self._last_delimiter_indices = {
            line.get_text(self._source): index
            for index, line in enumerate(lines)
            if self._match_unindented(_DELIMITER, line)
        }

    def read_blocks(self) -> None:
        index = 0
        while index < len(self._lines):
            if end_index := self._read_metadata(index):
                index = end_index
            else:
                index = self._read_block(index)
                self._attributes = self._style = ""

    def _match_unindented(self, pattern: re.Pattern[str], line: Line) -> re.Match[str] | None:
        return None if line.indent else line.match_pattern(pattern, self._source)

    def _read_metadata(self, index: int) -> int | None:
        """Read a line that may precede a block. Return None if a block starts at `index`."""
        source, line = self._source, self._lines[index]
        text = line.get_text(source)
        if self._match_unindented(_ATTRIBUTE_ENTRY, line):
            for end_index in range(index, len(self._lines)):
                if not self._lines[end_index].get_text(source).endswith((" \\", " +")):
                    return end_index + 1
            return len(self._lines)
        if self._match_unindented(_ATTRIBUTE_LIST, line):
            self._attributes = text if "=" in text else self._attributes
            self._style = style[1] if (style := _STYLE.match(text)) else self._style
        elif marker := self._match_unindented(_BLOCK_TITLE, line):
            self._builder.interrupt_passage()
            self._add_passage([line.slice_span(source, marker.end(), line.end)], PassageKind.ITEM)
        elif not (line.is_blank or text == "+" or self._read_hidden_line(line)):
            return None
        return index + 1

    def _read_hidden_line(self, line: Line) -> bool:
        """Return whether `line` is a comment or a directive, which may be inside a paragraph."""
        if self._match_unindented(_COMMENT, line):
            self._builder.add_comment(line.get_text(self._source), line.start, line.end)
            return True
        return bool(self._match_unindented(_PREPROCESSOR_DIRECTIVE, line))

    def _read_block(self, index: int) -> int:
        source, line = self._source, self._lines[index]
        if delimiter := self._match_unindented(_DELIMITER, line):
            return self._read_delimited_block(index, delimiter[0])
        if end_index := self._read_section_title(index):
            return end_index
        if self._match_unindented(_BLOCK_MACRO, line):
            self._builder.interrupt_passage()
            return index + 1
        if self._style not in _CODE_STYLES and (marker := self._match_item_marker(line)):
            return self._read_list_item(index, marker.end())
        if (self._style and self._style not in _PROSE_STYLES) or (line.indent and not self._style):
            self._builder.interrupt_passage()
            return self._find_literal_end(index)
        label = line.match_pattern(_ADMONITION_LABEL, source)
        return self._read_paragraph(index, label.end() if label else line.start, is_item=False)

    def _match_item_marker(self, line: Line) -> re.Match[str] | None:
        """The marker of a description includes its term, which is usually an identifier."""
        return line.match_pattern(_LIST_MARKER, self._source) or line.match_pattern(
            _DESCRIPTION_TERM, self._source
        )

    def _find_literal_end(self, index: int) -> int:
        """With a style, a literal paragraph ends only at a blank line or a list continuation."""
        for end_index in range(index + 1, len(self._lines)):
            line = self._lines[end_index]
            if line.is_blank or line.get_text(self._source) == "+":
                return end_index
            if not self._style and self._match_unindented(_DELIMITER, line):
                return end_index
        return len(self._lines)

    def _read_delimited_block(self, index: int, delimiter: str) -> int:
        builder, lines, style = self._builder, self._lines, self._style
        builder.interrupt_passage()
        is_compound = (delimiter[0] in "=*_" and style != "verse") or (
            delimiter == "--" and (not style or style in _PROSE_STYLES)
        )
        if self._last_delimiter_indices.get(delimiter, index) <= index:
            warn_unclosed(builder, lines[index].start, f"{delimiter[:4]} block")
            if not is_compound:
                # The block may extend past its first paragraph, so the rest is not auto-fixed.
                builder.mark_quoted(lines[index].start, lines[-1].end)
            return find_blank_line(lines, index)
        end_index = index + 1
        while lines[end_index].indent or lines[end_index].get_text(self._source) != delimiter:
            end_index += 1
        content = lines[index + 1 : end_index]
        if delimiter[0] == "_" or style == "quote":
            builder.mark_quoted(lines[index].start, lines[end_index].end)
        if delimiter[0] == "|":
            for cell in split_prose_cells(self._source, content, self._attributes):
                self._read_nested_blocks(cell, PassageKind.ITEM)
        elif is_compound:
            self._read_nested_blocks(content, self._kind)
        builder.interrupt_passage()
        return end_index + 1

    def _read_nested_blocks(self, lines: Sequence[Line], kind: PassageKind) -> None:
        _BlockReader(self._builder, self._guard, lines, kind, depth=self._depth + 1).read_blocks()

    def _read_section_title(self, index: int) -> int | None:
        """Return None if no section title starts at `index`."""
        source, lines = self._source, self._lines
        title = lines[index]
        if marker := self._match_unindented(_SECTION_MARKER, title):
            text = title.get_text(source).removesuffix(f" {marker[1]}")
            title = title.slice_span(source, marker.end(), title.start + len(text))
            is_document_title, end_index = len(marker[1]) == 1, index + 1
        else:
            underline = lines[index + 1] if index + 1 < len(lines) else title
            if underline is title or not self._match_unindented(_UNDERLINE, underline):
                return None
            difference = abs(
                title.indent + title.end - title.start - len(underline.get_text(source))
            )
            if difference <= _MAX_TITLE_LENGTH_DIFFERENCE:
                self._guard.add_constraint(Constraint.FIXED_WIDTH, title.start, title.end)
            if difference > 1 or self._depth:
                return None
            is_document_title, end_index = source[underline.start] == "=", index + 2
        self._guard.add_target(title.start, title.end)
        self._add_passage([title], PassageKind.HEADING)
        # The author and revision lines follow the document title.
        return self._skip_header(end_index) if is_document_title else end_index

    def _skip_header(self, index: int) -> int:
        end_index = find_blank_line(self._lines, index)
        for line in self._lines[index:end_index]:
            self._read_hidden_line(line)
        return end_index

    def _read_list_item(self, index: int, text_start: int) -> int:
        lines = self._lines
        self._builder.interrupt_passage()
        # A description may follow its term after a blank line, and is then prose even if indented.
        if text_start == lines[index].end and index + 2 < len(lines) and lines[index + 1].is_blank:
            line = lines[index + 2]
            if line.indent and not self._match_item_marker(line):
                index, text_start = index + 2, line.start
        end_index = self._read_paragraph(index, text_start, is_item=True)
        self._builder.interrupt_passage()
        return end_index

    def _read_paragraph(self, index: int, text_start: int, *, is_item: bool) -> int:
        source, first_line = self._source, self._lines[index]
        paragraph = [first_line.slice_span(source, text_start, first_line.end)]
        end_index = index + 1
        while end_index < len(self._lines):
            line = self._lines[end_index]
            if not self._read_hidden_line(line):
                if self._ends_paragraph(line, is_item=is_item):
                    break
                paragraph.append(line)
            end_index += 1
        is_markdown_quote = bool(first_line.match_pattern(_QUOTE_PREFIX, source))
        is_citation = source.startswith("[[[", text_start)
        if is_markdown_quote or is_citation or self._style == "quote":
            self._builder.mark_quoted(first_line.start, paragraph[-1].end)
        if is_markdown_quote:
            self._read_nested_blocks(list(map(self._strip_quote_prefix, paragraph)), self._kind)
        else:
            self._add_passage(paragraph, PassageKind.ITEM if is_item else self._kind)
        return end_index

    def _ends_paragraph(self, line: Line, *, is_item: bool) -> bool:
        return bool(
            line.get_text(self._source) in ("", "+")
            or self._match_unindented(_DELIMITER, line)
            or self._match_unindented(_ATTRIBUTE_LIST, line)
            or self._match_unindented(_BLOCK_MACRO, line)
            or line.match_pattern(_LIST_MARKER, self._source)
            or (is_item and line.match_pattern(_DESCRIPTION_TERM, self._source))
        )

    def _strip_quote_prefix(self, line: Line) -> Line:
        """Remove one level of ``>``."""
        if not line.match_pattern(_QUOTE_PREFIX, self._source):
            return line
        content = line.slice_span(self._source, line.start + 1, line.end)
        return content._replace(indent=max(content.start - line.start - 2, 0))

    def _add_passage(self, lines: Sequence[Line], kind: PassageKind) -> None:
        self._builder.kind = kind
        AsciidocInlineParser(InlineText(self._builder, lines)).parse_text()
