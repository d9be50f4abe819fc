"""Column lineage: from a model's columns to the columns of its inputs, and on to the loaded data."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import lineage

from ctrwh.core.sql import quote_table
from ctrwh.models.compiler import Compiler
from ctrwh.models.graph import Graph
from ctrwh.models.model import INPUT_PREFIX

type Column = tuple[str, str]  # A table and one of its columns. The column is "" where only the table is known.


class LineageTracer:
    def __init__(self, graph: Graph, catalog: Mapping[str, list[str]]) -> None:
        """`catalog` has the columns of the published tables, which a model's text omits if it selects `*`."""
        self._graph, self._catalog = graph, catalog
        self._inputs: dict[str, dict[str, set[Column]]] = {}

    def get_inputs(self, table: str, column: str) -> set[Column]:
        """Return the columns that `table.column` is computed from directly."""
        if table not in self._inputs:
            self._inputs[table] = self._trace_model(table)
        return self._inputs[table].get(column.lower(), self._list_input_tables(table))

    def get_sources(self, table: str, column: str) -> set[Column]:
        """Return the columns under data/, and the files, that `table.column` is computed from through any models."""
        pending, visited = {(table, column)}, set()
        while pending:
            visited.add(current := pending.pop())
            if current[0] in self._graph.models and self._graph.models[current[0]].kind != "source":
                pending |= self.get_inputs(*current) - visited
        sources = {
            each
            for each in visited
            if each[0] not in self._graph.models or self._graph.models[each[0]].kind == "source"
        }
        return {(name, column) for name, column in sources if not column or (name, "") not in sources}

    def _list_input_tables(self, table: str) -> set[Column]:
        return {(name, "") for name in (*self._graph.inputs[table], *self._graph.get_files(table))}

    def _trace_model(self, table: str) -> dict[str, set[Column]]:
        """A column is missing from the result where sqlglot cannot follow it."""
        model = self._graph.models[table]
        schema: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)

        def qualify_table(name: str) -> str | None:
            if name in self._graph.models and name not in self._catalog and "*" in self._graph.models[name].columns:
                return None  # An inline model is expanded, because its columns are unknown.
            namespace, _, short_name = name.rpartition(".")
            columns = self._catalog.get(name) or (
                list(self._graph.models[name].columns) if name in self._graph.models else []
            )
            if columns and "*" not in columns:
                schema[namespace or "main"][short_name] = dict.fromkeys(columns, "unknown")
            return quote_table(f"{namespace or 'main'}.{short_name}")

        inputs: dict[str, set[Column]] = {}
        with suppress(SqlglotError):
            sql = Compiler(self._graph.models).compile_model(model, qualify_table)
            roots = (
                lineage(None, sql, schema=schema, dialect="duckdb", trim_selects=False)
                if model.kind != "output"
                else {}
            )
            for column, root in roots.items():
                inputs[column.lower()] = set()
                for node in root.walk():
                    if isinstance(node.source, exp.Table) and node.source.db:
                        name = f"{node.source.db}.{node.source.name}".removeprefix("main.")
                        is_from_driver = name.startswith(INPUT_PREFIX)
                        input_column = exp.to_column(node.name).name.replace("*", "")
                        inputs[column.lower()] |= (
                            self._list_input_tables(table) if is_from_driver else {(name, input_column)}
                        )
                    elif isinstance(node.source, exp.Table | exp.Placeholder):
                        inputs[column.lower()] |= {
                            (path, "") for path in self._graph.get_files(table)
                        } or self._list_input_tables(table)
        return inputs
