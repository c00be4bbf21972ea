"""Spacing errors around punctuation, which token-level edits cannot represent."""

import re
from collections.abc import Iterator

from emendo.lexicon.lexicon import Lexicon
from emendo.text.splices import Splice
from emendo.text.word_lists import FUNCTION_WORDS

# The first branch matches "so ,we" and "so , we". The second matches "so,we" and "so.We".
_SPACING_ERROR = re.compile(
    r"(?:(?<![^\s(,])|(?<=[a-z]{2}[.?!])(?=[A-Z][a-z]{1,19},))"  # Also the "So" of "home.So,we".
    r"(?P<word>[A-Za-z]{2,20})(?:"
    r"[ \u00a0](?P<spaced>[,.?!])(?:(?=\s+[^.\s]|\s*$)|(?P<joined>(?=[A-Za-z]{1,20}[\s,])))"
    r"|(?P<unspaced>,(?=(?P<next>[A-Za-z]{1,20})\s)|[.?!](?=(?P<capital>I|[A-Z][a-z]{1,19})[\s,'\u2019])))"
)
_COMMON_ZIPF = 4.5


def find_spacing_errors(text: str, lexicon: Lexicon) -> Iterator[Splice]:
    """Yield each error's splice, which spans the punctuation and any space before it."""
    for match in _SPACING_ERROR.finditer(text):
        start, end = match.end("word"), match.end()
        if punctuation := match["spaced"]:
            lacks_space_after = match["joined"] is not None
            # A period before a lower-case word starts a file extension: "the .txt file".
            if not lacks_space_after or punctuation == "," or text[end].isupper():
                yield Splice(start, end, punctuation + " " * lacks_space_after)
        # A comma before a function word is prose whatever the case of either word.
        elif (match["next"] or "").lower() in FUNCTION_WORDS or _is_prose(
            match["word"], match["next"] or match["capital"], lexicon
        ):
            yield Splice(start, end, match["unspaced"] + " ")


def _is_prose(preceding: str, following: str, lexicon: Lexicon) -> bool:
    """Return whether the words around a punctuation mark are not code, such as ``torch.Tensor``.

    A function word is sufficient evidence, so the word before it may be misspelled.
    """
    if not preceding.islower():
        return False
    is_common = lexicon.get_zipf(preceding) > 0 and lexicon.get_zipf(following) >= _COMMON_ZIPF
    return is_common or following.lower() in FUNCTION_WORDS
