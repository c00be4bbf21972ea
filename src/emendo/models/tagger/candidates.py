"""In-context scoring of the lexicon's candidate replacements for a token.

A log-linear model combines each candidate's masked-LM score with its similarity to the token.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler

from emendo.lexicon.lexicon import Lexicon
from emendo.lexicon.morphology import find_derivations
from emendo.lexicon.phonetics import compute_phonetic_key
from emendo.lexicon.spelling import Speller, find_dictionary_corrections
from emendo.models.tagger.encoder import Encoder
from emendo.models.tagger.tags import Action
from emendo.runtime.onnx_session import FloatArray
from emendo.text.casing import capitalize, match_case
from emendo.text.tokens import Sentence

CANDIDATE_FEATURES = (
    "context", "frequency", "distance", "distance_undoubled", "distance_consonants",
    "distance_sound", "similarity", "same_first", "same_last", "shorter", "meant_form", "subwords",
    "split", "capital", "none", "none_length",
)  # fmt: skip
# Below this probability for the best candidate, the context is scored again with the token masked.
_MIN_UNMASKED_PROBABILITY = 0.8
# The ratio of the fitted context weights, with and without a mask.
_MASKED_CONTEXT_FACTOR = 1.3
_DOUBLED = re.compile(r"(.)\1")
_VOWELS = re.compile(r"[aeiouy]+")


class CandidateScorer:
    """If the encoder `predicts_corrections`, most misspelled tokens need no masked run."""

    def __init__(self, lexicon: Lexicon, encoder: Encoder, *, predicts_corrections: bool) -> None:
        self._predicts_corrections = predicts_corrections
        self._lexicon = lexicon
        self._encoder = encoder
        self._speller = Speller(lexicon)

    def score_candidates(
        self,
        sentence: Sentence,
        index: int,
        state: FloatArray,
        action: Action,
        weights: Mapping[str, float],
    ) -> dict[Sentence, float]:
        """Return each replacement's probability. The remainder is that none is correct."""
        candidates, features = self.build_candidates(sentence, index, state, action)
        probabilities = _compute_probabilities(features, weights)
        if self._predicts_corrections and probabilities.max() < _MIN_UNMASKED_PROBABILITY:
            masked_state = self._encoder.encode_masked_token(sentence, index)
            context_scores = self._compute_context_scores(masked_state, candidates)
            features[:-1, 0] = _MASKED_CONTEXT_FACTOR * context_scores
            probabilities = _compute_probabilities(features, weights)
        return dict(zip(candidates, probabilities.tolist(), strict=False))

    def build_candidates(
        self, sentence: Sentence, index: int, state: FloatArray, action: Action
    ) -> tuple[list[Sentence], FloatArray]:
        """Return the candidates and their feature rows, with a last row for "none of these"."""
        word = sentence[index]
        if action is Action.SPELL:
            candidate_texts = self._speller.find_candidates(word)
        else:
            candidate_texts = find_derivations(self._lexicon, word)
        texts = [
            match_case(candidate_text, reference=word) if index else capitalize(candidate_text)
            for candidate_text in candidate_texts
        ]
        candidates = [tuple(text.split()) for text in texts]
        features = np.zeros((len(candidates) + 1, len(CANDIDATE_FEATURES)), np.float32)
        features[-1, -2:] = 1, len(word) / 8
        if candidates:
            if not self._predicts_corrections:
                state = self._encoder.encode_masked_token(sentence, index)
            features[:-1, 0] = self._compute_context_scores(state, candidates)
            intended_forms = find_dictionary_corrections(self._lexicon, word.lower())
            for row, (candidate_text, candidate) in enumerate(
                zip(candidate_texts, candidates, strict=True)
            ):
                is_intended = candidate_text in intended_forms
                # In "more important" for "importanter", only the last word can be similar.
                compared = candidate_text.split()[-1] if is_intended else candidate_text
                features[row, 1:-2] = (
                    min(map(self._lexicon.get_zipf, candidate_text.split())) - 4,
                    *_compute_similarity_features(word.lower(), compared.lower()),
                    is_intended,
                    len(self._encoder.tokenizer.split_token(candidate[0], True)) > 1,
                    " " in compared,
                    candidate_text[0].isupper() and word[0].islower(),
                )
        return candidates, features

    def _compute_context_scores(
        self, state: FloatArray, candidates: Sequence[Sentence]
    ) -> FloatArray:
        """Return the scaled logit of each candidate's first subword, relative to the highest."""
        tokenizer = self._encoder.tokenizer
        subword_ids = [tokenizer.split_token(candidate[0], True)[0] for candidate in candidates]
        logits = self._encoder.compute_word_logits(state, subword_ids)
        scores: FloatArray = (logits - logits.max()) / 3
        return scores


def _compute_probabilities(features: FloatArray, weights: Mapping[str, float]) -> FloatArray:
    scores = features @ np.array([weights[name] for name in CANDIDATE_FEATURES])
    odds: FloatArray = np.exp(scores - scores.max())
    return odds / float(odds.sum())


def _compute_similarity_features(word: str, other: str) -> tuple[float, ...]:
    return (
        OSA.distance(word, other),
        OSA.distance(_DOUBLED.sub(r"\1", word), _DOUBLED.sub(r"\1", other)),
        OSA.distance(_VOWELS.sub("a", word), _VOWELS.sub("a", other)),
        OSA.distance(compute_phonetic_key(word), compute_phonetic_key(other)),
        5 * JaroWinkler.similarity(word, other) - 4,
        word[0] == other[0],
        word[-1] == other[-1],
        len(other) < len(word),
    )
