"""The conversion of arbitrary edits to suggestions."""

import re
from html.parser import HTMLParser
from itertools import pairwise

import pyromark
import pytest
from helpers import build_edit
from hypothesis import given, settings
from hypothesis import strategies as st
from pylatexenc.latexwalker import LatexCharsNode, LatexWalker

from emendo import apply_suggestions
from emendo.checking.candidates import build_suggestion_candidates, map_to_source
from emendo.documents.syntaxes.registry import read_prose
from emendo.edits.combinations import combine_edits
from emendo.edits.hypothesis import Hypothesis, NBest, SentenceContext
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.pipeline.filters.suppression import FilterConfig, SuppressionFilter
from emendo.text.tokens import get_words, tokenize

PROSE = [
    "The",
    "cat",
    "is",
    "an",
    "apple,",
    "don’t",
    "well-known",
    "cafe\u0301",
    "🎂",
    "go.",
    "teh",
    "(so)",
]
REPLACEMENTS = ["", "", "a", ",", ".", "-", "'s", "is going", "&", "%", '"', "!"]
# Markup that wraps some prose, and markup that stands alone.
MARKUP = {
    "plain": (["{}"], []),
    "markdown": (
        ["{}", "{}", "*{}*", "**{}**", "[{}](teh.md)", "<b>{}</b>"],
        ["`teh a`", "$x$", "&amp;", "\\*", "\n\n- ", "\n\n# ", "\n\n> "],
    ),
    "html": (
        ["{}", "{}", "<em>{}</em>", '<a title="teh a">{}</a>'],
        ["<code>teh</code>", "&amp;", "<p>", "<br>", "<!-- a -->"],
    ),
    "latex": (
        ["{}", "{}", "\\emph{{{}}}", "\\footnote{{{}}}"],
        ["$a$", "\\cite{teh}", "\\%", "~", "% teh a\n", "\n\n", "\\LaTeX"],
    ),
}


@st.composite
def generate_documents(draw, syntax):
    """Return a text and the offsets of its markup characters."""
    wrappers, standalone = MARKUP[syntax]
    text, markup = "", set()
    for _ in range(draw(st.integers(1, 6))):
        prose = " ".join(draw(st.lists(st.sampled_from(PROSE), min_size=1, max_size=4)))
        opening, closing = draw(st.sampled_from(wrappers)).format("\0").split("\0")
        extra = draw(st.sampled_from(["", "", *standalone]))
        gap = draw(st.sampled_from([" ", " ", "\n", "\r\n"]))
        for part, is_markup in (
            (opening, 1),
            (prose, 0),
            (closing, 1),
            (gap, 0),
            (extra, 1),
            (" " * bool(extra), 0),
        ):
            markup |= set(range(len(text), len(text) + len(part) * is_markup))
            text += part
    return text, markup


def build_suggestions(text, syntax, propose_edits, *, use_curly_quotes=False):
    prose, suggestions = read_prose(text, syntax), []
    for passage in prose.passages:
        tokens = tokenize(passage.text)
        nbest = NBest(
            get_words(tokens),
            [Hypothesis(propose_edits(get_words(tokens)))],
            SentenceContext(passage.kind),
        )
        (nbest,) = SuppressionFilter(FilterConfig(), ErrorTypeClassifier())([nbest])
        candidates = build_suggestion_candidates(
            passage.text,
            tokens,
            nbest,
            use_curly_quotes=use_curly_quotes,
            classifier=ErrorTypeClassifier(),
        )
        suggestions += dict(
            map_to_source(prose, passage, [(0, candidate) for candidate in candidates])
        ).values()
    return sorted(suggestions, key=lambda suggestion: suggestion.start)


class TagCollector(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))

    def handle_endtag(self, tag):
        self.tags.append(tag)


def extract_latex_structure(nodes):
    return [
        (
            type(node),
            getattr(node, "macroname", ""),
            extract_latex_structure(getattr(node, "nodelist", None) or []),
        )
        for node in nodes
        if not isinstance(node, LatexCharsNode) and getattr(node, "specials_chars", "~") == "~"
    ]


