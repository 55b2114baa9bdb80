"""Reading ahead on threads must give what reading in turn gives, up to the same fault."""

from hypothesis import example, given, settings
from hypothesis import strategies as st
from moadrift import InputError
from moadrift.core.config import ReadOptions
from moadrift.core.schema.tables import plain_list
from moadrift.streams.reading import Reader
from moadrift.streams.text_rules import TextRules

ODD_LINES = ["NA;1;a", "0,5;2;b", "1.234;3;c", ";;", "1;2", 'x;"open;a', "5%;4;A", "a;b;c"]


def rows_and_fault(path, read_ahead):
    rows = []
    try:
        for batch in Reader(path, ReadOptions(), TextRules({}, read_ahead=read_ahead)).batches():
            rows += zip(*map(plain_list, batch.cells))
    except InputError as fault:
        return rows, str(fault)
    return rows, None


@settings(max_examples=25)
@given(odd=st.dictionaries(st.integers(40, 299), st.sampled_from(ODD_LINES), max_size=5))
@example(odd={100: "0,5;2;b", 200: "1.234;3;c"})
@example(odd={250: 'x;"open;a'})
def test_reading_ahead_changes_no_row_and_no_fault(write, in_pieces_of, monkeypatch, odd):
    in_pieces_of(200)
    monkeypatch.setattr("moadrift.streams.text.read_ahead.AHEAD_BYTES", 1500)
    lines = [odd.get(row, f"{row};{row % 7};site") for row in range(300)]
    path = write("rows.csv", "\n".join(["a;b;c", *lines]))
    rows, fault = rows_and_fault(path, read_ahead=False)
    assert rows
    assert rows_and_fault(path, read_ahead=True) == (rows, fault)
