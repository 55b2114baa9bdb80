"""Rule 3: blocks, replays and copies change nothing, and memory does not grow."""

import pickle
from itertools import pairwise

import numpy as np
import pytest

from moadrift import load_detector, make_detector
from moadrift.conformance.harness import (
    ALL,
    CHANGE,
    FEATURES,
    STANDALONE,
    TREE,
    InPipeline,
    alone,
    feed,
    feed_row,
    in_pipeline,
    stable,
    stream,
    with_teacher,
)


@pytest.fixture(scope="module")
def block():
    return with_teacher(stream("continuous"))[1000:5000]


@pytest.mark.parametrize("name", STANDALONE)
def test_rows_blocks_and_a_replay(name, lang, block):
    detector = alone(name, lang)
    whole = feed(detector, block)

    detector.reset()
    flagged = [row for row in range(len(block)) if feed_row(detector, block, row)]
    assert flagged == [alarm.row for alarm in whole]

    detector.reset()
    cuts = [0, *sorted(np.random.default_rng(0).integers(len(block), size=40)), len(block)]
    assert [x for a, b in pairwise(cuts) for x in feed(detector, block[a:b])] == whole


@pytest.mark.parametrize("name", STANDALONE)
@pytest.mark.parametrize("cut", [50, CHANGE - 1000 + 20])
def test_a_copy_and_a_saved_one_go_on_alike(name, lang, cut, block, tmp_path):
    detector = alone(name, lang)
    before = feed(detector, block[:cut])
    detector.save(tmp_path / "saved")
    others = [detector.copy(), load_detector(tmp_path / "saved")]
    after = feed(detector, block[cut:])
    assert before + after == feed(alone(name, lang), block)
    assert [feed(other, block[cut:]) for other in others] == [after, after]


@pytest.mark.parametrize("name", ALL)
def test_a_pipeline_at_any_block_size_and_copied_midway(name, lang, block):
    settings = {"seed": 7, "model": TREE}
    whole = in_pipeline(name, lang, block, **settings)
    first_half = InPipeline(name, lang, 6, **settings).push(block[:2020], 333)
    copied = pickle.loads(pickle.dumps(first_half)).push(block[2020:])
    for other in (copied, *(in_pipeline(name, lang, block, size, **settings) for size in (1, 7))):
        assert (other.alarms, other.outcome) == (whole.alarms, whole.outcome)


@pytest.mark.parametrize("name", ALL)
def test_memory_does_not_grow(name, lang):
    long = stable(80_000, 4, tied=False)
    run = InPipeline(name, lang, 4, model=TREE)
    sizes = [
        len(pickle.dumps(run.push(long[start : start + 4000], 1000).loop))
        for start in range(0, len(long), 4000)
    ]
    # A detector may take until 32,768 rows to fill its longest window.
    assert max(sizes[14:]) <= 1.1 * max(sizes[:9])


@pytest.mark.parametrize("name", FEATURES)
def test_threads_change_nothing(name, lang):
    """Changes in different features, some of them at once, stop the threads at different rows."""
    rows = stable(3200, 50, tied=False).rows
    for row, features in [(1100, [49]), (1600, [0, 20]), (1603, [40]), (2400, range(50))]:
        rows[row:, features] += 3 * rows[:1000, features].std(axis=0)
    threaded = make_detector(name, lang, threads=3)
    parts = np.split(rows, [700, 1150, 1155, 1700])
    alarms = [alarm for part in parts for alarm in threaded.detect(part)]
    assert alarms == make_detector(name, lang).detect(rows)
