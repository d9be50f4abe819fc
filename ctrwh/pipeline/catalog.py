"""The catalog: what each table, column and setting means, and where it comes from."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ctrwh.core.errors import UsageError, suggest_name
from ctrwh.core.settings import flatten_settings, format_toml_value, get_description
from ctrwh.execution.session import Session, open_session
from ctrwh.models.graph import Graph
from ctrwh.models.library import read_models
from ctrwh.storage.project import Project

MAX_LISTED_LOADS = 10


@dataclass(frozen=True)
class Description:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    notes: tuple[str, ...] = ()


def describe_catalog(project: Project, table: str | None, include_lineage: bool = True) -> Description:
    """See `Warehouse.describe`."""
    if table == "settings":
        values = flatten_settings(project.settings)
        rows = [(key, format_toml_value(value), get_description(key)) for key, value in values.items()]
        return Description(["setting", "value", "meaning"], rows)
    with open_session(project) as session:
        if table is None:
            return Description(
                ["name", "kind", "description"], session.fetch_rows(session.bind_step("catalog/steps/public_tables"))
            )
        return _describe_table(session, Graph(read_models(project), project.settings), table.lower(), include_lineage)


def _describe_table(session: Session, graph: Graph, name: str, include_lineage: bool) -> Description:
    catalog = defaultdict(list)
    for table, *column in session.fetch_rows(session.bind_step("catalog/steps/table_columns")):
        catalog[table].append(column)
    name = name.removeprefix("main.")
    if name not in catalog:
        remedy = " Run `ctrwh build`." if name in graph.models else suggest_name(name, graph.models)
        raise UsageError(f"The published warehouse has no table {name!r}.{remedy}")
    headings, model = ["column", "type", "meaning", "made_from", "loaded_from"], graph.models.get(name)
    if model is None or not include_lineage:
        return Description(headings, [(*column, "", "") for column in catalog[name]])

    from ctrwh.models.lineage import LineageTracer

    tracer = LineageTracer(graph, {table: [column[0] for column in columns] for table, columns in catalog.items()})
    rows = [
        (
            *column,
            _format_columns(tracer.get_inputs(name, column[0])),
            _format_columns(tracer.get_sources(name, column[0])),
        )
        for column in catalog[name]
    ]
    notes = {
        "One row per": model.grain,
        "Model": [f"{model.file} ({model.kind}{' by week' * model.by_week})"],
        "Reads": [*graph.inputs[name], *graph.get_files(name)],
        "Read by": [other for other, inputs in graph.inputs.items() if name in inputs],
        "Loads": _list_loads(session, graph, name),
    }
    lines = [model.description, *(f"{label}: {', '.join(items)}" for label, items in notes.items() if items)]
    return Description(headings, rows, tuple(filter(None, lines)))


def _list_loads(session: Session, graph: Graph, name: str) -> list[str]:
    """Return the latest loads that stored rows upstream of the model `name`."""
    collections = {
        graph.models[upstream].collection
        for upstream in graph.get_upstream([name])
        if graph.models[upstream].kind == "source"
    }
    paths = {part.path for part in session.store.parts if part.collection in collections}
    loads = [f"{load.load_id} ({load.file})" for load in session.store.loads if paths.intersection(load.parts)]
    earlier_count = len(loads) - MAX_LISTED_LOADS
    return [f"{earlier_count} earlier"] * (earlier_count > 0) + loads[-MAX_LISTED_LOADS:]


def _format_columns(columns: Collection[tuple[str, str]]) -> str:
    return ", ".join(sorted(f"{table}.{column}" if column else table for table, column in columns))
