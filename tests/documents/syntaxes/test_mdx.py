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
    get_quoted_texts,
    interleave_sentence,
    replace_in_prose,
)

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes.mdx import read_mdx
from emendo.runtime.errors import InputError

TEMPLATES = [
    "import adress from './adress.js'\nexport const enviroment = 'BODY'",
    "export function Note() {\n  const text = 'BODY }'\n\n  return <p>Don't BODY</p>\n}",
    "export const text = `BODY\n\n${f(`BODY`)} BODY`",
    "export const items = [\n  'BODY',\n\n  'BODY',\n]",
    "{/* BODY\n\nBODY */}",
    "<!-- BODY -->",
    "{items.map((item) => (\n\n  <li>BODY https://a.example</li>\n))}",
    "{text.replace(/[}']/g, 'BODY')}",
    "The office is at {f('BODY')} today.",
    '<Card title="BODY > BODY" data={{ a: "BODY }" }} {...props} />',
    '<Table\n  rows={[\n\n    "BODY",\n  ]}\n/>',
    "<CodeBlock>\nBODY\n\nBODY\n</CodeBlock>",
    "Run <code>BODY</code> first.",
    "Run `{BODY <a` first.",
    "Run `` ` {BODY `` first.",
    "<Tabs>\n  <Tab>\n      ```js\n      { BODY\n\n      <BODY\n      ```\n  </Tab>\n</Tabs>",
    "- ````md\n  ```\n  BODY\n  ```\n  ````",
    "$$\n\\frac{BODY\n$$",
    "The value $x_{BODY}$ is small.",
]
QUOTED_TEMPLATES = ["> BODY\n>     BODY", "<blockquote>\n\nBODY\n\n</blockquote>"]
UNCLOSED_TEMPLATES = [
    "{f(BODY",
    "See {BODY",
    '<Card title="BODY',
    "<Card data={BODY>",
    "export const a = { BODY",
    "<!-- BODY",
    "Run <code>BODY",
    "$$\nBODY",
]


@settings(max_examples=25)
@given(
    constructs=build_construct_lists(TEMPLATES + QUOTED_TEMPLATES),
    unclosed=build_construct_lists(UNCLOSED_TEMPLATES),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_an_error_after_any_construct_is_fixed_and_the_construct_is_unchanged(
    checker, constructs, unclosed, line_end
):
    source, expected = (
        interleave_sentence([*constructs, unclosed[0]], sentence).replace("\n", line_end)
        for sentence in (PLANTED_ERROR, CORRECTION)
    )
    assert fix_prose(checker, read_mdx(source)) == expected


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_closed_construct_is_masked_without_a_warning(template):
    prose = read_mdx(f"{template}\n\nAfter.\n")
    texts = get_passage_texts(prose)
    assert (texts[-1], prose.warnings) == ("After.", [])
    assert "BODY" not in "".join(texts)


@pytest.mark.parametrize("template", UNCLOSED_TEMPLATES)
def test_an_unclosed_construct_is_reported_and_checking_resumes(template):
    prose = read_mdx(f"Before.\n\n{template}\n\nAfter {{name}} too.\n")
    texts = get_passage_texts(prose)
    assert [warning.line for warning in prose.warnings] == [3]
    assert texts[-1] == "After @ too."
    assert "BODY" not in "".join(texts)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\ufeffimport a from 'a'\n\nText.", ["Text."]),
        ("---\ntitle: '{a'\n---\nimport a from 'a'\n\nText.", ["Text."]),
        ("They\nimport wine.", ["They import wine."]),
        ("<A>\n  <B>\n    One *two*\n    three.\n  </B>\n</A>", ["One two three."]),
        ("<Step>One.</Step>\n<Step>Two.</Step>", ["One.", "Two."]),
        ("<Term>It</Term> has <Icon /> and <b>this</b>.", ["It has @ and this."]),
        ("<p>\n  See{' '}\n  <a href='x'>\n    it\n  </a>\n  now.\n</p>", ["See it now."]),
        ("| a | b |\n|-|-|\n| <p>One</p><p>two</p> | `c` d |", ["a", "b", "One two", "@ d"]),
        (":::note Title\nText.\n:::", ["Text."]),
        ("Is a < b, \\{c\\} or \\<d>?", ["Is a < b, {c} or <d>?"]),
        ('See https://a.example/b, [it](https://a.example "c").', ["See @, it."]),
        ("# Title {#id}", ["Title"]),
    ],
)
def test_prose_is_extracted(source, expected):
    prose = read_mdx(source)
    assert (get_passage_texts(prose), prose.warnings) == (expected, [])


def test_headings_items_and_labels_need_not_be_sentences():
    prose = read_mdx("# Title\n\n- item\n\n<Card>A label</Card>\n\n<Note>A sentence.</Note>")
    assert [item.kind for item in prose.passages] == [
        PassageKind.HEADING,
        PassageKind.ITEM,
        PassageKind.ITEM,
        PassageKind.BODY,
    ]


def test_an_element_without_an_end_tag_is_reported_and_checked():
    prose = read_mdx("One.\n\n<Note>\n\nTwo.")
    assert get_passage_texts(prose) == ["One.", "Two."]
    assert prose.warnings == [(3, "unclosed <Note>; its text is checked")]


def test_an_unclosed_fence_is_reported():
    prose = read_mdx("One.\n\n```\ncode\n\ncode")
    assert get_passage_texts(prose) == ["One."]
    assert prose.warnings == [(3, "unclosed code fence; the text in it is not checked")]


def test_comments_suppress_checking():
    source = (
        "one\n\n{/* emendo: off */}\n\ntwo\n\n{/* emendo: on */}\n\nthree\n"
        "four {/* emendo: ignore-line */}\n\n<!-- emendo: ignore-next-line -->\nfive\nsix"
    )
    assert find_unsuppressed_words(read_mdx(source)) == ["one", "three", "six"]


def test_block_quotations_are_quoted_spans():
    prose = read_mdx("  > One.\n\nTwo.\n\n<blockquote>Three.</blockquote>")
    assert get_quoted_texts(prose) == ["  > One.\n", "<blockquote>Three.</blockquote>"]


@pytest.mark.parametrize(
    ("source", "old_text", "new_text", "expected"),
    [
        ("<A>\n    It go.\n</A>", "go", "goes", "<A>\n    It goes.\n</A>"),
        ("It go.", "go", "{go}", None),
        ("imprt the file.", "imprt", "import", None),
        ("So - it goes.", "So ", "", None),
        ("So > it goes.", "So ", "", None),
        ("A **bold**face type.", "bold", "bold,", None),
        ("Is a < b?", "< b", "<b", None),
        ("It <b>go</b>es.", "goes", "went", None),
    ],
)
def test_a_replacement_never_changes_the_markup(source, old_text, new_text, expected):
    assert replace_in_prose(read_mdx(source), old_text, new_text) == expected


@pytest.mark.parametrize("opener", ["<A>", "{", ">"])
def test_nesting_beyond_the_limit_is_refused(opener):
    with pytest.raises(InputError, match="nested more than 100"):
        read_mdx(opener * 101 + "text")


FRAGMENTS = [
    *"<A> </A> <A <b> </b> <code> /> { } {/* */} <!-- --> ``` ` $$ $ > \\ ' \" ::: | &amp;".split(),
    *("import ", "- ", "\n", "\n\n", "\r", "    ", "\t", "word", "caf\u00e9", "\ufeff", "\f", "\0"),
]


@settings(max_examples=200)
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=20))
def test_literal_segments_match_the_source_in_any_malformed_document(fragments):
    assert_segments_match_source(read_mdx("".join(fragments)))
