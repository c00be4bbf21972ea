"""Training the SMT system (Felice et al. 2014, section 2.2), and tuning its weights."""

import random
from collections.abc import Sequence
from pathlib import Path

from emendo.lexicon.lexicon import Lexicon
from emendo.models.directory import read_json, write_json
from emendo.models.language_model import ARPA_FILE
from emendo.pipeline.proposers.smt.system import EQUAL_WEIGHTS, SETTINGS_FILE, SmtSystem
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.training.lm.ngrams import estimate_kneser_ney, write_arpa
from emendo.training.pairs import SentencePair, restore_uncorrected_tokens, sample_sentences
from emendo.training.smt.phrases import PhraseCounts
from emendo.training.smt.word_alignment import align_words
from emendo.training.synthetic.phrase_errors import generate_synthetic_pairs
from emendo.training.tuning.dev_set import DevSet
from emendo.training.tuning.weights import HypothesisPool

DEFAULT_ARTIFICIAL_WORDS = 3_000_000
_LM_ORDER = 4
_LM_WORD_COUNT = 22_000_000
_MAX_SENTENCE_TOKENS = 100
_DISTORTION_LIMIT = 6
_TUNING_ROUNDS = 6
_TUNING_HYPOTHESES = 25


def train_smt(
    pairs: Sequence[SentencePair],
    text: Sequence[Path],
    lexicon: Lexicon,
    smt_directory: Path,
    *,
    artificial_words: int = DEFAULT_ARTIFICIAL_WORDS,
    reordering: bool = False,
    progress: ProgressCallback = ignore_progress,
) -> None:
    """Write an SMT system. `text` is used for the language model and for synthetic errors."""
    annotated = [
        restore_uncorrected_tokens(pair)
        for pair in pairs
        if max(map(len, pair)) <= _MAX_SENTENCE_TOKENS
    ]
    smt_directory.mkdir(parents=True, exist_ok=True)
    progress("SMT: language model")
    clean = sample_sentences(text, _LM_WORD_COUNT, random.Random(1))
    targets = [pair.target for pair in annotated]
    write_arpa(
        estimate_kneser_ney(targets + clean, _LM_ORDER, prune=len(clean) > len(targets)),
        smt_directory / ARPA_FILE,
    )
    progress("SMT: artificial errors")
    corpus = annotated + generate_synthetic_pairs(pairs, text, artificial_words, lexicon)
    progress("SMT: word alignment")
    alignments = align_words(corpus)
    progress("SMT: phrases")
    counts = PhraseCounts(reordering=reordering)
    counts.add_corpus(corpus, alignments, boosted_count=len(annotated))
    counts.write_tables(smt_directory)
    write_json(
        smt_directory / SETTINGS_FILE,
        {"distortion": _DISTORTION_LIMIT if reordering else 0, "weights": EQUAL_WEIGHTS},
    )


def tune_smt(
    smt_directory: Path, dev: DevSet, *, progress: ProgressCallback = ignore_progress
) -> float:
    """Tune the weights for F0.5 by minimum error rate training, and return the best score.

    Each round decodes the dev set, pools the n-best lists and refits. The weights with the best
    decoding score are written to `smt_directory`.
    """
    system = SmtSystem(smt_directory).copy_with_weights(EQUAL_WEIGHTS)
    pool = HypothesisPool(dev)
    results: list[tuple[float, dict[str, float]]] = []
    for round_number in range(1, _TUNING_ROUNDS + 1):
        note = f"best F0.5 {max(score for score, _ in results):.1f}" if results else ""
        best = []
        for index, sentence in enumerate(dev.sentences):
            hypotheses = system.propose_edits([sentence], _TUNING_HYPOTHESES)[0].hypotheses
            pool.add_hypotheses(
                index, hypotheses, [dict(hypothesis.features) for hypothesis in hypotheses]
            )
            best.append(hypotheses[0].edits)
            progress(f"SMT: tuning, round {round_number}", index + 1, len(dev.sentences), note)
        results.append((dev.evaluate_edits(best).score, system.weights))
        if round_number < _TUNING_ROUNDS:
            system = system.copy_with_weights(pool.fit_weights(system.weights, fixed_feature="lm"))
    score, weights = max(results, key=lambda result: result[0])
    write_json(
        smt_directory / SETTINGS_FILE,
        read_json(smt_directory / SETTINGS_FILE) | {"weights": weights},
    )
    return score
