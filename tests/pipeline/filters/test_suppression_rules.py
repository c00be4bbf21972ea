"""Each rule has a case that only it decides, and a similar case that it does not apply to."""

import pytest
from helpers import build_edit, split_words

from emendo.documents.prose import PassageKind
from emendo.pipeline.filters.suppression_rules import EditSuppressor
from emendo.text.tokens import PLACEHOLDER


@pytest.mark.parametrize(
    ("kind", "text", "span", "replacement", "error_type", "expected"),
    [
        ("BODY", "We use zorp .", (2, 3), "zap", "R:SPELL", True),
        ("BODY", "We use zorb .", (2, 3), "zap", "R:SPELL", False),
        ("BODY", "We use @ .", (2, 3), "it", "R:OTHER", True),
        ("BODY", "It return @ .", (1, 2), "returns", "R:VERB:SVA", False),
        ("BODY", "The default are @ .", (2, 3), "is", "R:VERB:SVA", False),
        ("BODY", "It can returns @ .", (2, 3), "return", "R:VERB:FORM", False),
        ("BODY", "Then there are @ .", (2, 3), "is", "R:VERB:SVA", True),
        ("BODY", "Are @ set ?", (0, 1), "Is", "R:VERB:SVA", True),
        ("BODY", "Then @ are set .", (2, 3), "is", "R:VERB:SVA", True),
        ("BODY", "Look : it works .", (1, 2), ",", "R:PUNCT", True),
        ("BODY", "Look ; it works .", (1, 2), ",", "R:PUNCT", False),
        ("BODY", "An @ - ary tree .", (3, 4), "any", "R:SPELL", True),
        ("BODY", "An @ ary tree .", (2, 3), "any", "R:SPELL", False),
        ("BODY", "It is an @ .", (2, 3), "a", "R:DET", True),
        ("BODY", "It is an cat .", (2, 3), "a", "R:DET", False),
        ("BODY", "Use the the @ .", (2, 3), "", "U:DET", False),
        ("BODY", "Copy the Work .", (2, 3), "work", "R:ORTH", True),
        ("BODY", "Copy the english .", (2, 3), "English", "R:ORTH", False),
        ("BODY", "Returns a list .", (0, 1), "Return", "R:VERB:SVA", True),
        ("BODY", "Encode the text and return it .", (4, 5), "returns", "R:VERB:SVA", True),
        ("BODY", "Encode @ , then return it .", (4, 5), "returns", "R:VERB:SVA", True),
        ("BODY", "Encode the text and returns it .", (4, 5), "return", "R:VERB:SVA", False),
        ("BODY", "Use a tool that reads and write .", (6, 7), "writes", "R:VERB:SVA", False),
        ("BODY", "Today the boy runs and play .", (5, 6), "plays", "R:VERB:SVA", False),
        ("BODY", "Work is hard and make me sad .", (4, 5), "makes", "R:VERB:SVA", False),
        ("BODY", "Does they know ?", (0, 1), "Do", "R:VERB:SVA", False),
        ("BODY", "Then we waited ...", (4, 4), ".", "M:PUNCT", True),
        ("BODY", "Then we waited", (3, 3), ".", "M:PUNCT", False),
        ("ITEM", "removes the file .", (0, 1), "Removes", "R:ORTH", True),
        ("ITEM", "It removes old file .", (2, 2), "the", "M:DET", False),
        ("ITEM", "It removes old file", (2, 2), "the", "M:DET", True),
        ("HEADING", "Size on file", (1, 2), "of", "R:PREP", True),
        ("HEADING", "Size on the file", (1, 2), "of", "R:PREP", False),
        ("HEADING", "Installing the new package", (0, 1), "Install", "R:VERB:FORM", True),
        ("HEADING", "Results of the test ;", (4, 5), ".", "R:PUNCT", True),
        ("HEADING", "We have alot of tests", (2, 3), "a lot", "R:ORTH", False),
    ],
)
def test_should_suppress(lexicon, kind, text, span, replacement, error_type, expected):
    sentence, edit = split_words(text.replace("@", PLACEHOLDER)), build_edit(*span, replacement)
    suppressor = EditSuppressor(sentence, [edit], PassageKind[kind], {"zorp"}, lexicon)
    assert suppressor.should_suppress(edit, error_type) is expected
