"""The slices of earlier loads that are in use, and how a new load's slices match them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from ctrwh.execution.session import Relation, Session
from ctrwh.loading.parts import read_files, read_parts
from ctrwh.storage.load_record import LoadRecord

STEPS = "loading/steps/replacement"


@dataclass(frozen=True)
class OverlapTotal:
    """A row of the step overlap_totals."""

    load_id: int
    overlap: str
    load_count: int
    row_count: int
    impressions: int
    first_day: date | None
    last_day: date | None
    is_aligned: bool


@dataclass(frozen=True)
class SliceMatch:
    session: Session
    new_slices: Relation  # The step keyed_slices.
    old_slices: Relation  # The step matched_slices.
    totals: list[OverlapTotal]

    def get_totals(self, *overlaps: str) -> list[OverlapTotal]:
        return [total for total in self.totals if total.overlap in overlaps]

    def select_old_slices(self, loads: Sequence[LoadRecord | OverlapTotal], overlaps: list[str]) -> Relation:
        load_ids = [load.load_id for load in loads]
        return self.session.bind_step(
            f"{STEPS}/selected_slices", matched_slices=self.old_slices, load_ids=load_ids, overlaps=overlaps
        )

    def select_contained_slices(self, total: OverlapTotal) -> Relation:
        """Return the new slices that share days with the old slices of `total`."""
        old_slices = self.select_old_slices([total], [total.overlap])
        return self.session.bind_step(f"{STEPS}/contained_slices", new_slices=self.new_slices, old_slices=old_slices)


class SliceIndex:
    """Reads each earlier load at most once in a batch, and only if a new load shares days with it."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._slices: Relation | None = None
        self._samples: Relation | None = None
        self._indexed_ids: set[int] = set()
        self._sampled_ids: set[int] = set()

    def get_slices(self, loads: Sequence[LoadRecord]) -> Relation:
        """Return the step active_slices for at least `loads`, which are not empty."""
        if missing := [load for load in loads if load.load_id not in self._indexed_ids]:
            slices = bind_active_slices(
                self.session, missing, replacements=read_parts(self.session, "replacements", missing)
            )
            self._slices = self.session.append_rows(self._slices, slices)
            self._indexed_ids.update(load.load_id for load in missing)
        assert self._slices
        return self._slices

    def get_samples(self, loads: Sequence[LoadRecord]) -> Relation:
        """Return the step row_samples for at least `loads`, which are not empty."""
        if missing := [load for load in loads if load.load_id not in self._sampled_ids]:
            rows = read_parts(self.session, "performance", missing)
            samples = self.session.bind_step(f"{STEPS}/row_samples", stored_rows=rows)
            self._samples = self.session.append_rows(self._samples, samples)
            self._sampled_ids.update(load.load_id for load in missing)
        assert self._samples
        return self._samples

    def remove_slices(self, slices: Relation) -> None:
        assert self._slices
        self.session.engine.delete_rows(str(self._slices.table), f"slice_id in (select slice_id from {slices})")


def list_dimensions(load: LoadRecord) -> list[str]:
    """Return the names of the values by which the load's rows are split into slices. The channel always splits them."""
    columns = [name for name in ("advertiser", "campaign") if name in load.columns]
    return ["source", "platform", *columns, *(name for name in load.segment_names if name != "channel")]


def bind_active_slices(
    session: Session,
    loads: Sequence[LoadRecord],
    slice_totals: Relation | None = None,
    replacements: Relation | None = None,
) -> Relation:
    if slice_totals is None:
        rows = read_parts(session, "performance", loads)
        slice_totals = session.bind_step("loading/steps/summaries/slice_totals", stored_rows=rows)
    records = [
        {"load_id": load.load_id, "platform": load.platform, "report_kind": load.report_kind}
        | {"dimension_names": list_dimensions(load)}
        for load in loads
    ]
    return session.bind_step(
        f"{STEPS}/active_slices",
        slice_totals=slice_totals,
        loads=session.import_rows(records),
        replacements=replacements or read_files(session, "replacements", []),
    )


def match_slices(
    session: Session, load: LoadRecord, new_slices: Relation, old_slices: Relation, renames: Mapping[str, str]
) -> SliceMatch:
    """Match old slices with those of `load`. `renames` maps "LOAD_ID NAME=VALUE" to the new NAME=VALUE."""
    values = {"old_values": list(renames), "new_values": list(renames.values())}
    new_keyed = session.run_step(f"{STEPS}/keyed_slices", slices=new_slices, other_slices=old_slices, **values)
    old_keyed = session.run_step(f"{STEPS}/keyed_slices", slices=old_slices, other_slices=new_slices, **values)
    sides = {"old_slices": old_keyed, "new_slices": new_keyed}
    start, end = (load.period_start, load.period_end) if load.is_period_stated else (None, None)
    periods = session.bind_step(f"{STEPS}/period_matches", **sides, stated_start=start, stated_end=end)
    matched = session.run_step(f"{STEPS}/matched_slices", **sides, period_matches=periods)
    totals = session.fetch_records(session.bind_step(f"{STEPS}/overlap_totals", matched_slices=matched))
    return SliceMatch(session, new_keyed, matched, [OverlapTotal(**record) for record in totals])
