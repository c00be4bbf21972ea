"""Error counts and examples for a class of essays, and their CSV tables."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from emendo.checking.suggestion import Suggestion
from emendo.error_types.explainer.catalog import ExplanationRule, load_rules
from emendo.reports.document_result import DocumentResult
from emendo.reports.formats import format_csv_row

_CONTEXT_CHARACTERS = 50
_MAX_EXAMPLES = 3
_WHITESPACE = re.compile(r"\s+")


class Example(NamedTuple):
    """A suggestion, and the text before and after it in its sentence."""

    before: str
    suggestion: Suggestion
    after: str


@dataclass(frozen=True)
class EssaySummary:
    """One essay's counts. `examples` has the most confident suggestion for each rule id."""

    name: str
    report_name: str
    word_count: int
    skipped_sentence_count: int
    counts_by_rule_id: Counter[str]
    examples: dict[str, Example]

    @property
    def error_count(self) -> int:
        return self.counts_by_rule_id.total()

    @property
    def error_rate(self) -> float:
        return compute_error_rate(self.error_count, self.word_count)


class Pattern(NamedTuple):
    """One rule's suggestions in the whole class. Each example is paired with its essay's name."""

    rule: ExplanationRule
    error_count: int
    essay_count: int
    examples: list[tuple[str, Example]]


def compute_error_rate(error_count: int, word_count: int) -> float:
    """Return the number of errors in 100 words."""
    return 100 * error_count / max(word_count, 1)


def summarize_essay(result: DocumentResult, report_name: str) -> EssaySummary:
    check_result = result.check_result
    by_confidence = sorted(check_result.suggestions, key=lambda suggestion: suggestion.confidence)
    best_by_rule_id = {suggestion.rule_id: suggestion for suggestion in by_confidence}
    return EssaySummary(
        result.document.name,
        report_name,
        check_result.word_count,
        len(check_result.foreign_spans),
        Counter(suggestion.rule_id for suggestion in check_result.suggestions),
        {rule_id: _build_example(result, best) for rule_id, best in best_by_rule_id.items()},
    )


def _build_example(result: DocumentResult, suggestion: Suggestion) -> Example:
    source, start, end = result.document.prose.source, suggestion.start, suggestion.end
    # A missing space after a period ends one sentence, and also touches the next.
    spans = [
        span for span in result.check_result.sentence_spans if span[0] <= end and start < span[1]
    ] or [(start, end)]
    sentence_start, sentence_end = spans[0][0], spans[-1][1]
    before = _WHITESPACE.sub(" ", source[sentence_start:start])
    after = _WHITESPACE.sub(" ", source[end:sentence_end])
    if len(before) > _CONTEXT_CHARACTERS:
        before = "\u2026" + before[-_CONTEXT_CHARACTERS:].split(" ", 1)[-1]
    if len(after) > _CONTEXT_CHARACTERS:
        after = after[:_CONTEXT_CHARACTERS].rsplit(" ", 1)[0] + "\u2026"
    return Example(before, suggestion, after)


def find_patterns(essays: Sequence[EssaySummary]) -> list[Pattern]:
    """Return a pattern for each rule that occurs, the commonest first."""
    counts = sum((essay.counts_by_rule_id for essay in essays), Counter[str]())
    patterns = []
    for rule_id, error_count in counts.most_common():
        examples = [
            (essay.name, essay.examples[rule_id]) for essay in essays if rule_id in essay.examples
        ]
        examples.sort(key=lambda pair: -pair[1].suggestion.confidence)
        patterns.append(
            Pattern(load_rules()[rule_id], error_count, len(examples), examples[:_MAX_EXAMPLES])
        )
    return patterns


def format_essays_csv(essays: Sequence[EssaySummary], failures: Sequence[str]) -> str:
    """Return a row for each essay, and then one for each message in `failures`."""
    rows: list[list[str | int]] = [
        ["essay", "words", "errors", "errors_per_100_words", "skipped_sentences", "report", "error"]
    ]
    rows += (
        [
            essay.name,
            essay.word_count,
            essay.error_count,
            f"{essay.error_rate:.1f}",
            essay.skipped_sentence_count,
            essay.report_name,
            "",
        ]
        for essay in essays
    )
    rows += ([*[""] * (len(rows[0]) - 1), message] for message in failures)
    return "".join(map(format_csv_row, rows))


def format_patterns_csv(patterns: Sequence[Pattern]) -> str:
    rows: list[list[str | int]] = [
        ["rule_id", "title", "errors", "essays", "example_essay", "example", "correction"]
    ]
    for rule, error_count, essay_count, examples in patterns:
        essay_name, (before, suggestion, after) = examples[0]
        example = before + suggestion.original + after
        correction = before + suggestion.replacements[0] + after if suggestion.replacements else ""
        rows.append(
            [rule.id, rule.title, error_count, essay_count, essay_name, example, correction]
        )
    return "".join(map(format_csv_row, rows))
