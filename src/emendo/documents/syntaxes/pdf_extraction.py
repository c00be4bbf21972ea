"""A script that extracts the text lines of a PDF with PDFium.

It runs in a child process, because PDFium is not thread-safe and has no memory or time limit.
The arguments are the limits: bytes of memory, pages and characters. The PDF is read from standard
input. Each line of output is JSON: an object with an "error" key, or one page's "lines".
"""

import ctypes
import json
import re
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium_raw  # type: ignore[import-untyped]

# PDFium replaces a hyphen at the end of a line, and the line break, with U+FFFE.
_LINE = re.compile(r"[^\r\n\ufffe]+\ufffe?")
_UNMARKED_HYPHEN = re.compile(r"(?<=[^\W\d])[-\u00ad\u2010](?![^\r\n])")
_WORD = re.compile(r"\S+")
_ALPHANUMERIC = re.compile(r"\w")
_FIXED_PITCH_FLAG = 1
_MAX_FONT_NAME_BYTES = 256


def extract_pages(data: bytes, max_pages: int, max_characters: int) -> Iterator[dict[str, Any]]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code == pdfium_raw.FPDF_ERR_PASSWORD
        yield {"error": "password" if is_locked else "format"}
        return
    if len(document) > max_pages:
        yield {"error": "pages"}
        return
    character_count = 0
    for page_index in range(len(document)):
        try:
            page = document[page_index]
            text_page = page.get_textpage()
        except pdfium.PdfiumError:
            yield {"lines": [], "warning": "damaged"}
            continue
        character_count += text_page.count_chars()
        if character_count > max_characters:
            yield {"error": "characters"}
            return
        lines = list(_extract_lines(text_page))
        is_scan = not lines and any(page.get_objects([pdfium_raw.FPDF_PAGEOBJ_IMAGE]))
        yield {"lines": lines, "warning": "image" if is_scan else ""}
        page.close()


def _extract_lines(text_page: Any) -> Iterator[list[Any]]:
    """Yield the words, left edge, right edge, baseline and font size of each line.

    A word is its text, its font name, and whether the font has a fixed pitch.
    """
    handle = text_page.raw
    # The text from get_text_range omits characters, so its offsets are not character indices.
    code_points = (
        pdfium_raw.FPDFText_GetUnicode(handle, i) for i in range(text_page.count_chars())
    )
    text = "".join(map(_decode_code_point, code_points))
    text = _UNMARKED_HYPHEN.sub("\ufffe", text)
    font_name, flags = ctypes.create_string_buffer(_MAX_FONT_NAME_BYTES), ctypes.c_int()
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), pdfium_raw.FS_MATRIX()
    for line in _LINE.finditer(text):
        matches, words = list(_WORD.finditer(text, *line.span())), []
        for match in matches:
            index = (_ALPHANUMERIC.search(text, *match.span()) or match).start()
            font_name.value, flags.value = b"", 0
            pdfium_raw.FPDFText_GetFontInfo(handle, index, font_name, len(font_name), flags)
            is_fixed_pitch = bool(flags.value & _FIXED_PITCH_FLAG)
            words.append((match.group(), font_name.value.decode("latin-1"), is_fixed_pitch))
        if matches:
            index = max(matches, key=lambda match: len(match.group())).start()
            pdfium_raw.FPDFText_GetCharOrigin(handle, index, x, y)
            pdfium_raw.FPDFText_GetMatrix(handle, index, matrix)
            scale = abs(complex(matrix.c, matrix.d))
            font_size = pdfium_raw.FPDFText_GetFontSize(handle, index) * scale
            left = text_page.get_charbox(matches[0].start())[0]
            right = text_page.get_charbox(matches[-1].end() - 1)[2]
            yield [words, left, right, y.value, abs(font_size)]


def _decode_code_point(code_point: int) -> str:
    """U+0002 is a line-end hyphen. A glyph with no valid character becomes U+FFFD."""
    if 0x20 <= code_point < 0xD800 or code_point in (0x09, 0x0A, 0x0D):
        return chr(code_point)
    if code_point == 0x02:
        return "\ufffe"
    return chr(code_point) if 0xF900 <= code_point < 0xFFFE else "\ufffd"


def main() -> None:
    max_memory_bytes, max_pages, max_characters = map(int, sys.argv[1:])
    if sys.platform == "linux":  # Other systems do not enforce RLIMIT_AS.
        import resource

        hard_limit = resource.getrlimit(resource.RLIMIT_AS)[1]
        if hard_limit != resource.RLIM_INFINITY:
            max_memory_bytes = min(max_memory_bytes, hard_limit)
        resource.setrlimit(resource.RLIMIT_AS, (max_memory_bytes, hard_limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for page in extract_pages(sys.stdin.buffer.read(), max_pages, max_characters):
        sys.stdout.write(json.dumps(page) + "\n")


if __name__ == "__main__":
    main()
