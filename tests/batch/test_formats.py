import csv
import json
from dataclasses import fields
from pathlib import Path

import pytest
from helpers import create_file

from emendo.checking.suggestion import Suggestion


def read_objects(name):
    return [json.loads(line) for line in Path(name).read_bytes().splitlines()]


def test_json_lines_keep_their_source_text(run_batch):
    create_file(
        "in.jsonl",
        '\ufeff{"n":1.10, "body":"It works.", "x":"\\u00e9"}\r\n\n{ }\n{"body": "\\ud800"}',
    )
    result = run_batch("in.jsonl", "out.jsonl", "--column", "body")
    assert Path("out.jsonl").read_bytes().decode().split("\n") == [
        '{"n":1.10, "body":"It works.", "x":"\\u00e9", "corrected": "It works.",'
        ' "suggestions": [], "status": "unchanged"}',
        '{ "corrected": null, "suggestions": [], "status": "missing"}',
        '{"body": "\\ud800", "corrected": "\\ud800", "suggestions": [], "status": "invalid"}',
        "",
    ]
    assert result.stderr.endswith("out.jsonl: 3 records, 1 unchanged, 1 missing, 1 invalid\n")


def test_each_line_of_a_text_file_is_a_record(run_batch):
    create_file("in.txt", "\ufeffShe go to school.\r\n\r\nIt works.")
    run_batch("in.txt", "out.jsonl")
    assert [(row["text"], row["corrected"]) for row in read_objects("out.jsonl")] == [
        ("She go to school.", "She goes to school."),
        ("", ""),
        ("It works.", "It works."),
    ]


def test_the_settings_and_the_syntax_apply(run_batch):
    create_file("in.txt", "She **go** to school.\n")
    run_batch("in.txt", "out.jsonl", "--syntax", "markdown")
    assert read_objects("out.jsonl")[0]["corrected"] == "She **goes** to school."
    create_file("emendo.toml", "fix-confidence = 0.95")
    run_batch("in.txt", "out.jsonl", "--syntax", "markdown")
    assert read_objects("out.jsonl")[0]["status"] == "unchanged"


@pytest.mark.parametrize(
    ("extension", "delimiter", "encoding", "options"),
    [
        ("csv", ",", "utf-8", []),
        ("csv", ";", "utf-8-sig", []),
        ("csv", ";", "cp1252", ["--encoding", "cp1252"]),
        ("csv", ":", "utf-8", ["--delimiter", ":"]),
        ("tsv", "\t", "utf-16", ["--encoding", "utf-16"]),
    ],
)
def test_a_spreadsheets_table_keeps_its_cells(run_batch, extension, delimiter, encoding, options):
    rows = [["text", "a, b, c"], ['She go to school.\n\nIt is a "café"; yes.', "007"], ["", "1,5"]]
    with Path(f"in.{extension}").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    run_batch(f"in.{extension}", f"out.{extension}", *options)
    output_path = Path(f"out.{extension}")
    with output_path.open(encoding="utf-8-sig", newline="") as file:
        output_rows = list(csv.reader(file, delimiter=delimiter))
    assert [row[:2] for row in output_rows] == rows
    assert [row[2::2] for row in output_rows] == [
        ["corrected", "status"],
        ['She goes to school.\n\nIt is a "café"; yes.', "corrected"],
        ["", "empty"],
    ]
    assert json.loads(output_rows[1][3])[0]["original"] == "go"
    assert output_path.read_bytes().startswith(b"\xef\xbb\xbf") == (encoding != "utf-8")


@pytest.mark.parametrize(
    ("name", "content", "options", "expected"),
    [
        (
            "in.csv",
            '"id","text",n\r\n"1"\r\n\r\n',
            [],
            '"id","text",n,corrected,suggestions,status\r\n"1",,,,[],missing\r\n',
        ),
        ("in.csv", "text\n\n", [], "text,corrected,suggestions,status\n,,[],empty\n"),
        (
            "in.csv",
            "text,status",
            ["--prefix", "e_"],
            "text,status,e_corrected,e_suggestions,e_status\n",
        ),
        (
            "in.tsv",
            'text\n"No," he said.\n',
            ["--no-quoting"],
            'text\tcorrected\tsuggestions\tstatus\n"No," he said.\t"No," he said.\t[]\tunchanged\n',
        ),
        ("in.jsonl", "", [], ""),
    ],
)
def test_irregular_files_are_written_exactly(run_batch, name, content, options, expected):
    create_file(name, content)
    assert run_batch(name, f"out{name}", *options).exit_code == 0
    assert Path(f"out{name}").read_bytes().decode() == expected


