"""`moadrift detect`: a detector over files or a live pipe, with no model and no labels."""

import json
import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moadrift.cli import options
from moadrift.core.config import ReadOptions
from moadrift.errors import InputError
from moadrift.files import check_writable

if TYPE_CHECKING:
    from moadrift.core.detector import Detector


@options.with_options(ReadOptions)
def detect(
    streams: Annotated[
        list[str],
        typer.Argument(
            metavar="STREAM...",
            help="Files or folders, read in order as one stream; '-' for standard input; a data"
            " set's name; or 'moa:OPTIONS'.",
        ),
    ],
    detector: Annotated[
        str, typer.Option(metavar="SPEC", help="Such as multiscale or iks:window=100.")
    ] = "multiscale",
    lang: options.Lang = None,
    threads: options.Threads = 1,
    class_column: Annotated[
        str,
        typer.Option(
            "--class",
            help="The column not to watch: a name, a position from 0, first, last or none."
            " auto goes by names such as class, or by what ARFF declares.",
        ),
    ] = "auto",
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", dir_okay=False, help="Draw the features that moved."),
    ] = None,
    as_json: options.Json = False,
    **reading: Any,
) -> None:
    """Print each alarm as it happens. Needs no model and no labels."""
    from moadrift.core.alarm_text import alarm_line, alarm_record
    from moadrift.report.drift_plot import DriftPlot
    from moadrift.streams.reading import Reader

    twins = _twins(detector, lang, threads)
    if plot:
        _check_plot(plot)
    stream = streams[0] if len(streams) == 1 else streams
    reader = Reader(stream, ReadOptions(class_column=class_column, **reading))
    for twin in twins:
        twin.schema = reader.schema()
    first, count = twins[0], 0
    drawing = DriftPlot(reader.schema()) if plot else None
    try:
        for batch in reader.batches():
            found = [(alarm, twin) for twin in twins for alarm in twin.detect(batch)]
            for alarm, twin in sorted(found, key=lambda pair: pair[0].row):
                record = alarm_record(alarm) | {"detector": detector, "lang": twin.lang}
                line = alarm_line(alarm, twin.lang if len(twins) > 1 else "")
                print(json.dumps(record) if as_json else line, flush=True)
            own = [alarm for alarm, twin in found if twin is first]
            count += len(own)
            if drawing:
                drawing.add(batch, own)
    finally:
        # Ctrl-C is how the watch of a live pipe ends.
        if plot and drawing:
            drawing.write(plot, f"{detector} on {reader.name}")
    print(f"{reader.name}: {count} alarms in {reader.rows:,} rows", file=sys.stderr)
    if first.needs == "features" and math.isnan(first.statistic) and first.warms_up:
        print(f"note: too few rows for {detector} to make its first test", file=sys.stderr)


def _twins(spec: str, lang: str | None, threads: int) -> list["Detector"]:
    from moadrift.registry import langs_among, make_detector, quickest_to_start

    langs = langs_among(spec, options.languages(lang) if lang else [quickest_to_start(spec)])
    made = (make_detector(spec, each, threads=threads) for each in langs)
    twins = list({twin.lang: twin for twin in made}.values())
    if (needs := twins[0].needs) not in ("features", "nothing"):
        raise InputError(
            f"{twins[0].name} needs {'a model' if needs == 'model' else 'labels'}, so use"
            " `moadrift run`; `moadrift list` shows the detectors that need only features"
        )
    return twins


def _check_plot(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--plot writes a web page, so expected a name ending .html, got '{path}'")
    check_writable(path)
