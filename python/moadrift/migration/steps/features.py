"""Detectors of single features, which now hold tests of counts and an empirical null.

They kept their reference sorted, or only its moments. Rows are made up that have the same
distribution, and the autocorrelation that the old detector knew of.
"""

from typing import Any

import numpy as np
from scipy.signal import lfilter

from moadrift.core.contract import Block, Floats
from moadrift.core.detector import Detector
from moadrift.migration.old import Old, rows_of
from moadrift.migration.upgrade import Upgrade, replay, step
from moadrift.stats.categories import Categories
from moadrift.stats.features.zones import MISSING_ZONE, NUMERIC_ZONES


def _field(old: Any, name: str) -> Any:
    """Reads what Python's twin held under a leading underscore."""
    return getattr(old, name if old.in_java else f"_{name}")


def _feed(new: Detector, rows: Floats) -> None:
    rest = Block(np.ascontiguousarray(rows))
    while len(rest) and (alarm := new.scan(rest)):
        rest = rest[alarm.row + 1 :]


def _ordered_like(pattern: Floats, ascending: Floats) -> Floats:
    """Gives each column's values the ranks of the pattern's, with ties broken at random."""
    chance = np.random.default_rng(0).random(pattern.shape)
    ranks = np.lexsort((chance, pattern), axis=0).argsort(axis=0)
    rows = np.take_along_axis(ascending, ranks, axis=0)
    return np.where(rows == np.inf, np.nan, rows)


@replay("iks")
def iks(old: Any, new: Any) -> None:
    groups = _field(old, "test").groups
    if old.in_java:
        seen, parts = groups[0].rows, [np.stack([x.recent, x.reference], 1) for x in groups]
    else:
        seen, parts = groups[0].times[0, -1], [x.values for x in groups]
    ring, reference = np.concatenate(parts).transpose(1, 2, 0)
    window = np.roll(ring, -seen, axis=0)[len(ring) - min(seen, len(ring)) :]
    rows = np.where(window == np.inf, np.nan, window)
    if seen > len(ring):
        rows = np.vstack([_ordered_like(window, reference), rows[len(ring) - seen :]])
    _feed(new, np.pad(rows, [(0, 0), (max(0, new.feature), 0)]))


@replay("ks", "mw", "cvm", "energy", "wasserstein", "ttest")
def batch_test(old: Any, new: Any) -> None:
    groups = _field(old, "groups")
    if groups[0].kept is not None:
        inflations = np.concatenate([group.allowance.inflations for group in groups])
        noise = np.random.default_rng(0).normal(size=(len(inflations), new.batch))
        lag_1 = (inflations - 1) / (inflations + 1)
        pattern = np.column_stack([lfilter([1], [1, -r], x) for r, x in zip(lag_1, noise)])
        columns = [x for group in groups for x in _columns(group.kept, new.batch)]
        reference = _ordered_like(pattern, np.column_stack(columns))
        if new.name == "ttest":
            _feed_as_numbers(new, reference)
        else:
            _feed(new, reference)
    for part in _field(old, "batcher").parts:
        _feed(new, rows_of(part))


def _columns(kept: Any, size: int) -> list[Floats]:
    """Gives each feature's values in order, with the missing ones last."""
    if kept.class_name == "SortedBatch":
        columns, counts = (kept.columns, kept.count) if kept.in_java else kept.tuple_items
        measured = [column[: int(count)] for column, count in zip(columns, counts)]
    else:
        moments = (kept.count, kept.mean, kept.variance) if kept.in_java else kept.tuple_items
        measured = [_with_moments(int(n), mean, variance) for n, mean, variance in zip(*moments)]
    return [np.append(values, np.full(size - len(values), np.nan)) for values in measured]


def _with_moments(count: int, mean: float, variance: float) -> Floats:
    if count < 2:
        return np.full(count, mean)
    steps = np.linspace(-1, 1, count)
    return mean + steps * np.sqrt(variance) / steps.std(ddof=1)


def _feed_as_numbers(new: Any, reference: Floats) -> None:
    """Has the codes of categories, whose counts are unknown, tested as before until an alarm."""
    numbers = np.zeros(reference.shape[1], bool)
    if new.lang == "python":
        nominal, new._is_nominal = new._is_nominal, tuple(numbers)
        _feed(new, reference)
        new._is_nominal = nominal
        return
    field = new.java.getClass().getSuperclass().getDeclaredField("nominal")
    field.setAccessible(True)
    nominal = field.get(new.java)
    blank = nominal.clone()
    blank[:] = numbers
    field.set(new.java, blank)
    _feed(new, reference)
    field.set(new.java, nominal)


@replay("kswin")
def kswin(old: Any, new: Any) -> None:
    if old.in_java:
        ring = old.rows.ring[old.rows.next :] + old.rows.ring[: old.rows.next]
        rows = np.array([row for row in ring if row is not None])
    else:
        rows = old._latest.buffer[: old._latest.size]
    held = new.reference_size + new.window * _field(old, "has_reference") - _field(old, "due")
    _feed(new, rows[max(0, len(rows) - held) :])


@step("Frugal")
def frugal(old: Old, upgrade: Upgrade) -> Old:
    if upgrade.setting is None:
        return old
    nominal = upgrade.setting.nominal
    return (
        old.changed(nominal=np.array(nominal)) if old.in_java else old.changed(_is_nominal=nominal)
    )


@step("Zones")
def zones(old: Any, upgrade: Upgrade) -> Old:
    """Keeps the codes' quartiles until the next alarm. Missing values were among the highest."""
    counts = old.reference.reshape(-1, NUMERIC_ZONES)
    reference = np.zeros((len(counts), MISSING_ZONE + 1), counts.dtype)
    reference[:, :NUMERIC_ZONES] = counts
    reference[:, MISSING_ZONE] = np.where(old.upper == np.inf, counts[:, 1], counts[:, 2])
    nominal = np.zeros(len(counts), bool)
    if not old.in_java:
        categories = Categories(np.empty((0, len(counts))), nominal.tolist())
        return old.changed(reference=reference, nominal=nominal, categories=categories)
    none = Old("stats.Categories", features=np.zeros(0, np.int32))
    return old.changed(reference=reference.ravel(), nominal=nominal, categories=none)
