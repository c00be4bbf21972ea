"""The prose in Python docstrings and comments.

It is loosely reStructuredText, with Google-style or NumPy-style sections, Markdown fences and
unmarked code. No tool validates it, so whatever might be code is skipped.
"""

import keyword
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import override

from emendo.documents.prose import PassageKind
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.rst import ADORNMENT, FIELD_MARKER, LIST_MARKER, RstReader
from emendo.documents.syntaxes.rst_inline import RstInlineParser
from emendo.documents.syntaxes.source_lines import (
    InlineText,
    Line,
    find_blank_line,
    find_indented_end,
)
from emendo.documents.syntaxes.splice_validation import SpliceGuard

_FENCE = re.compile(r"```[^`]*\Z|`{4,}\w+\Z|~~~+ ?\w+\Z")
_SHELL_SESSION = re.compile(r"\$ |In \[\d*\]:|Traceback \(|[Uu]sage: ")
_INTERRUPTING_MARKUP = re.compile(r">>>|\.\. |@\w")
_DECORATION = re.compile(r"[\W_]+\Z")
_SECTION_HEADER = re.compile(
    r"(?:(?:keyword |other )?(?:args|arguments|parameters|params)|attributes|methods|raises|warns"
    r"|returns?|yields?|notes?|warnings?|todo|tip|hint|caution|important):\Z",
    re.IGNORECASE,
)
# The name before a description: "timeout (float): ", "timeout -- ", "@param timeout: ".
_ENTRY_LABEL = re.compile(
    r"(?:@\w++ |@)?[*`'\"]{0,2}[\w.-]++(?:\[[^:]{0,80}\])?[*`'\"]{0,2}(?: ?\([^():]{0,80}\))?"
    r"(?::| ++--?)(?: +|\Z)"
)
_TYPED_NAME = re.compile(r"[*\\]{0,4}\w++(?:, \*{0,2}\w++)*+ :(?: |\Z)|@r?type\b")
_MAX_TYPE_WORDS = 4

_STRING_LITERAL = re.compile(r"""(?<!\w)[rbf]{0,2}(?:"[^"]{0,200}"|'[^']{0,200}')""")
_CODE_EVIDENCE = re.compile(
    r"\A(?:assert|del|elif|else|except|finally|for|from|if|import|pass|raise|return|try|while"
    r"|with|yield)\b|[=\[\]{}_]|\w[(.]\w|\w\(|\A[\W\d]*\Z"
)
_CODE_TOKEN = re.compile(r"\w+|\S")
_ALIGNED_COLUMNS = re.compile(r"\S(?: {4}|\t)")
_CODE_IN_WORD = re.compile(r"""\w[(\[]|[\\{}<>=$^~|*`]|%[\w(]|\A\W*(['"])[^'"]*\1\W*\Z""")
_NON_SPACE_RUN = re.compile(r"(?=\S)(?:[^\s(\[]|(?<=\w)\([^()]{0,80}\)|[(\[])++")
_KEYWORDS = frozenset(keyword.kwlist) - {"None", "True", "False"}


def is_code_line(text: str) -> bool:
    """Whether a line might be Python, in which two names are never adjacent, or a table row."""
    if _ALIGNED_COLUMNS.search(text):
        return True
    if text.endswith((".", "?")) or "`" in text:
        return False
    code = _STRING_LITERAL.sub('""', text).partition(" # ")[0]
    if not _CODE_EVIDENCE.search(code):
        return False
    is_name = (word.isalnum() and word not in _KEYWORDS for word in _CODE_TOKEN.findall(code))
    return not any(map(all, pairwise(is_name)))


