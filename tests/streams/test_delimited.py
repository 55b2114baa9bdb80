import csv
import gzip
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moadrift import InputError, evaluate, read_stream
from moadrift.streams import byte_source
from support import TREE, step_frame

FRAME = step_frame().rename(columns={"a": "température"})[:300]
CLEAN = FRAME.to_csv(index=False)
GERMAN = FRAME.to_csv(index=False, sep=";", decimal=",")


def with_line(text, number, line):
    lines = text.splitlines()
    return "\n".join([*lines[: number - 1], line, *lines[number - 1 :]]) + "\n"


FORMS = {
    "clean": CLEAN,
    "semicolons and decimal commas": GERMAN,
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "tabs and decimal commas": FRAME.to_csv(index=False, sep="\t", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "bars": FRAME.to_csv(index=False, sep="|"),
    "all quoted": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "spaces after commas": CLEAN.replace(",", ", "),
    "blank rows": "\n" + with_line(with_line(CLEAN, 2, ""), 50, "  ") + ",,,\n\n",
    "title": "Readings, site 4\nexported 2020-01-02\n\n" + CLEAN,
    "title with the other delimiter": "Export; site 4; 2020; May\n" + CLEAN,
    "padded title": "Messung;;;\nStand:;2020;;\n;;;\n" + GERMAN,
    "separator hint": "sep=;\n" + GERMAN,
    "remarks": "# one\n# two, three\n" + CLEAN,
    "everything at once": "\ufeffMessung Köln\r\n\r\n" + GERMAN.replace("\n", "\r\n") + ";;;\r\n",
    "delimiter after each row": CLEAN.replace("\n", ",\n"),
    "delimiter after data rows": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "letter case": CLEAN[:3000] + CLEAN[3000:].replace("up", "UP"),
    "totals": CLEAN + "Total,12.5,3.5,\n",
    "units": with_line(CLEAN, 2, "°C,[bar],m/s,"),
    "a remark as wide as the table": "# site 4, line 2, May, final\n" + CLEAN,
    "the header again": with_line(CLEAN, 100, CLEAN.partition("\n")[0]),
    "aligned with spaces": FRAME.to_string(index=False),
    "spaces before quotes": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "pandas index": FRAME.to_csv(),
    "R row names": FRAME.to_csv()[1:],
}


@pytest.mark.parametrize("chunk", [1 << 20, 700])
@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(write, in_pieces_of, form, chunk):
    in_pieces_of(chunk)
    path = write("données (1.csv", FORMS[form])
    frame = read_stream(path)
    pd.testing.assert_frame_equal(
        frame[FRAME.columns].astype({"kind": str}), FRAME.astype({"kind": str})
    )
    clean = evaluate(FRAME, "iks", model=TREE, train=100)
    assert evaluate(path, "iks", model=TREE, train=100).stream_hash == clean.stream_hash


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": " "}])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("width", [1, 2, 3])
def test_numbers_only_with_and_without_a_header(write, options, header, width):
    if (width, header) == (1, False) and "decimal" in options:
        pytest.skip("1,5 alone on each line could as well be two columns")
    numbers = FRAME.iloc[:, :width]
    frame = read_stream(write("a.csv", numbers.to_csv(index=False, header=header, **options)))
    np.testing.assert_array_equal(frame, numbers)


@pytest.mark.parametrize("scale", [["400", "410", "420"], ["400.5", "410.5", "420.5"]])
def test_a_header_of_wavelengths(write, scale):
    spectra = FRAME.iloc[:, :3].set_axis(scale, axis=1)
    pd.testing.assert_frame_equal(read_stream(write("a.csv", spectra.to_csv(index=False))), spectra)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n" + "x,p\ny,q\na,b\nx,q\n", ["p", "q", "q"]),
        ("a,b\n" + "1,p|q|r\n2,q|r|s\n3,p|q|s\n", ["p|q|r", "q|r|s", "p|q|s"]),
        ('a,b\n1,"a 5\\" pipe, bent"\n2,"ends in 5\\""\n', ['a 5" pipe, bent', 'ends in 5"']),
        ('a, b\n1, "p, q"\n2, "r"\n', ["p, q", "r"]),
        ('a,b\n1,"C:\\d\\"\n2,r\n', ["C:\\d\\", "r"]),
        ("a,b\n1,01234\n2,90210\n", ["01234", "90210"]),
    ],
)
def test_words_keep_their_spelling(write, text, expected):
    assert read_stream(write("a.csv", text)).b.tolist() == expected


def test_an_inch_mark_among_quoted_line_breaks(write, in_pieces_of):
    in_pieces_of(700)
    path = write("a.csv", 'n,w\n1,5" pipe\n' + '2,"two\nlines\nmore"\n' * 3000)
    assert read_stream(path).w.tolist() == pd.read_csv(path).w.tolist()


@pytest.mark.parametrize("cut", [998, 999, 1000, 1001])
def test_an_outage_is_kept_and_a_lone_empty_row_is_not(write, monkeypatch, caplog, cut):
    monkeypatch.setattr(byte_source, "CHUNK_BYTES", 4)
    text = "a,b\n" + "1,2\n" * cut + "{}" + "3,4\n"
    assert read_stream(write("a.csv", text.format(",\n,\n"))).a.isna().sum() == 2
    assert "0 lone ones skipped, 2 in stretches" in caplog.text
    assert read_stream(write("a.csv", text.format(",\n\n"))).a.tolist() == [1] * cut + [3]
    assert "1 lone ones skipped, 0 in stretches" in caplog.text


