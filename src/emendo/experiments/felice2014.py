"""Felice et al. 2014: hybrid systems and type filtering."""

from collections.abc import Sequence
from pathlib import Path

from emendo.corpora.layout import find_corpus_files
from emendo.experiments.pooled import format_pooled_table, train_pooled_model
from emendo.experiments.tables import format_table
from emendo.experiments.workspace import BEST_MODEL, PUBLISHED_MODEL, Workspace
from emendo.metrics.m2 import score_m2
from emendo.metrics.types import score_m2_by_type
from emendo.models import directory as names
from emendo.models.directory import replace_component
from emendo.pipeline.expressions import HYBRID_SYSTEM, PRESETS
from emendo.pipeline.proposers.rules import write_rules
from emendo.runtime.progress import ProgressCallback, ignore_progress
from emendo.text.tokens import Sentence
from emendo.training.lm.trainer import train_language_model
from emendo.training.rules import mine_rules
from emendo.training.tuning import rankers

DEFAULT_PRETRAINED_MODEL = "openai-community/gpt2"
_FILTERED = PRESETS["felice2014"]
# Each table's pipelines, with the paper's precision, recall and F0.5.
_DEV_TABLES: dict[str, dict[str, tuple[float, float, float] | None]] = {
    "Table 1: language models ranking the SMT system's 10 best": {
        "smt:10 > lm:smt": (26.21, 19.05, 24.38),
        "smt:10 > lm": (33.13, 19.49, 29.07),
        "smt:10 > lm:mean": None,
    },
    "Table 2: each system alone": {"rules": (47.03, 2.78, 11.24), "smt": (39.58, 13.23, 28.30)},
    "Table 3: pipelines": {
        "rules > smt:c > lm": (43.61, 10.88, 27.23),
        "rules:c + smt:c > lm": (45.20, 11.71, 28.75),
        "rules > smt": (39.21, 13.93, 28.77),
        "rules:c > lm > smt": (39.61, 13.78, 28.81),
        "rules > smt:10 > lm": (33.14, 19.84, 29.22),
        HYBRID_SYSTEM: (33.27, 19.93, 29.34),
    },
    "Table 4: type filtering": {
        HYBRID_SYSTEM: (33.27, 19.93, 29.34),
        _FILTERED: (33.53, 19.93, 29.50),
    },
}
_TEST_ROWS = {
    "conll14": ("Original", (39.71, 30.10, 37.33)),
    "conll14-revised": ("Revised", (46.70, 34.30, 43.55)),
}
# The paper's F0.5 by type, where it has one, on CoNLL-2013 and on CoNLL-2014.
_PAPER_TYPES = {
    "ArtOrDet": (44.85, 47.66), "Mec": (42.35, 60.31), "Nn": (46.31, 47.36), "Npos": (8.89, 3.86),
    "Others": (5.75, None), "Pform": (4.24, 26.67), "Pref": (7.94, 43.18), "Prep": (24.17, 40.49),
    "Rloc-": (13.00, 17.22), "SVA": (46.24, 47.62), "Spar": (40.00, None), "Ssub": (22.01, 25.81),
    "Trans": (19.29, 28.81), "Um": (None, 32.26), "V0": (26.32, 33.33), "Vform": (27.89, 35.88),
    "Vm": (15.25, 17.33), "Vt": (20.50, 32.66), "WOadv": (None, 81.97), "WOinc": (3.04, 2.69),
    "Wci": (9.31, 15.65), "Wform": (46.30, 56.00), "Wtone": (29.41, 74.07),
}  # fmt: skip
_HEADINGS = [
    heading
    for variant in ("As published", "Best")
    for heading in (f"{variant}: CE / ME / UE", "P", "R", "F0.5")
]


def reproduce_paper(
    data_directory: Path,
    output_directory: Path,
    *,
    pretrained: str = DEFAULT_PRETRAINED_MODEL,
    progress: ProgressCallback = ignore_progress,
) -> Path:
    """Train both variants in `output_directory`, and return the path of the result tables."""
    required_corpora = ("fce-train", "wi-train", "text", "conll13", *_TEST_ROWS)
    workspace = Workspace(
        data_directory, output_directory, progress, required_corpora=required_corpora
    )
    variants = [_Variant(workspace, PUBLISHED_MODEL), _Variant(workspace, BEST_MODEL)]
    for variant in variants:
        variant.train_components(pretrained)
    sections = [
        "## Felice et al. 2014\n\nTables 1 to 5 are on CoNLL-2013, and 6 and 7 on CoNLL-2014.\n"
    ]
    headings = ["Paper: P / R / F0.5", *_HEADINGS]
    for title, rows in _DEV_TABLES.items():
        cells = (
            _build_row(f"`{expression}`", paper, variants, expression, "conll13")
            for expression, paper in rows.items()
        )
        sections.append(format_table(title, ["Pipeline", *headings], cells))
    dropped = (
        f"{label}, {', '.join(variant.model.read_filtered_types()) or 'nothing'}"
        for label, variant in zip(("as published", "best"), variants, strict=True)
    )
    sections.append(f"The filter drops: {'; '.join(dropped)}.\n")
    sections.append(
        _format_type_table("Table 5: the hybrid system by type", variants, HYBRID_SYSTEM, "conll13")
    )
    cells = (_build_row(*row, variants, _FILTERED, corpus) for corpus, row in _TEST_ROWS.items())
    sections.append(
        format_table("Table 6: the filtered system on CoNLL-2014", ["Gold", *headings], cells)
    )
    sections.append(
        _format_type_table("Table 7: the filtered system by type", variants, _FILTERED, "conll14")
    )
    train_pooled_model(workspace, variants[-1].model)
    sections.append(format_pooled_table(workspace))
    workspace.write_output("conll14.txt", variants[-1].get_output(_FILTERED, "conll14"))
    (path := output_directory / "felice2014.md").write_text("\n".join(sections), encoding="utf-8")
    return path


