"""Conversion between the tokenisations of corpora and Emendo's tokenisation."""

import re
from bisect import bisect_right
from itertools import accumulate

from emendo.text.tokens import (
    CLITICS,
    DASH,
    Sentence,
    Token,
    get_words,
    normalize_typography,
    tokenize,
)

_CHUNK = re.compile(
    r"""
      (?P<joined> [A-Za-z]+[ ](?:n['\u2019]t|N'T) | [Cc]an[ ]not | gon[ ]na
                | (?:do|does|did|ca|wo|is|was|are|would|could|have)[ ]nt )(?!\S)
    | \S+
    """,
    re.VERBOSE,
)
_NEGATION = re.compile(r"(?<=\w)(?=n't$)|(?<=^[Cc]an)(?=not$)")


def retokenize_line(line: str) -> list[Token]:
    """Return Emendo's tokens for a line that is tokenised in any corpus's convention."""
    tokens = []
    for chunk in _CHUNK.finditer(line):
        start, end = chunk.span()
        text = normalize_typography(chunk.group())
        if chunk["joined"]:
            tokens.append(Token(text.replace(" ", ""), start, end))
        elif text in ("''", "--"):
            tokens.append(Token(text.replace("''", '"'), start, end))
        elif text.isalpha() or text.lower() in CLITICS:
            tokens.append(Token(text, start, end))
        else:
            subtokens = tokenize(chunk.group())
            tokens += (
                Token(subtoken.text, start + subtoken.start, start + subtoken.end)
                for subtoken in subtokens
            )
    return tokens


def retokenize_words(words: Sentence) -> Sentence:
    return get_words(retokenize_line(" ".join(words)))


def retokenize_with_spans(words: Sentence) -> tuple[Sentence, list[range]]:
    """Return Emendo's tokens for `words`, and each token's range of indices in `words`."""
    tokens = retokenize_line(" ".join(words))
    ends = list(accumulate(len(word) + 1 for word in words))
    spans = [
        range(bisect_right(ends, start), bisect_right(ends, end) + 1) for _, start, end in tokens
    ]
    return get_words(tokens), spans


def convert_to_corpus_words(words: Sentence) -> Sentence:
    """Return `words` in the corpora's tokenisation: ``don't`` becomes ``do n't``."""
    return tuple(subtoken for word in words for subtoken in _NEGATION.split(word))


def convert_to_corpus_tokens(tokens: list[Token]) -> list[Token]:
    """Return `tokens` in the corpora's tokenisation, with their source spans."""
    corpus_tokens = []
    for word, start, end in tokens:
        host, *negation = convert_to_corpus_words(("-" if word == DASH else word,))
        host_end = end - sum(map(len, negation))
        corpus_tokens.append(Token(host, start, host_end))
        corpus_tokens += (Token(suffix, host_end, end) for suffix in negation)
    return corpus_tokens
