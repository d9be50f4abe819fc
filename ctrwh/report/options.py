"""What the user asks a report to cover, and for whom."""

import calendar
from dataclasses import dataclass
from datetime import date, datetime

from ctrwh.core.errors import UsageError

COMPARISONS = ("previous", "year")
AUDIENCES = ("analyst", "client")


@dataclass(frozen=True)
class ReportOptions:
    """With none of `week`, `month`, `start` and `end`, the report covers the latest period."""

    week: date | str | None = None  # Any day of a complete week.
    campaign: str | None = None
    advertiser: str | None = None
    source: str | None = None
    month: str | None = None  # YYYY-MM.
    start: date | str | None = None
    end: date | str | None = None
    compare: str = "previous"
    audience: str = "analyst"

    def __post_init__(self) -> None:
        for name, value, choices in (("compare", self.compare, COMPARISONS), ("audience", self.audience, AUDIENCES)):
            if value not in choices:
                raise UsageError(f"{name} must be {' or '.join(choices)}, not {value!r}.")
        has_range = self.start is not None or self.end is not None
        if (self.week is not None) + (self.month is not None) + has_range > 1:
            raise UsageError("Give only one of --week, --month, and --from with --to.")

    @property
    def filters(self) -> dict[str, str]:
        """The value that each filtered column must have. Empty for a report on the whole warehouse."""
        values = {"source": self.source, "advertiser": self.advertiser, "campaign": self.campaign}
        return {column: value for column, value in values.items() if value is not None}

    def parse_date_range(self) -> tuple[date, date] | None:
        """Return the first and last day of `month`, or of `start` and `end`. A missing bound is open."""
        if self.month is not None:
            try:
                first_day = datetime.strptime(str(self.month), "%Y-%m").date()
            except ValueError:
                raise UsageError(f"--month takes a month such as 2026-01, not {self.month!r}.") from None
            return first_day, get_month_end(first_day)
        if self.start is None and self.end is None:
            return None
        start = date.min if self.start is None else parse_date(self.start, "--from")
        end = date.max if self.end is None else parse_date(self.end, "--to")
        if start > end:
            raise UsageError(f"--from {start} is after --to {end}.")
        return start, end


def parse_date(value: date | str, option: str) -> date:
    try:
        return value.date() if isinstance(value, datetime) else date.fromisoformat(str(value))
    except ValueError:
        raise UsageError(f"{option} takes a date such as 2026-01-05, not {value!r}.") from None


def get_month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])
