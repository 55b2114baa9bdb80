"""`moadrift detect`: a detector over files or a live pipe, with no model and no labels."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from moadrift.cli import options, watching
from moadrift.core.config import DEFAULT_DETECTOR, ReadOptions
from moadrift.errors import InputError, NoRows, listed
from moadrift.files import check_writable

if TYPE_CHECKING:
    from moadrift.core.schema import Schema
    from moadrift.monitoring.feed import Feed
    from moadrift.monitoring.watch import DatedAlarm, Rows, Watch


@options.with_options(ReadOptions)
def detect(
    streams: watching.Streams,
    detector: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC", help="A detector, such as iks:window=100. Default: multiscale."
        ),
    ] = None,
    reference: watching.Reference = None,
    time: watching.Time = None,
    by: watching.By = None,
    state: watching.StateFile = None,
    exit_code: watching.ExitCode = False,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Spread the keys of --by over this Dask cluster."),
    ] = None,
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
    from moadrift.monitoring.cluster import cluster_runner
    from moadrift.monitoring.feed import Feed, read_reference
    from moadrift.monitoring.state import opened_state, reference_setting
    from moadrift.monitoring.watch import Watch, check_detector

    spec = detector or DEFAULT_DETECTOR
    shortest, langs = check_detector(spec), _langs(spec, lang, lasting=bool(state or by))
    if len(langs) > 1 and (state or scheduler):
        raise InputError("--lang both cannot apply with --state or --scheduler")
    if plot:
        _check_plot(plot)
    how = ReadOptions(class_column=class_column, **reading)
    feed = Feed(streams, how, by)
    schema, table = read_reference(reference, how, by) if reference else (None, None)

    with ExitStack() as stack:
        file, saved = stack.enter_context(opened_state(state, "detect")), None
        if file:
            given = {
                "detector": detector and shortest,
                "lang": lang and langs[0],
                "threads": None if threads == 1 else threads,
                "reference": reference_setting(table),
                "class": None if class_column == "auto" else class_column,
            } | {"time": time, "by": by, "columns": how.columns, "ignore": how.ignore}
            saved = file.load(given, defaults={"detector": shortest, "lang": langs[0]})
        if scheduler and not (saved.recipe.keyed if saved else by):
            raise InputError("--scheduler cannot apply without --by, since it spreads the keys")
        runner = stack.enter_context(cluster_runner(scheduler))
        if saved:
            watches, saved.runner = [saved], runner
        else:
            schema = schema or _first_schema(feed, may_be_empty=bool(state), exit_code=exit_code)
            shared: dict[str, Any] = {"detector": spec, "threads": threads, "runner": runner}
            watches = [Watch(schema, table, time, by, lang=each, **shared) for each in langs]
        watch, rows_before = watches[0], watches[0].rows
        watches[-1].coder = watch.coder
        if file:
            file.keep(watch, watch)

        stack.enter_context(watching.ending_on_signals(feed))
        draw = stack.enter_context(_drawing(watch, plot, f"{watch.recipe.spec} on {feed.name}"))
        # The detectors have learnt the reference, which may be large.
        table = watch.reference = None
        count, drifted = 0, False
        for rows in feed.rows(watch, file, gather=watch.recipe.keyed):
            found = [(alarm, twin) for twin in watches for alarm in twin.scan(rows)]
            for alarm, twin in sorted(found, key=lambda pair: pair[0].row):
                print(_text(alarm, twin, as_json, len(watches) > 1), flush=True)
            own = [alarm for alarm, twin in found if twin is watch]
            count, drifted = count + len(own), drifted or any(alarm.is_drift for alarm in own)
            draw(rows, own)
        if file:
            file.save()
        _sum_up(feed, watch, count, rows_before)
    if exit_code:
        raise typer.Exit(watching.exit_code(drifted or bool(watch.drifted()), watch.enough))


def _langs(spec: str, lang: str | None, lasting: bool) -> list[str | None]:
    from moadrift.registry import langs_among

    if lang:
        return langs_among(spec, options.languages(lang))
    return [watching.default_lang(spec, lasting)]


def _first_schema(feed: "Feed", may_be_empty: bool, exit_code: bool) -> "Schema":
    """A nightly job's first night may have no rows."""
    try:
        return feed.schema()
    except NoRows as empty:
        if not (may_be_empty or exit_code):
            raise
        print(f"note: {empty}", file=sys.stderr)
        raise typer.Exit(watching.TOO_FEW_ROWS if exit_code else 0) from None


def _text(alarm: "DatedAlarm", watch: "Watch", as_json: bool, names_lang: bool) -> str:
    spec, lang, dated = watch.recipe.spec, watch.recipe.lang or "", watch.coder.time is not None
    if as_json:
        return json.dumps(alarm.record(dated) | {"detector": spec, "lang": lang})
    return alarm.line(dated, lang if names_lang else "")


def _sum_up(feed: "Feed", watch: "Watch", alarms: int, rows_before: int) -> None:
    line = f"{feed.name}: {alarms} alarms in {watch.rows - rows_before:,} rows"
    line += f", {watch.rows:,} so far" if rows_before else ""
    line += f", {len(watch.keys):,} keys" if watch.keys else ""
    line += f"; {feed.bad_rows:,} bad rows skipped" if feed.bad_rows else ""
    lines, keys = [line], watch.drifted()
    if keys:
        named = keys[None] if None in keys else (f"[{x}] {listed(keys[x], 3)}" for x in keys)
        lines.append(f"note: still drifted: {listed(named, 10)}")
    if not watch.enough:
        lines.append(f"note: too few rows for {watch.recipe.spec} to make its first test")
    elif untested := sum(not watch.statuses[key].tested for key in watch.statuses if key >= 0):
        lines.append(f"note: {untested:,} keys have had too few rows for a first test")
    print(*lines, sep="\n", file=sys.stderr)


@contextmanager
def _drawing(watch: "Watch", path: Path | None, title: str) -> Iterator[Callable[..., None]]:
    """Yields what takes the rows and their alarms, and writes the page however the watch ends."""
    if path is None:
        yield lambda rows, alarms: None
        return
    from moadrift.monitoring.history import History
    from moadrift.monitoring.report import write_page

    first_row = watch.rows
    history = History(watch) if watch.schema.settled else None

    def add(rows: "Rows", alarms: list["DatedAlarm"]) -> None:
        nonlocal history
        if history is None or rows.earlier is not None:  # the roles are new
            history = History(watch)
            history.rows = first_row if rows.earlier is None else 0
            if rows.earlier is not None:
                history.add(rows.earlier, [])
        history.add(rows, alarms)

    try:
        yield add
    finally:
        if history and history.rows > first_row:
            write_page(history.findings(title, history.drifts()), path)


def _check_plot(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--plot writes a web page, so expected a name ending .html, got '{path}'")
    check_writable(path)
