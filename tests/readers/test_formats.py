"""A file saved another way gives the same rows, or a message that names what is ambiguous."""

import csv
import gzip
import io
import zipfile
from datetime import UTC, date, datetime

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ctrwh.readers.containers import Member
from ctrwh.readers.decoding import decode_to_utf8

HEADER = "date,term,impressions,clicks"
COLUMNS = "period_start, term, impressions, clicks, cost"
ROWS = [
    (date(2026, 2, 2), "007", 1234567, 0, 0.0),
    (date(2026, 2, 2), "crème, solaire", 5981, 1200, 1234.5),
    (date(2026, 2, 13), "null", 0, 2, 0.25),
]
FRAME = pl.DataFrame(ROWS, schema=["date", "term", "impressions", "clicks", "cost"], orient="row")
DATE_FORMATS = [
    *("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%b %d, %Y", "%d %B %Y", "%Y%m%d", "%Y-%m-%d 00:00:00"),
    *("%Y年%m月%d日", "%Y. %m. %d."),
]
NUMBER_MARKS = [("", "."), (",", "."), (".", ","), ("\u00a0", ","), ("", ","), ("'", ".")]  # Grouping, decimal.
TERMS = ["007", "null", "nan", "=sum", 'tv 55"', "a;b", "a, b", "防水 靴", "crème", "total wine", "c++", "👟", "a|b"]


@settings(max_examples=40, phases=[Phase.generate])
@given(
    rows=st.lists(
        st.tuples(
            st.dates(date(2026, 1, 1), date(2026, 3, 1)),
            st.sampled_from(TERMS),
            st.integers(0, 10**7),
            st.integers(0, 2000),
            st.integers(0, 10**6).map(lambda cents: cents / 100),
        ),
        max_size=6,
    ),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    date_format=st.sampled_from(DATE_FORMATS),
    marks=st.sampled_from(NUMBER_MARKS),
    change_case=st.sampled_from([str.lower, str.upper, str.title]),
    is_padded=st.booleans(),
)
def test_rows_do_not_depend_on_how_file_is_saved(
    workspace, read_input, rows, separator, encoding, line_end, quoting, date_format, marks, change_case, is_padded
):
    def localize(*numbers):
        return [number.translate({ord(","): marks[0], ord("."): marks[1]}) for number in numbers]

    rows = ROWS + rows
    padding = [[""] * 5, []] * is_padded
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting).writerows(
        [
            *[["Keywords, weekly", "", "", "", ""]] * is_padded,
            *padding,
            map(change_case, FRAME.columns),
            *(
                [day.strftime(date_format), change_case(term), *localize(f"{count:,}", f"{clicks:,}", f"{cost:,.2f}")]
                for day, term, count, clicks, cost in rows
            ),
            *padding,
        ]
    )
    path = workspace.create_path()
    path.write_bytes(text.getvalue().encode(encoding))
    assert read_input(path).select(COLUMNS) == sorted(rows)


