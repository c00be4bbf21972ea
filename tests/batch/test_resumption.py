import re
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from helpers import create_file
from scripted_emendo import wait_until

from emendo.batch import runner
from emendo.batch.checkpoint import open_checkpoint

CONTENT_BY_NAME = {
    "in.csv": "text\nIt is one.\nIt is two.\nShe go to school.\n",
    "in.jsonl": '{"text": "It is one."}\n{"text": "It is two."}\n{"text": "She go to school."}\n',
}


@pytest.fixture
def interrupt_batch(run_batch, model, monkeypatch):
    """Run with one record in each chunk, and interrupt the run at the third."""
    monkeypatch.setattr(runner, "_MAX_CHUNK_RECORDS", 1)

    def raise_interrupt(*_, **__):
        raise KeyboardInterrupt

    def run(name):
        create_file(name, CONTENT_BY_NAME[name])
        with monkeypatch.context() as patch:
            patch.setattr(model.tagger, "predict_edits", raise_interrupt)
            result = run_batch(name, f"out{name}")
        assert (result.exit_code, Path(f"out{name}").exists()) == (130, False)
        model.tagger.encoded_sentences.clear()

    return run


@pytest.mark.parametrize("name", CONTENT_BY_NAME)
def test_a_resumed_run_skips_finished_records(interrupt_batch, run_batch, model, name):
    interrupt_batch(name)
    result = run_batch(name, f"out{name}")
    assert {sentence[0] for sentence in model.tagger.encoded_sentences} == {"She"}
    assert re.search(r"resuming  6/10\n.*10/10  [\d,]+ words/s, 0:00:00 left", result.stderr)
    run_batch(name, f"expected{name}")
    assert Path(f"out{name}").read_bytes() == Path(f"expected{name}").read_bytes()
    assert list(Path().glob("*.checkpoint*")) == []


def test_a_checkpoint_is_kept_but_not_used_for_another_run(interrupt_batch, run_batch):
    interrupt_batch("in.csv")
    for options in (["--dialect", "en-GB"], ["--syntax", "html"], ["--pipeline", "tagger"]):
        assert "belongs to a run" in run_batch("in.csv", "outin.csv", *options).stderr
    create_file("in.csv", CONTENT_BY_NAME["in.csv"].replace("one", "six"))
    assert "belongs to a run" in run_batch("in.csv", "outin.csv").stderr
    create_file("in.csv", CONTENT_BY_NAME["in.csv"])
    assert "resuming" in run_batch("in.csv", "outin.csv").stderr


def test_two_runs_cannot_share_an_output(run_batch):
    create_file("in.csv", "text\n")
    with open_checkpoint(Path("out.csv.checkpoint"), b""):
        assert "another run is using it" in run_batch("in.csv", "out.csv").stderr


def test_an_input_that_changes_during_the_run_gives_no_output(run_batch, model):
    create_file("in.csv", "text\nShe go to school.\n")

    def change_input(*_, **__):
        create_file("in.csv", "text\nIt is other.\n")
        return []

    model.tagger.predict_edits = change_input
    assert "changed during the run" in run_batch("in.csv", "out.csv").stderr
    assert not Path("out.csv").exists()


def has_exited(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_killed_run_leaves_no_workers_and_resumes_to_the_same_bytes(run_emendo):
    create_file("in.txt", "".join(f"We recieved {index}.\n" for index in range(1600)))
    arguments = ["batch", "in.txt", "--pipeline", "lexicon", "--output"]
    command = ["emendo", *arguments, "out.jsonl", "--workers", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "correcting" in line)
        workers = psutil.Process(process.pid).children()
        process.kill()
    assert len(workers) >= 2
    wait_until(lambda: all(map(has_exited, workers)))
    assert "resuming" in run_emendo(*arguments, "out.jsonl", "--workers", 1).stderr
    run_emendo(*arguments, "expected.jsonl", "--workers", 1)
    assert Path("out.jsonl").read_bytes() == Path("expected.jsonl").read_bytes()
    assert Path("out.jsonl").read_bytes().count(b'["received"') == 1600
