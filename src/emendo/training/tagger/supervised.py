"""Trains the tagger in three stages: synthetic errors, learner errors, and the final mix."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import torch
from safetensors.torch import load_file

from emendo.lexicon.lexicon import Lexicon
from emendo.models.directory import (
    TAGGER_DIRECTORY,
    check_model_directory,
    create_model_directory,
)
from emendo.models.tagger.subwords import TOKENIZER_FILE, SubwordTokenizer
from emendo.pipeline.model import Model
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.training.checkpoints import compute_digest, save_tensors
from emendo.training.devices import select_device
from emendo.training.pairs import (
    SentencePair,
    get_corpus_paths,
    partly_correct_pair,
    read_corpora,
    sample_sentences,
)
from emendo.training.synthetic.confusable import generate_confusion_pairs, list_required_pairs
from emendo.training.synthetic.fluent import read_misspellings
from emendo.training.synthetic.generator import ErrorGenerator, Profile
from emendo.training.synthetic.learner_errors import join_adjacent_sentences
from emendo.training.tagger.cached_lexicon import open_training_lexicon
from emendo.training.tagger.export import read_tagger, write_tagger
from emendo.training.tagger.labels import Labeller, TagSet
from emendo.training.tagger.losses import compute_loss
from emendo.training.tagger.network import Network
from emendo.training.tagger.pretrained import (
    find_pretrained,
    initialize_unknown_flag,
    load_pretrained_network,
)
from emendo.training.tagger.rows import ExampleBuilder, pack_examples
from emendo.training.tagger.teacher import StoredTeacher
from emendo.training.tagger.trainer import (
    Batch,
    Schedule,
    build_epoch_batches,
    load_stage,
    train_stage,
)

DEFAULT_ENCODER = "distilbert/distilroberta-base"
ADAPTATION_DEFAULTS = {"artificial_words": 0, "learning_rate": 4e-5}
"""The settings that suit continuing from a trained tagger."""

_BATCH_ROWS = {"cpu": 8, "cuda": 64}
_ANNOTATED_MASK_RATE, _SYNTHETIC_MASK_RATE = 0.1, 0.25
_TEACHER_WEIGHT = 0.7
_DROPOUT = 0.1
# With text, the tags also come from synthetic errors in this many words of it, at most.
_TAG_SAMPLE_WORDS = 300_000
# Most confusable words are rare, so far more text is searched for them than is trained on.
_CONFUSION_SAMPLE_FACTOR, _MAX_CONFUSION_SAMPLE_WORDS = 4, 8_000_000
# At this value, about a quarter of the artificial words are in sentences with a confusable word.
_CONFUSION_QUOTA_PER_WORD = 1e-5

type _Epoch = tuple[list[SentencePair], list[SentencePair]]
"""Annotated pairs, and synthetic pairs."""


@dataclass(frozen=True, kw_only=True)
class TrainingConfig:
    """`train` and `tune` name corpora, `text` files of paragraphs, `teacher` a model directory."""

    train: Sequence[str]
    tune: Sequence[str] = ()
    text: Sequence[Path] = ()
    misspellings: Sequence[Path] = ()
    artificial_words: int = 3_000_000
    native_words: int = 500_000
    epochs: int = 2
    tune_epochs: int = 1
    learning_rate: float = 1e-4
    layers: int | None = None
    frozen_layers: int = 0
    teacher: Path | None = None
    seed: int = 0


def train_tagger(
    config: TrainingConfig,
    model_directory: Path,
    work_directory: Path,
    *,
    encoder: str = DEFAULT_ENCODER,
    init: Path | None = None,
    progress: ProgressCallback = ignore_progress,
) -> None:
    """Write a tagger into `model_directory`. Called again, it resumes from `work_directory`.

    It starts from the tagger of the model directory `init`, whose tags and thresholds it keeps,
    or else from the pretrained `encoder`.
    """
    progress("Tagger: reading the corpora")
    torch.manual_seed(config.seed)
    pairs = read_corpora(config.train)
    create_model_directory(model_directory)
    if init:
        check_model_directory(init)
    lexicon = open_training_lexicon(model_directory, init)
    source_directory = (
        Model(init).get_component_path(TAGGER_DIRECTORY) if init else find_pretrained(encoder)
    )
    subwords = SubwordTokenizer(source_directory / TOKENIZER_FILE, lexicon)
    data = _TrainingData(config, pairs, lexicon)
    if init:
        network, inherited = read_tagger(source_directory)
        tag_set = TagSet(inherited.token_tags, inherited.gap_tags)
    else:
        tag_set, inherited = data.build_tag_set(), None
        network = load_pretrained_network(source_directory, subwords, tag_set, config.layers)
        if config.frozen_layers:
            initialize_unknown_flag(network, subwords)
    network.freeze_layers(config.frozen_layers)
    builder = ExampleBuilder(lexicon, subwords, tag_set)
    teacher = StoredTeacher(config.teacher, tag_set) if config.teacher else None
    _run_stages(network, config, data, builder, teacher, work_directory, progress)
    progress("Tagger: exporting")
    write_tagger(network, tag_set, subwords, lexicon, pairs, model_directory, inherited=inherited)


class _TrainingData:
    """Builds the epochs of each stage."""

    def __init__(self, config: TrainingConfig, pairs: list[SentencePair], lexicon: Lexicon) -> None:
        self._config, self._pairs, self._lexicon = config, pairs, lexicon
        self._tune_pairs = read_corpora(config.tune) or pairs
        self._misspellings = read_misspellings(config.misspellings, lexicon)

    def build_tag_set(self) -> TagSet:
        word_count = min(self._config.artificial_words, _TAG_SAMPLE_WORDS)
        synthetic = self._generate_pairs(word_count, [Profile.LEARNER], random.Random(0))
        required = list_required_pairs(self._lexicon) if synthetic else ()
        return Labeller(self._lexicon).build_tag_set([*self._pairs, *synthetic], required)

    def build_artificial_epochs(self, rng: random.Random) -> list[_Epoch]:
        pairs = self._generate_confusion_pairs(rng)
        word_count = self._config.artificial_words - sum(len(pair.target) for pair in pairs)
        profiles = [Profile.LEARNER] * 9 + [Profile.NATIVE]
        return [([], pairs + self._generate_pairs(word_count, profiles, rng))]

    def build_learner_epochs(self, rng: random.Random) -> list[_Epoch]:
        pairs = [pair for pair in self._pairs if pair.source != pair.target]
        word_count = sum(len(pair.source) for pair in pairs)
        return [
            (
                [partly_correct_pair(pair, rng) for pair in pairs] if epoch % 2 else pairs,
                self._generate_pairs(word_count // 4, [Profile.LEARNER, Profile.NATIVE], rng),
            )
            for epoch in range(self._config.epochs)
        ]

    def build_final_epochs(self, rng: random.Random) -> list[_Epoch]:
        native = self._generate_pairs(self._config.native_words, [Profile.NATIVE], rng)
        return [(self._tune_pairs * self._config.tune_epochs, native)]

    def _generate_pairs(
        self, word_count: int, profiles: Sequence[Profile], rng: random.Random
    ) -> list[SentencePair]:
        sentences = sample_sentences(self._config.text, word_count, rng)
        return [
            self._generator.generate_pair(sentence, rng.choice(profiles), rng)
            for sentence in join_adjacent_sentences(sentences, rng)
        ]

    def _generate_confusion_pairs(self, rng: random.Random) -> list[SentencePair]:
        """Return pairs that oversample confusable words, with a few learner errors besides."""
        word_count = self._config.artificial_words
        sample_size = min(_CONFUSION_SAMPLE_FACTOR * word_count, _MAX_CONFUSION_SAMPLE_WORDS)
        sentences = sample_sentences(self._config.text, sample_size, rng)
        pairs = generate_confusion_pairs(
            sentences, self._lexicon, rng, quota_factor=_CONFUSION_QUOTA_PER_WORD * word_count
        )
        return [
            SentencePair(self._generator.generate_pair(source, Profile.LIGHT, rng).source, target)
            for source, target in pairs
        ]

    @cached_property
    def _generator(self) -> ErrorGenerator:
        return ErrorGenerator(self._pairs, self._lexicon, self._misspellings)


def _run_stages(
    network: Network,
    config: TrainingConfig,
    data: _TrainingData,
    builder: ExampleBuilder,
    teacher: StoredTeacher | None,
    work_directory: Path,
    progress: ProgressCallback,
) -> None:
    """Each stage's weights are stored under a digest of everything that they depend on."""
    key = compute_digest(
        [
            network.config,
            network.layers[0].get_parameter("ffn_input.weight")[0].tolist(),
            (config.seed, config.learning_rate, config.frozen_layers),
            *(sorted(teacher.directory.glob("*.onnx")) if teacher else []),
            *_list_paths(config.train),
            *config.text,
            *config.misspellings,
        ]
    )
    device = select_device()
    network.to(device)
    teacher_weight = _TEACHER_WEIGHT * bool(teacher)
    final_settings = [config.native_words, config.tune_epochs, *_list_paths(config.tune)]
    for name, build_epochs, rate_factor, settings in (
        ("artificial", data.build_artificial_epochs, 1.0, [config.artificial_words]),
        ("learner", data.build_learner_epochs, 0.8, [config.epochs]),
        ("final", data.build_final_epochs, 0.4, final_settings),
    ):
        key = compute_digest([key, *settings])
        path = work_directory / f"{name}-{key}.safetensors"
        if load_stage(network, path):
            continue
        progress(f"Tagger: preparing the {name} stage")
        rng = random.Random(f"{config.seed} {name}")
        epochs = [
            [tensor.to(device) for tensor in _pack_epoch(epoch, builder, teacher, rng, labels_path)]
            for index, epoch in enumerate(build_epochs(rng))
            if any(epoch) and (labels_path := path.with_suffix(f".labels-{index}"))
        ]
        if not epochs:
            continue
        get_batch, step_count = build_epoch_batches(epochs, _BATCH_ROWS[device.type], config.seed)
        schedule = Schedule(learning_rate=config.learning_rate * rate_factor, step_count=step_count)
        dropout = 0 if name == "artificial" else _DROPOUT  # No artificial pair is seen twice.
        loss = partial(compute_loss, teacher_weight=teacher_weight, dropout=dropout)
        task = f"Tagger: {name} stage"
        train_stage(
            network, get_batch, loss, schedule, output_path=path, task=task, progress=progress
        )
    network.cpu()


def _pack_epoch(
    epoch: _Epoch,
    builder: ExampleBuilder,
    teacher: StoredTeacher | None,
    rng: random.Random,
    labels_path: Path,
) -> Batch:
    """Return the epoch's rows and any soft labels, which are cached at `labels_path`."""
    annotated, synthetic = epoch
    examples = builder.build_examples(annotated, rng, mask_rate=_ANNOTATED_MASK_RATE)
    examples += builder.build_examples(synthetic, rng, mask_rate=_SYNTHETIC_MASK_RATE)
    rng.shuffle(examples)
    rows, token_indices = pack_examples(examples)
    if not teacher:
        return [torch.from_numpy(rows)]
    if not labels_path.exists():
        sentences = [example.sentence for example in examples]
        save_tensors({"labels": teacher.label_rows(sentences, rows, token_indices)}, labels_path)
    return [torch.from_numpy(rows), load_file(labels_path)["labels"]]


def _list_paths(corpora: Sequence[str]) -> list[Path]:
    return [path for corpus in corpora for path in get_corpus_paths(corpus)]
