import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from syntax_helpers import extract_passages

from emendo.documents.prose import PassageKind
from emendo.documents.syntaxes.latex import read_latex
from emendo.runtime.errors import InputError

SOURCE, TARGET = "We recieved the adress.", "We received the address."

# Constructs that hold no prose. CODE stands for text that must not change.
VERBATIM_TEMPLATES = [
    r"\verb|CODE|",
    r"\verb*+CODE+",
    r"\mintinline{sh}{CODE}",
    r"\mintinline[breaklines]{sh}|CODE|",
    r"\lstinline[language={[Sharp]C}]{CODE}",
    r"\lstinline!CODE!",
    r"\url {CODE}",
    r"\href {CODE} {}",
    "\\begin{semiverbatim}\nCODE\n\nCODE }\n\\end{semiverbatim}",
    "\\begin {lstlisting}[numbers=left]\n{ CODE\n\\end{lstlisting}",
    "\\lstnewenvironment{shell}{}{}\n\\begin{shell}\nCODE\n\\end{shell}",
    "\\DefineVerbatimEnvironment{log}{Verbatim}{}\n\\begin{log}\nCODE\n\\end{log}",
    "\\newenvironment{raw}{\\small\\verbatim}{\\endverbatim}\n\\begin{raw}\nCODE\n\\end{raw}",
    "\\MakeShortVerb{\\|} |CODE|",
    "% CODE {",
]
CONSTRUCTS = [
    r"\ref {adress}",
    "\\cite [see][ch.~4]\n  {adress}",
    r"\input adress",
    r"\includegraphics [angle=90, recieved] {adress}",
    "\\mine{a} % comment\n  [recieved] {the adress}",
    r"\vskip 1em plus 1fil \parindent=0pt",
    r"\cmidrule(recieved){1-2}",
    r"\let\adress=\verb",
    "\\begin{tabular} {>{$}l<{$} adress}\n\\end{tabular}",
    "\\begin{figure} [adress]\n\\end{figure}",
    r"\def\open{\begin{equation}}",
    r"\def\mine#1#2{$recieved #1}",
    r"\newcommand{\code}{\begin{verbatim}}",
    r"\newcommand \mine [1] {the adress}",
    r"\NewDocumentCommand{\mine}{m O{adress}} {the adress}",
    "\\newenvironment{eq}\n  {\\begin{equation}}\n  {\\end{equation}}\\begin{eq} adress \\end{eq}",
    r"\def\beq{\begin{equation}}\def\eeq{\end{equation}} \beq the adress \eeq",
    r"\newcommand{\bd}{\[}\newcommand{\ed}{\]} \bd the adress \ed",
    r"$adress \text{ if $adress$ } adress$$adress$",
    r"$$ the adress $$ \[ the adress \] \( the adress \)",
    "\\begin{tikzpicture} adress\n\n adress \\end{tikzpicture}",
    r"{\ttfamily the adress}",
    r"\begin{thebibliography}{9} \bibitem{a} We recieved it. \end{thebibliography}",
]
# Each malformed construct, with the delimiter that its warning names.
UNCLOSED_CONSTRUCTS = {
    "$ the adress": "$",
    "$$ the adress $": "$",
    "$the adress, $adress$": "$",
    r"\[ the adress": r"\[",
    r"\( the adress": r"\(",
    r"\cite{the adress": "{",
    r"\cite[the adress{adress}": "[",
    r"\mine {the adress": "{",
    r"\mintinline{sh}{the adress": "{",
    r"\verb|the adress": r"\verb",
    r"\begin{align} the adress \begin{cases} adress \end{cases}": r"\begin{align}",
    r"\begin{minted}{c} the adress": r"\begin{minted}",
}
CODE_FRAGMENTS = ["the adress", " $HOME ", "50%", "{a}", "\\[", "\\begin{equation}"]


@st.composite
def generate_construct(draw):
    code = "".join(draw(st.lists(st.sampled_from(CODE_FRAGMENTS), min_size=1, max_size=4)))
    templates = [*VERBATIM_TEMPLATES, *CONSTRUCTS, *UNCLOSED_CONSTRUCTS]
    return draw(st.sampled_from(templates)).replace("CODE", code)


@settings(max_examples=60)
@given(
    constructs=st.lists(generate_construct(), min_size=1, max_size=5),
    wrapper=st.sampled_from(
        ["BODY", "\\begin{document}\nBODY\\end{document}", "\\begin{center}\nBODY\\end{center}"]
    ),
    newline=st.sampled_from(["\n", "\r\n", " \n"]),
)
def test_error_after_any_construct_is_corrected_and_the_construct_is_unchanged(
    checker, constructs, wrapper, newline
):
    def build_document(sentence):
        body = "".join(f"{construct}\n\n{sentence}\n\n" for construct in constructs)
        return wrapper.replace("BODY", body).replace("\n", newline)

    assert checker.fix(build_document(SOURCE), syntax="latex") == build_document(TARGET)


@pytest.mark.parametrize("template", VERBATIM_TEMPLATES + CONSTRUCTS)
def test_well_formed_construct_shows_no_prose_and_gives_no_warning(template):
    text = template.replace("CODE", "".join(CODE_FRAGMENTS)) + "\nNext line."
    assert [passage.lstrip("@ ") for passage in extract_passages(text, "latex")] == ["Next line."]
    assert read_latex(text).warnings == []


