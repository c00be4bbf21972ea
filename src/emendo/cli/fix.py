"""``emendo fix``."""

import argparse
import sys
from pathlib import Path

from emendo.cli.input_files import InputFiles, add_input_options
from emendo.cli.interactive import InteractivePrompt
from emendo.cli.options import parse_positive_int
from emendo.cli.output import print_warning, write_stdout
from emendo.cli.reading import STDIN_NAME
from emendo.corpora.nbest import format_nbest
from emendo.documents.document import Document, is_word_file
from emendo.documents.document_files import write_document, write_output_file
from emendo.pipeline.builder import MAX_HYPOTHESES
from emendo.reports.diff import encode_diff, format_diff
from emendo.reports.document_result import DocumentResult
from emendo.runtime.atomic import find_file_descriptor
from emendo.runtime.errors import InputError
from emendo.text.formatting import format_count
from emendo.text.lines import split_lines
from emendo.text.splices import Splice, apply_splices


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    destination = parser.add_mutually_exclusive_group()
    destination.add_argument("--write", action="store_true", help="correct the files in place")
    destination.add_argument(
        "--output", type=Path, metavar="FILE", help="write the corrected document to FILE"
    )
    parser.add_argument(
        "--diff", action="store_true", help="print a unified diff instead of the text"
    )
    parser.add_argument("--interactive", action="store_true", help="ask about each suggestion")
    parser.add_argument(
        "--tokenized", action="store_true", help="one tokenised sentence a line, in and out"
    )
    parser.add_argument(
        "--nbest",
        type=parse_positive_int,
        metavar="N",
        help="with --tokenized, print N hypotheses in Moses's n-best format",
    )
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> int:
    input_files = InputFiles(options, writable_only=True)
    _validate_options(options, input_files.names)
    if options.tokenized:
        for name in input_files.names:
            try:
                _fix_tokenized(name, input_files, options)
            except InputError as error:
                input_files.report_error(error)
        return 2 * input_files.has_failed
    prompt = (
        InteractivePrompt(read_keys_from_stdin=STDIN_NAME not in input_files.names)
        if options.interactive
        else None
    )
    for result in input_files.check_documents(show_progress=options.write and not prompt):
        try:
            _fix_document(result, input_files, prompt, options)
        except InputError as error:
            input_files.report_error(error)
    return 2 * input_files.has_failed


def _validate_options(options: argparse.Namespace, names: list[str]) -> None:
    """Raise `InputError` if the options conflict with each other or with the input paths."""
    word_flags = {is_word_file(str(path)) for path in (options.output, *names) if path}
    for is_conflict, message in (
        (
            options.output and len(word_flags) > 1,
            f"--output must be a .docx file if and only if the input is one, got {options.output}",
        ),
        (options.nbest and not options.tokenized, "--nbest requires --tokenized"),
        (
            options.nbest and (options.write or options.diff),
            "--nbest cannot be combined with --write or --diff",
        ),
        (
            (options.nbest or 0) > MAX_HYPOTHESES,
            f"--nbest must be at most {MAX_HYPOTHESES}, got {options.nbest}",
        ),
        (
            options.interactive and options.tokenized,
            "--interactive cannot be combined with --tokenized",
        ),
        (options.write and STDIN_NAME in names, "--write requires a file, not standard input"),
        (
            (options.output or options.nbest) and len(names) > 1,
            f"--output and --nbest require one input file, got {len(names)}",
        ),
    ):
        if is_conflict:
            raise InputError(message)


def _fix_document(
    result: DocumentResult,
    input_files: InputFiles,
    prompt: InteractivePrompt | None,
    options: argparse.Namespace,
) -> None:
    document, suggestions = result.document, result.check_result.suggestions
    is_tracked = bool(document.word_document and (options.write or options.output))
    if prompt:
        splices = prompt.choose_splices(result)
    else:
        checker = input_files.get_checker(document.name)
        fixes = checker.select_fixes(document.prose, suggestions, is_tracked=is_tracked)
        splices = [suggestion.splice for suggestion in fixes]
    _write_output(document, splices, options)
    notes = []
    if splices and (options.write or options.output):
        notes.append(
            f"made {format_count(len(splices), 'tracked change' if is_tracked else 'correction')}"
        )
    if (unapplied_count := len(suggestions) - len(splices)) and not prompt:
        unapplied = format_count(unapplied_count, "quoted or less certain suggestion")
        notes.append(f"left {unapplied}: see emendo check")
    if notes:
        sys.stdout.flush()
        print_warning(f"{document.name}: {', and '.join(notes)}")


def _fix_tokenized(name: str, input_files: InputFiles, options: argparse.Namespace) -> None:
    document = input_files.read_document(name, "plain")
    lines = split_lines(document.prose.source)
    checker = input_files.get_checker(name)
    nbest_lists = checker.fix_tokenized(lines, nbest_size=options.nbest or 1)
    if options.nbest or not (options.write or options.diff):
        texts = (
            format_nbest(index, nbest) if options.nbest else nbest[0][0] + "\n"
            for index, nbest in enumerate(nbest_lists)
        )
        if options.output and not _is_terminal(options.output):
            sys.stdout.flush()  # The output path may be /dev/stdout.
            write_output_file(options.output, "".join(texts).encode(), document)
        else:
            for text in texts:
                write_stdout(text)
        return
    line_index = document.line_index
    splices = [
        Splice(line_index.line_starts[index], line_index.get_line_end(index), target)
        for index, (source, [(target, _)]) in enumerate(zip(lines, nbest_lists, strict=True))
        if target.split() != source.split()
    ]
    _write_output(document, splices, options)


def _write_output(document: Document, splices: list[Splice], options: argparse.Namespace) -> None:
    source = document.prose.source
    prints_decoded_text = bool(document.word_document) or sys.stdout.isatty()
    if options.diff and prints_decoded_text:
        write_stdout(format_diff(document.name, source, splices))
    elif options.diff:
        _write_stdout_bytes(encode_diff(document, splices))
    if options.write or (options.output and not _is_terminal(options.output)):
        sys.stdout.flush()  # The output path may be /dev/stdout.
        write_document(document, splices, options.output)
    elif options.output or not options.diff:
        if prints_decoded_text:
            write_stdout(apply_splices(source, splices))
        else:
            _write_stdout_bytes(document.encode_corrected(splices))


def _write_stdout_bytes(data: bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def _is_terminal(path: Path) -> bool:
    return sys.stdout.isatty() and find_file_descriptor(path) == sys.stdout.fileno()