class PythonProseReader(RstReader):
    def __init__(self, builder: ProseBuilder, guard: SpliceGuard) -> None:
        super().__init__(builder, guard)
        self._is_in_section = False

    @override
    def _read_indented(self, lines: Sequence[Line], kind: PassageKind) -> None:
        """An indented block is code, unless it is a list."""
        if any(lines[0].match_pattern(marker, self._source) for marker in _ITEM_MARKERS):
            self.read_blocks(lines, kind)

    @override
    def _read_block(self, lines: Sequence[Line], index: int, kind: PassageKind) -> int:
        source, line = self._source, lines[index]
        if line.match_pattern(_FENCE, source):
            fence = line.get_text(source)[:3]
            for end_index in range(index + 1, len(lines)):
                if source.startswith(fence, lines[end_index].start):
                    return end_index + 1
            return len(lines)
        if line.match_pattern(_SHELL_SESSION, source):
            return find_blank_line(lines, index)
        if line.match_pattern(_TYPED_NAME, source):
            end_index = find_indented_end(lines, index + 1, line.indent)
            self.read_blocks(lines[index + 1 : end_index], kind)
            return end_index
        if line.match_pattern(_SECTION_HEADER, source):
            end_index = find_indented_end(lines, index + 1, line.indent)
            was_in_section, self._is_in_section = self._is_in_section, True
            self.read_blocks(lines[index + 1 : end_index], kind)
            self._is_in_section = was_in_section
            return end_index
        return super()._read_block(lines, index, kind)

    @override
    def _read_title(self, lines: Sequence[Line], index: int) -> int | None:
        """A line of punctuation, such as ``- - - -``, separates blocks."""
        text = lines[index].get_text(self._source)
        is_separator = text[0] in "-*~#" and _DECORATION.match(text)
        return super()._read_title(lines, index) or (index + 1 if is_separator else None)

    @override
    def _find_paragraph_end(self, lines: Sequence[Line], index: int) -> int:
        """A block may follow a paragraph with no blank line. A hanging indent continues it."""
        source, first_line = self._source, lines[index]
        label = first_line.match_pattern(_ENTRY_LABEL, source)
        is_type = not label and len(first_line.get_text(source).split()) <= _MAX_TYPE_WORDS
        for end_index in range(index + 1, len(lines)):
            line, previous_line = lines[end_index], lines[end_index - 1]
            if line.is_blank or any(line.match_pattern(start, source) for start in _BLOCK_STARTS):
                return end_index
            if line.indent > previous_line.indent:
                is_lead_in = source[previous_line.end - 1] == ":"
                if is_lead_in or (is_type and end_index == index + 1):
                    return end_index
            elif line.indent < previous_line.indent or (
                label
                and line.indent == first_line.indent
                and line.match_pattern(_ENTRY_LABEL, source)
            ):
                return end_index
        return len(lines)

    @override
    def _read_definition(self, term: Line, body: Sequence[Line]) -> None:
        """The `term` is a type or a parameter name, or else it introduces an example."""
        text = term.get_text(self._source)
        is_parameter = self._is_in_section and _ENTRY_LABEL.fullmatch(text)
        if is_parameter or (not text.endswith(":") and not text.endswith(tuple("([{,\\"))):
            self.read_blocks(body, PassageKind.ITEM)
        else:
            self._add_passage([term], PassageKind.ITEM)
            self._read_indented(body, PassageKind.ITEM)

    @override
    def _add_passage(self, lines: Sequence[Line], kind: PassageKind) -> None:
        first_line = lines[0]
        if label := first_line.match_pattern(_ENTRY_LABEL, self._source):
            first_line = first_line.slice_span(self._source, label.end(), first_line.end)
        super()._add_passage([first_line, *lines[1:]], kind)

    @override
    def _parse_inline(self, inline: InlineText) -> None:
        _CodeAwareInlineParser(inline, self._guard).parse_text()


_ITEM_MARKERS = (LIST_MARKER, FIELD_MARKER)
_BLOCK_STARTS = (
    *_ITEM_MARKERS,
    ADORNMENT,
    _FENCE,
    _INTERRUPTING_MARKUP,
    _SECTION_HEADER,
    _SHELL_SESSION,
    _TYPED_NAME,
)


class _CodeAwareInlineParser(RstInlineParser):
    """Also reads lines of code, and words such as ``f(x)`` or ``%s``, as placeholders."""

    def __init__(self, inline: InlineText, guard: SpliceGuard) -> None:
        super().__init__(inline, guard, is_api_text=True)
        self._code_mask = bytearray(len(inline.text) + 1)
        offset = 0
        for line in inline.text.split("\n"):
            if is_code_line(line):
                self._code_mask[offset : offset + len(line)] = b"\1" * len(line)
            offset += len(line) + 1

    @override
    def _add_prose(self, start: int, end: int) -> None:
        inline = self._inline
        for word in _NON_SPACE_RUN.finditer(inline.text, start, end):
            if self._code_mask[word.start()]:
                code_end = word.end()
            elif _CODE_IN_WORD.search(word[0]):
                code_end = word.start() + len(word[0].rstrip(".,;:"))
            else:
                continue
            inline.add_text(start, word.start())
            inline.add_placeholder(word.start(), code_end)
            start = code_end
        inline.add_text(start, end)
