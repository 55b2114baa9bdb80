"""What every figure is made with. A figure is Plotly's plain data, with a title and a note."""

import colorsys
import math
import re
from collections.abc import Iterable
from html import escape
from itertools import chain, count
from typing import Any

import numpy as np

Figure = dict[str, Any]

PALETTE = [
    "#1f6fc4", "#e8710a", "#1e9e57", "#d62f2f", "#8e4ec6", "#12a5b8",
    "#e45fb0", "#8c5a2b", "#a8a810", "#16307a", "#7a0f45", "#0b5d4b",
]  # fmt: skip
NEUTRAL = {"never": "#9a9a9a", "periodic": "#111111"}
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "maxheight": 1000}
LABEL_WIDTH = 20
GOLDEN = (math.sqrt(5) - 1) / 2


def plain(texts: Iterable[Any]) -> list[str]:
    """Plotly reads some HTML in its labels."""
    return [escape(str(text), quote=False) for text in texts]


def pieces(text: str, longest: int = LABEL_WIDTH) -> list[str]:
    """Cuts a text where a line may break, so that a spec's words and numbers stay whole."""
    return re.findall(rf"(?s)[^ :,=_]{{0,{longest}}}[ :,=_]|.{{1,{longest}}}", text)


def wrapped(text: str, width: int = LABEL_WIDTH) -> str:
    """Breaks a label into lines that leave room for a plot on a phone."""
    lines = [""]
    for piece in pieces(text, width):
        if lines[-1] and len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return "<br>".join(plain(lines))


def figure(
    title: str, data: list[dict[str, Any]], height: int = 340, note: str = "", **layout: Any
) -> Figure:
    for name in ("xaxis", "yaxis"):
        layout[name] = {"automargin": True, "ticklabelstandoff": 4} | layout.get(name, {})
    usual = {"height": height, "margin": {"t": 10, "b": 10, "l": 10, "r": 20}, "legend": LEGEND}
    return {"title": title, "note": note, "data": data, "layout": usual | layout}


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 8}} | settings


def scale_for(values: Iterable[float]) -> dict[str, Any]:
    """Returns the settings of an axis: logarithmic if the values span several powers of ten."""
    known = [value for value in values if not np.isnan(value)]
    if not known or min(known) <= 0 or (span := math.log10(max(known) / min(known))) < 1.5:
        return {"zeroline": False, "nticks": 5, "tickformat": "~g"}
    return {"type": "log", "dtick": math.ceil(span / 4), "tickformat": "~g"}


def named_rows(names: Iterable[str]) -> tuple[dict[str, Any], int]:
    """Returns an axis with a name at 0, 1, 2 and so on downwards, and the height that it needs."""
    labels = [wrapped(name) for name in names]
    lines = 1 + max((label.count("<br>") for label in labels), default=0)
    ticks = {"tickvals": list(range(len(labels))), "ticktext": labels, "zeroline": False}
    span = {"range": [len(labels) - 0.5, -0.5], "fixedrange": True, "automargin": True}
    return ticks | span, (6 + 16 * lines) * len(labels)


def colours(methods: Iterable[str]) -> dict[str, str]:
    """Gives each method a colour of its own, however many there are."""
    spread = (colorsys.hls_to_rgb(i * GOLDEN % 1, 0.35 + i % 3 / 8, 0.7) for i in count())
    more = ("#" + bytes(round(255 * x) for x in rgb).hex() for rgb in spread)
    others = [method for method in dict.fromkeys(methods) if method not in NEUTRAL]
    return dict(zip(others, chain(PALETTE, more))) | NEUTRAL
