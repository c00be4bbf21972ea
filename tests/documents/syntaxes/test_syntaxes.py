import pytest
from syntax_helpers import extract_passages

from emendo.documents.limits import MAX_TEXT_CHARACTERS
from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes.registry import read_prose
from emendo.runtime.errors import InputError

MARKDOWN = """\
---
title: hidden
---

# A *title* {#id}

> Call `f()` and [read this](http://a.example "tip"), as $x$ &amp; <kbd>Q</kbd>
> say[^1] in ![alt](i.png) or <http://a.example> \\*now\\* [@key] {{ page.x }}.

- [x] one
  - two

| left | right |
|---|---|
| a cell | `code` |

    indented code

<div>A <b>block</b></div>

[^1]: A note.
"""
LATEX = r"""\documentclass{article}
\newcommand{\x}{not prose}
\begin{document} % up to \end{document}
\section[short]{A \emph{title}}\label{s}
As in~\cite[p.~2]{k}, the caf\'e % a comment
has ``$x$'' and 5\% of \mine{a}{b}\footnote{A note.} in \href{http://a.example/%20}{a link}.
\begin{equation} a = b \end{equation}
holds for \verb|{%| too.
\begin{minted}{c} if (a) { $ \end{minted}
\begin{itemize}[nosep] \item one \item[b] two \end{itemize}
\begin{tabular}{ll} left & right \\ \hline \end{tabular}
\end{document} after
"""
HTML = """<!doctype html><title>A title</title><style>p { color: red }</style>
<script>let a = "<p>no</p>";</script>
<p title="not prose">It&rsquo;s <em>very</em>
good &amp; <code>x &lt; y</code> in <span lang="fr">le monde</span><sup>1</sup>.
<p>Next<br>line<pre>code</pre><ul><li>one<li>two</ul><![if x]>
<table><tr><td>left<td>right</table>"""


def test_only_prose_is_extracted_from_markdown():
    assert extract_passages(MARKDOWN, "markdown") == [
        "A title",
        "Call @ and read this, as @ & @ say in @ or @ *now* @ @.",
        *("one", "two", "left", "right", "a cell", "A block", "A note."),
    ]


def test_only_prose_is_extracted_from_latex():
    assert extract_passages(LATEX, "latex") == [
        "A title",
        "A note.",
        "As in @, the café has “@” and 5% of @ in a link. @ holds for @ too.",
        *("one", "two", "left", "right"),
    ]


def test_only_prose_is_extracted_from_html():
    assert extract_passages(HTML, "html") == [
        "A title",
        "It’s very good & @ in @.",
        *("Next line", "one", "two", "left", "right"),
    ]


@pytest.mark.parametrize(
    ("text", "syntax"), [(MARKDOWN, "markdown"), (LATEX, "latex"), (HTML, "html")]
)
def test_crlf_and_lf_give_the_same_passages(text, syntax):
    assert extract_passages(text.replace("\n", "\r\n"), syntax) == extract_passages(text, syntax)


def test_front_matter_is_detected_after_a_byte_order_mark():
    assert extract_passages("\ufeff---\ntitle: hidden\n---\nCafé *open*", "markdown") == [
        "Café open"
    ]


def test_plain_text_joins_wrapped_lines_but_not_titles_or_lists():
    text = (
        "My holiday\nLast summer my family and I took the slow night train all the way to\n"
        "Lisbon, and it was\nhot.\n\n- a map\n2. a hat\n"
    )
    passages = read_prose(text, "plain").passages
    assert [(passage.text.split()[-1], passage.kind) for passage in passages] == [
        ("holiday", PassageKind.ITEM),
        ("hot.", PassageKind.BODY),
        ("map", PassageKind.ITEM),
        ("hat", PassageKind.ITEM),
    ]


@pytest.mark.parametrize(
    ("text", "syntax"),
    [(">" * 5000 + " a", "markdown"), ("{" * 5000, "latex"), ("<div>" * 5000, "html")],
    ids=["markdown", "latex", "html"],
)
def test_deep_nesting_is_refused(text, syntax):
    with pytest.raises(InputError, match="nested more than 100 deep"):
        read_prose(text, syntax)


def test_unclosed_paragraphs_and_items_are_not_nesting():
    assert len(extract_passages("<p>a" * 300 + "<ul>" + "<li>b" * 300, "html")) == 600


def test_text_over_the_length_limit_is_rejected():
    with pytest.raises(InputError, match="limit of 20,000,000 characters"):
        read_prose("a" * (MAX_TEXT_CHARACTERS + 1), "plain")
