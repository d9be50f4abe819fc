"""What the lines above a header say: the period, its aggregation, and the days that are not processed yet."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import PurePath

from ctrwh.readers import dates
from ctrwh.readers.dates import DateRange
from ctrwh.readers.errors import InvalidFileError, format_value
from ctrwh.readers.platforms import Platform
from ctrwh.readers.table import RawTable


class TitleParser:
    """Parses the titles of a file's tables. `fallback_order` is for dates whose order no title settles."""

    def __init__(
        self, tables: Sequence[RawTable], platform: Platform, fallback_order: str | None, has_date_column: bool
    ) -> None:
        self.tables, self.platform, self.has_date_column = tables, platform, has_date_column
        self.order = dates.detect_date_order(tables[0].title) or fallback_order or platform.date_order

    def parse_period(self) -> DateRange | None:
        periods = {self._parse_table_period(table) for table in self.tables}
        if len(periods) > 1 and not self.has_date_column:
            raise InvalidFileError(
                f"{self.tables[0].name} and the files beside it are for different periods. Load them one by one."
            )
        return periods.pop() if len(periods) == 1 else None

    def parse_aggregation(self) -> str | None:
        """Return date, week or month, if Microsoft's title states it."""
        aggregation = _get_field(self.tables[0], "report aggregation")
        if not aggregation:
            return None
        return "week" if aggregation.startswith("week") else "month" if aggregation == "monthly" else "date"

    def parse_last_complete_day(self) -> date | None:
        """Return the last day that the platform had processed, if the report may reach past it."""
        last_days = []
        for table in self.tables:
            is_incomplete, period = _get_field(table, "potential incomplete data"), self._parse_table_period(table)
            if is_incomplete == "false":
                continue
            if day := dates.parse_date(_get_field(table, "last completed available day"), self.order or "mdy"):
                last_days.append(day)
            if day := dates.parse_date(_get_field(table, "first incomplete date"), "mdy"):
                last_days.append(day - timedelta(1))
            if is_incomplete == "true" and period:
                last_days.append(period[1] - timedelta(1))
        return min(last_days, default=None)

    def _parse_table_period(self, table: RawTable) -> DateRange | None:
        start_and_end = " ".join(line for line in table.title if re.match(r"(start|end) date", line.lower()))
        for line in [*table.title, start_and_end]:
            try:
                if period := dates.parse_date_range(line, self.order):
                    return period
                if line.lower().startswith("report time:") and (
                    day := dates.parse_date(line.partition(":")[2], self.order)
                ):
                    return day, day
            except dates.AmbiguousDateError as error:
                if not self.has_date_column:
                    raise create_date_order_error(f"{table.name}, title", error) from None
        pattern = self.platform.file_name_period
        if pattern and (match := re.search(pattern, PurePath(table.archive or table.name).name, re.IGNORECASE)):
            start, end = (dates.parse_date(text, None) for text in match.groups())
            return (start, end) if start and end and start <= end else None
        return None


def create_date_order_error(location: str, error: dates.AmbiguousDateError) -> InvalidFileError:
    return InvalidFileError(
        f"{location}: the date {format_value(error.args[0])} can be read day first or month first, and no other date "
        "in the file settles it. Say which with --dates dmy or --dates mdy."
    )


def _get_field(table: RawTable, label: str) -> str:
    """Return the value of the title line `label: value` in lower case, or an empty string."""
    fields = (line.lower().partition(":") for line in table.title)
    return next((value.strip() for name, _, value in fields if name == label), "")
