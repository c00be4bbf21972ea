"""The logic of `Checker`, with a scripted tagger that shows from 0.4 and fixes from 0.6."""

import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from helpers import list_changes
from scripted_tagger import build_scripted_model

from emendo import Checker, EmendoError, Suggestion
from emendo.documents.syntaxes.registry import read_prose

SCRIPT = {
    "She go to school .": [(1, 2, "goes", 0.9)],
    "We recieved it .": [(1, 2, "received", 0.9)],
    "They walks home .": [(1, 2, "walk", 0.5)],
    "He walk home .": [(1, 2, "walks", 0.3)],
    "These new shoes looks very expensive .": [(3, 4, "look", 0.9)],
    "These shoes looks very beautifull .": [(2, 3, "look", 0.9), (4, 5, "beautiful", 0.9)],
    'He don\'t like the café near the " old " port .': [(1, 2, "doesn't", 0.9)],
    "I dont know why .": [(1, 2, "don't", 0.9)],
    "Becuase it rained , we stayed .": [(0, 1, "Because", 0.9)],
    "which takes a moment .": [(0, 1, "Which", 0.9)],
    "Dog barked at us .": [(0, 1, "A dog", 0.9)],
}


def build_checker(**options):
    return Checker(model=build_scripted_model(SCRIPT), **options)


@pytest.fixture(scope="module")
def checker():
    return build_checker()


def test_a_suggestion_has_a_span_a_type_and_a_message(checker):
    message = "The subject “She” is singular, so the verb is “goes”."
    assert checker.check("She go to school.") == [
        Suggestion(4, 6, "go", ("goes",), "R:VERB:SVA", message, 0.9, True, "agreement-subject")
    ]


@pytest.mark.parametrize("text", ["", " \n\n", "...", "🎂", "\ufeff", "\ufffc"])
def test_text_with_no_words_has_no_suggestions(checker, text):
    assert (checker.check(text), checker.fix(text)) == ([], text)


def test_a_checker_with_a_cache_is_thread_safe(checker):
    shared_checker, texts = build_checker(threads=2, remember=200), list(SCRIPT) * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared_checker.check, texts)) == list(map(checker.check, texts))


@pytest.mark.parametrize(("capacity", "expected_count"), [(0, 2), (200, 1)])
def test_a_cached_sentence_is_not_encoded_again(capacity, expected_count):
    checker = build_checker(remember=capacity)
    assert checker.check("We left.") == checker.check("We left.") == []
    assert len(checker.model.tagger.encoded_sentences) == expected_count


@pytest.mark.parametrize(("text", "expected_count"), [("She go to school.", 1), ("", 0)])
def test_check_many_has_bounded_read_ahead(text, expected_count):
    counter = count()
    results = build_checker(threads=2).check_many(text for _ in islice(counter, 5000))
    assert list(map(len, islice(results, 3))) == [expected_count] * 3
    assert next(counter) < 300


@pytest.mark.parametrize(
    "transform",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" the ", "\u00a0the\u00a0"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”"),
    ],
    ids=["crlf", "no-break-space", "decomposed", "curly"],
)
def test_typography_is_normalized_for_the_model_and_preserved_in_the_output(checker, transform):
    source = 'He don\'t like the café\nnear the "old" port. We recieved it.\n'
    target = source.replace("don't", "doesn't").replace("recieved", "received")
    assert checker.fix(transform(source)) == transform(target)


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("It’s late.\n\n", "don’t"),
        ("It's late.\n\n", "don't"),
        ("It’s late. It’s dark.\n\nIt's cold. ", "don't"),
        ("It's late. It's dark.\n\nIt’s cold. ", "don’t"),
    ],
)
def test_a_new_apostrophe_follows_the_passage_and_then_the_document(checker, prefix, expected):
    assert list_changes(checker, f"{prefix}I dont know why.") == [("dont", expected)]


def test_spacing_around_punctuation_is_corrected(checker):
    source = "We ate rice ,beans,and fish.Then we left ."
    assert checker.fix(source) == "We ate rice, beans, and fish. Then we left."


@pytest.mark.parametrize(
    ("text", "error_count"),
    [
        ("It is slow.Secondly, it is late.", 1),
        ("It is slwo.It is late.", 1),
        ("A torch.Tensor is.", 0),
        ("Open the .txt file.", 0),
    ],
)
def test_a_missing_space_is_found_in_prose_but_not_in_code(checker, text, error_count):
    assert list_changes(checker, text) == [(".", ". ")] * error_count


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [(None, []), ("en-US", [("neighbour", "neighbor")]), ("en-GB", [("color", "colour")])],
)
def test_both_dialects_are_accepted_unless_one_is_set(dialect, expected):
    text = "My neighbour likes the color of the Labour Party."
    assert list_changes(build_checker(dialect=dialect), text) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["looks", "beautifull"]),
        ({"words": ["beautifull"]}, ["looks"]),
        ({"disable": ["VERB"]}, ["beautifull"]),
    ],
)
def test_listed_words_and_disabled_types_are_suppressed(options, expected):
    suggestions = build_checker(**options).check("These shoes looks very beautifull.")
    assert [suggestion.original for suggestion in suggestions] == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"go": True, "walks": False}),
        ({"min_confidence": 0.2}, {"go": True, "walks": False, "walk": False}),
        ({"min_confidence": 0.55}, {"go": True}),
        ({"fix_confidence": 0.2}, {"go": True, "walks": True, "walk": True}),
        ({"fix_confidence": 0.95}, {"go": False, "walks": False}),
        ({"min_confidence": 0.45, "fix_confidence": 0.2}, {"go": True, "walks": True}),
    ],
)
def test_the_thresholds_select_what_is_shown_and_what_is_fixed(options, expected):
    suggestions = build_checker(**options).check("She go to school. They walks home. He walk home.")
    assert {suggestion.original: suggestion.auto_fix for suggestion in suggestions} == expected


