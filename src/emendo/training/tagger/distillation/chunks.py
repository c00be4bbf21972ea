"""The worker processes of a distillation run: they split, corrupt and pack chunks of text."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from emendo.models.directory import LEXICON_FILE
from emendo.models.tagger.subwords import TOKENIZER_FILE, SubwordTokenizer
from emendo.models.tagger.tags import Action, Tag
from emendo.runtime.atomic import replace_atomically
from emendo.text.sentences import split_paragraph
from emendo.text.tokens import Sentence, get_words, is_word
from emendo.training.exclusion import is_excluded
from emendo.training.pairs import SentencePair, partly_correct_pair, restore_uncorrected_tokens
from emendo.training.synthetic.generator import ErrorGenerator, Profile
from emendo.training.synthetic.reverse_tags import apply_reverse_tags
from emendo.training.tagger.cached_lexicon import CachedLexicon
from emendo.training.tagger.labels import TagSet
from emendo.training.tagger.rows import ExampleBuilder, Rows, pack_examples

INPUTS_FILE = "inputs.json"
_MAX_SENTENCE_TOKENS = 90
_MAX_SHORT_SENTENCE_TOKENS = 18
# Two sentences as one target let the generators make comma splices.
_JOIN_PROBABILITY = 0.04
_MASK_RATE = 0.2

type CorpusView = Literal["all", "errors", "partial", "reverse"]


@dataclass(frozen=True, kw_only=True)
class RunInputs:
    """What every worker needs. Tags and sentences are text, so that this is stored as JSON."""

    tags: dict[str, list[list[tuple[str, str]]]]
    corpora: dict[str, list[tuple[str, str]]]
    excluded_hashes: list[int]
    misspellings: dict[str, list[str]]

    @classmethod
    def read(cls, work_directory: Path) -> Self:
        return cls(**json.loads((work_directory / INPUTS_FILE).read_bytes()))

    def encode_json(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    def get_tag_set(self, direction: Literal["forward", "reverse"]) -> TagSet:
        groups = self.tags[direction]
        return TagSet(*([Tag(Action(action), value) for action, value in tags] for tags in groups))

    def get_pairs(self, corpus: str) -> list[SentencePair]:
        return [
            SentencePair(*(tuple(text.split(" ")) for text in pair))
            for pair in self.corpora[corpus]
        ]


class _WorkerState:
    def __init__(self, work_directory: Path) -> None:
        self.inputs = RunInputs.read(work_directory)
        self.lexicon = CachedLexicon(work_directory / LEXICON_FILE)
        self.subwords = SubwordTokenizer(work_directory / TOKENIZER_FILE, self.lexicon)
        self.excluded_hashes = frozenset(self.inputs.excluded_hashes)
        self.reverse_tags = self.inputs.get_tag_set("reverse")
        self.builder = ExampleBuilder(
            self.lexicon, self.subwords, self.inputs.get_tag_set("forward")
        )

    @cached_property
    def generator(self) -> ErrorGenerator:
        pairs = self.inputs.get_pairs("train")
        return ErrorGenerator(pairs, self.lexicon, self.inputs.misspellings)


_get_state = cache(_WorkerState)


def pack_corpus(work_directory: Path, corpus: str, view: CorpusView) -> Rows:
    """Return an annotated corpus: whole, its sentences with errors, those partly corrected, or
    reversed."""
    state, rng = _get_state(work_directory), random.Random(f"{corpus} {view}")
    pairs, builder = state.inputs.get_pairs(corpus), state.builder
    if view == "reverse":
        builder = ExampleBuilder(state.lexicon, state.subwords, state.reverse_tags)
        pairs = [SentencePair(*restore_uncorrected_tokens(pair)[::-1]) for pair in pairs]
    elif view != "all":
        pairs = [pair for pair in pairs if pair.source != pair.target]
    if view == "partial":
        pairs = [partly_correct_pair(pair, rng) for pair in pairs]
    rng.shuffle(pairs)
    mask_rate = _MASK_RATE / 2 if view in ("errors", "partial") else 0.0
    return pack_examples(builder.build_examples(pairs, rng, mask_rate=mask_rate))[0]


def split_chunk(work_directory: Path, name: str, paragraphs: Sequence[str]) -> Path:
    """Write the chunk's sentences, and return the path of their rows. Dev and test sentences
    are left out."""
    state, rng = _get_state(work_directory), random.Random(name)
    sentences: list[Sentence] = []
    for paragraph in paragraphs:
        can_join = False
        for sentence in map(get_words, split_paragraph(paragraph)):
            is_prose = 2 <= len(sentence) <= 2 * sum(map(is_word, sentence))
            if not is_prose or is_excluded(sentence, state.excluded_hashes):
                can_join = False
            elif can_join and rng.random() < _JOIN_PROBABILITY:
                sentences[-1], can_join = sentences[-1] + sentence, False
            else:
                sentences.append(sentence)
                can_join = len(sentence) < _MAX_SENTENCE_TOKENS // 3
    rng.shuffle(sentences)
    pairs = (SentencePair(sentence, sentence) for sentence in sentences)
    examples = state.builder.build_examples(pairs, rng)
    rows, token_indices = pack_examples(examples)
    text = "\n".join(" ".join(example.sentence) for example in examples)
    (work_directory / f"{name}.txt").write_text(text, encoding="utf-8")
    save_array(work_directory / f"{name}.indices.npy", token_indices)
    return save_array(work_directory / f"{name}.npy", rows)


def corrupt_chunk(output_path: Path, name: str, profile: Profile) -> Path:
    """Write a chunk's rows with synthetic errors. The reverse tags lie beside `output_path`."""
    work_directory = output_path.parent
    state, rng = _get_state(work_directory), random.Random(output_path.name)
    tag_ids = np.load(output_path.with_suffix(".tags.npy"))
    tag_ids = tag_ids[np.load(work_directory / f"{name}.indices.npy")]

    def apply_tags(sentence: Sentence, start: int) -> Sentence:
        token_tags, gap_tags = state.reverse_tags
        tags = [
            (
                token_tags[token_id] if token_id >= 0 else None,
                gap_tags[gap_id] if gap_id >= 0 else None,
            )
            for token_id, gap_id in tag_ids[start : start + len(sentence) + 1].tolist()
        ]
        return apply_reverse_tags(sentence, tags, state.lexicon, rng)

    pairs, start = [], 0
    for sentence in _read_sentences(work_directory / f"{name}.npy"):
        if _suits_profile(sentence, profile):
            apply_sentence_tags = partial(apply_tags, sentence, start)
            pairs.append(state.generator.generate_pair(sentence, profile, rng, apply_sentence_tags))
        start += len(sentence) + 1
    examples = state.builder.build_examples(pairs, rng, mask_rate=_MASK_RATE)
    return save_array(output_path, pack_examples(examples)[0])


def has_complete_sentence(chunk_path: Path) -> bool:
    """Return whether the chunk has a sentence that can take a learner's errors."""
    return any(
        _suits_profile(sentence, Profile.LEARNER) for sentence in _read_sentences(chunk_path)
    )


def _read_sentences(chunk_path: Path) -> list[Sentence]:
    lines = chunk_path.with_suffix(".txt").read_text(encoding="utf-8").split("\n")
    return [tuple(line.split(" ")) for line in lines if line]


def _suits_profile(sentence: Sentence, profile: Profile) -> bool:
    """Fragments are used only as native text. Short sentences give a single error most weight."""
    is_complete = len(sentence) > 3 and sentence[-1] in '.?!"' and not sentence[0][0].islower()
    if profile is Profile.FLUENT:
        return is_complete and len(sentence) <= _MAX_SHORT_SENTENCE_TOKENS
    return is_complete or profile is not Profile.LEARNER


def save_array(path: Path, array: NDArray[np.generic]) -> Path:
    """Write `array` so that `path` exists only once it is whole, and return `path`."""
    with replace_atomically(path) as temporary_path:
        np.save(temporary_path, array)
    return path
