"""A file as a header and rows of untyped cells, whatever its format."""

import glob
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ctrwh.core.sql import quote_literal

type HeaderScorer = Callable[[Sequence[str]], int]  # Counts a row's cells that are known column names.


@dataclass(frozen=True)
class Column:
    name: str
    sql: str  # An expression over the table's relation.
    type: str = "text"  # text, integer, number, date or timestamp.

    @classmethod
    def from_constant(cls, name: str, value: str) -> Column:
        return cls(name, quote_literal(value))

    @property
    def text_sql(self) -> str:
        if self.type == "number":
            return f"regexp_replace(cast({self.sql} as varchar), '\\.0$', '')"
        return self.sql if self.type == "text" else f"cast({self.sql} as varchar)"


@dataclass
class RawTable:
    name: str  # As messages give it.
    columns: list[Column]
    relation: str
    title: list[str] = field(default_factory=list)  # The lines above the header.
    partitions: list[Column] = field(default_factory=list)  # Constants from its directory or its export's filters.
    partition_dates: str = ""  # The values of its directories that are dates, whatever their keys.
    archive: str | None = None  # The name of the zip or workbook that holds it, perhaps beside other tables.
    sheet: str | None = None
    encoding: str | None = None
    separator: str = ""
    width: int = 0  # The number of cells in a line of delimited text.
    is_short_sql: str = "false"  # Whether a row has fewer cells than the header.
    is_long_sql: str = "false"

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns, *self.partitions]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.all_columns]

    def locate_row(self, row_number: int) -> str:
        """Return where a person finds the relation's nth row. Row 0 is the header."""
        return f"{self.name}, row {row_number:,}" if row_number else self.name

    def read_rows(self, limit: int, from_start: bool = False) -> list[list[str]]:
        """Return the first rows of delimited text or of a sheet, after the header unless `from_start` is set."""
        return []

    def repair(self) -> bool:
        """Rewrite irregular text that the relation cannot read, and return whether there was anything to try."""
        return False


def quote_path(path: Path) -> str:
    """Quote a path for a DuckDB table function, which would expand it as a glob."""
    return quote_literal(glob.escape(str(path)))
