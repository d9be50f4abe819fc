"""Invalid input gets one message, which names the file, the line and the value."""

import gzip
import zipfile

import polars as pl
import pytest

from ctrwh.core.errors import UsageError
from ctrwh.readers import InvalidFileError, ReadOptions, TruncatedFileError, parse_period

HEADER = "date,term,impressions,clicks"
ROW = "2026-02-02,boots,10,1"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["date,term,impressions", "2026-02-02,boots,10"], "file.csv, line 1: there is no column for clicks"),
        ([HEADER, ROW, "2026-02-03,boots,-4,0"], "file.csv, line 3: impressions is '-4', and must be a whole number"),
        ([HEADER, "", ROW, "", "2026-02-03,boots,4,1.6"], "file.csv, line 5: clicks is '1.6'"),
        ([HEADER, ROW, "2026-02-30,boots,4,1"], "file.csv, line 3: date is '2026-02-30', and must be a date"),
        ([HEADER, ROW, ",boots,4,1"], "file.csv, line 3: date is empty"),
        ([HEADER, ROW, "2026-02-03,boots,,1"], "file.csv, line 3: impressions is empty"),
        ([HEADER, ROW, "2026-02-03,boots,1e30,1"], "file.csv, line 3: impressions is '1e30'"),
        ([f"{HEADER},cost", f"{ROW},inf"], "file.csv, line 2: cost is 'inf'"),
        ([f"{HEADER},cost", f"{ROW},#DIV/0!"], "file.csv, line 2: cost is '#DIV/0!'"),
        ([HEADER, "2026-02-03,#NAME?,4,1"], "file.csv, line 2: term is '#NAME?'"),
        ([f"{HEADER},position", f"{ROW},2.35"], "An average position is not a rank"),
        (["term,click", "boots,2"], "line 2: click is '2', and must be 0 or 1"),
        ([HEADER, ROW, "2026-02-03,boots, red,4,1"], "file.csv, line 3: there are more cells"),
        ([HEADER, '2026-02-03,"boots,4,1', ROW, ROW], "file.csv, line 2: a quote opens and is not closed"),
        ([HEADER, '2026-02-02,"two\nlines",1,0', "2026-02-03,boots,x,1"], "file.csv, line 4: impressions is 'x'"),
        ([f"{HEADER},Clicks", f"{ROW},2"], "two columns named 'clicks'"),
        (["term,Tag,impressions,clicks", "boots,sale,1,0"], "leave it out with --map date="),
        ([HEADER, f"2026-02-02,{'x' * 10_001},1,0"], "line 2: term has 10,001 characters, and the limit is 10,000"),
        ([HEADER, ROW, f"2026-02-02,{'x' * 3_000_000},1,0"], "a line is longer than 1,000,000 characters"),
        ([HEADER + ",x" * 1000], "has 1,004 columns, and the limit is 1,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_cell_is_named_with_line_and_value(read_lines, lines, expected):
    with pytest.raises(InvalidFileError) as caught:
        read_lines(*lines)
    assert expected in str(caught.value)
    assert "\n" not in str(caught.value)
    assert not isinstance(caught.value, TruncatedFileError)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "is empty"),
        (f"{HEADER}\n{ROW}\n2026-02-03,boo".encode(), "line 3: there are fewer cells"),
        (b'{"term": "boots", "impressions": 1, "clicks": 0}\n{"term": "bo', "is not valid JSON"),
        (gzip.compress(f"{HEADER}\n{ROW}\n".encode())[:-12], "cannot be unpacked"),
        (b"PK\x03\x04 and no more", "cannot be unpacked"),
        (b"PAR1 and no more", "not a whole Parquet file"),
    ],
    ids=["empty", "csv", "json", "gzip", "zip", "parquet"],
)
def test_truncated_file_has_its_own_error(tmp_path, read_input, content, expected):
    (tmp_path / "partial").write_bytes(content)
    with pytest.raises(TruncatedFileError, match=expected):
        read_input(tmp_path / "partial")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"\xd0\xcf\x11\xe0 and no more", "cannot be read as a workbook"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is not text"),
        (f"{HEADER}\n{ROW}é\n".encode() + f"{ROW}\n".encode() * 60_000 + b"2026-02-02,caf\xe9,1,0\n", "--encoding"),
    ],
    ids=["workbook", "image", "two encodings"],
)
def test_corrupt_file_is_refused(tmp_path, read_input, content, expected):
    (tmp_path / "corrupt").write_bytes(content)
    with pytest.raises(InvalidFileError, match=expected):
        read_input(tmp_path / "corrupt")


def test_invalid_value_in_frame_is_named_by_row(read_input):
    with pytest.raises(InvalidFileError, match="dataframe, row 2: impressions is '-1'"):
        read_input(pl.DataFrame({"term": ["a", "b"], "impressions": [1, -1], "clicks": [0, 0]}))


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#REF!"])
def test_failed_formula_in_measure_is_refused(read_input, write_workbook, error):
    path = write_workbook({"Terms": ["", ",term,impressions,clicks,cost", ",a,10,1,2.5", f",b,10,1,{error}"]})
    with pytest.raises(InvalidFileError, match=f"book.xlsx, row 4: cost is '{error}'"):
        read_input(path)


def test_unpacking_stops_at_limit(tmp_path, read_input):
    text = HEADER + f"\n{ROW}" * 1000
    (tmp_path / "big.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        archive.writestr("big.csv", text)
    for name in ("big.gz", "big.zip"):
        with pytest.raises(InvalidFileError, match="max_unpacked_gb"):
            read_input(tmp_path / name, max_unpacked_bytes=10_000)


def test_workbook_with_two_reports_needs_sheet_option(read_input, write_workbook):
    path = write_workbook({"January": [HEADER, ROW], "February": [HEADER, "2026-02-03,boots,20,1"]})
    with pytest.raises(InvalidFileError, match="Pick one with --sheet"):
        read_input(path)
    assert read_input(path, sheet="February").select("impressions") == [20]


def test_directory_of_different_reports_is_refused(read_input, write_lines):
    write_lines(HEADER, ROW, name="downloads/a.csv")
    with pytest.raises(InvalidFileError, match="not parts of one file"):
        read_input(write_lines("term,level1", "boots,shoes", name="downloads/b.csv").parent)


def test_missing_file_or_column_is_named(read_input, get_error):
    with pytest.raises(InvalidFileError, match=r"There is no file nothing\*.csv"):
        read_input("nothing*.csv")
    assert "has no column 'Query' for --map term" in get_error(HEADER, ROW, columns={"term": "Query"})
    assert "has no column 'Labels' for --keep" in get_error(HEADER, ROW, keep=["Labels"])


def test_file_name_that_is_not_utf8_is_refused(read_input, write_lines):
    with pytest.raises(InvalidFileError, match="Rename it"):
        read_input(write_lines(HEADER, ROW, name="caf\udce9.csv"))


@pytest.mark.parametrize(
    "options", [{"columns": {"colour": "x"}}, {"encoding": "nope"}, {"layout": "x"}, {"currency": "dollars"}]
)
def test_invalid_option_is_usage_error(options):
    with pytest.raises(UsageError):
        ReadOptions(**options)


def test_invalid_period_is_usage_error():
    with pytest.raises(UsageError, match="--period takes"):
        parse_period(["today", "2026-02-02"])
