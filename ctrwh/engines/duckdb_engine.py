"""The DuckDB engine: one warehouse file, with scratch tables and stored collections attached beside it."""

import glob
import json
import os
import re
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import duckdb

from ctrwh.core.errors import QueryError, StorageError, UnresolvedNameError, UsageError, is_interrupt
from ctrwh.core.settings import Settings
from ctrwh.core.sql import quote_identifier, quote_literal, quote_table
from ctrwh.engines.base import SCRATCH_PREFIX
from ctrwh.models.model import Model

STORAGE_VERSION = "v1.4.0"  # BI drivers lag behind DuckDB.
# DuckDB 2 stores `if(...)` in a view as a call to a macro of its own, which older readers lack.
IF_MACRO = '"if"(test, yes, no) as case when test then yes else no end'
BUILD_OPTIONS = {
    "preserve_insertion_order": False,
    "checkpoint_threshold": "1TB",
    "block_allocator_memory": "25%",  # Each query reuses the pages of the last, without a system call.
}
DISABLED_OPTIMIZERS = (
    "statistics_propagation",  # DuckDB 2.0 takes every sum over an outer join with an empty side to be zero.
    "type_pushdown",  # DuckDB 2.0 pushes a try_cast into a CSV scan as a plain cast.
    "partial_aggregate_pushdown",  # Summing before a join pays only if that merges rows, and most joins are on a grain.
)
ERROR_TYPES = (
    (duckdb.CatalogException | duckdb.BinderException, UnresolvedNameError),
    (duckdb.IOException | duckdb.SerializationException | duckdb.FatalException, StorageError),
)


def connect_duckdb(settings: Settings, spill_directory: Path | None = None) -> duckdb.DuckDBPyConnection:
    """Return an in-memory connection with the `memory` and `threads` limits, which never downloads an extension."""
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "disabled_optimizers": ",".join(DISABLED_OPTIMIZERS),
        "temp_directory": str(spill_directory or Path(tempfile.gettempdir(), f"ctrwh-{os.urandom(8).hex()}")),
    }
    if settings.memory:
        config["memory_limit"] = settings.memory
    if settings.threads:
        config["threads"] = settings.threads
    try:
        connection = duckdb.connect(config=config)
    except duckdb.Error:
        raise UsageError(f"memory must be a size such as 4GB, not {settings.memory!r}.") from None
    return _disable_progress_bar(connection)


