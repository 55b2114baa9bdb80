"""The table that `moadrift run` prints."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from moadrift.bench.scores import Run

COLUMNS = {
    "detector": ("detector", "{}"),
    "lang": ("lang", "{}"),
    "accuracy": ("accuracy", "{:.1%}"),
    "detections": ("detections", "{}"),
    "req_labels": ("labels", "{:.1%}"),
    "pgucr": ("PGUCR", "{:.3f}"),
    "dd_us_per_row": ("µs/row", "{:.2f}"),
    "r_sum": ("R_sum s", "{:.3f}"),
    "r_dd": ("R_DD s", "{:.4f}"),
    "rro": ("RRO", "{:.3f}"),
    "m_peak_mb": ("peak MB", "{:.0f}"),
}
REMARKS = {
    "own_model": "uses a model of its own.",
    "offline": "is offline: it saw every label and the whole stream in advance.",
}
AGREEMENT = {True: "agree", False: "DIFFER", None: "-"}


def print_results(results: Sequence[Run]) -> None:
    print("{stream}: {rows:,} rows, trained on {train:,}".format_map(results[0]))
    delay = ", labels {label_delay:,} rows late" if results[0]["label_delay"] else ""
    print(f"model {{model}}, block {{block}}, seed {{seed}}{delay}\n".format_map(results[0]))
    headings = [heading for heading, _ in COLUMNS.values()]
    print_table([*headings, "twins"], map(_cells, results), left=2)
    for flag, remark in REMARKS.items():
        for spec in dict.fromkeys(result["detector"] for result in results if result[flag]):
            print(f"{spec} {remark}")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: int) -> None:
    """The first `left` columns are text, and the others figures. Nothing is ever cut short."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, heading in enumerate(headings):
        table.add_column(heading, justify="left" if position < left else "right")
    for row in rows:
        table.add_row(*row)
    Console(width=10_000, markup=False, highlight=False, emoji=False).print(table)


def _cells(result: Run) -> list[str]:
    cells = [
        "-" if result[name] is None else form.format(result[name])
        for name, (_, form) in COLUMNS.items()
    ]
    return [*cells, AGREEMENT[result["twins_agree"]]]
