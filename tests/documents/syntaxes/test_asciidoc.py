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
    get_quoted_words,
    replace_in_prose,
)

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes.asciidoc import read_asciidoc
from emendo.runtime.errors import InputError

TEMPLATES = [
    "[source,shell]\n----\nBODY\n\n-----\nBODY\n----",
    "....\nBODY\n....",
    "++++\nBODY\n++++",
    "////\nBODY\n\nBODY\n////",
    "```sh\nBODY\n```",
    "[source]\nBODY\n* BODY",
    "[plantuml]\n--\nBODY\n--",
    "[verse]\nBODY",
    " BODY\nBODY",
    "====\n----\nBODY\n----\n====",
    "* An item\n+\n----\nBODY\n----",
    "// BODY",
    ":description: BODY \\\nBODY",
    "image::enviroment.png[BODY]",
    "include::enviroment.adoc[BODY]",
    "Run `BODY` or +BODY+ first.",
    "Run ``BODY`` or pass:[BODY] or stem:[BODY] first.",
    "See <<BODY>> and image:a.png[BODY] first.",
    '[cols="m,l"]\n|===\n|BODY |BODY\n|===',
    ",===\nBODY\n,===",
    "____\nBODY\n____",
    "[quote,Lee]\nBODY",
    "> BODY\n> BODY",
    "* [[[lee]]] BODY",
    "// emendo: off\nBODY\n// emendo: on",
    "// emendo: ignore-next-line\nBODY",
]
UNCLOSED_TEMPLATES = ["Run `BODY", "See link:a.html[BODY", "======\nBODY"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("One *two* _three_ [.a]#four# **f**ive +\nsix.", ["One two three four five six."]),
        ("Use `a`, {name}, a_b and C++ here.", ["Use @, @, a_b and C@ here."]),
        ('A "`big cat`", (`"`) and "`a/b c`".', ["A \u201cbig cat\u201d, (@) and @."]),
        (
            "See https://a.example/_b_[the docs^] or <<a,the guide>>.",
            ["See the docs or the guide."],
        ),
        ("See https://a.example/_b, kbd:[Ctrl+C] and link:a[b].", ["See @, @ and @."]),
        ("One.footnote:[See link:a[the docs] too.] Two.", ["One. Two.", "See the docs too."]),
        ("[[a]]One (((index)))two.", ["One two."]),
        ("One\n// comment\nifdef::a[]\ntwo\nendif::[]\nthree.", ["One two three."]),
        ("= Title\nAn Author\n:toc:\n\n== Section ==\nText.", ["Title", "Section", "Text."]),
        ("---\ntitle: a\n---\nText.", ["Text."]),
        (".A title\nNOTE: Text.", ["A title", "Text."]),
        ("* [x] One\n  two\n** Three\n. Four\n<1> Five", ["One two", "Three", "Four", "Five"]),
        ("-a:: One\n-b::\n\tTwo\n-c::\n\n\tThree", ["One", "Two", "Three"]),
        ("[NOTE]\n====\nOne.\n\n--\nTwo.\n--\n====", ["One.", "Two."]),
        ("|===\n|One 2+|Two\nthree m|code\na|\n code\n|===", ["One", "Two three"]),
        ('[cols="2*,m"]\n|===\n|One|Two|code\n2+|Three|code\n|===', ["One", "Two", "Three"]),
        ("\ufeff// comment\r\rOne\rtwo.", ["One two."]),
    ],
)
def test_only_prose_is_read(source, expected):
    document = read_asciidoc(source)
    assert get_passage_texts(document) == expected
    assert document.warnings == []


def test_titles_items_and_lead_ins_need_not_be_sentences():
    document = read_asciidoc("== One\n\nSecond\n------\nBody.\n\nLead in\n\n* Item.")
    kinds = [passage.kind for passage in document.passages]
    assert kinds == [
        PassageKind.HEADING,
        PassageKind.HEADING,
        PassageKind.BODY,
        PassageKind.ITEM,
        PassageKind.ITEM,
    ]


