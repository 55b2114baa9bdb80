"""The table that `moadrift run` prints."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from moadrift.bench.metrics import METRICS, rare_classes, too_few_rows
from moadrift.bench.scores import Run

REMARKS = {
    "own_model": "uses a model of its own.",
    "offline": "is offline: it saw every label and the whole stream in advance.",
}
AGREEMENT = {True: "agree", False: "DIFFER", None: "-"}


def print_results(results: Sequence[Run]) -> None:
    print("{stream}: {rows:,} rows, trained on {train:,}".format_map(results[0]))
    delay = ", labels {label_delay:,} rows late" if results[0]["label_delay"] else ""
    print(f"model {{model}}, block {{block}}, seed {{seed}}{delay}\n".format_map(results[0]))
    first = results[0]
    usual = [
        name
        for name, metric in METRICS.items()
        if metric.task in ("any", first["task"])
        and (metric.shown == "terminal" or (name == "balanced_accuracy" and rare_classes(first)))
    ]
    shown = list(dict.fromkeys([first["metric"], *usual]))
    headings = ["detector", "lang", *(METRICS[name].heading for name in shown), "twins"]
    print_table(headings, (_cells(result, shown) for result in results), left=2)
    if caution := too_few_rows(first) or rare_classes(first):
        print(caution)
    for flag, remark in REMARKS.items():
        for spec in dict.fromkeys(result["detector"] for result in results if result[flag]):
            print(f"{spec} {remark}")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: int) -> None:
    """Prints a table whose first `left` columns are text. Nothing is ever cut short."""
    console = Console(width=10_000, markup=False, highlight=False, emoji=False)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for position, heading in enumerate(headings):
        spelt = heading.replace("µ", "u") if console.options.ascii_only else heading
        table.add_column(spelt, justify="left" if position < left else "right")
    for row in rows:
        table.add_row(*row)
    console.print(table)


def figure(result: Run, name: str) -> str:
    """Spells a metric. The accuracy of a few rows is a fraction, and nothing is made of it."""
    if too_few_rows(result) and METRICS[name].task == "classification":
        scored, accuracy = result["scored"], result["accuracy"] or 0
        return f"{round(accuracy * scored)}/{scored}" if name == "accuracy" else "-"
    return METRICS[name].text(result[name])


def _cells(result: Run, shown: Sequence[str]) -> list[str]:
    figures = (figure(result, name) for name in shown)
    return [result["method"], result["lang"], *figures, AGREEMENT[result["twins_agree"]]]
