"""The traffic that a file reports without a term, as rows of stored.hidden_totals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ctrwh.execution.session import Relation, Session
from ctrwh.loading.totals import MEASURES, Reconciliation, RowGroup, reconcile_totals
from ctrwh.readers import HIDDEN
from ctrwh.storage.load_record import LoadRecord

SLICE_COLUMNS = ("week", "period_start", "period_end", "advertiser", "campaign", "segment", "channel", "currency")


def collect_hidden_traffic(session: Session) -> dict[str, Relation]:
    """The driver of staging.hidden_traffic. It derives the totals of loads of schema version 1 from their rows."""
    loads = {
        load.load_id: load
        for load in session.store.loads
        if load.schema_version == 1
        and not load.unloaded
        and (load.agreement or load.hidden_impressions or load.hidden_clicks)
    }
    records = []
    if loads:
        rows = session.bind_step("loading/steps/summaries/rows_of_loads", load_ids=list(loads))
        groups = fetch_row_groups(session, session.bind_step("loading/steps/summaries/slice_totals", stored_rows=rows))
        for load_id, load_groups in groupby(groups, key=lambda group: group.load_id):
            records += list_hidden_totals(loads[load_id], reconcile_totals(list(load_groups)))
    derived_totals = import_hidden_totals(session, records)
    return {"traffic": session.bind_step("staging/steps/weighted_hidden_totals", derived_totals=derived_totals)}


def fetch_row_groups(session: Session, slice_totals: Relation) -> list[RowGroup]:
    groups = session.bind_step("loading/steps/summaries/row_groups", slice_totals=slice_totals)
    return [RowGroup(**record) for record in session.fetch_records(groups)]


def import_hidden_totals(session: Session, records: list[dict[str, Any]]) -> Relation:
    """Return `records` with the column types of stored.hidden_totals."""
    empty_query = session.models["stored.hidden_totals"].empty_query
    return Relation(f"(({empty_query}){f' union all {session.import_rows(records).query}' if records else ''})")


def list_hidden_totals(load: LoadRecord, reconciliation: Reconciliation) -> list[dict[str, Any]]:
    """Return the hidden rows, and what the account's total has beyond them and the listed rows."""
    listed = reconciliation.listed
    weeks, advertisers, currencies = (
        {getattr(group, name) for group in listed} for name in ("week", "advertiser", "currency")
    )
    entries = [("rows" if group.aside == HIDDEN else "hidden_total", group) for group in reconciliation.hidden]
    if len(currencies) == 1 and len(load.sources) == 1:
        entries += [("remainder", group) for group in _compute_remainders(reconciliation)]
    records = []
    for origin, group in entries:
        if is_whole_file := group.period_start is None and load.period_start is not None:
            week = _get_only_value(weeks)
            group = replace(group, week=week, period_start=load.period_start, period_end=load.period_end)
        if origin != "rows" or is_whole_file:
            group = replace(group, advertiser=group.advertiser or _get_only_value(advertisers))
        group = replace(group, currency=group.currency or _get_only_value(currencies))
        source = group.source if group.source in load.sources else load.sources[0]
        records.append(
            {"load_id": load.load_id, "source": source, "origin": origin, "is_whole_file": is_whole_file}
            | {name: getattr(group, name) for name in (*SLICE_COLUMNS, *MEASURES)}
        )
    return records


def _compute_remainders(reconciliation: Reconciliation) -> Iterator[RowGroup]:
    """Yield the account's total less all other rows: by period if they are all dated, else for the whole file."""
    is_dated = all(group.period_start for group in (*reconciliation.account_totals, *reconciliation.hidden))
    totals, parts = defaultdict(list), defaultdict(list)
    for group in reconciliation.account_totals:
        totals[group.period_start if is_dated else None].append(group)
    for group in (*reconciliation.listed, *reconciliation.hidden):
        parts[group.period_start if is_dated else None].append(group)
    for period_start, groups in totals.items():
        differences = {name: _subtract_measure(name, groups, parts[period_start]) for name in MEASURES}
        # A difference in cost alone is rounding, which matters only where the total has hidden traffic anyway.
        if differences["impressions"] or differences["clicks"] or reconciliation.hidden:
            yield replace(groups[0], period_start=period_start, **differences)


def _subtract_measure(name: str, totals: Sequence[RowGroup], parts: Sequence[RowGroup]) -> Any:
    values = [value for group in totals if (value := getattr(group, name)) is not None]
    return max(round(sum(values) - sum(getattr(group, name) or 0 for group in parts), 6), 0) if values else None


def _get_only_value[T](values: set[T]) -> T | None:
    return next(iter(values)) if len(values) == 1 else None