def test_min_confidence_can_only_raise_the_fix_threshold():
    assert build_checker(min_confidence=0.1).rewrite_confidence == 0.6
    assert build_checker(min_confidence=0.97).rewrite_confidence == 0.97


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dialect": "fr"}, "unknown dialect 'fr'"),
        ({"min_confidence": 2}, "min_confidence must be in"),
        ({"min_confidence": float("nan")}, "min_confidence must be in"),
        ({"disable": ["X"]}, "'X'"),
        ({"threads": 0}, "threads must be at least 1, got 0"),
    ],
)
def test_invalid_options_are_rejected(options, message):
    with pytest.raises(EmendoError, match=message):
        build_checker(**options)


@pytest.mark.parametrize(
    "foreign",
    [
        "Nous avons passé une très belle journée à la plage.",
        "Wir haben gestern einen langen Spaziergang gemacht.",
        "Mi hermana vive en una casa cerca del mar.",
        "Мы вчера долго гуляли по городу.",
    ],
)
def test_a_foreign_sentence_is_skipped_and_reported(checker, foreign):
    result = checker.check_prose(read_prose(f"{foreign} She go to school.", "plain"))
    assert result.foreign_spans == [(0, len(foreign))]
    assert [suggestion.original for suggestion in result.suggestions] == ["go"]


def test_heavily_misspelled_english_is_not_foreign(checker):
    prose = read_prose("i liek my freind becaus he is verry funy", "plain")
    assert checker.check_prose(prose).foreign_spans == []


@pytest.mark.parametrize(
    ("syntax", "template"),
    [
        ("markdown", "# {}"),
        ("markdown", "- {}"),
        ("markdown", "| {} |\n|---|\n"),
        ("html", "<h1>{}</h1>"),
        ("html", "<ul><li>{}</li></ul>"),
        ("latex", "\\section{{{}}}"),
        ("latex", "\\begin{{itemize}}\\item {}\\end{{itemize}}"),
    ],
)
def test_headings_items_and_cells_may_be_fragments(checker, syntax, template):
    text = "Dog barked at us."
    assert list_changes(checker, text, syntax) == [("Dog", "A dog")]
    assert list_changes(checker, template.format(text), syntax) == []


@pytest.mark.parametrize(
    ("syntax", "text"),
    [
        ("markdown", "> These *new* [shoes](a.md)\n> looks very expensive."),
        ("html", "<p>These <em>new</em> <a href=a>shoes</a>\nlooks very expensive.</p>"),
        ("latex", "These \\emph{new} \\textbf{shoes} % cheap\nlooks very expensive."),
    ],
)
def test_a_sentence_continues_across_inline_markup(checker, syntax, text):
    assert list_changes(checker, text, syntax) == [("looks", "look")]


@pytest.mark.parametrize(
    ("syntax", "template"),
    [
        ("markdown", "{}\n\n```\nget a\n```\n\n{}"),
        ("html", "<p>{}</p><pre>get a</pre><p>{}</p>"),
        ("latex", "{}\n\\begin{{verbatim}}get a\\end{{verbatim}}\n{}"),
    ],
)
def test_a_sentence_may_continue_across_a_code_block(checker, syntax, template):
    parts = ("Download a single file", "which takes a moment.")
    assert list_changes(checker, parts[1], syntax) == [("which", "Which")]
    assert list_changes(checker, template.format(*parts), syntax) == []


@pytest.mark.parametrize(
    ("syntax", "comment"),
    [
        ("markdown", "<!-- emendo: {} -->"),
        ("html", "<!-- emendo: {} -->"),
        ("latex", "% emendo: {}"),
        ("plain", "# emendo: {}"),
    ],
)
def test_directives_suppress_suggestions(checker, syntax, comment):
    off, on, ignore_line, ignore_next = map(
        comment.format, ("off", "on", "ignore-line", "ignore-next-line")
    )
    line = "We recieved it."
    text = "\n\n".join(
        [line, off, line, on, line, f"{line} {ignore_line}", f"{ignore_next}\n{line}", line]
    )
    suggestions = checker.check(text, syntax=syntax)
    assert [text.count("\n", 0, suggestion.start) for suggestion in suggestions] == [0, 8, 15]


def test_a_directive_in_a_code_block_has_no_effect(checker):
    text = "```\n<!-- emendo: off -->\n```\n\nWe recieved it."
    assert list_changes(checker, text, "markdown") == [("recieved", "received")]


def test_a_listed_word_matches_its_capitalized_form_in_tokenized_text(checker):
    line = "Becuase it rained , we stayed ."
    assert next(checker.fix_tokenized([line]))[0][0] == "Because it rained , we stayed ."
    assert next(build_checker(words=["becuase"]).fix_tokenized([line]))[0][0] == line
