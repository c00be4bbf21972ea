"""Python source as a mask: its docstrings and comments, located by the standard tokenizer."""

import keyword
import re
import tokenize
from collections.abc import Iterator
from typing import NamedTuple, override

from emendo.documents.limits import check_nesting_depth
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.python_prose import PythonProseReader
from emendo.documents.syntaxes.source_lines import Line, compute_margin, split_source_lines
from emendo.documents.syntaxes.splice_validation import Constraint, SpliceGuard

_DEFINITION = re.compile(r"(?:async\s+)?def\s+\w+\s*[(\[]|class\s+\w+\s*[(\[:]")
_DEFINITION_END = re.compile(rf"(?:{_DEFINITION.pattern}|\)).*(?<=:)\Z")
_DEFINITION_KEYWORDS = frozenset({"def", "class"})
# The tokenizer prints a SyntaxWarning for this backslash in an f-string.
_ESCAPED_BRACE = re.compile(r"(?<!\\)\\(?=[{}])")
_DOCSTRING_OPENER = re.compile(r"""[rRuU]?("{3}|'{3}|"|')""")
_COMMENT_MARKER = re.compile(r"#+:?")
_COMMENT_SEGMENT = re.compile(r"#(?:[^#]|(?<=\S)#|#(?=\d))*+")
# An instruction to a tool. The general form is "tool: setting", as in "pyrefly: ignore".
_DIRECTIVE = re.compile(
    r"#!|#+\s*+(?:%%|-\*-|In\[|(?i:noqa|nosec|nosemgrep|nosonar|noinspection|nopep8|pragma)\b"
    r"|(?:end)?region\b|SPDX-|(?:en)?coding[:=]|This Python file uses"
    r"|(?:type|pylint|pyright|mypy|ruff|flake8|fmt|isort|yapf|vim?|cython|distutils|doctest"
    r"|emendo|codespell|cspell|pytype|ty)\s?:"
    r"|[a-z][\w-]*+: ?(?:ignore|disable|enable|skip|off|on)(?![ a-z])|pyre-\w)"
)
_METADATA_START = re.compile(r"# /// [\w-]+\Z")
_LICENSE_NOTICE = re.compile(r"\bCopyright\b|\bLicensed (?:under|to)\b|\bis free software\b")
# These are English words far more often than they are references to a variable.
_AMBIGUOUS_NAMES = frozenset({"a", *keyword.kwlist}) - {"None", "True", "False"}


def read_python(source: str) -> Prose:
    return _PythonReader(source).read_source()


class _Token(NamedTuple):
    """`start` and `end` are source offsets, and `depth` is the number of open brackets."""

    type: int
    start: int
    end: int
    line_index: int
    depth: int


class _PythonSyntaxError(Exception):
    def __init__(self, line_index: int, message: str) -> None:
        super().__init__(message)
        self.line_index = line_index


class _PythonProseBuilder(ProseBuilder):
    """Reports malformed Python only: docstrings and comments need not be valid markup."""

    @override
    def add_warning(self, offset: int, message: str) -> None:
        pass

    def add_syntax_warning(self, offset: int, message: str) -> None:
        super().add_warning(offset, f"{message}; checking resumes at the next definition")


