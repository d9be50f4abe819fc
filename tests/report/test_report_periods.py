"""The choice of a report's period and of the period to compare with."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctrwh.core.errors import CtrwhError
from ctrwh.report.options import ReportOptions
from ctrwh.report.periods import Calendar, Period, SourcePeriod


def parse_period(text):
    start, end = map(date.fromisoformat, text.split())
    return Period(start, end)


def split_period(text, day_count, source="ads"):
    """Return rows of `day_count` days each, which is 1 or 7, over the period `text`."""
    starts = parse_period(text).list_days()[::day_count]
    periods = [Period(day, day + timedelta(day_count - 1), day - timedelta(day.weekday())) for day in starts]
    return [SourcePeriod(source, period) for period in periods]


def list_weekless_rows(*texts):
    return [SourcePeriod("ads", parse_period(text)) for text in texts]


def create_calendar(rows):
    days_by_week = {}
    for period in (row.period for row in rows if row.period and row.period.week):
        days_by_week.setdefault(period.week, set()).update(period.list_days())
    weeks = [Period(min(days), max(days), week) for week, days in sorted(days_by_week.items()) if len(days) == 7]
    return Calendar(weeks, rows, {})


DAILY = split_period("2025-01-01 2026-03-18", 1)
WEEKLY = split_period("2026-01-05 2026-03-29", 7)
MONTHLY = list_weekless_rows("2025-12-01 2025-12-31", "2026-11-01 2026-11-30", "2026-12-01 2026-12-31")
DOWNLOADS = list_weekless_rows("2026-01-01 2026-01-30", "2026-02-03 2026-03-04")
WITH_GAP = [row for row in DAILY if row.period.start != date(2026, 3, 4)]


@pytest.mark.parametrize(
    ("rows", "options", "period", "previous"),
    [
        (DAILY, {}, "2026-03-09 2026-03-15", "2026-03-02 2026-03-08"),
        (DAILY, {"compare": "year"}, "2026-03-09 2026-03-15", "2025-03-10 2025-03-16"),
        (DAILY, {"month": "2026-02"}, "2026-02-01 2026-02-28", "2026-01-01 2026-01-31"),
        (DAILY, {"month": "2026-02", "compare": "year"}, "2026-02-01 2026-02-28", "2025-02-01 2025-02-28"),
        (DAILY, {"month": "2026-03"}, "2026-03-01 2026-03-18", "2026-02-01 2026-02-18"),
        (DAILY, {"month": "2025-01"}, "2025-01-01 2025-01-31", None),
        (DAILY, {"start": "2025-10-01", "end": "2025-12-31"}, "2025-10-01 2025-12-31", "2025-07-01 2025-09-30"),
        (DAILY, {"start": "2026-03-09"}, "2026-03-09 2026-03-18", "2026-02-27 2026-03-08"),
        (DAILY, {"start": "2025-01-09", "end": "2025-01-18"}, "2025-01-09 2025-01-18", None),
        (WITH_GAP, {}, "2026-03-09 2026-03-15", "2026-02-23 2026-03-01"),
        (WEEKLY, {"month": "2026-02"}, "2026-02-02 2026-02-22", "2026-01-12 2026-02-01"),
        (MONTHLY, {}, "2026-12-01 2026-12-31", "2026-11-01 2026-11-30"),
        (MONTHLY, {"compare": "year"}, "2026-12-01 2026-12-31", "2025-12-01 2025-12-31"),
        (MONTHLY, {"month": "2026-11"}, "2026-11-01 2026-11-30", None),
        (DOWNLOADS, {}, "2026-02-03 2026-03-04", "2026-01-01 2026-01-30"),
        (WEEKLY + MONTHLY[1:], {}, "2026-12-01 2026-12-31", "2026-11-01 2026-11-30"),
        (DAILY[:3], {}, "2025-01-01 2025-01-03", None),
    ],
)
def test_period_and_comparison_are_chosen(rows, options, period, previous):
    selection = create_calendar(rows).select_periods(ReportOptions(**options))
    assert f"{selection.period.start} {selection.period.end}" == period
    assert (selection.previous and f"{selection.previous.start} {selection.previous.end}") == previous


@given(st.sampled_from([DAILY, WEEKLY]), st.dates(date(2026, 1, 1), date(2026, 3, 1)), st.integers(13, 60))
def test_range_holds_whole_rows_and_comparison_is_of_like_length(rows, start, day_count):
    requested = Period(start, start + timedelta(day_count))
    calendar = create_calendar(rows)
    selection = calendar.select_periods(ReportOptions(start=requested.start, end=requested.end))
    expected_days = {day for row in rows if requested.contains(row.period) for day in row.period.list_days()}
    assert set(selection.period.list_days()) == expected_days
    if previous := selection.previous:
        assert previous.end < selection.period.start
        assert sum(row.period.day_count for row in calendar.list_rows_in(previous)) == previous.day_count
        assert previous.day_count == selection.period.day_count or previous.is_whole_months


def test_source_that_began_in_period_prevents_comparison():
    selection = create_calendar(WEEKLY + split_period("2026-03-23 2026-03-29", 7, "new")).select_periods(
        ReportOptions()
    )
    assert (selection.sources, selection.previous) == (["ads", "new"], None)


def test_source_without_rows_in_period_is_left_out_of_both():
    selection = create_calendar(WEEKLY + split_period("2026-01-05 2026-03-22", 7, "late")).select_periods(
        ReportOptions()
    )
    assert (selection.sources, selection.previous.week) == (["ads"], date(2026, 3, 16))


def test_hidden_total_of_whole_download_counts_only_in_period_that_contains_it():
    hidden = SourcePeriod("ads", parse_period("2026-01-05 2026-03-29"), has_terms=False, has_hidden=True)
    calendar = create_calendar([*WEEKLY, hidden])
    assert not calendar.select_periods(ReportOptions()).includes_hidden
    assert calendar.select_periods(ReportOptions(start="2026-01-01")).includes_hidden


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (MONTHLY, {"start": "2026-12-10"}, "1–31 December 2026 cannot be split"),
        (WEEKLY, {"month": "2020-01"}, "cover 5 January – 29 March 2026"),
        ([SourcePeriod("ads", None)], {"month": "2020-01"}, "no dates"),
        ([], {}, "no impressions or clicks"),
    ],
)
def test_period_without_rows_is_refused(rows, options, message):
    with pytest.raises(CtrwhError, match=message):
        create_calendar(rows).select_periods(ReportOptions(**options))
