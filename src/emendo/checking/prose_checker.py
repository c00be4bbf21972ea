"""From documents to their check results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice, tee
from operator import attrgetter

from emendo.checking.candidates import SuggestionCandidate, map_to_source
from emendo.checking.consistency import Occurrence, find_inconsistencies
from emendo.checking.language import flag_foreign_sentences
from emendo.checking.passages import PassageAnalyzer, PassageLayout, build_sentence_inputs
from emendo.checking.sentence_checker import SentenceChecker, SentenceResult
from emendo.checking.suggestion import CheckResult, Suggestion
from emendo.checking.technical_terms import is_technical
from emendo.documents.prose import Passage, Prose
from emendo.edits.hypothesis import SentenceContext
from emendo.runtime.batching import map_batches
from emendo.runtime.cache import BatchLruCache


class ProseChecker:
    """Batches and caches sentence checks, and maps their results to each document's source."""

    def __init__(
        self,
        sentence_checker: SentenceChecker,
        passage_analyzer: PassageAnalyzer,
        restrict_technical: Callable[[Suggestion], Suggestion],
        *,
        threads: int,
        cache_capacity: int,
    ) -> None:
        self._restrict_technical = restrict_technical
        self._threads = threads
        self._check_sentences = BatchLruCache(
            sentence_checker, lambda sentence_input: len(sentence_input.text), cache_capacity
        )
        self._analyze_passages: BatchLruCache[str, PassageLayout] = BatchLruCache(
            lambda texts: list(map(passage_analyzer, texts)), len, cache_capacity
        )

    def check_prose_many(
        self, documents: Iterable[Prose], *, on_progress: Callable[[int], None] | None = None
    ) -> Iterator[CheckResult]:
        """Yield each document's result. Short documents share batches, to use all threads."""
        input_documents, output_documents = tee(
            (prose, self._analyze_passages([passage.text for passage in prose.passages]))
            for prose in documents
        )
        sentence_inputs = (
            sentence_input
            for prose, layouts in input_documents
            for sentence_input in build_sentence_inputs(prose, layouts)
        )
        results = map_batches(self._check_sentences, sentence_inputs, self._threads)
        for prose, layouts in output_documents:
            yield self._build_result(prose, layouts, results, on_progress)

    def _build_result(
        self,
        prose: Prose,
        layouts: list[PassageLayout],
        results: Iterator[SentenceResult],
        on_progress: Callable[[int], None] | None,
    ) -> CheckResult:
        check_result = CheckResult(
            [], [], [], sum(layout.word_count for layout in layouts), list(prose.warnings)
        )
        occurrences: list[Occurrence] = []
        has_terms = is_technical(prose)
        for passage, layout in zip(prose.passages, layouts, strict=True):
            spans, passage_results = [], []
            for (start, end), result in zip(layout.sentence_spans, results, strict=False):
                spans.append(passage.get_source_span(start, end))
                passage_results.append(result)
                if on_progress:
                    on_progress(spans[-1][1])
            foreign_flags = flag_foreign_sentences([result.language for result in passage_results])
            english_results = {
                start: result
                for (start, _), result, is_foreign in zip(
                    layout.sentence_spans, passage_results, foreign_flags, strict=True
                )
                if not is_foreign
            }
            spacing = [] if any(foreign_flags) else layout.spacing_candidates
            check_result.sentence_spans.extend(spans)
            check_result.foreign_spans.extend(
                span for span in compress(spans, foreign_flags) if not prose.is_suppressed(span[0])
            )
            check_result.suggestions.extend(
                self._map_results_to_source(prose, passage, english_results, spacing, has_terms)
            )
            occurrences += (
                Occurrence(passage, variant)
                for variants, is_foreign in zip(
                    layout.sentence_variants, foreign_flags, strict=True
                )
                if not is_foreign
                for variant in variants
            )
        next(results)
        suggestions = check_result.suggestions
        suggestions.sort(key=attrgetter("start"))
        suggestions += list(find_inconsistencies(prose, occurrences, suggestions))
        suggestions.sort(key=attrgetter("start"))
        check_result.sentence_spans.sort()
        check_result.foreign_spans.sort()
        return check_result

    def _map_results_to_source(
        self,
        prose: Prose,
        passage: Passage,
        results: dict[int, SentenceResult],
        spacing: list[tuple[int, SuggestionCandidate]],
        has_terms: bool,
    ) -> list[Suggestion]:
        """Return the suggestions for `results`, which are keyed by their offset in `passage`.

        Markup, an overlap, a quotation or a term can exclude some of a sentence's edits. The
        pipeline then runs again with that context, and verifies the remaining edits without them.
        """
        while True:
            candidates = [
                (offset, candidate)
                for offset, result in results.items()
                for candidate in result.candidates
            ]
            suggestions = dict(map_to_source(prose, passage, candidates + spacing))
            if has_terms:
                suggestions = {
                    index: self._restrict_technical(suggestion)
                    for index, suggestion in suggestions.items()
                }
            mapped_suggestions = (suggestions.get(index) for index in range(len(candidates)))
            retries = {
                offset: result.sentence_input._replace(context=context)
                for offset, result in results.items()
                if (
                    context := _restrict_context(
                        result, list(islice(mapped_suggestions, len(result.candidates)))
                    )
                )
            }
            if not retries:
                return list(suggestions.values())
            results = results | dict(
                zip(retries, self._check_sentences([*retries.values()]), strict=True)
            )


def _restrict_context(
    result: SentenceResult, suggestions: Sequence[Suggestion | None]
) -> SentenceContext | None:
    """Return the context for a retry, or None if the mapping kept the verified sets of edits."""
    if not any(suggestions):
        return None
    context = result.sentence_input.context
    blocked, manual = set(context.blocked_edits), set(context.manual_edits)
    has_auto_fix = any(suggestion and suggestion.auto_fix for suggestion in suggestions)
    for candidate, suggestion in zip(result.candidates, suggestions, strict=True):
        assert candidate.edit
        if not suggestion:
            blocked.add(candidate.edit)
        elif has_auto_fix and candidate.auto_fix and not suggestion.auto_fix:
            manual.add(candidate.edit)
    restricted = replace(context, blocked_edits=frozenset(blocked), manual_edits=frozenset(manual))
    return None if restricted == context else restricted
