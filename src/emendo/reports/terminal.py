"""The text report, which shows each suggestion in the context of its line."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from emendo.checking.suggestion import Suggestion
from emendo.reports.document_result import DocumentResult, count_by_title
from emendo.reports.sanitization import sanitize_text
from emendo.text.formatting import format_count

_CONTEXT_CHARACTERS = 40
_BOLD, _DIM, _RED, _GREEN = "1", "2", "1;4;31", "1;32"


def format_text_report(results: Iterable[DocumentResult], *, use_color: bool) -> Iterator[str]:
    counts: Counter[str] = Counter()
    file_count = 0
    for result in results:
        file_count += 1
        counts += count_by_title(result.check_result.suggestions)
        yield "".join(
            format_suggestion(result, suggestion, use_color=use_color) + "\n"
            for suggestion in result.check_result.suggestions
        )
    if file_count:
        total = format_count(counts.total(), "suggestion") if counts else "No suggestions"
        summary = f"{total} in {format_count(file_count, 'file')}."
        yield _apply_style(summary, _BOLD, use_color) + "\n"
        yield "".join(f"{count:>7,}  {title}\n" for title, count in counts.most_common())


def format_suggestion(result: DocumentResult, suggestion: Suggestion, *, use_color: bool) -> str:
    """Return four lines: the location, the error in context, its replacements and the message."""
    line_index, start, end = result.document.line_index, suggestion.start, suggestion.end
    line, column = result.get_position(start)
    line_start = start - column + 1
    line_end = max(line_index.get_line_end(line_index.get_position(end)[0]), end)
    context_start = max(start - _CONTEXT_CHARACTERS, line_start)
    context_end = min(end + _CONTEXT_CHARACTERS, line_end)
    before = "\u2026" * (context_start > line_start) + line_index.text[context_start:start]
    after = line_index.text[end:context_end] + "\u2026" * (context_end < line_end)
    before, original = sanitize_text(before).lstrip(), sanitize_text(suggestion.original)
    replacements = " / ".join(map(_format_replacement, suggestion.replacements))
    location = sanitize_text(f"{result.document.name}:{line}:{column}:")
    code = _apply_style(f"[{suggestion.type}] {suggestion.rule_id}", _DIM, use_color)
    pointer = f"{'^' * _measure_width(original)} {replacements}".rstrip()
    return (
        f"{_apply_style(location, _BOLD, use_color)} {suggestion.title} {code}\n"
        f"    {before}{_apply_style(original, _RED, use_color)}{sanitize_text(after)}\n"
        f"    {' ' * _measure_width(before)}{_apply_style(pointer, _GREEN, use_color)}\n"
        f"    {sanitize_text(suggestion.message)}\n"
    )


def _format_replacement(replacement: str) -> str:
    if not replacement.strip():
        return "(a space)" if replacement else "(delete)"
    return sanitize_text(replacement)


def _apply_style(text: str, style: str, use_color: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if use_color else text


def _measure_width(text: str) -> int:
    """Return the number of terminal columns that `text` occupies."""
    return sum(
        2
        if unicodedata.east_asian_width(character) in "WF"
        else not unicodedata.combining(character)
        for character in text
    )
