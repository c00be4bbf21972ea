"""reStructuredText as a mask over its source, with Sphinx's directives.

Docutils reports line numbers but no offsets, so this module parses the block structure itself.
"""

import re
from collections.abc import Sequence

from emendo.documents.limits import check_nesting_depth
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.masking import warn_unclosed
from emendo.documents.syntaxes.rst_inline import REFERENCE, RstInlineParser
from emendo.documents.syntaxes.rst_tables import (
    GRID_TABLE_BORDER,
    SIMPLE_TABLE_BORDER,
    find_simple_table_end,
    split_grid_cells,
    split_simple_cells,
)
from emendo.documents.syntaxes.source_lines import (
    InlineText,
    Line,
    compute_margin,
    find_blank_line,
    find_indented_end,
    split_source_lines,
)
from emendo.documents.syntaxes.splice_validation import Constraint, SpliceGuard

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_ENUMERATOR = r"(?:\d{1,9}|[A-Za-z#]|[ivxlcdm]{2,9}|[IVXLCDM]{2,9})"
_OPTION = r"(?:--?|/|\+)\w[\w-]*+(?:[ =]?(?:[A-Za-z][\w-]*+|<[^<>]++>))?"
LIST_MARKER = re.compile(
    rf"(?:[-*+\u2022\u2023\u2043]|{_ENUMERATOR}[.)]|\({_ENUMERATOR}\))(?:\s+|\Z)"
)
FIELD_MARKER = re.compile(r":(?![: ])((?:[^:\\]|\\.|:(?![ `]|\Z))++)(?<! ):(?:\s+|\Z)")
ADORNMENT = re.compile(rf"({_PUNCTUATION})\1*+\Z")
_OPTION_OR_LINE_BLOCK_MARKER = re.compile(rf"{_OPTION}(?:, {_OPTION})*+(?:  +|\Z)|\|(?:\s+|\Z)")
_EXPLICIT_MARKUP = re.compile(
    r"\.\.(?:\s++|\Z)(?:\[(?P<label>[^\s\]]++)\](?:\s+|\Z)"
    r"|(?P<directive>\w[\w.+:-]{0,100}?) ?::(?:\s+|\Z))?|__(?:\s|\Z)"
)
_LITERAL_QUOTE = re.compile(_PUNCTUATION)
_TEMPLATE_STATEMENT = re.compile(r"\{%.*%\}\Z")
_VERSION_ARGUMENT = re.compile(r"(?:\S++\s*)?(?:\d\S*+\s*)?")
_MIN_ADORNMENT_LENGTH = 4
_MIN_PROSE_TERM_WORDS = 3

# The fields whose value is prose. Others hold types, names and metadata.
_PROSE_FIELDS = frozenset(
    "abstract arg argument cvar description except exception ivar key keyword note param "
    "parameter raise raises return returns summary var warning yield yields".split()
)
# The content of any directive that is not listed here is treated as code.
_ADMONITIONS = frozenset(
    "attention caution danger error hint important impl-detail note seealso tip todo "
    "warning".split()
)
_VERSION_DIRECTIVES = frozenset(
    "deprecated deprecated-removed version-added version-changed version-deprecated "
    "version-removed versionadded versionchanged versionremoved".split()
)
_TITLED_DIRECTIVES = frozenset(
    "admonition card dropdown grid-item-card list-table rubric sidebar table topic".split()
)
_QUOTATION_DIRECTIVES = frozenset({"epigraph", "highlights", "pull-quote"})
_CONTAINER_DIRECTIVES = frozenset(
    "compound container figure glossary grid grid-item group-tab hlist ifconfig only tab tab-item "
    "tab-set tabs".split()
)
_API_DIRECTIVES = frozenset(
    "attribute autoattribute autoclass autodata autoexception autofunction automethod automodule "
    "class classmethod cmdoption confval data decorator describe enum envvar exception function "
    "macro member method module object option property staticmethod struct type var".split()
)


def read_rst(source: str) -> Prose:
    builder, guard = ProseBuilder(source), SpliceGuard(source)
    guard.find_references(REFERENCE)
    RstReader(builder, guard).read_blocks(
        split_source_lines(source, 0, len(source)), PassageKind.BODY
    )
    return guard.build_prose(builder)


