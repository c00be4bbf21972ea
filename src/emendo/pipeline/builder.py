"""From an expression and a model to a stage that runs the whole pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from emendo.edits.hypothesis import NBest, Stage
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.pipeline.expressions import HYBRID_SYSTEM, PRESETS, StageTerm, parse_expression
from emendo.pipeline.filters.suppression import FilterConfig, SuppressionFilter
from emendo.pipeline.filters.type_filter import TypeFilter
from emendo.pipeline.filters.verification import Verifier
from emendo.pipeline.model import DETECTORS, Model
from emendo.pipeline.proposers.dialect import DialectProposer
from emendo.pipeline.proposers.hybrid import HybridProposer
from emendo.pipeline.proposers.lexicon import LexiconProposer
from emendo.pipeline.proposers.patterns import PatternProposer
from emendo.pipeline.proposers.proposer import Proposer
from emendo.pipeline.proposers.scoring import SentenceScorer, cache_encoder_outputs
from emendo.pipeline.proposers.stages import (
    build_nbest_stage,
    build_per_hypothesis_stage,
    build_pooled_stage,
)
from emendo.pipeline.proposers.tagger import MIN_CALIBRATED_PROBABILITY, build_single_pass_tagger
from emendo.pipeline.rankers.calibration import CalibratedTagger, CalibrationStage
from emendo.pipeline.rankers.language_model import LanguageModelRanker
from emendo.pipeline.rankers.reranker import Reranker
from emendo.runtime.errors import InputError

MAX_HYPOTHESES = 1000
_PROPOSERS = ("tagger", "lexicon", "rules", "smt", "hybrid")
_STAGE_OPTIONS = {
    "patterns": ("",),
    "judge": ("",),
    "lm": ("", "mean", "smt"),
    "rerank": ("", *DETECTORS),
    "filter": ("",),
    "suppress": ("",),
    "verify": ("",),
}
_RAW_TAGGER = StageTerm("tagger", "raw")
_SUPPRESS, _VERIFY = [StageTerm("suppress", "")], [StageTerm("verify", "")]


def build_pipeline(
    expression: str,
    model: Model,
    *,
    threshold: float = 0.5,
    nbest_size: int = 1,
    dialect: str | None = None,
    filter_config: FilterConfig | None = None,
) -> Stage:
    """Return the stage that runs `expression`.

    With a `filter_config`, ``suppress`` is added unless the expression ends with it or ``verify``.
    A final proposer or ``judge`` with no number of hypotheses returns `nbest_size` of them.
    """
    stage_terms = parse_expression(expression)
    for terms in stage_terms:
        for term in terms:
            _validate_term(term, is_pooled=len(terms) > 1)
    if _VERIFY in stage_terms[:-1]:
        raise InputError("verify must be the last stage")
    is_verified = stage_terms[-1] == _VERIFY
    is_filtered = is_verified or stage_terms[-1] == _SUPPRESS or filter_config is not None
    while stage_terms and stage_terms[-1] in (_SUPPRESS, _VERIFY):
        stage_terms.pop()
    filter_config = filter_config or FilterConfig(
        fix_confidence=model.thresholds.rewrite_confidence
    )
    builder = _StageBuilder(model, threshold, dialect, filter_config)
    stages = builder.build_stages(stage_terms, nbest_size)
    if is_filtered:
        stages.append(builder.suppression)
    if is_verified:
        stages.append(builder.build_verifier(stage_terms))
    return cache_encoder_outputs()(_chain_stages(stages))


def _chain_stages(stages: Sequence[Stage]) -> Stage:
    def run_stages(batch: Sequence[NBest]) -> list[NBest]:
        for stage in stages:
            batch = stage(batch)
        return list(batch)

    return run_stages


def _validate_term(term: StageTerm, *, is_pooled: bool) -> None:
    name, option = term
    if term == _RAW_TAGGER:
        if is_pooled:
            raise InputError("+ cannot pool tagger:raw, whose confidences are uncalibrated")
    elif name in _PROPOSERS:
        if option not in ("", "c") and not (
            option.isdecimal() and 0 < int(option[:9]) <= MAX_HYPOTHESES
        ):
            raise InputError(f"{name} takes :c or a number up to {MAX_HYPOTHESES}, got :{option}")
    elif name not in _STAGE_OPTIONS:
        raise InputError(
            f"unknown stage {name!r}: the stages are {', '.join([*_PROPOSERS, *_STAGE_OPTIONS])},"
            f" and the presets {', '.join(PRESETS)}"
        )
    elif is_pooled:
        reason = "must follow one" if name == "patterns" else "is not a proposer"
        raise InputError(f"+ pools proposers, and {name} {reason}")
    elif option not in _STAGE_OPTIONS[name]:
        raise InputError(f"{name} has no option :{option}")


@dataclass
class _StageBuilder:
    """Loads a model component only when a stage requires it."""

    model: Model
    threshold: float
    dialect: str | None
    filter_config: FilterConfig

    @property
    def min_probability(self) -> float:
        """The tagger's threshold. Calibration can raise a confidence as well as lower it."""
        return (
            min(self.threshold, MIN_CALIBRATED_PROBABILITY)
            if self.model.calibrator
            else self.threshold
        )

    @cached_property
    def scorer(self) -> SentenceScorer:
        return SentenceScorer(self.model.tagger, self.threshold)

    @cached_property
    def suppression(self) -> SuppressionFilter:
        return SuppressionFilter(self.filter_config, ErrorTypeClassifier(self.model.lexicon))

    def build_stages(self, stage_terms: Sequence[list[StageTerm]], nbest_size: int) -> list[Stage]:
        stages = []
        for index, terms in enumerate(stage_terms):
            is_final = all(
                later_terms[0].name == "patterns" for later_terms in stage_terms[index + 1 :]
            )
            stages.append(self._build_stage(terms, nbest_size if is_final else 1))
        if self.dialect:
            stages.append(
                build_per_hypothesis_stage(DialectProposer(self.model.lexicon, self.dialect))
            )
        return stages

    def build_verifier(self, stage_terms: Sequence[list[StageTerm]]) -> Stage:
        rescore = _chain_stages([*self.build_stages(stage_terms, 1), self.suppression])
        return Verifier(rescore, self.suppression, self._build_calibration_stage(1))

    def _build_stage(self, terms: list[StageTerm], nbest_size: int) -> Stage:
        model = self.model
        match terms[0]:
            case ("tagger", "raw"):
                return build_nbest_stage(
                    build_single_pass_tagger(self.scorer, self.min_probability), 1
                )
            case ("judge", _):
                return self._build_calibration_stage(nbest_size)
            case ("patterns", _):
                return build_per_hypothesis_stage(PatternProposer(model.lexicon))
            case ("suppress", _):
                return self.suppression
            case ("filter", _):
                return TypeFilter(model.read_filtered_types(), ErrorTypeClassifier(model.lexicon))
            case ("rerank", option):
                detector = option or DETECTORS[0]
                return Reranker(model.get_detector(detector), model.read_reranker_weights(detector))
            case ("lm", "smt"):
                return LanguageModelRanker(model.smt.lm)
            case ("lm", "mean"):
                return LanguageModelRanker(model.language_model, normalize=True)
            case ("lm", _):
                return LanguageModelRanker(
                    model.language_model, model.read_language_model_weights()
                )
        return self._build_proposing_stage(terms, nbest_size)

    def _build_proposing_stage(self, terms: list[StageTerm], nbest_size: int) -> Stage:
        proposers = [self._build_proposer(term.name) for term in terms]
        options = {term.option for term in terms}
        if "c" in options:
            return build_pooled_stage(proposers, None, self.threshold)
        nbest_size = max((int(option) for option in options if option), default=nbest_size)
        if len(terms) == 1:
            return build_nbest_stage(proposers[0], nbest_size)
        return build_pooled_stage(proposers, nbest_size, self.threshold)

    def _build_proposer(self, name: str) -> Proposer:
        if name == "tagger":
            return CalibratedTagger(self._build_calibration_stage(1), self.min_probability)
        if name == "lexicon":
            return LexiconProposer(self.model.lexicon)
        if name == "hybrid":
            stages = [self._build_stage(terms, 1) for terms in parse_expression(HYBRID_SYSTEM)]
            return HybridProposer(_chain_stages(stages))
        return self.model.rules if name == "rules" else self.model.smt

    def _build_calibration_stage(self, nbest_size: int) -> CalibrationStage:
        return CalibrationStage(self.scorer, self.model.calibrator, self.threshold, nbest_size)
