"""Draws the features that moved, with the alarms marked."""

from collections import Counter
from html import escape
from pathlib import Path

import numpy as np

from moadrift.core.contract import Alarm, Floats
from moadrift.core.schema import Columns, Schema
from moadrift.files import replacing

MAX_POINTS = 1024
MAX_SUMS = 1 << 21
MAX_PANELS = 8


class Trace:
    """Each feature's mean and spread over equal stretches, which widen as the stream grows."""

    def __init__(self, width: int) -> None:
        points = max(16, min(MAX_POINTS, MAX_SUMS // width // 2 * 2))
        # The count, sum and sum of squares of each stretch and feature.
        self.sums = np.zeros((3, points, width))
        self.origin: Floats | None = None
        self.stretch = 1
        self.rows = 0

    def add(self, rows: Floats) -> None:
        _, points, width = self.sums.shape
        while self.rows + len(rows) > points * self.stretch:
            merged = self.sums.reshape(3, -1, 2, width).sum(axis=2)
            self.sums = np.concatenate([merged, np.zeros_like(merged)], axis=1)
            self.stretch *= 2
        present = np.isfinite(rows)
        if self.origin is None:  # Squares of large values would lose the spread.
            self.origin = np.where(present[0], rows[0], 0)
        values = np.where(present, rows - self.origin, 0)
        stretches = (self.rows + np.arange(len(rows))) // self.stretch
        numbers, starts = np.unique(stretches, return_index=True)
        self.sums[:, numbers] += np.add.reduceat([present, values, values**2], starts, axis=1)
        self.rows += len(rows)

    def of(self, feature: int) -> tuple[Floats, Floats, Floats]:
        """Each stretch's middle row, mean and standard deviation."""
        used = -(-self.rows // self.stretch)
        count, total, squares = self.sums[:, :used, feature]
        with np.errstate(invalid="ignore"):
            mean = total / count
            spread = np.sqrt(np.maximum(0, squares / count - mean**2))
        origin = 0 if self.origin is None else self.origin[feature]
        return (np.arange(used) + 0.5) * self.stretch - 0.5, mean + origin, spread


class DriftPlot:
    """Follows a stream and its alarms, to draw them at the end."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._trace: Trace | None = None
        self._alarms: list[Alarm] = []

    def add(self, batch: Columns, alarms: list[Alarm]) -> None:
        rows, earlier = self._schema.observe(batch)
        if self._trace is None or earlier is not None:
            self._trace = Trace(self._schema.width)
        for part in (rows,) if earlier is None else (earlier, rows):
            self._trace.add(part)
        self._alarms += alarms

    def write(self, path: Path, title: str) -> None:
        """An embedding is drawn by its first number."""
        if self._trace:
            names, positions = list(map(str, self._schema.feature_names)), self._schema.positions
            index = {position: i for i, position in reversed(list(enumerate(positions)))}
            alarms = [
                alarm._replace(features=tuple(index[x] for x in alarm.features if x in index))
                for alarm in self._alarms
            ]
            _write_plot(path, title, names, self._trace, alarms)


def _write_plot(
    path: Path, title: str, names: list[str], trace: Trace, alarms: list[Alarm]
) -> None:
    from plotly.subplots import make_subplots

    moved = Counter(feature for alarm in alarms for feature in alarm.features)
    shown = [feature for feature, _ in moved.most_common()] or list(range(len(names)))
    shown = sorted(shown[:MAX_PANELS])
    titles = [escape(names[feature], quote=False) for feature in shown]
    figure = make_subplots(len(shown), shared_xaxes=True, subplot_titles=titles)
    for panel, feature in enumerate(shown, 1):
        rows, mean, spread = trace.of(feature)
        band = {"mode": "lines", "line_width": 0, "hoverinfo": "skip", "row": panel, "col": 1}
        figure.add_scatter(x=rows, y=mean + spread, **band)
        figure.add_scatter(x=rows, y=mean - spread, fill="tonexty", fillcolor="#c6d9ec", **band)
        figure.add_scatter(x=rows, y=mean, name="mean", line_color="#1f5f9e", row=panel, col=1)
        marks = [alarm.row for alarm in alarms if feature in alarm.features or not alarm.features]
        marks = list({row // trace.stretch: row for row in reversed(marks)}.values())
        low, high = np.nanmin([*(mean - spread), np.inf]), np.nanmax([*(mean + spread), -np.inf])
        figure.add_scatter(
            x=[value for row in marks for value in (row, row, None)],
            y=[low, high, None] * len(marks),
            name="alarm",
            mode="lines",
            line_color="#d1342f",
            row=panel,
            col=1,
        )
    counted = f"{len(moved)} features moved, {len(shown)} shown" if moved else "no feature named"
    figure.update_layout(
        title=f"{escape(title, quote=False)}: {len(alarms)} alarms (red); {counted}"
        f"<br><sub>Mean and one standard deviation over each {trace.stretch} rows</sub>",
        template="plotly_white",
        showlegend=False,
        height=200 + 150 * len(shown),
    )
    figure.update_xaxes(title="row", row=len(shown))
    with replacing(path) as draft:
        figure.write_html(draft, config={"displaylogo": False})
