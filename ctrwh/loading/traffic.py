"""Loading a performance file: write its rows in one pass, check them against its totals, and store its summaries."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from ctrwh.core.sql import quote_literal
from ctrwh.execution.session import Relation, Session
from ctrwh.loading.hidden_traffic import fetch_row_groups, import_hidden_totals, list_hidden_totals
from ctrwh.loading.ledger import WEEKDAYS
from ctrwh.loading.parts import build_copy_statement, read_files, register_part, write_part
from ctrwh.loading.totals import (
    Reconciliation,
    RowGroup,
    is_clicked_only,
    reconcile_totals,
    sum_by_currency,
    sum_counts,
)
from ctrwh.loading.validation import validate_rows
from ctrwh.readers import (
    DateRange,
    InputFile,
    get_week_start,
)
from ctrwh.storage.load_record import LoadRecord, SourceSummary

SEGMENT_COLUMNS = ("device", "country", "network", "channel")
PARTITION_PREFIX = "partition "


def store_traffic(
    session: Session, file: InputFile, load: LoadRecord, source: str | None, first_weekday: int, accept: bool
) -> Relation:
    """Store the parts of `load` and complete its record. Return the step summaries/slice_totals for its rows."""
    path = session.store.create_part_path("performance")
    _write_rows(file, load, path, source, first_weekday)
    rows = read_files(session, "performance", [path])
    slice_totals = session.run_step("loading/steps/summaries/slice_totals", stored_rows=rows)
    reconciliation = reconcile_totals(fetch_row_groups(session, slice_totals), file.titles)
    validate_rows(session, file, rows, reconciliation, accept)

    listed = reconciliation.listed
    weeks: Counter[date | None] = Counter()
    for group in listed:
        weeks[group.week] += group.row_count
    load.sources = sorted({group.source for group in listed})
    load.period_start, load.period_end = _get_period(file, listed) or (None, None)
    load.is_period_stated = file.stated_period == (load.period_start, load.period_end)
    load.weeks, load.row_count = len(weeks.keys() - {None}), weeks.total()
    hidden_totals = list_hidden_totals(load, reconciliation)
    _record_totals(file, load, reconciliation, hidden_totals)
    load.notices += [f"Accepted, though {disagreement}." for disagreement in reconciliation.disagreements]
    load.notices += reconciliation.notices + _list_notices(load, listed, first_weekday)

    register_part(session.store, path, [load], weeks)
    for name in ("load_periods", "load_campaigns"):
        write_part(
            session, name, session.bind_step(f"loading/steps/summaries/{name}", slice_totals=slice_totals), [load]
        )
    if hidden_totals:
        write_part(session, "hidden_totals", import_hidden_totals(session, hidden_totals), [load])
    groups = [*listed, *reconciliation.hidden]
    if covered_days := [
        {"load_id": load.load_id, "source": name, "week": get_week_start(day, first_weekday), "covered_day": day}
        for name in load.sources
        for day in _list_covered_days(file, load, [group for group in groups if group.source == name])
    ]:
        write_part(session, "load_days", session.import_rows(covered_days), [load])
    return slice_totals


def _write_rows(file: InputFile, load: LoadRecord, path: Path, source: str | None, first_weekday: int) -> None:
    def build_statement(query: str) -> str:
        columns = file.connection.sql(query).columns
        segments = _build_segment_expressions(columns, file.partition_keys)
        load.segment_names = list(segments)
        selected = [f"{load.load_id} as load_id", *(name for name in columns if name != "time_of_day")]
        if "time_of_day" in columns:
            selected.append("cast(floor(epoch(time_of_day)) as int) as second_of_day")
        if segments:
            pairs = ", chr(31), ".join(f"{quote_literal(f'{name}=')}, {value}" for name, value in segments.items())
            selected.append(f"concat({pairs}) as segment")
        return build_copy_statement(path, f"select {', '.join(selected)} from ({query})")

    load.columns = file.execute_over_rows(build_statement, first_weekday, source)


def _build_segment_expressions(columns: Collection[str], partition_keys: Sequence[str]) -> dict[str, str]:
    """Return the SQL for each value that, where it differs, shows that two rows are different traffic."""
    expressions = {name: name for name in SEGMENT_COLUMNS if name in columns}
    if "time_of_day" in columns:
        expressions["hour"] = "hour(time_of_day)"
    return expressions | {PARTITION_PREFIX + key: f"attributes[{quote_literal(key)}]" for key in partition_keys}


def _get_period(file: InputFile, listed: Sequence[RowGroup]) -> DateRange | None:
    """Return the period that the file states, if its rows lie within it, else the span of its rows."""
    days = [day for group in listed for day in (group.period_start, group.period_end) if day]
    if not days:
        return None
    stated = file.stated_period
    return stated if stated and stated[0] <= min(days) and max(days) <= stated[1] else (min(days), max(days))


def _record_totals(
    file: InputFile, load: LoadRecord, reconciliation: Reconciliation, hidden_totals: Sequence[dict[str, Any]]
) -> None:
    listed = reconciliation.listed
    # What a keyword report leaves of its account is other kinds of campaign, not withheld terms.
    hidden = [row for row in hidden_totals if row["origin"] != "remainder" or load.report_kind == "search_terms"]
    load.impressions, load.clicks = sum_counts(listed)
    load.cost = sum_by_currency((group.currency, group.cost) for group in listed)
    load.conversions = sum_by_currency((None, group.conversions) for group in listed).get("")
    load.conversion_value = sum_by_currency((group.currency, group.conversion_value) for group in listed)
    load.hidden_impressions, load.hidden_clicks = (
        sum(row[name] for row in hidden) for name in ("impressions", "clicks")
    )
    load.hidden_cost = sum_by_currency((row["currency"], row["cost"]) for row in hidden)
    load.agreement = " and ".join(reconciliation.agreements) or None
    for source in load.sources:
        groups = [group for group in listed if group.source == source]
        hidden_clicks = sum(row["clicks"] for row in hidden if row["source"] == source)
        clicked_only = is_clicked_only(groups, file.omits_unclicked_rows(source))
        load.by_source.append(SourceSummary(source, sum_counts(groups)[0], hidden_clicks, clicked_only))
    load.clicked_only = any(summary.clicked_only for summary in load.by_source)


def _list_notices(load: LoadRecord, listed: Sequence[RowGroup], first_weekday: int) -> list[str]:
    notices = []
    if weekless_count := sum(group.row_count for group in listed if group.week is None):
        subject = "Its rows" if weekless_count == load.row_count else f"{weekless_count:,} of its rows"
        notices.append(
            f"{subject} fit no single week, so they inform the forecast but cannot be scored or reported by week. "
            "For that, export by day (in Google Ads: Segment, Time, Day)"
            + ("." if load.period_start else ", or date the file with --period START END.")
        )
    if any(
        group.period_start < group.week or (group.period_end - group.week).days >= 7
        for group in listed
        if group.week and group.period_start and group.period_end
    ):
        notices.append(
            f"Its weeks do not start on {WEEKDAYS[first_weekday].title()}, as the warehouse's do, so each went to "
            "the week that holds most of its days."
        )
    if load.clicked_only:
        notices.append("It seems to leave out rows with no click, so its CTRs are too high. Results will say so.")
    return notices


def _list_covered_days(file: InputFile, load: LoadRecord, groups: Sequence[RowGroup]) -> list[date]:
    """List the days that rows with a week cover. In a daily file, a day with no rows had no traffic, and is covered."""
    days: set[date] = set()
    for group in groups:
        if group.week and group.period_start and group.period_end:
            day_count = (group.period_end - group.period_start).days + 1
            first_day = min(max(group.period_start, group.week), group.week + timedelta(7 - day_count))
            days.update(first_day + timedelta(offset) for offset in range(day_count))
    if days and all(group.period_start == group.period_end for group in groups):
        first_day, last_day = (
            file.stated_period if file.stated_period and load.is_period_stated else (min(days), max(days))
        )
        days = {first_day + timedelta(offset) for offset in range((last_day - first_day).days + 1)}
    return sorted(day for day in days if day <= (file.last_complete_day or date.max))
