"""The tokenisation that every model uses, in training and in inference.

Hyphens and clitics are separate tokens (``well - known``, ``it 's``). Negations are not
(``won't``), because ``wo`` is not a word. URLs, paths, identifiers and numbers are not split.
"""

import re
import unicodedata
from typing import NamedTuple

Sentence = tuple[str, ...]

PLACEHOLDER = "\ufffc"
"""The token for a span that acts as a word but is not checked, such as inline code."""

CLITICS = frozenset({"'s", "'m", "'d", "'re", "'ve", "'ll"})
DASH = "\u2013"

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_APOSTROPHES = "'\u2018\u2019\u02bc\u00b4`"
_TYPOGRAPHY_TABLE = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011", "-")
    | dict.fromkeys(_INVISIBLE, "")
    | {"\u2026": "...", "\ufb00": "ff", "\ufb01": "fi", "\ufb02": "fl"}
    | {"\ufb03": "ffi", "\ufb04": "ffl"}
)
_APOSTROPHE = f"[{_APOSTROPHES}]"
_LETTER = rf"(?:[^\W\u02bc]|[\u0300-\u036f{PLACEHOLDER}])"
_RUN = rf"{_LETTER}+(?:[{_INVISIBLE}]+{_LETTER}+)*"
_CLITIC = rf"{_APOSTROPHE}(?i:s|m|d|re|ve|ll)(?!\w)"
_ABBREVIATIONS = "Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Co|Inc|Ltd|Corp|Fig|Eq|etc|vs|cf|al|resp|approx|pp"
# These keep their period only in mid-sentence: before a lowercase word or a number.
_INNER_ABBREVIATIONS = (
    "Approx|appr|incl|excl|esp|viz|ca|dept|Dept|govt|Govt|avg|misc|abbr|assoc|asst|attn|eqn"
    "|max|min|hrs?|mins|secs|yrs?|wks?|oz|lbs?|ft|sq|tbsp|tsp|Ave|Blvd|Rd|Univ|Bros|Ph\\.D"
)
# These are also words or letters, so they keep their period only before a number.
_NUMBERING_ABBREVIATIONS = (
    "[Nn]os?|[Vv]ols?|[Cc]h|[Cc]hap|[Ss]ect?|figs?|Figs|eqs?|Eqs|[Rr]efs?|[Tt]el|ext|est|para|[pc]"
    "|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"
)
_TOKEN = re.compile(
    rf"""
      [A-Za-z]++(?=[ ])                                          # fast path for most words
    | (?:[a-z]{{2,8}}://|www\.)[^\s<>"]*[\w/=\#]                 # https://example.com/a?b=1
    | \w[\w.+-]{{0,63}}@\w[\w-]*(?:\.[\w-]+)+                    # me@example.com
    | (?:(?:[A-Za-z]\.){{2,}}|(?:{_ABBREVIATIONS})\.|[A-HJ-Z]\.(?=\s+[A-Z]))(?!\w|\.\.)
    | (?=[A-Za-z.]{{2,6}}\s)(?<![\w'\u2019-])                    # incl. tax, vol. 2
      (?:(?:{_INNER_ABBREVIATIONS})\.(?=\s+[a-z\d$\u00a3\u20ac])
        |(?:{_NUMBERING_ABBREVIATIONS})\.(?=\s+\d))
    | [a-z]{{2,}}(?=\.(?:I|[A-Z][a-z]+)\b(?![.(_]\w))            # the "home" of "home.Then"
    | \d+(?:[.,:]\d+)+\w*                                        # 1,000.50 and 19:30
    | (?<=[\w{PLACEHOLDER}]){_CLITIC}
    | (?<![^\s(\[])--?[a-z][\w-]*                                # --dry-run
    | (?:(?<!\S)(?:[.\#@]|[~.]{{0,2}}/))?                        # .com, ~/path
      {_RUN}(?:(?:[./\\=+&@]|::|(?!{_CLITIC}){_APOSTROPHE}){_RUN})*
    | \.{{2,}} | -{{2,}}
    | [^\s{_INVISIBLE}][\ufe0f\U0001f3fb-\U0001f3ff]*
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    """A token's text in normalized typography, and its span in the source."""

    text: str
    start: int
    end: int


def normalize_typography(text: str) -> str:
    """Return `text` with straight quotes, composed accents and no invisible characters."""
    if text.isascii():
        return text.replace("`", "'")
    return unicodedata.normalize("NFC", text.translate(_TYPOGRAPHY_TABLE))


def tokenize(text: str) -> list[Token]:
    """Return the tokens of `text`. Only white space and invisible characters lie between them."""
    tokens = []
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        word = normalize_typography(match.group())
        if PLACEHOLDER in word:  # `name`s, $n$th
            word = PLACEHOLDER
        elif word == "-" and text[start - 1 : start].isspace() and text[end : end + 1].isspace():
            word = DASH
        tokens.append(Token(word, start, end))
    return tokens


def get_words(tokens: list[Token]) -> Sentence:
    return tuple(token.text for token in tokens)


def is_word(token: str) -> bool:
    """Whether `token` starts with a letter and contains only letters and apostrophes."""
    return token.isalpha() or (token[0].isalpha() and token.replace("'", "").isalpha())


def is_punctuation(token: str) -> bool:
    return all(unicodedata.category(character).startswith("P") for character in token)
