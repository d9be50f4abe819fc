"""The loader's entries in the manifest: the record of each load, and the choices that persist."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from ctrwh.core.errors import UsageError
from ctrwh.storage.load_record import LoadRecord
from ctrwh.storage.store import Store

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
ORGANIC_PLATFORM = "Google Search Console"
STORED_LOADS_FIELDS = (
    *("load_id", "file", "loaded_at", "kind", "platform", "report_kind", "period_start", "period_end", "row_count"),
    *("impressions", "clicks", "hidden_impressions", "hidden_clicks", "clicked_only", "agreement", "replaces_all"),
    *("is_added", "unloaded"),
)


def list_loads(store: Store, kind: str | None = None) -> list[LoadRecord]:
    """Return the loads that are not unloaded, of `kind` if it is given."""
    return [load for load in store.loads if not load.unloaded and kind in (None, load.kind)]


def list_replacement_pairs(store: Store) -> list[tuple[LoadRecord, LoadRecord]]:
    """Return each earlier and later load of which one supersedes rows of the other. They share a part."""
    paths = {part.path for part in store.get_parts("replacements")}
    owners = defaultdict(list)
    for load in list_loads(store):
        for path in paths.intersection(load.parts):
            owners[path].append(load)
    pairs = {(loads[0].load_id, loads[-1].load_id): (loads[0], loads[-1]) for loads in owners.values()}
    return [pair for _, pair in sorted(pairs.items())]


def get_first_weekday(store: Store, setting: str) -> int | None:
    """Return the first day of the week, with 0 for Monday, if an earlier load or load.week_start has decided it."""
    chosen = store.choices.get("week_start")
    if chosen and setting not in ("auto", chosen):
        raise UsageError(
            f"load.week_start is {setting}, but the weeks loaded so far start on {chosen}. "
            "Remove the setting, or unload the dated files and load them again."
        )
    return WEEKDAYS.index(chosen or setting) if chosen or setting != "auto" else None


def list_report_kinds(store: Store) -> dict[str, list[str]]:
    """Return each source's report kinds, the preferred one first. An organic report competes with no paid one."""
    reports = defaultdict(list)
    for load in list_loads(store):
        for summary in load.by_source:
            is_organic = load.platform == ORGANIC_PLATFORM
            reports[summary.source].append(
                (is_organic, summary.clicked_only, load.report_kind == "keywords", str(load.report_kind))
            )
    return {
        source: list(dict.fromkeys(kind for is_organic, *_, kind in ranked if is_organic == ranked[0][0]))
        for source, ranked in ((source, sorted(entries)) for source, entries in reports.items())
    }


def choose_report_kind(store: Store, source: str, kinds: Sequence[str], setting: str = "") -> str:
    """Return which of `kinds` is in `performance`: by load.report_kind, else as before, else the first.

    staging.sources_in_use makes the same choice for the models.
    """
    entries = setting.replace(" ", "").split(",")
    requested = [kind for prefix in (f"{source}=".replace(" ", ""), "") for kind in kinds if prefix + kind in entries]
    previous = [row["report_kind"] for row in store.get_records("report_kinds") if row["source"] == source]
    return next(kind for kind in (*requested, *previous, *kinds) if kind in kinds)


def update_manifest_tables(store: Store) -> None:
    """Derive the choices and the manifest's collections from the loads. A choice lapses with the loads it governs."""
    loads = list_loads(store)
    if not any(load.weeks for load in loads):
        store.choices.pop("week_start", None)
    tables = {
        "report_kinds": [
            {"source": source, "report_kind": choose_report_kind(store, source, kinds)}
            for source, kinds in sorted(list_report_kinds(store).items())
        ],
        "loads": [
            {name: getattr(load, name) for name in STORED_LOADS_FIELDS}
            | {
                "source": ", ".join(load.sources) or None,
                "notices": " ".join(load.notices) or None,
                "segment_names": ",".join(load.segment_names) or None,
            }
            for load in store.loads
        ],
        "load_sources": [
            {"load_id": load.load_id, **msgspec.structs.asdict(summary)} for load in loads for summary in load.by_source
        ],
    }
    store.choices.setdefault("tables", {}).update(msgspec.to_builtins(tables))
