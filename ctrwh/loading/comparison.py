"""Comparing a new load's rows with those that it would take out of use, and refusing it unless they are the same."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NoReturn

from ctrwh.loading.evidence import ComparisonContext, RowComparison, find_restatement_conflict, find_rolling_conflict
from ctrwh.loading.parts import read_parts
from ctrwh.loading.renames import Rename, ends_later
from ctrwh.loading.slices import STEPS, OverlapTotal, SliceMatch, list_dimensions
from ctrwh.readers import InvalidFileError, format_value
from ctrwh.storage.load_record import LoadRecord

ROW_COLUMNS = ("ad_group", "ad", "keyword", "position", "match_type", "time_of_day")
OPEN_DAY_COUNT = 3  # The last days of a download, whose figures may still grow.
RESTATED_DAY_COUNT = 7  # The same, as seen from a download that ends later.
MAX_STATED_PERIOD_GROWTH = 4  # A title names only days that have begun, so most of such a period has settled.


def require_same_traffic(load: LoadRecord, match: SliceMatch, loads: Mapping[int, LoadRecord]) -> None:
    """Raise `InvalidFileError` unless every overlap of `load` with `loads`, which are by load_id, is one account's."""
    for total in () if is_rolling_week(load) else match.get_totals("straddles"):
        days = f"from {total.first_day} to {total.last_day}"
        _refuse_overlap(load, loads[total.load_id], f"has only part of its periods {days}, so cannot replace them")
    if covered := [total for total in match.get_totals("covered") if total.row_count]:
        for load_id, (settled, open_) in sorted(_compare_rows(load, match, covered, loads).items()):
            context = _create_context(loads[load_id], load, match.session.settings.load.most_lost)
            _refuse_overlap(load, loads[load_id], find_restatement_conflict(settled, open_, context))
    for total in match.get_totals("contains"):
        rows = sum(_compare_rows(load, match, [total], loads)[total.load_id], RowComparison())
        impressions = match.session.fetch_value(f"select sum(impressions) from {match.select_contained_slices(total)}")
        if rows.new_impressions < (impressions or 0) / 2:
            _refuse_overlap(load, loads[total.load_id], f"has rows that it lacks from {total.first_day}")
    if rolling := [
        total for total in match.get_totals("rolling", "straddles") if total.first_day and load.period_start
    ]:
        # The download whose days it shares most is the best evidence.
        total = max(rolling[::-1], key=lambda total: _count_days(total, load)[2] / _count_days(total, load)[0])
        rows = sum(_compare_rows(load, match, [total], loads)[total.load_id], RowComparison())
        _refuse_overlap(load, loads[total.load_id], find_rolling_conflict(rows, _count_days(total, load)))


def refuse_rename(load: LoadRecord, rename: Rename) -> NoReturn:
    raise InvalidFileError(
        f"{load.file} repeats the figures of load {rename.load.load_id} ({rename.load.file}) under the "
        f"{rename.dimension} {format_value(rename.new_value)}, not {format_value(rename.old_value)}, so they would "
        "count twice. If it is the same traffic, leave it out or load it with --replace. If not, load it with --add."
    )


def is_rolling_week(load: LoadRecord) -> bool:
    """Return whether `load` is a download such as "last 7 days": one week that its title dates."""
    return load.is_period_stated and load.weeks == 1


def _refuse_overlap(load: LoadRecord, earlier: LoadRecord, conflict: str | None) -> None:
    """Raise `InvalidFileError` if there is a `conflict`, or if the two loads have no currency in common."""
    old_currencies, new_currencies = (sorted(filter(None, record.cost)) for record in (earlier, load))
    if old_currencies and new_currencies and set(old_currencies).isdisjoint(new_currencies):
        conflict = f"its costs are in {', '.join(new_currencies)}, not {', '.join(old_currencies)}"
    if conflict:
        raise InvalidFileError(
            f"{load.file} shares days and campaigns with load {earlier.load_id} ({earlier.file}), but {conflict}. "
            "If it is a correction, load it with --replace. If it is other traffic, such as another part of the same "
            "log, load it with --add, or give another account its own --source."
            + ("" if load.period_start else " If it is for other days, give them with --period START END.")
        )


def _compare_rows(
    load: LoadRecord, match: SliceMatch, totals: Sequence[OverlapTotal], loads: Mapping[int, LoadRecord]
) -> dict[int, list[RowComparison]]:
    """Compare the rows of `totals`, which have one overlap. Return each load's settled rows, then its open ones."""
    session, overlap, earlier_loads = match.session, totals[0].overlap, [loads[total.load_id] for total in totals]
    by_period = overlap == "covered" and all(total.is_aligned for total in totals)
    days = [day for total in totals for day in (total.first_day, total.last_day) if day and overlap != "rolling"]
    open_days = [
        {"load_id": earlier.load_id, "first_open_day": _get_first_open_day(earlier, load) if by_period else date.min}
        for earlier in earlier_loads
    ]
    comparison = session.bind_step(
        f"{STEPS}/row_comparison",
        old_slices=match.select_old_slices(totals, [overlap]),
        new_slices=match.new_slices,
        stored_rows=read_parts(session, "performance", [*earlier_loads, load]),
        open_days=session.import_rows(open_days),
        row_columns=[name for name in ROW_COLUMNS if all(name in other.columns for other in (*earlier_loads, load))],
        by_period=by_period,
        first_day=min(days, default=None),
        last_day=max(days, default=None),
    )
    comparisons: dict[int, list[RowComparison]] = defaultdict(lambda: [RowComparison()] * 2)
    for record in session.fetch_records(comparison):
        load_id, is_open = record.pop("load_id"), record.pop("is_open")
        comparisons[load_id][is_open] = RowComparison(**record)
    return comparisons


def _create_context(earlier: LoadRecord, load: LoadRecord, max_lost_share: float) -> ComparisonContext:
    is_stated_period = earlier.is_period_stated and earlier.period_start != earlier.period_end
    is_log = earlier.row_count == earlier.impressions and load.row_count == load.impressions
    return ComparisonContext(
        max_lost_share=max_lost_share,
        is_later_download=ends_later(load, earlier),
        may_be_filtered=earlier.schema_version > 1 and not set(list_dimensions(load)) <= set(list_dimensions(earlier)),
        is_untimed_log=is_log and "time_of_day" not in earlier.columns,
        max_growth=MAX_STATED_PERIOD_GROWTH if is_stated_period else math.inf,
    )


def _get_first_open_day(earlier: LoadRecord, load: LoadRecord) -> date:
    day_count = RESTATED_DAY_COUNT if ends_later(load, earlier) else OPEN_DAY_COUNT
    return earlier.period_end - timedelta(day_count - 1) if earlier.period_end else date.min


def _count_days(total: OverlapTotal, load: LoadRecord) -> list[int]:
    """Return the number of days of `total`, of `load`, and of both."""
    assert total.first_day and total.last_day and load.period_start and load.period_end
    starts, ends = [total.first_day, load.period_start], [total.last_day, load.period_end]
    return [(end - start).days + 1 for start, end in zip([*starts, max(starts)], [*ends, min(ends)], strict=True)]
