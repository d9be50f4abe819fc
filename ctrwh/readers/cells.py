"""Typing a file's cells strictly: the first value that cannot be read stops the load, and is named with its line."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ctrwh.core.sql import quote_literal
from ctrwh.readers.delimited import TOO_MANY_CELLS
from ctrwh.readers.errors import InvalidFileError, TruncatedFileError, format_value, get_first_line
from ctrwh.readers.numbers import AmbiguousDecimalError, NumberExample, NumberFormat, detect_number_format
from ctrwh.readers.options import MAX_CELL_LENGTH, ReadOptions
from ctrwh.readers.platforms import detect_languages
from ctrwh.readers.table import Column, RawTable
from ctrwh.readers.workspace import Workspace, read_query

type Part = tuple[RawTable, Mapping[str, Column]]

SAMPLE_ROWS = 20_000
SAMPLE_PARTS = 20
LEADING_CELLS = [f"cell_{number}" for number in range(1, 7)]  # A total's label may be in any of these.
INVALID_CELL = "invalid cell"  # The message of the SQL error that stops a statement at an invalid row.
EXPECTED_VALUES = {
    "count": "a whole number, zero or more",
    "flag": "0 or 1",
    "number": "a number",
    "rate": "a rate between 0 and 1",
    "day": "a date between 1990 and 2099, such as 2026-02-02",
    "timestamp": "a timestamp, such as 2026-02-02T03:00:00Z",
    "term": "the term, which this spreadsheet error has replaced",
}
NUMERIC_TYPES = ("count", "number", "rate")


@dataclass
class Projection:
    """How to compute typed rows from the relation of a `CellReader`."""

    values: dict[str, str]  # SQL for each typed column.
    error_conditions: dict[str, str]  # SQL for whether each column's cell is invalid.
    aside: str = "cast(null as varchar)"  # SQL for why a row is not data. Its cells are then not validated.
    join: str = ""
    hints: dict[str, str] = field(default_factory=dict)  # What to add to each column's error message.


class CellReader:
    """The tables of one file as one relation, in which the cells of our column x are named x_cell."""

    def __init__(
        self, workspace: Workspace, parts: Sequence[Part], types: Mapping[str, str], options: ReadOptions
    ) -> None:
        self.connection, self.parts, self.options = workspace.connection, parts, options
        self.types = {name: types.get(name, "text") for _, columns in parts for name in columns}
        self.storage_types = {}  # The file's own type where it suits the column, and otherwise text.
        for name, column_type in self.types.items():
            stored_types = {columns[name].type for _, columns in parts if name in columns}
            suitable = {"integer", "number"} if column_type in NUMERIC_TYPES else set()
            is_suitable = stored_types <= ({"date", "timestamp"} if column_type == "day" else suitable)
            self.storage_types[name] = max(stored_types) if is_suitable else "text"
        self.number_format = NumberFormat()

    def get_header_name(self, name: str) -> str:
        """Return what the file calls one of our columns."""
        return next(columns[name].name for _, columns in self.parts if name in columns)

    def build_relation(self, sample: bool = False) -> str:
        selects = [self._build_part_select(*part) for part in (self.parts[:SAMPLE_PARTS] if sample else self.parts)]
        return f"({' union all '.join(selects)}{f' limit {SAMPLE_ROWS}' * sample})"

    def fetch_rows(self, build_statement: Callable[[], str]) -> list[tuple[Any, ...]]:
        """Run a statement over the relation, and again over a repaired copy if the text is irregular."""
        import duckdb

        while True:
            try:
                return self.connection.execute(build_statement()).fetchall()
            except duckdb.IOException, duckdb.OutOfMemoryException, duckdb.InterruptException:
                raise
            except duckdb.BinderException, duckdb.ParserException, duckdb.CatalogException:  # Faults of the statement.
                raise
            except duckdb.Error as error:
                if INVALID_CELL in get_first_line(error):
                    raise _InvalidCellError from None
                if not sum(table.repair() for table, _ in self.parts):
                    raise InvalidFileError(f"{self.parts[0][0].name} cannot be read: {get_first_line(error)}") from None

    def build_value_sql(self, name: str) -> str:
        """Return SQL for a cell's value, or null if it is missing or invalid. A count may still have a fraction."""
        cell, column_type, storage_type = f"{name}_cell", self.types[name], self.storage_types[name]
        if column_type == "day":
            return f"check_year(try_cast({cell} as date))"
        if column_type not in NUMERIC_TYPES:
            return f"read_{column_type}({cell})"
        if column_type == "count" and storage_type == "integer":
            return f"case when {cell} between 0 and 1000000000000 then cast({cell} as bigint) end"
        if storage_type != "text":
            return f"cast({cell} as double)"
        return self.number_format.build_parse_sql(cell, column_type)

    def create_projection(self, required: Sequence[str]) -> Projection:
        """Type every column. One that is not `required` may be missing, but not invalid."""
        values, conditions = {}, {}
        for name, column_type in self.types.items():
            value = self.build_value_sql(name)
            if column_type == "count" and self.storage_types[name] != "integer":  # Named, to parse it only once.
                values[f"{name}_number"], value = value, f"check_count({name}_number)"
            values[name] = value
            if column_type in ("term", "text"):
                conditions[name] = f"is_too_long({name}_cell, {MAX_CELL_LENGTH})"
                conditions[name] += f" or {name} is null" * (name in required)
                conditions[name] += " or is_spreadsheet_error(term_cell)" * (name == "term")
                continue
            is_invalid = {
                "rate": f"not coalesce({name} between 0 and 1, false)",
                "number": f"check_finite({name}) is null",
            }.get(column_type, f"{name} is null")
            is_allowed = "false" if name in required else f"is_missing({name}_cell)"
            conditions[name] = f"case when {is_invalid} then not {is_allowed} end"
        return Projection(values, conditions | {"is_long": "is_long"})

    def build_blank_aside(self) -> str:
        """Return a `Projection.aside` that sets aside the rows in which every column is empty."""
        is_blank = " and ".join(f"{name} is null and is_missing({name}_cell)" for name in self.types)
        return f"case when {next(iter(self.types))} is null then case when {is_blank} then '' end end"

    def execute(self, plan: Callable[[bool], Projection], build_statement: Callable[[str], str]) -> None:
        """Run a statement over the typed rows, whose column `is_data` raises an error at an invalid row.

        `plan(sample)` detects the formats, from the first rows or from all. A sample saves a pass, and is safe because
        parsing is strict: a value that contradicts it is an error, and the whole file is then consulted.
        """
        for sample in (True, False):
            try:
                self._detect_number_format(sample)
                projection = plan(sample)
                self.fetch_rows(lambda: build_statement(self._build_validated_rows(projection)))  # noqa: B023
                return
            except AmbiguousDecimalError as error:
                if not sample:
                    name, value = error.args
                    raise InvalidFileError(
                        f"{self.locate_value(name, value)}: {self.get_header_name(name)} is {format_value(value)}, and "
                        "nothing in the file shows whether that mark groups thousands or starts a fraction. "
                        "Give the decimal mark with --decimal point or --decimal comma."
                    ) from None
            except _InvalidCellError:
                continue
        raise self._create_cell_error(projection)

    def locate_value(self, name: str, text: str) -> str:
        """Return the file and the line in which a column first holds `text`."""
        condition = f"contains(lower(cast({name}_cell as varchar)), lower({quote_literal(text)}))"
        for part in self.parts:
            if row := self._find_first_row(part, "row_number", lambda rows: rows, condition):
                return part[0].locate_row(row[0])
        return self.parts[0][0].name

    def _build_part_select(self, table: RawTable, columns: Mapping[str, Column]) -> str:
        cells = []
        for name, storage_type in self.storage_types.items():
            column = columns.get(name, Column(name, "cast(null as varchar)" if storage_type == "text" else "null"))
            cells.append(f"{column.text_sql if storage_type == 'text' else column.sql} as {name}_cell")
        leading = (column.sql for column in table.columns if column.type == "text")
        cells += [f"{next(leading, quote_literal(''))} as {name}" for name in LEADING_CELLS]
        cells += [f"{table.is_short_sql} as is_short", f"{table.is_long_sql} as is_long"]
        return f"select {', '.join(cells)} from {table.relation}"

    def _detect_number_format(self, sample: bool) -> None:
        names = [
            name for name in self.types if self.types[name] in NUMERIC_TYPES and self.storage_types[name] == "text"
        ]
        if self.options.decimal != "auto":
            self.number_format = NumberFormat("," if self.options.decimal == "comma" else ".", is_grouped=True)
        elif names:
            cells = ", ".join(f"{name}_cell" for name in names)
            pairs = f"select unnest({quote_literal(names)}) as name, unnest([{cells}]) as cell"
            rows = self.fetch_rows(
                lambda: (
                    f"with cells as ({pairs} from {self.build_relation(sample)}) from ({read_query('number_examples')})"
                )
            )
            examples = [NumberExample(name, cell, self.types[name] == "count", count) for name, cell, count in rows]
            table = self.parts[0][0]
            is_localized = table.separator and not table.sheet  # Other formats write numbers alike in every language.
            expects_comma = table.separator == ";" or any(
                is_localized and language.decimal_comma for language in detect_languages(table.names)
            )
            self.number_format = detect_number_format(examples, expects_comma)

    def _build_typed_rows(self, projection: Projection, relation: str) -> str:
        values = ", ".join(f"{sql} as {name}" for name, sql in projection.values.items())
        cases = " ".join(f"when {condition} then '{name}'" for name, condition in projection.error_conditions.items())
        return f"""
            select *, case when aside is not null then null {cases} end as invalid_column from (
                select *, {projection.aside} as aside
                from (select cells.*, {values} from {relation} as cells {projection.join})
            )"""

    def _build_validated_rows(self, projection: Projection) -> str:
        is_data = f"case when invalid_column is null then aside is null else error('{INVALID_CELL}') end"
        return f"(select *, {is_data} as is_data from ({self._build_typed_rows(projection, self.build_relation())}))"

    def _create_cell_error(self, projection: Projection) -> InvalidFileError:
        selected = ", ".join(
            ["row_number", "invalid_column", *(f"cast({name}_cell as varchar)" for name in self.types)]
        )
        build_rows = partial(self._build_typed_rows, projection)
        for part in self.parts:
            if row := self._find_first_row(part, selected, build_rows, "invalid_column is not null"):
                table, (row_number, name, *cells) = part[0], row
                location = table.locate_row(row_number)
                if name == "is_long":
                    return InvalidFileError(f"{location}: {TOO_MANY_CELLS.format(table.width)}")
                if name == "is_short":
                    return TruncatedFileError(
                        f"{location}: there are fewer cells than the header's {table.width}. Was the file cut short?"
                    )
                cause = self._describe_invalid_cell(name, cells[list(self.types).index(name)])
                return InvalidFileError(f"{location}: {cause}{projection.hints.get(name, '')}")
        return InvalidFileError(f"{self.parts[0][0].name} changed while it was being read. Load it again.")

    def _describe_invalid_cell(self, name: str, cell: str | None) -> str:
        header_name = self.get_header_name(name)
        if cell is None or not cell.strip():
            return f"{header_name} is empty. Fill it in, or remove the row."
        if len(cell) > MAX_CELL_LENGTH:
            return f"{header_name} has {len(cell):,} characters, and the limit is {MAX_CELL_LENGTH:,}. Shorten it."
        expected = EXPECTED_VALUES.get(self.types[name], "text")
        return f"{header_name} is {format_value(cell)}, and must be {expected}. Correct the value."

    def _find_first_row(
        self, part: Part, selected: str, build_rows: Callable[[str], str], condition: str
    ) -> tuple[Any, ...] | None:
        """Return a part's first row that meets `condition`. `build_rows` takes its cells, with a `row_number`."""

        def build_query() -> str:
            numbered = f"(select *, row_number() over () as row_number from ({self._build_part_select(*part)}))"
            return f"select {selected} from ({build_rows(numbered)}) where {condition} order by row_number limit 1"

        self.connection.execute("set preserve_insertion_order = true")
        try:
            return next(iter(self.fetch_rows(build_query)), None)
        finally:
            self.connection.execute("set preserve_insertion_order = false")


class _InvalidCellError(Exception):
    """A statement stopped at a row that fails one of its projection's conditions."""
