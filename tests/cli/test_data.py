import io
import json
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from helpers import CORPUS_DIRECTORY, PARALLEL_CORPUS, create_file

from emendo.corpora.layout import find_corpus_file
from emendo.corpora.m2 import read_m2

M2_SUFFIX = "|||REQUIRED|||-NONE-|||0\n"
M2 = (
    f"S She do n't like cat .\nA 1 2|||R:VERB:SVA|||does{M2_SUFFIX}"
    f"A 4 5|||R:NOUN:NUM|||cats{M2_SUFFIX}\n"
)


def test_parallel_text_and_m2_convert_both_ways(run_emendo):
    run_emendo(
        "data", "to-parallel", create_file("a.m2", M2), "--source", "source", "--target", "target"
    )
    assert Path("target").read_text() == "She does n't like cats .\n"
    assert run_emendo("data", "to-m2", "source", "target").stdout == M2
    assert (
        "|||SVA|||" in run_emendo("data", "to-m2", "source", "target", "--scheme", "nucle").stdout
    )


def test_m2_converts_to_labels(run_emendo):
    assert (
        run_emendo("data", "to-labels", create_file("a.m2", M2)).stdout
        == "She\tc\ndo\ti\nn't\tc\nlike\tc\ncat\ti\n.\tc\n\n"
    )


def test_a_raw_draft_and_its_correction_need_not_share_lines_or_sentences(run_emendo):
    create_file("draft.txt", "She don’t like\ncat. I ran, he sat")
    create_file("final.txt", "She doesn’t like cats.\n\nI ran. He sat.")
    assert run_emendo("data", "to-m2", "draft.txt", "final.txt", "--raw").stdout == (
        f"{M2}S I ran , he sat\nA 2 4|||R:PUNCT|||. He{M2_SUFFIX}A 5 5|||M:PUNCT|||.{M2_SUFFIX}\n"
    )


def test_json_essays_convert_by_their_character_edits(run_emendo):
    edits = [[4, 9, "doesn't"], [18, 18, "s"], [23, 23, " is"], [24, 28, None]]
    create_file(
        "a.json", json.dumps({"text": "She don't like cat.\n\nIt okey.", "edits": [[0, edits]]})
    )
    assert run_emendo("data", "to-m2", "a.json").stdout == (
        f"S She do n't like cat .\nA 1 3|||R:VERB:SVA|||does n't{M2_SUFFIX}"
        f"A 4 5|||R:NOUN:NUM|||cats{M2_SUFFIX}\n"
        f"S It okey .\nA 1 1|||M:VERB|||is{M2_SUFFIX}A 1 2|||UNK|||okey{M2_SUFFIX}\n"
    )


def test_fce_xml_converts_with_its_nested_errors(run_emendo):
    create_file(
        "a.xml",
        '<learner><coded_answer><p>I saw <NS type="MD"><c>the</c></NS> <NS type="FN"><i>'
        '<NS type="S"><i>mouze</i><c>mouse</c></NS></i><c>mice</c></NS>.'
        "</p></coded_answer></learner>",
    )
    (block,) = read_m2(create_file("a.m2", run_emendo("data", "to-m2", "a.xml").stdout_bytes))
    assert [" ".join(words) for words in (block.source, block.target())] == [
        "I saw mouze .",
        "I saw the mice .",
    ]


def test_a_malformed_essay_is_reported_with_its_line(run_emendo):
    create_file(
        "a.json", '{"text": "a", "edits": []}\n{"text": "a", "edits": [[0, [[0, 9, "b"]]]]}'
    )
    assert run_emendo("data", "to-m2", "a.json").stderr.startswith("emendo: a.json:2: not an essay")


def test_corrupt_injects_corpus_errors_into_clean_text(run_emendo):
    create_file("clean.txt", "It depends on the rain.\n" * 50)
    result = run_emendo(
        "data",
        "corrupt",
        "--train",
        PARALLEL_CORPUS,
        "--text",
        "clean.txt",
        CORPUS_DIRECTORY / "clean.txt",
    )
    assert f"S It depends of the rain .\nA 2 3|||R:PREP|||on{M2_SUFFIX}" in result.stdout


@pytest.fixture
def serve_archive(tmp_path):
    """Yield a function that serves an archive of the named members and returns its URL."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def publish(*names):
        with tarfile.open(tmp_path / "corpus.tar.gz", "w:gz") as archive:
            for name in names:
                member = tarfile.TarInfo(name)
                member.size = len(M2)
                archive.addfile(member, io.BytesIO(M2.encode()))
        return f"http://127.0.0.1:{server.server_port}/corpus.tar.gz"

    yield publish
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    ("name", "member", "corpus"),
    [
        ("fce", "fce/m2/fce.train.gold.bea19.m2", "fce-train"),
        ("wi_locness", "wi+locness/m2/ABCN.dev.gold.bea19.m2", "bea-dev"),
        ("conll13", "release2.3.1/original/data/official-preprocessed.m2", "conll13"),
        ("conll14", "conll14st-test-data/alt/official-2014.combined-withalt.m2", "conll14-revised"),
        ("jfleg", "jfleg-master/dev/dev.src", "jfleg-source"),
    ],
)
def test_a_fetched_corpus_is_stored_in_the_expected_layout(
    run_emendo, working_directory, serve_archive, name, member, corpus
):
    url = serve_archive(member, "x/../../outside.m2", "x/m2/../../../outside.m2", "x/script.py")
    assert run_emendo("data", "fetch", name, "--url", url, stdin=b"yes\n").exit_code == 0
    assert [path for path in working_directory.rglob("*") if path.is_file()] == [
        find_corpus_file(working_directory / "data", corpus)
    ]


def test_nothing_is_fetched_until_the_terms_are_accepted(
    run_emendo, working_directory, serve_archive
):
    result = run_emendo("data", "fetch", "fce", "--url", serve_archive("fce/m2/a.m2"))
    assert (
        result.exit_code,
        "non-commercial" in result.stderr,
        list(working_directory.iterdir()),
    ) == (2, True, [])


@pytest.mark.parametrize("url_suffix", ["", ".gone"])
def test_a_failed_download_leaves_no_files(
    run_emendo, working_directory, serve_archive, url_suffix
):
    result = run_emendo(
        "data", "fetch", "fce", "--accept-terms", "--url", serve_archive("other") + url_suffix
    )
    assert (result.exit_code, list((working_directory / "data").iterdir())) == (2, [])
