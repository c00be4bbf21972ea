"""One system's 10-best lists for one corpus, with methods that select and score hypotheses."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property

from emendo.corpora.nbest import NBestEntry
from emendo.experiments.workspace import BEST_MODEL, Workspace
from emendo.metrics.evaluation import Evaluation
from emendo.metrics.gleu import build_m2_references, score_gleu
from emendo.metrics.m2 import score_m2
from emendo.metrics.oracle import select_oracle_hypotheses
from emendo.pipeline.proposers.external import build_external_nbest
from emendo.pipeline.rankers.linear import Features, compute_weighted_sum
from emendo.pipeline.rankers.reranker import PUBLISHED_WEIGHTS, Reranker
from emendo.runtime.batching import map_with_progress
from emendo.text.tokens import Sentence
from emendo.training.tuning.rankers import run_pipeline

NBEST_SIZE = 10


class NBestLists:
    def __init__(self, workspace: Workspace, system: str, corpus: str) -> None:
        self._workspace = workspace
        self._system = system
        self._corpus = corpus
        self._model = workspace.open_model(BEST_MODEL)
        self.gold = workspace.get_corpus(corpus).blocks
        self.get_features = cache(self._load_features)

    @cached_property
    def entries(self) -> list[list[NBestEntry]]:
        """The n-best entries of each sentence, in the corpus's tokenization."""
        dev = self._workspace.get_corpus(self._corpus)

        def compute_entries() -> list[list[NBestEntry]]:
            lists = run_pipeline(
                f"{self._system}:{NBEST_SIZE}", self._model, dev, self._workspace.progress
            )
            return [
                [
                    NBestEntry(dev.get_output(index, hypothesis.edits), hypothesis.score)
                    for hypothesis in nbest.hypotheses
                ]
                for index, nbest in enumerate(lists)
            ]

        cached = self._workspace.load_or_compute(
            f"{self._system}.{self._corpus}.lists", compute_entries
        )
        return [[NBestEntry(tuple(words), total) for words, total in entries] for entries in cached]

    @cached_property
    def hypotheses(self) -> list[list[Sentence]]:
        return [[entry.words for entry in entries] for entries in self.entries]

    def get_top_hypotheses(self) -> list[Sentence]:
        return [hypotheses[0] for hypotheses in self.hypotheses]

    def select_oracle(self, size: int = NBEST_SIZE) -> list[Sentence]:
        return select_oracle_hypotheses(
            [hypotheses[:size] for hypotheses in self.hypotheses], self.gold
        )

    def rerank_hypotheses(
        self,
        detector: str,
        *,
        nbest_size: int = NBEST_SIZE,
        weights: Mapping[str, float] = PUBLISHED_WEIGHTS,
    ) -> list[Sentence]:
        selected = []
        for hypotheses, features in zip(self.hypotheses, self.get_features(detector), strict=True):
            scores = [
                compute_weighted_sum(hypothesis_features, weights)
                for hypothesis_features in features[:nbest_size]
            ]
            selected.append(hypotheses[scores.index(max(scores))])
        return selected

    def evaluate_m2(self, output: Sequence[Sentence]) -> Evaluation:
        return score_m2(output, self.gold)

    def evaluate_gleu(self, output: Sequence[Sentence]) -> float:
        references = (
            self._workspace.read_jfleg_references()
            if self._corpus == "jfleg"
            else build_m2_references(self.gold)
        )
        return score_gleu(output, [block.source for block in self.gold], references).score

    def _load_features(self, detector: str) -> list[list[Features]]:
        def extract_features() -> list[list[Features]]:
            reranker = Reranker(self._model.get_detector(detector))
            lists = [
                build_external_nbest(block.source, entries)
                for block, entries in zip(self.gold, self.entries, strict=True)
            ]
            task = f"Re-ranking {self._system} on {self._corpus} with the {detector}"
            return map_with_progress(
                reranker.extract_features, lists, task, self._workspace.progress
            )

        features: list[list[Features]] = self._workspace.load_or_compute(
            f"{self._system}.{self._corpus}.{detector}", extract_features
        )
        return features
