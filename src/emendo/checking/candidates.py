"""From a pipeline's edits to suggestions, for every front end."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from emendo.checking.rendering import EditRenderer
from emendo.checking.suggestion import Suggestion
from emendo.documents.prose import Passage, Prose
from emendo.edits.edit import Edit
from emendo.edits.hypothesis import NBest
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.error_types.explainer.explanation import Explanation, explain_edit
from emendo.text.splices import Splice
from emendo.text.tokens import Token

_MAX_REPLACEMENTS = 4


@dataclass(frozen=True, slots=True)
class SuggestionCandidate:
    """A suggestion with offsets into its sentence, before it is mapped to the source.

    `splice_options` all apply the same edit to the sentence, in order of preference.
    `alternative_splices` are less likely corrections, each for the span of one option.
    `edit` is None for a change to spacing alone.
    """

    splice_options: Sequence[Splice]
    alternative_splices: Sequence[Splice]
    type: str
    explanation: Explanation
    confidence: float
    auto_fix: bool
    edit: Edit | None = None


def build_suggestion_candidates(
    text: str,
    tokens: list[Token],
    nbest: NBest,
    *,
    use_curly_quotes: bool,
    classifier: ErrorTypeClassifier,
) -> list[SuggestionCandidate]:
    """Return a candidate for each edit of the best hypothesis of a filtered `nbest`."""
    sentence = nbest.sentence
    renderer = EditRenderer(text, tokens, use_curly_quotes=use_curly_quotes)
    candidates = []
    for edit in nbest.best.edits:
        error_type = classifier(sentence, edit).errant
        alternative_splices = [
            splice
            for other in nbest.alternatives
            if (other.start, other.end) == (edit.start, edit.end) and not _is_part_of(other, edit)
            for splice in renderer.render_splices(other)
        ]
        candidates.append(
            SuggestionCandidate(
                renderer.render_splices(edit),
                alternative_splices,
                error_type,
                explain_edit(sentence, edit, error_type, classifier.lexicon),
                edit.confidence,
                edit in nbest.auto_fix_edits,
                edit,
            )
        )
    return candidates


def _is_part_of(part: Edit, edit: Edit) -> bool:
    """Return whether `part` would apply only one end of `edit`, as "It" does of "It 's"."""
    length = len(part.replacement)
    ends = (edit.replacement[:length], edit.replacement[-length:])
    return part == edit or (length > 0 and part.replacement in ends)


def map_to_source(
    prose: Prose, passage: Passage, candidates: Sequence[tuple[int, SuggestionCandidate]]
) -> Iterator[tuple[int, Suggestion]]:
    """Yield an index into `candidates` and that candidate's suggestion.

    Each candidate is paired with its offset in `passage`. Suggestions never overlap: candidates
    with fewer splice options have priority, and one is dropped if all its options overlap markup or
    an accepted candidate.
    """
    occupied_spans: list[tuple[int, int]] = []
    for candidate_index in sorted(
        range(len(candidates)), key=lambda index: len(candidates[index][1].splice_options)
    ):
        offset, candidate = candidates[candidate_index]
        for option in candidate.splice_options:
            start, end = option.start + offset, option.end + offset
            index = bisect_left(occupied_spans, (end, 0))
            if index and occupied_spans[index - 1][1] > start:
                continue
            alternative_texts = (
                other.text for other in candidate.alternative_splices if other[:2] == option[:2]
            )
            splices = [
                prose.map_splice_to_source(passage, Splice(start, end, replacement))
                for replacement in (option.text, *alternative_texts)
            ]
            if not (best := splices[0]):
                continue
            occupied_spans.insert(index, (start, end))
            if not prose.is_suppressed(best.start):
                replacements = tuple(dict.fromkeys(splice.text for splice in splices if splice))
                yield (
                    candidate_index,
                    Suggestion(
                        best.start,
                        best.end,
                        prose.source[best.start : best.end],
                        replacements[:_MAX_REPLACEMENTS],
                        candidate.type,
                        candidate.explanation.message,
                        round(candidate.confidence, 3),
                        candidate.auto_fix and not prose.is_quoted(best.start),
                        candidate.explanation.rule_id,
                    ),
                )
            break
