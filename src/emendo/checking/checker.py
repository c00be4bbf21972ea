"""The public API for checking and correcting text."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from emendo.checking.consistency import COMPOUND_RULE_ID, DIALECT_RULE_ID
from emendo.checking.passages import PassageAnalyzer
from emendo.checking.prose_checker import ProseChecker
from emendo.checking.sentence_checker import SentenceChecker
from emendo.checking.settings import Settings
from emendo.checking.suggestion import CheckResult, Suggestion, apply_suggestions
from emendo.checking.technical_terms import TECHNICAL_CONFIDENCE_MARGIN, restrict_auto_fix
from emendo.checking.tokenized import TokenizedFixer
from emendo.documents.document import require_writable_format
from emendo.documents.document_files import read_document, write_document
from emendo.documents.prose import Prose
from emendo.documents.syntaxes.registry import read_prose
from emendo.edits.hypothesis import Hypothesis, Stage
from emendo.models.directory import BUNDLED_DIRECTORY
from emendo.pipeline.builder import build_pipeline
from emendo.pipeline.filters.suppression import FilterConfig
from emendo.pipeline.model import Model, open_model
from emendo.runtime.batching import get_default_thread_count, map_batches
from emendo.runtime.errors import InputError
from emendo.text.tokens import normalize_typography

_NBEST_SIZE = 6
_MAX_RESTORED_CHECKERS = 16


class Checker:
    """Finds and corrects errors in English text. It is thread-safe and picklable.

    - `dialect`: ``en-US`` or ``en-GB``. By default the spellings of both are accepted.
    - `min_confidence`: the threshold for showing a suggestion. It can only raise that of `fix`.
    - `fix_confidence`: the threshold for `fix`, in place of the model's.
    - `pipeline`: a preset or an expression. `model`: a model directory.
    - `words`: words never to change. `disable`: error types never to suggest.
    - `latex_macros`: the LaTeX macros whose last argument is prose.
    - `threads`: the number of worker threads. The default is the core count, up to four.
    - `remember`: the capacity of the result cache, in characters of text. 0 disables it.
    """

    def __init__(
        self,
        *,
        dialect: str | None = None,
        min_confidence: float | None = None,
        fix_confidence: float | None = None,
        pipeline: str = "default",
        model: str | os.PathLike[str] | Model | None = None,
        words: Iterable[str] = (),
        disable: Iterable[str] = (),
        latex_macros: Iterable[str] = (),
        threads: int | None = None,
        remember: int = 0,
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads must be at least 1, got {threads}")
        listed_words = frozenset(
            map(normalize_typography, [words] if isinstance(words, str) else words)
        )
        disabled_types = (disable,) if isinstance(disable, str) else tuple(disable)
        self.settings = Settings(
            dialect,
            min_confidence,
            disabled_types,
            listed_words,
            fix_confidence,
            latex_macros=(latex_macros,) if isinstance(latex_macros, str) else tuple(latex_macros),
        )
        self._latex_macros = self.settings.build_latex_macros()
        self.model = model if isinstance(model, Model) else open_model(model)
        self.pipeline = pipeline
        self._requested_threads = threads
        self._cache_capacity = remember
        self._threads = threads or get_default_thread_count()
        sentence_checker = SentenceChecker(self._build_pipeline(_NBEST_SIZE), self.model.lexicon)
        passage_analyzer = PassageAnalyzer(
            self.model.lexicon, self.settings, self.show_confidence, self.rewrite_confidence
        )
        technical_confidence = fix_confidence
        if technical_confidence is None:
            technical_confidence = (
                self.model.thresholds.rewrite_confidence + TECHNICAL_CONFIDENCE_MARGIN
            )
        self._prose_checker = ProseChecker(
            sentence_checker,
            passage_analyzer,
            partial(
                restrict_auto_fix, lexicon=self.model.lexicon, min_confidence=technical_confidence
            ),
            threads=self._threads,
            cache_capacity=remember,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the arguments. The model is its directory, or None if it is the bundled one."""
        directory = self.model.directory
        arguments = {
            "dialect": self.settings.dialect,
            "min_confidence": self.settings.min_confidence,
            "fix_confidence": self.settings.fix_confidence,
            "pipeline": self.pipeline,
            "words": tuple(sorted(self.settings.words)),  # Callers use pickles as cache keys.
            "disable": self.settings.disable,
            "latex_macros": self.settings.latex_macros,
            "threads": self._requested_threads,
            "remember": self._cache_capacity,
        }
        model_directory = None if directory == BUNDLED_DIRECTORY else os.path.abspath(directory)
        return _restore_checker, (model_directory, tuple(arguments.items()))

    @property
    def show_confidence(self) -> float:
        """The threshold for showing a suggestion. It never exceeds `rewrite_confidence`."""
        if self.settings.min_confidence is None:
            return min(self.model.thresholds.show_confidence, self.rewrite_confidence)
        return self.settings.min_confidence

    @property
    def rewrite_confidence(self) -> float:
        """The threshold for applying a suggestion unattended."""
        threshold = self.settings.fix_confidence
        if threshold is None:
            threshold = self.model.thresholds.rewrite_confidence
        return max(threshold, self.settings.min_confidence or 0)

    def check(self, text: str, *, syntax: str = "plain") -> list[Suggestion]:
        """Return non-overlapping suggestions in text order. Any subset can be applied."""
        return self.check_prose(self.read_prose(text, syntax)).suggestions

    def fix(self, text: str, *, syntax: str = "plain") -> str:
        """Return `text` with the `auto_fix` suggestions applied, and no other change."""
        return apply_suggestions(text, self.sure(self.check(text, syntax=syntax)))

    def check_many(
        self, texts: Iterable[str], *, syntax: str = "plain"
    ) -> Iterator[list[Suggestion]]:
        """Yield the result of `check` for each text, with bounded read-ahead in `texts`."""
        results = self.check_prose_many(self.read_prose(text, syntax) for text in texts)
        return (result.suggestions for result in results)

    def check_file(
        self,
        path: str | os.PathLike[str],
        *,
        syntax: str | None = None,
        encoding: str | None = None,
    ) -> list[Suggestion]:
        """Return the suggestions for a file, with offsets into its decoded text.

        `syntax` defaults to the file extension's, and `encoding` to UTF-8. A byte-order mark
        overrides `encoding`. A Word document's text has one line for each paragraph.
        """
        document = read_document(
            path, syntax=syntax, encoding=encoding, latex_macros=self._latex_macros
        )
        return self.check_prose(document.prose).suggestions

    def fix_file(
        self,
        path: str | os.PathLike[str],
        output_path: str | os.PathLike[str] | None = None,
        *,
        syntax: str | None = None,
        encoding: str | None = None,
    ) -> list[Suggestion]:
        """Correct a file in place or into `output_path`, and return the applied suggestions.

        The file is read as by `check_file`. A Word document gets them as tracked changes.
        OpenDocument and PDF files are refused.
        """
        require_writable_format(os.fspath(path))
        document = read_document(
            path, syntax=syntax, encoding=encoding, latex_macros=self._latex_macros
        )
        suggestions = self.check_prose(document.prose).suggestions
        fixes = self.select_fixes(
            document.prose, suggestions, is_tracked=bool(document.word_document)
        )
        splices = [suggestion.splice for suggestion in fixes]
        write_document(document, splices, None if output_path is None else Path(output_path))
        return fixes

    def select_fixes(
        self, prose: Prose, suggestions: Iterable[Suggestion], *, is_tracked: bool
    ) -> list[Suggestion]:
        """Return the suggestions to apply, which are never in quoted text or for consistency.

        If `is_tracked`, a person reviews each change, so the less confident ones are included.
        """
        if not is_tracked:
            return self.sure(suggestions)
        return [
            suggestion
            for suggestion in suggestions
            if not prose.is_quoted(suggestion.start)
            and suggestion.rule_id not in (DIALECT_RULE_ID, COMPOUND_RULE_ID)
        ]

    def sure(self, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
        """Return the suggestions that `fix` applies."""
        return [suggestion for suggestion in suggestions if suggestion.auto_fix]

    def read_prose(self, text: str, syntax: str) -> Prose:
        """Parse `text` with this checker's settings, for `check_prose`."""
        return read_prose(text, syntax, latex_macros=self._latex_macros)

    def check_prose(
        self, prose: Prose, *, on_progress: Callable[[int], None] | None = None
    ) -> CheckResult:
        """Check a parsed document. `on_progress` receives each offset, and may raise to cancel."""
        return next(self.check_prose_many([prose], on_progress=on_progress))

    def check_prose_many(
        self, documents: Iterable[Prose], *, on_progress: Callable[[int], None] | None = None
    ) -> Iterator[CheckResult]:
        """Yield each document's result, with bounded read-ahead in `documents`."""
        return self._prose_checker.check_prose_many(documents, on_progress=on_progress)

    def fix_tokenized(
        self, lines: Iterable[str], *, nbest_size: int = 1
    ) -> Iterator[list[tuple[str, Hypothesis]]]:
        """Yield up to `nbest_size` corrections of each line, in its tokenisation, best first."""
        fixer = TokenizedFixer(self._build_pipeline(nbest_size), nbest_size)
        return map_batches(fixer, lines, self._threads)

    def _build_pipeline(self, nbest_size: int) -> Stage:
        return build_pipeline(
            self.pipeline,
            self.model,
            threshold=min(self.show_confidence, self.model.thresholds.show_confidence),
            nbest_size=nbest_size,
            dialect=self.settings.dialect,
            filter_config=FilterConfig(
                self.settings.min_confidence or 0,
                self.rewrite_confidence,
                self.settings.words,
                self.settings.disable,
            ),
        )


_open_shared_model = lru_cache(maxsize=_MAX_RESTORED_CHECKERS)(open_model)


@lru_cache(maxsize=_MAX_RESTORED_CHECKERS)
def _restore_checker(
    model_directory: str | None, arguments: tuple[tuple[str, Any], ...]
) -> Checker:
    """Return this process's checker for a pickle, so that a worker loads each model once."""
    return Checker(model=_open_shared_model(model_directory), **dict(arguments))
