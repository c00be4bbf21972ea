"""The inline markup of reStructuredText, with Sphinx's roles."""

import re

from emendo.documents.syntaxes.masking import TEMPLATE_TAG, ForwardSearcher, warn_unclosed
from emendo.documents.syntaxes.source_lines import InlineText
from emendo.documents.syntaxes.splice_validation import SpliceGuard

_ROLE = r":[A-Za-z][\w.+:-]{0,60}:"
_SIMPLE_REFERENCE = r"(?<![\w.+-])([^\W_]++(?:[-_.+][^\W_]++)*+)__?(?!\w)"
REFERENCE = re.compile(
    rf"{_SIMPLE_REFERENCE}|[`<]([^`<>]++)>?`_|:(?:ref|term):`(?:[^`<]*+<)?([^`<>]++)"
)
_MARKUP_START = re.compile(
    rf"""
      (?P<escape>\\.?)
    | (?P<placeholder>{TEMPLATE_TAG}
        | \[[\w\#*.-]{{1,100}}\]_                                  # [1]_
        | (?<!\w)\|(?=\S)[^|]{{1,100}}(?<=\S)\|_{{0,2}}(?!\w)      # |substitution|
        | (?<![\w.+-])[a-z]++://[^\s<>`]*[\w/=\#]
        | {_SIMPLE_REFERENCE})
    | (?<![\w`])(?P<literal>``)(?=\S)
    | (?<![\w`])(?P<role>{_ROLE}|_)?(?P<interpreted>`)(?=[^\s`])
    | (?<![^\s'"(\[{{</:\u2013\u2014\u2018\u201c-])(?P<emphasis>\*\*?+)(?=\S)
    """,
    re.VERBOSE | re.DOTALL,
)
_MARKUP_ENDS = {
    "``": re.compile(r"(?<=\S)``(?![\w`])"),
    "`": re.compile(rf"(?<=\S)`(?P<suffix>{_ROLE}|__?)?(?!\w)"),
    "**": re.compile(r"(?<=[^\s\\])\*\*(?![\w*])"),
    "*": re.compile(r"(?<=[^\s\\])\*(?![\w*])"),
}
_ENCLOSING_PAIRS = frozenset({"''", '""', "()", "[]", "{}", "<>", "\u2018\u2019", "\u201c\u201d"})
_EXPLICIT_TITLE = re.compile(r"([^<\\]*[^<\\\s])\s++<[^<>]*+>")
_PROSE_LINK_ROLES = frozenset({":ref:", ":doc:", ":term:", ":download:"})
_NON_PROSE_CHARACTER = re.compile(r"[`\\*|]")
_NON_SPACE_RUN = re.compile(r"\S*")


class RstInlineParser:
    """Adds one paragraph to its builder.

    With `is_api_text`, an emphasized single word is a parameter name.
    """

    def __init__(self, inline: InlineText, guard: SpliceGuard, *, is_api_text: bool) -> None:
        self._inline = inline
        self._guard = guard
        self._is_api_text = is_api_text
        self._searcher = ForwardSearcher(inline.text)

    def parse_text(self) -> None:
        inline, position = self._inline, 0
        while match := _MARKUP_START.search(inline.text, position):
            self._add_prose(position, match.start())
            position = self._read_markup(match)
        self._add_prose(position, len(inline.text))

    def _add_prose(self, start: int, end: int) -> None:
        self._inline.add_text(start, end)

    def _read_markup(self, opener: re.Match[str]) -> int:
        """Add the markup that starts with `opener`, and return its end offset."""
        inline, (start, end) = self._inline, opener.span()
        delimiter = opener["literal"] or opener["interpreted"] or opener["emphasis"]
        # An asterisk or a backquote in quotation marks or brackets, as in "*", opens nothing.
        is_enclosed = (
            inline.text[start - 1 : start] + inline.text[end : end + 1] in _ENCLOSING_PAIRS
        )
        if delimiter and (opener["literal"] or opener["role"] or not is_enclosed):
            return self._read_delimited(opener, delimiter)
        if opener["escape"] and not opener[0][1:].isalnum():
            inline.add_markup(opener[0][1:].strip(), start, end)
        else:
            inline.add_placeholder(start, end)
        return end

    def _read_delimited(self, opener: re.Match[str], delimiter: str) -> int:
        inline = self._inline
        closer = self._searcher.find_match(_MARKUP_ENDS[delimiter], opener.end() + 1)
        if not closer:
            return self._recover_unclosed(opener, delimiter)
        content = inline.text[opener.end() : closer.start()]
        if delimiter == "`":
            self._read_interpreted_text(opener, closer)
        elif (
            delimiter == "``"
            or _NON_PROSE_CHARACTER.search(content)
            or (self._is_api_text and content.isidentifier())
        ):
            inline.add_placeholder(opener.start(), closer.end())
        else:
            self._add_prose(opener.end(), closer.start())
        return closer.end()

    def _recover_unclosed(self, opener: re.Match[str], delimiter: str) -> int:
        """Skip the rest of the paragraph after a backquote, or of the word after an asterisk."""
        inline = self._inline
        offset = inline.map_to_source(opener.start())
        if opener["emphasis"] and (word := _NON_SPACE_RUN.match(inline.text, opener.end())):
            inline.builder.add_warning(
                offset, f"unclosed {delimiter}; its first word is not checked"
            )
            end = word.end()
        else:
            warn_unclosed(inline.builder, offset, delimiter)
            end = len(inline.text)
        inline.add_placeholder(opener.start(), end)
        return end

    def _read_interpreted_text(self, opener: re.Match[str], closer: re.Match[str]) -> None:
        """Only the explicit title of a link is prose. Any other content is code or a name."""
        inline = self._inline
        role = opener["role"] or closer["suffix"]
        is_link = role in _PROSE_LINK_ROLES or closer["suffix"] in ("_", "__")
        title = is_link and _EXPLICIT_TITLE.fullmatch(inline.text, opener.end(), closer.start())
        if title:
            self._add_prose(*title.span(1))
            if role == "_":
                self._guard.add_target(*inline.map_span(*title.span(1)))
        else:
            inline.add_placeholder(opener.start(), closer.end())
