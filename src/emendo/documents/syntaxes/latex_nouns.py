"""Recognition of the maths and the macro bodies that act as a singular name in a sentence."""

import re

from emendo.text.word_lists import FUNCTION_WORDS

_GREEK_LETTER = (
    r"\\(?:var)?(?i:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi"
    r"|rho|sigma|tau|upsilon|phi|chi|psi|omega|ell)(?![A-Za-z])"
)
_MATH_DECORATION = re.compile(
    r"\\(?:math[a-z]+|boldsymbol|bm|(?:wide)?(?:hat|tilde)|bar|overline|vec|ensuremath|xspace)"
    r"(?![A-Za-z])|\\[()]|[{}$\s]"
)
# An index such as i makes a symbol stand for a family, which may be plural: the $x_i$ are distinct.
_SYMBOL = re.compile(rf"(?:[A-Za-z]|{_GREEK_LETTER})(?:[_^](?:\d+|[*A-Z])|')*")
_TEXT_DECORATION = re.compile(
    r"\\(?:text(?:sc|tt|bf|it|sf|rm|normal)|emph|mbox|sc|tt|bf|it|sf|em|xspace)(?![A-Za-z])|[{}]"
)
_NOUN_PHRASE = re.compile(r"[A-Za-z][A-Za-z0-9+-]*(?:[ ~][A-Za-z0-9+-]+){0,3}")
_MAX_SYMBOL_LENGTH = 60


def is_single_symbol(math: str) -> bool:
    r"""Return whether inline `math`, with its delimiters, is one symbol such as ``$\hat M_0$``."""
    if len(math) > _MAX_SYMBOL_LENGTH or math.startswith("$$"):
        return False
    return bool(_SYMBOL.fullmatch(_MATH_DECORATION.sub("", math)))


def is_singular_noun(body: str) -> bool:
    """Return whether a macro's `body` is one symbol, or a few words that can name one thing."""
    if "$" in body or "\\ensuremath" in body:
        return is_single_symbol(body)
    text = _TEXT_DECORATION.sub("", body).strip()
    return (
        bool(_NOUN_PHRASE.fullmatch(text))
        and not text.endswith("s")
        and FUNCTION_WORDS.isdisjoint(text.lower().replace("~", " ").split())
    )
