"""`moadrift monitor`: production against a reference, by period, with the effect on the model."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moadrift.cli import options, watching
from moadrift.core.config import DEFAULT_DETECTOR, ReadOptions
from moadrift.errors import InputError
from moadrift.files import check_writable

if TYPE_CHECKING:
    from moadrift.monitoring.report import Report

LONG_BYTES = 10_000_000


def _text(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


@options.with_options(ReadOptions)
def monitor(
    streams: watching.Streams,
    reference: Annotated[str, _text("TABLE", "The rows to compare with, such as a test set.")],
    out: Annotated[Path, _text("DIR", "The folder for report.html and the three tables.")],
    time: watching.Time = None,
    every: Annotated[
        str | None, _text("day|week|month|ROWS", "The period. Default: by the reference's pace.")
    ] = None,
    by: watching.By = None,
    prediction: Annotated[str | None, _text("COLUMN", "The model's predictions.")] = None,
    score: Annotated[
        list[str] | None,
        _text("[CLASS=]COLUMN", "The model's scores: one column, or one option for each class."),
    ] = None,
    class_column: Annotated[
        str, _text("COLUMN", "The labels, where known. Default: a name such as class.", "--class")
    ] = "auto",
    metric: Annotated[
        list[str] | None,
        _text(
            "NAME",
            "accuracy (the default), balanced_accuracy, precision, recall, f1 or roc_auc; for a"
            " regressor, mae (the default) or rmse. May be repeated.",
        ),
    ] = None,
    positive: Annotated[str | None, _text("CLASS", "For precision, recall and f1.")] = None,
    tolerance: Annotated[
        float | None,
        _text("SHARE", "The fall that raises no alarm. Default: 0.03, or 0.1 of an error."),
    ] = None,
    labels: Annotated[
        list[str] | None, _text("TABLE", "Rows of production again, with labels that came later.")
    ] = None,
    state: watching.StateFile = None,
    exit_code: watching.ExitCode = False,
    as_json: options.Json = False,
    **reading: Any,
) -> None:
    """Tell whether production differs from a reference, since when, and whether that hurts."""
    from moadrift.monitoring.job import Job

    check_writable(out / "report.html")
    metrics = [name for each in metric or () for name in options.names(each) or ()]
    job = Job(time, every, by, prediction, _scores(score or []), metrics or None, positive)
    how = ReadOptions(class_column=class_column, **reading)
    guard = watching.ending_on_signals
    lang = watching.default_lang(DEFAULT_DETECTOR, lasting=bool(state or by or _are_long(streams)))
    report = job.run(streams, reference, how, tolerance, labels or None, state, out, guard, lang)
    print(_as_json(report) if as_json else report)
    print(f"wrote {out / 'report.html'}", file=sys.stderr)
    if exit_code:
        raise typer.Exit(watching.exit_code(report.alarmed, report.findings.enough))


def _are_long(streams: list[str]) -> bool:
    """On many rows Python's twin is the quicker, which soon repays its compiling."""
    paths = list(map(Path, streams))
    return not all(map(os.path.isfile, paths)) or sum(x.stat().st_size for x in paths) > LONG_BYTES


def _scores(given: list[str]) -> str | dict[str, str] | None:
    if len(given) == 1 and "=" not in given[0]:
        return given[0]
    parts = [pair.rpartition("=") for each in given for pair in options.names(each) or ()]
    if not all(label for label, _, _ in parts):
        raise InputError("expected --score CLASS=COLUMN for each class, such as --score yes=p_yes")
    return {label: column for label, _, column in parts} or None


def _as_json(report: "Report") -> str:
    from moadrift.monitoring.report import records

    drifted = [{"key": key, "columns": names} for key, names in report.drifted.items()]
    tables = {"alarms": records(report.alarms), "performance": records(report.overall_performance)}
    return json.dumps(
        {"summary": report.summary, "rows": report.findings.rows, "drifted": drifted} | tables
    )
