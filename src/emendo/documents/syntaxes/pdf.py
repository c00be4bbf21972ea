"""A text PDF as read-only prose, with a line for each page."""

import json
import re
import subprocess
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from emendo.documents.limits import MAX_TEXT_CHARACTERS
from emendo.documents.prose import PassageKind, Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.pdf_layout import LIST_MARKER, Line, Word, group_paragraphs
from emendo.documents.syntaxes.plain import looks_like_title
from emendo.documents.syntaxes.word_styles import MONOSPACE_FONT
from emendo.runtime.errors import InputError, MissingExtraError
from emendo.text.tokens import PLACEHOLDER

MAX_PAGES = 5_000
MAX_MEMORY_BYTES = 1_000_000_000
TIMEOUT_SECONDS = 120

_LINE_END_HYPHEN = "\ufffe"
_TEX_MONOSPACE_FONT = re.compile(r"(?:CM|SF|EC)\w?TT|txtt|t1xtt|NimbusMon|Inconsolata|Typewriter")
_MATH_FONT = re.compile(r"CMMI|CMSY|CMEX|MSBM|Math|Symbol")
_CODE_WORD = re.compile(r"""([("\u201c\u2018]*)(.+?)([.,;:)"\u201d\u2019]{0,3})\Z""")
_VOCABULARY_WORD = re.compile(r"[^\W\d]+")
_MAX_CODE_FRACTION = 0.9
_WARNINGS = {
    "damaged": "the page is damaged; the other pages are checked",
    "image": "the page has an image and no text, so it is not checked",
}


class _Segment(NamedTuple):
    """`text` is in the source. `substitute`, if set, is what the passage has in its place."""

    text: str
    page_index: int
    substitute: str | None = None


def read_pdf(data: bytes) -> Prose:
    """Return the prose. Its `source` is the extracted text, so a line number is a page number."""
    pages = _run_extraction(data)
    if not any(page["lines"] for page in pages):
        raise InputError("the PDF has no text; if it is a scan, run OCR on it first")
    page_lines = _build_lines(pages)
    text = " ".join(line.join_words() for lines in page_lines for line in lines)
    text = re.sub(rf"(?<!\S)\S+{_LINE_END_HYPHEN} \S+", "", text).lower()
    vocabulary = set(_VOCABULARY_WORD.findall(text))
    paragraphs = [list(_join_lines(lines, vocabulary)) for lines in group_paragraphs(page_lines)]

    parts: list[str] = []
    page_starts, offset = [0], 0
    paragraph_spans: list[list[tuple[int, int, str | None]]] = []
    for segments in paragraphs:
        paragraph_spans.append([])
        for text, page_index, substitute in segments:
            while len(page_starts) <= page_index:
                parts.append("\n")
                offset += 1
                page_starts.append(offset)
            parts.append(text)
            paragraph_spans[-1].append((offset, offset + len(text), substitute))
            offset += len(text)
    builder = ProseBuilder("".join(parts) + "\n" * (len(pages) - len(page_starts) + 1))
    page_starts += range(offset + 1, len(builder.source))
    for page, page_start in zip(pages, page_starts, strict=True):
        if page["warning"]:
            builder.add_warning(page_start, _WARNINGS[page["warning"]])
    for spans in paragraph_spans:
        _add_paragraph(builder, spans)
    return builder.build()


def _add_paragraph(builder: ProseBuilder, spans: Sequence[tuple[int, int, str | None]]) -> None:
    for start, end, substitute in spans:
        if substitute is None:
            builder.add_text(start, end)
        else:
            builder.add_markup(substitute, start, end)
    has_marker = spans[0][2] == ""
    is_item = has_marker or looks_like_title(builder.source[spans[0][0] : spans[-1][1]])
    builder.kind = PassageKind.ITEM if is_item else PassageKind.BODY
    builder.interrupt_passage()  # A figure, a formula or a footnote may interrupt any sentence.


