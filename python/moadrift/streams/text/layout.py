"""Works out from a delimited file's first lines how it is split and where its table starts."""

import io
import re
from collections import Counter
from itertools import islice, pairwise
from typing import NamedTuple

from moadrift.core.schema.times import is_date
from moadrift.streams.table import check_width
from moadrift.streams.text.records import Dialect, Record, records
from moadrift.streams.text.spelling import is_missing, is_number

# Where two fit equally well, the first wins.
DELIMITERS = "\t;,| "
SAMPLE_LINES = 200
SAMPLE_BYTES = 1 << 17
JUDGED_COLUMNS = 200
COMMENT = ("#", "//", "%")


class Layout(NamedTuple):
    dialect: Dialect
    names: list[str]
    """Empty for a column that has no name."""
    skipped: list[Record]
    """Titles and units."""
    lines_before_data: int
    body: list[list[str]]
    """The first rows of data."""


def find_layout(name: str, text: bytes, delimiter: str | None, header: bool | int | None) -> Layout:
    """`header` is the header's line, whether there is one, or None to guess."""
    above = 0 if isinstance(header, bool | None) else header - 1
    raw = list(islice(io.BytesIO(text), above, above + SAMPLE_LINES))
    raw = raw[: max(12, SAMPLE_BYTES // max(map(len, raw), default=1))]
    check_width(name, 1 + max((x.count(c) for x in raw for c in b"\t;,|"), default=0))
    lines = [line.decode() for line in raw]
    dialect = _sniff([x for x in lines if x.strip() and not x.startswith("#")] or lines, delimiter)
    rows = [row for row in records(lines, dialect, above) if any(row.cells)]
    if not rows:
        return Layout(dialect, [], [], 0, [])
    width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
    full = [i for i, row in enumerate(rows) if len(row.cells) == width]
    if header and header is not True:
        return Layout(dialect, rows[0].cells, [], rows[0].line, [rows[i].cells for i in full[1:]])
    top = next((i for i in full if not _is_padded_title(rows[i].cells)), full[0])
    body = [rows[i].cells for i in full if i > top]
    while body and _is_remark(rows[top].cells) and _is_wordy(body[0], body[1:]):
        top, body = next(i for i in full if i > top), body[1:]
    names = rows[top].cells
    uneven = header is not False and top > 0 and _is_uneven_header(rows[top - 1].cells, width)
    if uneven and not _is_header(names, body):
        top, body, header = top - 1, [names, *body], True
        names = _completed(rows[top].cells, body)
    if not (_is_header(names, body) if header is None else header):
        first = next(i for i, row in enumerate(rows) if i == top or _has_number(row.cells))
        before = rows[first - 1].line if first else 0
        return Layout(dialect, list(map(str, range(width))), rows[:first], before, [names, *body])
    if len(body) > 1 and rows[top + 1].cells is body[0] and _is_wordy(body[0], body[1:]):
        return Layout(dialect, names, [*rows[:top], rows[top + 1]], rows[top + 1].line, body[1:])
    return Layout(dialect, names, rows[:top], rows[top].line, body)


def _sniff(lines: list[str], delimiter: str | None) -> Dialect:
    """Takes the delimiter under which most lines have one and the same number of cells."""
    text = "".join(lines)
    single = re.search(r"(?m)(^|[,;\t|]) ?'[^'\n]*'([,;\t|]|$)", text) and '"' not in text
    quote = "'" if single else '"'
    if delimiter:
        return Dialect(delimiter, quote)
    if re.fullmatch(r"[^,\n]*\n([+-]?\d+(,\d+)?\s*\n)*+", text):
        return Dialect(";", quote)  # one column, with decimal commas

    def fit(candidate: str) -> float:
        rows = [row.cells for row in records(lines, Dialect(candidate, quote))]
        width, count = Counter(map(len, reversed(rows))).most_common(1)[0]
        if candidate == " " and not all(map(is_number, rows[-1][:JUDGED_COLUMNS])):
            return width > 1 and count == len(rows) and _has_number(rows[-1])
        return count / len(rows) if width > 1 else 0

    fits = {each: fit(each) for each in DELIMITERS if each in text}
    return Dialect(max((x for x in fits if fits[x]), key=fits.__getitem__, default=","), quote)


def _is_padded_title(cells: list[str]) -> bool:
    """A spreadsheet pads a title with empty cells to the table's width."""
    return not cells[-1] and sum(map(bool, cells)) <= len(cells) / 2 and not is_number(cells[0])


def _is_remark(cells: list[str]) -> bool:
    return cells[0].startswith(COMMENT) and len(cells[0]) > 1


def _numeric_columns(body: list[list[str]]) -> dict[int, tuple[str, ...]]:
    columns = zip(*(row[:JUDGED_COLUMNS] for row in body[:30]))
    return {
        i: column
        for i, column in enumerate(columns)
        if sum(map(is_number, column)) > sum(not is_missing(x) for x in column) / 2
    }


def _is_wordy(cells: list[str], body: list[list[str]]) -> bool:
    """Names or units: no number or date, and above numbers a word that does not come again."""
    tops = [(cells[i], column) for i, column in _numeric_columns(body).items()]
    strange = any(not is_missing(top) and top not in column for top, column in tops)
    return strange and not _has_number(cells) and not any(map(is_date, cells))


def _is_header(cells: list[str], body: list[list[str]]) -> bool:
    numeric = _numeric_columns(body)
    if not numeric:
        # A header that comes again is no sign that its names are values.
        columns = zip(*(row for row in body if row != cells or len(cells) == 1))
        recurring = sum(map(tuple.__contains__, columns, cells))
        return not _has_number(cells) and recurring < len(cells) / 2
    tops = [cells[i] for i in numeric]
    if any(not is_number(top) and not is_missing(top) for top in tops):
        return True
    return _is_scale(tops, list(numeric.values()))


def _is_scale(tops: list[str], columns: list[tuple[str, ...]]) -> bool:
    """Wavelengths, years or pandas' 0, 1, 2: numbers in order, and unlike those below them."""
    cells = [[x.replace(",", ".") for x in each if not is_missing(x)] for each in [tops, *columns]]
    try:
        scale, *below = [list(map(float, each)) for each in cells]
    except ValueError:
        return False
    in_order = len({a < b for a, b in pairwise(scale)}) == 1 and len(set(scale)) == len(scale)
    if not in_order or (len(scale) < 3 and scale != [0, 1]):
        return False
    fractions = [x % 1 > 0 for column in below for x in column]
    if all(map(str.isdigit, tops)) and sum(fractions) > 0.9 * len(fractions):
        return True
    apart = [abs(top - x[0]) > 3 * (max(x) - min(x)) for top, x in zip(scale, below) if len(x) > 5]
    return sum(apart) == len(tops)


def _is_uneven_header(cells: list[str], width: int) -> bool:
    filled = sum(map(bool, cells)) > max(1, width / 2)
    return filled and not _has_number(cells) and not _is_remark(cells)


def _completed(names: list[str], body: list[list[str]]) -> list[str]:
    """R leaves its row names without a heading; some programs end data rows with a delimiter."""
    if len(names) == len(body[0]) - 1:
        if not any(row[-1] for row in body):
            return [*names, ""]
        if len({row[0] for row in body}) == len(body) > 2 and "." not in body[0][0]:
            return ["", *names]
    return names


def _has_number(cells: list[str]) -> bool:
    return any(map(is_number, cells[:JUDGED_COLUMNS]))