@pytest.mark.parametrize(("construct", "delimiter"), UNCLOSED_CONSTRUCTS.items())
def test_unclosed_delimiter_is_reported_with_its_line(construct, delimiter):
    text = f"First.\n\nBefore $x$\n{construct}\nthe adress\n\nAfter $y$ ends."
    assert read_latex(text).warnings == [
        (4, f"unclosed {delimiter}: the rest of the paragraph is not checked")
    ]
    assert extract_passages(text, "latex") == ["First.", "Before @ @", "After @ ends."]


def test_unclosed_key_does_not_take_a_later_closing_brace():
    text = "{\\small See \\cite[a]{key\n\nNext paragraph.}"
    assert extract_passages(text, "latex") == ["See @", "Next paragraph."]


def test_unclosed_argument_adds_one_placeholder():
    (passage,) = read_latex(r"See \cite{key").passages
    assert passage.text == "See \ufffc"


def test_unclosed_prose_group_is_checked_and_reported():
    text = "One \\emph{two\n\nThree."
    assert extract_passages(text, "latex") == ["One two", "Three."]
    assert read_latex(text).warnings == [(1, "unclosed {: it is taken to end with the paragraph")]


def test_unclosed_dollar_ends_at_the_next_item():
    text = r"\begin{itemize}\item costs $5 \item has $x$ in it\end{itemize}"
    assert extract_passages(text, "latex") == ["costs @", "has @ in it"]


def test_conditional_end_of_document_does_not_end_checking():
    text = "\\begin{document}One.\n\n\\iffalse\\end{document}\\fi\n\nTwo.\\end{document} After."
    assert extract_passages(text, "latex") == ["One.", "Two."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\section {A title}", "A title"),
        (r"An \emph {odd} \textcolor {red} {word}", "An odd word"),
        (r"\LaTeX {\em is} good", "@ is good"),
        (r"\ref{a} {is} good", "@ is good"),
        (r"\cite{a} [see below]", "@ [see below]"),
        (r"{\scriptsize Small} print", "Small print"),
        (r"na\"\i ve na\"{\i}ve Stra\ss e fa\c cade caf{\'e}", "naïve naïve Straße façade café"),
        (r"He said \enquote{no}.", "He said “no”."),
    ],
)
def test_prose_beside_commands_is_read(text, expected):
    assert extract_passages(text, "latex") == [expected]


def test_title_is_the_only_prose_in_the_preamble():
    text = (
        "\\documentclass{article}\n\\newcommand{\\x}{\\title{No}}\n\\title[Short]{A title}\n"
        "\\author{A name}\n\\begin{document}Body.\\end{document}"
    )
    assert [(passage.text, passage.kind) for passage in read_latex(text).passages] == [
        ("A title", PassageKind.HEADING),
        ("Body.", PassageKind.BODY),
    ]


@pytest.mark.parametrize(
    "template",
    [
        *(
            f"\\begin{{{name}}}\nTEXT\n\nTEXT\n\\end{{{name}}}"
            for name in ("quote", "quotation", "verse", "displayquote")
        ),
        r"\begin{displaycquote}[3]{adress} TEXT \end{displaycquote}",
        r"\newenvironment{aside}{\begin{quote}\em}{\end{quote}}\begin{aside}TEXT\end{aside}",
        r"\begin{quote} TEXT",
        r"\enquote*{TEXT}",
        r"\blockquote[adress][.]{TEXT}",
        r"\textcquote[3]{adress}{TEXT}",
    ],
)
def test_quotation_is_checked_but_not_rewritten(checker, template):
    quotation = template.replace("TEXT", SOURCE)
    text = f"{quotation}\n\n{SOURCE}"
    originals = [suggestion.original for suggestion in checker.check(text, syntax="latex")]
    assert originals.count("recieved") == text.count("recieved")
    assert checker.fix(text, syntax="latex") == f"{quotation}\n\n{TARGET}"


def count_calls(text):
    call_count = 0

    def record_event(*_):
        nonlocal call_count
        call_count += 1

    sys.setprofile(record_event)
    try:
        read_latex(text)
    finally:
        sys.setprofile(None)
    return call_count


@pytest.mark.parametrize(
    "unit",
    ["$a\n\n", "{a\n\n", "\\cite{a\n\n", "\\x[a ", "\\[\\begin{a}\\end{a}", "\\begin{a}\n\n", "} "],
)
def test_work_is_linear_in_the_number_of_unclosed_delimiters(unit):
    assert count_calls(unit * 1000) < 2.1 * count_calls(unit * 500)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [
                *"{}[]$%|\\ a\n",
                *r"\[ \] \cite \emph \enquote \footnote \verb \def \item \ss \title \x \'e".split(),
                *r"\begin{quote} \end{quote} \begin{math} \begin{document} \end{document}".split(),
                "\n\n",
            ]
        ),
        max_size=20,
    )
)
def test_any_token_sequence_gives_ordered_segments_inside_the_source(fragments):
    text = "".join(fragments)
    for passage in read_latex(text).passages:
        starts = [segment.start for segment in passage.segments]
        assert starts == sorted(starts)
        assert all(0 <= segment.start < segment.end <= len(text) for segment in passage.segments)


def test_environments_past_the_nesting_limit_are_refused():
    with pytest.raises(InputError, match="nested more than 100 deep"):
        read_latex("\\begin{a}" * 200 + "\\end{a}" * 200)
