"""`--format` and `-o`: the result of a query for a person, a spreadsheet or a program."""

import argparse
import codecs
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctrwh.cli.terminal import print_table
from ctrwh.core.errors import UsageError
from ctrwh.core.files import replace_atomically
from ctrwh.core.progress import print_notice
from ctrwh.core.settings import Settings
from ctrwh.core.sql import quote_identifier, quote_literal

if TYPE_CHECKING:
    import duckdb
    import polars as pl

MAX_TABLE_ROWS = 200
COPY_OPTIONS = {"csv": "format csv, header", "json": "format json, array", "parquet": "format parquet"}
WIDE_INTEGER_TYPES = ("bigint", "ubigint", "hugeint", "uhugeint")
CHUNK_BYTES = 2**20


def add_format_options(parser: argparse.ArgumentParser, extra_formats: Sequence[str] = ()) -> None:
    parser.add_argument(
        "--format",
        choices=["table", *COPY_OPTIONS, *extra_formats],
        help="by default a table, or the suffix of -o FILE",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        type=Path,
        help="write to FILE. In a CSV file, text that a spreadsheet would run as a formula gets a leading apostrophe",
    )


def get_output_format(args: argparse.Namespace) -> str:
    suffix = args.output.suffix.lower().lstrip(".") if args.output else ""
    if args.output and (args.format == "table" or (not args.format and suffix not in COPY_OPTIONS)):
        raise UsageError("A file is written as csv, json or parquet. End its name so, or give --format.")
    if args.format == "parquet" and not args.output and sys.stdout.isatty():
        raise UsageError("Parquet is not for a terminal. Give -o FILE.")
    return str(args.format or suffix or "table")


def write_frame(frame: pl.DataFrame, args: argparse.Namespace) -> None:
    """Write `frame` as `--format` and `-o` ask."""
    from ctrwh.engines.duckdb_engine import connect_duckdb

    with connect_duckdb(Settings()) as connection:
        connection.register("frame", frame)
        write_result(connection, "from frame", args)


def write_result(connection: duckdb.DuckDBPyConnection, query: str, args: argparse.Namespace) -> None:
    """Run `query`, and write its rows as `--format` and `-o` ask. A query that fails halfway writes nothing."""
    output_format, result = get_output_format(args), connection.sql(query)
    if result is None:
        return
    if output_format == "table":
        rows = result.limit(MAX_TABLE_ROWS + 1).fetchall()
        print_table(result.columns, rows[:MAX_TABLE_ROWS])
        if len(rows) > MAX_TABLE_ROWS:
            print_notice(f"These are the first {MAX_TABLE_ROWS} rows. `--format csv` gives them all.")
        return
    connection.register("result_rows", result)
    source = "result_rows"
    if output_format == "json":  # Its integer columns are scanned before they are written.
        connection.execute("create or replace temp table result_copy as from result_rows")
        source = "result_copy"
    is_spreadsheet, table = output_format == "csv" and bool(args.output), connection.sql(f"from {source}")
    columns = []
    for name, column_type in zip(map(quote_identifier, table.columns), table.types, strict=True):
        value = name
        if is_spreadsheet and column_type.id == "varchar":  # A spreadsheet would run such text as a formula.
            value = f"regexp_replace({name}, '^([-=+@\\t\\r])', '''\\1')"
        elif output_format == "parquet" and column_type.id == "hugeint":  # Sums of counts would arrive as doubles.
            value = f"cast({name} as decimal(38, 0))"
        elif output_format == "json":
            value = _convert_for_json(name, column_type, _has_unsafe_integers(connection, source, name, column_type))
        columns.append(f"{value} as {name}")
    with tempfile.TemporaryDirectory() as directory:
        path, options = Path(directory, "result"), COPY_OPTIONS[output_format]
        connection.execute(
            f"copy (select {', '.join(columns)} from {source}) to {quote_literal(str(path))} ({options})"
        )
        _copy_to_output(path, args.output, needs_bom=is_spreadsheet and not _is_ascii(path))


def _has_unsafe_integers(connection: duckdb.DuckDBPyConnection, table: str, column: str, column_type: Any) -> bool:
    """Return whether `column` holds an integer of 16 digits or more, which JavaScript may round."""
    if not any(name in str(column_type).lower() for name in (*WIDE_INTEGER_TYPES, "decimal")):
        return False
    test = f"regexp_matches(cast({column} as varchar), '(^|[^0-9.])[0-9]{{16}}')"
    return bool(connection.execute(f"select 1 from {table} where {test} limit 1").fetchall())


def _convert_for_json(value: str, value_type: Any, quote_integers: bool, depth: int = 0) -> str:
    """Return SQL for `value` with NaN and infinities as null and, if `quote_integers`, wide integers as text."""
    if value_type.id in ("double", "float"):
        return f"case when isfinite({value}) then {value} end"
    if value_type.id in (*WIDE_INTEGER_TYPES, "decimal"):
        return f"cast({value} as varchar)" if quote_integers else value
    item = f"item_{depth}"
    if value_type.id in ("list", "array"):
        converted = _convert_for_json(item, value_type.children[0][1], quote_integers, depth + 1)
        return f"list_transform({value}, lambda {item}: {converted})"
    if value_type.id == "map":
        converted = _convert_for_json(item, value_type.children[1][1], quote_integers, depth + 1)
        return f"map(map_keys({value}), list_transform(map_values({value}), lambda {item}: {converted}))"
    if value_type.id == "struct" and all(name for name, _ in value_type.children):
        fields = (
            f"{quote_literal(name)}: "
            + _convert_for_json(f"({value}).{quote_identifier(name)}", child, quote_integers, depth)
            for name, child in value_type.children
        )
        return f"case when {value} is not null then {{{', '.join(fields)}}} end"
    return value


def _is_ascii(path: Path) -> bool:
    with path.open("rb") as file:
        return all(chunk.isascii() for chunk in iter(lambda: file.read(CHUNK_BYTES), b""))


def _copy_to_output(path: Path, output_path: Path | None, needs_bom: bool) -> None:
    """Excel reads a CSV file as UTF-8 only if it starts with a byte order mark."""
    with path.open("rb") as source:
        if output_path is None:
            shutil.copyfileobj(source, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            return
        is_device = output_path.exists() and not output_path.is_file()
        context: AbstractContextManager[Path] = (
            nullcontext(output_path) if is_device else replace_atomically(output_path.resolve())
        )
        with context as destination_path, destination_path.open("wb") as destination:
            destination.write(codecs.BOM_UTF8 * needs_bom)
            shutil.copyfileobj(source, destination)
