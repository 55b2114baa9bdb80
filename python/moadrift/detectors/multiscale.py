"""The default detector: many scores of each row, tested over many window lengths at once."""

import math

import numpy as np

from moadrift.core.contract import Alarm, Block, Change, Floats, Setting
from moadrift.core.detector import Detector, Growth
from moadrift.core.params import Param
from moadrift.core.state import saved
from moadrift.stats.multiscale.changes import Changes
from moadrift.stats.multiscale.drifts import NONE, Drifts
from moadrift.stats.multiscale.finding import Finding
from moadrift.stats.multiscale.history import History
from moadrift.stats.multiscale.ladder import BEGIN, TICK, Ladder
from moadrift.stats.multiscale.scorer import Scorer, sample
from moadrift.stats.multiscale.thresholds import Thresholds

LEAST_REFERENCE = 64
FIRST_REFERENCE = 256
# A shorter reference is provisional: it is lengthened if the rows prove autocorrelated.
FINAL_REFERENCE = 2048
MOST_ROWS, MOST_VALUES = 32_768, 4_000_000
# A change's exact start and its values come from this many of the latest rows.
LATEST = 256


@saved(
    "_nominal_flags",
    "_history",
    "_waiting",
    "_drifts",
    "_thresholds",
    "_provisional",
    "_self_taught",
    "_changed",
    "_due",
)
class Multiscale(Detector):
    """Watches level, spread, relations, categories and gaps, over many window lengths at once.

    Each row becomes bounded scores. Their means over windows from 8 rows up are compared with the
    rows before, singly and by their sum of squares, against limits that are learnt from how far
    this stream normally strays. One change raises one alarm, with its `start` and `changes`, and
    its end raises one of the kind `returned`. docs/multiscale.md has the method.

    Examples:
        >>> import numpy as np
        >>> rows = np.random.default_rng(0).normal(100, 10, (3000, 4))
        >>> rows[2000:, 2] *= 10
        >>> [alarm] = Multiscale().detect(rows)
        >>> alarm.row, alarm.start, alarm.features, alarm.changes[0].kind
        (2003, 2000, (2,), 'level')

    References:
        The geometric windows and the two tests follow Chen, Wang and Samworth, "High-dimensional,
        multiscale online changepoint detection", JRSS B 2022.
    """

    needs = "features"
    warms_up = True
    reads_clock = True
    portable = True
    growth = Growth(time="features", memory="features")

    false_alarm_interval: Param[int] = Param(
        1_000_000, 100, 1e9, "The expected number of stable rows between false alarms (ARL0)."
    )
    min_effect: Param[float] = Param(
        0.0, 0, 10, "The least change to report, in standard deviations."
    )

    _drifts: Drifts | None = None

    def start(self, setting: Setting) -> None:
        self._nominal_flags = np.array(setting.nominal, bool)
        longest = min(MOST_ROWS, max(2 * LATEST, MOST_VALUES // max(1, setting.width)))
        self._history = History(longest // TICK * TICK + TICK, setting.width + setting.clock)
        self._drifts, self._waiting = None, 0
        self._provisional = self._changed = self._due = 0
        self._self_taught = True

    def learn(self, reference: Block) -> None:
        rows = np.ascontiguousarray(reference.rows)
        self._history.size, self._drifts, self._waiting = 0, None, 0
        self._history.add(rows[-FINAL_REFERENCE:])
        self._self_taught = len(rows) < LEAST_REFERENCE
        if not self._self_taught:
            self._fit(rows[len(rows) % TICK :], len(rows) < FINAL_REFERENCE)

    def scan(self, block: Block) -> Alarm | None:
        rows, history, done = block.rows, self._history, 0
        while done < len(rows):
            if self._drifts is None:
                part = rows[done : done + FIRST_REFERENCE - history.size]
                latest = history.add(part)
                done += len(part)
                if len(latest) == FIRST_REFERENCE:
                    self._fit(latest, provisional=True)
                continue

            scorer, ladder = self._drifts.scorer, self._drifts.ladder
            room = min(scorer.chunk_rows, self._due - ladder.rows) - self._waiting
            part = rows[done : done + room]
            latest = history.add(part)
            done += len(part)
            self._waiting += len(part)
            if self._waiting < TICK:
                break
            first, end = len(latest) - self._waiting, len(latest) - self._waiting % TICK
            taken = ladder.scan(scorer.scores(latest[first:end], latest[first - 1]))
            self._waiting -= taken
            if ladder.found[0] > 1 or ladder.rows == self._due:
                # The rows after this point are scored again, by what is decided now.
                done -= self._waiting
                history.size -= self._waiting
                self._waiting = 0
                respond = self._respond if ladder.found[0] > 1 else self._review
                alarm = respond(self._drifts, latest[: first + taken])
                self._calibrate(self._drifts)
                if alarm:
                    return alarm.after(done - ladder.rows)
        return None

    def rows_to_next_test(self) -> int:
        return TICK - self._waiting

    def closeness(self) -> float:
        return self._drifts.ladder.closeness() if self._drifts else math.nan

    def current_statistic(self) -> float:
        return float(self._drifts.ladder.found[0]) if self._drifts else math.nan

    def drifted_features(self) -> list[int]:
        """Gives the features that differ from the reference now, among those that it watches."""
        return np.flatnonzero(self._drifts.since != NONE).tolist() if self._drifts else []

    def _fit(self, rows: Floats, provisional: bool) -> None:
        """Learns the scores, their noise, and then what the tests would have shown on them."""
        scorer = Scorer(rows, self._nominal_flags.tolist())
        ladder = Ladder(scorer.starts)
        for _, scores in scorer.chunks(rows):
            ladder.scan(scores, tested=False)
        sampled = scorer.scores(sample(rows), rows[0])
        self._thresholds = Thresholds(scorer, sampled, self.false_alarm_interval, self.min_effect)
        self._drifts, self._changed = Drifts(scorer, ladder), 0
        self._set_provisional(len(rows) if provisional else 0)
        self._calibrate(self._drifts)

        records = ladder.rehearse(scores for _, scores in scorer.chunks(rows))
        self._thresholds.allow_for(records, ladder, scorer)
        self._calibrate(self._drifts)
        ladder.totals[BEGIN] = ladder.rows

    def _set_provisional(self, rows: int) -> None:
        self._provisional = rows if 2 * rows < self._history.kept else 0
        if not self._provisional:
            self._history.kept = LATEST + TICK

    def _calibrate(self, drifts: Drifts) -> None:
        ladder = drifts.ladder
        self._thresholds.update(drifts, self._provisional)
        self._due = ladder.rows + TICK * min(512, max(8, (ladder.rows - self._changed) // 16))

    def _respond(self, drifts: Drifts, latest: Floats) -> Alarm | None:
        """Decides whether a test that fired ends a drift, adds to one, or opens a new one."""
        scorer, ladder, latest = drifts.scorer, drifts.ladder, latest[-LATEST - 1 :]
        ratio, self._changed = float(ladder.found[0]), ladder.rows
        scores = scorer.scores(latest[1:], latest[0])
        finding = Finding(ladder, scorer, scores)
        count = min(len(scores), ladder.rows - finding.start)
        earlier, rows = latest[:-count], latest[-count:]
        # The start is an estimate, so the first rows after it may still be of the drift.
        sure = scorer.scores(rows, earlier[-1], recentred=False)[count // 4 :]
        if back := drifts.returned(finding, sure):
            return _alarm(ladder.rows - 1, ratio, finding.start, drifts.close(back))

        account = Changes(finding, scorer, earlier, rows, scores[-count:])
        features = drifts.features_of(finding.moved)
        changes = [account.of(feature, drifts.since[feature] != NONE) for feature in features]
        short = self._self_taught and 0 < self._provisional < FINAL_REFERENCE
        doubtful = short and self._thresholds.autocorrelated
        is_new = drifts.open(finding, changes, doubtful)
        return _alarm(ladder.rows - 1, ratio, finding.start, changes) if is_new else None

    def _review(self, drifts: Drifts, latest: Floats) -> Alarm | None:
        """Now and then, ends a drift that has faded, and lengthens a provisional reference."""
        rows = drifts.ladder.rows
        drifts.ladder.note_ratio()
        if back := drifts.faded():
            return _alarm(rows - 1, 1.0, None, drifts.close(back))
        if drifts.recentre(latest):
            self._changed = rows
        steady = min(self._history.kept - TICK, rows - max(0, drifts.since.max())) // TICK * TICK
        if 0 < 2 * self._provisional <= steady:
            if self._thresholds.autocorrelated:
                # The latest rows are left out, since a change in them may not have shown yet.
                self._fit(latest[-steady : -(steady // 32 * TICK)], provisional=True)
            elif steady > FINAL_REFERENCE:
                self._set_provisional(0)
        return None


def _alarm(row: int, ratio: float, start: int | None, changes: list[Change]) -> Alarm:
    features = tuple(change.feature for change in changes)
    return Alarm(row, ratio, 1.0, features, start, tuple(changes))
