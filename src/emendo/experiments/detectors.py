"""Trains and scores the detectors of Yannakoudakis et al. 2017 (Table 1)."""

import random
from functools import partial

from emendo.corpora.labels import read_labels
from emendo.corpora.layout import find_corpus_file, find_corpus_files
from emendo.experiments.tables import format_table
from emendo.experiments.workspace import BEST_MODEL, Workspace
from emendo.metrics.detection import score_detection
from emendo.models.detector import detect_tokenized
from emendo.models.directory import LSTM_DIRECTORY
from emendo.runtime.batching import map_batches_with_progress
from emendo.training.detector.trainer import MAX_EPOCHS, label_pairs, train_lstm
from emendo.training.pairs import sample_sentences
from emendo.training.synthetic.corpus_errors import LEARNER_RATES, CorpusErrors
from emendo.training.synthetic.phrase_errors import generate_synthetic_pairs

# The training corpora of each LSTM, by model directory name.
LSTM_CORPORA = {
    BEST_MODEL: ("fce-train-labels", "wi-train"),
    "lstm-fce": ("fce-train-labels",),
    "lstm-plain": ("fce-train-labels",),
}
_SYNTHETIC_WORD_COUNT = 4_000_000
_FINAL_EPOCH_WORD_COUNT = 1_500_000
# The largest LSTM needs up to 90 minutes for 9 epochs, and improves little after that.
_MAX_EPOCHS_BY_MODEL = {BEST_MODEL: 9}
TEST_CORPORA = ("fce-test-labels", "conll14-annotator-1", "conll14-annotator-2")
# Each row's model name, detector name, and published F0.5 on each test set.
_ROWS = {
    "Plain LSTM, FCE": ("lstm-plain", "lstm", (41.10, 16.40, 23.90)),
    "LSTM, FCE": ("lstm-fce", "lstm", (48.48, 17.86, 25.88)),
    "LSTM, all learner data": (BEST_MODEL, "lstm", (51.14, 26.53, 27.18)),
    "Bundled encoder": (BEST_MODEL, "encoder", (None, None, None)),
}


def ensure_lstm(workspace: Workspace, name: str) -> None:
    if workspace.lacks_component(name, LSTM_DIRECTORY):
        train = [
            labelled
            for corpus in LSTM_CORPORA[name]
            for labelled in read_labels(find_corpus_file(workspace.data_directory, corpus))
        ]
        dev = read_labels(find_corpus_file(workspace.data_directory, "fce-dev-labels"))
        model, synthetic_sentences, final_sentences = workspace.open_model(name), [], []
        # Synthetic errors substitute for Lang-8, which is ten times the size of these corpora.
        if name == BEST_MODEL:
            workspace.progress("Detector: artificial errors")
            text = find_corpus_files(workspace.data_directory, "text")
            synthetic_sentences = label_pairs(
                generate_synthetic_pairs(
                    workspace.pairs, text, _SYNTHETIC_WORD_COUNT, model.lexicon
                )
            )
            rng, errors = random.Random(1), CorpusErrors(workspace.pairs, model.lexicon)
            sentences = sample_sentences(text, _FINAL_EPOCH_WORD_COUNT, rng)
            final_sentences = label_pairs(errors.generate_pairs(sentences, rng, LEARNER_RATES))
        train_lstm(
            train,
            dev,
            model,
            workspace.work_directory,
            synthetic_sentences=synthetic_sentences,
            final_sentences=final_sentences,
            max_epochs=_MAX_EPOCHS_BY_MODEL.get(name, MAX_EPOCHS),
            is_plain=name == "lstm-plain",
            progress=workspace.progress,
        )


def format_detection_table(workspace: Workspace) -> str:
    rows = []
    for label, (model_name, detector, paper) in _ROWS.items():
        row: list[object] = [label]
        for corpus, paper_score in zip(TEST_CORPORA, paper, strict=True):
            figures = workspace.load_or_compute(
                f"{model_name}.{corpus}.{detector}",
                partial(_score_detector, workspace, model_name, detector, corpus),
            )
            row += (
                f"{figures['precision']:.2f} / {figures['recall']:.2f}",
                figures["f"],
                paper_score,
            )
        rows.append(row)
    sets = ("FCE test", "CoNLL-2014, annotator 1", "Annotator 2")
    headings = [heading for name in sets for heading in (f"{name}: P / R", "F0.5", "Paper")]
    return format_table("Table 1: token-level detection", ["Detector", *headings], rows)


def _score_detector(
    workspace: Workspace, model_name: str, name: str, corpus: str
) -> dict[str, float]:
    detector, gold = (
        workspace.open_model(model_name).get_detector(name),
        read_labels(find_corpus_file(workspace.data_directory, corpus)),
    )
    sentences = [labelled.sentence for labelled in gold]
    probabilities = map_batches_with_progress(
        partial(detect_tokenized, detector), sentences, "Detecting", workspace.progress
    )
    return score_detection(
        [
            [probability > 0.5 for probability in sentence_probabilities]
            for sentence_probabilities in probabilities
        ],
        [labelled.labels for labelled in gold],
    ).figures
