"""Edit-level combination of several systems' outputs."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

from emendo.edits.alignment import align_tokens
from emendo.edits.combinations import combine_edits
from emendo.edits.edit import Edit, apply_edits
from emendo.edits.extraction import extract_edits
from emendo.edits.hypothesis import NBest
from emendo.edits.labels import compute_token_labels
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.models.detector import Detector, detect_tokenized
from emendo.pipeline.rankers.linear import Features, compute_probability
from emendo.pipeline.rankers.reranker import compute_sentence_log_probability
from emendo.text.tokens import Sentence

VotesByEdit = dict[Edit, list[int]]
"""Each edit that a system made, and the indices of the systems that made it."""


def collect_votes(source: Sentence, outputs: Sequence[Sentence]) -> VotesByEdit:
    votes: VotesByEdit = defaultdict(list)
    for system, output in enumerate(outputs):
        for edit in extract_edits(source, output, stage="combine"):
            votes[edit].append(system)
    return dict(votes)


def combine_by_vote(
    source: Sentence, outputs: Sequence[Sentence], *, min_votes: int | None = None
) -> NBest:
    """Return the edits with at least `min_votes` votes, by default a strict majority."""
    required_votes = len(outputs) // 2 + 1 if min_votes is None else min_votes
    edits = [
        replace(edit, confidence=len(systems) / (len(outputs) + 1))
        for edit, systems in collect_votes(source, outputs).items()
    ]
    return NBest(
        source,
        combine_edits(
            source, edits, threshold=(required_votes - 0.5) / (len(outputs) + 1), max_count=1
        ),
    )


@dataclass(frozen=True)
class CombinationFeatureExtractor:
    """Extracts each edit's features: its systems, type, competing edits and detector scores."""

    detector: Detector
    classifier: ErrorTypeClassifier

    def __call__(self, source: Sentence, outputs: Sequence[Sentence]) -> dict[Edit, Features]:
        votes = collect_votes(source, outputs)
        majority_edits = [
            edit for edit, systems in votes.items() if 2 * len(systems) > len(outputs)
        ]
        sentence_pairs = {
            edit: _build_sentence_pair(source, edit, majority_edits) for edit in votes
        }
        distinct = list(
            dict.fromkeys(sentence for pair in sentence_pairs.values() for sentence in pair)
        )
        probabilities = dict(zip(distinct, detect_tokenized(self.detector, distinct), strict=True))
        return {
            edit: {
                "bias": 1.0,
                f"votes {len(systems)}": 1.0,
                **{f"system {system + 1}": 1.0 for system in systems},
                self.classifier(source, edit).errant: 1.0,
                **_extract_agreement_features(edit, votes, len(source) + 1, len(outputs)),
                "size": math.log(edit.end - edit.start + len(edit.replacement)),
                **_extract_detector_features(*sentence_pairs[edit], probabilities),
            }
            for edit, systems in votes.items()
        }


def _build_sentence_pair(
    source: Sentence, edit: Edit, majority_edits: Sequence[Edit]
) -> tuple[Sentence, Sentence]:
    """Return `source` without and with `edit`. Both have the other `majority_edits` applied."""
    others = [other for other in majority_edits if other != edit and not other.conflicts_with(edit)]
    return apply_edits(source, others), apply_edits(source, [*others, edit])


def _extract_detector_features(
    before: Sentence, after: Sentence, probabilities: Mapping[Sentence, Sequence[float]]
) -> Features:
    def compute_error_probability(sentence: Sentence, other: Sentence) -> float:
        differs = compute_token_labels(len(sentence), align_tokens(sentence, other))
        return max(compress(probabilities[sentence], differs), default=0)

    gain = compute_sentence_log_probability(
        probabilities[after]
    ) - compute_sentence_log_probability(probabilities[before])
    return {
        "detected": compute_error_probability(before, after),
        "still detected": compute_error_probability(after, before),
        "gain": math.copysign(math.log1p(abs(gain)), gain),
    }


def _extract_agreement_features(
    edit: Edit, votes: VotesByEdit, length: int, system_count: int
) -> Features:
    """Return features of the votes on the sentence's other edits."""
    others = {other: len(voters) for other, voters in votes.items() if other != edit}
    competing_edits = [other for other in others if other.conflicts_with(edit)]
    near = [other for other in others if other.is_near(edit) and other not in competing_edits]
    touching = [other for other in others if other.end == edit.start or other.start == edit.end]
    continuing = {system for other in touching for system in votes[other]} & set(votes[edit])
    vote_count = sum(others.values())
    return {
        "rivals": len({system for other in competing_edits for system in votes[other]})
        / system_count,
        "best rival": max((others[other] for other in competing_edits), default=0) / system_count,
        "best neighbour": max((others[other] for other in near), default=0) / system_count,
        "continued": len(continuing) / len(votes[edit]),
        "agreement": (
            sum(votes_for_edit * votes_for_edit for votes_for_edit in others.values())
            / system_count
            + 0.5
        )
        / (vote_count + 1),
        "density": math.log(vote_count / system_count / length + 0.03),
        "length": math.log(length),
    }


@dataclass(frozen=True)
class LearnedCombination:
    """Logistic regression on edit features, for a fixed number of systems in a fixed order."""

    systems: int
    threshold: float
    weights: Mapping[str, float]

    def __call__(self, source: Sentence, features_by_edit: Mapping[Edit, Features]) -> NBest:
        edits = [
            replace(edit, confidence=compute_probability(row, self.weights))
            for edit, row in features_by_edit.items()
        ]
        return NBest(source, combine_edits(source, edits, threshold=self.threshold, max_count=1))
