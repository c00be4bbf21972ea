"""The system that joins both papers with the bundled tagger, and its table."""

import shutil
import time
from functools import partial

from emendo.experiments.tables import format_table
from emendo.experiments.workspace import Workspace
from emendo.models import directory as names
from emendo.models.directory import replace_component
from emendo.pipeline.expressions import POOLED_CANDIDATES
from emendo.pipeline.model import Model
from emendo.pipeline.rankers.reranker import Reranker
from emendo.training.tuning import rankers

POOLED_MODEL = "pooled"
_PIPELINES = ("default", "pooled")


def train_pooled_model(workspace: Workspace, hybrid_model: Model) -> None:
    """Copy the hybrid system, and fit a re-ranker and a filter to the pooled candidates."""
    if not workspace.lacks_component(POOLED_MODEL, names.FILTER_FILE):
        return
    model, dev = workspace.open_model(POOLED_MODEL), workspace.get_corpus("conll13")
    for name in (names.RULES_FILE, names.SMT_DIRECTORY, names.LM_DIRECTORY):
        source = hybrid_model.directory / name
        with replace_component(model.directory, name) as path:
            (shutil.copytree if source.is_dir() else shutil.copyfile)(source, path)
    lists = rankers.run_pipeline(POOLED_CANDIDATES, hybrid_model, dev, workspace.progress)
    weights = rankers.tune_reranker(model, "encoder", dev, lists, workspace.progress)
    rankers.train_filter(model, dev, Reranker(model.get_detector("encoder"), weights)(lists))


def format_pooled_table(workspace: Workspace) -> str:
    rows = []
    for pipeline in _PIPELINES:
        figures = workspace.load_or_compute(
            f"{POOLED_MODEL}.conll14.{pipeline}", partial(_measure_pipeline, workspace, pipeline)
        )
        scores = (figures[name] for name in ("precision", "recall", "f"))
        rows.append([f"`{pipeline}`", *scores, round(figures["speed"])])
    headings = ["Pipeline", "P", "R", "F0.5", "Tokens per CPU-second"]
    return format_table("The hybrid system and the tagger, pooled", headings, rows)


def _measure_pipeline(workspace: Workspace, pipeline: str) -> dict[str, float]:
    """Return the scores on CoNLL-2014, and the speed of a model that caches no results."""
    model = Model(workspace.output_directory / POOLED_MODEL)
    test_set, start_time = workspace.get_corpus("conll14"), time.process_time()
    lists = rankers.run_pipeline(pipeline, model, test_set, workspace.progress)
    speed = sum(map(len, test_set.sentences)) / (time.process_time() - start_time)
    return test_set.evaluate_edits([nbest.best.edits for nbest in lists]).figures | {"speed": speed}
