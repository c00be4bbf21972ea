"""A sentence as the encoder's input."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from emendo.lexicon.lexicon import Lexicon
from emendo.models.tokenizer import encode_text, read_tokenizer
from emendo.text.spacing import compute_spaces_before
from emendo.text.tokens import PLACEHOLDER, Sentence

TOKENIZER_FILE = "tokenizer.json"
MAX_SUBWORDS_PER_TOKEN = 8
_MAX_TOKEN_CHARACTERS = 64


@dataclass(frozen=True, slots=True)
class EncodedSentence:
    """`subword_ids` has a boundary subword at each end, and each counts as a token.

    `unknown_flags` is 1 for each subword of a word that the lexicon lacks.
    """

    subword_ids: list[int]
    unknown_flags: list[int]
    first_subword_indices: list[int]

    @property
    def last_subword_indices(self) -> list[int]:
        return [start - 1 for start in self.first_subword_indices[1:]] + [len(self.subword_ids) - 1]


class SubwordTokenizer:
    """Splits tokens into subwords with natural spacing, as in the encoder's pretraining."""

    def __init__(self, path: Path, lexicon: Lexicon) -> None:
        self.path = path
        self._lexicon = lexicon
        self._tokenizer = read_tokenizer(path)
        self._begin_id, self._end_id = self._tokenizer.encode("").ids
        masks = map(self._tokenizer.token_to_id, ("<mask>", "[MASK]"))
        self.mask_id: int = next(mask for mask in masks if mask is not None)
        self._split_cached = lru_cache(maxsize=1 << 15)(self._split_uncached)

    def get_vocabulary_size(self) -> int:
        return self._tokenizer.get_vocab_size(with_added_tokens=False)

    def split_token(self, token: str, has_leading_space: bool) -> list[int]:
        return self._split_cached(token[:_MAX_TOKEN_CHARACTERS], has_leading_space)

    def _split_uncached(self, token: str, has_leading_space: bool) -> list[int]:
        if token == PLACEHOLDER:
            return [self.mask_id]
        ids = encode_text(self._tokenizer, " " * has_leading_space + token)
        return ids[:MAX_SUBWORDS_PER_TOKEN] or [self.mask_id]

    def encode_sentence(self, sentence: Sentence) -> EncodedSentence:
        ids, unknown_flags, starts = [self._begin_id], [0], [0]
        for token, has_leading_space in zip(sentence, compute_spaces_before(sentence), strict=True):
            token_ids = self.split_token(token, has_leading_space)
            starts.append(len(ids))
            ids += token_ids
            unknown_flags += [int(self._lexicon.is_unknown(token))] * len(token_ids)
        return EncodedSentence([*ids, self._end_id], [*unknown_flags, 0], [*starts, len(ids)])
