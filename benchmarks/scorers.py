"""Measures the scorers' speed and agreement with the official ones, and error type accuracy."""

import tempfile
from pathlib import Path

from common import EMENDO_EXECUTABLE, build_argument_parser, measure_median_run

from emendo.corpora.layout import find_corpus_file
from emendo.corpora.m2 import read_m2
from emendo.corpora.parallel import read_sentences
from emendo.error_types.classifier import ErrorTypeClassifier
from emendo.metrics.m2 import score_m2

# The official scorer's F0.5 for outputs in outputs/conll14.
OFFICIAL_SCORES = {
    "2014-AMU": 35.01, "2014-CAMB": 37.33, "2014-CUUI": 36.79, "2014-IITB": 5.90, "2014-IPN": 7.09,
    "2014-PKU": 25.32, "2014-POST": 30.88, "2014-RAC": 26.68, "2014-SJTU": 15.19, "2014-UFC": 7.84,
    "2014-UMC": 25.37, "amu16": 49.52, "harper": 25.19, "languagetool": 31.59, "marian18": 57.53,
    "uedin19": 64.55, "vote-of-seven": 71.76,
}  # fmt: skip


def main() -> None:
    data = build_argument_parser(__doc__).parse_args().data
    gold, outputs = find_corpus_file(data, "conll14"), data / "outputs/conll14"
    blocks = read_m2(gold)
    differences = [
        score_m2(read_sentences(outputs / f"{name}.txt"), blocks).score - official_score
        for name, official_score in OFFICIAL_SCORES.items()
    ]
    print(
        f"Largest gap from the official M² on {len(differences)} outputs:"
        f" {max(map(abs, differences)):.3f}"
    )
    for name in ("2014-CAMB", "2014-NTHU"):
        usage = measure_median_run(
            EMENDO_EXECUTABLE, "score", "m2", outputs / f"{name}.txt", "--gold", gold
        )
        print(f"emendo score m2 {name}.txt: {usage.seconds:.2f} s")
    with tempfile.TemporaryDirectory() as name:
        work_directory = Path(name)
        source = " ".join(f"word{n} and so ," for n in range(10))
        (work_directory / "gold").write_text(
            f"S {source}\nA 0 1|||X|||on|||REQUIRED|||-NONE-|||0\n"
        )
        (work_directory / "hyp").write_text(" ".join(("and so on , " * 38).split()[:150]))
        usage = measure_median_run(
            EMENDO_EXECUTABLE,
            "score",
            "m2",
            work_directory / "hyp",
            "--gold",
            work_directory / "gold",
        )
        print(f"40 tokens against 150 of repetition: {usage.seconds:.2f} s")
    for corpus, scheme in (("conll13", "nucle"), ("conll14", "nucle"), ("bea-dev", "errant")):
        classify_edit = ErrorTypeClassifier().bind_scheme(scheme)
        agreements = [
            classify_edit(block.source, annotation.edit) == annotation.type
            for block in read_m2(find_corpus_file(data, corpus))
            for annotations in block.annotators.values()
            for annotation in annotations
            if annotation.is_corrected
        ]
        print(
            f"Error type classifier, {corpus}: {100 * sum(agreements) / len(agreements):.2f}%"
            f" of {len(agreements):,} edits"
        )


if __name__ == "__main__":
    main()
