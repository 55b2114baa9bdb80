"""Works out from a delimited file's first lines where its table starts and what it is called."""

import csv
import re
from collections import Counter
from typing import NamedTuple

import clevercsv

from moadrift.streams.spelling import is_missing, is_number
from moadrift.streams.table import check_width

DELIMITERS = ",;\t|"
SAMPLE_LINES = 200
SNIFFED_LINES = 40
SNIFFED_CHARS = 50_000


class Dialect(NamedTuple):
    delimiter: str
    quotechar: str


class Record(NamedTuple):
    cells: list[str]
    end_line: int


class Layout(NamedTuple):
    dialect: Dialect
    names: list[str]
    """Empty for a column that has no name."""
    titles: list[str]
    lines_before_data: int


def records(lines: list[str], dialect: Dialect) -> list[Record]:
    """Those that are not blank."""
    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, lines))))
    reader = csv.reader(lines, delimiter=dialect.delimiter, quotechar=dialect.quotechar)
    stripped = (Record([cell.strip() for cell in cells], reader.line_num) for cells in reader)
    return [record for record in stripped if any(record.cells)]


def find_layout(name: str, text: str) -> Layout:
    lines = [line + "\n" for line in text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]]
    dialect = _sniff(name, [line for line in lines if line.strip()])
    rows = records(lines, dialect)
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    full = [i for i, row in enumerate(rows) if len(row.cells) == width]
    start = next((i for i in full if not _is_padded_title(rows[i].cells)), full[0])
    body = [rows[i].cells for i in full if i > start]
    if _is_header(rows[start].cells, body):
        header, names = start, rows[start].cells
    elif start > 0 and _is_uneven_header(rows[start - 1].cells, width):
        header, names = start - 1, _completed(rows[start - 1].cells, [rows[start].cells, *body])
    else:
        titles = next(i for i, row in enumerate(rows) if i == start or _has_number(row.cells))
        skipped = rows[titles - 1].end_line if titles else 0
        return Layout(dialect, [str(i) for i in range(width)], _shown(rows[:titles]), skipped)
    return Layout(dialect, names, _shown(rows[:header]), rows[header].end_line)


def _sniff(name: str, lines: list[str]) -> Dialect:
    check_width(name, 1 + max(line.count(each) for line in lines for each in DELIMITERS))
    if "," not in lines[0] and all(re.fullmatch(r"[+-]?\d+(,\d+)?\s*", x) for x in lines[1:]):
        return Dialect(";", '"')  # one column, with decimal commas
    # The last lines, because titles are at the top.
    sample = "".join(lines[-min(SNIFFED_LINES, 3 + SNIFFED_CHARS // len(lines[-1])) :])
    candidates = [each for each in DELIMITERS if each in sample]
    if not candidates and all(map(is_number, lines[-1].split())):
        candidates = [" "]
    found = candidates and clevercsv.Detector().detect(sample, delimiters=candidates)
    delimiter = (found and found.delimiter) or max(candidates or ",", key=sample.count)
    return Dialect(delimiter, "'" if found and found.quotechar == "'" else '"')


def _is_padded_title(cells: list[str]) -> bool:
    """A spreadsheet pads a title with empty cells to the table's width."""
    return not cells[-1] and sum(map(bool, cells)) <= len(cells) / 2 and not is_number(cells[0])


def _is_header(cells: list[str], body: list[list[str]]) -> bool:
    columns = list(zip(*body)) or [()] * len(cells)
    numeric = [
        i
        for i, column in enumerate(columns)
        if sum(map(is_number, column[:30])) > sum(not is_missing(x) for x in column[:30]) / 2
    ]
    if not numeric:
        return (
            not _has_number(cells) and sum(map(tuple.__contains__, columns, cells)) < len(cells) / 2
        )
    tops = [cells[i] for i in numeric]
    if any(not is_number(top) and not is_missing(top) for top in tops):
        return True
    # pandas names the columns of an array 0, 1, 2.
    counts_up = cells[:-1] == [str(i) for i in range(len(cells) - 1)] and len(cells) > 1
    last_fits = cells[-1] == str(len(cells) - 1) or (len(cells) > 2 and not is_number(cells[-1]))
    return counts_up and last_fits and "." in "".join(body[0][:2]).replace(",", ".")


def _is_uneven_header(cells: list[str], width: int) -> bool:
    return sum(map(bool, cells)) > max(1, width / 2) and not _has_number(cells)


def _completed(names: list[str], body: list[list[str]]) -> list[str]:
    """R leaves its row names without a heading; some programs end data rows with a delimiter."""
    if len(names) == len(body[0]) - 1:
        if not any(row[-1] for row in body):
            return [*names, ""]
        if len({row[0] for row in body}) == len(body) > 2 and "." not in body[0][0]:
            return ["", *names]
    return names


def _has_number(cells: list[str]) -> bool:
    return any(map(is_number, cells))


def _shown(rows: list[Record]) -> list[str]:
    return [" ".join(filter(None, row.cells))[:60] for row in rows]
