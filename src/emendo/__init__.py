"""Emendo corrects English grammar, offline, on an ordinary CPU."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from emendo.checking.checker import Checker
    from emendo.checking.suggestion import Suggestion, apply_suggestions
    from emendo.runtime.errors import EmendoError

__all__ = ["Checker", "EmendoError", "Suggestion", "apply_suggestions"]
__version__ = "0.5.0"

_MODULE_BY_NAME = {
    "Checker": "checking.checker",
    "EmendoError": "runtime.errors",
    "Suggestion": "checking.suggestion",
    "apply_suggestions": "checking.suggestion",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that scoring does not import the encoder."""
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module 'emendo' has no attribute {name!r}")
    return getattr(import_module(f"emendo.{_MODULE_BY_NAME[name]}"), name)