def write_zip(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("report.csv", FRAME.write_csv())
        archive.writestr("__MACOSX/._report.csv", b"\0\5")


def write_parts(path):
    path.mkdir()
    FRAME[:1].write_csv(path / "part-0.csv")
    FRAME[1:].select(reversed(FRAME.columns)).write_parquet(path / "part-1.parquet")
    (path / "_SUCCESS").touch()
    (path / "desktop.ini").write_text("[.ShellClassInfo]\n")


def write_partitions(path):
    for (day,), part in FRAME.group_by("date"):
        (path / f"date={day}").mkdir(parents=True)
        part.drop("date").write_parquet(path / f"date={day}" / "0.parquet")


WRITERS = {
    "parquet": FRAME.write_parquet,
    "parquet of floats": FRAME.cast({"impressions": pl.Float64, "date": pl.Datetime}).write_parquet,
    "parquet of text": FRAME.cast(pl.String).write_parquet,
    "json": FRAME.write_json,
    "json lines": FRAME.write_ndjson,
    "xlsx": lambda path: FRAME.write_excel(file := io.BytesIO()) and path.write_bytes(file.getvalue()),
    "gzip": lambda path: path.write_bytes(gzip.compress(FRAME.write_csv().encode())),
    "windows-1252": lambda path: path.write_bytes(FRAME.write_csv().encode("cp1252")),
    "mixed line ends": lambda path: path.write_bytes(FRAME.write_csv().replace("\n", "\r\n", 2).encode()),
    "zip": write_zip,
    "parts": write_parts,
    "partitions": write_partitions,
}


@pytest.mark.parametrize("file_format", WRITERS)
def test_format_is_detected_from_content(tmp_path, read_input, file_format):
    path = tmp_path / "it's [a] file*.csv"
    WRITERS[file_format](path)
    assert read_input(path).select(COLUMNS) == ROWS


@pytest.mark.parametrize("ascii_row_count", [0, 2_000, 120_000])
@pytest.mark.parametrize(
    ("encoding", "terms"),
    [
        ("utf-8", ["€±ve", "½", "ü"]),
        ("cp1252", ["café", "größe"]),
        ("cp1252", ["ação à vista"]),
        ("cp1252", [f"£{amount}.50" for amount in range(1000)]),
        ("cp1252", ["nike® shoes", "men’s jacket", "Brand – Exact"]),
        ("cp1251", ["iphone цена", "чай"]),
        ("cp1250", ["żółte łódki", "buty górskie"]),
        ("cp1254", ["uçurtma fiyatı", "kış ayakkabısı"]),
        ("cp1253", ["παπούτσια", "μπότες βουνού"]),
        ("cp932", ["登山靴", "レインコート"]),
        ("gb18030", ["登山鞋", "雨衣价格"]),
        ("big5hkscs", ["登山鞋", "雨衣價格"]),
        ("cp949", ["등산화", "비옷 가격"]),
    ],
)
def test_code_page_is_detected_from_few_terms(workspace, write_lines, encoding, terms, ascii_row_count):
    lines = ["term,impressions,clicks", *["boots,1,0"] * ascii_row_count, *(f"{term},1,0" for term in terms)]
    path, detected = decode_to_utf8(workspace, Member("terms.csv", write_lines(*lines, encoding=encoding)), None)
    assert (detected, path.read_text(encoding="utf-8").splitlines()[-len(terms) :]) == (encoding, lines[-len(terms) :])


def test_encoding_and_ignored_columns_are_reported(read_input, write_lines):
    path = write_lines("term,Labels,impressions,clicks,CTR,", "żółte łódki,a,1,0,0%,", encoding="cp1250")
    file = read_input(path).file
    assert (file.encoding, file.ignored_columns) == ("cp1250", ["Labels", "CTR"])
    assert read_input(path, encoding="latin-1").select("term") == ["¿ó³te ³ódki"]
    assert read_input(FRAME).file.encoding is None


def test_parquet_timestamp_with_time_zone_is_dated_in_utc(tmp_path, read_input):
    moment = pl.lit(datetime(2026, 2, 2, 23, 30, tzinfo=UTC)).dt.convert_time_zone("Asia/Tokyo")
    FRAME[:1].with_columns(date=moment).write_parquet(tmp_path / "log")
    assert read_input(tmp_path / "log").select("period_start") == [date(2026, 2, 2)]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("[Trail Shoes]", "trail shoes"),
        ('"""trail shoes"""', "trail shoes"),
        (" +trail  +shoes", "trail shoes"),
        ("ＴＲＡＩＬ\u00a0shoes\u200b", "trail shoes"),
        ("CRE\u0300ME", "crème"),
        ("c++ 5+", "c++ 5+"),
        ("a\x1bb", "a b"),
        ("#win!", "#win!"),
    ],
)
def test_term_is_normalized(read_lines, cell, expected):
    assert read_lines("term,impressions,clicks", f"{cell},1,0").select("term") == [expected]


def test_name_keeps_case_and_has_one_unicode_form(read_lines):
    result = read_lines("term,campaign,impressions,clicks", "a,Cafe\u0301 ,1,0", "b,Café,1,0")
    assert result.select("campaign") == ["Café", "Café"]


@pytest.mark.parametrize("terms", [['"kite', "line"], ['"kite', 'tv 55"'], ['"kite', '"line']])
def test_lone_quote_in_tab_separated_cell_is_text(read_lines, terms):
    result = read_lines("Query\tImpressions\tClicks", *(f"{term}\t10\t1" for term in terms))
    assert result.select("term") == sorted(terms)


def test_ambiguous_number_needs_decimal_option(read_lines, get_error):
    lines = "term,impressions,clicks", "boots,5.981,3"
    assert "line 2: impressions is '5.981'" in (message := get_error(*lines))
    assert "--decimal comma" in message
    assert read_lines(*lines, decimal="comma").select("impressions") == [5981]


def test_format_that_contradicts_sample_is_detected_again(read_lines, monkeypatch):
    monkeypatch.setattr("ctrwh.readers.cells.SAMPLE_ROWS", 2)
    result = read_lines(f"{HEADER},cost", *["2026-02-02,boots,1,0,0"] * 2, '13.02.2026,boots,2.000,0,"1,50"')
    assert result.select("period_start, impressions, cost")[-1] == (date(2026, 2, 13), 2000, 1.5)


def test_accounting_dash_is_zero_and_bare_dash_is_missing(read_lines):
    result = read_lines("term,impressions,clicks,cost", "a,9,1, $5.00 ", "b,9,0, $-   ", "c,9,0,-")
    assert result.select("term, cost") == [("a", 5), ("b", 0), ("c", None)]


def test_spreadsheet_error_in_description_is_missing(read_input, write_workbook):
    lines = ["Search term,Keyword,Campaign,Impr.,Clicks,CTR", "boots,#NAME?,#N/A,10,0,#DIV/0!"]
    result = read_input(write_workbook({"Terms": lines}))
    assert result.select("term, keyword, campaign, impressions") == [("boots", None, None, 10)]


def test_sheet_with_only_header_is_skipped(read_input, write_workbook):
    path = write_workbook({"Empty": [HEADER], "Full": [HEADER, "2026-02-02,boots,10,1"]})
    assert read_input(path).select("impressions") == [10]
