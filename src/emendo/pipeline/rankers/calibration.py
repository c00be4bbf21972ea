"""The ``judge`` stage: the probability that an annotator would make each of the tagger's edits.

It is logistic regression on the encoder's outputs for the sentence before and after the edits.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from emendo.edits.edit import Edit, compute_target_starts
from emendo.edits.hypothesis import NBest
from emendo.error_types.categories import get_category
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.phonetics import compute_phonetic_key
from emendo.models.tagger.encoder import EncoderOutput
from emendo.pipeline.proposers.proposer import Proposal
from emendo.pipeline.proposers.scoring import ErrorProbabilities, SentenceScorer
from emendo.pipeline.proposers.tagger import TaggerProposer, TaggingResult
from emendo.pipeline.rankers.linear import Features, compute_probability
from emendo.text.tokens import Sentence

IDENTITY_WEIGHTS = {"confidence": 1.0}
"""The weights that leave the tagger's confidences unchanged."""

# An early exit has no output, so any error probability up to this must be equivalent to one.
_ERROR_PROBABILITY_FLOOR = 0.08
_MIN_PROBABILITY, _MAX_PROBABILITY = 0.02, 0.995
# Approximates calibration for the alternatives, which the calibrator is not fitted to.
_ALTERNATIVE_WEIGHT = 0.7
_RARE_ZIPF = 4.2
_RESIDUAL_FEATURE = "still wrong"


class FeatureExtractor:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._classifier = ErrorTypeClassifier(lexicon)

    def __call__(self, result: TaggingResult) -> list[Features]:
        starts = compute_target_starts(result.edits)
        return [
            self._extract_features(result, edit, start)
            for edit, start in zip(result.edits, starts, strict=True)
        ]

    def _extract_features(self, result: TaggingResult, edit: Edit, new_start: int) -> Features:
        sentence, before, start, end = result.sentence, result.before, edit.start, edit.end
        error_type, confidence = (
            self._classifier(sentence, edit).errant,
            _compute_log_odds(edit.confidence),
        )
        detection, token_probabilities = (
            before.detection_probabilities.tolist(),
            before.token_error_probabilities.tolist(),
        )
        span_detection = detection[min(start, len(sentence) - 1) : max(end, start + 1)]
        other_detection = detection[: max(start - 1, 0)] + detection[end + 1 :]
        # Errors elsewhere in the sentence raise the prior probability of this one.
        density = math.log((sum(other_detection) + 0.1) / (len(other_detection) + 3)) + 2.5
        return {
            "bias": 1.0,
            error_type: 1.0,
            "confidence": confidence,
            "unknown word": confidence * any(map(self._lexicon.is_unknown, sentence[start:end])),
            "confusable": self._is_confusable(edit.get_original(sentence), edit.replacement),
            "rare words": self._compute_rare_word_rate(sentence[:start] + sentence[end:]),
            "share": min(
                edit.confidence
                / max(_get_max_error_probability(before, start, end - start), _MIN_PROBABILITY),
                1.2,
            ),
            "size": math.log(end - start + len(edit.replacement)),
            "detected": _compute_log_odds(max(span_detection)),
            "neighbours": _compute_log_odds(
                max([0, *token_probabilities[:start][-1:], *token_probabilities[end : end + 1]])
            ),
            "density, punctuation" if get_category(error_type) == "PUNCT" else "density": density,
            _RESIDUAL_FEATURE: _compute_residual(result.after, new_start, len(edit.replacement)),
        }

    def _compute_rare_word_rate(self, tokens: Sentence) -> float:
        """Return the smoothed and centred rate of rare words, which indicate a fluent writer."""
        zipfs = [self._lexicon.get_zipf(token.lower()) for token in tokens if token.isalpha()]
        rare_count = sum(0 < zipf < _RARE_ZIPF for zipf in zipfs)
        return 10 * (rare_count + 0.5) / (len(zipfs) + 5) - 1

    def _is_confusable(self, original: Sentence, replacement: Sentence) -> bool:
        """Return whether both are words of different lemmas, with a similar sound or spelling."""
        old, new = ("".join(tokens).lower() for tokens in (original, replacement))
        if old == new or any(map(self._lexicon.is_unknown, original)):
            return False
        old, new = ("".join(filter(str.isalpha, text)) for text in (old, new))
        old_lemmas, new_lemmas = (
            {analysis.lemma for analysis in self._lexicon.get_analyses(word)} for word in (old, new)
        )
        return (
            min(len(old), len(new)) > 1
            and (old == new or old_lemmas.isdisjoint(new_lemmas))
            and (
                OSA.distance(old, new) <= 1
                or compute_phonetic_key(old) == compute_phonetic_key(new)
            )
        )


@dataclass(frozen=True)
class EditCalibrator:
    feature_extractor: FeatureExtractor
    weights: Mapping[str, float]

    def __call__(self, result: TaggingResult) -> Sequence[float]:
        return [compute_probability(row, self.weights) for row in self.feature_extractor(result)]


