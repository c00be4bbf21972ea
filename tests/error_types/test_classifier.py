import re

import pytest
from helpers import build_edit, split_words

from emendo.corpora.m2 import read_m2
from emendo.error_types.categories import matches_type_pattern
from emendo.error_types.classifier import ErrorTypeClassifier


@pytest.mark.parametrize(
    ("marked", "errant", "nucle"),
    [
        ("She [go>goes] home .", "R:VERB:SVA", "SVA"),
        ("He [don't>doesn't] know .", "R:VERB:SVA", "SVA"),
        ("Yesterday we [eat>ate] fish .", "R:VERB:TENSE", "Vt"),
        ("I have [eat>eaten] it .", "R:VERB:FORM", "Vform"),
        ("I want [>to] go .", "M:VERB:FORM", "Vform"),
        ("You [can>should] rest .", "R:VERB:TENSE", "Vm"),
        ("It [>is] cold .", "M:VERB", "V0"),
        ("I [writed>wrote] it .", "R:VERB:INFL", "Vform"),
        ("I saw two [cat>cats] .", "R:NOUN:NUM", "Nn"),
        ("Read the [informations>information] .", "R:NOUN:INFL", "Nn"),
        ("My friend [>'s] car .", "M:NOUN:POSS", "Npos"),
        ("She is [>a] nurse .", "M:DET", "ArtOrDet"),
        ("It depends [of>on] you .", "R:PREP", "Prep"),
        ("He ran [quick>quickly] .", "R:MORPH", "Wform"),
        ("It is [more easy>easier] .", "R:ADJ:FORM", "Wform"),
        ("It is [beautifull>beautiful] .", "R:SPELL", "Mec"),
        ("I [dont>don't] know .", "R:SPELL", "Mec"),
        ("I like [london>London] .", "R:ORTH", "Mec"),
        ("I ran [, he>. He] sat .", "R:PUNCT", "Srun"),
        ("We [also can>can also] go .", "R:WO", "WOadv"),
        ("It is a [car red>red car] .", "R:WO", "Reordering"),
        ("Tell [he>him] now .", "R:PRON", "Pref"),
        ("It is small [and>but] strong .", "R:CONJ", "Trans"),
        ("I [made>took] a photo .", "R:VERB", "Wci"),
    ],
)
def test_an_edit_gets_its_type_in_both_schemes(marked, errant, nucle):
    before, old, new, after = re.split(r"[\[>\]]", marked)
    start = len(split_words(before))
    edit = build_edit(start, start + len(split_words(old)), new)
    assert ErrorTypeClassifier()(split_words(f"{before} {old} {after}"), edit) == (errant, nucle)


def test_a_pattern_matches_whole_parts_of_a_type():
    types = ["R:VERB", "M:VERB:FORM", "R:ADV", "M:PUNCT", "U:PUNCT"]
    assert [
        t for t in types if matches_type_pattern(t, "VERB") or matches_type_pattern(t, "M:PUNCT")
    ] == types[:2] + types[3:4]


@pytest.mark.parametrize(
    ("corpus", "scheme", "min_accuracy"),
    [
        ("conll13/official-preprocessed.m2", "nucle", 0.7),
        ("wi_locness/m2/ABCN.dev.gold.bea19.m2", "errant", 0.8),
    ],
)
def test_the_classifier_agrees_with_the_corpora(data_directory, corpus, scheme, min_accuracy):
    classify_edit = ErrorTypeClassifier().bind_scheme(scheme)
    matches = [
        classify_edit(block.source, annotation.edit) == annotation.type
        for block in read_m2(data_directory / corpus)
        for annotation in block.get_annotations()
    ]
    assert sum(matches) / len(matches) >= min_accuracy
