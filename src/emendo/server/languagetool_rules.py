"""Emendo's error types as LanguageTool's rules and categories."""

from collections.abc import Mapping
from typing import NamedTuple

from starlette.exceptions import HTTPException

from emendo.checking.suggestion import Suggestion
from emendo.error_types.categories import CATEGORIES, get_category
from emendo.error_types.explainer.catalog import get_title


class Category(NamedTuple):
    id: str
    name: str
    issue_type: str


_TYPOS = Category("TYPOS", "Possible Typo", "misspelling")
_GRAMMAR = Category("GRAMMAR", "Grammar", "grammar")
_CATEGORY_BY_ERROR_CATEGORY = {
    "ORTH": Category("CASING", "Capitalization", "typographical"),
    "PUNCT": Category("PUNCTUATION", "Punctuation", "typographical"),
}
_SPELLING_TYPE = "R:SPELL"


class Rule(NamedTuple):
    id: str
    description: str
    category: Category

    @property
    def is_spelling(self) -> bool:
        return self.category == _TYPOS


def classify_suggestion(suggestion: Suggestion, variant: str) -> Rule:
    """Return the rule for `suggestion`. As in LanguageTool, another dialect's word is a typo."""
    is_dialect = suggestion.rule_id == "dialect-spelling"
    return _build_rule(_SPELLING_TYPE if is_dialect else suggestion.type, variant)


def list_rules(variant: str) -> list[Rule]:
    error_types = (f"{operation}:{category}" for category in CATEGORIES for operation in "MRU")
    return list(dict.fromkeys(_build_rule(error_type, variant) for error_type in error_types))


def _build_rule(error_type: str, variant: str) -> Rule:
    """Return the rule for `error_type`. `variant` is a language code such as ``en-GB``."""
    error_category, title = get_category(error_type), get_title(error_type)
    if error_category == "SPELL":  # Clients apply their personal dictionaries to this id.
        return Rule(f"MORFOLOGIK_RULE_{variant.upper().replace('-', '_')}", title, _TYPOS)
    category = _CATEGORY_BY_ERROR_CATEGORY.get(error_category, _GRAMMAR)
    return Rule(f"EMENDO_{error_type.replace(':', '_')}", title, category)


class RuleSelection:
    """The rules and categories that a request enables and disables."""

    def __init__(self, parameters: Mapping[str, str]) -> None:
        self._enabled_ids, self._disabled_ids = (
            {
                name.strip()
                for kind in ("Rules", "Categories")
                for name in parameters.get(state + kind, "").split(",")
            }
            - {""}
            for state in ("enabled", "disabled")
        )
        self._is_enabled_only = parameters.get("enabledOnly", "").lower() in ("true", "yes")
        if self._is_enabled_only and not self._enabled_ids:
            raise HTTPException(400, "'enabledOnly' requires 'enabledRules' or 'enabledCategories'")

    def includes(self, rule: Rule) -> bool:
        for name in (rule.id, rule.category.id):
            if name in self._disabled_ids or name in self._enabled_ids:
                return name not in self._disabled_ids
        return not self._is_enabled_only
