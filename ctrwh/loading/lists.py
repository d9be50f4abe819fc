"""Loading bids, a hierarchy or predictions: files with one row per key, in which the newest load of a key counts."""

from collections.abc import Sequence
from pathlib import Path

from ctrwh.execution.session import Relation, Session
from ctrwh.loading import ledger
from ctrwh.loading.parts import build_copy_statement, read_files, read_parts, register_part
from ctrwh.readers import InputFile, InvalidFileError, format_value
from ctrwh.storage.load_record import LoadRecord

COLLECTIONS = {"bids": "bids", "hierarchy": "hierarchy", "predictions": "user_predictions"}
KEYS = {"bids": ["term_id", "advertiser"], "hierarchy": ["term_id"], "predictions": ["week", "term_id", "method_name"]}
DERIVED_COLUMNS = ("term_id", "period_start", "period_end")


def store_list(session: Session, file: InputFile, load: LoadRecord, first_weekday: int, replace: bool) -> None:
    store, kind, collection = session.store, file.kind, COLLECTIONS[file.kind]
    path = store.create_part_path(collection)
    constants = f"{load.load_id} as load_id" + ", true as replaces_all" * replace
    columns = file.execute_over_rows(
        lambda rows: build_copy_statement(path, f"select {constants}, * from ({rows})"), first_weekday
    )
    load.columns = [name for name in columns if name not in DERIVED_COLUMNS]
    rows = read_files(session, collection, [path])
    distinct_keys = f"select distinct {', '.join(KEYS[kind])} from {rows} where term_id is not null"
    load.row_count = session.count_rows(Relation(f"({distinct_keys})"))
    if not load.row_count:
        raise InvalidFileError(f"{file.name} has a header and no rows. Export it again.")
    if load.row_count < session.count_rows(rows):
        path = _write_distinct_rows(session, file, rows, constants, load.columns)
        rows = read_files(session, collection, [path])

    weeks = dict(session.fetch_rows(f"select week, count(*) from {rows} group by week")) if "week" in columns else None
    register_part(store, path, [load], weeks)
    if weeks:
        load.weeks, load.period_start, load.period_end = len(weeks), min(weeks), max(weeks)
    earlier_loads = ledger.list_loads(store, kind)
    if kind == "hierarchy":
        _require_one_parent(session, file, load, [] if replace else earlier_loads)
    if earlier_loads and kind != "predictions":
        load.replaces_all = replace
        load.notices.append(
            f"It replaces all {kind} files loaded before it."
            if replace
            else f"It updates the {kind} loaded before it, whose other rows stay. Use --replace to drop those."
        )


def _write_distinct_rows(
    session: Session, file: InputFile, rows: Relation, constants: str, columns: Sequence[str]
) -> Path:
    """Write one row for each key: an advertiser's highest bid, or the one value that the key's rows agree on."""
    keys, value_columns = ", ".join(KEYS[file.kind]), [name for name in columns if name not in KEYS[file.kind]]
    if file.kind != "bids":
        versions = f"select distinct {keys}, {', '.join(value_columns)} from {rows} where term_id is not null"
        conflicts = f"select min(term) as term from ({versions}) group by {keys} having count(*) > 1"
        if term := session.fetch_value(f"{conflicts} order by term limit 1"):
            values = "paths" if file.kind == "hierarchy" else "predictions by one method for one week"
            raise InvalidFileError(
                f"{file.locate_value('term', term)}: the term {format_value(term)} has two {values}. Keep one of them."
            )
    aggregates = ", ".join(f"max({name}) as {name}" for name in value_columns)
    query = f"select {constants}, {keys}, {aggregates} from {rows} where term_id is not null group by all"
    path = session.store.create_part_path(COLLECTIONS[file.kind])
    session.fetch_rows(build_copy_statement(path, query))
    return path


def _require_one_parent(session: Session, file: InputFile, load: LoadRecord, updated: Sequence[LoadRecord]) -> None:
    """Refuse a hierarchy in which a cluster has two parents, once it has updated the loads `updated`."""
    paths = read_parts(session, "hierarchy", [*updated, load])
    if updated:
        paths = session.bind_model("staging.supplied_paths", {"stored.hierarchy": paths})
    conflicts = session.bind_step("loading/steps/validation/conflicting_parents", paths=paths)
    for level, cluster, first_parent, second_parent in session.fetch_rows(conflicts):
        remedy = " To replace the whole hierarchy loaded before, use --replace." if updated else ""
        raise InvalidFileError(
            f"{file.locate_value(level, cluster)}: the {level} cluster {format_value(cluster)} has two parents, "
            f"{format_value(first_parent)} and {format_value(second_parent)}. "
            f"Give it one, or give the two clusters different names.{remedy}"
        )
