"""Inference with the LSTM detector of Yannakoudakis et al. 2017."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from emendo.models.directory import read_json
from emendo.runtime.onnx_session import FloatArray, OnnxSession
from emendo.text.tokens import Sentence

MAX_SPELLING_CHARACTERS = 24
_DIGIT = re.compile(r"\d")


class Vocabulary:
    """Id 0 is for every unknown word or character. Words are looked up in lower case."""

    def __init__(self, words: Sequence[str], characters: Sequence[str]) -> None:
        self.words = list(words)
        self.characters = list(characters)
        self._word_ids = {word: index for index, word in enumerate(words, 1)}
        self._character_ids = {character: index for index, character in enumerate(characters, 1)}

    def get_word_id(self, token: str) -> int:
        return self._word_ids.get(normalize_digits(token).lower(), 0)

    def get_character_ids(self, token: str) -> list[int]:
        return [
            self._character_ids.get(character, 0)
            for character in normalize_digits(token)[:MAX_SPELLING_CHARACTERS]
        ]


def normalize_digits(token: str) -> str:
    return _DIGIT.sub("0", token)


class LstmDetector:
    def __init__(self, directory: Path) -> None:
        self._vocabulary = Vocabulary(**read_json(directory / "vocabulary.json"))
        self._token_session = OnnxSession(directory / "token.onnx")
        self._sentence_session = OnnxSession(directory / "sentence.onnx")
        self._embed_token = lru_cache(maxsize=1 << 15)(self._compute_token_embedding)

    def detect_errors(self, sentences: Sequence[Sentence]) -> list[list[float]]:
        return [
            self._sentence_session(
                x=np.concatenate([self._embed_token(token) for token in sentence])
            )[0].tolist()
            if sentence
            else []
            for sentence in sentences
        ]

    def _compute_token_embedding(self, token: str) -> FloatArray:
        word = np.array([self._vocabulary.get_word_id(token)], np.int64)
        return self._token_session(
            word=word, spelling=np.array(self._vocabulary.get_character_ids(token), np.int64)
        )[0]
