"""The sums of each key in each period, which are all that `monitor` keeps of most rows."""

from typing import Any, NamedTuple

import numpy as np

from moadrift.core.contract import Floats, Ints
from moadrift.errors import InputError
from moadrift.monitoring.histograms import BINS, Counts

MOST_BYTES = 2 << 30


class Sums(NamedTuple):
    """One key's lines, in the order of their periods."""

    periods: Ints
    counts: Counts
    tallies: Floats
    spans: Floats

    @property
    def rows(self) -> Ints:
        return self.counts[:, 0].sum(axis=1)


class Ledger:
    """Has a line for each key and period with rows. Its arrays have spare lines at their ends."""

    def __init__(self, width: int, tally_shape: tuple[int, ...]) -> None:
        self.size = 0
        self.keys, self.periods = np.zeros((2, 0), np.int64)
        self.counts: Counts = np.zeros((0, width, BINS), np.int32)
        self.tallies = np.zeros((0, *tally_shape))
        self.spans: Floats = np.zeros((0, 2, 2))
        """The least and the greatest, of the row numbers and of the times."""

    def lines(self, keys: Ints, periods: Ints) -> tuple[Ints, Ints]:
        """Gives the distinct lines of these rows, adding any that are new, and each row's place."""
        wanted, places = np.unique(_joined(keys, periods), return_inverse=True)
        known = _joined(self.keys, self.periods)
        new = np.setdiff1d(wanted, known, assume_unique=True)
        self._make_room(self.size + len(new))
        self.size += len(new)
        self.keys = np.r_[self.keys, new & 0xFFFFFFFF]
        self.periods = np.r_[self.periods, new >> 32]
        known = np.r_[known, new]
        order = known.argsort(kind="stable")
        return order[known.searchsorted(wanted, sorter=order)], places

    def holds(self, keys: Ints, periods: Ints) -> np.ndarray:
        return np.isin(_joined(keys, periods), _joined(self.keys, self.periods))

    def widen(self, lines: Ints, rows: Ints, times: Floats) -> None:
        for axis, values in enumerate((rows.astype(float), times)):
            np.fmin.at(self.spans[:, axis, 0], lines, values)
            np.fmax.at(self.spans[:, axis, 1], lines, values)

    def by_key(self) -> dict[int, Sums]:
        order = np.lexsort((self.periods, self.keys))
        keys, firsts = np.unique(self.keys[order], return_index=True)
        arrays = self.periods, self.counts, self.tallies, self.spans
        parts = (Sums._make(x[lines] for x in arrays) for lines in np.split(order, firsts[1:]))
        return dict(zip(keys.tolist(), parts))

    def merged(self) -> "Ledger":
        """Gives the ledger of all keys together."""
        whole, used = Ledger(self.counts.shape[1], self.tallies.shape[1:]), slice(self.size)
        lines, places = whole.lines(0 * self.keys, self.periods)
        np.add.at(whole.counts, lines[places], self.counts[used])
        np.add.at(whole.tallies, lines[places], self.tallies[used])
        for end in (0, 1):
            whole.widen(lines[places], *self.spans[used, :, end].T)
        return whole

    def _make_room(self, size: int) -> None:
        if size <= len(self.counts):
            return
        each = 4 * np.prod(self.counts.shape[1:]) + 8 * np.prod(self.tallies.shape[1:])
        if size * each > MOST_BYTES:
            raise InputError(
                f"expected at most {MOST_BYTES // each:,} periods of all keys together, found more."
                " Choose longer periods with --every, or fewer columns"
            )
        more = max(size, len(self.counts) * 5 // 4) - len(self.counts)
        self.counts, self.tallies = _longer(self.counts, more, 0), _longer(self.tallies, more, 0)
        self.spans = _longer(self.spans, more, np.nan)


def _longer(lines: np.ndarray, more: int, empty: float) -> Any:
    return np.concatenate([lines, np.full((more, *lines.shape[1:]), empty, lines.dtype)])


def _joined(keys: Ints, periods: Ints) -> Ints:
    return periods << 32 | keys
