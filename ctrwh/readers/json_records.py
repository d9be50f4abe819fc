"""JSON: one object a line, or documents such as an API's responses, with the records somewhere inside."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ctrwh.core.sql import quote_literal
from ctrwh.readers.decoding import read_head
from ctrwh.readers.errors import InvalidFileError, TruncatedFileError, get_first_line
from ctrwh.readers.options import MAX_JSON_DOCUMENT_BYTES
from ctrwh.readers.table import Column, RawTable, quote_path
from ctrwh.readers.workspace import Workspace

ENVELOPE_KEY = "_airbyte_data"  # Wraps a whole record.
# Apple gives a row's metrics summed under one of the first keys, and by day under one of the second.
TOTAL_KEYS = ("total", "totalMetrics")
DAILY_KEYS = ("granularity", "granularMetrics")
FIRST_INCOMPLETE_DATE = re.compile(r'"first_?[iI]ncomplete_?[dD]ate"\s*:\s*"([\d-]+)"')  # Search Console's.
WHITE_SPACE = re.compile(r"\s*")


def open_json(workspace: Workspace, name: str, path: Path) -> RawTable | None:
    """Open a UTF-8 file, with a column for each path of keys, or return None if it has no record."""
    import duckdb

    if _is_json_lines(path):
        try:
            return _open_json_lines(workspace, name, path)
        except duckdb.InvalidInputException as error:
            if path.stat().st_size > MAX_JSON_DOCUMENT_BYTES:
                cause = get_first_line(error).replace(str(path), name)
                raise InvalidFileError(f"{name} is not valid JSON Lines: {cause}") from None
    converted, title = _convert_to_json_lines(workspace, name, path)
    try:
        return _open_json_lines(workspace, name, converted, title)
    except duckdb.InvalidInputException as error:
        raise InvalidFileError(f"{name} has a record that cannot be read: {get_first_line(error)}") from None


def expand_envelope(workspace: Workspace, table: RawTable) -> None:
    """Replace a column of JSON text, in which Airbyte's raw tables hold each record, with a column for each key."""
    import duckdb

    envelope = next((column for column in table.columns if column.name == ENVELOPE_KEY), None)
    if envelope is None:
        return
    document = f"cast(nullif({envelope.sql}, '') as json)"
    try:
        pointers = _list_pointers(workspace, document, table.relation)
    except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
        raise InvalidFileError(f"{table.name}: {ENVELOPE_KEY} is not valid JSON: {get_first_line(error)}") from None
    cells = f"json_extract_string({document}, {quote_literal(list(pointers))})"
    table.columns.remove(envelope)
    table.columns += [Column(name, f"{cells}[{number}]") for number, name in enumerate(pointers.values(), 1)]


def _open_json_lines(workspace: Workspace, name: str, path: Path, title: Sequence[str] = ()) -> RawTable | None:
    objects = f"read_ndjson_objects({quote_path(path)}, compression = 'uncompressed', hive_partitioning = false)"
    if not (pointers := _list_pointers(workspace, "json", objects)):
        return None
    columns = [Column(column_name, f"cells[{number}]") for number, column_name in enumerate(pointers.values(), 1)]
    cells = f"json_extract_string(json, {quote_literal(list(pointers))})"
    return RawTable(name, columns, f"(select {cells} as cells from {objects})", list(title))


def _list_pointers(workspace: Workspace, json_sql: str, relation: str) -> dict[str, str]:
    """Return the column name for the JSON pointer of each scalar or list in any of the relation's objects."""
    query = f"select json_group_structure({json_sql}) from {relation}"
    ((structure,),) = workspace.connection.execute(query).fetchall()
    return {
        "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys): ".".join(
            key for key in keys if key != ENVELOPE_KEY
        )
        for keys in _list_key_paths(json.loads(structure or "{}"))
    }


def _is_json_lines(path: Path) -> bool:
    try:
        first = json.loads(read_head(path).lstrip().partition("\n")[0])
    except ValueError, RecursionError:
        return False
    return isinstance(first, dict) and list(_extract_records(first)) == [first]


def _convert_to_json_lines(workspace: Workspace, name: str, path: Path) -> tuple[Path, list[str]]:
    """Copy the records out of JSON documents. Return the copy, and what the documents say of them as title lines."""
    if path.stat().st_size > MAX_JSON_DOCUMENT_BYTES:
        raise InvalidFileError(
            f"{name} is over {MAX_JSON_DOCUMENT_BYTES / 1e6:g} MB and is not JSON Lines. Write one flat object a line."
        )
    converted, decoder = workspace.create_path(), json.JSONDecoder()
    try:
        text, offset = path.read_text(encoding="utf-8-sig").rstrip(), 0
        with converted.open("w", encoding="utf-8") as stream:
            while offset < len(text):
                document, offset = decoder.raw_decode(text, WHITE_SPACE.match(text, offset).end())  # type: ignore[union-attr]
                stream.writelines(json.dumps(record) + "\n" for record in _extract_records(document))
    except (ValueError, RecursionError) as error:
        raise TruncatedFileError(f"{name} is not valid JSON: {error}. Was it cut short?") from None
    return converted, [f"First incomplete date: {day}" for day in FIRST_INCOMPLETE_DATE.findall(text)]


def _extract_records(document: Any) -> Iterator[dict[str, Any]]:
    if isinstance(document, list):
        for item in document:
            yield from _extract_records(item)
    elif not isinstance(document, dict):
        return
    elif document.keys() & {"metadata", "other"} and (metrics := _list_nested_metrics(document)):
        dimensions = {key: value for key, value in document.items() if key not in (*TOTAL_KEYS, *DAILY_KEYS)}
        yield from (dimensions | row for row in metrics if "impressions" in row)
    elif any("click" in key.lower() or key.lower() in ("term", "metrics", "taps", ENVELOPE_KEY) for key in document):
        yield document
    elif rows := _find_longest_list(document):
        yield from _extract_records(rows)
    elif not document.keys() & {"rows", "results", "pagination", "responseAggregationType"}:  # An empty last page.
        yield document


def _list_nested_metrics(row: dict[str, Any]) -> list[dict[str, Any]]:
    days = [day for key in DAILY_KEYS if isinstance(row.get(key), list) for day in row[key] if isinstance(day, dict)]
    return days or [row[key] for key in TOTAL_KEYS if isinstance(row.get(key), dict) and "taps" in row[key]]


def _find_longest_list(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return max(map(_find_longest_list, value.values()), key=len, default=[])
    return value if isinstance(value, list) and value and isinstance(value[0], dict) else []


def _list_key_paths(structure: Any, parent_keys: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(structure, dict):
        for key, value in structure.items():
            yield from _list_key_paths(value, (*parent_keys, key))
    elif parent_keys:
        yield parent_keys
