"""``emendo check``."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from emendo.checking.suggestion import Suggestion
from emendo.cli.incremental import IncrementalInputFiles
from emendo.cli.input_files import add_input_options
from emendo.cli.output import print_warning, should_use_color, write_stdout
from emendo.cli.reading import STDIN_NAME
from emendo.reports import formats
from emendo.reports.baseline import Baseline
from emendo.reports.document_result import DocumentResult
from emendo.reports.html import format_html_report
from emendo.reports.sarif import RunOutcome, format_sarif_report
from emendo.reports.terminal import format_text_report
from emendo.runtime.errors import InputError
from emendo.text.formatting import format_count


def _format_text_for_stdout(results: Iterable[DocumentResult]) -> Iterator[str]:
    return format_text_report(results, use_color=should_use_color(sys.stdout))


_STREAMING_FORMATTERS = {
    "text": _format_text_for_stdout,
    "json": formats.format_json_report,
    "csv": formats.format_csv_report,
    "xml": formats.format_xml_report,
    "github": formats.format_github_report,
    "html": format_html_report,
}


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--format", choices=[*_STREAMING_FORMATTERS, "sarif"], default="text")
    parser.add_argument(
        "--hints", action="store_true", help="mark each error and its type, but hide the correction"
    )
    group = parser.add_argument_group("continuous integration")
    group.add_argument(
        "--baseline", type=Path, metavar="FILE", help="hide the suggestions that FILE lists"
    )
    group.add_argument(
        "--update-baseline",
        action="store_true",
        help="write the current suggestions to the --baseline file",
    )
    group.add_argument(
        "--diff-base", metavar="REF", help="report only sentences that changed since a git ref"
    )
    group.add_argument(
        "--exit-zero", action="store_true", help="exit with 0 even if there are suggestions"
    )
    group.add_argument(
        "--no-cache", action="store_true", help="neither read nor write the result cache"
    )
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> int:
    _validate_options(options)
    baseline = None
    if options.baseline is not None:
        baseline = Baseline(options.baseline, allow_missing=options.update_baseline)
    with closing(IncrementalInputFiles(options)) as input_files:
        run = _CheckRun(options, input_files, baseline)
        formatters = _STREAMING_FORMATTERS | {
            "sarif": partial(format_sarif_report, get_outcome=run.get_outcome)
        }
        for text in formatters[options.format](run.generate_results()):
            if options.format == "text":  # Already sanitised. write_stdout would strip its colour.
                sys.stdout.write(text)
            else:
                write_stdout(text)
    return run.get_outcome().exit_code


def _validate_options(options: argparse.Namespace) -> None:
    if options.update_baseline and options.baseline is None:
        raise InputError("--update-baseline requires --baseline FILE")
    if options.update_baseline and options.diff_base is not None:
        raise InputError("--update-baseline records every suggestion, so it excludes --diff-base")
    if STDIN_NAME in options.paths and (options.update_baseline or options.diff_base is not None):
        raise InputError("--update-baseline and --diff-base require files, not standard input")


class _CheckRun:
    """Filters the results, and counts the suggestions for the exit code."""

    def __init__(
        self,
        options: argparse.Namespace,
        input_files: IncrementalInputFiles,
        baseline: Baseline | None,
    ) -> None:
        self._options = options
        self._input_files = input_files
        self._baseline = baseline
        self._reported_count = 0
        self._known_count = 0

    def generate_results(self) -> Iterator[DocumentResult]:
        for result in self._input_files.check_documents():
            suggestions = self._select_suggestions(result)
            self._reported_count += len(suggestions)
            result = replace(
                result, check_result=replace(result.check_result, suggestions=suggestions)
            )
            yield result.convert_to_hints() if self._options.hints else result
        known_count = format_count(self._known_count, "suggestion")
        if self._baseline and self._options.update_baseline:
            self._baseline.write()
            print_warning(f"{self._options.baseline}: recorded {known_count}")
        elif self._known_count:
            print_warning(f"{self._options.baseline}: hides {known_count}")

    def get_outcome(self) -> RunOutcome:
        has_suggestions = self._reported_count > 0 and not self._options.exit_zero
        exit_code = 2 if self._input_files.has_failed else int(has_suggestions)
        return RunOutcome(exit_code, self._input_files.error_messages)

    def _select_suggestions(self, result: DocumentResult) -> list[Suggestion]:
        """Both filters receive all of a document's suggestions, since each counts duplicates."""
        suggestions = result.check_result.suggestions
        if self._baseline:
            if self._options.update_baseline:
                self._baseline.record_result(result)
            suggestions = self._baseline.select_new_suggestions(result)
            self._known_count += len(result.check_result.suggestions) - len(suggestions)
        if change_filter := self._input_files.change_filter:
            changed_suggestions = set(change_filter.select_changed_suggestions(result))
            return [suggestion for suggestion in suggestions if suggestion in changed_suggestions]
        return suggestions
