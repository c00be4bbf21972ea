"""The state that the steps of a distillation run share: its data sets, device and stages."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from emendo.models.directory import LEXICON_FILE
from emendo.models.tagger.subwords import TOKENIZER_FILE, SubwordTokenizer
from emendo.runtime.errors import InputError
from emendo.runtime.progress import ProgressCallback
from emendo.training.devices import select_device
from emendo.training.exclusion import hash_sentence
from emendo.training.tagger.cached_lexicon import CachedLexicon
from emendo.training.tagger.distillation.chunks import (
    CorpusView,
    RunInputs,
    has_complete_sentence,
    pack_corpus,
)
from emendo.training.tagger.distillation.config import DistillationConfig
from emendo.training.tagger.distillation.data_sets import (
    DataSets,
    Source,
    start_corrupting,
    start_splitting,
)
from emendo.training.tagger.evaluation import format_dev_scores
from emendo.training.tagger.losses import compute_loss
from emendo.training.tagger.network import Network
from emendo.training.tagger.pretrained import find_pretrained, load_pretrained_network
from emendo.training.tagger.rows import Rows
from emendo.training.tagger.trainer import (
    Batch,
    Schedule,
    build_epoch_batches,
    load_stage,
    train_stage,
)


class DistillationRun:
    """The workers prepare data while the networks train. Each step's result is a file."""

    def __init__(
        self,
        config: DistillationConfig,
        work_directory: Path,
        executor: Executor,
        progress: ProgressCallback,
    ) -> None:
        self.config, self.work_directory, self.progress = config, work_directory, progress
        self.device = select_device()
        self.inputs = RunInputs.read(work_directory)
        self.lexicon = CachedLexicon(work_directory / LEXICON_FILE)
        self.subwords = SubwordTokenizer(work_directory / TOKENIZER_FILE, self.lexicon)
        views: list[tuple[str, CorpusView]] = [("train", "reverse"), ("train", "errors")]
        views += [("train", "partial"), *((name, "all") for name in self.inputs.corpora)]
        self._corpora: dict[tuple[str, CorpusView], Future[Rows]] = {
            view: executor.submit(pack_corpus, work_directory, *view) for view in views
        }
        paths = {
            Source.EDITED: config.text,
            Source.LEARNER: config.learner_text,
            Source.UNEDITED: config.unedited_text,
        }
        pairs = self.inputs.get_pairs("train")
        chunks = start_splitting(executor, work_directory, paths, pairs, config.max_words)
        if not any(has_complete_sentence(chunk.result()) for chunk in chunks[Source.EDITED, None]):
            names = ", ".join(map(str, config.text))
            raise InputError(f"{names}: no complete sentence that is not excluded")
        corrupted = start_corrupting(executor, self._train_reverse_tagger(), chunks, progress)
        self.data_sets: DataSets = chunks | corrupted

    def _train_reverse_tagger(self) -> Network:
        """Return a tagger from targets to sources. Its samples are errors in context."""
        network = self.load_encoder(self.config.student_encoder, "reverse")
        self.run_epochs("reverse", network, [self.get_corpus("train", "reverse")] * 3, 7e-5)
        return network

    def load_encoder(self, name: str, role: Literal["reverse", "teacher", "student"]) -> Network:
        tag_set = self.inputs.get_tag_set("reverse" if role == "reverse" else "forward")
        network = load_pretrained_network(find_pretrained(name), self.subwords, tag_set)
        if role != "student":
            network.exits.clear()
        return network.to(self.device)

    def run_epochs(
        self,
        name: str,
        network: Network,
        epochs: Sequence[Tensor],
        learning_rate: float,
        *,
        compiled: bool = False,
    ) -> None:
        get_batch, step_count = build_epoch_batches(
            [[rows] for rows in epochs], self.scale_batch(48), hash_sentence((name,))
        )
        schedule = Schedule(learning_rate=learning_rate, step_count=step_count)
        self.run_stage(
            name,
            network,
            get_batch,
            partial(compute_loss, dropout=0.1, compiled=compiled),
            schedule,
        )

    def run_stage(
        self,
        name: str,
        network: Network,
        get_batch: Callable[[int], Batch],
        loss: Callable[..., Tensor],
        schedule: Schedule,
    ) -> None:
        path = self.work_directory / f"{name}.safetensors"
        if load_stage(network, path):
            return
        factor = self.config.learning_rate_factor * (1 if self.device.type == "cuda" else 0.4)
        schedule = replace(schedule, learning_rate=schedule.learning_rate * factor)
        task = f"Training {name}"
        train_stage(
            network, get_batch, loss, schedule, output_path=path, task=task, progress=self.progress
        )
        if name != "reverse":
            self.report_scores(name, network)

    def report_scores(self, name: str, network: Network) -> None:
        dev_rows = {
            corpus.removeprefix("dev "): self.get_corpus(corpus, "all")
            for corpus in self.inputs.corpora
            if corpus.startswith("dev ")
        }
        if dev_rows:
            self.progress(f"Scores of {name}: {format_dev_scores(network, dev_rows)}")

    def get_corpus(self, name: str, view: CorpusView) -> Tensor:
        return torch.from_numpy(self._corpora[name, view].result()).to(self.device)

    def scale_batch(self, gpu_rows: int) -> int:
        return gpu_rows if self.device.type == "cuda" else gpu_rows // 8
