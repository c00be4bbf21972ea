import pytest
from helpers import create_file, split_words

from emendo.corpora.labels import read_labels
from emendo.corpora.m2 import format_m2, read_m2
from emendo.corpora.nbest import NBestEntry, escape_moses, read_nbest, unescape_moses
from emendo.runtime.errors import InputError

M2 = """\
S He go at school
A 2 3|||R:PREP|||to||into|||REQUIRED|||-NONE-|||0
A 1 2|||UNK|||go|||REQUIRED|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S It is is here
A 1 2|||U:VERB||||||REQUIRED|||-NONE-|||0

"""


def test_m2_round_trips(working_directory):
    assert format_m2(read_m2(create_file("a.m2", M2))) == M2


def test_m2_targets_apply_the_first_alternative_and_skip_unk_edits(working_directory):
    first, second = read_m2(create_file("a.m2", M2))
    assert [first.target(), first.target(1), second.target()] == [
        split_words("He go to school"),
        first.source,
        split_words("It is here"),
    ]


def test_offsets_are_adjusted_for_blank_tokens(working_directory):
    lines = ["S a   b c", "A 1 2|||U:SPACE||||||1|||-NONE-|||0", "A 3 4|||X|||d|||1|||-NONE-|||0"]
    (block,) = read_m2(create_file("a.m2", "\n".join(lines)))
    assert (block.target(), len(block.get_annotations())) == (split_words("a b d"), 1)


def test_a_block_with_no_edits_has_one_annotator(working_directory):
    blocks = read_m2(create_file("a.m2", "S a\n\n\n\nS b"))
    assert [block.annotators for block in blocks] == [{0: []}] * 2


@pytest.mark.parametrize(
    "line",
    [
        "A 1 2|||X|||y",
        "A 1|||X|||y|||REQUIRED|||-NONE-|||0",
        "A 1 9|||X|||y|||REQUIRED|||-NONE-|||0",
        "A 2 1|||X|||y|||REQUIRED|||-NONE-|||0",
        "A 1 2|||X|||y|||REQUIRED|||-NONE-|||x",
        "stray text",
    ],
)
def test_a_malformed_m2_line_is_reported_with_its_line_number(working_directory, line):
    with pytest.raises(InputError, match=r"^a\.m2:2: malformed M2 line"):
        read_m2(create_file("a.m2", f"S a b c\n{line}\n"))


def test_labels_from_m2_count_uncorrected_errors(working_directory):
    assert read_labels(create_file("a.m2", M2))[0].labels == [False, True, True, False]


def test_labels_are_letters_or_probabilities(working_directory):
    sentences = read_labels(create_file("a.tsv", "S\tc\nb\ti\nc\tNA\n\n\nd 0.9\ne 0.5"))
    assert [sentence.labels for sentence in sentences] == [(False, True, None), (True, False)]


def test_nbest_lists_may_have_duplicates_gaps_and_extra_fields(working_directory):
    text = (
        "0 |||  it &apos;s  |||  lm: -1 -2 ||| -3 ||| 0-0\n"
        "0 ||| it 's ||| ||| -4\n2 |||  ||| x= 1 ||| 0\n"
    )
    assert read_nbest(create_file("a", text), 3) == [
        [NBestEntry(split_words("it 's"), -3)],
        [],
        [NBestEntry((), 0)],
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 ||| a ||| f= 1", "expected id"),
        ("x ||| a ||| f= 1 ||| 0", "expected id"),
        ("2 ||| a ||| f= 1 ||| 0", "id 2, but the source's ids are 0 to 1"),
        ("0 ||| a ||| f= 1 ||| 0", "id 0 comes after id 1"),
    ],
)
def test_an_invalid_nbest_line_is_reported_with_its_line_number(working_directory, line, message):
    with pytest.raises(InputError, match=f"^a:2: {message}"):
        read_nbest(create_file("a", f"1 ||| a ||| f= 1 ||| 0\n{line}\n"), 2)


def test_moses_escaping_round_trips():
    text = "a ||| b &amp; c & d"
    assert ("|" in escape_moses(text), unescape_moses(escape_moses(text))) == (False, text)
