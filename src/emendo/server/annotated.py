"""LanguageTool's annotated text, in which the client has already separated text from markup."""

from dataclasses import replace
from typing import Any

from starlette.exceptions import HTTPException

from emendo.checking.checker import Checker
from emendo.checking.suggestion import CheckResult
from emendo.documents.prose import Prose
from emendo.documents.prose_builder import ProseBuilder
from emendo.documents.syntaxes.registry import read_prose
from emendo.server.service import get_field
from emendo.text.splices import Splice


def read_annotated(data: dict[str, Any]) -> Prose:
    """Return prose with at most one passage, whose source concatenates the text and markup."""
    if ("text" in data) == ("annotation" in data):
        raise HTTPException(400, "'data' requires either 'text' or 'annotation'")
    items = get_field(data, "annotation", list, [data])
    if not all(isinstance(item, dict) and ("text" in item) != ("markup" in item) for item in items):
        raise HTTPException(400, "each annotation requires either 'text' or 'markup'")
    segments = [get_field(item, "text" if "text" in item else "markup", str) for item in items]
    builder, start = ProseBuilder("".join(segments)), 0
    for item, segment in zip(items, segments, strict=True):
        if "text" in item:
            builder.add_text(start, start + len(segment))
        else:
            builder.add_markup(get_field(item, "interpretAs", str, ""), start, start + len(segment))
        start += len(segment)
    return builder.build()


def check_annotated(checker: Checker, prose: Prose) -> CheckResult:
    """Check the passage as plain text, and return the result with offsets into the source."""
    if not prose.passages:
        return CheckResult([], [], [], 0)
    (passage,) = prose.passages
    result = checker.check_prose(read_prose(passage.text, "plain"))
    suggestions = []
    for suggestion in result.suggestions:
        mapped_splices = (
            prose.map_splice_to_source(passage, Splice(suggestion.start, suggestion.end, text))
            for text in suggestion.replacements
        )
        if splices := [splice for splice in mapped_splices if splice]:
            start, end, _ = splices[0]
            replacements = tuple(splice.text for splice in splices)
            suggestions.append(
                replace(
                    suggestion,
                    start=start,
                    end=end,
                    original=prose.source[start:end],
                    replacements=replacements,
                )
            )
    return CheckResult(
        suggestions,
        [passage.get_source_span(*span) for span in result.sentence_spans],
        [passage.get_source_span(*span) for span in result.foreign_spans],
        result.word_count,
    )
