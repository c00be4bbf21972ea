"""The ``suppress`` stage: the filter between a pipeline's edits and every front end."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import fmean

from emendo.edits.capitalization import correct_capitalization
from emendo.edits.edit import Edit, join_edits
from emendo.edits.extraction import group_edits
from emendo.edits.hypothesis import NBest
from emendo.error_types.categories import get_category, matches_type_pattern
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.error_types.explainer.explanation import explain_edit
from emendo.pipeline.filters.suppression_rules import EditSuppressor
from emendo.text.tokens import Sentence

# An edit of these categories does not change which form a neighbouring word must have.
INDEPENDENT_CATEGORIES = frozenset({"SPELL", "ORTH", "PUNCT"})
_TYPE_CACHE_SIZE = 512


@dataclass(frozen=True)
class FilterConfig:
    """The user's thresholds, word list and disabled error type patterns and rule ids."""

    min_confidence: float = 0.0
    fix_confidence: float = 0.0
    words: Container[str] = ()
    disabled_types: Sequence[str] = ()


class SuppressionFilter:
    """Merges dependent edits, removes suppressed ones, and selects those that `fix` applies."""

    def __init__(self, config: FilterConfig, classifier: ErrorTypeClassifier) -> None:
        self.config = config
        # An edit recurs in many hypotheses and in each round of verification.
        self._classify = lru_cache(_TYPE_CACHE_SIZE)(classifier.bind_scheme("errant"))
        self._lexicon = classifier.lexicon
        # Type patterns are in upper case, and rule ids are in lower case.
        self._disabled_rule_ids = frozenset(filter(str.islower, config.disabled_types))

    def __call__(self, batch: Sequence[NBest]) -> list[NBest]:
        return [self._filter_nbest(nbest) for nbest in batch]

    def should_suppress(self, nbest: NBest, edit: Edit) -> bool:
        """Return whether a rule or a setting other than a threshold excludes `edit`."""
        is_suppressed = self._should_suppress(nbest, edit, nbest.best.edits)
        return is_suppressed or self._has_disabled_rule(nbest.sentence, edit)

    def should_auto_fix(self, nbest: NBest, edit: Edit) -> bool:
        is_confident = edit.confidence >= self.config.fix_confidence
        return is_confident and edit not in nbest.context.manual_edits

    def are_dependent(self, sentence: Sentence, first: Edit, second: Edit) -> bool:
        """Return whether two compatible edits touch, and one may require the other."""
        return first.touches(second) and INDEPENDENT_CATEGORIES.isdisjoint(
            self.get_category(sentence, edit) for edit in (first, second)
        )

    def get_category(self, sentence: Sentence, edit: Edit) -> str:
        return get_category(self._classify(sentence, edit))

    def _filter_nbest(self, nbest: NBest) -> NBest:
        if not any(hypothesis.edits for hypothesis in nbest.hypotheses):
            return nbest
        hypotheses = [
            replace(hypothesis, edits=self._filter_edits(nbest, hypothesis.edits))
            for hypothesis in nbest.hypotheses
        ]
        alternatives = (edit for hypothesis in nbest.hypotheses for edit in hypothesis.edits)
        return replace(
            nbest,
            hypotheses=hypotheses,
            alternatives=tuple(dict.fromkeys((*alternatives, *nbest.alternatives))),
            auto_fix_edits=frozenset(
                edit for edit in hypotheses[0].edits if self.should_auto_fix(nbest, edit)
            ),
        )

    def _filter_edits(self, nbest: NBest, proposed: Sequence[Edit]) -> tuple[Edit, ...]:
        """Keep or remove each group of dependent edits as a whole."""
        sentence = nbest.sentence
        groups = group_edits(sentence, correct_capitalization(sentence, proposed))
        joined = (join_edits(sentence, group) for group in groups)
        edits = [edit for edit in joined if edit.replacement != edit.get_original(sentence)]
        kept = []
        for group in self._group_dependent(sentence, edits):
            confidence = fmean(edit.confidence for edit in group)
            merged = replace(join_edits(sentence, group), confidence=confidence)
            if (
                confidence >= self.config.min_confidence
                and not any(self._should_suppress(nbest, edit, edits) for edit in {merged, *group})
                and not self._has_disabled_rule(sentence, merged)
            ):
                kept.append(merged)
        return tuple(kept)

    def _group_dependent(self, sentence: Sentence, edits: Iterable[Edit]) -> list[list[Edit]]:
        groups: list[list[Edit]] = []
        for edit in edits:
            if groups and self.are_dependent(sentence, groups[-1][-1], edit):
                groups[-1].append(edit)
            else:
                groups.append([edit])
        return groups

    def _should_suppress(self, nbest: NBest, edit: Edit, edits: Sequence[Edit]) -> bool:
        sentence, context = nbest.sentence, nbest.context
        if edit in context.blocked_edits or edit.replacement == edit.get_original(sentence):
            return True
        error_type = self._classify(sentence, edit)
        if any(matches_type_pattern(error_type, pattern) for pattern in self.config.disabled_types):
            return True
        suppressor = EditSuppressor(
            sentence, [edit, *edits], context.kind, self.config.words, self._lexicon
        )
        return suppressor.should_suppress(edit, error_type)

    def _has_disabled_rule(self, sentence: Sentence, edit: Edit) -> bool:
        if not self._disabled_rule_ids:
            return False
        explanation = explain_edit(sentence, edit, self._classify(sentence, edit), self._lexicon)
        return explanation.rule_id in self._disabled_rule_ids
