"""The commands `load` and `unload`: their inputs, their output, and files that are loaded again."""

import re
import shutil
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from loading_cases import (
    HEADER,
    build_and_query,
    get_refusal,
    load_lines,
    make_daily_lines,
    read_data_files,
    write_file,
)

import ctrwh

# data/ holds desktop.csv, mobile.csv and undated.csv as format 1 stored them, in which mobile replaced desktop.
FORMAT_1_DIRECTORY = Path(__file__).with_name("format_1")
ROOT = Path(__file__).parents[2]


def test_output_is_as_the_manual_shows(cli):
    command, expected = re.search(
        r"\$ ctrwh load (\S+)\n(.*?)```", (ROOT / "docs/loading.md").read_text(), re.DOTALL
    ).groups()
    assert cli("load", ROOT / "tests/readers/exports" / command).out == expected


def test_same_bytes_twice_change_nothing(warehouse):
    load_lines(warehouse, *make_daily_lines(2, 3, 10))
    files_before = read_data_files(warehouse)
    assert load_lines(warehouse, *make_daily_lines(2, 3, 10), name="copy.csv").status == "already loaded"
    assert read_data_files(warehouse) == files_before


def test_lists_globs_and_frames_are_inputs(warehouse):
    paths = [write_file(warehouse, f"day-{day}.csv", *make_daily_lines(day, day, 1)) for day in range(2, 6)]
    frame = pl.DataFrame({"date": "2026-02-06", "term": "boots", "impressions": 1, "clicks": 0})
    results = warehouse.load(paths[:2], str(warehouse.root / "day-[45].csv"), frame)
    assert [result.period_start.day for result in results] == [2, 3, 4, 5, 6]
    assert warehouse.load(frame)[0].status == "already loaded"


def test_each_named_sheet_is_a_load(warehouse):
    path = warehouse.root / "book.xlsx"
    with xlsxwriter.Workbook(path) as workbook:
        for sheet in ("keyword", "term"):
            pl.DataFrame({sheet: "boots", "impressions": 10, "clicks": 1}).write_excel(workbook, sheet)
    statuses = [warehouse.load(path, sheet=sheet)[0].status for sheet in ("keyword", "term", "term")]
    assert statuses == ["loaded", "loaded", "already loaded"]


def test_refused_file_stops_the_batch_unless_keep_going(warehouse):
    load_lines(warehouse, HEADER, "2026-02-02,boots,10,1")
    files_before = read_data_files(warehouse)
    files = [
        write_file(warehouse, "a.csv", HEADER, "2026-02-02,boots,11,1"),
        write_file(warehouse, "b.csv", HEADER, "2026-02-02,hats,10,1"),
        write_file(warehouse, "c.csv", HEADER, "2026-02-02,boots,12,1"),
    ]
    with pytest.raises(ctrwh.CtrwhError):
        warehouse.load(files)
    assert read_data_files(warehouse) == files_before
    assert [result.status for result in warehouse.load(files, keep_going=True)] == ["loaded", "refused", "loaded"]
    assert build_and_query(warehouse, "select term, impressions from performance") == [("boots", 12)]
    assert not list(warehouse.root.glob(".loading-*"))


def test_header_with_no_rows_is_refused(warehouse):
    assert "has a header and no row" in get_refusal(warehouse, HEADER)


@pytest.mark.parametrize(
    "options",
    [
        ["--map", "term"],
        ["--map", "colour=x"],
        ["--encoding", "nope"],
        ["--period", "today", "2026-02-02"],
        ["--currency", "euros"],
    ],
)
def test_invalid_option_exits_with_2(cli, warehouse, options):
    assert cli("load", write_file(warehouse, "a.csv", *make_daily_lines(2, 2, 1)), *options).code == 2


def test_unknown_file_or_load_is_named(cli):
    assert "There is no file nothing.csv" in cli("load", "nothing.csv").err
    assert "No load has the id or the file '7'" in cli("unload", "7").err


def test_format_1_loads_gain_new_columns_when_loaded_again(warehouse):
    shutil.copytree(FORMAT_1_DIRECTORY, warehouse.root, dirs_exist_ok=True)
    tables = "performance", "account_totals"
    query = "select load_id, source, week::varchar, device, impressions, conversion_value from performance order by 1"
    stored = [(2, "google_ads", "2026-02-02", None, 1100, None), (3, "shop", "2026-02-09", None, 70, None)]
    assert build_and_query(warehouse, query, tables) == stored
    assert warehouse.sql("select sum(hidden_cost) from account_totals").item() == 4

    assert {result.status for result in warehouse.load(str(warehouse.root / "*.csv"))} == {"loaded"}
    assert build_and_query(warehouse, query, tables) == [
        (1, "google_ads", "2026-02-02", "desktop", 1000, 90),
        (2, "google_ads", "2026-02-02", "mobile", 1100, 80),
        (3, "shop", "2026-02-09", None, 70, 7),
    ]
    assert warehouse.sql("select sum(hidden_cost) from account_totals").item() == 7
    assert {result.status for result in warehouse.load(str(warehouse.root / "*.csv"))} == {"already loaded"}


def test_file_that_is_read_again_stays_replaced(warehouse):
    paths = [
        write_file(warehouse, f"{count}.csv", HEADER + ",label", f"2026-02-02,boots,{count},0,x")
        for count in (100, 101, 102)
    ]
    warehouse.load(paths)
    for path in paths[1::-1]:
        assert warehouse.load(path, keep=["label"])[0].status == "loaded"
        assert build_and_query(warehouse, "select impressions from performance") == [(102,)]