def test_values_below_a_limit_are_numbers(write):
    cells = ["<0.5", "<0.5", "0.7", "<0.5", "0.5", "n.a.", "#DIV/0!", "#N/A"] * 5
    read = read_stream(write("a.csv", "a,b\n" + "".join(f"{x},1\n" for x in cells))).a
    np.testing.assert_allclose(read[:8], [0.5, 0.5, 0.7, 0.5, 0.5, np.nan, np.nan, np.nan])
    assert read[0] < read[4]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("1;2,3\n4;5,6\n", {"delimiter": ","}, {"0": ["1;2", "4;5"], "1": [3, 6]}),
        ('a,b\n"1,234",1\n', {"decimal": ","}, {"a": [1.234], "b": [1]}),
        ('a,b\n"1,234",1\n', {"decimal": "."}, {"a": [1234], "b": [1]}),
        ("a;b\n1.234;1\n", {"decimal": ","}, {"a": [1234], "b": [1]}),
        ("7,3\n1,2\n", {"header": "yes"}, {"7": [1], "3": [2]}),
        ("p,q\nr,s\n", {"header": "no"}, {"0": ["p", "r"], "1": ["q", "s"]}),
        ("x,y\n\na,b\n1,2\n", {"header": 3}, {"a": [1], "b": [2]}),
    ],
)
def test_options_overrule_a_guess(write, text, options, expected):
    assert read_stream(write("a.csv", text), **options).to_dict("list") == expected


def test_numbered_columns_are_a_header(write):
    numbers = pd.DataFrame(FRAME.iloc[:, :3].to_numpy())
    np.testing.assert_array_equal(read_stream(write("a.csv", numbers.to_csv(index=False))), numbers)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a,b\n"1,234.5",x\n950,y\n', [1234.5, 950]),
        ('a,b\n"1,234",0.5\n950,1.5\n', [1234, 950]),
        ("a;b\n1.234,5;x\n950;y\n", [1234.5, 950]),
        ("a;b\n1.234;0,5\n950;1,5\n", [1234, 950]),
        ("a;b\n1,234;x\n950;y\n", [1.234, 950]),
        ("a;b\n1 234,5;x\n−2;y\n", [1234.5, -2]),
        ("a,b\n(1.5),x\n2.5-,y\n($3),z\n4,x\n", [-1.5, -2.5, -3, 4]),
        ("a,b\n12%,x\n7.5%,y\n", [0.12, 0.075]),
        ("a,b\n$5,x\n-$7,y\n€ 6.50,z\n", [5, -7, 6.5]),
        ("a,b\n?,x\nNA,y\n,z\n-inf,x\n+1e3,y\n", [np.nan, np.nan, np.nan, -np.inf, 1000]),
    ],
)
def test_spellings_of_numbers(write, text, expected):
    np.testing.assert_array_equal(read_stream(write("a.csv", text)).a, expected)


@pytest.mark.parametrize("chunk", [1 << 20, 700])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_line(CLEAN, 2, "1,2"), "line 2, column 'c': expected 4 values, found only 2"),
        (with_line(CLEAN, 250, "1,2,3"), "line 250, column 'kind': expected 4 values"),
        (with_line(CLEAN, 9, "1,2,3,up,5"), "line 9, after column 'kind': expected 4 .*'5'"),
        (with_line(CLEAN, 2, "1,oops,3,up"), "line 2, column 'b': expected a number, found 'oops'"),
        (
            "Title\n\n" + with_line(with_line(GERMAN, 9, ";;;"), 200, "1;oops;3;up"),
            "line 202, column 'b': expected a number, found 'oops'",
        ),
        (
            with_line(GERMAN, 99, "1;2.5;3;up"),
            "line 99, column 'b': .*decimal mark ',', found '2.5'",
        ),
        (with_line(CLEAN, 280, '1,2,3,"up'), "line 280: expected a closing quote"),
        ('a,b\n"1,234",x\n950,y\n', "line 2, column 'a': .*decimals or thousands.*--decimal"),
        ("", "found an empty file"),
        ("\n\n", "found an empty file"),
        ("a,b,c\n", "expected rows of data, found none"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (gzip.compress(CLEAN.encode())[:-100], "cut off"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_faults_are_named(write, in_pieces_of, text, message, chunk):
    in_pieces_of(chunk)
    path = write("a.csv", text)
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}.*{message}"):
        read_stream(path)


def test_quoted_line_breaks_do_not_count_for_another_delimiter(write):
    frame = read_stream(write("a.csv", 'x;w\n0,5;a\n1,5;"b\n,c"\n2,5;"b\n,c"\n'))
    assert frame.x.tolist() == [0.5, 1.5, 2.5]


def test_bytes_that_are_not_utf8_stay_distinct(write):
    frame = read_stream(write("a.csv", "n,é\n1,é\n2,ü\n3,é\n".encode("cp1252")))
    assert frame.iloc[:, 1].cat.codes.tolist() == [0, 1, 0]


WORDS = st.text("ab ,;\t\"'\né", max_size=6).map("w{}z".format)


@given(
    rows=st.lists(st.tuples(st.floats(allow_nan=False), WORDS, st.integers(-999, 999)), min_size=3),
    style=st.sampled_from([(",", "."), (";", ","), ("\t", "."), (";", ".")]),
    ending=st.sampled_from(["\n", "\r\n"]),
    chunk=st.sampled_from([64, 1 << 20]),
)
def test_what_pandas_writes_is_read_back(write, in_pieces_of, rows, style, ending, chunk):
    in_pieces_of(chunk)
    written = pd.DataFrame([(0.5, "word", 1), *rows], columns=["x", "w", "n"])
    text = written.to_csv(index=False, sep=style[0], decimal=style[1], lineterminator=ending)
    frame = read_stream(write("a.csv", text))
    assert frame.astype({"w": str}).to_numpy().tolist() == written.to_numpy().tolist()
