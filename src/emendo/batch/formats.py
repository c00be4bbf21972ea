"""The choice of a corpus format by file extension."""

from importlib.util import find_spec
from pathlib import Path

from emendo.batch.corpus import Corpus, CorpusOptions
from emendo.batch.delimited import DelimitedCorpus
from emendo.batch.json_lines import JsonLinesCorpus, TextCorpus
from emendo.runtime.errors import InputError, MissingExtraError

_JSON_LINES_EXTENSIONS = (".jsonl", ".ndjson")
_TEXT_EXTENSIONS = (".txt", ".text", "")
_DELIMITERS_BY_EXTENSION = {".csv": ",;\t|", ".tsv": "\t"}


def open_corpus(input_path: Path, output_path: Path, options: CorpusOptions) -> Corpus:
    """Return the corpus in `input_path`, if the extension of `output_path` suits its format."""
    extension = input_path.suffix.lower()
    output_extensions: tuple[str, ...] = (extension,)
    corpus: Corpus
    if extension in _JSON_LINES_EXTENSIONS:
        corpus, output_extensions = JsonLinesCorpus(input_path, options), _JSON_LINES_EXTENSIONS
    elif extension in _TEXT_EXTENSIONS:
        corpus, output_extensions = TextCorpus(input_path, options), _JSON_LINES_EXTENSIONS
    elif extension in _DELIMITERS_BY_EXTENSION:
        corpus = DelimitedCorpus(input_path, options, _DELIMITERS_BY_EXTENSION[extension])
    elif extension == ".parquet":
        if not find_spec("pyarrow"):
            raise MissingExtraError("Parquet", "parquet")
        from emendo.batch.parquet import ParquetCorpus

        corpus = ParquetCorpus(input_path, options)
    else:
        raise InputError(
            f"{input_path}: unknown extension {extension!r}: expected .jsonl, .csv, .tsv, .parquet"
            " or .txt"
        )
    if output_path.suffix.lower() not in output_extensions:
        raise InputError(
            f"{output_path}: the output for {input_path.name} must be a {output_extensions[0]} file"
        )
    return corpus
