"""Yannakoudakis et al. 2017: re-ranking by a neural error detector."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from emendo.experiments.detectors import (
    LSTM_CORPORA,
    TEST_CORPORA,
    ensure_lstm,
    format_detection_table,
)
from emendo.experiments.nbest_lists import NBEST_SIZE, NBestLists
from emendo.experiments.tables import format_table
from emendo.experiments.workspace import Workspace
from emendo.metrics.significance import compare
from emendo.metrics.types import score_m2_by_type
from emendo.pipeline.rankers.reranker import PUBLISHED_WEIGHTS
from emendo.runtime.progress import ProgressCallback, ignore_progress

_CORPORA = {"fce-test": "FCE test", "conll14": "CoNLL-2014", "jfleg": "JFLEG"}
_DETECTORS = ("lstm", "encoder")
_ROW_SUFFIXES = ("", " + lstm", " + encoder", ", oracle")
# The paper's F0.5 and GLEU on each corpus, one row per entry of _ROW_SUFFIXES. "smt" is compared
# with its CAMB16, and "tagger" with its AMU16. Its second detector was trained on the full CLC.
_PAPER_SCORES = {
    "smt": (
        (52.90, 70.15, 37.33, 64.90, 52.44, 46.10),
        (54.15, 70.72, 39.53, 65.68, 53.50, 46.74),
        (55.60, 71.76, 42.44, 66.42, 54.66, 47.72),
        (71.60, 78.54, 58.13, 70.42, 61.92, 50.64),
    ),
    "tagger": (
        (31.66, 63.73, 49.34, 68.23, 44.77, 41.98),
        (32.06, 63.57, 49.66, 68.26, 45.43, 42.65),
        (35.07, 64.78, 51.08, 68.69, 48.88, 43.26),
        (53.54, 69.52, 62.41, 71.18, 57.49, 45.00),
    ),
}
_PAPER_ABLATION = {
    "nothing": (55.60, 71.76),
    "sentence_probability": (54.13, 70.65),
    "levenshtein": (55.42, 71.78),
    "true_false_positives": (55.14, 71.75),
}
_PAPER_SIZES = {
    "fce-test": (52.90, 54.28, 54.96, 55.18, 55.33, 55.43, 55.48, 55.47, 55.51, 55.60),
    "conll14": (37.33, 39.87, 41.00, 41.83, 42.12, 42.49, 42.60, 42.63, 42.65, 42.44),
    "jfleg": (52.44, 53.04, 53.24, 53.47, 54.01, 54.18, 54.45, 54.47, 54.64, 54.66),
}
_PAPER_TYPES = {
    "M:ADV": (25.00, 31.25), "M:VERB": (25.42, 29.85), "R:NOUN:NUM": (56.60, 62.50),
    "R:NOUN:POSS": (35.71, 55.56), "R:OTHER": (34.99, 38.75), "R:PRON": (26.88, 33.33),
    "R:VERB:FORM": (53.62, 58.06), "R:VERB:SVA": (58.38, 69.40), "R:VERB:TENSE": (31.94, 36.29),
    "U:ADV": (13.51, 22.73), "U:DET": (46.27, 55.30), "U:NOUN": (10.10, 15.72),
    "U:PREP": (47.62, 53.40), "U:PRON": (30.77, 39.33), "U:PUNCT": (51.22, 58.38),
    "U:VERB:TENSE": (28.41, 41.67), "M:PREP": (43.69, 39.43), "M:VERB:FORM": (50.00, 38.46),
    "R:ADJ": (45.45, 37.67), "R:CONTR": (50.00, 27.78), "R:WO": (53.63, 48.74),
}  # fmt: skip
_MAX_EXAMPLES = 6
_PLOT_FILE = "list-sizes.png"


def reproduce_paper(
    data_directory: Path, output_directory: Path, *, progress: ProgressCallback = ignore_progress
) -> Path:
    """Train the missing models in `output_directory`, and return the path of the result tables."""
    required_corpora = (
        "fce-train",
        "wi-train",
        "text",
        "conll13",
        "conll14",
        "fce-dev",
        "fce-test",
        "jfleg-references",
        *TEST_CORPORA,
    )
    workspace = Workspace(
        data_directory, output_directory, progress, required_corpora=required_corpora
    )
    workspace.ensure_tuned_smt()
    for name in LSTM_CORPORA:
        ensure_lstm(workspace, name)
    smt = {corpus: NBestLists(workspace, "smt", corpus) for corpus in _CORPORA}
    tagger = {corpus: NBestLists(workspace, "tagger", corpus) for corpus in _CORPORA}
    dev = NBestLists(workspace, "smt", "fce-dev")
    sections = [
        "## Yannakoudakis et al. 2017\n",
        format_detection_table(workspace),
        _format_score_table({"smt": smt, "tagger": tagger}),
        _format_significance_table(dev),
        _format_ablation_table(smt["fce-test"]),
        _report_list_sizes(smt, output_directory / _PLOT_FILE),
        _format_example_table(dev),
        _format_type_table(smt["fce-test"]),
    ]
    workspace.write_output("conll14.smt.txt", smt["conll14"].get_top_hypotheses())
    for detector in _DETECTORS:
        workspace.write_output(
            f"conll14.smt+{detector}.txt", smt["conll14"].rerank_hypotheses(detector)
        )
    (path := output_directory / "yannakoudakis2017.md").write_text(
        "\n".join(sections), encoding="utf-8"
    )
    return path


def _format_score_table(systems: Mapping[str, Mapping[str, NBestLists]]) -> str:
    rows = []
    for system, corpora in systems.items():
        cells: list[list[object]] = [[system + suffix] for suffix in _ROW_SUFFIXES]
        for column, lists in enumerate(corpora.values()):
            outputs = (
                lists.get_top_hypotheses(),
                *map(lists.rerank_hypotheses, _DETECTORS),
                lists.select_oracle(),
            )
            for row, output, paper in zip(cells, outputs, _PAPER_SCORES[system], strict=True):
                m2 = lists.evaluate_m2(output).figures
                paper_cell = " / ".join(
                    f"{score:.2f}" for score in paper[2 * column : 2 * column + 2]
                )
                row += (
                    f"{m2['precision']:.2f} / {m2['recall']:.2f}",
                    m2["f"],
                    lists.evaluate_gleu(output),
                    paper_cell,
                )
        rows += cells
    headings = [
        heading
        for name in _CORPORA.values()
        for heading in (f"{name}: P / R", "F0.5", "GLEU", "Paper: F0.5 / GLEU")
    ]
    return format_table("Table 2: re-ranking 10-best lists", ["System", *headings], rows)


def _format_significance_table(dev: NBestLists) -> str:
    before = dev.evaluate_m2(dev.get_top_hypotheses())
    rows: list[list[object]] = [["smt", before.score, None, None, None]]
    for detector in _DETECTORS:
        after = dev.evaluate_m2(dev.rerank_hypotheses(detector))
        gain = compare(after, before)
        interval = f"{gain.low:+.2f} to {gain.high:+.2f}"
        rows.append(
            [
                f"smt + {detector}",
                after.score,
                interval,
                f"{gain.t_test_p:.3f}",
                f"{gain.bootstrap_p:.3f}",
            ]
        )
    return format_table(
        "The gain on FCE dev", ["System", "F0.5", "95% interval", "t-test p", "Bootstrap p"], rows
    )


def _format_ablation_table(lists: NBestLists) -> str:
    rows = []
    for feature, (paper_f, paper_gleu) in _PAPER_ABLATION.items():
        row: list[object] = [feature.replace("_", " ")]
        for detector in _DETECTORS:
            output = lists.rerank_hypotheses(detector, weights=PUBLISHED_WEIGHTS | {feature: 0.0})
            row += (lists.evaluate_m2(output).score, lists.evaluate_gleu(output))
        rows.append([*row, paper_f, paper_gleu])
    headings = [heading for name in (*_DETECTORS, "Paper") for heading in (f"{name}: F0.5", "GLEU")]
    return format_table(
        "Table 3: leaving out a feature, SMT on FCE test", ["Left out", *headings], rows
    )


def _report_list_sizes(corpora: Mapping[str, NBestLists], plot_path: Path) -> str:
    sizes = range(1, NBEST_SIZE + 1)
    figure = Figure(figsize=(9, 2.8), layout="constrained")
    columns: dict[str, list[float]] = {}
    for subplot_index, (corpus, lists) in enumerate(corpora.items(), 1):
        curves = {
            name: [
                lists.evaluate_m2(lists.rerank_hypotheses(name, nbest_size=n)).score for n in sizes
            ]
            for name in _DETECTORS
        }
        curves["oracle"] = [lists.evaluate_m2(lists.select_oracle(n)).score for n in sizes]
        curves["paper"] = list(_PAPER_SIZES[corpus])
        axes = figure.add_subplot(
            1,
            len(corpora),
            subplot_index,
            title=_CORPORA[corpus],
            xlabel="List size",
            ylabel="F0.5",
        )
        for name, scores in curves.items():
            axes.plot(sizes, scores, ":" if name == "paper" else "-", label=name)
            columns[f"{_CORPORA[corpus]}: {name}"] = scores
    figure.legend(handles=figure.axes[0].lines, loc="outside right center")
    figure.savefig(plot_path, dpi=100)
    rows = zip(sizes, *columns.values(), strict=True)
    return (
        format_table("Table 4: F0.5 by list size, SMT", ["Size", *columns], rows)
        + f"\n![F0.5 by list size]({_PLOT_FILE})\n"
    )


def _format_example_table(dev: NBestLists) -> str:
    rows = [
        [f"`{' '.join(sentence)}`" for sentence in (block.source, first, reranked, block.target())]
        for block, first, reranked in zip(
            dev.gold, dev.get_top_hypotheses(), dev.rerank_hypotheses("encoder"), strict=True
        )
        if first != reranked
        and len(block.source) < 15
        and not set("|`") & set("".join(block.source))
    ]
    title = (
        "Table 5: short sentences of FCE dev where re-ranking chose otherwise (under FCE's licence)"
    )
    return format_table(
        title, ["Source", "smt", "smt + encoder", "Reference"], rows[:_MAX_EXAMPLES]
    )


def _format_type_table(lists: NBestLists) -> str:
    outputs = lists.get_top_hypotheses(), *map(lists.rerank_hypotheses, _DETECTORS)
    results = [score_m2_by_type(output, lists.gold, scheme="errant").by_type for output in outputs]
    rows = [
        [
            name,
            *(by_type[name].compute_f_score() if name in by_type else None for by_type in results),
            *paper,
        ]
        for name, paper in _PAPER_TYPES.items()
    ]
    headings = ["Type", "smt", "+ lstm", "+ encoder", "Paper: before", "After"]
    return format_table("Table 6: F0.5 by error type, on FCE test", headings, rows)
