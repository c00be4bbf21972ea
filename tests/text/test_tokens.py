import pytest
from helpers import split_words
from hypothesis import given
from hypothesis import strategies as st

from emendo.text.pretokenized import retokenize_with_spans, retokenize_words
from emendo.text.sentences import split_paragraph
from emendo.text.spacing import join_words
from emendo.text.tokens import get_words, normalize_typography, tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She didn’t say “well-known”.", 'She didn\'t say " well - known " .'),
        ("It's Anna's, isn't it?", "It 's Anna 's , isn't it ?"),
        (
            "See https://a.example/x?y=1, or me@a.example.",
            "See https://a.example/x?y=1 , or me@a.example .",
        ),
        ("Run --dry-run on ~/a/b.txt at 19:30.", "Run --dry-run on ~/a/b.txt at 19:30 ."),
        (
            "Dr. Li, e.g. in the U.S., paid $1,000.50.",
            "Dr. Li , e.g. in the U.S. , paid $ 1,000.50 .",
        ),
        ("I went home.Then I slept", "I went home . Then I slept"),
        ("a cafe\u0301\u00a0co\u00adop", "a café coop"),
    ],
)
def test_tokens_have_normalized_typography(text, expected):
    assert get_words(tokenize(text)) == split_words(expected)


@given(st.text())
def test_only_white_space_and_invisible_characters_lie_between_tokens(text):
    position, gaps = 0, ""
    for token in tokenize(text):
        assert position <= token.start < token.end
        assert token.text
        gaps += text[position : token.start]
        position = token.end
    assert normalize_typography(gaps + text[position:]).strip() == ""


@given(st.text("aB .?!\"'\n🎂(é", max_size=60))
def test_sentences_contain_every_token_once(text):
    assert [token for sentence in split_paragraph(text) for token in sentence] == tokenize(text)


def test_abbreviations_and_line_breaks_are_not_sentence_boundaries():
    text = "Dr. Li took the lower (resp. upper)\nbound. It was 3.5 metres. Why?"
    assert [text[sentence[0].start : sentence[-1].end] for sentence in split_paragraph(text)] == [
        "Dr. Li took the lower (resp. upper)\nbound.",
        "It was 3.5 metres.",
        "Why?",
    ]


def test_a_paragraph_longer_than_a_chunk_is_split_only_between_sentences():
    assert {len(sentence) for sentence in split_paragraph("We walked to the old mill. " * 900)} == {
        7
    }


@pytest.mark.parametrize(
    "line", ["I do n't like well-known `` films ''", 'I do n\'t like well - known " films "']
)
def test_every_corpus_convention_gives_the_tokens_of_raw_text(line):
    raw = get_words(tokenize("I don't like well-known “films”"))
    assert retokenize_words(split_words(line)) == raw


def test_spans_map_each_token_to_its_source_words():
    assert retokenize_with_spans(split_words("ca n't re-do")) == (
        split_words("can't re - do"),
        [range(2), range(2, 3), range(2, 3), range(2, 3)],
    )


def test_joining_restores_usual_spacing():
    text = "He said, \"It's the boys' well-worn coat (size 9)\"."
    assert join_words(get_words(tokenize(text))) == text


@pytest.mark.parametrize(
    "text",
    [
        "The trip lasted approx. five days.",
        "It cost approx. $40 in all.",
        "We saw Spain vs. Brazil there.",
        "The price is 40 euros incl. tax and max. two bags.",
        "See vol. 2, p. 14, for Jan. 5 and no. 7 there.",
        "Acme Inc. sells pens, paper, etc. at the door.",
    ],
)
def test_an_abbreviation_does_not_end_a_sentence(text):
    (sentence,) = split_paragraph(text)
    assert get_words(sentence).count(".") == 1


@pytest.mark.parametrize("text", ["I said no. then I left", "It was at the max. We left"])
def test_a_word_that_is_spelled_like_an_abbreviation_keeps_its_period_apart(text):
    assert "." in get_words(tokenize(text))
