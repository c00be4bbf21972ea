import pytest
from scripted_tagger import build_scripted_model

from emendo import Checker
from emendo.documents.placeholders import substitute_placeholders
from emendo.documents.syntaxes.latex import read_latex
from emendo.runtime.errors import InputError
from emendo.text.tokens import PLACEHOLDER, tokenize

SCRIPT = {
    "Figure 1 show that it works .": [(2, 3, "shows", 0.9)],
    "The model X have two layers .": [(3, 4, "has", 0.9)],
    "We need a X here .": [(2, 3, "an", 0.9)],
    "We need X here .": [(2, 3, "it", 0.9)],
    "We recieved it .": [(1, 2, "received", 0.9)],
}


def get_model_input(source):
    (passage,) = read_latex(source).passages
    words = substitute_placeholders(passage.text, tokenize(passage.text))
    return " ".join(words).replace(PLACEHOLDER, "@")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (r"\ref{f}", "1"),
        (r"\eqref{e}", "1"),
        (r"\cref{f}", "X"),
        (r"\cref{f,g}", "@"),
        (r"\cite{a}", "@"),
        (r"$M$", "X"),
        (r"$M$'s", "X 's"),
        (r"\( \hat{\theta}_0' \)", "X"),
        (r"weights $w$", "weights @"),
        (r"$x_i$", "@"),
        (r"$x, y$", "@"),
        (r"$n$th", "@"),
        (r"$$x$$", "@"),
        (r"\[x\]", "@"),
    ],
)
def test_the_model_sees_a_number_for_a_reference_and_a_name_for_a_symbol(markup, expected):
    assert get_model_input(f"See {markup} now") == f"See {expected} now"


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        (r"\newcommand{\sys}{\textsc{Falcon-2}\xspace}", "X"),
        (r"\newcommand*\sys{hash table}", "X"),
        (r"\def\sys{\ensuremath{\mathcal{M}}}", "X"),
        (r"\newcommand{\sys}[1]{Falcon}", "@"),
        (r"\newcommand{\sys}{transformers}", "@"),
        (r"\newcommand{\sys}{e.g.\xspace}", "@"),
        (r"\newcommand{\sys}{with respect to}", "@"),
        (r"\newcommand{\sys}{Falcon}\renewcommand{\sys}{\hfill}", "@"),
    ],
)
def test_a_macro_without_arguments_is_a_name_if_it_prints_a_singular_noun(definition, expected):
    assert get_model_input(f"{definition}\n\nSee \\sys{{}} now") == f"See {expected} now"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"Figure~\ref{f} show that it works.", [("show", "shows")]),
        (r"The model $M$ have two layers.", [("have", "has")]),
        (r"We need a $u$ here.", []),
        (r"We need $u$ here.", []),
    ],
)
def test_only_agreement_is_corrected_next_to_a_substitute(source, expected):
    suggestions = Checker(model=build_scripted_model(SCRIPT)).check(source, syntax="latex")
    assert [(item.original, item.replacements[0]) for item in suggestions] == expected


@pytest.mark.parametrize(
    ("declaration", "arguments"),
    [("term", ""), (r"\term", "[recieved]"), ("term{}{}", "{recieved}")],
)
def test_the_last_argument_of_a_declared_macro_continues_the_sentence(declaration, arguments):
    checker = Checker(model=build_scripted_model(SCRIPT), latex_macros=[declaration])
    fixed = checker.fix(f"We \\term{arguments}{{recieved}} it.", syntax="latex")
    assert fixed == f"We \\term{arguments}{{received}} it."


def test_an_invalid_declaration_is_refused():
    with pytest.raises(InputError, match=r"must have the form name .*, got 'term\[2\]'"):
        Checker(latex_macros=["term[2]"])
