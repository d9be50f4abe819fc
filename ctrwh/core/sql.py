"""Quoting of names and values for SQL."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_table(name: str) -> str:
    """Quote a table name, which may be qualified by its schema."""
    return ".".join(map(quote_identifier, name.split(".")))


def quote_literal(value: Any) -> str:
    """Return `value` as an SQL expression that means the same on every engine."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"cast('{float(value)!r}' as double)" if value == value else "cast('NaN' as double)"
    if isinstance(value, int):
        return str(value) if value >= 0 else f"({value})"
    if isinstance(value, date):
        return f"cast('{value}' as {'timestamp' if isinstance(value, datetime) else 'date'})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(quote_literal, value))}]" if value else "cast([] as varchar[])"
    return "'" + str(value).replace("'", "''") + "'"


def build_values_query(records: Sequence[Mapping[str, Any]]) -> str:
    """Return a query for `records`, which are not empty and all have the same keys in the same order."""
    rows = ", ".join(f"({', '.join(map(quote_literal, record.values()))})" for record in records)
    return f"select * from (values {rows}) as records ({', '.join(map(quote_identifier, records[0]))})"
