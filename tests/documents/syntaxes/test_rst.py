import re

import pytest
from docutils import core, nodes
from hypothesis import given, settings
from hypothesis import strategies as st
from syntax_helpers import (
    CORRECTION,
    LINE_ENDS,
    PLANTED_ERROR,
    assert_only_planted_errors_are_fixed,
    assert_segments_match_source,
    build_construct_lists,
    fix_prose,
    get_passage_texts,
    get_quoted_words,
    replace_in_prose,
)

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes.rst import read_rst
from emendo.runtime.errors import InputError
from emendo.text.splices import Splice, apply_splices

GRID_TABLE = """\
+-----------+------------+
| One cat   | ``a+-|b``  |
| sleeps.   +------------+
|           | Two dogs   |
+-----------+------------+
| Both columns are here  |
+------------------------+"""
SIMPLE_TABLE = """\
=======  =====
One cat  Two dogs bark
         all day.
=======  =====
``a``    Three
=======  ====="""
TEMPLATES = [
    "Run ``BODY`` first.",
    "Run ``BODY\nBODY`` first.",
    "Call :func:`BODY` or `BODY` first.",
    "See `BODY`_ and |BODY| first.",
    "Run this::\n\n    BODY\n\n    BODY",
    "Run this::\n\n> BODY\n> BODY",
    "- Run this::\n\n    BODY",
    ".. note:: Run this::\n\n      BODY",
    ">>> print('BODY')\nBODY",
    ".. code-block:: sh\n   :caption: BODY\n\n   BODY\n\n   BODY",
    ".. unknown-directive:: BODY\n\n   BODY",
    ".. py:function:: BODY\n   :module: BODY",
    ".. BODY\n   BODY",
    ".. _BODY: https://a.example/enviroment",
    ".. |name| replace:: BODY",
    ".. [Lee19] BODY",
    ":Author: BODY",
    "He wrote this:\n\n    BODY",
    ".. epigraph::\n\n   BODY",
    "{% include 'BODY' %}",
    ".. emendo: off\n\nBODY\n\n.. emendo: on",
    ".. emendo: ignore-next-line\n\nBODY",
]
UNCLOSED_TEMPLATES = [
    "Run ``BODY",
    "Call :func:`BODY",
    "=== ===\nBODY",
    "+---+---+\n| BODY |\n+---+---+",
]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("One *two* and\n**three** ``x``\\ s \\*.", ["One two and three @s *."]),
        ("See `the docs <https://a.example>`_, name_ and [1]_.", ["See the docs, @ and @."]),
        ("See :ref:`the guide <a>` and :class:`a b <c>`.", ["See the guide and @."]),
        ("Use '*' or (`).", ["Use '@' or (@)."]),
        ("Like this::\n\n  a\n\nOr this ::\n\n  b\n\n::\n\n  c", ["Like this:", "Or this"]),
        ("- One\n  two\n\n  #. Three\n(b) Four", ["One two", "Three", "Four"]),
        (":param x: The value\n    to use.\n:type x: int", ["The value to use."]),
        ("-v, --verbose  Print more.\n\n| A line\n| Another", ["Print more.", "A line", "Another"]),
        ("maxsize\n  One.\nA long term\n  Two.", ["One.", "A long term", "Two."]),
        (".. note:: One\n   two.\n\n.. tip::\n   :class: a\n\n   Three.", ["One two.", "Three."]),
        (".. versionchanged:: 3.1 One\n   two.", ["One two."]),
        (".. figure:: a.png\n   :alt: b\n\n   A caption.", ["A caption."]),
        (".. list-table:: Title\n\n   * - One\n     - Two", ["Title", "One", "Two"]),
        (".. function:: f(fp)\n\n   Close *fp* *right now*.", ["Close @ right now."]),
        (".. [1] A footnote.\n\n..\n\n   A quotation.", ["A footnote.", "A quotation."]),
        ("\ufeff.. comment\r\rOne\rtwo.", ["One two."]),
        (GRID_TABLE, ["One cat sleeps.", "Two dogs", "Both columns are here"]),
        (SIMPLE_TABLE, ["One cat", "Two dogs bark all day.", "Three"]),
    ],
)
def test_only_prose_is_read(source, expected):
    document = read_rst(source)
    assert get_passage_texts(document) == expected
    assert document.warnings == []


def test_titles_items_and_lead_ins_need_not_be_sentences():
    document = read_rst("=====\n One\n=====\n\nTwo\n---\n\nBody.\n\nLead in\n\n- Item.")
    kinds = [passage.kind for passage in document.passages]
    assert kinds == [
        PassageKind.HEADING,
        PassageKind.HEADING,
        PassageKind.BODY,
        PassageKind.ITEM,
        PassageKind.ITEM,
    ]


def test_block_quotes_and_citations_are_quoted_but_indented_lists_are_not():
    source = "own:\n\n  one\n\nown:\n\n  - own\n\n.. [A1] two\n.. [1] own"
    assert get_quoted_words(read_rst(source)) == ["one", "two"]


