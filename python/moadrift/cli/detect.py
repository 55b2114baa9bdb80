"""`moadrift detect`: a detector over a file or a live pipe, with no model and no labels."""

import json
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moadrift.cli import options
from moadrift.errors import InputError, listed

if TYPE_CHECKING:
    from moadrift.core.contract import Alarm


def detect(
    stream: options.Stream,
    detector: Annotated[str, typer.Option(metavar="SPEC", help="Such as iks or iks:window=100.")],
    lang: options.Lang = None,
    threads: options.Threads = 1,
    class_column: Annotated[
        str,
        typer.Option(
            "--class",
            help="The column not to watch: a name, a position from 0, first, last or none."
            " auto takes one that looks like a class.",
        ),
    ] = "auto",
    columns: options.Columns = None,
    ignore: options.Ignore = None,
    rows: options.Rows = None,
    data: options.Data = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", dir_okay=False, help="Draw the features that moved."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print each alarm as it happens. Needs no model and no labels."""
    from moadrift.registry import langs_among, make_detector
    from moadrift.report.drift_plot import Trace, write_plot
    from moadrift.streams.reading import Reader
    from moadrift.streams.selection import Selection

    langs = langs_among(detector, options.languages(lang) if lang else [None])
    made = (make_detector(detector, each, threads=threads) for each in langs)
    twins = {twin.lang: twin for twin in made}
    first = next(iter(twins.values()))
    if first.needs not in ("features", "nothing"):
        raise InputError(
            f"{first.name} needs {'a model' if first.needs == 'model' else 'labels'}, so use"
            " `moadrift run`; `moadrift list` shows the detectors that need only features"
        )
    if plot and plot.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--plot writes a web page, so expected a name ending .html, got '{plot}'")
    reader = Reader(stream, rows, data)
    selection = Selection(reader, class_column, options.names(columns), options.names(ignore))
    names = selection.feature_names
    trace = Trace(len(names)) if plot else None
    drawn: list[Alarm] = []
    count = 0
    for twin in twins.values():
        twin.declare_nominal(selection.nominal)
    try:
        for block in map(selection.rows, reader.batches()):
            found = [(alarm, each) for each, twin in twins.items() for alarm in twin.detect(block)]
            for alarm, each in sorted(found, key=lambda pair: pair[0].row):
                record = _record(alarm, names) | {"detector": detector, "lang": each}
                print(json.dumps(record) if as_json else _line(record, len(twins) > 1), flush=True)
            own = [alarm for alarm, each in found if twins[each] is first]
            count += len(own)
            if trace:
                trace.add(block)
                drawn += own
    finally:
        # Ctrl-C is how the watch of a live pipe ends.
        if plot and trace and trace.rows:
            write_plot(plot, f"{detector} on {reader.name}", names, trace, drawn)
    print(f"{reader.name}: {count} alarms in {reader.rows:,} rows", file=sys.stderr)
    if first.needs == "features" and math.isnan(first.statistic) and first.warms_up:
        print(f"note: too few rows for {detector} to make its first test", file=sys.stderr)


def _record(alarm: "Alarm", names: list[str]) -> dict[str, Any]:
    return {
        "row": alarm.row,
        "statistic": alarm.statistic if math.isfinite(alarm.statistic) else None,
        "threshold": alarm.threshold if math.isfinite(alarm.threshold) else None,
        "features": [names[feature] for feature in alarm.features],
    }


def _line(record: dict[str, Any], with_lang: bool) -> str:
    line = f"row {record['row']}" + (f" ({record['lang']})" if with_lang else "") + ": alarm"
    if None not in (record["statistic"], record["threshold"]):
        line += f", statistic {record['statistic']:.4g} against {record['threshold']:.4g}"
    return line + (f"; moved: {listed(record['features'], 10)}" if record["features"] else "")
