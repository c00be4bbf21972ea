"""Suggestions that bring a document's spelling variants into line with its own majority."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from emendo.checking.candidates import SuggestionCandidate, map_to_source
from emendo.checking.spelling_variants import DIALECT_GROUP, Variant
from emendo.checking.suggestion import Suggestion
from emendo.documents.prose import Passage, Prose
from emendo.error_types.explainer.catalog import load_rules
from emendo.error_types.explainer.explanation import Explanation
from emendo.text.casing import match_case
from emendo.text.splices import Splice

CONSISTENCY_CONFIDENCE = 0.8
# A style is a clear majority if it has at least this many uses for each use of the other.
_MIN_MAJORITY_RATIO = 2
_DIALECT_NAMES = {"GB": "British", "US": "American"}


class Occurrence(NamedTuple):
    passage: Passage
    variant: Variant

    @property
    def text(self) -> str:
        return self.passage.text[self.variant.start : self.variant.end]


DIALECT_RULE_ID, COMPOUND_RULE_ID = "consistent-dialect", "consistent-compound"


def get_type_and_rule_id(variant: Variant) -> tuple[str, str]:
    if variant.group == DIALECT_GROUP:
        return "R:SPELL", DIALECT_RULE_ID
    return "R:ORTH", COMPOUND_RULE_ID


def is_listed(text: str, words: Container[str]) -> bool:
    """Return whether `text`, or a word in it, is in the user's word list `words`."""
    spellings = (text, *text.replace("-", " ").split())
    return any(spelling in words or spelling.lower() in words for spelling in spellings)


def find_inconsistencies(
    prose: Prose, occurrences: Sequence[Occurrence], suggestions: Sequence[Suggestion]
) -> Iterator[Suggestion]:
    """Yield a suggestion for each of `occurrences` whose group has a clear majority against it.

    Names, quoted text and suppressed text are ignored. No result overlaps one of `suggestions`,
    which must be sorted, and none has `auto_fix`.
    """
    for group in _group_occurrences(prose, occurrences):
        for occurrence, candidate in _build_candidates(group):
            for _, suggestion in map_to_source(prose, occurrence.passage, [(0, candidate)]):
                index = bisect_left(suggestions, suggestion.end, key=lambda other: other.start)
                if not index or suggestions[index - 1].end <= suggestion.start:
                    yield suggestion


def _group_occurrences(
    prose: Prose, occurrences: Sequence[Occurrence]
) -> Iterable[list[Occurrence]]:
    # A word that is a name in mid-sentence is also one at the start of a sentence.
    names = {occurrence.text for occurrence in occurrences if occurrence.variant.is_name}
    groups = defaultdict(list)
    for occurrence in occurrences:
        passage, variant = occurrence
        offset, _ = passage.get_source_span(variant.start, variant.end)
        if not (occurrence.text in names or prose.is_quoted(offset) or prose.is_suppressed(offset)):
            groups[variant.group].append(occurrence)
    return groups.values()


def _build_candidates(
    group: Sequence[Occurrence],
) -> Iterator[tuple[Occurrence, SuggestionCandidate]]:
    ((style, majority_count),) = Counter(variant.style for _, variant in group).most_common(1)
    minority = [occurrence for occurrence in group if occurrence.variant.style != style]
    if not minority or majority_count < _MIN_MAJORITY_RATIO * len(minority):
        return
    separators = Counter(variant.separator for _, variant in group if variant.style == style)
    ((separator, _),) = separators.most_common(1)
    for occurrence in minority:
        variant = occurrence.variant
        error_type, rule_id = get_type_and_rule_id(variant)
        replacement = match_case(separator.join(variant.parts), reference=occurrence.text)
        message = load_rules()[rule_id].message.format(
            old=f"“{' '.join(occurrence.text.split())}”",
            new=f"“{replacement}”",
            dialect=_DIALECT_NAMES.get(style),
        )
        splices = [Splice(variant.start, variant.end, replacement)]
        explanation = Explanation(rule_id, message)
        yield (
            occurrence,
            SuggestionCandidate(
                splices, (), error_type, explanation, CONSISTENCY_CONFIDENCE, auto_fix=False
            ),
        )