@pytest.mark.parametrize(
    ("source", "old", "new", "is_accepted"),
    [
        ("One cat\n=======", "cat", "cats", False),
        ("One cat\n=======", "cat", "ox", True),
        ("One cat\n=======\n\nSee `one\ncat`_.", "cat", "dog", False),
        ("Cats\n====\n\ncats_\n  Text.", "Cats", "Dogs", False),
        ("One cat\n=======\n\nSee :ref:`it <one cat>`.", "cat", "dog", False),
        ("`A cat <https://a.example>`_ and `a cat`_", "cat", "dog", False),
        ("`A cat <https://a.example>`_", "cat", "dog", True),
        (GRID_TABLE, "cat", "ox", False),
        (GRID_TABLE, "cat", "dog", True),
        (SIMPLE_TABLE, "cat", "cats", False),
        (SIMPLE_TABLE, "dogs", "puppies", True),
        ("The - sign", "The ", "", False),
        ("Item 1. Next", "Item ", "", False),
        ("The cat", "The ", "", True),
        ("A **big cat** sleeps", "cat", "", False),
        ("A **big cat** sleeps", "cat", "cat,", True),
        ("A ``b`` s", " s", "s", False),
        ("A cat ``b``", "cat ", "cat", False),
        ("A cat sleeps", "cat", "cat_", False),
        ("A cat\nsleeps", "cat\nsleeps", "dog", False),
    ],
)
def test_a_replacement_that_could_change_the_structure_is_rejected(source, old, new, is_accepted):
    expected = source.replace(old, new) if is_accepted else None
    assert replace_in_prose(read_rst(source), old, new) == expected


def describe_structure(source):
    tree = core.publish_doctree(source, settings_overrides={"report_level": 5})
    return [
        (node.tagname, isinstance(node, (nodes.literal, nodes.FixedTextElement)) and node.astext())
        for node in tree.findall(nodes.Element)
    ]


@settings(max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_docutils_finds_the_same_structure_after_any_accepted_replacements(random):
    source = (
        "A title\n=======\n\nThe *big cat* and ``a b`` or `a title`_, like\nthis - one::\n\n"
        f"  some code\n\nSecond title\n------------\n\n- An item\n\n  The 2. place\n\n"
        f"{GRID_TABLE}\n\n{SIMPLE_TABLE}\n"
    )
    document = read_rst(source)
    splices = []
    for passage in document.passages:
        for match in list(re.finditer(r"(\w+)( ?)", passage.text))[random.randrange(2) :: 2]:
            word, space = match.groups()
            text = random.choice(["", f"{word}s{space}", f"{word},{space}", f"{word[::-1]}{space}"])
            splices.append(document.map_splice_to_source(passage, Splice(*match.span(), text)))
    changed_source = apply_splices(source, list(filter(None, splices)))
    assert changed_source != source
    assert describe_structure(changed_source) == describe_structure(source)


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_closed_construct_is_unchanged_and_has_no_warning(checker, template):
    construct = template.replace("BODY", PLANTED_ERROR[:-1])
    document = read_rst(f"{construct}\n\n{PLANTED_ERROR}")
    assert document.warnings == []
    assert fix_prose(checker, document) == f"{construct}\n\n{CORRECTION}"


@pytest.mark.parametrize("template", UNCLOSED_TEMPLATES)
def test_malformed_markup_is_reported_and_checking_resumes(template):
    document = read_rst(f"Before.\n\n{template}\n\nAfter.")
    (warning,) = document.warnings
    assert warning.line == (4 if template.startswith("+") else 3)
    assert warning.message.endswith("; checking resumes at the next paragraph")
    assert get_passage_texts(document)[-1] == "After."
    assert "BODY" not in "".join(get_passage_texts(document))


def test_an_unclosed_asterisk_hides_one_word():
    document = read_rst("Pass *args to it.")
    assert get_passage_texts(document) == ["Pass @ to it."]
    assert document.warnings == [(1, "unclosed *; its first word is not checked")]


@settings(max_examples=25)
@given(constructs=build_construct_lists(TEMPLATES + UNCLOSED_TEMPLATES[:2]), line_end=LINE_ENDS)
def test_an_error_after_any_construct_is_fixed_and_the_construct_is_unchanged(
    checker, constructs, line_end
):
    assert_only_planted_errors_are_fixed(checker, read_rst, constructs, line_end)


FRAGMENTS = [
    *"`` ` * ** :: :a: _ | \\ <a> >>> word +---+ |a|b| ==== .. [1]".split(),
    *("\n", "\n\n", "\r", "\t", " ", "  ", "- ", ".. note:: ", "== ==\n", "\ufeff", "\f", "\u00a0"),
]


@settings(max_examples=300)
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=25))
def test_segments_match_the_source_in_any_malformed_document(fragments):
    assert_segments_match_source(read_rst("".join(fragments)))


def test_nesting_past_the_limit_is_refused():
    assert get_passage_texts(read_rst(".. note:: " * 100 + "Text.")) == ["Text."]
    with pytest.raises(InputError, match="100"):
        read_rst(".. note:: " * 101 + "Text.")
