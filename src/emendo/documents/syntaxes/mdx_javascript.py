"""The extents of the JavaScript constructs in MDX: expressions, JSX tags and module statements.

Each function scans `text` from `start`, and returns None if the construct is still open at
`scan_end`.
"""

import re

from emendo.documents.limits import check_nesting_depth
from emendo.documents.syntaxes.masking import BLANK_LINE

# A quote after a letter is an apostrophe in JSX text, and "//" after a colon is part of a URL.
_CODE_TOKEN = re.compile(
    rf"""
      (?<!\w)(?:"(?:[^"\\\r\n]++|\\.)*+"|'(?:[^'\\\r\n]++|\\.)*+')
    | /\*.*?(?:\*/|\Z) | (?<![:\w>])//[^\r\n]*+
    | [(,=][ ]?/(?![*/>])(?:[^/\\\r\n]|\\.){{1,200}}+/(?=[a-z]*[,.;)}}])   # a regex literal
    | \\. | [`{{}}()\[\]] | (?P<blank_line>{BLANK_LINE})
    """,
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE_TOKEN = re.compile(r"\\.|`|\$\{", re.DOTALL)
_ATTRIBUTE_TOKEN = re.compile(r"""[\s\w$:.=/-]*+(?:"[^"]*+"(?!\w)|'[^']*+'(?!\w)|[{>])""")


def find_expression_end(text: str, start: int, scan_end: int) -> int | None:
    """Return the end of the expression in braces, or of the template literal, at `start`."""
    delimiters, position = [text[start]], start + 1
    while delimiters:
        pattern = _TEMPLATE_TOKEN if delimiters[-1] == "`" else _CODE_TOKEN
        if not (token := pattern.search(text, position, scan_end)):
            return None
        value, position = token.group(), token.end()
        if value == "}" or value == delimiters[-1] == "`":
            delimiters.pop()
        elif value in ("{", "${", "`"):
            delimiters.append(value)
            check_nesting_depth(len(delimiters))
    return position


def find_tag_end(text: str, start: int, scan_end: int) -> int | None:
    """Return the end of the JSX tag whose attributes begin at `start`."""
    position: int | None = start
    while position and (token := _ATTRIBUTE_TOKEN.match(text, position, scan_end)):
        position = token.end()
        if text[position - 1] == ">":
            return position
        if text[position - 1] == "{":
            position = find_expression_end(text, position - 1, scan_end)
    return None


def find_statement_end(text: str, start: int, scan_end: int) -> int | None:
    """Return the end of the ``import`` or ``export`` block: a blank line outside any brackets."""
    depth = 0
    position: int | None = start
    while position is not None and (token := _CODE_TOKEN.search(text, position, scan_end)):
        value, position = token.group(), token.end()
        if token["blank_line"] and depth <= 0:
            return token.start()
        if value in ("{", "`"):
            position = find_expression_end(text, token.start(), scan_end)
        else:
            depth += (value in ("(", "[")) - (value in (")", "]"))
            check_nesting_depth(depth)
    return scan_end if position is not None and depth <= 0 else None
