"""Search Console's layouts: API rows, comparison exports, and the tables beside the queries in a zip or a workbook."""

import re
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from datetime import date

from ctrwh.readers import dates
from ctrwh.readers.columns import Layout, locate_columns
from ctrwh.readers.dimensions import get_country_codes
from ctrwh.readers.options import ReadOptions
from ctrwh.readers.platforms import detect_platform, get_column_keys, get_platforms, list_candidates, normalize_name
from ctrwh.readers.table import Column, RawTable
from ctrwh.readers.workspace import Workspace

PLATFORM = "search_console"
KEY_SAMPLE_ROWS = 200
MAX_SIDE_TABLE_ROWS = 5_000
FILTER_COLUMNS = ("device", "country", "network")


def group_unzipped_export(tables: Sequence[RawTable], name: str) -> None:
    """Treat a directory like the zip that it was unpacked from, if it has Search Console's table of queries once."""
    if len(tables) > 1 and sum(bool(_find_query_column(table)) for table in tables) == 1:
        for table in tables:
            table.archive = table.archive or name


def reshape_table(workspace: Workspace, table: RawTable, options: ReadOptions, notices: list[str]) -> list[RawTable]:
    """Return a table with one column for each dimension and measure. Any other platform's table is unchanged."""
    if {"keys", "clicks", "impressions"} <= set(table.names) and "query" not in table.names:
        _add_key_columns(workspace, table)
    query = None if options.columns else _find_query_column(table)
    return (query and _split_comparison(table, query, options, notices)) or [table]


def apply_side_tables(
    layouts: Sequence[Layout], side_tables: Sequence[RawTable], options: ReadOptions
) -> tuple[int, int] | None:
    """Give each layout the period and the filters of its export. Return the site's impressions and clicks, if known."""
    site_totals = []
    for layout in layouts:
        filter_period = chart_period = None
        for table in side_tables:
            if table.archive == layout.table.archive:
                if len(table.columns) == 2:
                    filter_period = _apply_filters(layout, table, options) or filter_period
                elif chart := _read_chart(table):
                    chart_period, totals = chart
                    site_totals.append(totals)
        if (period := filter_period or chart_period) and "range" not in layout.columns:
            layout.table.title.append(f"{period[0]} - {period[1]}")
    return site_totals[0] if len(layouts) == len(site_totals) == 1 else None


def _find_query_column(table: RawTable) -> Column | None:
    """Return the column of queries, if this is Search Console's table of them."""
    keys = {normalize_name(name) for name in get_platforms()[PLATFORM].columns["term"]}
    column = next((column for column in table.columns if normalize_name(column.name) in keys), None)
    return column if column and detect_platform(table.names, table.title).name == PLATFORM else None


def _add_key_columns(workspace: Workspace, table: RawTable) -> None:
    """The API lists a row's dimensions in the order of the request, which it omits. Their values tell them apart."""
    keys_sql = f"read_list({table.columns[table.names.index('keys')].sql})"
    rows = workspace.connection.execute(f"select {keys_sql} from {table.relation} limit {KEY_SAMPLE_ROWS}").fetchall()
    names: list[str] = []
    for values in zip(*(row[0] for row in rows if row[0]), strict=False):
        texts = [value or "" for value in values]
        if all(dates.parse_date(text, "dmy") or dates.parse_date(text, "mdy") for text in texts):
            name = "date"
        elif all(text.startswith(("http://", "https://")) for text in texts):
            name = "page"
        elif all(text in ("DESKTOP", "MOBILE", "TABLET") for text in texts):
            name = "device"
        elif all(re.fullmatch("[A-Z_]+", text) for text in texts):
            name = "searchAppearance"
        elif all(re.fullmatch("[a-z]{3}", text) and (text == "zzz" or text in get_country_codes()) for text in texts):
            name = "country"
        else:
            name = "query"
        names.append(name)
    table.columns = [column for column in table.columns if column.name != "keys"]
    table.columns += [Column(name, f"{keys_sql}[{number}]") for number, name in enumerate(names, 1)]


