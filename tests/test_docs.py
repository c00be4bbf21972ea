import doctest
import os
import re
from pathlib import Path

import pytest
from helpers import REPOSITORY_ROOT

PAGES = [
    REPOSITORY_ROOT / "README.md",
    *sorted(REPOSITORY_ROOT.glob("docs/*.md")),
    *REPOSITORY_ROOT.glob("src/**/README.md"),
]
SNAPSHOT = Path(__file__).with_name("docs-false-positives.txt")


@pytest.mark.parametrize("page", ["README.md", "docs/library.md", "docs/scoring.md"])
def test_the_examples_in_the_docs_run(page, monkeypatch):
    monkeypatch.chdir(REPOSITORY_ROOT)
    failed, attempted = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_links_between_the_docs_resolve():
    links = (
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    )
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_docs_have_no_new_false_positives(checker):
    """Rounding differs between CPUs, so suggestions near the threshold are ignored."""
    confidence_by_line = {
        f"{page.relative_to(REPOSITORY_ROOT)}: "
        f"{suggestion.original!r} -> {suggestion.replacements[0]!r}\n": (suggestion.confidence)
        for page in PAGES
        for suggestion in checker.check(page.read_text(encoding="utf-8"), syntax="markdown")
    }
    if os.environ.get("UPDATE_SNAPSHOT"):
        SNAPSHOT.write_text("".join(confidence_by_line), encoding="utf-8")
    snapshot_lines = SNAPSHOT.read_text(encoding="utf-8").splitlines(keepends=True)
    threshold = checker.model.thresholds.show_confidence + 0.1
    assert [
        line
        for line, confidence in confidence_by_line.items()
        if confidence > threshold and line not in snapshot_lines
    ] == []
