"""Deciding whether a user's by-week model gives the same rows week by week as it does whole."""

import re
from collections.abc import Mapping
from datetime import date

from ctrwh.core.sql import quote_table
from ctrwh.execution.session import Session
from ctrwh.models.graph import Graph
from ctrwh.models.model import ALL_WEEKS, Model

# In a macro, these keywords can hide a subquery or a window from the analysis.
OPAQUE_MACRO = re.compile(r"\b(select|from|over)\b", re.IGNORECASE)
CLOCK_FUNCTIONS = {"current_date", "current_timestamp", "get_current_timestamp"}


def explain_whole_computation(
    model: Model, graph: Graph, session: Session, input_weeks: Mapping[str, Mapping[str, str]]
) -> str | None:
    """Return None if `model` is incremental. Otherwise return why not, or "" if its text is not the cause.

    `input_weeks` has the partitions of each input that has weeks.
    """
    import sqlglot

    from ctrwh.models.incremental import CrossWeekError, infer_look_backs

    query = sqlglot.parse_one(session.compiler.compile_model(model, quote_table), "duckdb")
    types = {
        name: session.engine.get_column_types(session.get_relation(name).query) for name in graph.inputs[model.name]
    }
    for name in input_weeks:
        if types[name].get("week") != "date":
            return f"{model.file}: the column `week` of {name} is not a date. Cast it to one"
    for name, definition in graph.get_macros(model).items():
        if not graph.macro_files[name].is_built_in and OPAQUE_MACRO.search(definition):
            return f"{model.file}: the macro {name} holds a query or a window. Write it out in the model"
    calls = {call.name.lower() for call in query.find_all(sqlglot.exp.Anonymous)}
    if CLOCK_FUNCTIONS & model.identifiers or calls & {"now", "today"}:
        return f"{model.file}: it reads the clock. Move that into a view"
    try:
        look_backs = infer_look_backs(query, {name: list(columns) for name, columns in types.items()}, input_weeks)
    except CrossWeekError as error:
        return f"{model.file}, line {error.line}: {error.reason}. Change that line"
    if missing := {name: count for name, count in look_backs.items() if count > model.looks_back.get(name, 0)}:
        entries = ", ".join(
            f"{name} {'all' if count >= ALL_WEEKS else count}" for name, count in sorted(missing.items())
        )
        return f"{model.file}: a week depends on earlier weeks. Put `-- looks back: {entries}` in the header"
    # A look-back counts partitions, so it needs each row to have a week, and the weeks to be seven days apart.
    weeks = {week for partitions in input_weeks.values() for week in partitions}
    is_aligned = "" not in weeks and len({date.fromisoformat(week).weekday() for week in weeks}) <= 1
    return None if is_aligned or not model.looks_back or model.name in model.reads else ""
