"""A document with its check result, which is the input of every report format."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from emendo.checking.suggestion import CheckResult, Suggestion
from emendo.documents.document import Document
from emendo.error_types.categories import get_category
from emendo.error_types.explainer.catalog import get_fallback_rule, get_title


@dataclass(frozen=True)
class DocumentResult:
    document: Document
    check_result: CheckResult

    def get_position(self, offset: int) -> tuple[int, int]:
        """Return the 1-based line and column. Each paragraph of a Word file is one line."""
        line, column = self.document.line_index.get_position(offset)
        return line + 1, column + 1

    def build_records(self) -> Iterator[dict[str, Any]]:
        for suggestion in self.check_result.suggestions:
            line, column = self.get_position(suggestion.start)
            yield {"path": self.document.name, "line": line, "column": column, **asdict(suggestion)}

    def convert_to_hints(self) -> DocumentResult:
        """Return a copy whose suggestions keep their spans and types, but hide the corrections."""
        hints = list(map(_convert_to_hint, self.check_result.suggestions))
        return DocumentResult(self.document, replace(self.check_result, suggestions=hints))


def _convert_to_hint(suggestion: Suggestion) -> Suggestion:
    # A specific rule's id or title, such as "Its or it's", would reveal the correction.
    rule = get_fallback_rule(get_category(suggestion.type))
    message = f"{rule.title}: can you correct this?"
    return replace(suggestion, replacements=(), message=message, rule_id=rule.id)


def count_by_title(suggestions: Iterable[Suggestion]) -> Counter[str]:
    """Return the number of suggestions for the title of each error category."""
    return Counter(get_title(suggestion.type) for suggestion in suggestions)
