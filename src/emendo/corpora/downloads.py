"""Fetching a corpus from its publisher, into the layout that ``--data`` takes."""

import re
import tarfile
import tempfile
import urllib.request
import zlib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from emendo.runtime.atomic import replace_atomically
from emendo.runtime.errors import EmendoError
from emendo.runtime.temporary import create_temporary_directory

MAX_UNPACKED_BYTES = 500_000_000
_TIMEOUT_SECONDS = 60
_CAMBRIDGE_URL = "https://www.cl.cam.ac.uk/research/nl/bea2019st/data"
_NUS_URL = "https://www.comp.nus.edu.sg/~nlp"
_FILE = r"\w[\w.-]*"


@dataclass(frozen=True)
class Download:
    """`member_pattern` matches the archive members to keep. Its last group is the output name."""

    url: str
    terms: str
    member_pattern: str


DOWNLOADS = {
    "fce": Download(
        f"{_CAMBRIDGE_URL}/fce_v2.1.bea19.tar.gz",
        "For non-commercial research and education only, as is anything derived from it."
        " Cite Yannakoudakis et al. 2011. The whole licence comes with the corpus.",
        rf"[^/]+/((?:m2|json)/{_FILE}|{_FILE}\.txt)",
    ),
    "wi_locness": Download(
        f"{_CAMBRIDGE_URL}/wi+locness_v2.1.bea19.tar.gz",
        "For non-commercial research and education only, as is anything derived from it. LOCNESS"
        " may not be passed on. Cite Bryant et al. 2019. The whole licences come with the corpus.",
        rf"[^/]+/((?:m2|json)/{_FILE}|{_FILE}\.txt)",
    ),
    "conll13": Download(
        f"{_NUS_URL}/conll13st/release2.3.1.tar.gz",
        "Distributed freely by the National University of Singapore. Cite Ng et al. 2013.",
        r"[^/]+/(?:original/data/(official-preprocessed\.m2)|(README))",
    ),
    "conll14": Download(
        f"{_NUS_URL}/conll14st/conll14st-test-data.tar.gz",
        "Distributed freely by the National University of Singapore. Cite Ng et al. 2014.",
        rf"[^/]+/(?:noalt/({_FILE}\.m2)|alt/({_FILE}withalt\.m2)|(README))",
    ),
    "jfleg": Download(
        "https://github.com/keisks/jfleg/archive/refs/heads/master.tar.gz",
        "CC BY-NC-SA 4.0: non-commercial use, with credit to Napoles et al. 2017.",
        r"[^/]+/(?:.*/)?(dev\.(?:src|ref\d|ref\.m2))",
    ),
}


def fetch_corpus(name: str, data: Path, *, url: str | None = None) -> list[Path]:
    """Download corpus `name` into the directory `data`, and return the paths written.

    No file is written unless the whole archive can be read.
    """
    download = DOWNLOADS[name]
    url = url or download.url
    data.mkdir(parents=True, exist_ok=True)
    with create_temporary_directory(data) as unpacked_directory:
        try:
            names = _extract_archive(url, re.compile(download.member_pattern), unpacked_directory)
        except (
            OSError,
            EOFError,
            ValueError,
            HTTPException,
            tarfile.TarError,
            zlib.error,
        ) as error:
            raise EmendoError(f"{url}: the download failed: {error}") from error
        if not any(file_name.endswith((".m2", ".src")) for file_name in names):
            raise EmendoError(f"{url}: the archive does not contain the files of {name}")
        for file_name in names:  # One at a time, so that the user's other files there remain.
            path = data / name / file_name
            path.parent.mkdir(parents=True, exist_ok=True)
            with replace_atomically(path) as temporary_path:
                (unpacked_directory / file_name).rename(temporary_path)
    return [data / name / file_name for file_name in sorted(names)]


def _extract_archive(url: str, member_pattern: re.Pattern[str], output_directory: Path) -> set[str]:
    """Extract the members that match `member_pattern`, and return their output names.

    The names come from the pattern's groups, so no path can lead outside `output_directory`.
    """
    names, size = set(), 0
    with (
        urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
        tempfile.TemporaryFile() as archive_file,
    ):
        while chunk := response.read(1 << 20):
            if archive_file.write(chunk) and archive_file.tell() > MAX_UNPACKED_BYTES:
                raise ValueError(f"it is larger than {MAX_UNPACKED_BYTES // 10**6} MB")
        archive_file.seek(0)
        with tarfile.open(fileobj=archive_file, mode="r:gz") as archive:
            for member in archive:
                if (size := size + member.size) > MAX_UNPACKED_BYTES:
                    raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
                match = member_pattern.fullmatch(member.name.removeprefix("./"))
                if match and member.isfile() and (content := archive.extractfile(member)):
                    names.add(name := match[match.lastindex or 0])
                    (output_directory / name).parent.mkdir(exist_ok=True)
                    (output_directory / name).write_bytes(content.read())
    return names
