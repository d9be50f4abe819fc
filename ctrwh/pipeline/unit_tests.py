"""Unit tests of models, written in YAML: rows in, rows out."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from ctrwh.core.errors import CtrwhError, QueryError, UsageError, suggest_name
from ctrwh.core.sql import quote_identifier, quote_literal
from ctrwh.execution.session import Relation, Session, annotate_model_errors, open_scratch_session
from ctrwh.models.graph import Graph
from ctrwh.models.library import read_models
from ctrwh.storage.project import Project

DEFAULT_TOLERANCE = 1e-6
UNKNOWN_TYPE = '"null"'
type Row = dict[str, Any]


class UnitTest(msgspec.Struct, forbid_unknown_fields=True):
    model: str
    expected: list[dict[str, Any]]
    inputs: dict[str, list[dict[str, Any]]] = {}
    settings: dict[str, Any] = {}
    tolerance: float = DEFAULT_TOLERANCE  # Relative, for fractional numbers.
    description: str = ""


@dataclass(frozen=True)
class UnitTestResult:
    file: str
    name: str
    model: str
    missing_rows: list[Row] = field(default_factory=list)  # Expected, but not in the model's result.
    unexpected_rows: list[Row] = field(default_factory=list)
    error: str | None = None

    @property
    def passed(self) -> bool:
        return not (self.missing_rows or self.unexpected_rows or self.error)


def run_unit_tests(project: Project, model_names: Sequence[str]) -> list[UnitTestResult]:
    tests = list(_read_tests(project.root))
    tested_models, requested_models = {test.model.lower() for *_, test in tests}, {name.lower() for name in model_names}
    for name in sorted(requested_models - tested_models):
        raise UsageError(
            f"No file in {project.root / 'tests'} tests the model {name!r}.{suggest_name(name, tested_models)}"
        )
    results = []
    for file, name, test in tests:
        if not requested_models or test.model.lower() in requested_models:
            try:
                results.append(
                    UnitTestResult(file, name, test.model, *_run_test(project.override_settings(test.settings), test))
                )
            except CtrwhError as error:
                results.append(UnitTestResult(file, name, test.model, error=str(error)))
    return results


def _read_tests(root: Path) -> Iterator[tuple[str, str, UnitTest]]:
    for path in sorted((root / "tests").rglob("*.y*ml")):
        file = path.relative_to(root).as_posix()
        try:
            for name, content in (msgspec.yaml.decode(path.read_bytes(), type=dict[str, Any] | None) or {}).items():
                try:
                    yield file, name, msgspec.convert(content, UnitTest)
                except msgspec.ValidationError as error:
                    raise CtrwhError(
                        f"{file}, test {name!r}: {error}. A test has a model, inputs and expected rows."
                    ) from None
        except (msgspec.DecodeError, ValueError) as error:
            raise CtrwhError(f"{file} must be YAML that maps names to tests: {error}") from None


def _run_test(project: Project, test: UnitTest) -> tuple[list[Row], list[Row]]:
    """Return the missing and the unexpected rows. Only the columns that the expected rows name are compared."""
    models = read_models(project)
    graph, name = Graph(models, project.settings), test.model.lower()
    upstream = graph.get_upstream([name])
    inputs = {table.lower(): rows for table, rows in test.inputs.items()}
    for table in sorted(inputs.keys() - set(upstream)):
        raise CtrwhError(f"{name} does not read {table}.{suggest_name(table, upstream)}")
    with open_scratch_session(project) as session:
        session.models = models
        fixture = Fixture(session, graph, inputs)
        actual_rows = session.fetch_records(result := fixture.bind_model(name))
        types = session.engine.get_column_types(result.query)
    columns = list(dict.fromkeys(column for row in test.expected for column in row)) or list(types)
    for column in (column for column in columns if column not in types):
        raise CtrwhError(f"{name} has no column {column!r}.{suggest_name(column, types)}")
    missing_rows, remaining_rows = [], [{column: row[column] for column in columns} for row in actual_rows]
    for expected in sorted(test.expected, key=len, reverse=True):
        matches = (
            row
            for row in remaining_rows
            if all(are_values_equal(value, row[key], test.tolerance) for key, value in expected.items())
        )
        if (match := next(matches, None)) is None:
            missing_rows.append(expected)
        else:
            remaining_rows.remove(match)
    return missing_rows, remaining_rows


class Fixture:
    """The tables of one test: the given rows, the models computed from them, and no rows for all others."""

    def __init__(self, session: Session, graph: Graph, inputs: dict[str, list[Row]]) -> None:
        self._session, self._graph, self._inputs = session, graph, inputs
        self._types: dict[str, dict[str, str]] = {}
        session.engine.define_macros(
            {name: sql for name, sql in graph.macros.items() if graph.macro_files[name].is_built_in}
        )

    def bind_model(self, name: str) -> Relation:
        model = self._graph.models[name]
        if model.driver or model.kind in ("source", "output"):
            raise CtrwhError(f"{name} is not computed by its SQL alone, so give its rows under `inputs`.")
        self._define_macros(name)
        return self._session.bind_model(model, lambda table: self._bind_input(table, name))

    def _bind_input(self, name: str, reader: str) -> Relation | None:
        if name not in self._graph.models:
            return None
        if name in self._inputs or name == reader or self._inputs.keys().isdisjoint(self._graph.get_upstream([name])):
            return _build_rows(name, self._get_types(name), self._inputs.get(name, []))
        if self._graph.models[name].driver:
            return _build_rows(name, self._get_types(name), [])
        return self._session.materialize(self.bind_model(name))

    def _get_types(self, name: str) -> dict[str, str]:
        """Bind the model to empty inputs. Where that is impossible, only the columns that it casts have a type."""
        if name not in self._types:
            model, engine = self._graph.models[name], self._session.engine
            self._types[name] = engine.get_column_types(model.empty_query)
            if not model.driver:
                self._define_macros(name)
                tables = {
                    table: _build_rows(table, self._get_types(table), [])
                    for table in model.reads
                    if table in self._graph.models
                }
                with suppress(QueryError):
                    self._types[name] = engine.get_column_types(self._session.bind_model(model, tables).query)
        return self._types[name]

    def _define_macros(self, name: str) -> None:
        if not (model := self._graph.models[name]).is_built_in:
            with annotate_model_errors(model):
                self._session.engine.define_macros(self._graph.get_macros(model))


def _build_rows(table: str, types: dict[str, str], rows: list[Row]) -> Relation:
    """Return `rows` with every column of `types`. A column that a row omits is null."""
    for column in (column for row in rows for column in row if column not in types):
        raise CtrwhError(f"{table} has no column {column!r}.{suggest_name(column, types)}")

    def build_value(row: Row, column: str) -> str:
        value = row.get(column)
        literal = (
            f"map({quote_literal(list(value))}, {quote_literal(list(value.values()))})"
            if isinstance(value, dict)
            else quote_literal(value)
        )
        return literal if types[column] == UNKNOWN_TYPE else f"cast({literal} as {types[column]})"

    values = ", ".join(f"({', '.join(build_value(row, column) for column in types)})" for row in rows or [{}])
    return Relation(f"(from (values {values}) as rows ({', '.join(map(quote_identifier, types))}) where {bool(rows)})")


def are_values_equal(expected: Any, actual: Any, tolerance: float) -> bool:
    if isinstance(actual, float | Decimal) and isinstance(expected, int | float):
        return math.isclose(expected, actual, rel_tol=tolerance, abs_tol=1e-12) or (
            math.isnan(expected) and math.isnan(actual)
        )
    if isinstance(actual, list) and isinstance(expected, list):
        return len(actual) == len(expected) and all(
            are_values_equal(*pair, tolerance) for pair in zip(expected, actual, strict=True)
        )
    if isinstance(actual, date | datetime | str) and expected is not None:  # YAML types a value by its spelling.
        return str(actual).removesuffix(" 00:00:00") == str(expected).removesuffix(" 00:00:00")
    return bool(expected == actual)
