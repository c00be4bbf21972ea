from emendo import Checker
from emendo.batch.records import correct_texts
from emendo.documents.limits import MAX_TEXT_CHARACTERS


def test_each_record_gets_a_status_and_keeps_its_position(model):
    long_text = "a" * (MAX_TEXT_CHARACTERS + 1)
    german_text = "Das Paket ist gestern nicht angekommen."
    expected_rows = [
        (None, None, "missing"),
        ("She go to school.", "She goes to school.", "corrected"),
        ("", "", "empty"),
        (" \n", " \n", "empty"),
        (german_text, german_text, "not-english"),
        (long_text, long_text, "too-long"),
        (7, None, "invalid"),
        ("Half \ud800", "Half \ud800", "invalid"),
        ("12345", "12345", "unchanged"),
        ("It works. She go to school.", "It works. She goes to school.", "corrected"),
    ]
    texts, corrected, statuses = map(list, zip(*expected_rows, strict=True))
    columns = correct_texts(iter(texts), Checker(model=model))
    assert columns["status"] == statuses
    assert columns["corrected"] == corrected
    assert list(map(len, columns["suggestions"])) == [0, 1, 0, 0, 0, 0, 0, 0, 0, 1]


def test_a_suggestion_below_the_fix_threshold_is_listed_but_not_applied(model):
    text = "Our plan depends of the train."
    columns = correct_texts([text], Checker(model=model))
    ((suggestion,),) = columns["suggestions"]
    assert (columns["corrected"], columns["status"]) == ([text], ["unchanged"])
    assert (suggestion["start"], suggestion["replacements"]) == (17, ["on"])


def test_no_texts_give_empty_columns(model):
    columns = correct_texts([], Checker(model=model))
    assert columns == {"corrected": [], "suggestions": [], "status": []}
