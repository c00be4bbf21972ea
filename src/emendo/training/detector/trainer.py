"""Training the LSTM detector: Adam, and early stopping on the dev set's F0.5."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional as F  # noqa: N812
from torch.nn.utils.rnn import pad_sequence

from emendo.corpora.labels import LabelledSentence, read_labels
from emendo.edits.alignment import align_tokens
from emendo.edits.labels import compute_token_labels
from emendo.metrics.detection import score_detection
from emendo.models.directory import LSTM_DIRECTORY, replace_component
from emendo.models.lstm import Vocabulary, normalize_digits
from emendo.pipeline.model import Model
from emendo.runtime.errors import InputError
from emendo.runtime.onnx_session import FloatArray
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.text.pretokenized import retokenize_with_spans
from emendo.training.checkpoints import (
    compute_digest,
    load_checkpoint,
    save_checkpoint,
    save_tensors,
)
from emendo.training.detector.network import TOKEN_SIZE, LstmNetwork, export_lstm
from emendo.training.detector.vectors import extract_encoder_vectors, read_vectors
from emendo.training.devices import enable_mixed_precision, select_device
from emendo.training.pairs import SentencePair, get_corpus_paths, read_pairs

MAX_EPOCHS = 30

_EARLY_STOPPING_EPOCHS = 5
_BATCH_SENTENCES = 48
_LEARNING_RATE = 1.5e-3
_LEARNER_TO_SYNTHETIC_RATIO = 4
# Clean text has many rare words, so its word counts are divided by this.
_SYNTHETIC_COUNT_DIVISOR = 6
_IGNORE_INDEX = -100
# torch compiles kernels for each new shape, so a batch's distinct tokens are padded to a multiple.
_TOKEN_COUNT_MULTIPLE = 32


def train_lstm(
    train: Sequence[LabelledSentence],
    dev: Sequence[LabelledSentence],
    model: Model,
    work_directory: Path,
    *,
    synthetic_sentences: Sequence[LabelledSentence] = (),
    final_sentences: Sequence[LabelledSentence] = (),
    vectors_path: Path | None = None,
    is_plain: bool = False,
    max_epochs: int = MAX_EPOCHS,
    progress: ProgressCallback = ignore_progress,
) -> float:
    """Write the best epoch's detector into `model`, and return its dev F0.5.

    Training resumes from any checkpoint in `work_directory`. Word vectors come from the word2vec
    file `vectors_path`, or else from the model's pretrained encoder. `synthetic_sentences` form the
    first epoch, and a sample of them joins each later one. With `final_sentences`, one more epoch
    runs on those and `train`, with a decaying learning rate.
    """
    if not train or not dev:
        raise InputError("a detector needs sentences to train on, and a dev set")
    device = select_device()
    train, dev, synthetic_sentences = (
        list(map(_retokenize_sentence, corpus)) for corpus in (train, dev, synthetic_sentences)
    )
    vocabulary = _build_vocabulary(train, synthetic_sentences)
    if vectors_path:
        initial_vectors = read_vectors(vectors_path, set(vocabulary.words))
    else:
        initial_vectors = extract_encoder_vectors(
            model.tagger.encoder, vocabulary.words, TOKEN_SIZE
        )
    torch.manual_seed(0)
    network = LstmNetwork(vocabulary, is_plain=is_plain)
    _initialize_embeddings(network, vocabulary, initial_vectors)
    optimizer = torch.optim.Adam(network.to(device).parameters(), _LEARNING_RATE, fused=True)
    key = compute_digest(
        [is_plain, train, dev, *synthetic_sentences, float(network.words.weight.detach().sum())]
    )
    checkpoint, best_weights = (
        work_directory / f"lstm-{key}.checkpoint",
        work_directory / f"lstm-{key}.safetensors",
    )
    scores = load_checkpoint(checkpoint, network, optimizer) if checkpoint.exists() else []
    while len(scores) < max_epochs and (
        not scores or max(scores) in scores[-_EARLY_STOPPING_EPOCHS:]
    ):
        torch.manual_seed(len(scores))
        rng = random.Random(len(scores))
        synthetic_sample = rng.sample(
            synthetic_sentences,
            min(len(synthetic_sentences), len(train) // _LEARNER_TO_SYNTHETIC_RATIO),
        )
        batches = _build_batches(
            synthetic_sentences
            if synthetic_sentences and not scores
            else [*train, *synthetic_sample],
            rng,
        )
        note = f"best dev F0.5 {max(scores):.1f}" if scores else ""
        for batch_number, batch in enumerate(batches, 1):
            _train_on_batch(network, optimizer, batch, vocabulary, device)
            progress(f"Detector, epoch {len(scores) + 1}", batch_number, len(batches), note)
        # A tie keeps the earlier epoch as the best, so that a plateau also stops training.
        scores.append(_compute_dev_score(network, dev, vocabulary, device) - len(scores) * 1e-4)
        if scores[-1] == max(scores):
            save_tensors(network.state_dict(), best_weights)
        save_checkpoint(checkpoint, network, optimizer, scores)
    network.load_state_dict(load_file(best_weights))
    if final_sentences:
        torch.manual_seed(0)
        batches = _build_batches(
            [*train, *map(_retokenize_sentence, final_sentences)], random.Random(0)
        )
        for batch_index, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * (1 - batch_index / len(batches))
            _train_on_batch(network, optimizer, batch, vocabulary, device)
            progress("Detector, closing epoch", batch_index + 1, len(batches))
    with replace_component(model.directory, LSTM_DIRECTORY) as lstm_directory:
        export_lstm(network, vocabulary, lstm_directory)
    return _compute_dev_score(network, dev, vocabulary, device)


def _train_on_batch(
    network: LstmNetwork,
    optimizer: torch.optim.Optimizer,
    batch: Sequence[LabelledSentence],
    vocabulary: Vocabulary,
    device: torch.device,
) -> None:
    network.train()
    with enable_mixed_precision(device):
        logits, loss = network(*_build_inputs(batch, vocabulary, device))
    labels = _pad_rows(
        [[_IGNORE_INDEX if x is None else x for x in labelled.labels] for labelled in batch],
        _IGNORE_INDEX,
    )
    loss = loss + F.cross_entropy(
        logits.float().transpose(1, 2), labels.to(device), reduction="sum"
    )
    optimizer.zero_grad()
    (loss / _BATCH_SENTENCES).backward()
    optimizer.step()


def read_labelled_corpus(corpus: str) -> list[LabelledSentence]:
    """Read a label file, an M2 file, or parallel text given as ``SOURCE,TARGET``."""
    if len(get_corpus_paths(corpus)) == 1:
        return read_labels(Path(corpus))
    return label_pairs(read_pairs(corpus))


def label_pairs(pairs: Sequence[SentencePair]) -> list[LabelledSentence]:
    return [
        LabelledSentence(pair.source, compute_token_labels(len(pair.source), align_tokens(*pair)))
        for pair in pairs
    ]


def _retokenize_sentence(labelled: LabelledSentence) -> LabelledSentence:
    words, spans = retokenize_with_spans(labelled.sentence)
    label_groups = ([labelled.labels[index] for index in span] for span in spans)
    return LabelledSentence(words, [any(labels) or labels[0] for labels in label_groups])


def _build_vocabulary(
    train: Sequence[LabelledSentence], synthetic: Sequence[LabelledSentence] = ()
) -> Vocabulary:
    """Return the vocabulary. A word that occurs once is represented only by its characters."""
    tokens = Counter(normalize_digits(token) for labelled in train for token in labelled.sentence)
    words: Counter[str] = Counter()
    for token, count in tokens.items():
        words[token.lower()] += count
    synthetic_counts = Counter(
        normalize_digits(token).lower() for labelled in synthetic for token in labelled.sentence
    )
    words += Counter(
        {word: count // _SYNTHETIC_COUNT_DIVISOR for word, count in synthetic_counts.items()}
    )
    characters = sorted({character for token in tokens for character in token})
    return Vocabulary([word for word, count in words.most_common() if count > 1], characters)


@torch.no_grad()
def _initialize_embeddings(
    network: LstmNetwork, vocabulary: Vocabulary, vectors: Mapping[str, FloatArray]
) -> None:
    """Copy `vectors` into the embedding table, truncated to `TOKEN_SIZE` and rescaled."""
    network.words.weight.normal_(std=0.15)
    rows = {
        word_id: vectors[word]
        for word_id, word in enumerate(vocabulary.words, 1)
        if word in vectors
    }
    if rows:
        matrix = torch.stack([torch.tensor(row[:TOKEN_SIZE]) for row in rows.values()])
        network.words.weight[list(rows), : matrix.shape[1]] = matrix * 0.25 / matrix.std()


def _build_batches(
    sentences: Sequence[LabelledSentence], rng: random.Random
) -> list[Sequence[LabelledSentence]]:
    ordered = sorted(sentences, key=lambda labelled: len(labelled.sentence) + 3 * rng.random())
    batches: list[Sequence[LabelledSentence]] = [
        ordered[offset : offset + _BATCH_SENTENCES]
        for offset in range(0, len(ordered), _BATCH_SENTENCES)
    ]
    rng.shuffle(batches)
    return batches


def _pad_rows(rows: list[list[int]], padding: int = 0) -> Tensor:
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=padding)


def _build_inputs(
    batch: Sequence[LabelledSentence], vocabulary: Vocabulary, device: torch.device
) -> list[Tensor]:
    distinct: dict[str, int] = {}
    rows = [
        [distinct.setdefault(token, len(distinct)) for token in labelled.sentence]
        for labelled in batch
    ]
    tokens = [*distinct, *"." * (-len(distinct) % _TOKEN_COUNT_MULTIPLE)]
    spellings = [vocabulary.get_character_ids(token) for token in tokens]
    inputs = (
        torch.tensor([vocabulary.get_word_id(token) for token in tokens]),
        _pad_rows(spellings),
        torch.tensor([len(spelling) for spelling in spellings]),
        _pad_rows(rows),
        torch.tensor([len(row) for row in rows]),
    )
    return [tensor.to(device) for tensor in inputs]


@torch.no_grad()
def _compute_dev_score(
    network: LstmNetwork,
    dev: Sequence[LabelledSentence],
    vocabulary: Vocabulary,
    device: torch.device,
) -> float:
    network.eval()
    flagged, gold = [], []
    for batch in _build_batches(dev, random.Random(0)):
        predictions = (
            network(*_build_inputs(batch, vocabulary, device))[0].argmax(-1).bool().tolist()
        )
        flagged += [
            row[: len(labelled.labels)] for row, labelled in zip(predictions, batch, strict=True)
        ]
        gold += [labelled.labels for labelled in batch]
    return score_detection(flagged, gold).score
