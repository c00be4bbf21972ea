import pytest
from helpers import create_file

from emendo.checking.settings import (
    Settings,
    add_word,
    find_project,
    get_user_config_directory,
    get_user_word_list_path,
)
from emendo.runtime.errors import InputError


def test_the_nearest_project_overrides_the_users_settings(working_directory):
    create_file(
        get_user_config_directory() / "emendo.toml",
        'dialect = "en-US"\nmin-confidence = 0.7\nwords = ["one"]',
    )
    create_file(get_user_word_list_path(), "two  # a comment\n")
    create_file(
        "pyproject.toml", '[tool.emendo]\ndialect = "en-GB"\ndisable = ["PUNCT"]\nwords = ["three"]'
    )
    create_file("emendo-words.txt", "four\r\n".encode("utf-16"))
    create_file("inner/pyproject.toml", "[project]\n")
    project = find_project(working_directory / "inner")
    assert project.root == working_directory
    assert project.settings == Settings(
        "en-GB", 0.7, ("PUNCT",), frozenset({"one", "two", "three", "four"})
    )


def test_a_word_list_in_a_subdirectory_does_not_hide_the_settings_above(working_directory):
    create_file("emendo.toml", 'dialect = "en-GB"')
    create_file("inner/emendo-words.txt", "one")
    assert find_project(working_directory / "inner").settings == Settings(
        "en-GB", words=frozenset({"one"})
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dialekt = 1", "unknown setting 'dialekt'"),
        ('words = "one"', "words must be a list of strings"),
        ("min-confidence = 50", "min_confidence must be in .0, 1., got 50"),
        ("fix-confidence = -1", "fix_confidence must be in .0, 1., got -1"),
        ("fix-confidence = false", "fix-confidence must be a number"),
        ('encoding = "ebcdic-9"', "unknown encoding 'ebcdic-9'"),
        ('disable = ["commas"]', "'commas' is no error type"),
        ('syntaxes = [".py"]', "syntaxes must be a table of strings"),
        ('syntaxes = { ".page" = "wiki" }', "unknown syntax 'wiki'"),
        ("dialect = en-GB", "Invalid value"),
    ],
)
def test_an_invalid_setting_is_reported_with_its_path(working_directory, content, message):
    create_file("emendo.toml", content)
    with pytest.raises(InputError, match=f"emendo.toml: {message}"):
        find_project(working_directory)


def test_a_word_is_appended_in_the_encoding_of_the_list(working_directory):
    path = create_file("words.txt", "one\r\ntwo".encode("utf-16"))
    add_word(path, "café")
    assert path.read_bytes() == "one\r\ntwo\r\ncafé\r\n".encode("utf-16")


def test_disable_accepts_a_rule_id_and_rejects_an_unknown_one():
    settings = Settings(disable=("dialect-spelling", "PUNCT"))
    assert settings.is_type_disabled("M:PUNCT")
    assert not settings.is_type_disabled("R:SPELL")
    with pytest.raises(InputError, match=r"'dialect-speling'.*rule id"):
        Settings(disable=("dialect-speling",))
