"""Trains a stored tagger further on fluent writers' errors, which learner corpora lack.

Part of each batch is annotated learner text with the stored tagger's probabilities as targets, so
that the tagger keeps its accuracy on learners' errors.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor

from emendo.lexicon.lexicon import Lexicon
from emendo.models.directory import TAGGER_DIRECTORY
from emendo.models.tagger.subwords import TOKENIZER_FILE, SubwordTokenizer
from emendo.models.tagger.tags import Action, Tag
from emendo.pipeline.model import Model
from emendo.runtime.errors import InputError
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.training.checkpoints import compute_digest
from emendo.training.devices import select_device
from emendo.training.exclusion import read_excluded_hashes, sample_included_sentences
from emendo.training.pairs import SentencePair, read_corpora
from emendo.training.synthetic.confusable import generate_confusion_pairs, list_required_pairs
from emendo.training.synthetic.fluent import (
    add_contractions,
    build_fluent_errors,
    read_misspellings,
)
from emendo.training.tagger.cached_lexicon import open_training_lexicon
from emendo.training.tagger.export import read_tagger, write_tagger
from emendo.training.tagger.labels import Labeller, TagSet
from emendo.training.tagger.losses import compute_loss
from emendo.training.tagger.network import Network
from emendo.training.tagger.rows import ROW_LENGTH, ExampleBuilder, pack_examples
from emendo.training.tagger.teacher import StoredTeacher
from emendo.training.tagger.trainer import Batch, Schedule, load_stage, train_stage

_FLUENT_ROWS, _LEARNER_ROWS = 5, 3
_FLUENT_MASK_RATE, _LEARNER_MASK_RATE = 0.05, 0.03
_TEACHER_WEIGHT = 0.7
_STEPS_PER_BLOCK = 10
# Most confusable words are rare, so far more text is sampled than is trained on.
_SAMPLED_WORDS_PER_STEP = 8000
# At this value, about half of the fluent rows are sentences with a confusable word.
_CONFUSION_QUOTA_PER_STEP = 0.013
# A new tag that names no word starts as a copy of a similar tag.
_SIMILAR_TAGS = {Action.APOSTROPHE: Tag(Action.SPELL), Action.INFLECT_NEXT: Tag(Action.DELETE)}
_RARE_TAG_COUNT = 400


@dataclass(frozen=True, kw_only=True)
class FluentConfig:
    """`init` is a model directory, `train` names corpora, and `text` files of paragraphs."""

    init: Path
    train: Sequence[str]
    text: Sequence[Path]
    misspellings: Sequence[Path]
    exclude: Sequence[str]
    steps: int
    learning_rate: float


def train_fluent_tagger(
    config: FluentConfig,
    model_directory: Path,
    work_directory: Path,
    *,
    progress: ProgressCallback = ignore_progress,
) -> None:
    """Write a tagger into `model_directory`. Called again, it resumes from `work_directory`."""
    source_directory = Model(config.init).get_component_path(TAGGER_DIRECTORY)
    lexicon = open_training_lexicon(model_directory, config.init)
    progress("Fluent errors: preparing the text")
    rng = random.Random(0)
    fluent_pairs, learner_pairs = _generate_pairs(config, lexicon, rng), read_corpora(config.train)

    tokenizer = SubwordTokenizer(source_directory / TOKENIZER_FILE, lexicon)
    network, inherited = read_tagger(source_directory)
    required_tags = Labeller(lexicon).build_tag_set([], list_required_pairs(lexicon)).token_tags
    token_tags = list(dict.fromkeys([*inherited.token_tags, *required_tags]))
    tag_set = TagSet(token_tags, inherited.gap_tags)
    network = _extend_token_head(network, token_tags, tokenizer)
    network.freeze_layers(network.config.layer_count // 2)

    builder = ExampleBuilder(lexicon, tokenizer, tag_set)
    examples = builder.build_examples(fluent_pairs, rng, mask_rate=_FLUENT_MASK_RATE)
    rows, device = torch.from_numpy(pack_examples(examples)[0]), select_device()
    teacher = StoredTeacher(config.init, tag_set)

    @lru_cache(maxsize=1)
    def get_learner_block(block_index: int) -> Batch:
        return _build_learner_block(learner_pairs, builder, teacher, random.Random(block_index))

    def get_batch(step: int) -> Batch:
        indices = (torch.arange(_FLUENT_ROWS) + _FLUENT_ROWS * step) % len(rows)
        block_index, block_step = divmod(step, _STEPS_PER_BLOCK)
        learner_batch = [tensor[block_step] for tensor in get_learner_block(block_index)]
        return [tensor.to(device) for tensor in (rows[indices], *learner_batch)]

    settings = source_directory / "token-tags.onnx", config.steps, config.learning_rate
    key = compute_digest([*settings, fluent_pairs, learner_pairs])
    path = work_directory / f"fluent-{key}.safetensors"
    if not load_stage(network.to(device), path):
        train_stage(
            network,
            get_batch,
            _compute_mixed_loss,
            Schedule(learning_rate=config.learning_rate, step_count=config.steps, head_factor=10),
            output_path=path,
            task="Fluent errors",
            progress=progress,
        )
    progress("Fluent errors: exporting")
    inherited = replace(inherited, predicts_corrections=True)
    network.cpu()
    write_tagger(
        network, tag_set, tokenizer, lexicon, learner_pairs, model_directory, inherited=inherited
    )


def _extend_token_head(
    network: Network, tags: Sequence[Tag], tokenizer: SubwordTokenizer
) -> Network:
    """Return `network` with a column for each of `tags`, which start with its existing ones."""
    state = network.state_dict()
    weights, biases = list(state["token_tags.weight"]), list(state["token_tags.bias"])
    embeddings = state["words.weight"]
    mean_embedding = embeddings.mean(0)
    rare_bias = state["token_tags.bias"][-_RARE_TAG_COUNT:].mean()
    columns = {tag: column for column, tag in enumerate(tags[: len(weights)])}
    for tag in tags[len(weights) :]:
        similar_tag = _SIMILAR_TAGS.get(tag.action, Tag(Action.REPLACE, tag.value))
        if (column := columns.get(similar_tag)) is not None:
            weights.append(0.8 * weights[column])
            biases.append(biases[column] - 1)
        else:
            ids = [tokenizer.split_token(word, word[0].isalnum())[0] for word in tag.value.split()]
            weights.append(0.4 * (embeddings[ids].mean(0) - mean_embedding))
            biases.append(rare_bias)
    state |= {"token_tags.weight": torch.stack(weights), "token_tags.bias": torch.stack(biases)}
    return Network.from_weights(replace(network.config, token_tag_count=len(tags)), state)


def _generate_pairs(
    config: FluentConfig, lexicon: Lexicon, rng: random.Random
) -> list[SentencePair]:
    """Return enough shuffled pairs for `config.steps`: confusable words, then random sentences."""
    token_count = _SAMPLED_WORDS_PER_STEP * config.steps
    excluded_hashes = read_excluded_hashes(config.exclude)
    sentences = sample_included_sentences(config.text, token_count, excluded_hashes, rng)
    if not sentences:
        raise InputError("--text has no complete sentence that is not excluded")
    rng.shuffle(sentences)
    errors = build_fluent_errors(lexicon, read_misspellings(config.misspellings, lexicon))
    quota_factor = _CONFUSION_QUOTA_PER_STEP * config.steps
    pairs = [
        SentencePair(errors.corrupt_sentence(source, rng, rate=0.7), target)
        for source, target in generate_confusion_pairs(
            sentences, lexicon, rng, quota_factor=quota_factor
        )
    ]
    remaining_tokens = config.steps * _FLUENT_ROWS * ROW_LENGTH - sum(
        len(pair.source) for pair in pairs
    )
    while sentences and remaining_tokens > 0:
        target = add_contractions(sentences.pop(), rng)
        source = errors.corrupt_sentence(target, rng, rate=1.5)
        if source != target or rng.random() < 0.5:
            pairs.append(SentencePair(source, target))
            remaining_tokens -= len(source)
    rng.shuffle(pairs)
    return pairs


def _build_learner_block(
    pairs: Sequence[SentencePair],
    builder: ExampleBuilder,
    teacher: StoredTeacher,
    rng: random.Random,
) -> Batch:
    """Return rows of random `pairs` and the teacher's labels, for each of `_STEPS_PER_BLOCK`."""
    shape = _STEPS_PER_BLOCK, _LEARNER_ROWS
    sample, token_count = [], 0
    while token_count < math.prod(shape) * ROW_LENGTH:
        sample.append(rng.choice(pairs))
        token_count += len(sample[-1].source) + 2
    examples = builder.build_examples(sample, rng, mask_rate=_LEARNER_MASK_RATE)
    rows, token_indices = pack_examples(examples)
    labels = teacher.label_rows([example.sentence for example in examples], rows, token_indices)
    indices = torch.arange(math.prod(shape)).view(shape) % len(rows)
    return torch.from_numpy(rows)[indices], labels[indices]


def _compute_mixed_loss(
    network: Network, fluent_rows: Tensor, learner_rows: Tensor, soft_labels: Tensor
) -> Tensor:
    learner_loss = compute_loss(network, learner_rows, soft_labels, teacher_weight=_TEACHER_WEIGHT)
    return (compute_loss(network, fluent_rows) + learner_loss) / 2
