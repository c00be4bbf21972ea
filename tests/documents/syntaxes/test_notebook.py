import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from syntax_helpers import (
    CORRECTION,
    PLANTED_ERROR,
    assert_segments_match_source,
    build_construct_lists,
    find_unsuppressed_words,
    fix_prose,
    get_passage_texts,
    interleave_sentence,
    replace_in_prose,
)

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes.notebook import read_notebook
from emendo.runtime.errors import InputError

TEMPLATES = [
    '```python\nprint("BODY\\n")\n\nBODY\n```',
    "Run `BODY` first.",
    "The value $ BODY $ is small.",
    "$$\nBODY\n- BODY\n$$",
    "\\begin{align}\nBODY\n\\end{align}",
    "<!-- BODY \U0001f600 -->",
    '<img alt="BODY" src="a.png">',
    "> BODY",
    "\tBODY",
]


def build_cell(text, cell_type="markdown", *, is_split=True):
    source = text.splitlines(keepends=True) if is_split else text
    return {"cell_type": cell_type, "metadata": {}, "source": source}


def build_notebook(*cells, **json_options):
    cells = [build_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, **{"indent": 1} | json_options)


@settings(max_examples=25)
@given(
    constructs=build_construct_lists(TEMPLATES),
    is_split=st.booleans(),
    ensure_ascii=st.booleans(),
    indent=st.sampled_from([None, 1]),
)
def test_an_error_after_any_construct_is_fixed_and_the_construct_is_unchanged(
    checker, constructs, is_split, ensure_ascii, indent
):
    source, expected = (
        build_notebook(
            build_cell(PLANTED_ERROR, "code"),
            "```\n" + PLANTED_ERROR,
            build_cell(interleave_sentence(constructs, sentence), is_split=is_split),
            ensure_ascii=ensure_ascii,
            indent=indent,
        )
        for sentence in (PLANTED_ERROR, CORRECTION)
    )
    assert fix_prose(checker, read_notebook(source)) == expected


def test_only_the_source_of_markdown_cells_is_read():
    nested = {"cells": [build_cell("Nested.")], "source": ["Nested."], "cell_type": "markdown"}
    source = build_notebook(
        build_cell("Code.", "code") | {"outputs": [nested], "metadata": nested},
        build_cell("Raw.", "raw"),
        {"source": ["One ", "two.\n"], "metadata": nested, "cell_type": "markdown"},
        "",
        'A "caf\u00e9" \U0001f600 costs $5.',
    )
    expected = ["One two.", 'A "caf\u00e9" \U0001f600 costs $5.']
    assert get_passage_texts(read_notebook("\ufeff" + source)) == expected
    assert read_notebook("\ufeff" + source).warnings == []


def test_nbformat_3_is_read():
    source = json.dumps({"worksheets": [{"cells": [build_cell("One.")]}]})
    assert get_passage_texts(read_notebook(source)) == ["One."]


def test_a_lead_in_to_a_code_cell_need_not_be_a_sentence():
    prose = read_notebook(build_notebook("# Title\nA sentence.\n\nThen we run"))
    assert [item.kind for item in prose.passages] == [
        PassageKind.HEADING,
        PassageKind.BODY,
        PassageKind.ITEM,
    ]


@pytest.mark.parametrize("indent", [None, 1])
def test_comments_suppress_checking_across_cells(indent):
    source = build_notebook(
        "one <!-- emendo: off -->",
        "two",
        "<!-- emendo: on -->\n\nthree\nfour <!-- emendo: ignore-line -->\nfive",
        "a <!-- emendo: ignore-next-line -->\nsix\nseven",
        indent=indent,
    )
    assert find_unsuppressed_words(read_notebook(source)) == "one three five a seven".split()


def test_a_block_quotation_is_a_quoted_span():
    source = build_notebook("> One.\n\nTwo.")
    prose = read_notebook(source)
    assert [prose.is_quoted(source.index(word)) for word in ("One", "Two")] == [True, False]


def test_a_markdown_warning_has_the_line_of_the_file():
    source = build_notebook("One.\n\n<!-- two", "Three.")
    prose = read_notebook(source)
    (warning,) = prose.warnings
    assert source.splitlines()[warning.line - 1].strip() == '"<!-- two"'
    assert get_passage_texts(prose) == ["One.", "Three."]


@pytest.mark.parametrize(
    ("old_text", "new_text"),
    [('"Two."', '"Two.",,'), ('"Two."', '"Two.'), ('"Two."', '<<<<<<< HEAD\n"Two."')],
)
def test_invalid_json_is_reported_and_the_cells_are_read(old_text, new_text):
    prose = read_notebook(build_notebook("One.", "Two.", "Three.").replace(old_text, new_text))
    (warning,) = prose.warnings
    assert (warning.line, warning.message[:12]) == (14, "invalid JSON")
    assert get_passage_texts(prose) == ["One.", "Two.", "Three."]


def test_a_truncated_notebook_is_read_to_its_end():
    prose = read_notebook(build_notebook("One.", "Two. Three.").partition(" Three")[0])
    assert (get_passage_texts(prose), len(prose.warnings)) == (["One.", "Two."], 1)


def test_an_empty_file_has_no_prose():
    assert read_notebook("").passages == []


@pytest.mark.parametrize(
    ("source", "message"),
    [('{"a": 1}', "not a Jupyter notebook"), ("[" * 101, "nested more than 100")],
)
def test_other_json_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        read_notebook(source)


@pytest.mark.parametrize(
    ("text", "old_text", "new_text", "expected_text"),
    [
        ("It said no.", "no", '"no"', 'It said "no".'),
        ("A caf\u00e9 go.", "caf\u00e9", "caf\u00e9s", "A caf\u00e9s go."),
        ("It\u2019s tail.", "It\u2019s", "Its", "Its tail."),
        ("It go.", "go", "*go*", None),
        ("One\ntwo.", "One\ntwo", "One two", None),
        ("One\nso - two.", "so ", "", None),
    ],
)
def test_a_replacement_keeps_the_json_and_the_markdown(text, old_text, new_text, expected_text):
    result = replace_in_prose(read_notebook(build_notebook(text)), old_text, new_text)
    assert result == (expected_text and build_notebook(expected_text))


FRAGMENTS = [
    *r'" , [ ] { } : \ \n \" \u00e9 \ud800 \ud83d\ude00 \u0000 \f $ ` <p> <!-- > &amp;'.split(),
    *("\n", " ", "word", '"source":', '"cell_type":"markdown"', '","'),
]


@settings(max_examples=200)
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=20))
def test_literal_segments_match_the_source_in_any_malformed_document(fragments):
    source = build_notebook("TEXT").replace("TEXT", "".join(fragments))
    assert_segments_match_source(read_notebook(source))
