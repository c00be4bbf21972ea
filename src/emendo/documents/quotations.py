"""Detection of other people's words where no markup marks them: quotations and bibliographies."""

import re
from collections.abc import Iterator

from emendo.text.tokens import PLACEHOLDER

_CONTEXT_LENGTH = 80
_QUOTATION = re.compile(
    rf"""
    (?=["'\u2018\u201c\u201e\u00ab])
    (?: \u201c[^\u201c\u201d]++\u201d | \u00ab[^\u00ab\u00bb]++\u00bb
      | (?:(?<!\w)|(?=.\w))["\u201c\u201e][^"\u201c\u201d\u201e]++["\u201c\u201d](?!\w)
      # An apostrophe inside a word, or for an elision ('em, '90s), opens and closes nothing.
      | (?<![\w{PLACEHOLDER}'\u2019])['\u2018]{{1,2}}
        (?!(?:em|til|tis|twas|cause|\d\ds)\b)(?=[\w{PLACEHOLDER}])
        (?:[^'\u2018\u2019]|(?<=\w)['\u2019](?=\w))++['\u2019]{{1,2}}(?!\w)
    )""",
    re.VERBOSE,
)
_QUOTATION_MARKS = "\"'\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
# Verbs of speech in the tense of a story. Verbs that cite a source (writes, argued) are excluded.
_SPEECH_VERB = (
    r"(?:said|saying|asked|asking|told|telling|replied|answered|shouted|shouting|screamed"
    r"|screaming|yelled|cried|whispered|exclaimed|muttered|murmured|begged|sighed|laughed|thought"
    r"|wondered|responded|continued|(?:I|he|she|we|they)\s+(?:say|ask|tell|shout|answer)s?)"
)
# she said to him, "..." but not: she told a story called "..."
_LEADING_SPEECH_TAG = re.compile(
    rf"\b{_SPEECH_VERB}(?:(?:\s+\w+){{0,4}}\s*[,:]|(?:\s+to)?\s+(?:me|him|her|us|them|\w+self))?\s*\Z",
    re.IGNORECASE,
)
_TRAILING_SPEECH_TAG = re.compile(
    rf"[\s,\u2013\u2014-]*(?:[\w'\u2019]+\s+){{0,3}}{_SPEECH_VERB}\b", re.IGNORECASE
)
_SENTENCE_START = re.compile(rf"(?:\A|[.!?\u2026][{_QUOTATION_MARKS}]*)[\s\u2013\u2014-]*\Z")
_EXAMPLE_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|cf|viz|vs)\.\s*\Z", re.IGNORECASE)
_SENTENCE_CONTINUATION = re.compile(r"[\s,;]*[a-z]")
_SOURCE_CITATION = re.compile(rf"\.?\s*(?:\([^()]*\d[^()]*\)|\[\d|{PLACEHOLDER})")

_BIBLIOGRAPHY_TITLE = re.compile(
    r"\W*(?:[\dIVX]+[\d.]*\s+)?(?:(?:selected?|annotated|list\s+of)\s+)?"
    r"(?:references|reference\s+list|bibliography|(?:works|literature|references)\s+(?:cited|consulted)"
    r"|sources|further\s+reading)\W*",
    re.IGNORECASE,
)
_BIBLIOGRAPHY_SUBTITLE = re.compile(
    r"\b(?:sources|references|books|articles|journals|papers|websites)\W*\Z", re.IGNORECASE
)
_BIBLIOGRAPHY_ENTRY = re.compile(
    r"\b(?:(?:1[5-9]|20)\d\d[a-z]?\b|n\.d\.|et al\b|pp\.|doi\b|ISBN|https?://)"
    r"|\A\s*(?:\[\d+\]|[A-Z][\w-]+, [A-Z]\w*\.)"
)
_MAX_TITLE_LENGTH = 60
_MAX_CONSECUTIVE_NON_ENTRIES = 2


def find_quotation_spans(text: str, *, is_body: bool) -> Iterator[tuple[int, int]]:
    """Yield the spans of quoted titles, examples and citations in a passage, with their marks.

    Dialogue is the writer's own text, so only the quotations nested in it are yielded.
    `is_body` is false for headings, list items and table cells.
    """
    for match in _QUOTATION.finditer(text):
        start, end = match.span()
        if _is_dialogue(text, start, end, is_body=is_body):
            yield from (nested.span() for nested in _QUOTATION.finditer(text, start + 2, end - 1))
        else:
            yield start, end


def _is_dialogue(text: str, start: int, end: int, *, is_body: bool) -> bool:
    """Dialogue has a speech tag, or is a sentence by itself.

    A title or an example is instead a noun phrase in the writer's sentence.
    """
    before, after = text[max(start - _CONTEXT_LENGTH, 0) : start], text[end : end + _CONTEXT_LENGTH]
    if _SOURCE_CITATION.match(after):
        return False
    if _LEADING_SPEECH_TAG.search(before):
        return True
    if not _SENTENCE_START.search(before) or _EXAMPLE_ABBREVIATION.search(before):
        return False
    last_character = text[start:end].rstrip(_QUOTATION_MARKS + " ")[-1:]
    if _TRAILING_SPEECH_TAG.match(after):
        return True
    is_terminated = last_character in ".!?\u2026" or after.startswith((".", "!", "?"))
    return is_body and is_terminated and not _SENTENCE_CONTINUATION.match(after)


class BibliographyDetector:
    """Classifies a document's passages, in order, as bibliography entries or other text.

    A bibliography starts at a title such as "References". It ends at an unrelated heading, or
    after consecutive passages that are not entries, since plain text has no heading markup.
    """

    def __init__(self) -> None:
        self._is_in_section = False
        self._has_heading = False
        self._non_entry_count = 0

    def classify_passage(self, text: str, *, is_heading: bool, is_item: bool) -> bool:
        """Advance past the passage, and return whether it is a bibliography entry."""
        if len(text) <= _MAX_TITLE_LENGTH and _BIBLIOGRAPHY_TITLE.fullmatch(text):
            self._is_in_section, self._has_heading, self._non_entry_count = True, is_heading, 0
            return False
        if not self._is_in_section:
            return False
        if is_heading:
            self._is_in_section = bool(_BIBLIOGRAPHY_SUBTITLE.search(text))
            return False
        # A title that is not a heading may be a line of a table of contents, followed by items.
        is_entry = (is_item and self._has_heading) or bool(_BIBLIOGRAPHY_ENTRY.search(text))
        self._non_entry_count = 0 if is_entry else self._non_entry_count + 1
        self._is_in_section = self._non_entry_count < _MAX_CONSECUTIVE_NON_ENTRIES
        return is_entry
