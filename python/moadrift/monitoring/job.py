"""`monitor`: one run over the reference and production, for the function and the command alike."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from moadrift.core.config import ReadOptions
from moadrift.core.schema import ColumnName, Columns, Role, Schema
from moadrift.errors import InputError
from moadrift.monitoring import periods
from moadrift.monitoring.feed import Feed, read_reference
from moadrift.monitoring.model_log import ModelLog, Score
from moadrift.monitoring.monitor import Monitor
from moadrift.monitoring.report import Report
from moadrift.monitoring.review import review
from moadrift.monitoring.state import opened_state, reference_setting
from moadrift.monitoring.watch import Watch


def monitor(
    production: Any,
    *,
    reference: Any,
    time: ColumnName | None = None,
    every: str | int | None = None,
    by: ColumnName | None = None,
    prediction: ColumnName | None = None,
    score: Score = None,
    target: ColumnName | None = "auto",
    metric: str | Sequence[str] | None = None,
    positive: Any = None,
    tolerance: float | None = None,
    labels: Any = None,
    state: str | PathLike[str] | None = None,
    **reading: Any,
) -> Report:
    """Tells whether production differs from the reference, since when, and whether that hurts.

    Args:
        production: A frame, or files or folders, which are streamed. The oldest rows come first.
        reference: Rows from a good time. For performance, the model was not trained on them.
        time: The column that dates the alarms and the periods.
        every: `day`, `week`, `month` or a number of rows. The default suits the reference's pace.
        by: The column whose values, such as stores, are each watched by themselves.
        prediction: The column of the model's predictions. By default, the highest score's class.
        score: Each class's column of scores, or one column: the positive class's or the confidence.
        target: The column of labels, which is empty where they have not come.
        metric: Any of accuracy, balanced_accuracy, precision, recall, f1, roc_auc, mae and rmse.
        positive: The class that precision, recall and F1 are for.
        tolerance: The fall that raises no alarm: 0.03 by default, and for an error a rise of 0.1
            of its value.
        labels: Rows of production again, with labels that came later.
        state: A file from which the next call goes on.
        reading: `columns`, `ignore`, and the options of `read_stream`.

    Examples:
        >>> report = monitor(
        ...     "examples/production.csv", reference="examples/reference.csv",
        ...     time="at", score="score", target="returned",
        ... )
        >>> report.summary[0]
        'The data has drifted in 2 of 5 columns, and the model is worse.'
        >>> report.alarms[["column", "kind", "effect"]]
             column         kind    effect
        0   channel     category  harmless
        1    amount        level   harmful
        2     score        level   harmful
        3  accuracy  performance   harmful
    """
    metrics = [metric] if isinstance(metric, str) else metric and list(metric)
    job = Job(time, every, by, prediction, score, metrics or None, positive)  # type: ignore[arg-type]
    options = ReadOptions(class_column="none" if target is None else target, **reading)
    return job.run(
        production, reference, options, tolerance, labels, Path(state) if state else None
    )


@dataclass
class Job:
    """The settings that a state keeps, by the names of their options. None leaves one open."""

    time: ColumnName | None
    every: str | int | None
    by: ColumnName | None
    prediction: ColumnName | None
    score: Score
    metric: list[str] | None
    positive: Any

    def run(
        self,
        production: Any,
        reference: Any,
        options: ReadOptions,
        tolerance: float | None,
        labels: Any,
        state: Path | None,
        out: Path | None = None,
        guard: Callable[[Feed], AbstractContextManager[None]] = lambda _: nullcontext(),
        lang: str | None = None,
    ) -> Report:
        """Saves the report in `out` before the state, so that no run counts without its report."""
        self.every = periods.checked(self.every)
        if tolerance is not None and not tolerance >= 0:
            raise InputError(f"tolerance must be a number from 0, got '{tolerance}'")
        feed = Feed(production, options, self.by)
        schema, table = read_reference(reference, options, self.by)
        with opened_state(state, "monitor") as file, guard(feed):
            found = file and file.load(self._settings(options, table), {})
            remembers = bool(file) or feed.may_overlap or labels is not None
            found = found or self._start(schema, table, lang, remembers)
            found.check(tolerance, labels)
            watch, rows_before = found.watch, found.watch.rows
            if file:
                file.keep(found, watch)
            for rows in feed.rows(watch, file):
                found.push(rows)
            # The rows that came before may have been given labels since.
            has_old = rows_before or feed.old_rows
            again = [production] if has_old and found.takes_labels and not feed.live else []
            for each in again + [labels] * (labels is not None):
                how = options if each is production else replace(options, rows=None)
                for rows in Feed(each, how, self.by, repeats=True).rows(watch):
                    found.add_labels(rows)
            report = Report(review(found, feed.name, tolerance), rows_before)
            if out:
                report.save(out)
            if file:
                file.save()
        return report

    def _settings(self, options: ReadOptions, reference: Columns) -> dict[str, Any]:
        settings = asdict(self) | {"columns": options.columns, "ignore": options.ignore}
        if isinstance(self.score, Mapping):
            settings["score"] = sorted(f"{label}={name}" for label, name in self.score.items())
        settings["positive"] = None if self.positive is None else str(self.positive)
        settings["class"] = None if options.class_column == "auto" else options.class_column
        return settings | {"reference": reference_setting(reference)}

    def _start(
        self, schema: Schema, reference: Columns, lang: str | None, remembers: bool
    ) -> Monitor:
        log = None
        if self.prediction is not None or self.score is not None:
            try:
                log = self._log(schema, reference)
            except InputError as fault:
                raise InputError(f"{schema.source}: {fault}") from None
        elif self.metric or self.positive is not None:
            raise InputError("a metric needs the model's outputs: give --prediction or --score")
        watch = Watch(schema, reference, self.time, self.by, lang=lang)
        return Monitor(watch, self.every, log, remembers)

    def _log(self, schema: Schema, reference: Columns) -> ModelLog:
        """Also has the schema watch the model's outputs, whatever it would guess of them."""
        choices, names = schema.choices, list(reference.names or ())
        scores = self.score.values() if isinstance(self.score, Mapping) else [self.score]
        outputs = [each for each in (self.prediction, *scores) if each is not None]
        roles: dict[ColumnName, Role] = {**choices.roles, **dict.fromkeys(outputs, "number")}
        given = choices._replace(roles=roles).given_roles(names, set())
        target = max((place for place, role in given.items() if role == "target"), default=None)
        log = ModelLog(
            reference, self.prediction, self.score, target, self.metric or (), self.positive
        )
        if self.prediction is not None and not log.regresses:
            roles[self.prediction] = "category"
        columns = choices.columns and [*choices.columns, *outputs]
        schema.choices = choices._replace(roles=roles, columns=columns)
        return log
