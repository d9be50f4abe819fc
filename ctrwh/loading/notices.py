"""Notices about how a batch's files combine with all the others."""

from collections.abc import Sequence

from ctrwh.core.settings.loading import LoadSettings
from ctrwh.loading import ledger
from ctrwh.storage.load_record import LoadRecord
from ctrwh.storage.store import Store


def add_batch_notices(store: Store, loads: Sequence[LoadRecord], settings: LoadSettings) -> None:
    _add_report_kind_notices(store, loads, settings.report_kind)
    _add_channel_notice(store, loads)
    _add_currency_notice(store, loads)


def _add_report_kind_notices(store: Store, loads: Sequence[LoadRecord], setting: str) -> None:
    for source, kinds in ledger.list_report_kinds(store).items():
        main_kind = ledger.choose_report_kind(store, source, kinds, setting)
        for other_kind in set(kinds) - {main_kind}:
            for load in (load for load in loads if source in load.sources):
                load.notices.append(
                    f"{source} has keyword and search-term reports, which are never added. `performance` holds its "
                    f"{main_kind.replace('_', ' ')}, and `{other_kind.removesuffix('s')}_performance` the others. "
                    f"To switch, set load.report_kind to {source}={other_kind}."
                )


def _add_channel_notice(store: Store, loads: Sequence[LoadRecord]) -> None:
    """Say so once, when a batch brings organic and paid traffic together."""

    def count_channels(loads: Sequence[LoadRecord]) -> int:
        return len({load.platform == ledger.ORGANIC_PLATFORM for load in loads if load.kind == "performance"})

    all_loads, new_ids = ledger.list_loads(store), {load.load_id for load in loads}
    if count_channels(all_loads) == 2 > count_channels([load for load in all_loads if load.load_id not in new_ids]):
        loads[-1].notices.append(
            "Organic and paid traffic are both loaded. `performance` holds both, by `channel`, "
            "but CTRs, forecasts and the default report use only the paid."
        )


def _add_currency_notice(store: Store, loads: Sequence[LoadRecord]) -> None:
    """An unnamed currency is taken only from its own source, as in staging.sources_in_use."""
    all_loads = ledger.list_loads(store, "performance")
    named_sources = {source for load in all_loads if any(load.cost) for source in load.sources}
    unnamed = [load for load in all_loads if load.cost.get("") and not named_sources.issuperset(load.sources)]
    loads_with_cost = [load for load in loads if load.cost]
    if named_sources and unnamed and loads_with_cost:
        loads_with_cost[-1].notices.append(
            f"{unnamed[-1].file} names no currency and other sources do, so the cost of "
            f"{', '.join(unnamed[-1].sources)} is left out of totals. Load that file again with --currency CODE."
        )
