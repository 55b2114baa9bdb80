"""`update` holds rows back while none can alarm. Nothing that a user can see may show it."""

import pickle
from collections import namedtuple
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from moadrift import InputError, Schema, load_detector, make_detector
from moadrift.core.contract import Alarm
from moadrift.core.detector import Detector
from moadrift.detectors.iks import IKS

RANDOM = np.random.default_rng(0)
ROWS = RANDOM.normal(size=(1500, 2)) + 1.5 * (np.arange(1500) // 400 % 2)[:, None]
ROWS[900:1100:3, 1] = np.nan
SURE = 1 / (1 + np.exp(-abs(ROWS[:, 0])))
SPECS = ["iks:window=100", "iks:preset=paper", "md3:window=100"]


@pytest.mark.parametrize("lang", ["python", "java"])
@pytest.mark.parametrize("spec", SPECS)
def test_single_rows_show_what_blocks_do_wherever_one_looks(spec, lang, tmp_path):
    def reloaded(detector):
        detector.save(tmp_path / "saved")
        return load_detector(tmp_path / "saved")

    singly, whole = make_detector(spec, lang), make_detector(spec, lang)
    cuts = np.unique(np.random.default_rng(1).integers(1, len(ROWS), size=60))
    turns = [reloaded, Detector.copy, lambda x: pickle.loads(pickle.dumps(x)), lambda x: x]
    alarms = 0
    for turn, part in enumerate(np.split(np.arange(len(ROWS)), cuts)):
        expected = whole.update_many(ROWS[part], confidences=SURE[part])
        if turn % 7 == 6:
            found = singly.update_many(ROWS[part], confidences=SURE[part])
        else:
            found = [row for row in part if singly.update(ROWS[row], confidence=SURE[row])]
        singly = turns[turn % 4](singly)
        assert (found, singly.rows_seen, singly.alarm) == (expected, whole.rows_seen, whole.alarm)
        if turn % 3 == 1:
            np.testing.assert_equal(singly.statistic, whole.statistic)
        elif turn % 3 == 2:
            assert singly.warning_detected == whole.warning_detected
        alarms += len(found)
    assert alarms >= 2


class Wrapper(Detector):
    def start(self, setting):
        self.inner = IKS(window=100)

    def scan(self, block):
        for index, row in enumerate(block.rows):
            if self.inner.update(row):
                return self.inner.alarm._replace(row=index)


def test_held_rows_are_saved_with_a_detector_that_uses_another(tmp_path):
    first = Wrapper()
    first.update_many(ROWS[:407])
    first.save(tmp_path / "saved")
    later = load_detector(tmp_path / "saved").update_many(ROWS[407:])
    assert later == IKS(window=100).update_many(ROWS) != []


def test_a_subclass_gets_each_row_at_once():
    class Impatient(IKS):
        def scan(self, block):
            return Alarm(0, 1, 0) if block.rows[0, 0] == 7 else super().scan(block)

    assert list(map(Impatient().update, [1, 2, 7, 3])) == [False, False, True, False]


def test_a_refused_row_loses_no_earlier_one_and_a_reused_array_changes_none():
    detector, reused, found = IKS(window=100), np.empty(2), []
    for index, reused[:] in enumerate(ROWS):
        found += [index] * detector.update(reused)
        if index % 97 == 0:
            with pytest.raises(InputError, match="expected rows of 2 features"):
                detector.update([1.0, 2.0, 3.0])
    assert found == IKS(window=100).update_many(ROWS)


NUMBERS = [1, 2.5, True, None, np.nan, np.float32(0.1), np.int8(3), Decimal("1.5"), pd.NA]
NUMBERS += [np.timedelta64(5000, "ns"), pd.Timedelta(seconds=2)]
WORDS = ["a", "b", np.str_("a"), 7, "7", 7.0, None, np.nan]
TIMES = [pd.Timestamp("2026-03-29 03:30:00.25", tz="Europe/Paris"), datetime(1969, 1, 2, 3, 4, 5)]
TIMES += [datetime(2026, 1, 1, tzinfo=UTC), date(2026, 2, 3), "2026-02-03 04:05", 1.7e12, pd.NaT]


@pytest.mark.parametrize(
    "form",
    [
        dict,
        lambda row: dict(reversed(row.items())),
        lambda row: {name: x for name, x in row.items() if name != "label"},
        lambda row: pd.Series(row, dtype=object),
        lambda row: namedtuple("Row", row)(**row),
    ],
)
def test_a_row_is_coded_as_in_a_table(form):
    first = [{"x": 0.5, "word": "b", "at": datetime(2026, 1, 1), "label": 1}]
    one, other = Schema(), Schema()
    one.with_clock = other.with_clock = True
    rows = [
        {"x": NUMBERS[i % 11], "word": WORDS[i % 8], "at": TIMES[i % 7], "label": 0}
        for i in range(44)
    ]
    one.fit(first), other.fit(first)
    coded = np.vstack([one.encode_row(form(row)) for row in rows])
    np.testing.assert_array_equal(coded, other.encode(rows))
    local = ["2026-03-29T03:30:00.25", "1969-01-02T03:04:05", "2026-01-01", "2026-02-03"]
    assert coded[:4, 2].tolist() == (np.array(local, "M8[ms]").astype(int) / 1000).tolist()
    for wrong in ({"x": "1.5"}, {"x": np.str_("1.5")}, {"stranger": 1}):
        with pytest.raises(InputError, match="expected"):
            one.encode_row(form(rows[0] | wrong))


@pytest.mark.parametrize(
    "row", [[1, 2.0], (1, 2), np.array([1, 2], "f4"), np.array([1, 2], ">f8"), np.arange(1, 3)]
)
def test_numbers_of_any_type_are_coded_alike(row):
    assert Schema().fit(np.zeros((2, 2))).encode_row(row).tolist() == [[1, 2]]