def _disable_progress_bar(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    with suppress(duckdb.InvalidInputException):  # In Jupyter without ipywidgets, it is off and cannot be set.
        connection.execute("set enable_progress_bar = false")
    return connection


def build_parquet_scan(paths: Sequence[Path]) -> str:
    """Return a table function over exactly `paths`, whatever characters they hold."""
    patterns = quote_literal([glob.escape(str(path)) for path in paths])
    return f"read_parquet({patterns}, union_by_name = true, hive_partitioning = false)"


@contextmanager
def translate_duckdb_errors() -> Iterator[None]:
    """Raise DuckDB's errors as `QueryError`, and its form of Ctrl-C as KeyboardInterrupt."""
    try:
        yield
    except (duckdb.Error, RuntimeError) as error:
        if is_interrupt(error):
            raise KeyboardInterrupt from None
        if not isinstance(error, duckdb.Error):
            raise
        message, *line = re.split(r"\s*\nLINE (\d+):", str(error))
        if type(error) is duckdb.Error:  # A corrupt block has no subclass of its own.
            raise StorageError(f"{message}. `ctrwh build --full` recreates the warehouse from data/.") from error
        error_type = next((ours for theirs, ours in ERROR_TYPES if isinstance(error, theirs)), QueryError)
        raise error_type(message, int(line[0]) if line else None) from error


class DuckDBEngine:
    batch_row_limit: float = 1_500_000
    concurrent_row_limit = 1_500_000

    def __init__(
        self, path: Path | None, settings: Settings, read_only: bool = False, spill_directory: Path | None = None
    ) -> None:
        """Open the warehouse file `path`, or with None an empty warehouse in memory."""
        self._is_build = is_build = path is not None and not read_only
        self._lock, self._schemas, self._is_interrupted = threading.Lock(), {""}, False
        self._root_connection = connect_duckdb(
            settings, path.with_name("spill") if path and is_build else spill_directory
        )
        self._connections = {threading.get_ident(): self._root_connection}
        # A build that crashes is discarded, so it needs no write-ahead log.
        mode = f"storage_version '{STORAGE_VERSION}', recovery_mode 'no_wal_writes'" if is_build else "read_only"
        self.execute(
            f"attach {quote_literal(str(path))} as warehouse ({mode})" if path else "attach ':memory:' as warehouse"
        )
        self.execute("use warehouse; attach ':memory:' as scratch; attach ':memory:' as stored")
        if is_build:
            _ = self._object_types  # Read before other threads change it.
            self.execute("; ".join(f"set {key} = {quote_literal(value)}" for key, value in BUILD_OPTIONS.items()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connection in reversed(self._connections.values()):
            connection.close()

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """The connection. In a build, each thread has its own."""
        if self._is_interrupted:
            raise KeyboardInterrupt
        if not self._is_build:
            return self._root_connection
        if (thread_id := threading.get_ident()) not in self._connections:
            with self._lock:
                self._connections[thread_id] = _disable_progress_bar(self._root_connection.cursor()).execute(
                    "use warehouse"
                )
        return self._connections[thread_id]

    def interrupt(self) -> None:
        self._is_interrupted = True
        for connection in list(self._connections.values()):
            connection.interrupt()

    def execute(self, sql: str) -> duckdb.DuckDBPyConnection:
        with translate_duckdb_errors():
            return self.connection.execute(sql)

    def fetch_result(self, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        with translate_duckdb_errors():
            result = self.connection.execute(sql)
            return [column[0] for column in result.description], result.fetchall()

    def fetch_arrays(self, sql: str) -> dict[str, Any]:
        with translate_duckdb_errors():
            return self.connection.execute(sql).fetchnumpy()

    def get_column_types(self, sql: str) -> dict[str, str]:
        return {row[0]: row[1].lower() for row in self.fetch_result(f"describe {sql}")[1]}

    def has_table(self, name: str) -> bool:
        return name in self._object_types

    def create_table(self, name: str, sql: str) -> None:
        self._create_object("table", name, sql)

    def create_view(self, name: str, sql: str) -> None:
        self._create_object("view", name, sql)

    def append_rows(self, name: str, sql: str) -> None:
        self._convert_view_to_table(name)
        self.execute(f"insert into {quote_table(name)} by name ({sql})")

    def delete_rows(self, name: str, predicate: str) -> None:
        self._convert_view_to_table(name)
        self.execute(f"delete from {quote_table(name)} where {predicate}")

    def drop_table(self, name: str) -> None:
        if name.startswith(SCRATCH_PREFIX):
            self.execute(f"drop table if exists {quote_table(name)}")
        elif object_type := self._object_types.pop(name, None):
            self.execute(f"drop {object_type} {quote_table(name)}")

    def import_table(self, name: str, data: Any) -> None:
        self.connection.register("imported_rows", data)
        self.create_table(name, "from imported_rows")
        self.connection.unregister("imported_rows")

    def export_table(self, name: str, path: Path) -> None:
        self.execute(f"copy {quote_table(name)} to {quote_literal(str(path))} (format parquet)")

    def mount_source(self, model: Model, paths: Sequence[Path], records: Sequence[Mapping[str, Any]]) -> None:
        queries = [model.empty_query]
        if paths:
            queries.append(f"from {build_parquet_scan(paths)}")
        if records:
            queries.append(build_json_scan(records, self.get_column_types(model.empty_query)))
        union = " union all by name ".join(f"({query})" for query in queries)
        self.execute(f"create or replace view {quote_table(model.name)} as {union}")

    def define_macros(self, macros: Mapping[str, str]) -> None:
        self.execute(f"create or replace macro {IF_MACRO}")
        pending = dict(macros)
        while pending:  # A macro is bound as it is defined, so those that it calls come first.
            calls = re.compile(rf"(?<=\W)({'|'.join(map(re.escape, pending))})\s*\(", re.IGNORECASE)
            names = [name for name, definition in pending.items() if not calls.search(definition)] or list(pending)
            for name in names:
                try:
                    self.execute(f"create or replace macro {pending.pop(name)}")
                except QueryError as error:
                    raise QueryError(f"the macro {name} is invalid: {error}") from error

    def write_comments(self, model: Model) -> None:
        table, grain = quote_table(model.name), f" One row per {', '.join(model.grain)}." if model.grain else ""
        description = quote_literal((model.description + grain).strip())
        statements = [f"comment on {self._object_types[model.name]} {table} is {description}"]
        for column, comment in model.columns.items():
            if comment and column not in ("", "*"):
                statements.append(f"comment on column {table}.{quote_identifier(column)} is {quote_literal(comment)}")
        self.execute("; ".join(statements))

    def checkpoint(self) -> None:
        """Write everything to the file. Closing would do so too, but would hide a failure."""
        self.execute("checkpoint warehouse")

    def _create_object(self, object_type: str, name: str, sql: str) -> None:
        if name.startswith(SCRATCH_PREFIX):
            self.execute(f"create or replace {object_type} {quote_table(name)} as {sql}")
            return
        if (schema := name.rpartition(".")[0]) not in self._schemas:
            connection = self.connection
            with self._lock, translate_duckdb_errors():
                connection.execute(f"create schema if not exists warehouse.{quote_identifier(schema)}")
            self._schemas.add(schema)
        if self._object_types.get(name, object_type) != object_type:
            self.drop_table(name)
        self.execute(f"create or replace {object_type} {quote_table(name)} as {sql}")
        self._object_types[name] = object_type

    def _convert_view_to_table(self, name: str) -> None:
        """Make a view over the Parquet that Spark wrote writable."""
        if not name.startswith(SCRATCH_PREFIX) and self._object_types.get(name) == "view":
            copy_name = f"{SCRATCH_PREFIX}view_rows"
            self.create_table(copy_name, f"from {quote_table(name)}")
            self.create_table(name, f"from {copy_name}")
            self.drop_table(copy_name)

    @cached_property
    def _object_types(self) -> dict[str, str]:
        """Whether each name in the warehouse is a table or a view. Querying the catalog each time is slow."""
        return {
            name if schema == "main" else f"{schema}.{name}": object_type
            for object_type in ("table", "view")
            for schema, name in self.fetch_result(
                f"select schema_name, {object_type}_name from duckdb_{object_type}s() where database_name = 'warehouse'"
            )[1]
        }


def build_json_scan(records: Sequence[Mapping[str, Any]], types: Mapping[str, str]) -> str:
    """Return a query for `records`, with the columns and DuckDB types of `types`."""
    rows, structure = (quote_literal(json.dumps(value, default=str)) for value in (records, [types]))
    return f"select unnest(row) from (select unnest(from_json({rows}, {structure})) as row)"