def _split_comparison(table: RawTable, query: Column, options: ReadOptions, notices: list[str]) -> list[RawTable]:
    """Split columns such as `3/9/26 - 3/15/26 Clicks` into a table for each period. Return none if there are none."""
    measures: dict[str, dict[str, Column]] = {}
    column_keys = get_column_keys(PLATFORM)
    for column in table.columns:
        words = column.name.split()
        splits = [(words[:index], words[index:]) for index in range(len(words))]
        for label_words, name_words in [*splits, *((last, first) for first, last in splits)]:
            key = normalize_name(" ".join(name_words))
            if measure := next((name for name in ("impressions", "clicks") if key in column_keys[name]), None):
                measures.setdefault(" ".join(label_words), {})[measure] = Column(measure, column.sql)
                break
    labels = [label for label, columns in measures.items() if len(columns) == 2]
    if len(labels) < 2 or "" in labels:
        return []

    is_dated = has_both = True
    with suppress(dates.AmbiguousDateError):  # The period's column reports it.
        order = options.dates if options.dates != "auto" else dates.detect_date_order(labels)
        periods = sorted(filter(None, (dates.parse_date_range(label, order) for label in labels)))
        is_dated = len(periods) == len(labels)
        has_both = is_dated and periods[0][1] < periods[1][0]
    if not has_both:
        cause = "overlap" if is_dated else "have no dates"
        notices.append(f"The columns that it compares {cause}, so only {labels[0]!r} was read.")
    parts = []
    for label in labels if has_both else labels[:1]:
        part = copy(table)
        part.columns = [query, *measures[label].values()]
        part.partitions = [*table.partitions, *[Column.from_constant("Date range", label)] * is_dated]
        parts.append(part)
    return parts


def _apply_filters(layout: Layout, table: RawTable, options: ReadOptions) -> dates.DateRange | None:
    """Add the filters of the `Filters` table to `layout` as constant columns, and return the period among them."""
    period, column_keys = None, get_column_keys(PLATFORM)
    rows = table.read_rows(MAX_SIDE_TABLE_ROWS, from_start=True)[1:]  # A filter's name may pass for the header.
    for name, value, *_ in (row for row in rows if len(row) > 1):
        key, constant = normalize_name(name), Column.from_constant(name, value)
        if key in column_keys["date"]:
            with suppress(dates.AmbiguousDateError):  # The chart's dates are never ambiguous.
                order = options.dates if options.dates != "auto" else dates.detect_date_order([value])
                period = dates.parse_date_range(value, order)
        elif column := next((column for column in FILTER_COLUMNS if key in column_keys[column]), None):
            layout.columns.setdefault(column, constant)
        else:
            layout.attributes[name] = constant
    return period


def _read_chart(table: RawTable) -> tuple[dates.DateRange, tuple[int, int]] | None:
    """Return the period, the impressions and the clicks of the `Dates` or `Chart` table, or None for another table."""
    columns = locate_columns(table, list_candidates(PLATFORM), {})
    if not all(columns.get(name) in table.columns for name in ("date", "impressions", "clicks")):
        return None
    indexes = [table.columns.index(columns[name]) for name in ("date", "impressions", "clicks")]
    days: list[date] = []
    impressions = clicks = 0
    for row in table.read_rows(MAX_SIDE_TABLE_ROWS):
        if len(row) <= max(indexes):
            return None
        text, *counts = (row[index] for index in indexes)
        try:
            row_days = dates.parse_date_range(text, None) or [dates.parse_date(text, None)]
            impressions, clicks = (
                total + int(count) for total, count in zip((impressions, clicks), counts, strict=True)
            )
        except ValueError, dates.AmbiguousDateError:  # A spreadsheet has respelled it.
            return None
        days += filter(None, row_days)
    return ((min(days), max(days)), (impressions, clicks)) if days else None
