"""The jobs `load` and `unload`. They import the readers and DuckDB only when called."""

from collections.abc import Mapping, Sequence
from datetime import date
from os import PathLike
from pathlib import Path

from ctrwh.core.errors import CtrwhError, UsageError
from ctrwh.core.progress import show_progress
from ctrwh.loading import ledger
from ctrwh.loading.results import LoadResult
from ctrwh.storage.load_record import LoadRecord
from ctrwh.storage.project import Project
from ctrwh.storage.store import Store


def load_files(
    project: Project,
    *files: object,
    source: str | None = None,
    map: Mapping[str, str] | None = None,
    keep: str | Sequence[str] = (),
    currency: str | None = None,
    replace: bool = False,
    add: bool = False,
    accept: bool = False,
    layout: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    dates: str | None = None,
    decimal: str | None = None,
    period: tuple[date | str, date | str] | None = None,
    revive: bool = True,
    keep_going: bool = False,
) -> list[LoadResult]:
    from ctrwh.loading.batch import Batch, BatchOptions
    from ctrwh.readers import ReadOptions, parse_period, resolve_inputs

    if replace and add:
        raise UsageError("Give --replace or --add, not both.")
    settings = project.override_settings({"load.dates": dates or None, "load.decimal": decimal or None}).settings.load
    read_options = ReadOptions(
        columns=dict(map or {}),
        keep=(keep,) if isinstance(keep, str) else tuple(keep or ()),
        currency=currency,
        layout=layout,
        sheet=sheet,
        encoding=encoding,
        dates=settings.dates,
        decimal=settings.decimal,
        period=parse_period(period) if period else None,
        max_unpacked_bytes=settings.max_unpacked_gb * 1e9,
    )
    options = BatchOptions(read_options, (source or "").strip() or None, replace, add, accept, revive, keep_going)
    with (
        resolve_inputs(files, group_partitions=not keep_going) as inputs,
        project.lock(),
        show_progress("Loading") as report_progress,
    ):
        return Batch(project, options, report_progress).load_inputs(inputs)


def unload_file(project: Project, which: int | str | PathLike[str]) -> LoadResult:
    from ctrwh.loading.parts import open_loading_session
    from ctrwh.loading.replacement import replay_replacements

    with project.lock(), project.read_store().transaction() as store:
        load = _find_load(store, str(which))
        pairs = ledger.list_replacement_pairs(store)
        store.remove_parts(set(load.parts))
        load.unloaded = True
        # The rows that it replaced are in use again, unless a later load covers them too.
        restored = [earlier if later is load else later for earlier, later in pairs if load is earlier or load is later]
        if restored:
            successors = {later.load_id: later for _, later in pairs if not later.unloaded}
            with open_loading_session(project, store) as session:
                for _, successor in sorted(successors.items()):
                    replay_replacements(session, successor, restored)
        ledger.update_manifest_tables(store)
        return LoadResult.from_record(Path(load.file), "unloaded", load)


def _find_load(store: Store, name: str) -> LoadRecord:
    """Return the load that has `name` as its id, else as the path of its content, else as its file name."""
    from ctrwh.readers import compute_digest

    path, loads = Path(name).expanduser(), ledger.list_loads(store)
    matches = [load for load in store.loads if str(load.load_id) == name]
    if not matches and path.exists():
        digest = compute_digest(path)
        matches = [load for load in loads if load.digest == digest]
    matches = matches or [load for load in loads if load.file == path.name]
    if not matches:
        raise CtrwhError(f"No load has the id or the file {name!r}. `ctrwh status` lists the loads.")
    if len(matches) > 1:
        load_ids = ", ".join(str(load.load_id) for load in matches)
        raise CtrwhError(f"Several loads came from a file named {path.name}: {load_ids}. Give the id of one.")
    return matches[0]
