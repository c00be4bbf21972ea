"""``emendo explain``."""

import argparse
import textwrap

from emendo.error_types.explainer.catalog import ExplanationRule, find_rules, load_rules

_LINE_WIDTH = 80
_INDENT = "    "


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        metavar="RULE_OR_TYPE",
        help="a rule id such as a-an, or an error type such as VERB:SVA (default: list the rules)",
    )
    parser.set_defaults(handler=run_command)


def run_command(options: argparse.Namespace) -> None:
    if options.name is not None:
        print("\n\n".join(map(_format_rule, find_rules(options.name))))
        return
    id_width = max(map(len, load_rules()))
    for rule in load_rules().values():
        print(f"{rule.id:{id_width}}  {rule.title}")


def _format_rule(rule: ExplanationRule) -> str:
    summary = textwrap.fill(
        rule.summary,
        _LINE_WIDTH,
        initial_indent=_INDENT,
        subsequent_indent=_INDENT,
        break_on_hyphens=False,
    )
    return (
        f"{rule.id}: {rule.title} [{', '.join(rule.categories)}]\n{summary}\n"
        f"{_INDENT}Before: {rule.source}\n{_INDENT}After:  {rule.target}"
    )
