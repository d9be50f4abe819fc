"""Read access to a warehouse: steps and models as relations, and their rows."""

import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctrwh.core.errors import CtrwhError, QueryError
from ctrwh.core.settings import Settings, build_settings, flatten_settings, get_annotations
from ctrwh.core.sql import build_values_query, quote_table
from ctrwh.engines.base import SCRATCH_PREFIX, Engine
from ctrwh.models.compiler import Compiler
from ctrwh.models.library import read_models
from ctrwh.models.model import BUILT_IN_PREFIX, INPUT_PREFIX, Model, ParameterSlot
from ctrwh.storage.builds import read_publication, read_published_build
from ctrwh.storage.project import Project
from ctrwh.storage.store import Store

if TYPE_CHECKING:
    import duckdb
    import numpy as np
    import polars as pl

_scratch_table_ids = count(1)


@dataclass(frozen=True, eq=False)
class Relation:
    """A handle to rows: a table, or a query that has not run yet."""

    sql: str  # Valid in a FROM clause.
    table: str | None = None  # The name of the scratch table that holds the rows, if there is one.
    model: Model | None = None  # The file that errors are attributed to.
    dependencies: Sequence[Relation] = ()  # These references keep the scratch tables that `sql` reads alive.

    @property
    def query(self) -> str:
        return self.sql[1:-1] if self.sql.startswith("(") else f"select * from {self.sql}"

    def __str__(self) -> str:
        return self.sql


type Query = Relation | str
type Overrides = Mapping[str, Relation] | Callable[[str], Relation | None]


class Session:
    """Runs queries on an engine. It writes only scratch tables, each of which lasts as long as its `Relation`."""

    def __init__(self, project: Project, engine: Engine, settings: Settings) -> None:
        self.project, self.engine, self.settings = project, engine, settings
        self._mounted_sources: set[str] = set()
        self.lock = threading.Lock()  # For the store and the sources, while models run concurrently.
        # By creating thread, which alone may drop them: it may still be running a query that reads one.
        self._unreferenced_tables: defaultdict[int, list[str]] = defaultdict(list)

    @cached_property
    def models(self) -> dict[str, Model]:
        return read_models(self.project, include_user_models=False)

    @cached_property
    def store(self) -> Store:
        return self.project.read_store()

    @cached_property
    def compiler(self) -> Compiler:
        return Compiler(self.models, flatten_settings(self.settings), self._mount_source)

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """The DuckDB connection. A driver cannot use it, because its engine may be Spark."""
        return self.engine.connection  # type: ignore[attr-defined]

    def get_relation(self, name: str) -> Relation:
        """Return the table, view, source or inline model `name`, as a model that names it would read it."""
        return Relation(self.compiler.resolve_table(name), model=self.models.get(name))

    def bind_step(self, path: str, /, **arguments: Any) -> Relation:
        """Return the step `sql/PATH.sql`, without running it. `arguments` are its inputs and its `$parameters`."""
        step = self.models[path]
        inputs = {name: value for name, value in arguments.items() if isinstance(value, Relation)}
        parameters = {piece.name for piece in step.template if isinstance(piece, ParameterSlot)}
        if unexpected := (inputs.keys() - step.inputs.keys()) | (arguments.keys() - inputs.keys() - parameters):
            raise TypeError(f"{step.file} has no input or parameter {', '.join(sorted(unexpected))}.")
        return self.bind_model(step, {INPUT_PREFIX + name: relation for name, relation in inputs.items()}, arguments)

    def run_step(self, path: str, /, **arguments: Any) -> Relation:
        """Run a step into a scratch table. The arguments are those of `bind_step`."""
        return self.materialize(self.bind_step(path, **arguments))

    def bind_model(
        self,
        model: str | Model,
        overrides: Overrides | None = None,
        parameters: Mapping[str, Any] | None = None,
        single_line: bool = False,
    ) -> Relation:
        """Return the query of `model`, without running it, reading `overrides` in place of the tables so named.

        The overrides reach into inline models, but not into the tables and views that `model` reads.
        """
        model = self.models[model] if isinstance(model, str) else model
        get_override = overrides if callable(overrides) else (overrides or {}).get
        dependencies = []

        def override_table(name: str) -> str | None:
            if (relation := get_override(name)) is None:
                return None
            dependencies.append(relation)
            return relation.sql

        query = self.compiler.compile_model(model, override_table, parameters, single_line)
        return Relation(f"({query})", None, model, dependencies)

    def materialize(self, relation: Relation) -> Relation:
        """Run `relation` into a new scratch table."""
        table = self._create_scratch_relation(Path(relation.model.file).stem if relation.model else "rows")
        with annotate_model_errors(relation.model):
            self.engine.create_table(str(table.table), relation.query)
        return table

    def append_rows(self, table: Relation | None, rows: Relation) -> Relation:
        """Append `rows` to the scratch `table`, or with None to a new one, and return that table."""
        if table is None:
            return self.materialize(rows)
        with annotate_model_errors(rows.model):
            self.engine.append_rows(str(table.table), rows.query)
        return table

    def import_rows(self, data: Any) -> Relation:
        """Return a relation for an Arrow table, a polars frame, or a short non-empty list of dicts."""
        if isinstance(data, list):
            return Relation(f"({build_values_query(data)})")
        table = self._create_scratch_relation("imported")
        self.engine.import_table(str(table.table), data)
        return table

    def fetch_rows(self, query: Query) -> list[tuple[Any, ...]]:
        return self._fetch_result(query)[1]

    def fetch_records(self, query: Query, limit: int | None = None) -> list[dict[str, Any]]:
        columns, rows = self._fetch_result(
            query if limit is None else f"from ({getattr(query, 'query', query)}) limit {limit}"
        )
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def fetch_value(self, query: Query) -> Any:
        """Return the first value of the first row, or None if there is no row."""
        return next((row[0] for row in self.fetch_rows(query)), None)

    def fetch_arrays(self, relation: Relation) -> dict[str, np.ndarray]:
        """Return the numeric columns of a result with no nulls, by name."""
        with annotate_model_errors(relation.model):
            return self.engine.fetch_arrays(relation.query)

    def fetch_frame(self, query: Query, parameters: Any = None) -> pl.DataFrame:
        """Return the result as a polars frame. `parameters` fill `?` or `$name`. It needs the DuckDB engine."""
        import polars as pl

        from ctrwh.engines.duckdb_engine import translate_duckdb_errors

        with annotate_model_errors(None if isinstance(query, str) else query.model), translate_duckdb_errors():
            result = self.connection.sql(query if isinstance(query, str) else query.query, params=parameters)
            if result is None:
                return pl.DataFrame()
            frame: pl.DataFrame = result.pl()
        # DuckDB widens a sum of counts to 128 bits, which would reach polars as a decimal.
        sums = [name for name, dtype in zip(frame.columns, result.types, strict=True) if str(dtype) == "HUGEINT"]
        return frame.cast({name: pl.Int64 for name in sums if frame[name].abs().lt(2**63 - 1).all()})

    def count_rows(self, relation: Relation) -> int:
        return int(self.fetch_value(Relation(f"(select count(*) from {relation} as counted)", model=relation.model)))

    def has_table(self, name: str) -> bool:
        return self.engine.has_table(name)

    def drop_unreferenced_tables(self) -> None:
        names = self._unreferenced_tables[threading.get_ident()]
        while names:
            self.engine.drop_table(names.pop())

    def _create_scratch_relation(self, label: str) -> Relation:
        self.drop_unreferenced_tables()
        name = f"{SCRATCH_PREFIX}{next(_scratch_table_ids)}_{label}"
        relation = Relation(quote_table(name), name)
        weakref.finalize(relation, self._unreferenced_tables[threading.get_ident()].append, name)
        return relation

    def _fetch_result(self, query: Query) -> tuple[list[str], list[tuple[Any, ...]]]:
        if isinstance(query, str):
            return self.engine.fetch_result(query)
        with annotate_model_errors(query.model):
            return self.engine.fetch_result(query.query)

    def _mount_source(self, model: Model) -> None:
        with self.lock:
            if model.name in self._mounted_sources:
                return
            paths = [self.store.directory / part.path for part in self.store.get_parts(model.collection)]
            if missing_path := next((path for path in paths if not path.exists()), None):
                raise CtrwhError(f"{missing_path} is missing. Restore it from a backup.")
            self.engine.mount_source(model, paths, self.store.get_records(model.collection))
            self._mounted_sources.add(model.name)


