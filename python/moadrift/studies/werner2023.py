"""Our results beside Table 3 of Werner et al. (2023)."""

import pandas as pd

from moadrift.report.figures import Figure, axis, figure
from moadrift.report.section import Section

FIELDS = {
    "accuracy": "accuracy", "detections": "detections", "req_labels": "labels",
    "r_sum": "R_sum s", "r_dd": "R_DD s", "rro": "RRO", "m_peak_mb": "peak MB",
}  # fmt: skip
TABLE_3 = {
    ("insects", "iks"): (0.78, 5, 0.89, 34, 5, 1.17, 189),
    ("insects", "studd"): (0.84, 0, 0, 52, 26, 2.00, 190),
    ("insects", "sand"): (0.99, 4, 0.77, 4, 2, 2.00, 196),
    ("insects", "pinage"): (0.78, 0, 0, 143, 48, 1.50, 629),
    ("insects", "never"): (0.84, None, None, 25, None, None, 185),
    ("insects", "periodic"): (0.81, None, 1, 28, None, None, 189),
    ("abrupt-insects", "iks"): (0.85, 6, 0.34, 32, 4, 1.14, 185),
    ("abrupt-insects", "studd"): (0.83, 2, 0.19, 57, 30, 2.11, 193),
    ("abrupt-insects", "sand"): (0.98, 5, 0.68, 17, 15, 8.5, 230),
    ("abrupt-insects", "pinage"): (0.66, 1, 0, 139, 49, 1.54, 643),
    ("abrupt-insects", "never"): (0.65, None, None, 26, None, None, 182),
    ("abrupt-insects", "periodic"): (0.79, None, 1, 29, None, None, 187),
    ("uwave", "iks"): (0.90, 0, 0, 23, 2, 1.09, 221),
    ("uwave", "studd"): (0.90, 0, 0, 43, 21, 1.95, 223),
    ("uwave", "sand"): (0.80, 11, 0.72, 8, 2, 1.33, 211),
    ("uwave", "pinage"): (0.89, 0, 0, 528, 4, 1.01, 357),
    ("uwave", "never"): (0.90, None, None, 21, None, None, 222),
    ("uwave", "periodic"): (0.91, None, 1, 27, None, None, 248),
    ("covertype", "iks"): (0.85, 400, 0.50, 5266, 1138, 1.27, 704),
    ("covertype", "studd"): (0.68, 25, 0.03, 10218, 6108, 2.48, 1008),
    ("covertype", "sand"): (0.94, 1493, 0.87, 5176, 4910, 20.15, 388),
    ("covertype", "pinage"): (0.52, 8, 0, 11970, 3248, 1.37, 3756),
    ("covertype", "never"): (0.61, None, None, 4321, None, None, 446),
    ("covertype", "periodic"): (0.80, None, 1, 4432, None, None, 698),
}
KEYS = ["stream", "detector"]
PUBLISHED = pd.DataFrame(
    [(*key, *values) for key, values in TABLE_3.items()], columns=[*KEYS, *FIELDS]
).set_index(KEYS)


def sections(cells: pd.DataFrame) -> list[Section]:
    cells = cells.assign(detector=cells.detector.str.partition(":")[0])
    in_blocks, singly = cells[cells.block > 1], cells[cells.block == 1]
    found = [
        Section(
            "Table 3, beside the published figures",
            "The published SAND and PinagéDD code read the label of the row being predicted, and"
            " ours cannot, so their accuracies are no target. These runs predict in blocks. The"
            " paper does not say how many rows it predicted at once, and RRO depends on that."
            " ± is the standard deviation over seeds. No published run finished on KDD.",
            _beside(in_blocks, list(FIELDS)),
            [_bars(in_blocks, field) for field in FIELDS],
        )
    ]
    if len(singly):
        text = "One row at a time, which makes the model's predictions far dearer."
        table = _beside(singly, ["r_sum", "r_dd", "rro"])
        found.append(Section("RRO at block 1", text, table, [_bars(singly, "rro")]))
    return found


def _beside(cells: pd.DataFrame, fields: list[str]) -> pd.DataFrame:
    runs = cells.groupby([*KEYS, "lang"], sort=False)[fields]
    ours = runs.mean().join(runs.std().add_suffix("_sd")).reset_index()
    both = ours.join(PUBLISHED.add_prefix("published "), on=KEYS)
    headings = {
        f"{prefix}{field}{suffix}": f"{prefix}{FIELDS[field]}{suffix}"
        for field in fields
        for prefix, suffix in (("", ""), ("", "_sd"), ("published ", ""))
    }
    return both[[*KEYS, "lang", *headings]].rename(columns=headings)


def _bars(cells: pd.DataFrame, field: str) -> Figure:
    values = cells.pivot_table(field, KEYS, "lang", sort=False, dropna=False)
    values = values.dropna(how="all").assign(published=PUBLISHED[field])
    places = [values.index.get_level_values(key).tolist() for key in KEYS]
    bars = [
        {"type": "bar", "name": name, "x": places, "y": column.tolist()}
        for name, column in values.items()
    ]
    scale = "log" if field in ("detections", "r_sum", "r_dd") else "linear"
    return figure(FIELDS[field], bars, 300, yaxis=axis(FIELDS[field], type=scale, tickformat="~g"))
