import random

import pytest
from helpers import split_words

from emendo.models.ngram import NgramModel
from emendo.pipeline.proposers.smt.decoder import Decoder, SearchConfig
from emendo.pipeline.proposers.smt.system import EQUAL_WEIGHTS
from emendo.pipeline.proposers.smt.tables import REORDERING_FEATURES, MosesTable, TranslationOptions
from emendo.training.lm.ngrams import estimate_kneser_ney, write_arpa

VOCABULARY = split_words("a b c d")


def generate_phrase(rng, max_length):
    return tuple(rng.choices(VOCABULARY, k=rng.randint(1, max_length)))


def build_random_system(directory, rng):
    write_arpa(
        estimate_kneser_ney([generate_phrase(rng, 6) for _ in range(40)], 3), directory / "lm.arpa"
    )
    entries = sorted(
        {(" ".join(generate_phrase(rng, 2)), " ".join(generate_phrase(rng, 2))) for _ in range(12)}
    )
    tables = []
    for name, column_count in (("phrases", 4), ("reordering", 6)):
        scores = (
            " ".join(f"{rng.uniform(0.05, 1):.3f}" for _ in range(column_count)) for _ in entries
        )
        (directory / name).write_text(
            "".join(f"{source} ||| {target} ||| {next(scores)}\n" for source, target in entries)
        )
        tables.append(MosesTable(directory / name, column_count))
    weights = {name: rng.uniform(0.1, 1) for name in EQUAL_WEIGHTS}
    return TranslationOptions(*tables, weights), NgramModel(directory / "lm.arpa"), weights


def enumerate_derivations(sentence, options, uncovered, can_reorder):
    if not uncovered:
        yield []
    for start in sorted(uncovered) if can_reorder else sorted(uncovered)[:1]:
        for end in range(start + 1, len(sentence) + 1):
            if set(range(start, end)) <= uncovered:
                for option in options.get_options(sentence[start:end]):
                    for rest in enumerate_derivations(
                        sentence, options, uncovered - set(range(start, end)), can_reorder
                    ):
                        yield [(start, end, option), *rest]


def search_exhaustively(sentence, options, lm, weights, can_reorder):
    best = {}
    for derivation in enumerate_derivations(
        sentence, options, set(range(len(sentence))), can_reorder
    ):
        output = tuple(word for _, _, option in derivation for word in option.target)
        score = weights["lm"] * lm.compute_log_probabilities([output])[0] + sum(
            option.score for _, _, option in derivation
        )
        for previous, (start, end, option) in zip(
            [(None, 0, None), *derivation], derivation * can_reorder, strict=False
        ):
            orientation = 0 if start == previous[1] else 1 if end == previous[0] else 2
            score -= weights["distortion"] * abs(start - previous[1])
            score += weights[REORDERING_FEATURES[orientation]] * option.reordering[orientation]
            if previous[2]:
                score += (
                    weights[REORDERING_FEATURES[3 + orientation]]
                    * previous[2].reordering[3 + orientation]
                )
        best[output] = max(score, best.get(output, score))
    return sorted(best.items(), key=lambda item: -item[1])


@pytest.mark.parametrize("can_reorder", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_the_nbest_list_is_that_of_exhaustive_search(tmp_path, seed, can_reorder):
    rng = random.Random(seed)
    options, lm, weights = build_random_system(tmp_path, rng)
    sentence = tuple(rng.choices((*VOCABULARY, "unseen"), k=4 if can_reorder else 6))
    search = SearchConfig(beam_size=10_000, beam_threshold=1e9, distortion_limit=6 * can_reorder)
    hypotheses = Decoder(options, lm, weights, search).decode_sentence(sentence, 10)
    expected = search_exhaustively(sentence, options, lm, weights, can_reorder)
    assert [hypothesis.score for hypothesis in hypotheses] == pytest.approx(
        [score for _, score in expected[:10]]
    )
    assert [hypothesis.score for hypothesis in hypotheses] == pytest.approx(
        [dict(expected)[hypothesis.words] for hypothesis in hypotheses]
    )
    assert len({hypothesis.words for hypothesis in hypotheses}) == len(hypotheses)


@pytest.mark.parametrize("distortion", [0, 3])
@pytest.mark.parametrize("length", [0, 300])
def test_a_sentence_of_any_length_is_translated_whole(tmp_path, length, distortion):
    system = build_random_system(tmp_path, random.Random(0))
    sentence = tuple(f"w{n}" for n in range(length))
    assert (
        Decoder(*system, SearchConfig(distortion_limit=distortion))
        .decode_sentence(sentence, 3)[0]
        .words
        == sentence
    )
