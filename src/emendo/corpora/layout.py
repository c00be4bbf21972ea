"""The paths of each corpus in a data directory."""

from pathlib import Path

from emendo.corpora.downloads import DOWNLOADS
from emendo.runtime.errors import InputError

_PATTERNS = {
    "fce-train": ["fce/m2/fce.train.*m2"],
    "fce-dev": ["fce/m2/fce.dev.*m2"],
    "fce-test": ["fce/m2/fce.test.*m2"],
    # The labels of Rei and Yannakoudakis 2016, or else the M2 file, which gives labels too.
    "fce-train-labels": ["fce/ged/*train*.tsv", "fce/m2/fce.train.*m2"],
    "fce-dev-labels": ["fce/ged/*dev*.tsv", "fce/m2/fce.dev.*m2"],
    "fce-test-labels": ["fce/ged/*test*.tsv", "fce/m2/fce.test.*m2"],
    "wi-train": ["wi_locness/m2/ABC.train.*m2"],
    "bea-dev": ["wi_locness/m2/ABCN.dev.*m2"],
    "conll13": ["conll13/official-preprocessed.m2"],
    "conll14": ["conll14/official-2014.combined.m2"],
    "conll14-revised": ["conll14/official-2014.combined-withalt.m2"],
    "conll14-annotator-1": ["conll14/official-2014.0.m2"],
    "conll14-annotator-2": ["conll14/official-2014.1.m2"],
    "cweb": ["cweb/*.dev.m2"],
    "jfleg": ["jfleg/dev.ref.m2"],
    "jfleg-source": ["jfleg/dev.src"],
    "jfleg-references": ["jfleg/dev.ref[0-9]"],
    "text": ["text/*.txt*"],
}


def find_corpus_files(data: Path, name: str) -> list[Path]:
    for pattern in _PATTERNS[name]:
        if paths := sorted(data.glob(pattern)):
            return paths
    corpus_name = pattern.partition("/")[0]
    if corpus_name in DOWNLOADS:
        raise InputError(
            f"{data / pattern} is missing: run emendo data fetch {corpus_name} --data {data}"
        )
    hint = "clean text there, one paragraph a line" if name == "text" else "that corpus there"
    raise InputError(f"{data / pattern} is missing: put {hint}")


def find_corpus_file(data: Path, name: str) -> Path:
    return find_corpus_files(data, name)[0]
