"""The period of each row, from its date column or from the title."""

from datetime import date, time, timedelta

import pytest

HEADER = "date,term,impressions,clicks"
MONDAYS = [date(2026, 2, 2), date(2026, 2, 9), date(2026, 2, 16)]


def create_lines(days, column="Date"):
    return [f"{column},term,impressions,clicks", *(f'"{day}",boots,9,1' for day in days)]


def get_day_counts(result):
    return [(end - start).days + 1 for start, end in result.select("period_start, period_end")]


@pytest.mark.parametrize(
    ("column", "value", "start", "day_count"),
    [
        ("week", "2026-W06", date(2026, 2, 2), 7),
        ("Week ending", "2026-02-08", date(2026, 2, 2), 7),
        ("Week ending", "8 Feb 2026", date(2026, 2, 2), 7),
        ("month", "February 2026", date(2026, 2, 1), 28),
        ("month", "02/2026", date(2026, 2, 1), 28),
        ("月", "2026年2月", date(2026, 2, 1), 28),
        ("Miesiąc", "luty 2026", date(2026, 2, 1), 28),
        ("date", "2026-02", date(2026, 2, 1), 28),
        ("TimePeriod", "2026-02-02|7", date(2026, 2, 2), 1),
        ("date", "46055", date(2026, 2, 2), 1),
        ("date", "Mon, Feb 2, 2026", date(2026, 2, 2), 1),
        ("Date range", "Feb 2, 2026 - Feb 8, 2026", date(2026, 2, 2), 7),
    ],
)
def test_time_column_gives_period(read_lines, column, value, start, day_count):
    result = read_lines(*create_lines([value], column))
    assert result.select("period_start, period_end") == [(start, start + timedelta(day_count - 1))]


def test_period_option_dates_undated_file(read_lines):
    result = read_lines("term,impressions,clicks", "boots,1,0", period=(date(2026, 2, 2), date(2026, 2, 8)))
    assert result.select("week") == [date(2026, 2, 2)]


def test_ambiguous_date_needs_dates_option(read_lines, get_error):
    lines = HEADER, "01/02/2026,boots,1,0"
    assert "line 2: the date '01/02/2026'" in (message := get_error(*lines))
    assert "--dates dmy" in message
    assert read_lines(*lines, dates="dmy").select("period_start") == [date(2026, 2, 1)]


def test_title_settles_order_of_respelled_dates(read_lines):
    title = '"Report Time: 2/1/2026,2/14/2026"', '"Report Aggregation: Daily"'
    result = read_lines(*title, "TimePeriod,Keyword,Impressions,Clicks", "03/02/2026,boots,1,0")
    assert result.select("period_start") == [date(2026, 2, 3)]


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        (MONDAYS, [7, 7, 7]),
        ([f"{day:%d %b %Y}" for day in MONDAYS], [7, 7, 7]),
        (["2026-01-01", "2026-02-01", "2026-03-01"], [31, 28, 31]),
        (["2026-01-31", "2026-02-28", "2026-03-31"], [31, 28, 31]),
        (MONDAYS[:2], [1, 1]),
        ([*MONDAYS, "2026-02-17"], [1, 1, 1, 1]),
        (["2026-02-02", "2026-02-16", "2026-03-09"], [1, 1, 1]),
        ([f"{day} 10:30:00" for day in MONDAYS], [1, 1, 1]),
    ],
)
@pytest.mark.parametrize("sample_rows", [1, 100])
def test_grain_under_date_is_inferred(read_lines, monkeypatch, days, expected, sample_rows):
    monkeypatch.setattr("ctrwh.readers.cells.SAMPLE_ROWS", sample_rows)
    result = read_lines(*create_lines(days))
    assert get_day_counts(result) == expected
    assert any("--map date=Date" in notice for notice in result.file.notices) == (expected[0] > 1)


def test_day_header_and_explicit_map_mean_days(read_lines):
    assert get_day_counts(read_lines(*create_lines(MONDAYS, "Day"))) == [1, 1, 1]
    assert get_day_counts(read_lines(*create_lines(MONDAYS), columns={"date": "Date"})) == [1, 1, 1]


def test_inferred_grain_applies_to_next_file_until_daily_one_comes(read_lines):
    saved = read_lines(*create_lines(MONDAYS)).file.update_mappings([])
    next_week = read_lines(*create_lines(["2026-02-23"]), saved_mappings=saved)
    assert get_day_counts(next_week) == [7]
    assert next_week.file.update_mappings(saved) == saved
    tuesday = read_lines(*create_lines(["2026-02-24"]), saved_mappings=saved)
    assert get_day_counts(tuesday) == [1]
    assert tuesday.file.update_mappings(saved) == []


@pytest.mark.parametrize(
    ("last_day", "is_incomplete", "expected"),
    [
        ("2/13/2026", "true", date(2026, 2, 13)),
        ("2/15/2026", "true", date(2026, 2, 14)),
        ("2/16/2026", "false", None),
    ],
)
def test_microsoft_title_gives_last_complete_day(read_lines, last_day, is_incomplete, expected):
    result = read_lines(
        '"Report Time: 2/2/2026,2/15/2026"',
        f'"Last Completed Available Day: {last_day} 10:15:00 AM (GMT)"',
        f'"Potential Incomplete Data: {is_incomplete}"',
        "TimePeriod,Keyword,Impressions,Clicks",
        "2026-02-02,boots,1,0",
    )
    assert (result.file.stated_period[1], result.file.last_complete_day) == (date(2026, 2, 15), expected)


@pytest.mark.parametrize(
    "lines",
    [
        (HEADER, "2026-02-02T15:00:00Z,boots,1,0"),
        (HEADER, "2/13/2026 3:00 PM,boots,1,0"),
        ("TimePeriod,Keyword,Impressions,Clicks", "2026-02-02|15,boots,1,0"),
        (f"Hour of day,{HEADER}", "15,2026-02-02,boots,1,0"),
    ],
)
def test_time_of_day_is_kept(read_lines, lines):
    assert read_lines(*lines).select("time_of_day") == [time(15)]


def test_midnight_is_not_time_of_day(read_lines):
    assert "time_of_day" not in read_lines(HEADER, "2026-02-02 00:00:00,boots,1,0").columns
