"""An alarm in words, and as JSON."""

import math
from collections.abc import Sequence
from typing import Any

from moadrift.core.contract import Alarm, Change
from moadrift.errors import listed

MOST_NAMED = 10
SHARES = ("category", "new_category", "missing", "stuck")
"""The kinds of change whose values are shares of the rows."""


def alarm_record(alarm: Alarm) -> dict[str, Any]:
    """Gives the alarm as JSON's types, with null for a number that JSON lacks."""
    changes = [
        {"name": each.name, "kind": each.kind, "category": each.category}
        | {"before": _finite(each.before), "after": _finite(each.after)}
        for each in alarm.changes
    ]
    return {
        "row": alarm.row,
        "statistic": _finite(alarm.statistic),
        "threshold": _finite(alarm.threshold),
        "features": list(alarm.names),
        "start": alarm.start,
        "changes": changes,
    }


def alarm_line(
    alarm: Alarm, lang: str = "", when: str | None = None, since: str | None = None, key: Any = None
) -> str:
    """Says what changed in the features' own units, or else gives the test's evidence.

    `when` and `since` are the times of its row and its start, which then stand for those.

    Examples:
        >>> change = Change(0, "level", 104.2, 1040.3, name="amount")
        >>> alarm_line(Alarm(912, 9.1, 5.0, start=855, changes=(change,)))
        'row 912: amount: level 104 → 1,040 since row 855'
    """
    line = (when or f"row {alarm.row}") + (f" ({lang})" if lang else "") + ("  " if when else ": ")
    line += "" if key is None else f"[{key}] "
    if alarm.changes:
        line += changes_text(alarm.changes[:MOST_NAMED])
        if (more := len(alarm.changes) - MOST_NAMED) > 0:
            line += f"; and {more} more"
    else:
        line += "alarm"
        if math.isfinite(alarm.statistic) and math.isfinite(alarm.threshold):
            line += f", statistic {alarm.statistic:.4g} against {alarm.threshold:.4g}"
        if alarm.names:
            line += f"; moved: {listed(alarm.names, MOST_NAMED)}"
    return line if alarm.start is None else f"{line} since {since or f'row {alarm.start}'}"


def changes_text(changes: Sequence[Change]) -> str:
    """Words each change. The two columns of a relation share theirs.

    Examples:
        >>> changes_text([Change(0, "relation", 0.1, 0.6, name=name) for name in ("age", "pay")])
        'age and pay: correlation 0.1 → 0.6'
    """
    groups: dict[Any, list[Change]] = {}
    for place, each in enumerate(changes):
        shared = (each.before, each.after) if each.kind == "relation" else place
        groups.setdefault(shared, []).append(each)
    return "; ".join(
        f"{' and '.join(str(x.name) for x in group)}: {_movement(group[0])}"
        for group in groups.values()
    )


def _movement(change: Change) -> str:
    is_share = change.kind in SHARES or change.category is not None
    scale, unit = (100, "%") if is_share else (1, "")
    before, after = _told_apart(change.before * scale, change.after * scale)
    what = "correlation" if change.kind == "relation" else change.kind.replace("_", " ")
    what += "" if change.category is None else f" '{change.category}'"
    return f"{what} {before}{unit} → {after}{unit}"


def _told_apart(before: float, after: float) -> tuple[str, str]:
    """Shows three digits, or as many more as the two need to differ."""
    for digits in range(3, 16):
        texts = _number(before, digits), _number(after, digits)
        if texts[0] != texts[1] or before == after:
            break
    return texts


def _number(value: float, digits: int) -> str:
    return f"{value:,.0f}" if 10**digits - 1 < abs(value) < 1e15 else f"{value:,.{digits}g}"


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
