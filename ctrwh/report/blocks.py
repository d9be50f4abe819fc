"""The parts that a report is made of. The page shows them all, and the workbook takes the tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ctrwh.core.charts import Chart
from ctrwh.core.formatting import TEXT, Format
from ctrwh.report.data import MAX_ROWS, Row

type Visibility = Literal["always", "wide", "workbook"]  # wide: everywhere but on a phone.
type Tone = Literal["good", "bad", ""]


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    format: Format = TEXT
    visibility: Visibility = "always"
    style: Literal["", "bar", "heat"] = ""  # A bar shows a signed value, and heat shades one from 0 to 1.
    compute: Callable[[Row], Any] | None = None  # The value, where it is not the row's own `key`.
    get_tone: Callable[[Row], Tone] = lambda _: ""

    @cached_property
    def css_classes(self) -> str:
        return " ".join(filter(None, ["text" * self.format.is_text, "wide" * (self.visibility == "wide"), self.style]))

    def get_value(self, row: Row) -> Any:
        return self.compute(row) if self.compute else row.get(self.key)

    def get_format(self, row: Row) -> Format:
        return row.get("formats", {}).get(self.key, self.format)

    def format_cell(self, row: Row) -> str:
        return self.get_format(row)(self.get_value(row))


@dataclass
class Table:
    """A column with no value in any row is left out.

    A row may have a `note` to show under its first cell, `formats` by column key, and `marked` keys to emphasise.
    """

    name: str  # Of its sheet.
    model: str  # Where to query it.
    columns: Sequence[Column]
    rows: Sequence[Row]
    title: str = ""
    visible_row_count: int = 10  # Before the reader expands it. With 0, it is only in the workbook.
    in_summary: bool = False  # Whether the Markdown summary shows its first rows.

    def __post_init__(self) -> None:
        self.columns = [
            column
            for index, column in enumerate(self.columns)
            if index == 0 or any(column.get_value(row) is not None for row in self.rows)
        ]
        self.is_truncated = len(self.rows) >= MAX_ROWS
        self.rows = self.rows[:MAX_ROWS]

    def describe_extent(self, row_count: int) -> str:
        """Return how much of the model its first `row_count` rows are."""
        return f"{'all' if row_count >= len(self.rows) and not self.is_truncated else 'the first'} {row_count:,}"

    def get_bar_length(self, column: Column, row: Row) -> float:
        """Return the size of a cell, from 0 to 1, relative to the largest that is visible at first."""
        largest = max(abs(column.get_value(other)) for other in self.rows[: self.visible_row_count])
        return float(min(abs(column.get_value(row)) / (largest or 1), 1))


@dataclass
class TreeNode:
    """A cluster or a term. The root stands for all terms, and is not shown."""

    row: Row
    children: list[TreeNode] = field(default_factory=list)

    @property
    def omitted_term_count(self) -> int:
        return int(self.row["terms"] - sum(child.row["terms"] for child in self.children))


@dataclass
class Charts:
    charts: Sequence[Chart]


@dataclass
class TableGroup:
    """Narrow tables, side by side where the page is wide enough."""

    tables: Sequence[Table]


type Block = Table | TableGroup | TreeNode | Charts | str  # A str is a footnote.


@dataclass
class Section:
    label: str  # In the page's menu.
    title: str
    lead: str = ""
    blocks: Sequence[Block] = ()
    highlights: Sequence[str] = ()  # Sentences for the first screen. A section may have only these.

    def __post_init__(self) -> None:
        is_lead_only = bool(self.lead) and not self.blocks
        self.blocks = [block for block in self.blocks if (block.rows if isinstance(block, Table) else block)]
        self.is_visible = is_lead_only or bool(self.blocks)  # Not if all its tables are empty.

    def list_tables(self) -> list[Table]:
        groups = (block.tables if isinstance(block, TableGroup) else [block] for block in self.blocks)
        return [block for group in groups for block in group if isinstance(block, Table)]
