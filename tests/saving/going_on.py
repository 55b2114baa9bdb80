"""How each kind of saved thing is continued, both when format 2's files were written and now.

Each function gives JSON's types. Its rows must stay as they are, or the stored facts are void.
"""

import json

import numpy as np
import pandas as pd
from moadrift import monitor
from moadrift.cli import app
from saved_streams import feed, labels, rows
from typer.testing import CliRunner

NIGHT = 1500


def detector_goes_on(detector):
    if detector.own_model:
        return {"spec": detector.spec}
    quiet = feed(detector, rows(2, 300))
    statistic = float(detector.statistic)
    alarms = quiet + feed(detector, rows(3, 700, True))
    return {"spec": detector.spec, "statistic": statistic, "alarms": alarms}


def targets(frame, regresses):
    return (frame.a * np.sign(5 - frame.a - frame.b)).to_numpy() if regresses else labels(frame)


def serve(live, pushes, regresses):
    """The rows change at push 6, and again at 24. Each label comes one push late."""
    served = []
    for push in pushes:
        frames = [rows(100 + each, 50, 6 <= each < 24) for each in range(push + 1)]
        truth, due = targets(pd.concat(frames), regresses), live.pending
        step = live.push(frames[-1], ids=range(50 * push, 50 * push + 50))
        known = [row for row in due if row < len(truth)]
        live.label(known, truth[known])
        served.append([step.predictions.tolist(), step.wanted, [x.row for x in step.alarms]])
    return served


def live_goes_on(live, regresses):
    pending, served = live.pending, serve(live, range(20, 30), regresses)
    return {"pending": pending, "served": served, "scores": live.scores.estimate.tolist()}


def log(seed=7, changes_at=NIGHT + 300):
    """Two nights of two stores, with a model's outputs and a label for every fifth row."""
    frame = pd.concat([rows(seed, changes_at), rows(seed + 1, 2 * NIGHT - changes_at, True)])
    frame = frame.reset_index(drop=True)
    return frame.assign(
        at=pd.date_range("2026-01-01", periods=len(frame), freq="10min"),
        store=np.where(frame.index % 2, "north", "south"),
        p_up=(1 / (1 + np.exp(3 * (frame.b - frame.a)))).round(3),
        actual=np.where(frame.index % 5, None, labels(frame)),
    )


def detected(frame, *arguments):
    """Runs `detect` in the current folder."""
    frame[["at", "store", "a", "colour", "b"]].to_csv("log.csv", index=False)
    command = ["detect", "log.csv", "--time=at", "--by=store", "--json", *arguments]
    said = CliRunner().invoke(app, command, catch_exceptions=False).stdout
    return [json.loads(line) for line in said.splitlines()]


def monitored(frame, state=None):
    reference = log(seed=9, changes_at=2 * NIGHT)[:1000]
    report = monitor(
        frame, reference=reference, time="at", by="store", every="day", score="p_up",
        target="actual", state=state,
    )  # fmt: skip
    return {
        "alarms": report.alarms[["row", "column", "kind"]].to_numpy().tolist(),
        "distances": report.columns.distance.tolist(),
        "estimates": report.performance.estimate.tolist(),
    }