class _PythonReader:
    def __init__(self, source: str) -> None:
        self._source = source
        self._lines = split_source_lines(source, 0, len(source))
        self._builder = _PythonProseBuilder(source)
        self._guard = SpliceGuard(source)
        self._prose_reader = PythonProseReader(self._builder, self._guard)
        self._comment_lines: list[Line] = []
        self._next_comment_index = 0
        self._is_in_metadata = False

    def read_source(self) -> Prose:
        index = 0
        while index < len(self._lines):
            try:
                self._read_statements(index)
                break
            except _PythonSyntaxError as error:
                error_index = min(max(error.line_index, index), len(self._lines) - 1)
                self._builder.add_syntax_warning(self._lines[error_index].start, str(error))
                # The comments after an unclosed bracket have been read already.
                index = self._find_recovery_index(max(error_index + 1, self._next_comment_index))
        self._flush_comments()
        self._guard.identifiers -= _AMBIGUOUS_NAMES
        return self._guard.build_prose(self._builder)

    def _find_recovery_index(self, start_index: int) -> int:
        """Return the index of the next ``def`` or ``class``, or unindented line after a blank."""
        for index in range(start_index, len(self._lines)):
            line = self._lines[index]
            is_top_level = not line.indent and self._lines[index - 1].is_blank
            if is_top_level or line.match_pattern(_DEFINITION, self._source):
                return index
        return len(self._lines)

    def _generate_tokens(self, start_index: int) -> Iterator[_Token]:
        """Yield the tokens from the line at `start_index`, or raise `_PythonSyntaxError`."""
        lines = self._lines
        # Without indentation, the tokenizer can start in any block.
        texts = (
            _ESCAPED_BRACE.sub(" ", lines[index].get_text(self._source)) + "\n"
            for index in range(start_index, len(lines))
        )
        bracket_line_indices: list[int] = []
        try:
            for token in tokenize.generate_tokens(texts.__next__):
                if token.type in (tokenize.NL, tokenize.ENDMARKER):
                    continue
                index, end_index = start_index + token.start[0] - 1, start_index + token.end[0] - 1
                if token.exact_type in (tokenize.LPAR, tokenize.LSQB, tokenize.LBRACE):
                    bracket_line_indices.append(index)
                    check_nesting_depth(len(bracket_line_indices))
                elif token.exact_type in (tokenize.RPAR, tokenize.RSQB, tokenize.RBRACE):
                    del bracket_line_indices[-1:]
                elif token.type == tokenize.STRING:
                    self._check_string_end(index, end_index, token.end[1])
                elif (
                    bracket_line_indices
                    and token.type == tokenize.NAME
                    and token.string in _DEFINITION_KEYWORDS
                ):
                    raise _PythonSyntaxError(bracket_line_indices[0], "unclosed bracket")
                start = lines[index].start + token.start[1]
                end = lines[end_index].start + token.end[1]
                yield _Token(token.exact_type, start, end, index, len(bracket_line_indices))
        except tokenize.TokenError as error:
            message, (row, _) = error.args
            if bracket_line_indices and "EOF in multi-line statement" in message:
                raise _PythonSyntaxError(bracket_line_indices[0], "unclosed bracket") from error
            description = message.partition(" (detected")[0]
            raise _PythonSyntaxError(start_index + row - 1, description) from error

    def _check_string_end(self, start_index: int, end_index: int, end_column: int) -> None:
        """An unclosed string ends at the opening quotes of the next definition's docstring."""
        if end_index - start_index < 2 or end_column > len('r"""'):
            return
        if self._lines[end_index - 1].match_pattern(_DEFINITION_END, self._source):
            raise _PythonSyntaxError(start_index, "unclosed string")

    def _read_statements(self, start_index: int) -> None:
        """Read from the line at `start_index` to the end of the source or the first error.

        A docstring is a string alone in its statement, at the start of the module or after a
        definition's header, an assignment or an annotation.
        """
        expects_docstring, is_documentable, is_definition = start_index == 0, False, False
        first_tokens: list[_Token] = []  # At most two, of the current statement.
        for token in self._generate_tokens(start_index):
            if token.type == tokenize.COMMENT:
                self._read_comment(token)
                continue
            is_header_end = is_definition and token.type == tokenize.COLON and not token.depth
            if token.type == tokenize.NEWLINE or is_header_end:
                if expects_docstring and [first.type for first in first_tokens] == [
                    tokenize.STRING
                ]:
                    self._read_docstring(first_tokens[0])
                if first_tokens:
                    expects_docstring = is_documentable or is_definition
                first_tokens, is_documentable, is_definition = [], False, False
                continue
            if token.type == tokenize.NAME:
                name = self._source[token.start : token.end]
                self._guard.identifiers.add(name)
                is_definition |= name in _DEFINITION_KEYWORDS
            is_annotation = token.type == tokenize.COLON and len(first_tokens) == 1
            is_documentable |= not token.depth and (token.type == tokenize.EQUAL or is_annotation)
            if len(first_tokens) < 2:
                first_tokens.append(token)

    def _read_docstring(self, token: _Token) -> None:
        source = self._source
        opener = _DOCSTRING_OPENER.match(source, token.start)
        if not opener:
            return  # A bytes literal.
        self._flush_comments()
        if "'" in opener[1]:
            self._guard.add_constraint(Constraint.NO_APOSTROPHE, token.start, token.end)
        lines = split_source_lines(source, opener.end(), token.end - len(opener[1]))
        if not lines:
            return
        # The margin may align with the text after the quotes. Deeper lines are an indented block.
        margin, indent = compute_margin(lines[1:]), self._lines[token.line_index].indent
        lines[0] = lines[0]._replace(indent=margin if margin <= indent + len('"""') else indent)
        starts_on_next_line = lines[0].is_blank or lines[0].get_text(source) == "\\"
        self._prose_reader.read_blocks(
            lines[1:] if starts_on_next_line else lines, PassageKind.ITEM
        )

    def _read_comment(self, token: _Token) -> None:
        """Adjacent comments form one block if no code precedes them on their lines."""
        source, start, end = self._source, token.start, token.end
        is_trailing = start > self._lines[token.line_index].start
        if is_trailing or token.line_index != self._next_comment_index:
            self._flush_comments()
        self._next_comment_index = token.line_index + 1
        if self._is_in_metadata or _METADATA_START.match(source, start, end):
            self._is_in_metadata = source[start:end] != "# ///"
            return
        for segment in _COMMENT_SEGMENT.finditer(source, start, end):
            if _DIRECTIVE.match(segment[0]):
                self._builder.add_comment(segment[0], *segment.span())
                end = min(end, segment.start())
        marker = _COMMENT_MARKER.match(source, start, end)
        text_start = marker.end() if marker else end
        content = Line(text_start, end, 0).slice_span(source, text_start, end)
        self._comment_lines.append(content._replace(indent=max(content.indent, 1)))
        if is_trailing:
            self._flush_comments()

    def _flush_comments(self) -> None:
        lines, self._comment_lines = self._comment_lines, []
        self._is_in_metadata = False
        if lines:
            if _LICENSE_NOTICE.search(self._source, lines[0].start, lines[-1].end):
                self._builder.mark_quoted(lines[0].start, lines[-1].end)
            self._prose_reader.read_blocks(lines, PassageKind.ITEM)
