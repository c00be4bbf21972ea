import pytest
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
    replace_in_prose,
)

from emendo.documents.syntaxes.python import read_python
from emendo.runtime.errors import InputError

TEMPLATES = [
    "message = 'BODY # BODY'",
    'message = """\nBODY\n\n# BODY\n"""',
    'print(\n    """BODY"""\n)',
    'def f():\n    f"""BODY {x}"""',
    'def f():\n    b"""a recieved value"""',
    'def f():\n    """BODY""".split()',
    'def f():\n    g()\n    """BODY"""',
    'def f():\n    """Run this.\n    >>> g()\n    BODY\n    """',
    'def f():\n    """Run this:\n\n        BODY\n    """',
    'def f():\n    """Run this::\n\n        BODY\n    """',
    'def f():\n    """\n    ```text\n    BODY\n\n    BODY\n    ```\n    """',
    'def f():\n    """Run `BODY` first."""',
    "x = 1  # noqa: E501 BODY",
    "x = 1  # type: ignore  # BODY",
    "# pylint: disable=BODY",
    '# print("BODY")',
    "# /// script\n# BODY\n# ///",
    "# Copyright 2020 Lee.\n# BODY",
    "# emendo: off\n# BODY\n# emendo: on",
    "# emendo: ignore-next-line\n# BODY",
    "x = 1  # BODY  # emendo: ignore-line",
]
UNCLOSED_TEMPLATES = ["x = 'BODY", "x = 1 \\ BODY"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('#!/bin/python\n# coding: utf-8\n"""Module."""', ["Module."]),
        ("class A:\n    r'''One\n    two.'''\n    x = 1\n    'Three.'", ["One two.", "Three."]),
        ('async def f(\n    x,\n):\n    # One.\n    """\\\n    Two."""', ["One.", "Two."]),
        ('def f(): "One."\nclass A:\n    x: int\n    "Two."', ["One.", "Two."]),
        (
            "# One\n# two.\n#\n#: Three.\nx = 1  # Four\n# Five",
            ["One two.", "Three.", "Four", "Five"],
        ),
        ("\u00e9 = '\U0001f600'  # See issue #12.  # noqa", ["See issue #12."]),
        ("# One.\n# -----------\n\n# * * *\n# - Two\n# - Three", ["One.", "Two", "Three"]),
        ("# for x in y:\n#     f(x)\n# return value\n# import os", []),
        ("# return the value", ["return the value"]),
        ("# Pass *fp*, f(a, b), %s or 'utf' to *args now.", ["Pass @, @, @ or @ to @ now."]),
        ('"""Ends with \\n or `an unclosed quote."""', ["Ends with @ or @"]),
        ('x = f"\\{y}"  # One.', ["One."]),
        ("\ufeff# One\r# two.", ["One two."]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_only_docstrings_and_comments_are_read(source, expected):
    document = read_python(source)
    assert get_passage_texts(document) == expected
    assert document.warnings == []


@pytest.mark.parametrize(
    "sections",
    [
        "Args:\n    fp (file): The file\n        to read.\n    n:\n        A count.",
        ":param fp: The file\n    to read.\n:type fp: file\n:returns: A count.",
        "fp : file, optional\n    The file\n    to read.\nlist of int\n    A count.",
        "fp -- The file\n      to read.\nn -- A count.",
        "@param fp: The file\n    to read.\n@type fp: file\n@return: A count.",
    ],
)
def test_parameter_descriptions_are_read_without_names_and_types(sections):
    document = read_python(f'"""Summary.\n\n{sections}\n"""')
    assert get_passage_texts(document) == ["Summary.", "The file to read.", "A count."]


@pytest.mark.parametrize(
    ("source", "old", "new", "is_accepted"),
    [
        ("'It dont work'", "dont", "don't", False),
        ('"It dont work"', "dont", "don't", True),
        ('"""It works"""', "works", 'works"', False),
        ('"""It works"""', "works", "works.", True),
        ('"""It is "on" now"""', " now", "", False),
        ('"""It works"""', "works", "works\\", False),
        ("# Set maxlen first\nmaxlen = 1", "maxlen", "maiden", False),
        ("# Set maxlen first\nmaxlen = 1", "maxlen", "the maxlen", True),
        ("# They is here\nx is y", "They is", "They are", True),
        ("# the type: int", "the ", "", False),
        ("x = 1  # the noqa comment", "the ", "", False),
    ],
)
def test_a_replacement_that_could_change_the_code_is_rejected(source, old, new, is_accepted):
    expected = source.replace(old, new, 1) if is_accepted else None
    assert replace_in_prose(read_python(source), old, new) == expected


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_closed_construct_is_unchanged_and_has_no_warning(checker, template):
    construct = template.replace("BODY", PLANTED_ERROR[:-1])
    document = read_python(f"{construct}\n\n# {PLANTED_ERROR}")
    assert document.warnings == []
    assert fix_prose(checker, document) == f"{construct}\n\n# {CORRECTION}"


@pytest.mark.parametrize("statement", [*UNCLOSED_TEMPLATES, "x = f(BODY,", '"""BODY\n    x = 1'])
@pytest.mark.parametrize("docstring", ['"""After."""', '"""\n    After.\n    """', "'After.'"])
def test_malformed_code_is_reported_and_checking_resumes(statement, docstring):
    document = read_python(f"# Before.\ndef f():\n    {statement}\n\ndef g():\n    {docstring}\n")
    (warning,) = document.warnings
    assert warning.line == 3
    assert warning.message.endswith("; checking resumes at the next definition")
    assert get_passage_texts(document) == ["Before.", "After."]


def test_a_bracket_that_is_open_at_the_end_is_reported_and_later_comments_are_read_once():
    document = read_python("x = 1\ny = [\n1,\n\n# One.\n")
    assert [warning.line for warning in document.warnings] == [2]
    assert get_passage_texts(document) == ["One."]


@settings(max_examples=25)
@given(
    constructs=build_construct_lists(TEMPLATES + UNCLOSED_TEMPLATES),
    line_end=LINE_ENDS,
    paragraph=st.sampled_from(["# {}", 'def g():\n    """{}"""']),
)
def test_an_error_after_any_construct_is_fixed_and_the_construct_is_unchanged(
    checker, constructs, line_end, paragraph
):
    assert_only_planted_errors_are_fixed(checker, read_python, constructs, line_end, paragraph)


FRAGMENTS = [
    *'""" " \' f" { } ( ) # \\ = word >>> ``` Args: ` caf\u00e9 0x 1_ $'.split(),
    *("\n", "\n\n", "\r", "\t", " ", "# ", "def f():\n", "- ", "\ufeff", "\f", "\0", "\u00a0"),
]


@settings(max_examples=300)
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=25))
def test_segments_match_the_source_in_any_malformed_document(fragments):
    assert_segments_match_source(read_python("".join(fragments)))


@pytest.mark.parametrize(("prefix", "opener", "closer"), [("", "(", ")"), ("# ", "1. ", "")])
def test_nesting_past_the_limit_is_refused(prefix, opener, closer):
    assert read_python(f"{prefix}{opener * 100}x{closer * 100}").warnings == []
    with pytest.raises(InputError, match="100"):
        read_python(f"{prefix}{opener * 101}x{closer * 101}")
