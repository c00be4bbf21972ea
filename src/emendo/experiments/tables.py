"""Results as Markdown tables."""

from collections.abc import Iterable, Sequence


def format_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---", *["---:"] * (len(headings) - 1)], *rows]
    return f"### {title}\n\n" + "".join(
        f"| {' | '.join(map(_format_cell, line))} |\n" for line in lines
    )


def _format_cell(value: object) -> str:
    return "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
