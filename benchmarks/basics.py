"""Measures how many elementary errors are corrected exactly, by category.

Each line of the input has a category, a sentence and its expected correction, separated by tabs.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from emendo import Checker, apply_suggestions


def report_basics(checker: Checker, path: Path, *, show_failures: bool = False) -> None:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    by_category, fixed, changed = defaultdict(list), [], []
    results = checker.check_many(source for _, source, _ in rows)
    for (category, source, expected), suggestions in zip(rows, results, strict=True):
        actual = apply_suggestions(source, suggestions)
        if source == expected:
            changed.append(actual != source)
        else:
            by_category[category].append(actual == expected)
            fixed.append(apply_suggestions(source, checker.sure(suggestions)) == expected)
        if show_failures and actual != expected:
            print(category, source, actual if actual != source else "(unchanged)", sep="\t")
    corrected = [value for values in by_category.values() for value in values]
    print(f"Corrected by check: {fmean(corrected):.0%}, by fix: {fmean(fixed):.0%}")
    print(f"Correct sentences changed: {sum(changed)} of {len(changed)}")
    print(", ".join(f"{category} {fmean(values):.0%}" for category, values in by_category.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--show-failures", action="store_true")
    options = parser.parse_args()
    report_basics(Checker(model=options.model), options.path, show_failures=options.show_failures)


if __name__ == "__main__":
    main()