@dataclass(frozen=True)
class CalibrationStage:
    """Calibrates the best hypothesis's edits, and ranks their combinations around `threshold`.

    It assumes that no error remains at an edit; `recalibrate_edits` adjusts that once the result
    is encoded. The weights are fitted to the tagger, so other stages' edits keep their confidence,
    as all edits do if `calibrator` is None.
    """

    scorer: SentenceScorer
    calibrator: EditCalibrator | None
    threshold: float
    nbest_size: int

    def __call__(self, batch: Sequence[NBest]) -> list[NBest]:
        results = []
        for nbest in batch:
            edits = self.calibrate_edits(nbest.sentence, nbest.best.edits)
            proposal = self.rank_edits(nbest.sentence, edits, nbest.alternatives, self.nbest_size)
            results.append(
                replace(nbest, hypotheses=proposal.hypotheses, alternatives=proposal.edits)
            )
        return results

    def calibrate_edits(self, sentence: Sentence, edits: Sequence[Edit]) -> list[Edit]:
        if not (
            edits and self.calibrator and (before := self.scorer.encode_sentences([sentence])[0])
        ):
            return list(edits)
        probabilities = self.calibrator(TaggingResult(sentence, edits, before))
        return [
            replace(edit, confidence=confidence) if edit.stage == "tagger" else edit
            for edit, confidence in zip(edits, probabilities, strict=True)
        ]

    def recalibrate_edits(
        self, edits: Sequence[Edit], after: EncoderOutput | ErrorProbabilities
    ) -> list[Edit]:
        """Add the residual error feature. `after` is for the sentence with `edits` applied."""
        weight = self.calibrator.weights.get(_RESIDUAL_FEATURE, 0.0) if self.calibrator else 0.0
        results = []
        for edit, start in zip(edits, compute_target_starts(edits), strict=True):
            odds_ratio = math.exp(weight * _compute_residual(after, start, len(edit.replacement)))
            scaled = edit.confidence * odds_ratio
            confidence = scaled / (scaled + 1 - edit.confidence)
            results.append(replace(edit, confidence=confidence) if edit.stage == "tagger" else edit)
        return results

    def rank_edits(
        self, sentence: Sentence, edits: list[Edit], alternatives: Sequence[Edit], nbest_size: int
    ) -> Proposal:
        """Return the best combinations of calibrated `edits` and raw `alternatives`."""
        weight = _ALTERNATIVE_WEIGHT if self.calibrator else 1.0
        candidates = edits + [
            replace(edit, confidence=edit.confidence * weight)
            for edit in alternatives
            if edit.confidence * weight < self.threshold
        ]
        return Proposal.from_edits(
            sentence, candidates, threshold=self.threshold, nbest_size=nbest_size
        )


@dataclass(frozen=True)
class CalibratedTagger:
    """``tagger``: repeated passes and calibration as one proposer, which can be pooled."""

    calibration_stage: CalibrationStage
    min_probability: float

    def propose_edits(self, sentences: Sequence[Sentence], nbest_size: int) -> list[Proposal]:
        stage = self.calibration_stage
        tagger = TaggerProposer(stage.scorer, self.min_probability, self._is_promising)
        proposals = []
        for sentence, result in zip(sentences, tagger.tag_sentences(sentences), strict=True):
            edits = stage.calibrate_edits(sentence, result.edits) if result else []
            if result and result.after:
                edits = stage.recalibrate_edits(edits, result.after)
            alternatives = tagger.find_alternatives(sentence, edits)
            proposals.append(stage.rank_edits(sentence, edits, alternatives, nbest_size))
        return proposals

    def _is_promising(self, result: TaggingResult) -> bool:
        edits = self.calibration_stage.calibrate_edits(result.sentence, result.edits)
        return any(edit.confidence >= self.calibration_stage.threshold for edit in edits)


def _compute_residual(
    after: EncoderOutput | ErrorProbabilities | None, start: int, length: int
) -> float:
    """Return the log-odds of an error in a span of the corrected sentence, over a clean span's."""
    error_probability = _get_max_error_probability(after, start, length) if after else 0.0
    return _compute_log_odds(max(error_probability, _ERROR_PROBABILITY_FLOOR)) - _compute_log_odds(
        _ERROR_PROBABILITY_FLOOR
    )


def _get_max_error_probability(
    output: EncoderOutput | ErrorProbabilities, start: int, length: int
) -> float:
    """Return the highest error probability of the span's tokens and the gaps around them."""
    tokens = output.token_error_probabilities[start : start + length].tolist()
    return float(max(tokens + output.gap_error_probabilities[start : start + length + 1].tolist()))


def _compute_log_odds(probability: float) -> float:
    clamped = min(max(probability, _MIN_PROBABILITY), _MAX_PROBABILITY)
    return math.log(clamped / (1 - clamped))
