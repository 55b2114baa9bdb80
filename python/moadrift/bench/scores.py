"""Scores of a finished run. Whatever is undefined is None."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from moadrift.bench.metrics import Scores

TOLERANCE = 1000
UPDATE_COST = 0.1

Run = Mapping[str, Any]


def pgucr(result: Run, never: Run, update_cost: float = UPDATE_COST) -> float | None:
    """Returns the performance gain to update cost ratio (Quon and Gaudiot 2023).

    Args:
        result: A run's result, or any mapping with its `f1` and `refits`.
        never: That of the same model, never refitted, which itself scores 0.5.
        update_cost: The cost of one refit.

    Examples:
        >>> pgucr({"f1": 0.75, "refits": 10}, {"f1": 0.5})
        0.375
    """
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
    """Scores alarms against the true changes.

    The first alarm within `tolerance` rows of a change, and before the next, finds it.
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


def add_scores(results: Sequence[dict[str, Any]], tolerance: int, update_cost: float) -> None:
    """Gives each finished cell its scores, and says whether it agrees with its twin."""
    nevers = {(x["group"], x["seed"]): x for x in results if x["method"].lower() == "never"}
    twins = defaultdict(list)
    for result in results:
        result |= vars(Scores()) | {"tolerance": None}
        if never := nevers.get((result["group"], result["seed"])):
            result["pgucr"] = pgucr(result, never, update_cost)
            result["lift_per_drift"] = lift_per_drift(result, never)
        if (changes := result["change_points"]) is not None:
            result["tolerance"] = tolerance + result["change_width"]
            watched = range(result["train"], result["rows"])
            result |= detection_scores(result["alarms"], changes, watched, result["tolerance"])
        twins[result["group"], result["method"], result["seed"]].append(result)
    for pair in twins.values():
        outcomes = {(tuple(x["alarms"]), x["accuracy"], x.get("mae")) for x in pair}
        for result in pair:
            result["twins_agree"] = len(outcomes) == 1 if len(pair) > 1 else None


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
