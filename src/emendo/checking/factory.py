"""A cache of checkers, one per `Settings` value, that share one model."""

import gc
import sys
from argparse import Namespace
from dataclasses import replace
from functools import lru_cache

from emendo.checking.checker import Checker
from emendo.checking.settings import Settings
from emendo.pipeline.model import open_model

DEFAULT_CACHE_CHARACTERS = 300_000
_MAX_CACHED_CHECKERS = 16
_SWITCH_INTERVAL_SECONDS = 0.0005


class CheckerFactory:
    """Creates checkers. The command-line `options` override the settings files."""

    def __init__(self, options: Namespace, *, cache_capacity: int = 0) -> None:
        self._options = options
        self._cache_capacity = cache_capacity
        self._overrides = Settings(
            options.dialect, options.min_confidence, fix_confidence=options.fix_confidence
        )
        self.model = open_model(options.model)
        self._get_checker = lru_cache(maxsize=_MAX_CACHED_CHECKERS)(self._create_checker)

    def warm_up(self) -> None:
        """Load the model and tune the interpreter, to reduce a server's latency."""
        self(self._overrides).check("This sentense have two errors.")
        gc.freeze()
        # After each inference call, a thread waits up to this long to reacquire the GIL.
        sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)

    def apply_overrides(self, settings: Settings) -> Settings:
        overrides = {
            name: value
            for name in ("dialect", "min_confidence", "fix_confidence")
            if (value := getattr(self._overrides, name)) is not None
        }
        return replace(settings, **overrides)

    def __call__(self, settings: Settings) -> Checker:
        return self._get_checker(settings)

    def _create_checker(self, settings: Settings) -> Checker:
        return Checker(
            dialect=settings.dialect,
            min_confidence=settings.min_confidence,
            fix_confidence=settings.fix_confidence,
            words=settings.words,
            disable=settings.disable,
            latex_macros=settings.latex_macros,
            pipeline=self._options.pipeline,
            model=self.model,
            threads=self._options.threads,
            remember=self._cache_capacity,
        )