class RstReader:
    """A method that takes `lines` and `index` reads one block, and returns the index after it."""

    def __init__(self, builder: ProseBuilder, guard: SpliceGuard) -> None:
        self._builder = builder
        self._guard = guard
        self._source = builder.source
        self._depth = 0
        self._is_api_text = False

    def read_blocks(self, lines: Sequence[Line], kind: PassageKind) -> None:
        """Read sibling blocks, whose paragraphs are passages of `kind`."""
        check_nesting_depth(self._depth)
        self._depth += 1
        margin, index = compute_margin(lines), 0
        while index < len(lines):
            if lines[index].is_blank:
                index += 1
            elif lines[index].indent > margin:
                end_index = find_indented_end(lines, index, margin)
                self._builder.interrupt_passage()
                self._read_indented(lines[index:end_index], kind)
                index = end_index
            else:
                index = self._read_block(lines, index, kind)
        self._depth -= 1

    def _read_indented(self, lines: Sequence[Line], kind: PassageKind) -> None:
        """Read a block quote. An indented list is usually layout, so it is not marked as quoted."""
        if not lines[0].match_pattern(LIST_MARKER, self._source):
            self._builder.mark_quoted(lines[0].start, lines[-1].end)
        self.read_blocks(lines, kind)

    def _read_block(self, lines: Sequence[Line], index: int, kind: PassageKind) -> int:
        source, line = self._source, lines[index]
        if marker := line.match_pattern(_EXPLICIT_MARKUP, source):
            return self._read_explicit_markup(lines, index, marker)
        if end_index := self._read_title(lines, index):
            return end_index
        if marker := line.match_pattern(LIST_MARKER, source):
            return self._read_item(lines, index, marker.end(), is_aligned=True)
        if marker := line.match_pattern(FIELD_MARKER, source):
            if marker[1].split(" ")[0].lower() in _PROSE_FIELDS:
                return self._read_item(lines, index, marker.end())
            return find_indented_end(lines, index + 1, line.indent)
        if marker := line.match_pattern(_OPTION_OR_LINE_BLOCK_MARKER, source):
            return self._read_item(lines, index, marker.end())
        if source.startswith(">>>", line.start):
            self._builder.interrupt_passage()
            return find_blank_line(lines, index)
        if line.match_pattern(GRID_TABLE_BORDER, source):
            return self._read_grid_table(lines, index)
        if line.match_pattern(SIMPLE_TABLE_BORDER, source):
            return self._read_simple_table(lines, index)
        if line.match_pattern(_TEMPLATE_STATEMENT, source):
            return index + 1
        return self._read_text_block(lines, index, kind)

    def _read_title(self, lines: Sequence[Line], index: int) -> int | None:
        """Return None if no section title starts at `index`."""
        source = self._source
        title_index = index + bool(lines[index].match_pattern(ADORNMENT, source))
        if title_index + 1 >= len(lines):
            return None
        title, underline = lines[title_index : title_index + 2]
        min_length = min(title.end - title.start, _MIN_ADORNMENT_LENGTH)
        if (
            title.is_blank
            or underline.indent != lines[index].indent
            or underline.end - underline.start < min_length
            or not underline.match_pattern(ADORNMENT, source)
        ):
            return None
        self._guard.add_constraint(Constraint.MAX_WIDTH, title.start, title.end)
        self._guard.add_target(title.start, title.end)
        self._add_passage([title], PassageKind.HEADING)
        return title_index + 2

    def _read_item(
        self, lines: Sequence[Line], index: int, text_start: int, *, is_aligned: bool = False
    ) -> int:
        """Read the body after a marker. With `is_aligned`, `text_start` is at the body's margin."""
        line = lines[index]
        end_index = find_indented_end(lines, index + 1, line.indent)
        first_line = line.slice_span(self._source, text_start, line.end)
        body = self._align_first_line([first_line, *lines[index + 1 : end_index]])
        if is_aligned and first_line.indent < body[0].indent:
            body[0] = first_line
        self._builder.interrupt_passage()
        self.read_blocks(body, PassageKind.ITEM)
        self._builder.interrupt_passage()
        return end_index

    def _align_first_line(self, lines: Sequence[Line]) -> list[Line]:
        """Move the first line, which follows a marker, to the margin of the other lines."""
        first_line, *other_lines = lines
        margin = compute_margin(other_lines, first_line.indent)
        has_literal_block = self._source.endswith("::", first_line.start, first_line.end)
        if has_literal_block and all(line.indent <= margin for line in other_lines[1:2]):
            margin -= 1  # The literal block determined the margin, and must stay indented.
        return [first_line._replace(indent=margin), *other_lines]

    def _read_explicit_markup(
        self, lines: Sequence[Line], index: int, marker: re.Match[str]
    ) -> int:
        line = lines[index]
        if marker[0] == ".." and index + 1 < len(lines) and lines[index + 1].is_blank:
            return index + 1  # An empty comment does not include the indented block after it.
        end_index = find_indented_end(lines, index + 1, line.indent)
        block = lines[index:end_index]
        name = (marker["directive"] or "").lower().rpartition(":")[2]
        is_citation = bool(marker["label"]) and marker["label"][0].isalpha()
        if is_citation or name in _QUOTATION_DIRECTIVES:
            self._builder.mark_quoted(line.start, block[-1].end)
        if marker["label"]:
            self._read_item(lines, index, marker.end())
        elif name:
            self._read_directive(name, block, marker.end())
        else:
            # The span includes the blank line after the comment, which ignore-next-line skips.
            text = "".join(line.get_text(self._source) for line in block)
            self._builder.add_comment(text, line.start, block[-1].end)
        return end_index

    def _read_directive(self, name: str, lines: Sequence[Line], argument_start: int) -> None:
        source = self._source
        self._builder.interrupt_passage()
        if name in _VERSION_DIRECTIVES:
            version = _VERSION_ARGUMENT.match(source, argument_start, lines[0].end)
            argument_start = version.end() if version else argument_start
        if name in _ADMONITIONS or name in _VERSION_DIRECTIVES or name in _QUOTATION_DIRECTIVES:
            self._read_item(lines, 0, argument_start)
        elif name in _TITLED_DIRECTIVES or name in _CONTAINER_DIRECTIVES or name in _API_DIRECTIVES:
            if name in _TITLED_DIRECTIVES:
                title = lines[0].slice_span(source, argument_start, lines[0].end)
                self._add_passage([title], PassageKind.ITEM)
            self._is_api_text |= name in _API_DIRECTIVES
            self.read_blocks(lines[find_blank_line(lines, 0) :], PassageKind.ITEM)

    def _read_grid_table(self, lines: Sequence[Line], index: int) -> int:
        source, top = self._source, lines[index]
        end_index = find_blank_line(lines, index)
        table = lines[index:end_index]
        self._builder.interrupt_passage()
        self._guard.add_constraint(Constraint.FIXED_WIDTH, top.start, table[-1].end)
        misaligned = [line for line in table if line.end - line.start != top.end - top.start]
        if not misaligned:
            if not table[-1].match_pattern(GRID_TABLE_BORDER, source):
                warn_unclosed(self._builder, top.start, "table")
            for cell in split_grid_cells(source, table):
                self.read_blocks(cell, PassageKind.ITEM)
        elif misaligned[0].get_text(source).isascii():  # A wide character takes two columns.
            message = "misaligned table row; checking resumes at the next paragraph"
            self._builder.add_warning(misaligned[0].start, message)
        return end_index

    def _read_simple_table(self, lines: Sequence[Line], index: int) -> int:
        self._builder.interrupt_passage()
        end_index = find_simple_table_end(self._source, lines, index)
        if end_index is None:
            warn_unclosed(self._builder, lines[index].start, "table")
            return find_blank_line(lines, index)
        for cell, is_last_column in split_simple_cells(self._source, lines[index:end_index]):
            for line in () if is_last_column else cell:
                self._guard.add_constraint(Constraint.FIXED_WIDTH, line.start, line.end)
            self.read_blocks(cell, PassageKind.ITEM)
        return end_index

    def _read_text_block(self, lines: Sequence[Line], index: int, kind: PassageKind) -> int:
        """Read a paragraph with any literal block that it introduces, or a definition."""
        source, margin = self._source, lines[index].indent
        end_index = self._find_paragraph_end(lines, index)
        paragraph = list(lines[index:end_index])
        last_line = paragraph[-1]
        if source.endswith("::", last_line.start, last_line.end):
            # "text::" reads as "text:", and "text ::" as "text".
            is_attached = source[last_line.start : last_line.end - 2][-1:].strip()
            text_end = last_line.end - (1 if is_attached else 2)
            paragraph[-1] = last_line.slice_span(source, last_line.start, text_end)
            self._add_passage(paragraph, kind)
            self._builder.interrupt_passage()
            return self._skip_literal_block(lines, end_index, margin)
        has_body = end_index < len(lines) and not lines[end_index].is_blank
        if has_body and len(paragraph) == 1 and lines[end_index].indent > margin:
            body_end_index = find_indented_end(lines, end_index, margin)
            self._read_definition(last_line, lines[end_index:body_end_index])
            return body_end_index
        self._add_passage(paragraph, kind)
        return end_index

    def _find_paragraph_end(self, lines: Sequence[Line], index: int) -> int:
        for end_index in range(index + 1, len(lines)):
            if lines[end_index].is_blank or lines[end_index].indent != lines[index].indent:
                return end_index
        return len(lines)

    def _skip_literal_block(self, lines: Sequence[Line], index: int, margin: int) -> int:
        """A literal block is indented, or else each of its lines starts with punctuation."""
        source = self._source
        end_index = find_indented_end(lines, index, margin)
        if end_index < len(lines) and all(line.is_blank for line in lines[index:end_index]):
            line = lines[end_index]
            if line.match_pattern(_LITERAL_QUOTE, source):
                return find_blank_line(lines, end_index)
        return end_index

    def _read_definition(self, term: Line, body: Sequence[Line]) -> None:
        """A short term, or one with a classifier, is usually an identifier, and is not checked."""
        text = term.get_text(self._source)
        self._builder.interrupt_passage()
        if " : " not in text and len(text.split()) >= _MIN_PROSE_TERM_WORDS:
            self._add_passage([term], PassageKind.ITEM)
        self.read_blocks(body, PassageKind.ITEM)

    def _add_passage(self, lines: Sequence[Line], kind: PassageKind) -> None:
        self._builder.kind = kind
        self._parse_inline(InlineText(self._builder, lines))
        self._builder.end_passage()

    def _parse_inline(self, inline: InlineText) -> None:
        RstInlineParser(inline, self._guard, is_api_text=self._is_api_text).parse_text()
