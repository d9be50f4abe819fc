"""A file to load, opened and understood: the readers' interface to `loading`."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from ctrwh.readers.cells import CellReader, Part, Projection
from ctrwh.readers.columns import COLUMN_TYPES, REQUIRED_COLUMNS, TIME_COLUMNS, Layout
from ctrwh.readers.dates import DateRange
from ctrwh.readers.errors import InvalidFileError, format_value
from ctrwh.readers.inputs import DATE_VALUE, Input
from ctrwh.readers.opening import Report, SavedMapping, open_report
from ctrwh.readers.options import ReadOptions
from ctrwh.readers.performance import PerformanceRows
from ctrwh.readers.periods import PeriodReader
from ctrwh.readers.platforms import get_platforms, normalize_name
from ctrwh.readers.syncs import create_row_key
from ctrwh.readers.table import Column
from ctrwh.readers.workspace import Workspace


def open_file(
    workspace: Workspace, source: Input | Path, options: ReadOptions, saved_mappings: Sequence[SavedMapping] = ()
) -> InputFile:
    """Open an input and match its header. `saved_mappings` are what `InputFile.update_mappings` last returned."""
    source = source if isinstance(source, Input) else Input(source)
    return InputFile(workspace, source.name, open_report(workspace, source, options, saved_mappings), options)


class InputFile:
    def __init__(self, workspace: Workspace, name: str, report: Report, options: ReadOptions) -> None:
        layouts, layout = report.layouts, report.layouts[0]
        self.name = name
        self.connection = workspace.connection
        self.kind = layout.kind  # performance, bids, hierarchy or predictions.
        self.report_kind = layout.report_kind  # search_terms or keywords.
        self.platform = layout.platform.name
        self.platform_label = layout.platform.label
        self.notices = list(report.notices)  # Complete after `execute_over_rows`.
        self.titles = [line for part in layouts for line in part.table.title]
        self.ignored_columns = list(dict.fromkeys(name for part in layouts for name in part.ignored_columns))
        self.encoding = ", ".join(sorted({part.table.encoding or "" for part in layouts} - {""})) or None
        self.partition_keys = _list_partition_keys(layouts)
        self._report, self._options = report, options
        self._has_dated_partitions = len({part.table.partition_dates for part in layouts}) > 1
        self._attribute_keys = sorted({key for part in layouts for key in part.attributes})
        self._cells = CellReader(workspace, [self._create_part(part) for part in layouts], COLUMN_TYPES, options)
        self._periods = PeriodReader(self._cells, layout, report.saved_mapping.get("grain"))
        self.has_date_column = bool(self._periods.columns)
        self.has_click_types = "click_type" in self._cells.types

    @property
    def stated_period(self) -> DateRange | None:
        """The days that --period, the title or the tables beside the rows say that the file covers."""
        return self._periods.stated_period

    @cached_property
    def last_complete_day(self) -> date | None:
        """The last day that the platform had processed, if the file says so."""
        return self._periods.titles.parse_last_complete_day()

    def get_last_day(self) -> date:
        return self._periods.get_last_day()

    def get_first_weekday(self) -> int:
        return self._periods.get_first_weekday()

    def locate_value(self, column: str, text: str) -> str:
        """Return the file and the line in which `column` first holds `text`."""
        return self._cells.locate_value(column, text)

    def omits_unclicked_rows(self, source: str) -> bool:
        """Return whether the report of `source` lists mostly clicked rows. A Fivetran source ends with its platform."""
        platforms = (get_platforms().get(name) for name in (self.platform, source.rpartition("/")[2]))
        return self.report_kind == "search_terms" and any(
            platform and platform.omits_unclicked_search_terms for platform in platforms
        )

    def update_mappings(self, saved_mappings: Sequence[SavedMapping]) -> list[SavedMapping]:
        """Return `saved_mappings` with this header's --map, --keep and inferred grain."""
        header = self._report.header_keys
        saved = next((saved for saved in saved_mappings if list(saved["header"]) == header), {})
        keep = {normalize_name(name): name for name in (*saved.get("keep", ()), *self._options.keep)}
        optional = {"keep": list(keep.values()), "grain": self._periods.get_inferred_grain()}
        entry: dict[str, Any] = {"map": {**saved.get("map", {}), **self._options.columns}}
        entry |= {key: value for key, value in optional.items() if value}
        others = [other for other in saved_mappings if other is not saved]
        return [*others, {"header": header, **entry}] if any(entry.values()) else others

    def execute_over_rows(
        self, build_statement: Callable[[str], str], first_weekday: int = 0, source: str | None = None
    ) -> list[str]:
        """Run `build_statement(query)` over the query of the canonical rows, and return the names of its columns.

        The statement runs again if a row contradicts what a sample showed, so it must be idempotent. It must read
        `term` or `term_id`, which carry the validation.
        """
        if self.kind != "performance":
            return self._execute_over_list(build_statement, first_weekday)
        self._reject_overlapping_downloads()
        rows = PerformanceRows(self._report, self._cells, self._periods, self._attribute_keys, first_weekday, source)
        self._cells.execute(rows.plan, lambda typed_rows: build_statement(rows.build_query(typed_rows)))
        self.notices = [*self._report.notices, *self._periods.list_notices(), *rows.list_notices()]
        return rows.column_names

    def _execute_over_list(self, build_statement: Callable[[str], str], first_weekday: int) -> list[str]:
        names = list(self._cells.types)

        def plan(sample: bool) -> Projection:
            projection = self._cells.create_projection(
                [name for name in REQUIRED_COLUMNS[self.kind] if name != "level1"]
            )
            projection.aside = self._cells.build_blank_aside()
            if self.kind == "predictions":
                self._periods.add_columns(projection, first_weekday, sample)
            if "bid" in names:
                projection.error_conditions["bid"] += " or bid < 0"
                projection.hints["bid"] = " A bid is zero or more."
            return projection

        values = {name: name for name in names} | {"term": "case when is_data then term end"}
        if "bid" in names and normalize_name(self._cells.get_header_name("bid")).endswith("micros"):
            values["bid"] = "bid / 1e6"
        columns = ", ".join(f"{sql} as {name}" for name, sql in values.items())
        query = f"select case when is_data then stable_hash(term) end as term_id, {columns}"
        self._cells.execute(plan, lambda typed_rows: build_statement(f"{query} from {typed_rows}"))
        return ["term_id", *names]

    def _reject_overlapping_downloads(self) -> None:
        """Parts add up, so a day must not be in two dated directories, unless they hold a log or syncs."""
        if "partition_dates" not in self._cells.types or "synced_at" in self._cells.types:
            return
        if day := self._periods.find_shared_date("partition_dates"):
            raise InvalidFileError(
                f"{self.name} has rows for {format_value(day)} in several directories that are named for dates, so "
                "they may be downloads that overlap. Load those directories one by one."
            )

    def _create_part(self, layout: Layout) -> Part:
        columns = dict(layout.columns)
        for index, key in enumerate(self._attribute_keys):
            if key in layout.attributes:
                columns[f"attribute_{index}"] = layout.attributes[key]
        has_own_dates = any(columns.get(group[0]) in layout.table.columns for group in TIME_COLUMNS)
        if has_own_dates and layout.kind == "performance" and self._has_dated_partitions:
            columns["partition_dates"] = Column.from_constant("partition dates", layout.table.partition_dates)
        if "synced_at" in columns:
            columns["row_key"] = create_row_key(layout)
        return layout.table, columns


def _list_partition_keys(layouts: Sequence[Layout]) -> list[str]:
    """List the keys of `attributes` that split the traffic: not the kept columns, and not the dates of downloads."""
    return sorted(
        {
            key
            for layout in layouts
            for key, column in layout.attributes.items()
            if column not in layout.table.columns and not DATE_VALUE.fullmatch(column.sql.strip("'"))
        }
    )
