"""Finding the same traffic under another name: a renamed campaign, or one export loaded under two sources."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ctrwh.execution.session import Relation
from ctrwh.loading.parts import read_parts
from ctrwh.loading.slices import STEPS, SliceIndex, SliceMatch
from ctrwh.storage.load_record import LoadRecord

MIN_DISTINCT_FIGURES = 10  # Among identical rows, to rule out chance.
MIN_IDENTICAL_ROWS = 5  # Enough for a campaign where the two files share others.
MIN_SOURCE_LOG_ODDS = 6.0  # Different sources have no reason to agree even on a few rows.


@dataclass(frozen=True)
class Rename:
    load: LoadRecord  # The earlier load.
    dimension: str
    old_value: str
    new_value: str
    is_certain: bool  # Whether platforms rename such values, and the new file is plainly a later download.


def find_renames(
    index: SliceIndex, load: LoadRecord, new_slices: Relation, earlier_loads: Sequence[LoadRecord], match: SliceMatch
) -> list[Rename]:
    """Return the values of `earlier_loads` whose rows `load` repeats under other values."""
    session, loads = index.session, {earlier.load_id: earlier for earlier in earlier_loads}
    renames = [
        Rename(earlier, "source", earlier.sources[0], load.sources[0], False)
        for earlier in earlier_loads
        if _has_same_totals(earlier, load)
    ][-1:]
    if renames or not match.get_totals("other"):
        return renames
    similar_loads = session.bind_step(
        f"{STEPS}/similar_loads",
        matched_slices=match.old_slices,
        row_samples=index.get_samples(earlier_loads),
        new_rows=read_parts(session, "performance", [load]),
        min_distinct_figures=MIN_DISTINCT_FIGURES,
        min_log_odds=MIN_SOURCE_LOG_ODDS,
    )
    if not (similar := [loads[load_id] for (load_id,) in session.fetch_rows(similar_loads)]):
        return []
    rows = read_parts(session, "performance", [*similar, load])
    candidates = session.bind_step(
        f"{STEPS}/renamed_values", matched_slices=match.old_slices, new_slices=new_slices, stored_rows=rows
    )
    sharing_ids = {total.load_id for total in match.totals if total.overlap != "other"}
    for load_id, dimension, old_pair, new_pair, row_count, distinct_figures, log_odds in session.fetch_rows(candidates):
        shares_slices = load_id in sharing_ids
        if (
            distinct_figures >= MIN_DISTINCT_FIGURES
            or (dimension == "source" and log_odds >= MIN_SOURCE_LOG_ODDS)
            or (dimension == "campaign" and shares_slices and row_count >= MIN_IDENTICAL_ROWS)
        ):
            is_redownload = shares_slices or ends_later(load, loads[load_id])
            is_certain = is_redownload and dimension.partition(" ")[0] in ("advertiser", "campaign", "partition")
            old_value, new_value = (pair.partition("=")[2] for pair in (old_pair, new_pair))
            renames.append(Rename(loads[load_id], dimension, old_value, new_value, is_certain))
    return renames


def ends_later(load: LoadRecord, other: LoadRecord) -> bool:
    return bool(load.period_end and other.period_end and load.period_end > other.period_end)


def _has_same_totals(earlier: LoadRecord, load: LoadRecord) -> bool:
    """Return whether two loads of one source each differ in that source, but not in period or totals."""
    return (
        earlier.sources != load.sources
        and len(earlier.sources) == len(load.sources) == 1
        and all(
            getattr(earlier, name) == getattr(load, name)
            for name in ("period_start", "period_end", "impressions", "clicks")
        )
        and math.log(max(load.impressions or 0, 1) * (1 + (load.clicks or 0))) >= MIN_SOURCE_LOG_ODDS
    )
