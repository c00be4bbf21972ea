"""Word alignment for SMT, by the Thot library's fast_align."""

from collections.abc import Sequence

from emendo.runtime.errors import MissingExtraError
from emendo.training.pairs import SentencePair

type Links = list[tuple[int, int]]
_ITERATIONS = 3
_MAX_TRAINING_PAIRS = 60_000


def align_words(pairs: Sequence[SentencePair]) -> list[Links]:
    """Return each pair's source-to-target links, symmetrized with grow-diag-final-and."""
    try:
        from thot.alignment import FastAlignModel, SymmetrizationHeuristic, SymmetrizedAligner
    except ImportError as error:
        raise MissingExtraError("Word alignment", "smt") from error
    changed = [
        SentencePair(*map(_lowercase_words, pair)) for pair in pairs if pair.source != pair.target
    ]
    # Most words align to themselves. The library takes no prior, so add identity pairs.
    words = sorted({word for pair in changed for side in pair for word in side})
    examples = changed[:_MAX_TRAINING_PAIRS] + [SentencePair((word,), (word,)) for word in words]
    models = FastAlignModel(), FastAlignModel()
    for model, direction in zip(models, (1, -1), strict=True):
        for pair in examples:
            given, generated = pair[::direction]
            model.add_sentence_pair(given, generated)
        model.start_training()
        for _ in range(_ITERATIONS):
            model.train()
        model.end_training()
    aligner = SymmetrizedAligner(*models)
    aligner.heuristic = SymmetrizationHeuristic.GROW_DIAG_FINAL_AND
    links = []
    for source, target in pairs:
        if source == target:
            links.append([(index, index) for index in range(len(source))])
        else:
            matrix = aligner.get_best_alignment(_lowercase_words(source), _lowercase_words(target))[
                1
            ].to_numpy()
            links.append(list(zip(*(axis.tolist() for axis in matrix.nonzero()), strict=True)))
    return links


def _lowercase_words(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(word.lower() for word in words)
