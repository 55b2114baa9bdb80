"""Spreadsheets. A sheet has the titles, units and totals of a CSV, so it is read as one."""

import csv
import io
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from moadrift.errors import InputError, note
from moadrift.streams.byte_source import ByteSource


def sheet_as_csv(source: ByteSource) -> ByteSource:
    """Takes the largest sheet, since the first may be a cover."""
    try:
        book = CalamineWorkbook.from_filelike(source.seekable())
        sheets = (book.get_sheet_by_name(x, load_merged_cells=False) for x in book.sheet_names)
        sheet = max(sheets, key=lambda each: each.height * each.width, default=None)
    except CalamineError as why:
        raise InputError(
            f"{source.name}: expected a spreadsheet, found it damaged ({why})"
        ) from None
    text = io.StringIO()
    if sheet:
        if len(book.sheet_names) > 1:
            note(source.name, f"reading only the sheet '{sheet.name}'")
        # Blank lines keep the line numbers in messages those of the sheet's rows.
        text.write("\n" * (sheet.start or (0, 0))[0])
        csv.writer(text).writerows(map(_as_text, row) for row in sheet.to_python())
    return ByteSource(source.name, text.getvalue().encode())


def _as_text(cell: Any) -> Any:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell.total_seconds() if hasattr(cell, "total_seconds") else cell
