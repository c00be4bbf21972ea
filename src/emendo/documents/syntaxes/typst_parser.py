"""A parser for Typst markup. Of code, it keeps only the calls and the content blocks."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from emendo.documents.limits import check_nesting_depth
from emendo.documents.syntaxes.lookahead import LookaheadBudget
from emendo.documents.syntaxes.masking import BLANK_LINE, ForwardSearcher

_IDENTIFIER = r"[^\W\d][\w-]*+"
_COMMENT = r"(?P<comment>(?://|\A\#!)[^\r\n]*+|/\*)"  # Includes a shebang line.
_MARKUP_TOKEN = re.compile(
    rf"""(?=[-\r\n\\/`$\#<@~*_\[\]h])(?:
      (?P<paragraph_break>{BLANK_LINE}\s*+) | (?P<newline>(?:\r\n?+|\n)[ \t]*+)
    | (?P<escape>\\u\{{[0-9a-fA-F]{{1,6}}\}}|\\\S) | (?P<space>[\\~])
    | (?P<link>https?://)
    | {_COMMENT} | (?P<raw>`++) | (?P<equation>\$) | (?P<code>\#)
    | (?P<label><\w[\w:.-]*+>) | (?P<reference>@\w(?:[:.]*+[\w-])*+)
    | (?P<shorthand>---?|-\?)
    | (?P<emphasis>(?<![^\W_])[*_]|[*_](?![^\W_]))
    | (?P<bracket>[\[\]]))
    """,
    re.VERBOSE,
)
_MARKER = re.compile(r"[ \t]*+(?:(?P<heading>=++)|(?P<item>[-+/]|\d++\.))(?:[ \t]++|(?!\S))")
_CODE_TOKEN = re.compile(
    rf"""{_COMMENT} | (?P<raw>`++) | (?P<equation>\$) | (?P<string>")
    | (?P<name>{_IDENTIFIER}) | (?P<opener>[(\[{{]) | (?P<closer>[)\]}}]) | (?P<terminator>[;\r\n])
    """,
    re.VERBOSE,
)
_MATH_TOKEN = re.compile(rf'\\.|{_COMMENT}|(?P<string>")|(?P<code>\#)|(?P<closer>\$)', re.DOTALL)
_LINK_TOKEN = re.compile(r"[!,.:;?']*+(?:[0-9A-Za-z#$%&*+/=@_~-]++|([(\[])|([)\]]))")
_BLOCK_COMMENT_TOKEN = re.compile(r"/\*|\*/")
_STRING_BODY = re.compile(r'(?:[^"\\]++|\\.)*+"', re.DOTALL)
_PRIMARY = re.compile(rf"{_IDENTIFIER}|\d++(?:\.\d++)?[a-z%]*+")
_FIELD = re.compile(rf"\.({_IDENTIFIER})")
_CONTEXT_KEYWORD = re.compile(r"(?:context\b(?!-)(?:[ \t]|/\*[^*]*+\*/)++)++")
_ELSE_KEYWORD = re.compile(r"[ \t]*+else\b")
_OPERAND_EXPECTED = re.compile(r"(?:\b(?:if|while|in|and|or|not)|[=<>+*/-])[ \t]*+\Z")
_CLOSER_SUFFIX = re.compile(r"[ \t]*+(?:[\r\n<\]),.;+]|\Z)")
_BLANK_LINE_PATTERN = re.compile(BLANK_LINE)
_STATEMENT_KEYWORDS = frozenset("import include let return set show".split())
_CONTROL_KEYWORDS = frozenset("for if while".split())
_CLOSERS = {"(": ")", "{": "}"}
_MAX_OPERATOR_CONTEXT_LENGTH = 16


class Node(NamedTuple):
    """A span of the source. `kind` is "text", "content", "call", "statement", "unclosed", or the
    name of a group in `_MARKUP_TOKEN` or `_MARKER`.

    `name` is the function of a call, or the delimiter of an unclosed construct.
    """

    kind: str
    start: int
    end: int
    name: str = ""
    children: Sequence[Node] = ()


class _UnclosedError(Exception):
    """`delimiter` has no closing delimiter. The scan for one stopped at `offset`."""

    def __init__(self, delimiter: str, offset: int) -> None:
        self.delimiter = delimiter
        self.offset = offset


def parse_typst(source: str) -> Iterator[Node]:
    """Yield the top-level nodes. An "unclosed" node extends to the end of its paragraph."""
    return _Parser(source).parse_markup(depth=0)


class _Parser:
    """Each method parses from `_position` and advances it. `depth` counts the open delimiters."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._position = int(source.startswith("\ufeff"))
        self._scan_end = len(source)
        self._searcher = ForwardSearcher(source)
        self._budget = LookaheadBudget(self._searcher)

    def parse_markup(self, depth: int) -> Iterator[Node]:
        """Parse to the end of the source if `depth` is 0, or else through the closing bracket."""
        bracket_depth = 0
        yield from self._parse_marker()
        while token := _MARKUP_TOKEN.search(self._source, self._position, self._scan_end):
            start, kind = token.start(), token.lastgroup or ""
            if self._position < start:
                yield Node("text", self._position, start)
            self._position = token.end()
            if kind == "link":
                self._skip_link()
            elif kind == "bracket":
                bracket_depth += 1 if token.group() == "[" else -1
                if depth and bracket_depth < 0:
                    return
            if kind in ("comment", "raw", "equation", "code", "reference"):
                yield self._parse_construct(token, depth) if depth else self._parse_top_level(token)
            else:
                yield Node(kind, start, self._position)
            if kind in ("newline", "paragraph_break"):
                yield from self._parse_marker()
        if depth:
            raise _UnclosedError("[", self._scan_end)
        yield Node("text", self._position, self._scan_end)

    def _parse_marker(self) -> Iterator[Node]:
        while marker := self._consume(_MARKER):
            kind = marker.lastgroup or ""
            yield Node(kind, marker.start(kind), marker.end())
            if kind == "heading":
                return

    def _parse_top_level(self, token: re.Match[str]) -> Node:
        start = token.start()
        self._scan_end = self._budget.get_scan_end(start)
        try:
            return self._parse_construct(token, 0)
        except _UnclosedError as error:
            self._budget.record_failed_scan(start, error.offset)
            self._position = self._searcher.find_paragraph_end(start)
            return Node("unclosed", start, self._position, error.delimiter)
        finally:
            self._scan_end = len(self._source)

    def _parse_construct(self, token: re.Match[str], depth: int) -> Node:
        """Parse the remainder of the construct whose opening delimiter is `token`."""
        start, kind, delimiter = token.start(), token.lastgroup or "", token.group()
        if kind == "code":
            node = self._parse_embedded_code(depth)
            self._position += self._peek_character() == ";"
            return node._replace(start=start, end=self._position)
        if kind == "reference" and self._peek_character() == "[":
            self._parse_group(depth)
        elif kind == "equation":
            self._skip_equation(depth + 1)
        elif kind == "string" and not self._consume(_STRING_BODY):
            raise _UnclosedError("string", self._scan_end)
        elif kind == "raw" and delimiter != "``":
            closer_start = self._source.find(delimiter, self._position, self._scan_end)
            if closer_start < 0:
                raise _UnclosedError("raw text", self._scan_end)
            self._position = closer_start + len(delimiter)
        elif delimiter == "/*":
            self._skip_block_comment()
        if delimiter in ("$", "`"):
            self._validate_closer(delimiter, start)
        return Node(kind, start, self._position)

    def _validate_closer(self, delimiter: str, start: int) -> None:
        """In a later paragraph, a `delimiter` that text follows opens another construct."""
        is_followed_by_text = not _CLOSER_SUFFIX.match(self._source, self._position)
        if is_followed_by_text and _BLANK_LINE_PATTERN.search(self._source, start, self._position):
            raise _UnclosedError("equation" if delimiter == "$" else "raw text", self._position)

    def _skip_link(self) -> None:
        """A link includes balanced brackets, and excludes trailing punctuation."""
        depth = 0
        while token := _LINK_TOKEN.match(self._source, self._position, self._scan_end):
            depth += bool(token[1]) - bool(token[2])
            if depth < 0:
                return
            self._position = token.end()

    def _skip_block_comment(self) -> None:
        depth = 1
        while depth:
            depth += 1 if self._find_token(_BLOCK_COMMENT_TOKEN, "comment").group() == "/*" else -1

    def _skip_equation(self, depth: int) -> None:
        check_nesting_depth(depth)
        while (token := self._find_token(_MATH_TOKEN, "equation")).lastgroup != "closer":
            if token.lastgroup:
                self._parse_construct(token, depth)

    def _parse_embedded_code(self, depth: int) -> Node:
        """Parse the expression after ``#``."""
        self._consume(_CONTEXT_KEYWORD)
        start = self._position
        primary = self._consume(_PRIMARY)
        name = primary.group() if primary else ""
        if name in _STATEMENT_KEYWORDS or name in _CONTROL_KEYWORDS:
            children = self._parse_statement(depth, is_control_flow=name in _CONTROL_KEYWORDS)
            return Node("statement", start, self._position, name, children)
        if not primary and self._peek_character() in ('"', "`", "$"):
            self._parse_construct(self._find_token(_CODE_TOKEN, "#"), depth)
        elif not primary and self._peek_character() == "{":
            children = [self._parse_group(depth)]
            children += self._parse_call("", start, depth).children
            return Node("statement", start, self._position, "{", children)
        return self._parse_call(name, start, depth)

    def _parse_call(self, name: str, start: int, depth: int) -> Node:
        """Parse the field accesses and argument lists that directly follow `name`."""
        children = []
        while True:
            if self._peek_character() in ("(", "["):
                children.append(self._parse_group(depth))
            elif start < self._position and (field := self._consume(_FIELD)):
                name = field[1]
            else:
                return Node("call", start, self._position, name, children)

    def _parse_statement(self, depth: int, *, is_control_flow: bool) -> list[Node]:
        """Parse to the end of the line, or to the end of the last body of a control flow."""
        children: list[Node] = []
        while token := _CODE_TOKEN.search(self._source, self._position, self._scan_end):
            start = token.start()
            if token.lastgroup in ("closer", "terminator") or token.group().startswith("//"):
                self._position = start
                return children
            if is_control_flow and token.lastgroup == "name":
                self._position = token.end()
                continue
            children.append(self._parse_code_token(token, depth))
            if is_control_flow and token.group() in ("[", "{"):
                context_start = max(start - _MAX_OPERATOR_CONTEXT_LENGTH, 0)
                is_body = not _OPERAND_EXPECTED.search(self._source, context_start, start)
                if is_body and not self._consume(_ELSE_KEYWORD):
                    return [*children, *self._parse_call("", start, depth).children]
        self._position = self._scan_end
        return children

    def _parse_group(self, depth: int) -> Node:
        """Parse a content block, or the code in parentheses or braces."""
        check_nesting_depth(depth + 1)
        start, opener = self._position, self._peek_character()
        self._position += 1
        if opener == "[":
            children = list(self.parse_markup(depth + 1))
            return Node("content", start, self._position, "", children)
        children = []
        while (token := self._find_token(_CODE_TOKEN, opener)).lastgroup != "closer":
            if token.lastgroup != "terminator":
                node = self._parse_code_token(token, depth + 1)
                if node.children or node.kind == "comment":
                    children.append(node)
        if token.group() != _CLOSERS[opener]:
            raise _UnclosedError(opener, self._position)
        return Node("group", start, self._position, "", children)

    def _parse_code_token(self, token: re.Match[str], depth: int) -> Node:
        if token.lastgroup == "opener":
            self._position = token.start()
            return self._parse_group(depth)
        self._position = token.end()
        if token.lastgroup == "name":
            return self._parse_call(token.group(), token.start(), depth)
        return self._parse_construct(token, depth)

    def _peek_character(self) -> str:
        return self._source[self._position : min(self._position + 1, self._scan_end)]

    def _consume(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._source, self._position, self._scan_end):
            self._position = match.end()
        return match

    def _find_token(self, pattern: re.Pattern[str], open_delimiter: str) -> re.Match[str]:
        if not (token := pattern.search(self._source, self._position, self._scan_end)):
            raise _UnclosedError(open_delimiter, self._scan_end)
        self._position = token.end()
        return token