def _run_extraction(data: bytes) -> list[dict[str, Any]]:
    if find_spec("pypdfium2") is None:
        raise MissingExtraError("reading a PDF", "pdf")
    script = Path(__file__).with_name("pdf_extraction.py")
    limits = map(str, (MAX_MEMORY_BYTES, MAX_PAGES, MAX_TEXT_CHARACTERS))
    command = [sys.executable, "-P", str(script), *limits]
    try:
        process = subprocess.run(command, input=data, capture_output=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise InputError(f"reading the PDF exceeds the limit of {TIMEOUT_SECONDS} s") from error
    if process.returncode:
        raise InputError(
            f"the PDF is damaged, or needs more than the limit of {MAX_MEMORY_BYTES // 10**6:,} MB"
            f" of memory (exit status {process.returncode})"
        )
    pages = [json.loads(line) for line in process.stdout.splitlines()]
    if pages and "error" in pages[-1]:
        messages = {
            "format": "not a PDF, or a damaged one",
            "password": "the PDF is locked with a password",
            "pages": f"the PDF has more than the limit of {MAX_PAGES:,} pages",
            "characters": f"the text exceeds the limit of {MAX_TEXT_CHARACTERS:,} characters",
        }
        raise InputError(messages[pages[-1]["error"]])
    return pages


def _build_lines(pages: Sequence[dict[str, Any]]) -> list[list[Line]]:
    fonts = [(word[1], word[2]) for page in pages for line in page["lines"] for word in line[0]]
    code_fonts = {
        (name, is_fixed_pitch)
        for name, is_fixed_pitch in set(fonts)
        if is_fixed_pitch or MONOSPACE_FONT.search(name) or _TEX_MONOSPACE_FONT.search(name)
    }
    if sum(font in code_fonts for font in fonts) > _MAX_CODE_FRACTION * len(fonts):
        code_fonts.clear()  # A whole manuscript may be set in Courier.
    code_fonts |= {font for font in set(fonts) if _MATH_FONT.search(font[0])}

    def build_word(text: str, font_name: str, is_fixed_pitch: bool) -> Word:
        is_code = (font_name, is_fixed_pitch) in code_fonts or "\ufffd" in text
        return Word(unicodedata.normalize("NFC", text), is_code)

    return [
        [
            Line(page_index, [build_word(*word) for word in words], *geometry)
            for words, *geometry in page["lines"]
        ]
        for page_index, page in enumerate(pages)
    ]


def _join_lines(lines: Sequence[Line], vocabulary: set[str]) -> Iterator[_Segment]:
    """Yield a paragraph's words and spaces. A word that is hyphenated over lines is not editable.

    It keeps its hyphen if the document has both halves as words, but not their concatenation.
    """
    words = [(word, line.page_index) for line in lines for word in line.words]
    prefix = ""
    is_fragment = words[0][0].text[0].islower()
    for index, ((text, is_code), page_index) in enumerate(words):
        is_hyphenated = text.endswith(_LINE_END_HYPHEN)
        if prefix:
            head, tail = (
                "".join(_VOCABULARY_WORD.findall(half)).lower() for half in (prefix, text)
            )
            is_compound = {head, tail} <= vocabulary and head + tail not in vocabulary
            text = prefix + "-" * is_compound + text
        if is_hyphenated and not prefix and index + 1 < len(words):
            prefix = text[:-1]
            continue
        text = text.replace(_LINE_END_HYPHEN, "-")
        if index == 0 and LIST_MARKER.fullmatch(text):
            yield _Segment(text, page_index, "")
        elif is_code:
            yield _Segment(text, page_index, _CODE_WORD.sub(rf"\1{PLACEHOLDER}\3", text, count=1))
        else:
            # The first word of a fragment may be the second half of a hyphenated word.
            is_split = prefix or is_hyphenated or (index == 0 and is_fragment)
            yield _Segment(text, page_index, text if is_split else None)
        next_word = words[min(index + 1, len(words) - 1)][0]
        if is_code and next_word.is_code and text[-1] not in ".,;:":
            yield _Segment(" ", page_index, "")  # Adjacent code words are one placeholder token.
        else:
            # PDFium infers spaces from gaps, so one before punctuation may not be the writer's.
            yield _Segment(" ", page_index, None if next_word.text[0].isalnum() else " ")
        prefix = ""
