import pytest

from emendo.documents.syntaxes.registry import SYNTAXES, read_prose
from emendo.text.tokens import tokenize


def get_quoted_words(text, syntax="plain"):
    prose = read_prose(text, syntax)
    return " ".join(
        token.text
        for passage in prose.passages
        for token in tokenize(passage.text)
        if token.text.isalpha()
        and prose.is_quoted(passage.get_source_span(token.start, token.end)[0])
    )


@pytest.mark.parametrize(
    "template",
    [
        'Her poem "{}" won a prize.',
        "Her poem “{}” won a prize.",
        "Her poem ‘{}’ won the pupils’ prize.",
        "Her poem '{}' didn't win.",
        "Her poem «{}» won a prize.",
        '"{}" is the title.',
        '"{}." is wrong.',
        'Here is an example: "{}."',
        'Avoid errors, e.g. "{}."',
        'Lee writes, "{}."',
        'Lee said, "{}" (2019, p. 4).',
        'She told a story called "{}".',
        "He said, \"I liked '{}' a lot.\"",
    ],
)
def test_titles_examples_and_citations_are_quoted(template):
    assert get_quoted_words(template.format("We has a dog")) == "We has a dog"


@pytest.mark.parametrize(
    "text",
    [
        'She said, "We has a dog."',
        'She said to her brother: "We has a dog".',
        'He asked me "where you go" and left.',
        '"We has a dog," my little sister said.',
        '"We has a dog!" shouted Tom.',
        "‘We don’t has a dog,’ she whispered.",
        'Tom came in. "Where you go?" Nobody knew.',
        '"Hello," he said. "We has a dog."',
        "''We has a dog!'' she screamed.",
    ],
)
def test_dialogue_is_not_quoted(text):
    assert get_quoted_words(text) == ""


@pytest.mark.parametrize(
    "text",
    ["In the '90s the boys' dog ran.", 'A 5" nail and a 7" screw.', 'An unclosed "mark is text.'],
)
def test_apostrophes_and_unpaired_marks_quote_nothing(text):
    assert get_quoted_words(text) == ""


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_quoted_title_is_found_in_every_syntax(syntax):
    templates = {
        "python": "# PROSE",
        "notebook": '{"cells": [{"cell_type": "markdown", "source": "PROSE"}]}',
    }
    source = templates.get(syntax, "PROSE").replace("PROSE", "Her poem “We has a dog” won.")
    assert get_quoted_words(source, syntax) == "We has a dog"


@pytest.mark.parametrize(
    ("text", "syntax"),
    [
        ("Before.\n> We has\n> a dog.\nAfter.", "plain"),
        ("Before.\n\n> We has\na dog.\n\nAfter.", "markdown"),
        ("Before.\n\n> <div class=\n> 'x'>We has\n> a dog.</div>\n\nAfter.", "markdown"),
        ("Before.\n\n<blockquote>\n\nWe has\n\na dog.\n\n</blockquote>\n\nAfter.", "markdown"),
        ('Before.\n\n- "We has a dog."\n\nAfter.', "markdown"),
        ("<p>Before.<blockquote><p>We has<p>a dog.</blockquote><p>After.", "html"),
        ("<p>Before.<div><blockquote>We has a dog.</div><p>After.", "html"),
        ("<p>Before &quot;We has <b>a</b> dog&quot; and after.", "html"),
        ("<p>Before.</p><ol class='references'><li>We has a dog.</ol><p>After.", "html"),
    ],
)
def test_only_the_quotation_is_quoted(text, syntax):
    assert get_quoted_words(text, syntax) == "We has a dog"


@pytest.mark.parametrize("syntax", ["markdown", "html"])
@pytest.mark.parametrize("tag", ["q", "cite"])
def test_inline_quotation_elements_are_quoted(tag, syntax):
    text = f"Read <{tag}>We has a dog</{tag}> today."
    prose = read_prose(text, syntax)
    is_quoted = [prose.is_quoted(text.index(word)) for word in ("Read", "has", "today")]
    assert is_quoted == [False, True, False]


def test_a_markdown_callout_is_not_quoted():
    assert get_quoted_words("> [!NOTE]\n> We has a dog.", "markdown") == ""


@pytest.mark.parametrize(
    ("text", "syntax"),
    [
        ("In 2020.\n\nReferences\n\nLee (2019). Dog.\n\nOne.\n\nTwo.\n\nIn 2021.", "plain"),
        ("In 2020.\n\n## 7. Works Cited\n\n- Lee. Dog.\n\n## Notes\n\nIn 2021.", "markdown"),
        ("<h2>Bibliography</h2><h3>Books</h3><p>Lee, 2019. Dog.<h2>Notes</h2><p>In 2021.", "html"),
    ],
)
def test_bibliography_entries_are_quoted(text, syntax):
    assert get_quoted_words(text, syntax) == "Lee Dog"


@pytest.mark.parametrize(
    "text", ["## References\n\nA reference is a pointer.", "- References\n- Index of terms"]
)
def test_a_bibliography_title_without_entries_quotes_nothing(text):
    assert get_quoted_words(text, "markdown") == ""
