"""Assertions that the tests of each syntax's reader share."""

import re

from hypothesis import strategies as st

from emendo.documents.placeholders import NAME_PLACEHOLDER, NUMBER_PLACEHOLDER
from emendo.documents.syntaxes.registry import read_prose
from emendo.text.splices import Splice, apply_splices
from emendo.text.tokens import PLACEHOLDER

PLANTED_ERROR, CORRECTION = "We recieved the letter.", "We received the letter."
# In a template, BODY stands for one of these texts, whose errors must not be corrected.
BODIES = ["the adress of teh enviroment", "we beleive that the caf\u00e9 is open"]
_PLACEHOLDERS = re.compile(f"(?:{NAME_PLACEHOLDER}|{NUMBER_PLACEHOLDER}|{PLACEHOLDER})+")
LINE_ENDS = st.sampled_from(["\n", "\r\n"])


def get_passage_texts(prose):
    """Return each passage's text, with @ for a placeholder token."""
    return [" ".join(_PLACEHOLDERS.sub("@", passage.text).split()) for passage in prose.passages]


def extract_passages(text, syntax):
    return get_passage_texts(read_prose(text, syntax))


def build_construct_lists(templates):
    constructs = st.builds(
        str.replace, st.sampled_from(templates), st.just("BODY"), st.sampled_from(BODIES)
    )
    return st.lists(constructs, min_size=1, max_size=4)


def fix_prose(checker, prose):
    """Return the source with the suggestions that `fix` applies."""
    suggestions = checker.sure(checker.check_prose(prose).suggestions)
    splices = [Splice(item.start, item.end, item.replacements[0]) for item in suggestions]
    return apply_splices(prose.source, splices)


def interleave_sentence(constructs, sentence):
    return "".join(f"{construct}\n\n{sentence}\n\n" for construct in constructs)


def replace_in_prose(prose, old_text, new_text):
    """Return the source with `old_text` replaced where it first occurs, or None if rejected."""
    passage = next(passage for passage in prose.passages if old_text in passage.text)
    start = passage.text.index(old_text)
    splice = prose.map_splice_to_source(passage, Splice(start, start + len(old_text), new_text))
    return splice and apply_splices(prose.source, [splice])


def find_unsuppressed_words(prose):
    return [
        word.group()
        for passage in prose.passages
        for word in re.finditer(r"\w+", passage.text)
        if not prose.is_suppressed(passage.get_source_span(*word.span())[0])
    ]


def get_quoted_texts(prose):
    return [prose.source[start:end] for start, end in prose.quoted_spans]


def assert_segments_match_source(prose):
    """No source character is in two segments, and a literal segment equals its source span."""
    spans = []
    for passage in prose.passages:
        for offset, start, end, is_literal, _ in passage.segments:
            assert not is_literal or passage.text.startswith(prose.source[start:end], offset)
            spans.append((start, end))
    previous_end = 0
    for start, end in sorted(spans):
        assert previous_end <= start <= end <= len(prose.source)
        previous_end = end


def get_quoted_words(prose):
    words = re.finditer(r"[a-z]+", prose.source)
    return [word[0] for word in words if prose.is_quoted(word.start())]


def assert_only_planted_errors_are_fixed(checker, read, constructs, line_end, paragraph="{}"):
    source, expected = (
        "".join(
            f"{construct}\n\n{paragraph.format(sentence)}\n\n" for construct in constructs
        ).replace("\n", line_end)
        for sentence in (PLANTED_ERROR, CORRECTION)
    )
    assert fix_prose(checker, read(source)) == expected
