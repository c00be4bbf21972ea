"""Markdown, HTML and plain text: no construct hides later text, and none is rewritten."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from syntax_helpers import extract_passages

from emendo.documents.syntaxes.markdown_masking import MAX_UNCLOSED_HTML_BLOCKS
from emendo.documents.syntaxes.registry import read_prose
from emendo.runtime.errors import InputError

PLANTED_ERROR, CORRECTION = "We recieved the letter.", "We received the letter."
# In each template, BODY stands for text with errors that must not be corrected.
BODIES = [
    "the adress of teh enviroment",
    "we beleive that the caf\u00e9 is open",
    "recieve the the mesage",
]
SHARED_TEMPLATES = [
    "<!-- BODY -->",
    "<!--\nBODY\n\nBODY\n-->",
    "<pre>\nBODY\n\nBODY\n</pre>",
    "<div><pre>\nBODY\n\nBODY\n</pre></div>",
    "<script>\nif (a < b) f('<p>BODY</p>')\n</script>",
    "<style>\n/* BODY */\n</style>",
    '<div title="BODY > BODY"></div>',
    '<p translate="no">BODY</p>',
    "<p>Run <code>BODY</code> first.</p>",
    "<p>Read <q>BODY</q> in <cite>BODY</cite> first.</p>",
    "<blockquote>\n\nBODY\n\n</blockquote>",
    "{% highlight html %}\nBODY\n\n<!-- BODY\n{% endhighlight %}",
    "{%- comment -%}\nBODY\n{%- endcomment -%}",
    "{{< highlight go >}}\nBODY\n{{< /highlight >}}",
    "{% include note.html\n   text='BODY' %}",
    "<?php echo $page->get('BODY'); ?>",
]
TEMPLATES = {
    "plain": [
        "> BODY\n> BODY",
        ">> BODY\n>\n> BODY",
        'Her poem "BODY" won a prize.',
        "References\n\nLee, A. (2019). BODY.",
        "See https://a.example/enviroment/teh for details.",
        "# emendo: off\nBODY\n# emendo: on",
    ],
    "html": SHARED_TEMPLATES,
    "markdown": [
        *SHARED_TEMPLATES,
        "```sh\nBODY\n\n<!-- {% highlight sh %}\n```",
        "~~~\nBODY\n~~~",
        "Run this:\n\n    BODY",
        "Start with this:\n\n    ```\n    BODY",
        "Run `BODY <!--` first.",
        "$$\nBODY\n$$",
        "> BODY\nBODY",
        "---\ntitle: BODY\n---",
        "\\begin{align}\nBODY\n\nBODY\n\\end{align}",
        "See Section \\ref{BODY} below.",
        '[label]: ../enviroment "BODY"',
        '![BODY](enviroment "BODY")',
        '<details>\n<summary>More</summary>\nSee [it](enviroment "BODY") and `BODY`.\n</details>',
        "<details>\n```\nBODY\n\nBODY\n```\n</details>",
        "<div title='BODY'\n></div>",
    ],
}
SHARED_UNCLOSED_TEMPLATES = [
    "<!-- BODY",
    "{% highlight sh %}\nBODY",
    "<p>Run <code>BODY",
    '<div title="BODY',
    "<?php BODY",
    "<script>\nBODY",
    "<pre>\nBODY",
]
UNCLOSED_TEMPLATES = {
    "html": [*SHARED_UNCLOSED_TEMPLATES, "<title>BODY", "<textarea>BODY", "</div BODY"],
    "markdown": [*SHARED_UNCLOSED_TEMPLATES, "Run <kbd>BODY", "\\begin{align}\nBODY"],
}


def format_paragraph(text, syntax):
    return f"<p>{text}</p>" if syntax == "html" else text


def assert_only_planted_errors_are_fixed(checker, constructs, syntax, line_end):
    source, expected = (
        "".join(
            f"{construct}\n\n{format_paragraph(sentence, syntax)}\n\n" for construct in constructs
        ).replace("\n", line_end)
        for sentence in (PLANTED_ERROR, CORRECTION)
    )
    assert checker.fix(source, syntax=syntax) == expected


def build_constructs(templates):
    return st.builds(
        str.replace, st.sampled_from(templates), st.just("BODY"), st.sampled_from(BODIES)
    )


@pytest.mark.parametrize("syntax", TEMPLATES)
@settings(max_examples=25)
@given(data=st.data(), line_end=st.sampled_from(["\n", "\r\n"]))
def test_an_error_after_any_construct_is_fixed_and_the_construct_is_unchanged(
    checker, syntax, data, line_end
):
    constructs = data.draw(st.lists(build_constructs(TEMPLATES[syntax]), min_size=1, max_size=5))
    if syntax in UNCLOSED_TEMPLATES:
        constructs.append(data.draw(build_constructs(UNCLOSED_TEMPLATES[syntax])))
    assert_only_planted_errors_are_fixed(checker, constructs, syntax, line_end)


@pytest.mark.parametrize("body", BODIES)
def test_each_body_would_be_rewritten_as_prose(checker, body):
    assert checker.fix(body) != body


@pytest.mark.parametrize(
    ("syntax", "template"),
    [(syntax, template) for syntax, templates in TEMPLATES.items() for template in templates],
)
def test_a_closed_construct_is_unchanged_and_has_no_warning(checker, syntax, template):
    construct = template.replace("BODY", BODIES[0])
    assert read_prose(construct, syntax).warnings == []
    assert_only_planted_errors_are_fixed(checker, [construct], syntax, "\n")


@pytest.mark.parametrize(
    ("syntax", "template"),
    [(name, template) for name, templates in UNCLOSED_TEMPLATES.items() for template in templates],
)
def test_an_unclosed_construct_is_reported_and_checking_resumes(syntax, template):
    text = f"Before.\n\n{template}\n\n{format_paragraph('After.', syntax)}\n"
    (warning,) = read_prose(text, syntax).warnings
    assert warning.line == 3
    assert warning.message.startswith("unclosed ")
    visible = extract_passages(text, syntax)
    assert visible[-1] == "After."
    assert "BODY" not in "".join(visible)


@pytest.mark.parametrize("syntax", ["markdown", "html"])
@pytest.mark.parametrize(("start_tag", "end_tag"), [("<!--", "-->"), ("<pre>", "</pre>")])
def test_a_later_construct_does_not_close_an_unclosed_one(syntax, start_tag, end_tag):
    text = f"{start_tag} one\n\n<p>Middle.</p>\n\n{start_tag} two {end_tag}\n\n<p>After.</p>"
    assert extract_passages(text, syntax) == ["Middle.", "After."]
    assert [warning.line for warning in read_prose(text, syntax).warnings] == [1]


def test_markdown_after_an_unclosed_comment_is_still_markdown():
    assert extract_passages("<!-- one\n\n```\ncode\n```\n\n*After*.", "markdown") == ["After."]


@pytest.mark.parametrize(
    ("text", "syntax", "message"),
    [
        ("A.\n\n```\nb\n\nc", "markdown", "unclosed code fence; the text in it is not checked"),
        ("A.\n\n<span lang=fr>b<p>c", "html", "unclosed <span>; the text in it is not checked"),
        (
            "A.\n\n<blockquote>\n\nb",
            "markdown",
            "unclosed <blockquote>; the rest is treated as quoted",
        ),
    ],
)
def test_a_construct_with_no_recovery_point_is_reported(text, syntax, message):
    assert read_prose(text, syntax).warnings == [(3, message)]


def test_too_many_unclosed_html_blocks_are_refused():
    text = "<!-- one\n\n" * MAX_UNCLOSED_HTML_BLOCKS
    assert len(read_prose(text, "markdown").warnings) == MAX_UNCLOSED_HTML_BLOCKS
    with pytest.raises(InputError, match="unclosed HTML blocks exceed the limit of 100"):
        read_prose(text * 2, "markdown")


def test_rules_in_mid_document_are_not_front_matter():
    text = "Before.\n\n---\nHe has two sisters.\n\n---\n\nAfter."
    assert extract_passages(text, "markdown") == ["Before.", "He has two sisters.", "After."]


@pytest.mark.parametrize(
    "front_matter",
    ["---\nTitle: a\n\nb: c\n---", "---\n\na: b\n...", "+++\na = 'b'\n+++", "---\n---"],
)
def test_front_matter_is_hidden(front_matter):
    assert extract_passages(f"{front_matter}\nAfter.\n\n---\n", "markdown") == ["After."]


def test_an_html_block_may_have_a_line_that_starts_with_an_angle_bracket():
    assert extract_passages('<div class="a"\n>Some text.</div>', "markdown") == ["Some text."]


def test_an_autolink_or_a_line_of_tildes_in_an_html_block_hides_no_text():
    text = "<div>\n~~~~\n<p>See <https://a.example> first.</p></div>"
    assert extract_passages(text, "markdown") == ["See @ first."]


def test_a_template_block_that_is_named_in_code_hides_nothing():
    text = "Use `{% highlight %}` first.\n\nMiddle.\n\nUse `{% endhighlight %}` last."
    assert extract_passages(text, "markdown") == ["Use @ first.", "Middle.", "Use @ last."]


FRAGMENTS = [
    *"<!-- --> <p> </p> <pre> </pre> <code> <script> <a <? <![CDATA[".split(),
    *"> ``` --- {% %} & &amp;".split(),
    *("{% comment %}", "{% endcomment %}", "\\", '"', "=", "- ", "\n", "\n\n", "\r", "\t", " "),
    *("word", "caf\u00e9", "\ufeff", "\x00", "\f", "<blockquote>", "[a](b)"),
]


@pytest.mark.parametrize("syntax", TEMPLATES)
@settings(max_examples=150)
@given(fragments=st.lists(st.sampled_from(FRAGMENTS), max_size=20))
def test_literal_segments_match_the_source_in_any_malformed_document(syntax, fragments):
    source = "".join(fragments)
    for passage in read_prose(source, syntax).passages:
        for offset, start, end, is_literal, _ in passage.segments:
            assert 0 <= start <= end <= len(source)
            assert not is_literal or passage.text.startswith(source[start:end], offset)
