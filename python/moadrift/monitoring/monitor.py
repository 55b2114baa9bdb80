"""Follows production batch by batch, in memory that does not grow with the rows."""

from collections.abc import Hashable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from moadrift.core.contract import Ints
from moadrift.errors import InputError
from moadrift.monitoring import periods
from moadrift.monitoring.histograms import Histograms
from moadrift.monitoring.history import History
from moadrift.monitoring.ledger import Ledger
from moadrift.monitoring.model_log import ModelLog
from moadrift.monitoring.watch import LEAST_REFERENCE, DatedAlarm, Rows, Watch
from moadrift.performance.outcomes import Classification, Regression
from moadrift.performance.tally import LABELLED, STRATA, SUMS, Outputs


class Monitor:
    """Adds to a watch's alarms the sums of each key and period.

    Args:
        watch: One that has a reference, and has seen no other row.
        every: The period, or None for one that suits the reference.
        log: None where there is no model.
        remembers: Whether to keep a hash of each labelled row, which `add_labels` needs.
    """

    def __init__(
        self, watch: Watch, every: str | int | None, log: ModelLog | None, remembers: bool = False
    ) -> None:
        known = watch.reference
        assert known is not None
        if len(known.values) < LEAST_REFERENCE:
            raise InputError(
                f"{watch.schema.source}: expected a reference of at least {LEAST_REFERENCE} rows,"
                f" found {len(known.values)}"
            )
        self.watch, self.log, self.history = watch, log, History(watch)
        self.counted: list[np.ndarray] | None = [] if remembers else None
        """Hashes of the rows whose labels have been counted."""
        dated = watch.coder.time is not None
        self.every = every or periods.suited(known.times, dated)
        if isinstance(self.every, str) and not dated and watch.schema.clock is None:
            raise InputError(f"periods of a {self.every} need a column of times: give --time")
        self.histograms = Histograms(known.values, watch.schema.nominal)
        self.outcomes = log and _outcomes(log, log.outputs(known), watch)
        shape = self.outcomes.shape if self.outcomes else (SUMS, 0, 0, 0)
        self.before, self.ledger = (Ledger(watch.schema.width, shape) for _ in range(2))
        self._enter(self.before, known, 0 * known.keys, 0)
        self.drifted: dict[int, dict[Hashable, list[Hashable]]] = {}
        """The columns of each key that were drifted when a period ended."""
        self.newest: int | None = None
        """The period that began last."""
        self.latest = np.nan
        """The latest row's period."""

    def push(self, rows: Rows) -> list[DatedAlarm]:
        """Takes production's next rows."""
        numbers = self._periods(rows)
        distinct, firsts = np.unique(numbers, return_index=True)
        begun = np.sort(firsts[~np.isin(distinct, self.ledger.periods)]).tolist()
        self._enter(self.ledger, rows, numbers, self.watch.rows)
        alarms = []
        for start, end in pairwise(dict.fromkeys([0, *begun, len(numbers)])):
            if start in begun:
                self.note_drifted()
                self.newest = int(numbers[start])
            alarms += self.watch.scan(rows.cut(start, end))
        self.history.add(rows, alarms)
        return alarms

    @property
    def takes_labels(self) -> bool:
        """Whether a label can be given after its row. Only a date tells the row's period."""
        return bool(self.log and self.log.target is not None and isinstance(self.every, str))

    def check(self, tolerance: float | None, labels: Any) -> None:
        """Refuses what cannot apply."""
        if tolerance is not None and not self.log:
            raise InputError("a tolerance needs the model's outputs: give --prediction or --score")
        if labels is not None and not self.takes_labels:
            raise InputError(
                "later labels need --class, the model's outputs, and --every day, week or month"
            )

    def add_labels(self, rows: Rows) -> None:
        """Takes rows that were pushed before, and counts those labels that are new."""
        assert self.log and self.outcomes and self.counted is not None
        outputs, numbers = (
            self.log.outputs(rows),
            periods.numbers(self.every, 0, rows, self.watch.zone),
        )
        usable = np.flatnonzero(~np.isnan(outputs.labels + outputs.predictions + numbers))
        self.counted = [np.concatenate([np.zeros(0, np.uint64), *self.counted])]
        hashes = _hashes(rows, usable)
        new = ~np.isin(hashes, self.counted[0])
        new &= self.ledger.holds(rows.keys[usable], numbers[usable].astype(np.int64))
        self.counted.append(hashes[new])
        usable = usable[new]
        lines, places = self.ledger.lines(rows.keys[usable], numbers[usable].astype(np.int64))
        if len(lines):
            tallies = self.outcomes.tally(outputs.of(usable), places, len(lines))
            self.ledger.tallies[lines, LABELLED:] += tallies[:, LABELLED:]

    def note_drifted(self) -> None:
        """Records what is drifted now as the state of the newest period."""
        if self.newest is not None:
            self.drifted[self.newest] = self.watch.drifted()

    def _periods(self, rows: Rows) -> Ints:
        """A row with no time is in the period of the row before it."""
        found = periods.numbers(self.every, self.watch.rows, rows, self.watch.zone)
        filled = pd.Series(np.r_[self.latest, found]).ffill().bfill().to_numpy()[1:]
        if np.isnan(filled).any():
            raise InputError(
                f"{self.watch.schema.source}: expected times in the first rows, found none;"
                " or give --every a number of rows"
            )
        self.latest = filled[-1]
        return filled.astype(np.int64)

    def _enter(self, ledger: Ledger, rows: Rows, numbers: Ints, first: int) -> None:
        outputs = self.log and self.log.outputs(rows)
        lines, places = ledger.lines(rows.keys, numbers)
        self.histograms.add(ledger.counts, rows.values, lines[places])
        ledger.widen(lines[places], first + np.arange(len(places)), rows.times)
        if outputs and self.outcomes:
            if self.counted is not None and ledger is self.ledger:
                self.counted.append(_hashes(rows, np.flatnonzero(~np.isnan(outputs.labels))))
            served = np.flatnonzero(~np.isnan(outputs.predictions))
            ledger.tallies[lines] += self.outcomes.tally(
                outputs.of(served), places[served], len(lines)
            )


def _hashes(rows: Rows, chosen: Ints) -> np.ndarray:
    """Knows a row by its time, key and values, which may have lost digits in a text file."""
    with np.errstate(over="ignore"):
        values = rows.values[chosen].astype(np.float32)
    table = pd.DataFrame(np.column_stack([rows.times[chosen].round(3), rows.keys[chosen], values]))
    return pd.util.hash_pandas_object(table.fillna(np.inf) + 0.0, index=False).to_numpy()


def _outcomes(log: ModelLog, reference: Outputs, watch: Watch) -> Classification | Regression:
    reference = reference.of(np.flatnonzero(~np.isnan(reference.predictions)))
    if not len(reference.predictions):
        raise InputError("expected the model's outputs in the reference, found them all missing")
    if np.isnan(reference.labels).all() and (log.regresses or reference.scores is None):
        raise InputError(
            "expected labels in the reference, to learn the model's errors: give --class"
        )
    if log.regresses:
        return Regression(reference, watch.schema.nominal)
    finer = 1 if "roc_auc" not in log.metrics else 2 if watch.keys else 16
    return Classification(reference, log.classes, STRATA * finer)
