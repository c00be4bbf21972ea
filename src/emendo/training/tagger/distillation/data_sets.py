"""The training data of a distillation run, as files of rows in its work directory."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor, Future
from enum import StrEnum
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from emendo.documents.text_files import read_lines
from emendo.runtime.progress import ProgressCallback
from emendo.text.spacing import join_words
from emendo.training.pairs import SentencePair, restore_uncorrected_tokens
from emendo.training.synthetic.generator import LEARNER_RATES, Profile
from emendo.training.tagger.distillation.chunks import corrupt_chunk, save_array, split_chunk
from emendo.training.tagger.losses import get_output_masks
from emendo.training.tagger.network import Network
from emendo.training.tagger.rows import NO_TARGET, Field


class Source(StrEnum):
    EDITED = "edited"
    TARGET = "target"  # The corrected side of the annotated corpora.
    LEARNER = "learner"
    UNEDITED = "unedited"  # Native writers' text, with its errors.


type DataSets = dict[tuple[Source, Profile | None], list[Future[Path]]]
"""Files of rows, by their text and their synthetic errors. None stands for no synthetic errors."""

# How many differently corrupted copies of each text there are. The teacher uses the edited text.
_COPY_COUNTS = {
    (Source.EDITED, Profile.LEARNER): 1,
    (Source.EDITED, Profile.NATIVE): 1,
    (Source.EDITED, Profile.FLUENT): 2,
    (Source.TARGET, Profile.LEARNER): 7,
    (Source.TARGET, Profile.NATIVE): 2,
    (Source.LEARNER, Profile.LEARNER): 1,
    (Source.LEARNER, Profile.LIGHT): 3,
    (Source.UNEDITED, Profile.LEARNER): 1,
    (Source.UNEDITED, Profile.LIGHT): 1,
}
_CHUNK_WORDS = 200_000
# The reverse tagger's mean error probability per token and per gap, at a rate of 1.
_MEAN_ERROR_PROBABILITIES = (0.07, 0.018)
_MAX_ERROR_PROBABILITY = 0.6
# An exponent under 1 spreads errors to positions that the small corpus makes look safe.
_ERROR_EXPONENT = 0.85
_GPU_BATCH_ROWS, _CPU_BATCH_ROWS = 768, 8


def start_splitting(
    executor: Executor,
    work_directory: Path,
    paths: Mapping[Source, Sequence[Path]],
    pairs: Sequence[SentencePair],
    max_words: int | None,
) -> DataSets:
    """Split each source into chunks, each of which is a random sample of its paragraphs."""
    data_sets: DataSets = {}
    for source in Source:
        if source is Source.TARGET:
            paragraphs = [join_words(restore_uncorrected_tokens(pair).target) for pair in pairs]
        else:
            paragraphs = [line for path in paths[source] for line in read_lines(path)]
        random.Random(source).shuffle(paragraphs)
        word_counts = np.cumsum([paragraph.count(" ") + 1 for paragraph in paragraphs])
        paragraphs = paragraphs[: word_counts.searchsorted(max_words or np.inf) + 1]
        chunk_count = int(-(-word_counts[len(paragraphs) - 1] // _CHUNK_WORDS)) if paragraphs else 0
        data_sets[source, None] = [
            _find_result(work_directory / f"{source}-{index}.npy")
            or executor.submit(
                split_chunk, work_directory, f"{source}-{index}", paragraphs[index::chunk_count]
            )
            for index in range(chunk_count)
        ]
    return data_sets


def start_corrupting(
    executor: Executor, reverse_tagger: Network, chunks: DataSets, progress: ProgressCallback
) -> DataSets:
    """Sample reverse tags for every chunk, and queue its corrupted copies."""
    data_sets: DataSets = defaultdict(list)
    deferred = []
    for (source, _), futures in chunks.items():
        for index, future in enumerate(futures):
            chunk_path = future.result()
            copies = {
                chunk_path.with_stem(f"{chunk_path.stem}-{profile}-{copy}"): profile
                for profile in Profile
                for copy in range(_COPY_COUNTS.get((source, profile), 0))
            }
            missing = {path: profile for path, profile in copies.items() if not path.exists()}
            if missing:
                _sample_reverse_tags(reverse_tagger, chunk_path, missing)
            for path, profile in copies.items():
                # The teacher starts on a little native text, and the rest can wait for it.
                is_urgent = profile is Profile.LEARNER or index % 4 == 0
                if source is Source.EDITED and is_urgent:
                    data_sets[source, profile].append(
                        _submit_chunk(executor, path, chunk_path, profile)
                    )
                else:
                    deferred.append((source, path, chunk_path, profile))
            progress(f"Sampling errors in {source} text", index + 1, len(futures))
    for source, path, chunk_path, profile in deferred:
        data_sets[source, profile].append(_submit_chunk(executor, path, chunk_path, profile))
    return dict(data_sets)


def load_rows(futures: Iterable[Future[Path]], device: torch.device) -> Tensor:
    return torch.cat([torch.from_numpy(np.load(future.result())).to(device) for future in futures])


def _submit_chunk(
    executor: Executor, path: Path, chunk_path: Path, profile: Profile
) -> Future[Path]:
    return _find_result(path) or executor.submit(corrupt_chunk, path, chunk_path.stem, profile)


def _find_result(path: Path) -> Future[Path] | None:
    """Return a finished future if an earlier run has written `path`."""
    future: Future[Path] = Future()
    future.set_result(path)
    return future if path.exists() else None


@torch.no_grad()
def _sample_reverse_tags(
    network: Network, chunk_path: Path, copies: Mapping[Path, Profile]
) -> None:
    """Write a token tag id and a gap tag id, or NO_TARGET, for each subword of each copy."""
    device = network.words.weight.device
    rows = torch.from_numpy(np.load(chunk_path)).to(device)
    samples = {path: [torch.empty(0, 2, dtype=torch.short, device=device)] for path in copies}
    batch_size = _GPU_BATCH_ROWS if rows.is_cuda else _CPU_BATCH_ROWS
    for batch in torch.split(rows.long(), batch_size) if len(rows) else ():
        flat, output = batch.flatten(0, 1), network(batch)
        masks = get_output_masks(flat)[:, :2]
        probabilities = output.logits[:, :2].sigmoid().pow(_ERROR_EXPONENT) * masks
        expected_counts = torch.tensor(_MEAN_ERROR_PROBABILITIES, device=device) * masks[:, 0].sum()
        probabilities *= expected_counts / probabilities.sum(0)
        sentence_ids = (flat[:, Field.POSITION] == 0).cumsum(0) - 1
        for path, profile in copies.items():
            rate_choices = torch.tensor(LEARNER_RATES[profile], device=device)
            rates = rate_choices[torch.randint_like(sentence_ids, len(rate_choices))][sentence_ids]
            scaled = (probabilities * rates[:, None]).clamp(max=_MAX_ERROR_PROBABILITY)
            is_error = torch.rand_like(scaled) < scaled
            tag_ids = torch.full_like(scaled, NO_TARGET, dtype=torch.short)
            for column, predict in enumerate(
                (network.predict_token_tags, network.predict_gap_tags)
            ):
                indices = is_error[:, column].nonzero()[:, 0]
                log_probabilities = predict(output, indices)
                gumbel_noise = -torch.empty_like(log_probabilities).exponential_().log()
                tag_ids[indices, column] = (log_probabilities + gumbel_noise).argmax(1).short()
            samples[path].append(tag_ids)
    for path, tag_batches in samples.items():
        save_array(path.with_suffix(".tags.npy"), torch.cat(tag_batches).cpu().numpy())
