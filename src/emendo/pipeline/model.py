"""A model directory's components, each loaded when a pipeline first requires it."""

import logging
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from emendo.lexicon.lexicon import Lexicon
from emendo.models import directory as names
from emendo.models.detector import Detector
from emendo.models.directory import (
    BUNDLED_DIRECTORY,
    check_model_directory,
    find_component,
    read_feature_weights,
    read_json,
)
from emendo.models.integrity import load_language_model, load_lstm, load_tagger, read_tagger_config
from emendo.models.language_model import LanguageModel
from emendo.models.lstm import LstmDetector
from emendo.models.tagger.model import TaggerConfig, TaggerModel
from emendo.pipeline.proposers.rules import RuleProposer, read_rules
from emendo.pipeline.rankers import language_model, reranker
from emendo.pipeline.rankers.calibration import EditCalibrator, FeatureExtractor
from emendo.pipeline.rankers.combination import LearnedCombination
from emendo.runtime.errors import ModelError

if TYPE_CHECKING:
    from emendo.pipeline.proposers.smt.system import SmtSystem

DETECTORS = ("encoder", "lstm")
_LOGGER = logging.getLogger("emendo")
_TRAINING_COMMANDS = {
    names.TAGGER_DIRECTORY: "tagger --train CORPUS.m2",
    names.RULES_FILE: "rules --train CORPUS.m2",
    names.SMT_DIRECTORY: "smt --train CORPUS.m2",
    names.LM_DIRECTORY: "lm --text TEXT.txt",
    names.LSTM_DIRECTORY: "detector --train CORPUS.m2 --dev DEV.m2",
    names.FILTER_FILE: "filter --pipeline PIPELINE --dev DEV.m2",
    names.COMBINATION_FILE: "combine --dev DEV.m2 HYP...",
}


class Thresholds(NamedTuple):
    show_confidence: float
    rewrite_confidence: float


class Model:
    """A directory with no lexicon or tagger uses the bundled one, and logs that for the tagger.

    `tagger_overrides` replaces fields of the stored `TaggerConfig`.
    """

    def __init__(
        self, directory: Path, *, tagger_overrides: Mapping[str, Any] | None = None
    ) -> None:
        check_model_directory(directory)
        self.directory = directory
        self._tagger_overrides = tagger_overrides or {}

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(find_component(self.directory, names.LEXICON_FILE))

    @cached_property
    def tagger_config(self) -> TaggerConfig:
        config = read_tagger_config(find_component(self.directory, names.TAGGER_DIRECTORY))
        return replace(config, **self._tagger_overrides)

    @cached_property
    def thresholds(self) -> Thresholds:
        return Thresholds(self.tagger_config.show_confidence, self.tagger_config.rewrite_confidence)

    @cached_property
    def tagger(self) -> TaggerModel:
        directory = find_component(self.directory, names.TAGGER_DIRECTORY)
        if directory.parent != self.directory:
            _LOGGER.warning("%s has no tagger, so the bundled tagger is used", self.directory)
        return load_tagger(directory, self.lexicon, self.tagger_config)

    @property
    def calibrator(self) -> EditCalibrator | None:
        weights = self.tagger.config.calibrator_weights
        return EditCalibrator(FeatureExtractor(self.lexicon), weights) if weights else None

    @cached_property
    def rules(self) -> RuleProposer:
        return RuleProposer(read_rules(self.get_component_path(names.RULES_FILE)), self.lexicon)

    @cached_property
    def smt(self) -> SmtSystem:
        from emendo.pipeline.proposers.smt.system import SmtSystem

        return SmtSystem(self.get_component_path(names.SMT_DIRECTORY))

    @cached_property
    def language_model(self) -> LanguageModel:
        return load_language_model(self.get_component_path(names.LM_DIRECTORY))

    @cached_property
    def lstm(self) -> LstmDetector:
        return load_lstm(self.get_component_path(names.LSTM_DIRECTORY))

    def get_detector(self, name: str) -> Detector:
        return self.lstm if name == "lstm" else self.tagger

    def read_language_model_weights(self) -> dict[str, float]:
        path = self.directory / names.LM_DIRECTORY / names.RANKING_FILE
        return read_feature_weights(path, language_model.PUBLISHED_WEIGHTS)

    def read_reranker_weights(self, detector: str) -> dict[str, float]:
        return read_feature_weights(
            self.directory / names.get_reranker_file_name(detector), reranker.PUBLISHED_WEIGHTS
        )

    def read_combination(self) -> LearnedCombination:
        path = self.get_component_path(names.COMBINATION_FILE)
        try:
            return LearnedCombination(**read_json(path))
        except TypeError as error:
            raise ModelError(f"{path}: expected systems, threshold and weights") from error

    def read_filtered_types(self) -> list[str]:
        types = read_json(self.get_component_path(names.FILTER_FILE)).get("types")
        if not isinstance(types, list):
            raise ModelError(
                f"{self.get_component_path(names.FILTER_FILE)}: expected a list of error types"
            )
        return types

    def get_component_path(self, name: str) -> Path:
        if not (self.directory / name).exists():
            is_bundled = self.directory == BUNDLED_DIRECTORY
            owner, output_directory = (
                ("the bundled model", "DIR") if is_bundled else (self.directory, self.directory)
            )
            raise ModelError(
                f"{owner} has no {Path(name).stem}. Build it with:"
                f" emendo train {_TRAINING_COMMANDS[name]} --out {output_directory}"
                + (", and pass --model DIR" if is_bundled else "")
            )
        return self.directory / name


def open_model(directory: str | os.PathLike[str] | None = None) -> Model:
    """Return the model in `directory`, or the bundled model, which all callers share."""
    return _open_bundled_model() if directory is None else Model(Path(directory))


@cache
def _open_bundled_model() -> Model:
    return Model(BUNDLED_DIRECTORY)
