"""Classification of edits in the ERRANT and NUCLE schemes."""

from collections.abc import Callable
from typing import NamedTuple

from emendo.edits.edit import Edit
from emendo.error_types.description import describe_edit
from emendo.error_types.errant import classify_errant_type
from emendo.error_types.nucle import classify_nucle_type
from emendo.lexicon.lexicon import Lexicon
from emendo.models.directory import BUNDLED_DIRECTORY, LEXICON_FILE
from emendo.text.tokens import Sentence

SCHEMES = ("errant", "nucle")
ErrorTypeFunction = Callable[[Sentence, Edit], str]


class ErrorType(NamedTuple):
    errant: str
    nucle: str


class ErrorTypeClassifier:
    """Classifies an edit by word forms and word classes, in any corpus's tokenisation."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or Lexicon(BUNDLED_DIRECTORY / LEXICON_FILE)

    def __call__(self, sentence: Sentence, edit: Edit) -> ErrorType:
        description = describe_edit(sentence, edit, self.lexicon)
        errant = classify_errant_type(description, self.lexicon)
        return ErrorType(
            errant, "Um" if errant == "UNK" else classify_nucle_type(description, errant)
        )

    def bind_scheme(self, scheme: str) -> ErrorTypeFunction:
        column = SCHEMES.index(scheme)
        return lambda sentence, edit: self(sentence, edit)[column]
