"""``emendo train judge``."""

import argparse

from emendo.cli.options import add_files_option
from emendo.cli.train.dev_sets import add_tagger_dev_options, read_tagger_dev_sets
from emendo.corpora.m2 import M2Block
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback
from emendo.training.pairs import read_all_sentences
from emendo.training.tuning.dev_set import DevSet

SUMMARY = "the calibrator of the tagger's confidences"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tagger_dev_options(parser)
    add_files_option(parser, "--edited", "well-edited text, in which every edit counts as wrong")


def train_component(options: argparse.Namespace, model: Model, progress: ProgressCallback) -> str:
    from emendo.training.tuning.calibrator import train_calibrator

    dev_sets = list(filter(None, read_tagger_dev_sets(options, model)))
    sentences = read_all_sentences(options.edited)
    dev_sets.append(DevSet([M2Block(sentence, {0: []}) for sentence in sentences]))
    edit_count = train_calibrator(model.directory, dev_sets, progress=progress)
    return f"fitted the judge to {edit_count} edits. Now run: emendo train thresholds"
