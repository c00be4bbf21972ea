"""The inline markup of AsciiDoc."""

import re

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes.masking import ForwardSearcher, warn_unclosed
from emendo.documents.syntaxes.source_lines import InlineText

_MARKUP_START = re.compile(
    r"""
      (?P<hidden>\[\[\[?[^\[\]\n]{1,200}\]\]\]?|\(\(\([^()]{1,200}\)\)\)|[ ]\+$)
    | (?P<macro>footnote(?:ref)?:[\w-]{0,100}+(?=\[)
        | (?<!\w)(?:[a-z]{2,10}://[^\s\[<>]*[^\s\[<>.,;:)]
        | (?:link|xref|mailto):[^\s\[]++
        | (?:image|icon|menu):[^\s\[][^\n\[]{0,200}+(?=\[)
        | [a-z]\w{1,20}+:[^\s\[]{0,100}+(?=\[))
        | \{[\w-]{1,100}+\}[^\s\[{]{0,200}+(?=\[))
    | <<(?P<reference>[\w\#/.:{][^<>,]{0,200}+)(?:,\s*+(?P<label>[^<>]{0,300}+))?>>
    | (?P<placeholder>\\\S++ | \{[\w:-]{1,100}+\} | &\#?\w{1,10}; | \(\([^()]{1,200}\)\)
        | \^[^\s^]{1,100}+\^ | ~[^\s~]{1,100}+~ | <[\w/][^<>\n]{0,60}+>
        | "`(?:[^\s`]{1,200}+|(?=[^`]{0,200}[<>/=@])[^`]{1,200}+)`"   # code in quotation marks
        | ``[^`']{1,200}+'' | `[^`'\n]{1,60}+'(?![\w`])(?![^`]{0,200}+`(?!\w)))
    | (?P<quote>(?<!\w)["']`(?=[\w*])|(?<=[\w.,;:!?)\]*])`["'])
    | (?:\[[\w.\#][\w.\# -]{0,60}+\](?=[*_\#`+]))?
      (?: (?P<literal>\+\+\+?|\$\$|``|(?<![\w+])\+(?=\S)|(?<!\w)`(?=\S))
        | (?P<emphasis>\*\*|__|\#\#|(?<![^\W_])[*_\#](?=\S)|(?<=\S)[*_\#](?![^\W_])))
    """,
    re.VERBOSE | re.MULTILINE,
)
_LITERAL_ENDS = {
    **{delimiter: re.compile(re.escape(delimiter)) for delimiter in ("+++", "++", "$$", "``")},
    "+": re.compile(r"(?<=\S)\+(?!\w)"),
    "`": re.compile(r"(?<=\S)`(?!\w)"),
}
_MACRO_CONTENT = re.compile(r"\[((?:[^\[\]\\]|\\.|\[[^\[\]]*+\])*+)\]", re.DOTALL)
_LINK_MACRO = re.compile(r"[a-z]+://|link:|xref:|\{")
_QUOTATION_MARKS = {'"`': "\u201c", '`"': "\u201d", "'`": "\u2018", "`'": "\u2019"}


class AsciidocInlineParser:
    """Adds one paragraph to its builder. Each footnote becomes a passage after it."""

    def __init__(self, inline: InlineText) -> None:
        self._inline = inline
        self._searcher = ForwardSearcher(inline.text)
        self._footnote_spans: list[tuple[int, int]] = []

    def parse_text(self) -> None:
        builder = self._inline.builder
        self._parse_span(0, len(self._inline.text))
        builder.end_passage()
        self._searcher = ForwardSearcher(self._inline.text)
        for start, end in tuple(self._footnote_spans):
            builder.kind = PassageKind.ITEM
            self._parse_span(start, end)
            builder.end_passage()

    def _parse_span(self, position: int, end: int) -> None:
        inline = self._inline
        while match := _MARKUP_START.search(inline.text, position, end):
            inline.add_text(position, match.start())
            position = match.end()
            if match["macro"]:
                position = self._read_macro(match, end)
            elif match["literal"]:
                position = self._read_literal(match, end)
            elif match["quote"]:
                inline.add_markup(_QUOTATION_MARKS[match[0]], *match.span())
            elif match["reference"]:
                if " " in (match["label"] or ""):
                    self._parse_span(*match.span("label"))
                else:
                    inline.add_placeholder(*match.span())
            elif match["placeholder"]:
                inline.add_placeholder(*match.span())
        inline.add_text(position, end)

    def _read_literal(self, opener: re.Match[str], max_end: int) -> int:
        """Add monospace text or a passthrough as a placeholder, and return its end offset."""
        inline, delimiter = self._inline, opener["literal"]
        closer = self._searcher.find_match(_LITERAL_ENDS[delimiter], opener.end() + 1)
        if closer and closer.end() <= max_end:
            end = closer.end()
        elif "`" in delimiter:
            warn_unclosed(inline.builder, inline.map_to_source(opener.start()), delimiter)
            end = max_end
        else:
            end = opener.end()  # As in "C++" or "+1".
        inline.add_placeholder(opener.start(), end)
        return end

    def _read_macro(self, macro: re.Match[str], max_end: int) -> int:
        """Add a macro or a URL, and return its end offset. Link text and footnotes are prose."""
        inline, (start, end) = self._inline, macro.span()
        if content := _MACRO_CONTENT.match(inline.text, end, max_end):
            end = content.end()
            if macro[0].startswith("footnote:"):
                self._footnote_spans.append(content.span(1))
                return end
            # A single word is usually a name, and text with "=" is a list of attributes.
            if _LINK_MACRO.match(macro[0]) and " " in content[1] and "=" not in content[1]:
                self._parse_span(content.start(1), content.end(1) - content[1].endswith("^"))
                return end
        elif inline.text.startswith("[", end, max_end):
            warn_unclosed(inline.builder, inline.map_to_source(start), "macro")
            end = max_end
        inline.add_placeholder(start, end)
        return end
