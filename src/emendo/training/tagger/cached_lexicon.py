"""A lexicon with cached lookups, for training."""

from functools import cache
from pathlib import Path

from emendo.lexicon.lexicon import Lexicon
from emendo.models.directory import LEXICON_FILE, find_component


class CachedLexicon(Lexicon):
    """Trades memory for speed, as training looks up the same words millions of times."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        for name in ("inflect_word", "get_entry", "get_zipf", "is_unknown", "get_analyses"):
            setattr(self, name, cache(getattr(self, name)))


def open_training_lexicon(model_directory: Path, init: Path | None) -> CachedLexicon:
    """Return the lexicon of `model_directory`, or else that of `init`, or else the bundled one."""
    has_lexicon = (model_directory / LEXICON_FILE).exists()
    directory = model_directory if has_lexicon or not init else init
    return CachedLexicon(find_component(directory, LEXICON_FILE))
