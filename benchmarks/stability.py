"""Measures incomplete corrections by `fix`, and its idempotence, on the raw BEA dev essays."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from common import build_argument_parser, read_essays

from emendo import Checker, Suggestion, apply_suggestions
from emendo.documents.syntaxes.registry import read_prose

MIN_RESIDUAL_CONFIDENCE = 0.5


def compute_output_spans(applied: Sequence[Suggestion]) -> Iterator[tuple[int, int]]:
    """Yield the span of each suggestion's replacement in the corrected text."""
    shift = 0
    for suggestion in applied:
        start, length = suggestion.start + shift, len(suggestion.replacements[0])
        yield start, start + length
        shift += length - len(suggestion.original)


def is_touching(text: str, suggestion: Suggestion, span: tuple[int, int]) -> bool:
    """Return whether `suggestion` overlaps `span` or is separated from it only by white space."""
    return not text[min(suggestion.end, span[1]) : max(suggestion.start, span[0])].strip()


def report_stability(checker: Checker, texts: Sequence[str]) -> None:
    first_count = second_count = sentence_count = 0
    for text, suggestions in zip(texts, checker.check_many(texts), strict=True):
        applied = checker.sure(suggestions)
        corrected = apply_suggestions(text, applied)
        result = checker.check_prose(read_prose(corrected, "plain"))
        spans = list(compute_output_spans(applied))
        offsets = [
            suggestion.start
            for suggestion in result.suggestions
            if suggestion.confidence >= MIN_RESIDUAL_CONFIDENCE
            and any(is_touching(corrected, suggestion, span) for span in spans)
        ]
        sentence_count += sum(
            any(start <= offset < end for offset in offsets) for start, end in result.sentence_spans
        )
        first_count += len(applied)
        second_count += len(checker.sure(result.suggestions))
    print(f"Sentences with a suggestion that touches a span written by fix: {sentence_count}")
    print(
        f"Spans changed: {first_count} by the first fix, {second_count} by the second"
        f" ({second_count / first_count:.1%})"
    )


def main() -> None:
    parser = build_argument_parser(__doc__)
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    report_stability(
        Checker(model=options.model), [essay["text"] for essay in read_essays(options.data)]
    )


if __name__ == "__main__":
    main()
