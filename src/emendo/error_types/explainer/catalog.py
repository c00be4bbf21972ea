"""The explanation rules of ``rules.toml``, and their lookup by id or error type."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from emendo.error_types.categories import CATEGORIES, get_category, matches_type_pattern
from emendo.runtime.errors import InputError


@dataclass(frozen=True, slots=True)
class ExplanationRule:
    """One table of ``rules.toml``, whose header comment describes the fields."""

    id: str
    categories: list[str]
    title: str
    summary: str
    message: str
    source: str
    target: str
    is_fallback: bool = False
    definitions: Mapping[str, str] = field(default_factory=dict)


@cache
def load_rules() -> Mapping[str, ExplanationRule]:
    """Return the rules by id, in file order. The file is read on the first call."""
    tables = tomllib.loads(files().joinpath("rules.toml").read_text(encoding="utf-8"))
    return {rule_id: ExplanationRule(rule_id, **table) for rule_id, table in tables.items()}


@cache
def get_fallback_rule(error_category: str) -> ExplanationRule:
    """Return the generic rule for an ERRANT category, such as ``VERB:SVA``."""
    rules = (rule for rule in load_rules().values() if rule.is_fallback)
    return {rule.categories[0]: rule for rule in rules}[error_category]


def get_title(error_type: str) -> str:
    """Return ``Agreement`` for ``R:VERB:SVA``."""
    return get_fallback_rule(get_category(error_type)).title


def find_rules(name: str) -> list[ExplanationRule]:
    """Return the rule whose id is `name`, or all rules of the error type `name`.

    Case is ignored, and so is a type's operation: ``R:VERB`` and ``verb`` both select ``VERB``
    and its subcategories. Raises `InputError` if `name` is neither an id nor a type.
    """
    rules = load_rules()
    if rule := rules.get(name.lower()):
        return [rule]
    pattern = name.upper()
    if pattern.startswith(("M:", "R:", "U:")):
        pattern = get_category(pattern)
    selected = {
        candidate for candidate in CATEGORIES if matches_type_pattern(f"R:{candidate}", pattern)
    }
    if selected:
        return [rule for rule in rules.values() if not selected.isdisjoint(rule.categories)]
    similar_ids = get_close_matches(name.lower(), rules, n=1)
    hint = (
        f"did you mean {similar_ids[0]!r}?"
        if similar_ids
        else f"the error types are {', '.join(CATEGORIES)}"
    )
    raise InputError(f"{name!r} is not a rule id or an error type; {hint}")
