"""The inputs of a distillation run, as they are stored in its work directory."""

import shutil
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from emendo.models.directory import LEXICON_FILE
from emendo.models.tagger.subwords import TOKENIZER_FILE
from emendo.models.tokenizer import read_tokenizer
from emendo.runtime.atomic import write_file
from emendo.runtime.errors import InputError
from emendo.training.checkpoints import compute_digest
from emendo.training.exclusion import hash_sentence, read_excluded_hashes
from emendo.training.pairs import (
    SentencePair,
    get_corpus_paths,
    read_all_sentences,
    read_corpora,
    read_pairs,
    restore_uncorrected_tokens,
)
from emendo.training.synthetic.confusable import list_required_pairs
from emendo.training.synthetic.fluent import read_misspellings
from emendo.training.tagger.cached_lexicon import CachedLexicon
from emendo.training.tagger.distillation.chunks import (
    INPUTS_FILE,
    RunInputs,
)
from emendo.training.tagger.distillation.config import DistillationConfig
from emendo.training.tagger.labels import Labeller
from emendo.training.tagger.pretrained import PRETRAINED_FILES, find_pretrained

_DIGEST_FILE = "inputs.digest"


def prepare_work_directory(
    config: DistillationConfig, lexicon_path: Path, work_directory: Path
) -> None:
    """Write the run's inputs, or verify that an existing directory was made from the same ones."""
    expected_digest = _compute_input_digest(config, lexicon_path).encode()
    digest_path = work_directory / _DIGEST_FILE
    if not (work_directory / INPUTS_FILE).exists():
        work_directory.mkdir(parents=True, exist_ok=True)
        write_file(digest_path, expected_digest)
        _write_run_inputs(config, lexicon_path, work_directory)
    elif not digest_path.exists() or digest_path.read_bytes() != expected_digest:
        raise InputError(
            f"{work_directory}: its checkpoints were made from other inputs or settings:"
            " delete it, or choose another directory"
        )


def _compute_input_digest(config: DistillationConfig, lexicon_path: Path) -> str:
    """Return a digest of the input files' contents, and of every setting except `workers`."""
    items: list[object] = [lexicon_path]
    for field in fields(config):
        value = getattr(config, field.name)
        items.append(field.name)
        match field.name:
            case "train" | "tune" | "dev" | "exclude":
                items += (path for corpus in value for path in get_corpus_paths(corpus))
            case "teacher_encoder" | "student_encoder":
                directory = find_pretrained(value)
                items += (directory / name for name in PRETRAINED_FILES)
            case name if name != "workers":
                items += value if isinstance(value, Sequence) else [value]
    return compute_digest(items)


def _write_run_inputs(config: DistillationConfig, lexicon_path: Path, work_directory: Path) -> None:
    """Read the corpora and choose the tags. Nothing after this step reads a corpus file."""
    shutil.copyfile(lexicon_path, work_directory / LEXICON_FILE)
    tokenizer_path = find_pretrained(config.student_encoder) / TOKENIZER_FILE
    teacher_tokenizer = read_tokenizer(find_pretrained(config.teacher_encoder) / TOKENIZER_FILE)
    if teacher_tokenizer.get_vocab() != read_tokenizer(tokenizer_path).get_vocab():
        raise InputError(
            f"{config.teacher_encoder} and {config.student_encoder} must have the same vocabulary"
        )
    shutil.copyfile(tokenizer_path, work_directory / TOKENIZER_FILE)
    lexicon, pairs = CachedLexicon(lexicon_path), read_corpora(config.train)
    if all(pair.source == pair.target for pair in pairs):
        raise InputError(f"{', '.join(config.train)}: no sentence has a correction")
    dev = {f"dev {get_corpus_paths(corpus)[0].name}": read_pairs(corpus) for corpus in config.dev}
    if config.edited:
        dev["dev edited"] = [
            SentencePair(sentence, sentence) for sentence in read_all_sentences(config.edited)
        ]
    excluded_hashes = read_excluded_hashes(config.exclude) | {
        hash_sentence(sentence) for corpus in dev.values() for pair in corpus for sentence in pair
    }
    corpora = {"train": pairs, "tune": read_corpora(config.tune) or pairs, **dev}
    labeller = Labeller(lexicon)
    tag_sets = {
        "forward": labeller.build_tag_set(pairs, list_required_pairs(lexicon)),
        "reverse": labeller.build_tag_set(
            SentencePair(*restore_uncorrected_tokens(pair)[::-1]) for pair in pairs
        ),
    }
    inputs = RunInputs(
        tags={
            direction: [[(tag.action, tag.value) for tag in tags] for tags in tag_set]
            for direction, tag_set in tag_sets.items()
        },
        corpora={
            name: [(" ".join(source), " ".join(target)) for source, target in corpus]
            for name, corpus in corpora.items()
        },
        excluded_hashes=sorted(excluded_hashes),
        misspellings=read_misspellings(config.misspellings, lexicon),
    )
    write_file(work_directory / INPUTS_FILE, inputs.encode_json())
