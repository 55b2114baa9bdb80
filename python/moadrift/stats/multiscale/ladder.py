"""Tests each score's latest windows, at lengths that double, against the rows before them.

Rung k cuts the stream into blocks of 4 * 2^k rows, and keeps the running totals at the latest seven
cuts. At each cut it tests the windows of four and of six blocks, so a row costs the same however
many rungs there are. It also adds up the squared differences of adjacent blocks: the Haar wavelet
spectrum, from which `noise` tells how far windows of each length normally stray.
"""

import copy
from collections.abc import Iterable

import numpy as np
from numpy import uint64

from moadrift.core.contract import Floats, Ints
from moadrift.stats.closeness import closeness
from moadrift.stats.compiling import helper, kernel
from moadrift.stats.multiscale.kinds import POOLED

TICK = 4
RUNGS = 16
CUTS = 7
# In blocks. Only the first rung tests the two shortest.
WINDOWS = (2, 3, 4, 6)
# Each rung's shortest window, in rows.
LENGTHS = np.r_[2 * TICK, 4 * TICK << np.arange(1, RUNGS)]
# A baseline needs this many rows before a window is compared with it.
LEAST_BASELINE = 32
# The rows of `Ladder.totals`, by score. The first four describe its baseline: the rows since its
# latest change, or the reference and those that were like it. No window may start before BEGIN.
COUNT, SUM, SQUARES, CUBES, TOTAL, JITTER, BEGIN, DEPENDENT, MIN_RISE, MIN_FALL, WEIGHT = range(11)
MOMENTS = 4
# The layers of `Ladder.rungs`, by rung and score.
ENERGY, PAIRS, CAP, VARIANCE, RISE, FALL = range(6)
# Each pooled kind is a test, and the last test takes single scores.
SINGLE = POOLED


class Ladder:
    """After a scan, `found` has the strongest test's ratio to its limit, rung, blocks and test."""

    def __init__(self, starts: Ints) -> None:
        scores = starts[-1]
        self.starts, self.rows = starts, 0
        self.totals = np.zeros((WEIGHT + 1, scores))
        self.rungs = np.zeros((FALL + 1, RUNGS, scores))
        self.cuts = np.zeros((RUNGS, CUTS, scores))
        self.limits = np.full((RUNGS, SINGLE + 1), np.inf)
        self.found = np.zeros(4)
        self.ratios = np.zeros(RUNGS)
        """Each rung's highest at its latest cut, since a long one is seldom tested."""
        self.usual_ratio, self.ratios_noted = 0.0, 0
        self.rungs[CAP] = np.inf

    def scan(self, scores: Floats, tested: bool = True, records: Floats | None = None) -> int:
        """Takes whole ticks of rows, up to one that passes a limit, and returns how many.

        Given `records`, it takes all. By rung, those are raised to the highest evidence of each
        score, and after that to the highest statistic of each test.
        """
        records = np.empty((0, 0)) if records is None else records
        state = self.found, self.ratios, self.totals, self.rungs, self.cuts, self.limits
        taken: int = _scan(scores, self.rows, tested, records, self.starts, *state)
        self.rows += taken
        return taken

    def note_ratio(self) -> None:
        """Adds the present highest ratio to the mean that counts as usual."""
        self.ratios_noted += 1
        self.usual_ratio += (float(self.ratios.max()) - self.usual_ratio) / self.ratios_noted

    def closeness(self) -> float:
        return closeness(float(self.ratios.max()), self.usual_ratio)

    def rehearse(self, reference_scores: Iterable[Floats]) -> Floats:
        """Runs the tests over the reference again, on a copy, and gives the `records` of `scan`."""
        rehearsal, records = copy.deepcopy(self), np.zeros((RUNGS, self.starts[-1] + SINGLE + 1))
        # Falls show how far a score strays, even where they raise no alarm.
        rehearsal.totals[MIN_FALL] = self.totals[MIN_RISE]
        for scores in reference_scores:
            rehearsal.scan(scores, records=records)
        return records

    def evidence(self, rung: int, length: int, sums: Floats, baseline: Floats) -> Floats:
        """Gives each score's squared z-value, for a window that `baseline` includes."""
        count, found = np.maximum(length, baseline[COUNT]), np.empty(len(sums))
        means, zeros = baseline[SUM] / count, np.zeros(len(sums))
        _weigh(found, rung, length, sums, zeros, count, means, self.totals, self.rungs)
        return found

    def window(self, rung: int, blocks: int) -> tuple[int, Floats]:
        """Gives the first row and the sums of the window from `blocks` before the latest cut."""
        cut = self.rows // (TICK << rung) - blocks
        return cut * (TICK << rung), self.totals[TOTAL] - self.cuts[rung, cut % CUTS]


