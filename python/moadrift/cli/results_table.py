"""The table that `moadrift run` prints."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table

if TYPE_CHECKING:
    from moadrift.bench.result import Result

COLUMNS = {
    "detector": ("detector", "{}"),
    "lang": ("lang", "{}"),
    "accuracy": ("accuracy", "{:.1%}"),
    "detections": ("detections", "{}"),
    "req_labels": ("labels", "{:.1%}"),
    "dd_us_per_row": ("µs/row", "{:.2f}"),
    "r_sum": ("R_sum s", "{:.3f}"),
    "r_dd": ("R_DD s", "{:.4f}"),
    "rro": ("RRO", "{:.3f}"),
    "m_peak_mb": ("peak MB", "{:.0f}"),
}
AGREEMENT = {True: "agree", False: "DIFFER", None: "-"}


def print_results(results: list["Result"]) -> None:
    first = results[0]
    print(f"{first.stream}: {first.rows:,} rows, trained on {first.train:,}")
    print(f"model {first.model}, block {first.block}, seed {first.seed}\n")
    headings = [heading for heading, _ in COLUMNS.values()]
    print_table([*headings, "twins"], map(_cells, results), left=2)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: int) -> None:
    """The first `left` columns are text, and the others figures. Nothing is ever cut short."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, heading in enumerate(headings):
        table.add_column(heading, justify="left" if position < left else "right")
    for row in rows:
        table.add_row(*row)
    Console(width=10_000, markup=False, highlight=False, emoji=False).print(table)


def _cells(result: "Result") -> list[str]:
    cells = [
        "-" if result[name] is None else form.format(result[name])
        for name, (_, form) in COLUMNS.items()
    ]
    return [*cells, AGREEMENT[result.twins_agree]]
