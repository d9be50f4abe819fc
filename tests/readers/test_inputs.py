"""Frames, globs and partitions as input, and reading them without a load."""

import io
from datetime import date, datetime
from zoneinfo import ZoneInfo

import duckdb
import polars as pl
import pytest

from ctrwh.core.errors import UsageError
from ctrwh.core.settings import Settings
from ctrwh.readers import InvalidFileError, compute_digest, read_table, read_terms, resolve_inputs

LINES = "term,impressions,clicks", "boots,10,1"
FRAME = pl.DataFrame({"Day": [date(2026, 2, 2)], "Search term": ["Boots"], "Impr.": [10], "Clicks": [1]})
FRAME_FACTORIES = {
    "polars": lambda: FRAME,
    "lazy": FRAME.lazy,
    "pandas": lambda: FRAME.to_pandas().set_index("Search term"),
    "arrow": FRAME.to_arrow,
    "duckdb": lambda: duckdb.connect().sql(
        "select date '2026-02-02' as day, 'Boots' as search_term, sum(10) as impr, 1.0 as clicks"
    ),
    "time zone": lambda: FRAME.with_columns(Day=datetime(2026, 2, 2, tzinfo=ZoneInfo("Asia/Tokyo"))),
}


@pytest.mark.parametrize("library", FRAME_FACTORIES)
def test_frame_is_read_like_file(read_input, library):
    result = read_input(FRAME_FACTORIES[library]())
    assert result.select("source, period_start, term, impressions, clicks") == [
        ("google_ads", date(2026, 2, 2), "boots", 10, 1)
    ]


def test_equal_frames_have_equal_digests():
    with resolve_inputs([FRAME, FRAME.clone(), FRAME.with_columns(Clicks=2)]) as inputs:
        first, second, third = map(compute_digest, inputs)
    assert first == second != third
    assert not inputs[0].path.exists()


def test_unsupported_input_is_refused():
    with pytest.raises(UsageError, match="not dict"), resolve_inputs([{"term": ["a"]}]):
        pass
    mixed = FRAME.to_pandas().iloc[[0, 0]].assign(Clicks=[1, "x"])
    with pytest.raises(InvalidFileError, match="cannot be copied through Arrow"), resolve_inputs([mixed]):
        pass


def test_globs_and_lists_expand_without_system_files(tmp_path, write_lines):
    paths = [write_lines(*LINES, name=name) for name in ("a.csv", "b[1].csv", "desktop.ini")]
    for items in [tmp_path / "*"], [paths], map(str, paths):
        with resolve_inputs(items) as inputs:
            assert [source.path for source in inputs] == paths[:2]


def test_partitions_of_one_root_are_one_input(tmp_path, read_input, write_lines):
    for device in "desktop", "mobile":
        path = write_lines(*LINES, name=f"log/week=2026-02-02/device={device}/region=north%20east/0.csv")
    result = read_input(tmp_path / "log/*/*/*/*.csv")
    assert (result.file.name, result.file.partition_keys) == ("log", ["region"])
    assert result.select("week, device, attributes") == [
        (date(2026, 2, 2), device, {"region": "north east"}) for device in ("desktop", "mobile")
    ]
    for part in path, path.parent, path.parent.parent:
        assert read_input(part).select("week, device") == [(date(2026, 2, 2), "mobile")]
    with resolve_inputs([tmp_path / "log/*/*"], group_partitions=False) as inputs:
        assert len(set(map(compute_digest, inputs))) == 2
    with resolve_inputs([tmp_path / "log/*/*"]) as (source,):
        assert compute_digest(source) == compute_digest(tmp_path / "log")


@pytest.mark.parametrize("directory", ["year=2026/month=2/day=3", "dt=20260203"])
def test_date_partitions_give_date(read_input, write_lines, directory):
    result = read_input(write_lines(*LINES, name=f"{directory}/0.csv"))
    assert (result.select("period_start"), result.file.partition_keys) == ([date(2026, 2, 3)], [])


def test_dated_downloads_are_not_summed(tmp_path, read_input, write_lines):
    for day in 3, 4:
        rows = (f"2026-02-0{earlier},boots,10,1" for earlier in (day - 2, day - 1))
        path = write_lines("date,term,impressions,clicks", *rows, name=f"dumps/exported=2026-02-0{day}/a.csv")
    with resolve_inputs([tmp_path / "dumps/*/*.csv"]) as inputs:
        assert len(inputs) == 2
    assert read_input(path).file.partition_keys == []
    with pytest.raises(InvalidFileError, match="rows for '2026-02-02' in several directories"):
        read_input(tmp_path / "dumps")
    path.write_text("date,term,impressions,clicks\n2026-02-03,boots,10,1\n")
    assert read_input(tmp_path / "dumps").select("impressions") == [10, 10, 10]


def test_digest_of_file_is_stable(write_lines):
    assert compute_digest(write_lines(*LINES)) == "45c2b11a4708472707988924f631e8372aac635625dd88f34ff697100ddc87e4"


def test_read_table_types_named_columns_in_order(write_lines):
    path = write_lines("Ad;Bid;Rate", "b;1,50;2,5 %", ";;", "a;2;0,1")
    frame = read_table(Settings(), path, {"ad": "text", "bid": "number"}, {"rate": "rate", "other": "text"})
    assert frame.rows() == [("b", 1.5, 0.025), ("a", 2.0, 0.1)]
    assert read_table(Settings(), frame.to_pandas(), {"bid": "number"}).rows() == [(1.5,), (2.0,)]
    with pytest.raises(InvalidFileError, match="line 2: Bid is '1,50', and must be a rate"):
        read_table(Settings(), path, {"bid": "rate"})


def test_read_terms_from_lines_export_or_frame(write_lines, monkeypatch):
    terms = ["Żółte łódki", "buty, górskie"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\r\n".join(terms).encode("utf-16"))))
    sources = [
        write_lines("term", terms[0], "", terms[1], name="terms.txt", encoding="cp1250"),
        "-",
        write_lines("Clicks;Keyword", *(f"1;{term}" for term in terms)),
        pl.DataFrame({"phrase": terms}),
        pl.Series(terms).to_pandas(),
    ]
    assert [read_terms(Settings(), source)["term"].to_list() for source in sources] == [terms] * len(sources)


def test_read_terms_from_export_has_context_and_no_totals(write_lines):
    rows = "total: recall,Exact match,Films,9", "kite, --,Toys,1", ",Broad match,Toys,1", "Total: Account, --, --,99"
    frame = read_terms(Settings(), write_lines("Search terms report", "Search term,Match type,Campaign,Impr.", *rows))
    assert frame.to_dicts() == [
        {"term": "total: recall", "campaign": "Films", "match_type": "exact"},
        {"term": "kite", "campaign": "Toys", "match_type": None},
    ]


@pytest.mark.parametrize(
    ("name", "line", "expected"),
    [("a.txt", "", "holds no terms"), ("a.txt", "x" * 10_001, "line 1"), ("a.csv", "boots", "ends in .txt")],
    ids=["empty", "long", "no header"],
)
def test_read_terms_refuses_invalid_list(write_lines, name, line, expected):
    with pytest.raises(InvalidFileError, match=expected):
        read_terms(Settings(), write_lines(line, name=name))
