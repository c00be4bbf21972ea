import textwrap

import pytest
from syntax_helpers import extract_passages

RECORDS = [
    "My older brother has been working in a small bakery since last spring",
    "They live here",
    "This is the song that I told you about",
    "We usually take the early train to the coast on Saturday mornings",
    "Nobody knows",
]
PARAGRAPH = (
    "Last summer my family and I took the slow night train from Paris Austerlitz to Lisbon Santa"
    " Apolonia, where Professor Maria Santos met us. She showed us approx. twenty churches, and"
    " then we walked along the River Tagus until it was too dark to see."
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("suffix", ["", "."])
@pytest.mark.parametrize("convert_case", [str, str.lower])
def test_one_record_per_line_is_not_joined(convert_case, suffix, line_end):
    records = [convert_case(record) + suffix for record in RECORDS]
    assert extract_passages(line_end.join(records), "plain") == records


@pytest.mark.parametrize("width", range(56, 121, 4))
@pytest.mark.parametrize("convert_case", [str, str.lower, str.upper])
def test_a_hard_wrapped_paragraph_is_joined(convert_case, width):
    paragraph = convert_case(PARAGRAPH)
    assert extract_passages(textwrap.fill(paragraph, width), "plain") == [paragraph]


@pytest.mark.parametrize(
    "text",
    [
        "When the rain stopped,\nwe left\nbecause the last bus home was already waiting outside.",
        "The trip lasted approx.\nfive days.",
        "They sell pens, paper, etc.\nat the door.",
        "We went to see the\nGrand Canyon",
    ],
)
def test_uneven_lines_of_one_sentence_are_joined(text):
    assert extract_passages(text, "plain") == [text.replace("\n", " ")]


def test_a_wrapped_list_item_is_joined():
    text = "(a) any file that results\n    from a change; or\n(ii) any new file"
    assert extract_passages(text, "plain") == [
        "any file that results from a change; or",
        "any new file",
    ]


def test_subtitle_cues_are_separate_and_exclude_their_timing():
    text = (
        "1\n00:00:01,000 --> 00:00:03,000\nI wanted to tell\nyou yesterday.\n\n"
        "2\n00:00:04,000 --> 00:00:06,000 align:start\nbut you left\n"
    )
    assert extract_passages(text, "plain") == ["I wanted to tell you yesterday.", "but you left"]


def test_quoted_lines_are_joined_without_their_prefix():
    text = "> We took the\n> early train.\n>> Which one?\nthe red one"
    assert extract_passages(text, "plain") == [
        "We took the early train.",
        "Which one?",
        "the red one",
    ]
