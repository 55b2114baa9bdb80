"""`preset=paper` of `iks` and `kswin` beside the stored alarms of others' implementations."""

import tomllib
from pathlib import Path

import numpy as np
from moadrift import make_detector

PEERS = tomllib.loads(Path(__file__).with_name("feature_peers.toml").read_text())


def stream(seed):
    """RandomState's draws are the same in every NumPy."""
    values = np.random.RandomState(seed).normal(size=3000)
    values[1000:2000] += 1.5
    values[2000:] *= 3
    return values


def both(name, lang):
    ours = [make_detector(f"{name}:preset=paper", lang).update_many(stream(x)) for x in range(5)]
    return ours, PEERS[name]["alarms"]


def first_after(change, runs):
    return np.array([next(row for row in run if row >= change) for run in runs])


def test_iks_alarms_with_its_authors_code(lang):
    """They break ties at random, as between a window and the reference made of it. We do not."""
    ours, theirs = both("iks", lang)
    assert [(run[0], len(run)) for run in ours] == [(run[0], len(run)) for run in theirs]
    assert np.abs(first_after(2000, ours) - first_after(2000, theirs)).max() <= 5


def test_kswin_alarms_with_river(lang):
    """Each draws its own samples, so the counts agree only as two Poisson counts do."""
    ours, theirs = both("kswin", lang)
    for change in (1000, 2000):
        assert np.abs(first_after(change, ours) - first_after(change, theirs)).max() <= 3
    counts = [sum(map(len, runs)) for runs in (ours, theirs)]
    assert abs(counts[0] - counts[1]) <= sum(counts) ** 0.5
