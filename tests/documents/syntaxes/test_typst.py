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
from emendo.documents.syntaxes.typst import read_typst
from emendo.runtime.errors import InputError

TEMPLATES = [
    "#{\n  let adress = 3\n\n  BODY + 1\n}",
    '#import "BODY": adress, enviroment',
    '#let note(text) = {\n  "BODY }" // BODY }\n}',
    '#set document(\n  title: "BODY \\" )",\n\n)',
    '#show heading: it => text("BODY", it)',
    '#for adress in ("BODY",) { BODY }',
    "#if adress { BODY } else if enviroment { BODY } else { BODY }",
    "// BODY $ `",
    "/* BODY /* BODY */\n\nBODY */",
    "```py\nBODY ` #f(\n\nBODY\n```",
    "Run `BODY #f(` first.",
    '$ "BODY $" \\$ #f("$")\n\nBODY $',
    "The value $BODY$ is small.",
    'Run #raw("BODY") first.',
    "Run #custom[BODY] first.",
    "#code-block[BODY]",
    '#image("BODY") <adress>',
    "See @adress[BODY] and https://a.example/((enviroment)) first.",
]
QUOTED_TEMPLATES = ["#quote(block: true)[\n  BODY\n\n  BODY\n]", "Read #quote[BODY] first."]
UNCLOSED_TEMPLATES = [
    "#f(BODY",
    "#f[BODY",
    "#{ BODY",
    "#f(BODY]",
    '#let a = "BODY',
    "See $BODY",
    "See `BODY",
    "```\nBODY",
    "/* BODY",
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
    assert fix_prose(checker, read_typst(source)) == expected


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_closed_construct_is_masked_without_a_warning(template):
    prose = read_typst(f"{template}\n\nAfter.\n")
    texts = get_passage_texts(prose)
    assert (texts[-1], prose.warnings) == ("After.", [])
    assert "BODY" not in "".join(texts)


@pytest.mark.parametrize("template", UNCLOSED_TEMPLATES)
def test_an_unclosed_construct_is_reported_and_checking_resumes(template):
    prose = read_typst(f"Before.\n\n{template}\n\nAfter $x$ and `y` too.\n")
    texts = get_passage_texts(prose)
    assert [warning.line for warning in prose.warnings] == [3]
    assert texts[-1] == "After @ and @ too."
    assert "BODY" not in "".join(texts)


def test_checking_resumes_after_the_lookahead_budget_is_exhausted():
    prose = read_typst("#f(a\n\n" * 60 + "word " * 8000 + "\n\n#emph[After].")
    assert len(prose.warnings) == 60
    assert get_passage_texts(prose)[-1] == "After."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\ufeff= A _title_ <a>\nOne *two*\nthree.", ["A title", "One two three."]),
        ("- one\n  two\n+ three\nFour.", ["one two", "three", "Four."]),
        ('See #link("a")[the #emph[page]] or #link("a").', ["See the page or @."]),
        ("One#footnote[A note.] two.", ["A note.", "One two."]),
        ("It has #a.b(1).c. See #name; or @a:b.", ["It has @. See @ or @."]),
        ("A~b -- c \\# caf\\u{e9} \\ d-?e [f] a_b.", ["A b \u2013 c # caf\u00e9 de [f] a_b."]),
        ('#figure(image("a"), caption: [A cat])', ["A cat"]),
        ("#table([a], [b], table.cell[c])", ["a", "b", "c"]),
        ("#theorem[\n  One.\n\n  Two.\n]", ["One.", "Two."]),
        ("#let summary = [One.]\nTwo.", ["One.", "Two."]),
        ("It is #if a [b] else [c] today.", ["It is @ today."]),
        ("One // a\ntwo.", ["One two."]),
        ("Let\n$ a $\nhold.", ["Let", "hold."]),
    ],
)
def test_prose_is_extracted(source, expected):
    prose = read_typst(source)
    assert (get_passage_texts(prose), prose.warnings) == (expected, [])


def test_passages_have_the_kind_of_their_markup():
    prose = read_typst("= One\n- Two.\nThree.\n#heading[Four]\n#table([Five.])\n#note[Six.]")
    assert [item.kind for item in prose.passages] == [
        PassageKind.HEADING,
        PassageKind.ITEM,
        PassageKind.BODY,
    ] * 2


def test_unclosed_emphasis_is_reported_and_checked():
    prose = read_typst("One.\n\nA *word.\n\nA *word*.")
    assert get_passage_texts(prose) == ["One.", "A word.", "A word."]
    assert prose.warnings == [(3, "unclosed *; its text is checked")]


def test_comments_suppress_checking():
    source = (
        "one\n// emendo: off\ntwo\n/* emendo: on */\nthree\nfour // emendo: ignore-line\n"
        "#table(\n// emendo: ignore-next-line\n[five],\n[six])"
    )
    assert find_unsuppressed_words(read_typst(source)) == ["one", "three", "six"]


def test_quotations_are_quoted_spans():
    prose = read_typst("One.\n\n#quote(block: true)[Two.]")
    assert get_quoted_texts(prose) == ["#quote(block: true)[Two.]"]


@pytest.mark.parametrize(
    ("source", "old_text", "new_text", "expected"),
    [
        ("#emph[It go] on.", "go", "goes", "#emph[It goes] on."),
        ("A #name go on.", "go", "goes", "A #name goes on."),
        ("It go.", "go", "#go", None),
        ("A #name like it.", " like", "-like", None),
        ("See #name. Then go.", " Then", "Then", None),
        ("See #f() (or not).", " (or", "(or", None),
        ("See @a , b.", " , b", ".b", None),
        ("An _odd_,word.", ",word", "word", None),
        ("Go,\nthen, stop.", "then,", "", None),
        ("So - it goes.", "So ", "", None),
    ],
)
def test_a_replacement_never_changes_the_markup(source, old_text, new_text, expected):
    assert replace_in_prose(read_typst(source), old_text, new_text) == expected


@pytest.mark.parametrize(("opener", "closer"), [("#emph[", "]"), ("#f(", ")"), ("#$", "$")])
def test_nesting_is_limited_to_100_levels(opener, closer):
    assert read_typst(opener * 100 + "text" + closer * 100).warnings == []
    with pytest.raises(InputError, match="nested more than 100"):
        read_typst(opener * 101 + "text" + closer * 101)


FRAGMENTS = [
    *'# #f #emph #let #if else ( ) [ ] { } $ ` ``` " /* */ // \\ \\u{d800} * _ @a <a> ; .'.split(),
    *("= ", "- ", "\n", "\n\n", "\r", " ", "word", "caf\u00e9", "\ufeff", "https://", "#context "),
]


@settings(max_examples=200)
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=20))
def test_literal_segments_match_the_source_in_any_malformed_document(fragments):
    assert_segments_match_source(read_typst("".join(fragments)))
