"""Scores of a finished run. Whatever is undefined is None."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

TOLERANCE = 1000
UPDATE_COST = 0.1

Run = Mapping[str, Any]
DETECTION_SCORES = (
    "precision", "recall", "delay", "false_alarms", "false_alarms_per_100k", "mtfa", "mdr", "mtr",
)  # fmt: skip


def pgucr(result: Run, never: Run, update_cost: float = UPDATE_COST) -> float | None:
    """Performance gain to update cost ratio (Quon and Gaudiot 2023). Never refitting scores 0.5."""
    if result["f1"] is None or not never["f1"]:
        return None
    return result["f1"] / (2 * never["f1"] * (1 + result["refits"] * update_cost))


def lift_per_drift(result: Run, never: Run) -> float | None:
    """The accuracy gained over never refitting, for each detection."""
    if not result["detections"] or None in (result["accuracy"], never["accuracy"]):
        return None
    return (result["accuracy"] - never["accuracy"]) / result["detections"]


def detection_scores(
    alarms: Sequence[int], changes: Sequence[int], rows: range, tolerance: int = TOLERANCE
) -> dict[str, float | None]:
    """The first alarm within `tolerance` rows of a change, and before the next, finds it.

    Further alarms there lower the precision. All others, however late, are false alarms too.
    `rows` are those that were watched.
    """
    changes = sorted(change for change in changes if change in rows)
    ends = [min(at + tolerance + 1, end) for at, end in zip(changes, [*changes[1:], rows.stop])]
    delays: dict[int, int] = {}
    false = []
    for alarm in sorted(alarms):
        latest = bisect_right(changes, alarm) - 1
        if latest >= 0 and alarm < ends[latest]:
            delays.setdefault(latest, alarm - changes[latest])
        else:
            false.append(alarm)
    stable_rows = len(rows) - sum(end - at for at, end in zip(changes, ends))
    recall, delay = _ratio(len(delays), len(changes)), _ratio(sum(delays.values()), len(delays))
    mtfa = (false[-1] - false[0]) / (len(false) - 1) if len(false) > 1 else None
    return {
        "precision": _ratio(len(delays), len(alarms)),
        "recall": recall,
        "delay": delay,
        "false_alarms": len(false),
        "false_alarms_per_100k": _ratio(100_000 * len(false), stable_rows),
        "mtfa": mtfa,
        "mdr": None if recall is None else 1 - recall,
        "mtr": mtfa / delay * recall if mtfa and delay and recall else None,
    }


def all_scores(
    result: Run, never: Run | None, tolerance: int = TOLERANCE, update_cost: float = UPDATE_COST
) -> dict[str, float | None]:
    """A gradual change's width is added to the tolerance."""
    scores = {
        "pgucr": pgucr(result, never, update_cost) if never else None,
        "lift_per_drift": lift_per_drift(result, never) if never else None,
    }
    if result["change_points"] is None:
        return scores | dict.fromkeys(["tolerance", *DETECTION_SCORES])
    tolerance += result["change_width"]
    watched = range(result["train"], result["rows"])
    found = detection_scores(result["alarms"], result["change_points"], watched, tolerance)
    return scores | {"tolerance": tolerance} | found


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