@kernel("void(f8[::1], i8, f8, f8[::1], f8[::1], f8[::1], f8[::1], f8[:, ::1], f8[:, :, ::1])")
def _weigh(
    evidence: Floats,
    rung: int,
    length: float,
    end: Floats,
    start: Floats,
    count: Floats,
    means: Floats,
    totals: Floats,
    rungs: Floats,
) -> None:
    """Writes a two-sample statistic in Bernstein's form, which discounts a long tail's side."""
    variance, rise, fall = rungs[VARIANCE, rung], rungs[RISE, rung], rungs[FALL, rung]
    min_rise, min_fall = totals[MIN_RISE], totals[MIN_FALL]
    for i in range(len(evidence)):
        share = length / count[i]
        weight = length * (1 - share)
        surplus = end[i] - start[i] - length * means[i]
        up, down = rise[i], fall[i]
        own, other = (up, down) if surplus > 0 else (down, up)
        size = max(0.0, surplus - weight * min_rise[i], -surplus - weight * min_fall[i])
        tail = own + share * (other - own)
        evidence[i] = size * size / (weight * variance[i] + size * tail + 1e-12)


@helper
def _add_tick(scores: Floats, row: int, totals: Floats, means: Floats) -> None:
    first, second, third, fourth = scores[row], scores[row + 1], scores[row + 2], scores[row + 3]
    count, sums, squares, cubes = totals[COUNT], totals[SUM], totals[SQUARES], totals[CUBES]
    total, jitter = totals[TOTAL], totals[JITTER]
    for i in range(len(first)):
        a, b, c, d = first[i], second[i], third[i], fourth[i]
        added, squared = a + b + c + d, a * a + b * b + c * c + d * d
        means[i] = added
        squares[i] += squared
        cubes[i] += a * a * a + b * b * b + c * c * c + d * d * d
        jitter[i] += (squared - added * added / TICK) * (TICK / (TICK - 1))
    for i in range(len(first)):
        count[i] += TICK
        sums[i] += means[i]
        total[i] += means[i]
        means[i] = sums[i] / count[i]


@helper
def _add_pair(rows: int, rung: int, totals: Floats, rungs: Floats, cuts: Floats) -> None:
    """Adds to the spectrum. An independent feature learns nothing from blocks with a change."""
    size = TICK << rung
    cut, begin, dependent = rows // size, totals[BEGIN], totals[DEPENDENT]
    end, middle = cuts[rung, cut % CUTS], cuts[rung, (cut - 1) % CUTS]
    start = cuts[rung, (cut - 2) % CUTS]
    energy, pairs, cap = rungs[ENERGY, rung], rungs[PAIRS, rung], rungs[CAP, rung]
    first, scale = float(rows - 2 * size), 1 / (2 * size)
    for i in range(len(end)):
        counts = 1.0 if begin[i] <= first else dependent[i]
        difference = end[i] - 2 * middle[i] + start[i]
        energy[i] += counts * min(cap[i], difference * difference * scale)
        pairs[i] += counts


@kernel("f8(f8[::1], f8[::1], i8[::1], i8)", fastmath=True)
def _statistic(evidence: Floats, weights: Floats, starts: Ints, test: int) -> float:
    result = 0.0
    if test == SINGLE:
        for i in range(len(evidence)):
            result = evidence[i] if evidence[i] > result else result
    else:
        for i in range(uint64(starts[test]), uint64(starts[test + 1])):
            result += weights[i] * evidence[i]
    return result


@kernel(
    "i8(f8[:, ::1], i8, b1, f8[:, ::1], i8[::1],"
    " f8[::1], f8[::1], f8[:, ::1], f8[:, :, ::1], f8[:, :, ::1], f8[:, ::1])"
)
def _scan(
    scores: Floats,
    rows: int,
    tested: bool,
    records: Floats,
    starts: Ints,
    found: Floats,
    ratios: Floats,
    totals: Floats,
    rungs: Floats,
    cuts: Floats,
    limits: Floats,
) -> int:
    width = scores.shape[1]
    means, evidence = np.empty(width), np.empty(width)
    total, count, begin, weights = totals[TOTAL], totals[COUNT], totals[BEGIN], totals[WEIGHT]
    for row in range(0, len(scores), TICK):
        _add_tick(scores, row, totals, means)
        rows += TICK
        found[0] = 0
        for rung in range(RUNGS):
            cut = rows // (TICK << rung)
            latest, ratios[rung] = cuts[rung, cut % CUTS], 0
            for i in range(width):
                latest[i] = total[i]
            for blocks in WINDOWS:
                if not tested or blocks > cut or (rung and blocks < 4):
                    continue
                length, start = float(blocks * TICK << rung), cuts[rung, (cut - blocks) % CUTS]
                _weigh(evidence, rung, length, total, start, count, means, totals, rungs)
                first = rows - length
                for i in range(width):
                    evidence[i] = evidence[i] if begin[i] <= first else 0.0
                for test in range(SINGLE + 1):
                    statistic = _statistic(evidence, weights, starts, test)
                    ratio = statistic / limits[rung, test]
                    if ratio > ratios[rung]:
                        ratios[rung] = ratio
                    if ratio > found[0]:
                        found[0], found[1], found[2], found[3] = ratio, rung, blocks, test
                    if len(records):
                        records[rung, width + test] = max(records[rung, width + test], statistic)
                for i in range(width if len(records) else 0):
                    records[rung, i] = max(records[rung, i], evidence[i])
            if cut % 2:
                break
            _add_pair(rows, rung, totals, rungs, cuts)
        if found[0] > 1 and not len(records):
            return row + TICK
    return len(scores)