def test_quotation_blocks_are_quoted():
    source = "own\n\n____\none\n____\n\n> two\n\n====\nown\n===="
    assert get_quoted_words(read_asciidoc(source)) == ["one", "two"]


@pytest.mark.parametrize(
    ("source", "old", "new", "is_accepted"),
    [
        ("== One cat", "cat", "kittens", True),
        ("== One cat\n\nSee <<_one_cat>>.", "cat", "dog", False),
        ("== One cat\n\nSee xref:a.adoc#_one_cat[].", "cat", "dog", False),
        ("== One cat\n\n<<One cat>>:: Text.", "cat", "dog", False),
        ("One cat\n-------", "cat", "kittens", False),
        ("One cat\n-------", "cat", "dog", True),
        ("One cat\n----\ncode\n----", "cat", "", False),
        ("A kitten\n----\ncode\n----", "kitten", "cat", False),
        ("|===\n|One cat|Two\n|===", "cat", "kittens", True),
        ("The NOTE: label", "The ", "", False),
        ("A *big cat* sleeps", "big", "", False),
        ("A cat sleeps", "cat", "cat::", False),
        ("A cat; it sleeps", "cat", "cat;", False),
    ],
)
def test_a_replacement_that_could_change_the_structure_is_rejected(source, old, new, is_accepted):
    expected = source.replace(old, new) if is_accepted else None
    assert replace_in_prose(read_asciidoc(source), old, new) == expected


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_closed_construct_is_unchanged_and_has_no_warning(checker, template):
    construct = template.replace("BODY", PLANTED_ERROR[:-1])
    document = read_asciidoc(f"{construct}\n\n{PLANTED_ERROR}")
    assert document.warnings == []
    assert fix_prose(checker, document) == f"{construct}\n\n{CORRECTION}"


@pytest.mark.parametrize("template", [*UNCLOSED_TEMPLATES, "----\nBODY", "|===\n|BODY"])
def test_malformed_markup_is_reported_and_checking_resumes(template):
    document = read_asciidoc(f"Before.\n\n{template}\n\nAfter.")
    (warning,) = document.warnings
    assert warning.line == 3
    assert warning.message.startswith("unclosed ")
    assert get_passage_texts(document)[-1] == "After."
    assert "BODY" not in "".join(get_passage_texts(document))


def test_text_after_an_unclosed_listing_is_checked_but_not_fixed(checker):
    document = read_asciidoc(f"----\ncode\n\n{PLANTED_ERROR}")
    (suggestion,) = checker.check_prose(document).suggestions
    assert (suggestion.original, suggestion.auto_fix) == ("recieved", False)


@settings(max_examples=25)
@given(constructs=build_construct_lists(TEMPLATES + UNCLOSED_TEMPLATES[:2]), line_end=LINE_ENDS)
def test_an_error_after_any_construct_is_fixed_and_the_construct_is_unchanged(
    checker, constructs, line_end
):
    assert_only_planted_errors_are_fixed(checker, read_asciidoc, constructs, line_end)


FRAGMENTS = [
    *'` `` * _ + :: [ ] [[ << >> , " | a| |=== ---- ==== -- // word footnote:[ link:a['.split(),
    *("\n", "\n\n", "\r", "\t", " ", "* ", "== ", "> ", ".", "[cols=0*]", "\ufeff", "\f", "\u00a0"),
]


@settings(max_examples=300)
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=25))
def test_segments_match_the_source_in_any_malformed_document(fragments):
    assert_segments_match_source(read_asciidoc("".join(fragments)))


def build_nested_blocks(depth):
    delimiters = ["=" * (4 + level) for level in range(depth)]
    return "\n".join([*delimiters, "Text.", *reversed(delimiters)])


def test_nesting_past_the_limit_is_refused():
    assert get_passage_texts(read_asciidoc(build_nested_blocks(100))) == ["Text."]
    with pytest.raises(InputError, match="100"):
        read_asciidoc(build_nested_blocks(101))