def extract_structure(text, syntax):
    if syntax == "latex":
        return extract_latex_structure(LatexWalker(text).get_latex_nodes()[0])
    if syntax == "plain":
        return len(re.findall(r"\n\s*\n", text))
    return TagCollector(pyromark.html(text) if syntax == "markdown" else text).tags


def assert_valid_suggestions(text, markup, syntax, suggestions, data):
    assert all(first.end <= second.start for first, second in pairwise(suggestions))
    for suggestion in suggestions:
        assert suggestion.original == text[suggestion.start : suggestion.end] != ""
        assert suggestion.original not in suggestion.replacements
        assert markup.isdisjoint(range(suggestion.start, suggestion.end))
    sampled = [suggestion for suggestion in suggestions if data.draw(st.booleans())]
    for subset in (suggestions, sampled):
        expected = text
        for suggestion in reversed(subset):
            expected = (
                expected[: suggestion.start]
                + suggestion.replacements[0]
                + expected[suggestion.end :]
            )
        assert apply_suggestions(text, subset) == expected
        assert extract_structure(expected, syntax) == extract_structure(text, syntax)


@pytest.mark.parametrize("syntax", MARKUP)
@settings(max_examples=400)
@given(data=st.data())
def test_any_edits_give_suggestions_that_apply_cleanly_and_preserve_markup(syntax, data):
    def propose_edits(sentence):
        edits = []
        for start in data.draw(st.lists(st.integers(0, len(sentence)), max_size=4)):
            end = min(start + data.draw(st.integers(0, 2)), len(sentence))
            edits.append(build_edit(start, end, data.draw(st.sampled_from(REPLACEMENTS))))
        effective_edits = [
            edit for edit in edits if edit.replacement != edit.get_original(sentence)
        ]
        return combine_edits(sentence, effective_edits, threshold=0.5, max_count=1)[0].edits

    text, markup = data.draw(generate_documents(syntax))
    assert_valid_suggestions(
        text, markup, syntax, build_suggestions(text, syntax, propose_edits), data
    )


@pytest.mark.parametrize("syntax", MARKUP)
@settings(max_examples=40)
@given(data=st.data())
def test_the_models_suggestions_apply_cleanly_and_preserve_markup(checker, syntax, data):
    text, markup = data.draw(generate_documents(syntax))
    assert_valid_suggestions(text, markup, syntax, checker.check(text, syntax=syntax), data)


@pytest.mark.parametrize(
    ("text", "edit", "expected"),
    [
        ("I ate apple.", build_edit(2, 2, "an"), ("apple", "an apple")),
        ("However we left.", build_edit(1, 1, ","), ("However", "However,")),
        ("It is well known.", build_edit(3, 3, "-"), ("well ", "well-")),
        ("We like the music.", build_edit(2, 3, ""), ("the ", "")),
        ("We like the\nmusic.", build_edit(2, 3, ""), (" the", "")),
        ("We like it too.", build_edit(3, 4, ""), (" too", "")),
        ("We know, that it is.", build_edit(2, 3, ""), (",", "")),
        ("The people agree.", build_edit(0, 1, ""), ("The people", "People")),
        ("It rained , We left.", build_edit(2, 3, "."), (" ,", ".")),
        ("It rained,We left.", build_edit(2, 3, "."), (",", ". ")),
        ("Tea, coffee.", build_edit(1, 2, "and"), (",", " and")),
        ("We also\ncan go.", build_edit(1, 3, "can also"), ("also\ncan", "can\nalso")),
    ],
)
def test_a_suggestion_is_anchored_to_a_word_and_corrects_its_spacing(text, edit, expected):
    (suggestion,) = build_suggestions(text, "plain", lambda _: (edit,))
    assert (suggestion.original, *suggestion.replacements) == expected


def test_a_word_goes_inside_emphasis_rather_than_across_it():
    (suggestion,) = build_suggestions(
        "I ate **apple**.", "markdown", lambda _: (build_edit(2, 2, "an"),)
    )
    assert apply_suggestions("I ate **apple**.", [suggestion]) == "I ate **an apple**."
