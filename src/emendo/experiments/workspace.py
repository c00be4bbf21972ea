"""The output directory of a reproduction, which caches results so that a run can resume."""

import json
import shutil
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from emendo.corpora.layout import find_corpus_file, find_corpus_files
from emendo.corpora.m2 import read_m2
from emendo.corpora.parallel import build_parallel_block, read_sentences
from emendo.models import directory as names
from emendo.models.detector import Detector
from emendo.models.directory import create_model_directory, replace_component
from emendo.models.language_model import LanguageModel, open_language_model
from emendo.pipeline.model import Model
from emendo.runtime.atomic import write_file
from emendo.runtime.progress import ProgressCallback
from emendo.text.tokens import Sentence
from emendo.training.pairs import SentencePair, read_corpora
from emendo.training.smt.trainer import train_smt, tune_smt
from emendo.training.tuning.dev_set import DevSet

PUBLISHED_MODEL, BEST_MODEL = "published", "best"


class _CachedLanguageModel:
    """Caches log probabilities, because most pipelines in a table rank the same lists."""

    def __init__(self, lm: LanguageModel) -> None:
        self._compute_cached = cache(lm.compute_log_probabilities)

    def compute_log_probabilities(self, sentences: Sequence[Sentence]) -> list[float]:
        return self._compute_cached(tuple(sentences))


class _CachedDetector:
    """Caches error probabilities, because tuning and re-ranking score the same lists."""

    def __init__(self, detector: Detector) -> None:
        self._detect_cached = cache(detector.detect_errors)

    def detect_errors(self, sentences: Sequence[Sentence]) -> list[list[float]]:
        return self._detect_cached(tuple(sentences))


class _CachingModel(Model):
    def get_detector(self, name: str) -> Detector:
        return self._cached_encoder if name == "encoder" else super().get_detector(name)

    @cached_property
    def _cached_encoder(self) -> Detector:
        return _CachedDetector(self.tagger)

    @cached_property
    def language_model(self) -> LanguageModel:
        return _CachedLanguageModel(
            open_language_model(self.get_component_path(names.LM_DIRECTORY))
        )


class Workspace:
    def __init__(
        self,
        data_directory: Path,
        output_directory: Path,
        progress: ProgressCallback,
        *,
        required_corpora: Sequence[str],
    ) -> None:
        for name in required_corpora:  # Fail on a missing corpus before any training starts.
            find_corpus_files(data_directory, name)
        self.data_directory = data_directory
        self.output_directory = output_directory
        self.work_directory = output_directory / "work"
        self.progress = progress
        self.work_directory.mkdir(parents=True, exist_ok=True)
        self.get_corpus = cache(self._read_corpus)

    def open_model(self, name: str) -> Model:
        create_model_directory(self.output_directory / name)
        return _CachingModel(self.output_directory / name)

    def lacks_component(self, name: str, component: str) -> bool:
        return not (self.output_directory / name / component).exists()

    @cached_property
    def pairs(self) -> list[SentencePair]:
        return read_corpora(
            [str(find_corpus_file(self.data_directory, name)) for name in ("fce-train", "wi-train")]
        )

    def load_or_compute(self, name: str, compute: Callable[[], Any]) -> Any:
        """Return the JSON-serializable result `name` from the cache, computing it on a miss."""
        path = self.work_directory / f"{name}.json"
        if not path.exists():
            write_file(path, json.dumps(compute()).encode())
        return json.loads(path.read_bytes())

    def write_output(self, name: str, sentences: Sequence[Sentence]) -> None:
        (self.output_directory / name).write_bytes(
            "".join(" ".join(sentence) + "\n" for sentence in sentences).encode()
        )

    def ensure_equal_smt(self) -> None:
        if self.lacks_component(PUBLISHED_MODEL, names.SMT_DIRECTORY):
            model, text = (
                self.open_model(PUBLISHED_MODEL),
                find_corpus_files(self.data_directory, "text"),
            )
            with replace_component(model.directory, names.SMT_DIRECTORY) as smt_directory:
                train_smt(self.pairs, text, model.lexicon, smt_directory, progress=self.progress)

    def ensure_tuned_smt(self) -> None:
        if self.lacks_component(BEST_MODEL, names.SMT_DIRECTORY):
            self.ensure_equal_smt()
            with replace_component(
                self.output_directory / BEST_MODEL, names.SMT_DIRECTORY
            ) as smt_directory:
                shutil.copytree(
                    self.output_directory / PUBLISHED_MODEL / names.SMT_DIRECTORY, smt_directory
                )
                tune_smt(smt_directory, self.get_corpus("conll13"), progress=self.progress)

    def read_jfleg_references(self) -> list[list[Sentence]]:
        return [
            read_sentences(path)
            for path in find_corpus_files(self.data_directory, "jfleg-references")
        ]

    def _read_corpus(self, name: str) -> DevSet:
        if name == "jfleg" and not (self.data_directory / "jfleg/dev.ref.m2").exists():
            sources = read_sentences(find_corpus_file(self.data_directory, "jfleg-source"))
            rows = zip(sources, *self.read_jfleg_references(), strict=True)
            return DevSet(
                [
                    build_parallel_block(source, references, lambda *_: "NA")
                    for source, *references in rows
                ]
            )
        return DevSet(read_m2(find_corpus_file(self.data_directory, name)))
