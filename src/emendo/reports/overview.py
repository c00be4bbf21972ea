"""The HTML overview of a class of essays."""

import os
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from emendo.reports.class_summary import EssaySummary, Example, Pattern, compute_error_rate
from emendo.reports.html import format_change, format_page_start
from emendo.text.formatting import format_count

_MAX_PATTERNS = 10


def format_overview(
    essays: Sequence[EssaySummary], patterns: Sequence[Pattern], failures: Sequence[str]
) -> str:
    """Return the page. `failures` has a message for each file that could not be processed."""
    word_count = sum(essay.word_count for essay in essays)
    error_count = sum(essay.error_count for essay in essays)
    return (
        f"{format_page_start('Class overview')}<article class=overview>\n<h1>Class overview</h1>\n"
        f"<p class=count>{format_count(len(essays), 'essay')}, {format_count(word_count, 'word')},"
        f" {format_count(error_count, 'error')}:"
        f" {compute_error_rate(error_count, word_count):.1f} per 100 words."
        " These are automatic suggestions: some errors are missed, and some suggestions are wrong."
        f"</p>\n{_format_failures(failures)}{_format_essays(essays)}"
        f"{_format_patterns(patterns[:_MAX_PATTERNS])}</article>\n</html>\n"
    )


def _format_failures(failures: Sequence[str]) -> str:
    items = "".join(f"<li>{escape(message)}" for message in failures)
    return f"<h2>Files with problems</h2>\n<ul class=warning>{items}</ul>\n" if failures else ""


def _format_essays(essays: Sequence[EssaySummary]) -> str:
    max_rate = max((essay.error_rate for essay in essays), default=0)
    rows = "".join(
        f'<tr><th><a href="{quote(os.fsencode(essay.report_name))}">{escape(essay.name)}</a>'
        f"{_format_skipped_note(essay)}<td>{essay.word_count:,}<td>{essay.error_count:,}"
        f"<td>{essay.error_rate:.1f}{_format_bar_cell(essay.error_rate, max_rate)}\n"
        for essay in essays
    )
    return (
        "<h2>Essays</h2>\n<table><thead><tr><th>Essay<th>Words<th>Errors<th>Per 100 words<td>"
        f"<tbody>\n{rows}</table>\n"
    )


def _format_skipped_note(essay: EssaySummary) -> str:
    if not essay.skipped_sentence_count:
        return ""
    sentences = format_count(essay.skipped_sentence_count, "sentence")
    return f"<br><small class=warning>{sentences} not in English, not checked</small>"


def _format_patterns(patterns: Sequence[Pattern]) -> str:
    if not patterns:
        return ""
    rows = "".join(
        f'<tr><th><a href="#{pattern.rule.id}">{_format_title(pattern)}</a>'
        f"<td>{pattern.essay_count:,}<td>{pattern.error_count:,}"
        f"{_format_bar_cell(pattern.error_count, patterns[0].error_count)}\n"
        for pattern in patterns
    )
    sections = "".join(
        f'<section id="{pattern.rule.id}"><h3>{_format_title(pattern)}'
        f" <code>{pattern.rule.id}</code></h3>\n<p>{escape(pattern.rule.summary)}</p>\n<ul>"
        + "".join(_format_example(*pair) for pair in pattern.examples)
        + "</ul></section>\n"
        for pattern in patterns
    )
    return (
        "<h2>Commonest patterns</h2>\n<table><thead><tr><th>Pattern<th>Essays<th>Errors<td>"
        f"<tbody>\n{rows}</table>\n{sections}"
    )


def _format_title(pattern: Pattern) -> str:
    """A fallback rule excludes its category's specific rules, except in hints, which have none."""
    is_remainder = pattern.rule.is_fallback and pattern.examples[0][1].suggestion.replacements
    return escape(pattern.rule.title) + (" (other)" if is_remainder else "")


def _format_example(essay_name: str, example: Example) -> str:
    before, suggestion, after = example
    return (
        f"<li><span class=example>{escape(before)}{format_change(suggestion)}{escape(after)}</span>"
        f" <small>{escape(essay_name)}</small>\n"
    )


def _format_bar_cell(value: float, max_value: float) -> str:
    """Return one bar of a chart. It is SVG because browsers omit backgrounds when printing."""
    percent = 100 * value / max_value if max_value else 0
    return (
        '<td class=bar><svg aria-hidden="true">'
        f'<rect width="{percent:.1f}%" height="100%" rx="2"/></svg>'
    )