class _Variant:
    """One system variant: published (equal weights, n-gram LM) or best (tuned weights, GPT-2)."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace = workspace
        self.name = name
        self.model = workspace.open_model(name)

    def train_components(self, pretrained: str) -> None:
        workspace, model, progress = self.workspace, self.model, self.workspace.progress
        dev, is_best = workspace.get_corpus("conll13"), self.name == BEST_MODEL
        if workspace.lacks_component(self.name, names.RULES_FILE):
            progress("Rules")
            with replace_component(model.directory, names.RULES_FILE) as path:
                write_rules(path, mine_rules(workspace.pairs))
        (workspace.ensure_tuned_smt if is_best else workspace.ensure_equal_smt)()
        if workspace.lacks_component(self.name, names.LM_DIRECTORY):
            progress("Language model")
            text = find_corpus_files(workspace.data_directory, "text")
            train_language_model(
                model.directory, text_paths=text, pretrained=pretrained if is_best else None
            )
        if is_best and workspace.lacks_component(
            self.name, f"{names.LM_DIRECTORY}/{names.RANKING_FILE}"
        ):
            rankers.tune_language_model(
                model, dev, rankers.run_pipeline("smt:10", model, dev, progress), progress
            )
        if workspace.lacks_component(self.name, names.FILTER_FILE):
            rankers.train_filter(
                model, dev, rankers.run_pipeline(HYBRID_SYSTEM, model, dev, progress)
            )

    def get_output(self, expression: str, corpus: str) -> list[Sentence]:
        corpus = corpus.removesuffix("-revised")
        dev = self.workspace.get_corpus(corpus)

        def compute_output() -> list[Sentence]:
            lists = rankers.run_pipeline(expression, self.model, dev, self.workspace.progress)
            return dev.get_outputs([nbest.best.edits for nbest in lists])

        slug = expression.replace(" > ", "_").replace(" ", "").replace(":", "-")
        return [
            tuple(tokens)
            for tokens in self.workspace.load_or_compute(
                f"{self.name}.{corpus}.{slug}", compute_output
            )
        ]


def _build_score_cells(figures: dict[str, float] | None) -> list[object]:
    if figures is None:
        return [None] * 4
    counts = " / ".join(str(figures[name]) for name in ("correct", "missed", "unnecessary"))
    precision = figures["precision"] if figures["correct"] or figures["unnecessary"] else None
    recall = figures["recall"] if figures["correct"] or figures["missed"] else None
    return [counts, precision, recall, figures["f"]]


def _build_row(
    label: str,
    paper: Sequence[float] | None,
    variants: list[_Variant],
    expression: str,
    corpus: str,
) -> list[object]:
    row: list[object] = [label, paper and " / ".join(f"{score:.2f}" for score in paper)]
    for variant in variants:
        row += _build_score_cells(
            score_m2(
                variant.get_output(expression, corpus), variant.workspace.get_corpus(corpus).blocks
            ).figures
        )
    return row


def _format_type_table(title: str, variants: list[_Variant], expression: str, corpus: str) -> str:
    gold = variants[0].workspace.get_corpus(corpus).blocks
    results = [
        score_m2_by_type(variant.get_output(expression, corpus), gold, scheme="nucle").by_type
        for variant in variants
    ]
    rows = [
        [
            name,
            _PAPER_TYPES.get(name, (None, None))[corpus == "conll14"],
            *(
                cell
                for counts_by_type in results
                for cell in _build_score_cells(
                    counts_by_type[name].to_dict() if name in counts_by_type else None
                )
            ),
        ]
        for name in sorted({name for counts_by_type in results for name in counts_by_type})
    ]
    return format_table(title, ["Type", "Paper: F0.5", *_HEADINGS], rows)