@contextmanager
def open_session(project: Project) -> Iterator[Session]:
    """Open the published build, read-only. Settings that the user does not set keep the values
    that it was built with."""
    from ctrwh.engines.duckdb_engine import DuckDBEngine

    build = read_published_build(project)
    if build is None:
        if read_publication(project).build:
            raise CtrwhError(
                f"The published build in {project.builds_directory} is damaged. `ctrwh build` recreates it."
            )
        remedy = "ctrwh build" if project.read_store().parts else "ctrwh load FILE` and then `ctrwh build"
        raise CtrwhError(f"There is no warehouse in {project.root} yet. Run `{remedy}`.")
    built_values = {key: value for key, value in build.settings.items() if key in get_annotations()}
    settings = build_settings(built_values | project.user_values)
    with DuckDBEngine(build.database_path, settings, read_only=True) as engine:
        yield Session(project, engine, settings)


@contextmanager
def open_scratch_session(
    project: Project, macro_files: Sequence[str] = (), spill_directory: Path | None = None
) -> Iterator[Session]:
    """Open a session that has sources and steps but no build, with the macros of
    `sql/macros/NAME.sql` for each name."""
    from ctrwh.engines.duckdb_engine import DuckDBEngine

    with DuckDBEngine(None, project.settings, spill_directory=spill_directory) as engine:
        session = Session(project, engine, project.settings)
        files = [session.models[f"{BUILT_IN_PREFIX}macros/{name}.sql"] for name in macro_files]
        engine.define_macros({name: definition for file in files for name, definition in file.macros.items()})
        yield session


@contextmanager
def annotate_model_errors(model: Model | None) -> Iterator[None]:
    """Add the file of `model` and a line number to a `QueryError` that has none."""
    try:
        yield
    except QueryError as error:
        if model is None or error.file:
            raise
        raise type(error)(error.message, error.line or model.first_line, model.file) from error
