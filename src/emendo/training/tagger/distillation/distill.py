"""The steps of a distillation run, from its inputs to an exported tagger."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from emendo.models.directory import LEXICON_FILE, create_model_directory, find_component
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.training.tagger.distillation.config import DistillationConfig
from emendo.training.tagger.distillation.inputs import prepare_work_directory
from emendo.training.tagger.distillation.labelling import label_rows
from emendo.training.tagger.distillation.run import DistillationRun
from emendo.training.tagger.distillation.student import plan_student_stages, train_student
from emendo.training.tagger.distillation.teacher import train_teacher
from emendo.training.tagger.export import write_tagger
from emendo.training.tagger.pretrained import (
    find_pretrained,
    read_encoder_config,
)


def distill_tagger(
    config: DistillationConfig,
    model_directory: Path,
    work_directory: Path,
    *,
    progress: ProgressCallback = ignore_progress,
) -> None:
    """Write a student into `model_directory`. Called again, it resumes from `work_directory`."""
    student_stages = plan_student_stages(config)
    read_encoder_config(find_pretrained(config.teacher_encoder))
    create_model_directory(model_directory)
    progress("Reading the inputs")
    prepare_work_directory(config, find_component(model_directory, LEXICON_FILE), work_directory)
    worker_count = config.workers or max((os.process_cpu_count() or 1) - 1, 1)
    executor = ProcessPoolExecutor(worker_count, get_context("spawn"))
    try:
        run = DistillationRun(config, work_directory, executor, progress)
        student = train_student(run, student_stages, label_rows(run, train_teacher(run)))
    finally:
        executor.shutdown(cancel_futures=True)
    progress("Exporting the student")
    tag_set, pairs = run.inputs.get_tag_set("forward"), run.inputs.get_pairs("train")
    write_tagger(student.cpu(), tag_set, run.subwords, run.lexicon, pairs, model_directory)
