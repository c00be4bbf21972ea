"""The HTML report: one self-contained, printable file with no scripts."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files

from emendo.checking.suggestion import Suggestion
from emendo.reports.document_result import DocumentResult, count_by_title
from emendo.text.formatting import format_count

PAGE_SIGNATURE = (
    '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
    '<meta name="generator" content="Emendo">\n'
)
"""The start of every page, which distinguishes a report from a user's document."""


def format_html_report(
    results: Iterable[DocumentResult], *, title: str = "Emendo report"
) -> Iterator[str]:
    yield format_page_start(title)
    yield from map(_format_article, results)
    yield "</html>\n"


def format_page_start(title: str) -> str:
    style = files(__package__).joinpath("html.css").read_text(encoding="utf-8")
    return (
        f'{PAGE_SIGNATURE}<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy"'
        """ content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n"
    )


def format_change(suggestion: Suggestion) -> str:
    """Return the highlighted original text, followed by its best replacement if there is one."""
    content = escape(suggestion.original)
    if suggestion.replacements:
        content = f"<del>{content}</del><ins>{escape(suggestion.replacements[0])}</ins>"
    return f'<mark title="{escape(suggestion.message)}">{content}</mark>'


def _format_article(result: DocumentResult) -> str:
    suggestions, word_count = result.check_result.suggestions, result.check_result.word_count
    counts = [*count_by_title(suggestions).most_common(), ("All", len(suggestions))]
    rows = "".join(
        f"<tr><th>{escape(title)}<td>{count}<td>{100 * count / max(word_count, 1):.1f}"
        for title, count in counts
    )
    notes = "".join(map(_format_note, suggestions))
    skipped_count = len(result.check_result.foreign_spans)
    warning = (
        f"<p class=warning>{format_count(skipped_count, 'sentence')} not in English,"
        " not checked</p>\n"
    )
    return (
        f"<article>\n<h1>{escape(result.document.name)}</h1>\n"
        f"<p class=count>{format_count(word_count, 'word')},"
        f" {format_count(len(suggestions), 'suggestion')}</p>\n"
        f"{warning if skipped_count else ''}"
        f"<div class=text>{_format_highlighted_text(result)}</div>\n"
        f"<div class=notes><ol>{notes}</ol>\n"
        f"<table><thead><tr><th>Type<th>Errors<th>Per 100 words<tbody>{rows}</table>"
        "</div>\n</article>\n"
    )


def _format_highlighted_text(result: DocumentResult) -> str:
    source, position = result.document.prose.source, 0
    fragments: list[str] = []
    for number, suggestion in enumerate(result.check_result.suggestions, 1):
        fragments += (
            escape(source[position : suggestion.start]),
            _format_highlight(number, suggestion),
        )
        position = suggestion.end
    return "".join(fragments) + escape(source[position:])


def _format_highlight(number: int, suggestion: Suggestion) -> str:
    label = f"{number}" if suggestion.replacements else f"{number} {escape(suggestion.title)}"
    return f"{format_change(suggestion)}<sup>{label}</sup>"


def _format_note(suggestion: Suggestion) -> str:
    """A hint's message already starts with the title."""
    title = f"<b>{escape(suggestion.title)}:</b> " if suggestion.replacements else ""
    return f"<li>{title}{escape(suggestion.message)}"
