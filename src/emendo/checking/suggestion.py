"""The result types of a check."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from emendo.documents.prose import ParseWarning
from emendo.error_types.explainer.catalog import get_title, load_rules
from emendo.text.splices import Splice, apply_splices


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Replaces `original`, which is the text from `start` to `end` in code points.

    The best of the `replacements` is first, and `confidence`, from 0 to 1, is that one's.
    `type` is an ERRANT type, such as ``R:VERB:SVA``. `auto_fix` is whether `fix` applies it.
    `rule_id` identifies the rule that `message` applies, such as ``a-an``.
    """

    start: int
    end: int
    original: str
    replacements: tuple[str, ...]
    type: str
    message: str
    confidence: float
    auto_fix: bool = False
    rule_id: str = ""

    @property
    def title(self) -> str:
        """The title of the rule, or of the error type if `rule_id` is empty."""
        return load_rules()[self.rule_id].title if self.rule_id else get_title(self.type)

    @property
    def splice(self) -> Splice:
        return Splice(self.start, self.end, self.replacements[0])


@dataclass(frozen=True, slots=True)
class CheckResult:
    """The result of checking a text. `foreign_spans` are the sentences skipped as not English."""

    suggestions: list[Suggestion]
    sentence_spans: list[tuple[int, int]]
    foreign_spans: list[tuple[int, int]]
    word_count: int
    warnings: list[ParseWarning] = field(default_factory=list)


def apply_suggestions(text: str, suggestions: Iterable[Suggestion]) -> str:
    """Return `text` with each suggestion's first replacement applied. Any subset is valid."""
    return apply_splices(text, [suggestion.splice for suggestion in suggestions])
