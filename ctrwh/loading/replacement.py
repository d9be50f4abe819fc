"""Deciding whether a new performance file replaces earlier rows, adds to them, or is refused.

It replaces only on evidence that it holds the same traffic, and adds only on evidence that it holds other traffic.
Stored rows never change: stored.replacements names the slices that go out of use.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from ctrwh.execution.session import Relation, Session
from ctrwh.loading.comparison import is_rolling_week, refuse_rename, require_same_traffic
from ctrwh.loading.overlaps import find_overlapped_slices
from ctrwh.loading.parts import write_part
from ctrwh.loading.renames import find_renames
from ctrwh.loading.results import format_traffic
from ctrwh.loading.slices import (
    STEPS,
    SliceIndex,
    SliceMatch,
    bind_active_slices,
    match_slices,
)
from ctrwh.readers import format_value
from ctrwh.storage.load_record import LoadRecord, ReplacedRows


class ReplacementResolver:
    """Compares each load of a batch with the slices in use on its days."""

    def __init__(self, session: Session, loads: Sequence[LoadRecord]) -> None:
        self.session, self._index = session, SliceIndex(session)
        self._loads = {load.load_id: load for load in loads if load.kind == "performance"}
        self._has_rolling_overlaps = False

    def resolve_load(
        self, load: LoadRecord, slice_totals: Relation | None, replace: bool = False, is_replay: bool = False
    ) -> None:
        """Store what `load` replaces, or raise `InvalidFileError` with nothing stored. A replay is never refused."""
        earlier_loads = [
            earlier
            for earlier in self._loads.values()
            if earlier.report_kind == load.report_kind and _may_share_days(earlier, load)
        ]
        if earlier_loads and not load.is_added:
            match = self._match_load(load, slice_totals, earlier_loads, is_confirmed=replace or is_replay)
            if not (replace or is_replay):
                require_same_traffic(load, match, self._loads)
            retained = [] if replace else ["contains", "straddles"] if is_rolling_week(load) else ["contains"]
            self._store_replacements(load, match, sorted({"covered", "contains", "straddles"} - set(retained)))
            self._retain_earlier_slices(load, match, retained)
            self._has_rolling_overlaps |= bool(match.get_totals("rolling"))
            for total in match.get_totals("other") if not (load.replaces or is_replay) else ():
                if set(load.sources) & set(self._loads[total.load_id].sources):
                    others = f"load {total.load_id}" + f" and {total.load_count - 1:,} more" * (total.load_count > 1)
                    load.notices.append(f"It adds to {others}, with other accounts, campaigns or segments on its days.")
        self._loads[load.load_id] = load

    def record_overlapped_rows(self, last_load_id: int) -> None:
        """Record what the loads after `last_load_id` took out of use by overlapping periods with no week."""
        if not self._has_rolling_overlaps:
            return
        loads = list(self._loads.values())
        slices = self.session.bind_step(
            f"{STEPS}/newly_overlapped_slices",
            slices=self._index.get_slices(_select_weekless_loads(self.session, loads)),
            overlapped_before=find_overlapped_slices(self.session, last_load_id),
            overlapped_after=find_overlapped_slices(self.session),
        )
        for rows, _ in self._sum_slices(slices):
            overlapped = self._loads[rows.load_id]
            rule = "Overlapping periods are never summed: rows with a week count, then the period that ends last."
            if rows.load_id > last_load_id:
                overlapped.notices.append(
                    f"{rule} So {format_traffic(rows.impressions, rows.cost)} of it are not in use."
                )
            else:
                new_loads = [load for load in loads if load.load_id > last_load_id]
                cause = max(
                    new_loads, key=lambda load: (bool(set(load.sources) & set(overlapped.sources)), load.load_id)
                )
                cause.replaces.append(rows)
                cause.notices += [rule] * (rule not in cause.notices)

    def _match_load(
        self, load: LoadRecord, slice_totals: Relation | None, earlier_loads: Sequence[LoadRecord], is_confirmed: bool
    ) -> SliceMatch:
        old_slices = self._index.get_slices(earlier_loads)
        new_slices = self.session.materialize(bind_active_slices(self.session, [load], slice_totals))
        match = match_slices(self.session, load, new_slices, old_slices, {})
        if not (renames := find_renames(self._index, load, new_slices, earlier_loads, match)):
            return match
        for rename in renames:
            if not (rename.is_certain or is_confirmed):
                refuse_rename(load, rename)
            notice = (
                f"The {rename.dimension} {format_value(rename.new_value)} has the figures of "
                f"{format_value(rename.old_value)}, so it counts as that, renamed."
            )
            load.notices += [notice] * (notice not in load.notices)
        new_values = {
            f"{rename.load.load_id} {rename.dimension}={rename.old_value}": f"{rename.dimension}={rename.new_value}"
            for rename in renames
        }
        return match_slices(self.session, load, new_slices, old_slices, new_values)

    def _store_replacements(self, load: LoadRecord, match: SliceMatch, overlaps: list[str]) -> None:
        if not (loads := {total.load_id: self._loads[total.load_id] for total in match.get_totals(*overlaps)}):
            return
        slices = match.select_old_slices(list(loads.values()), overlaps)
        for rows, weeks in self._sum_slices(slices):
            earlier = loads[rows.load_id]
            self._write_replacements(match.select_old_slices([earlier], overlaps), [earlier, load], weeks)
            load.replaces = [other for other in load.replaces if other.load_id != rows.load_id] + [rows] * bool(
                rows.rows
            )
        self._index.remove_slices(slices)

    def _retain_earlier_slices(self, load: LoadRecord, match: SliceMatch, overlaps: list[str]) -> None:
        """Supersede the new rows that have only some days of an earlier row, as at the edge of a rolling download."""
        for total in match.get_totals(*overlaps):
            earlier = self._loads[total.load_id]
            slices = match.select_contained_slices(total)
            for rows, weeks in self._sum_slices(slices, load):
                self._write_replacements(slices, [earlier, load], weeks)
                notice = (
                    f"It has only part of {total.first_day} to {total.last_day}, so the rows of load {earlier.load_id} "
                    f"stay in use for those days, and its own {format_traffic(rows.impressions, rows.cost)} do not "
                    "count. Use --replace to prefer the new rows."
                )
                load.notices += [notice] * (notice not in load.notices)

    def _sum_slices(
        self, slices: Relation, load: LoadRecord | None = None
    ) -> list[tuple[ReplacedRows, Counter[date | None]]]:
        """Return the totals of each load's `slices`, and their count by week. `load` is their only load, if given."""
        totals: dict[int, tuple[ReplacedRows, Counter[date | None]]] = {}
        query = self.session.bind_step(f"{STEPS}/superseded_totals", slices=slices)
        for load_id, currency, row_count, impressions, cost, slice_weeks in self.session.fetch_rows(query):
            file = (load or self._loads[load_id]).file
            rows, weeks = totals.setdefault(load_id, (ReplacedRows(load_id, file, 0, 0), Counter()))
            rows.rows, rows.impressions = rows.rows + row_count, rows.impressions + impressions
            rows.cost |= {} if cost is None else {currency: round(cost, 6)}
            weeks.update(slice_weeks)
        return list(totals.values())

    def _write_replacements(self, slices: Relation, owners: Sequence[LoadRecord], weeks: Counter[date | None]) -> None:
        rows = self.session.bind_step(f"{STEPS}/replacements", slices=slices)
        write_part(self.session, "replacements", rows, owners, weeks)


def replay_replacements(session: Session, load: LoadRecord, restored_loads: Sequence[LoadRecord]) -> None:
    """Let the accepted `load` supersede again the rows of earlier `restored_loads` that came back into use."""
    earlier_loads = [earlier for earlier in restored_loads if earlier.load_id < load.load_id]
    ReplacementResolver(session, earlier_loads).resolve_load(load, None, is_replay=True)


def _may_share_days(first: LoadRecord, second: LoadRecord) -> bool:
    if first.period_start and first.period_end and second.period_start and second.period_end:
        return first.period_start <= second.period_end and second.period_start <= first.period_end
    return True


def _select_weekless_loads(session: Session, loads: Sequence[LoadRecord]) -> list[LoadRecord]:
    paths = {part.path for part in session.store.get_parts("performance") if "" in (part.weeks or ())}
    return [load for load in loads if not paths.isdisjoint(load.parts)]