def test_a_cell_may_exceed_the_csv_modules_default_limit(run_batch):
    create_file("in.csv", f"text,image\nIt works.,{'A' * 200_000}\n")
    assert run_batch("in.csv", "out.csv").stderr.endswith("1 record, 1 unchanged\n")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("in.csv", "id;body\n", "no column 'text': pass --column with one of 'id', 'body'"),
        ("in.jsonl", '{"a": 1}\n{"b": 1}', "no column 'text': pass --column with one of 'a', 'b'"),
        ("in.csv", "", "the file has no columns"),
        ("in.csv", "text,text\n", "2 columns are named 'text'"),
        ("in.csv", "text,status\n", "already has a column 'status': pass --prefix"),
        ("in.jsonl", '{"text": ""}\n{"status": 1}', "already has a column 'status'"),
        ("in.csv", 'text\n"a\nb"\nYes, no.\n', "in.csv:4: the row has 2 cells"),
        ("in.csv", 'text\n"She go\nto school.\n', "in.csv:2: a quoted cell is not closed"),
        ("in.tsv", 'text\n"No," he said.\n', "pass --no-quoting"),
        ("in.csv", b"text\ncaf\xe9\n", "not UTF-8 text"),
        ("in.jsonl", '{"text": "She go to school."}\n{"te', "in.jsonl:2: expected one JSON object"),
        ("in.jsonl", "[1]", "in.jsonl:1: expected one JSON object"),
        ("in.txt", "", "the output for in.txt must be a .jsonl file"),
        ("in.xlsx", "", "unknown extension '.xlsx'"),
    ],
)
def test_a_bad_file_is_refused_before_any_inference(run_batch, model, name, content, expected):
    create_file(name, content)
    result = run_batch(name, f"out{name}")
    assert result.exit_code == 2
    assert expected in result.stderr
    assert (model.tagger.encoded_sentences, list(Path().iterdir())) == ([], [Path(name)])


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["in.csv", "in.csv"], "the output must not be the input file"),
        (["absent.csv", "out.csv"], "absent.csv: No such file"),
        (["in.csv", "absent/out.csv"], "absent: no such directory"),
        ([".", "out.jsonl"], "not a regular file"),
        (["in.csv", "out.csv", "--address", "local"], "--address requires --engine ray"),
        (["in.csv", "out.csv", "--delimiter", "ab"], "delimiter must be one character"),
        (["in.csv", "out.csv", "--no-quoting"], "requires a tab-separated file"),
    ],
)
def test_bad_arguments_are_refused(run_batch, arguments, expected):
    create_file("in.csv", "text\n")
    result = run_batch(*arguments)
    assert result.exit_code == 2
    assert expected in result.stderr


def test_parquet_keeps_its_columns_and_their_types(run_batch, monkeypatch):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    monkeypatch.setattr("emendo.batch.parquet._BATCH_ROWS", 2)
    table = pa.table(
        {
            "id": pa.array([2**62, None, 3], pa.uint64()),
            "text": pa.array([None, "", "She go to school."]).dictionary_encode(),
            "time": pa.array([1, 2, 3], pa.timestamp("ns", "UTC")),
        }
    )
    pq.write_table(table, "in.parquet")
    run_batch("in.parquet", "out.parquet")
    output = pq.read_table("out.parquet")
    assert list(output.schema)[:3] == list(table.schema)
    assert output.select(["id", "time"]) == table.select(["id", "time"])
    assert output["text"].to_pylist() == [None, "", "She go to school."]
    assert output["corrected"].to_pylist() == [None, "", "She goes to school."]
    assert output["status"].to_pylist() == ["missing", "empty", "corrected"]
    assert list(output["suggestions"][2].as_py()[0]) == [field.name for field in fields(Suggestion)]
    result = run_batch("in.parquet", "out.parquet", "--column", "id")
    assert "column 'id' has type uint64, not string" in result.stderr
    create_file("in.parquet", "text\n")
    assert "not a readable Parquet file" in run_batch("in.parquet", "out.parquet").stderr
