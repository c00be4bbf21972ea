"""``emendo report``."""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from emendo.cli.input_files import InputFiles, add_input_options
from emendo.cli.output import write_stdout
from emendo.documents.document import is_word_file
from emendo.reports import feedback_files
from emendo.reports.class_summary import (
    EssaySummary,
    find_patterns,
    format_essays_csv,
    format_patterns_csv,
    summarize_essay,
)
from emendo.reports.document_result import DocumentResult
from emendo.reports.feedback_files import EssayNames
from emendo.reports.html import format_html_report
from emendo.reports.overview import format_overview
from emendo.runtime.atomic import write_file
from emendo.runtime.errors import InputError
from emendo.text.formatting import format_count

_CSV_ENCODING = "utf-8-sig"  # Excel reads a file as UTF-8 only if it has a byte-order mark.


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument(
        "--output-directory",
        type=Path,
        required=True,
        metavar="DIR",
        help="where to write a report for each essay, and the overview",
    )
    parser.add_argument(
        "--hints", action="store_true", help="mark each error and its type, but hide the correction"
    )
    parser.set_defaults(handler=run_command)


class _EssayFiles(InputFiles):
    """The input files without earlier reports. `failures` has the message of each error."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.failures: list[str] = []
        super().__init__(options)

    def report_error(self, error: InputError) -> None:
        super().report_error(error)
        self.failures.append(str(error))

    def _expand_path(self, name: str) -> list[str]:
        names = super()._expand_path(name)
        return [path for path in names if not feedback_files.is_generated_report(Path(path))]


def run_command(options: argparse.Namespace) -> int:
    essay_files, output_directory = _EssayFiles(options), options.output_directory
    if not essay_files.names:
        raise InputError("there are no essays to report on")
    names_by_path = feedback_files.assign_essay_names(essay_files.names)
    _require_distinct_outputs(names_by_path, output_directory)
    output_directory.mkdir(parents=True, exist_ok=True)
    summaries = {}
    for checked in essay_files.check_documents():
        path = checked.document.name
        result = checked.convert_to_hints() if options.hints else checked
        try:
            summaries[path] = _write_html_report(result, names_by_path[path], output_directory)
            if result.document.word_document:
                _write_word_report(result, output_directory / names_by_path[path].word_name)
        except InputError as error:
            essay_files.report_error(InputError(f"{path}: {error}"))
    essays = [summaries[path] for path in names_by_path if path in summaries]
    _write_overview(essays, essay_files.failures, output_directory)
    overview_path = output_directory / feedback_files.OVERVIEW_HTML
    write_stdout(f"Wrote feedback on {format_count(len(essays), 'essay')}: {overview_path}\n")
    return 2 if essay_files.has_failed else 0


def _require_distinct_outputs(names_by_path: dict[str, EssayNames], output_directory: Path) -> None:
    """Raise `InputError` if an output file is an input file, even through a link."""
    output_names = [
        feedback_files.OVERVIEW_HTML,
        feedback_files.OVERVIEW_CSV,
        feedback_files.PATTERNS_CSV,
        *(names.html_name for names in names_by_path.values()),
        *(names.word_name for path, names in names_by_path.items() if is_word_file(path)),
    ]
    outputs = _index_by_file_id(output_directory / name for name in output_names)
    for file_id, path in _index_by_file_id(map(Path, names_by_path)).items():
        if file_id in outputs:
            raise InputError(
                f"{path}: a report would overwrite this input: choose another --output-directory"
            )


def _index_by_file_id(paths: Iterable[Path]) -> dict[tuple[int, int], Path]:
    statuses = ((path, path.stat()) for path in paths if path.exists())
    return {(status.st_dev, status.st_ino): path for path, status in statuses}


def _write_html_report(
    result: DocumentResult, names: EssayNames, output_directory: Path
) -> EssaySummary:
    result = replace(result, document=replace(result.document, name=names.display_name))
    page = "".join(format_html_report([result], title=names.display_name))
    write_file(output_directory / names.html_name, page.encode(errors="replace"))
    return summarize_essay(result, names.html_name)


def _write_word_report(result: DocumentResult, output_path: Path) -> None:
    """Write a comment for each suggestion, and a tracked change unless it is a hint or quoted."""
    from emendo.documents.syntaxes.word_comments import Comment, add_comments

    comments = [
        Comment(
            suggestion.start,
            suggestion.end,
            suggestion.message,
            suggestion.replacements[0]
            if suggestion.replacements and not result.document.prose.is_quoted(suggestion.start)
            else None,
        )
        for suggestion in result.check_result.suggestions
    ]
    write_file(output_path, add_comments(result.document.data, comments))


def _write_overview(
    essays: list[EssaySummary], failures: list[str], output_directory: Path
) -> None:
    patterns = find_patterns(essays)
    for name, text, encoding in (
        (feedback_files.OVERVIEW_HTML, format_overview(essays, patterns, failures), "utf-8"),
        (feedback_files.OVERVIEW_CSV, format_essays_csv(essays, failures), _CSV_ENCODING),
        (feedback_files.PATTERNS_CSV, format_patterns_csv(patterns), _CSV_ENCODING),
    ):
        write_file(output_directory / name, text.encode(encoding, errors="replace"))
