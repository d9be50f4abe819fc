"""Writing a load's parts, and reading them back before they are in any build."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from ctrwh.core.sql import quote_literal
from ctrwh.engines.duckdb_engine import build_parquet_scan, translate_duckdb_errors
from ctrwh.execution.session import Relation, Session, open_scratch_session
from ctrwh.storage.load_record import LoadRecord
from ctrwh.storage.project import Project
from ctrwh.storage.store import Store

# The writer soon abandons a dictionary, which a column of terms or ids cannot use.
PARQUET_OPTIONS = "format parquet, use_tmp_file false, dictionary_size_limit 5000, write_bloom_filter false"


@contextmanager
def open_loading_session(project: Project, store: Store) -> Iterator[Session]:
    """Open a session that runs the steps in sql/loading on `store`, which has an open transaction."""
    with open_scratch_session(project, ["portable", "loading"]) as session:
        session.store = store
        session.connection.execute("set preserve_insertion_order = true; set enable_external_file_cache = false")
        yield session


def build_copy_statement(path: Path, query: str) -> str:
    return f"copy ({query}) to {quote_literal(str(path))} ({PARQUET_OPTIONS})"


def register_part(
    store: Store, path: Path, owners: Sequence[LoadRecord], weeks: Mapping[date | None, int] | None = None
) -> None:
    """Add a written file to the store, until any load of `owners` is unloaded."""
    part = store.add_part(path, weeks)
    for load in owners:
        load.parts.append(part.path)


def write_part(
    session: Session,
    collection: str,
    rows: Relation,
    owners: Sequence[LoadRecord],
    weeks: Mapping[date | None, int] | None = None,
) -> None:
    path = session.store.create_part_path(collection)
    with translate_duckdb_errors():
        session.connection.execute(build_copy_statement(path, rows.query))
    register_part(session.store, path, owners, weeks)


def read_files(session: Session, collection: str, paths: Sequence[Path]) -> Relation:
    """Return the rows of `paths`, with all the columns of `collection`."""
    empty_query = session.models[f"stored.{collection}"].empty_query
    return Relation(f"(({empty_query}){f' union all by name from {build_parquet_scan(paths)}' if paths else ''})")


def read_parts(session: Session, collection: str, loads: Iterable[LoadRecord]) -> Relation:
    """Return the rows of the parts of `collection` that belong to any of `loads`."""
    store, owned_paths = session.store, {path for load in loads for path in load.parts}
    paths = [store.directory / part.path for part in store.get_parts(collection) if part.path in owned_paths]
    return read_files(session, collection, paths)
