"""Runs one detector for each key over a table's batches, and dates the alarms."""

from collections.abc import Callable, Hashable, Iterable, Iterator

import numpy as np

from moadrift.core.contract import check_kept
from moadrift.core.schema import ColumnName, Columns, Schema
from moadrift.core.state import saved
from moadrift.errors import InputError
from moadrift.monitoring.coder import Coder, Rows
from moadrift.monitoring.shelf import Shelf, unpack
from moadrift.monitoring.track import DatedAlarm, Order, Recipe, Status, Track
from moadrift.registry import find_detector, make_detector

__all__ = ["DatedAlarm", "Rows", "Watch"]

COMMON = -1
"""The key of a reference that has no keys, which every key starts from."""
# A key with fewer rows in the reference starts from its own first rows in the stream.
LEAST_REFERENCE = 64

Outcome = tuple[int, list[DatedAlarm], Status]
Runner = Callable[["Watch", Iterable[Order]], Iterator[Outcome]]


def check_detector(spec: str) -> str:
    """Refuses one that needs more than the features, and gives its shortest spec."""
    made = find_detector(spec)
    if made.needs not in ("features", "nothing"):
        raise InputError(
            f"{made.name} needs {'a model' if made.needs == 'model' else 'labels'}, so use"
            " `moadrift run`; `moadrift list` shows the detectors that need only features"
        )
    return made.spec


@saved(derived=("reference", "shelf", "runner"))
class Watch:
    """What `detect` and `monitor` share. Rows are taken in the order given.

    Args:
        schema: The user's choice of columns. The watch fits it.
        reference: Without one, each key's first rows serve.
        time: The column that dates the alarms.
        by: The column whose values each have a detector of their own.
        detector: A spec.
        lang: The twin to run.
        threads: Those that a detector may use.
        runner: Carries out the keys' work somewhere else, such as on a cluster.

    Examples:
        >>> from moadrift.core.schema.tables import as_columns
        >>> amounts = np.random.default_rng(0).normal(100, 10, 4000)
        >>> amounts[3001::2] *= 10
        >>> table = as_columns({"store": ["north", "south"] * 2000, "amount": amounts})
        >>> [(alarm.key, alarm.start) for alarm in Watch(Schema(), by="store").push(table)]
        [('south', 3001)]
    """

    reference: Rows | None
    """It is not saved."""
    runner: Runner | None
    shelf: Shelf

    def __init__(
        self,
        schema: Schema,
        reference: Columns | None = None,
        time: ColumnName | None = None,
        by: ColumnName | None = None,
        *,
        detector: str = "multiscale",
        lang: str | None = None,
        threads: int = 1,
        runner: Runner | None = None,
    ) -> None:
        check_detector(detector)
        made = make_detector(detector, lang, threads=threads)
        self.recipe = Recipe(detector, made.lang, threads, by is not None)
        self.reads_clock = made.reads_clock
        self.follows_drifts = hasattr(getattr(made, "twin", made), "drifted_features")
        """Whether the detector can say which columns differ now."""
        self.coder = Coder(schema, time, by, made.reads_clock)
        self.rows = 0
        self.statuses: dict[int, Status] = {}
        self.restored()
        self.runner = runner
        if reference is not None:
            self.reference = self.coder.fit(reference)
            self._learn(self.reference)

    def restored(self) -> None:
        self.reference, self.shelf, self.runner = None, Shelf(), None

    @property
    def schema(self) -> Schema:
        return self.coder.schema

    @property
    def keys(self) -> list[Hashable]:
        """The keys by their codes; none without `by`."""
        return self.coder.keys.labels

    @property
    def zone(self) -> str | None:
        return self.coder.zone

    @property
    def enough(self) -> bool:
        """Whether any key has had enough rows for a test."""
        return any(status.tested for status in self.statuses.values())

    def push(self, table: Columns) -> list[DatedAlarm]:
        return self.scan(self.prepare(table))

    def prepare(self, table: Columns) -> Rows:
        """Codes the next rows, without watching or counting them."""
        return self.coder.code(table)

    def scan(self, rows: Rows) -> list[DatedAlarm]:
        """Watches rows that `prepare` gave. The alarms do not depend on how those are cut."""
        if rows.earlier is not None:
            self.shelf.clear()
            self.rows, self.statuses = 0, {}
            self.scan(rows.earlier)
        alarms = []
        for key, found, status in self._carry_out(self._orders(rows)):
            self.statuses[key] = status
            alarms += [x._replace(key=self.keys[key]) for x in found] if self.keys else found
        self.rows += len(rows.values)
        return sorted(alarms, key=lambda alarm: alarm.row)

    def drifted(self) -> dict[Hashable, list[Hashable]]:
        """Gives the columns that differ from the reference now, for each key that has any."""
        names = [self.schema.fields[each].name for each in self.schema.positions]
        return {
            self.keys[key] if self.keys else None: list(dict.fromkeys(names[x] for x in drifted))
            for key, (_, drifted) in sorted(self.statuses.items())
            if drifted
        }

    def _learn(self, reference: Rows) -> None:
        check_kept(*reference.values.shape)
        orders = (x._replace(is_reference=True) for x in self._orders(reference))
        if self.keys:
            orders = (order for order in orders if len(order.rows) >= LEAST_REFERENCE)
        elif self.recipe.keyed:
            orders = (order._replace(key=COMMON) for order in orders)
        for key, _, status in self._carry_out(orders):
            self.statuses[key] = status

    def _orders(self, rows: Rows) -> Iterator[Order]:
        """Keys whose detectors are in memory go first, before others take their room."""
        order = rows.keys.argsort(kind="stable")
        keys, firsts = np.unique(rows.keys[order], return_index=True)
        parts = zip(keys.tolist(), np.split(order, firsts[1:]))
        clock = [rows.clock] * (self.reads_clock and self.schema.clock is not None)
        for key, own in sorted(parts, key=lambda part: not self.shelf.holds(part[0])):
            chosen = own if len(keys) > 1 else slice(None)
            columns = rows.times, rows.offsets, rows.values, *clock
            yield Order(key, np.column_stack([self.rows + own, *(x[chosen] for x in columns)]))

    def _carry_out(self, orders: Iterable[Order]) -> Iterator[Outcome]:
        if self.runner:
            yield from self.runner(self, orders)
            return
        for order in orders:
            with self.shelf.using(order.key, self._new_track) as track:
                alarms = order.carry_out(track, self.schema)
            yield order.key, alarms, track.status()

    def _new_track(self) -> Track:
        common = self.shelf.packed(COMMON) if self.recipe.keyed else None
        return unpack(common) if common else Track(self.recipe)
