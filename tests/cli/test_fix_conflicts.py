"""Each input exists and is valid, so only the conflict between options can cause the error."""

import pytest
from helpers import create_file


@pytest.mark.parametrize(
    ("arguments", "expected_options"),
    [
        ("a.txt --nbest 2", "--nbest --tokenized"),
        ("a.txt --tokenized --nbest 2 --write", "--nbest --write"),
        ("a.txt --tokenized --nbest 1001", "--nbest 1000"),
        ("a.txt --tokenized --interactive", "--interactive --tokenized"),
        ("- --write", "--write"),
        ("a.txt --output a.docx", "--output .docx"),
        ("a.txt b.txt --output c.txt", "--output"),
    ],
)
def test_a_conflict_is_reported_and_nothing_is_written(
    run_emendo, working_directory, arguments, expected_options
):
    contents = dict.fromkeys(("a.txt", "b.txt"), "We recieved it.\n")
    for name, content in contents.items():
        create_file(name, content)
    result = run_emendo("fix", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert [option for option in expected_options.split() if option not in result.stderr] == []
    assert {path.name: path.read_text() for path in working_directory.iterdir()} == contents
