"""The period and the week of each row, from the file's date column or its title."""

import re
import shlex
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any

from ctrwh.core.sql import quote_literal
from ctrwh.readers import dates
from ctrwh.readers.cells import CellReader, Projection
from ctrwh.readers.columns import TIME_COLUMNS, Layout
from ctrwh.readers.dates import DateRange
from ctrwh.readers.platforms import get_languages, normalize_name
from ctrwh.readers.titles import TitleParser, create_date_order_error

EPOCH_MONDAY = date(1989, 12, 18)  # Before every date that can be loaded.
DAY_NUMBER_ONE = date(2001, 1, 1)  # A Monday, for data whose days are numbers.
MAX_DISTINCT_DATES = 100_000
MIN_DATES_TO_INFER_GRAIN = 3
ISO_DATE = re.compile(r"\s*\d{4}-\d\d-\d\d")


def get_week(period: DateRange, first_weekday: int) -> date | None:
    """Return the week that holds `period`, or most of a period of seven days."""
    start, end = period
    if (end - start).days == 6:
        return dates.get_week_start(start + timedelta(3), first_weekday)
    week = dates.get_week_start(start, first_weekday)
    return week if (end - week).days < 7 else None


class PeriodReader:
    """Reads a file's time column. `saved_grain` is what an earlier file with its header was inferred to have."""

    def __init__(self, cells: CellReader, layout: Layout, saved_grain: Mapping[str, Any] | None = None) -> None:
        self.cells, self.layout, self.saved_grain = cells, layout, saved_grain
        self.columns: Sequence[str] = next((group for group in TIME_COLUMNS if group[0] in cells.types), ())
        self.has_times = False  # Whether the sample has a time other than midnight. Set by `list_texts`.
        self._texts: dict[bool, list[str]] = {}
        self._text_sql = " || ' - ' || ".join(f"strip_time(cast({name}_cell as varchar))" for name in self.columns)

    def list_texts(self, sample: bool) -> list[str]:
        """List the distinct values of the date column, or pairs of them, without their times."""
        if self.columns and sample not in self._texts:
            cells = ", ".join(f"{name}_cell" for name in self.columns)
            has_time = f"bool_or(read_time(cast({self.columns[0]}_cell as varchar)) > time '00:00')"
            rows = self.cells.fetch_rows(
                lambda: (
                    f"select {self._text_sql}, {has_time} "
                    f"from (select distinct {cells} from {self.cells.build_relation(sample)}) "
                    f"group by all limit {MAX_DISTINCT_DATES}"
                )
            )
            self._texts[sample] = sorted(text for text, _ in rows if text)
            self.has_times |= any(has_time for _, has_time in rows)
        return self._texts.get(sample, [])

    @cached_property
    def is_iso(self) -> bool:
        """Whether the sample has dates that SQL reads by itself, so that no pass is needed to list them."""
        return len(self.columns) == 1 and all(map(ISO_DATE.match, filter(_may_be_date, self.list_texts(sample=True))))

    @cached_property
    def titles(self) -> TitleParser:
        order = self._given_order or dates.detect_date_order(self.list_texts(sample=self.is_iso))
        return TitleParser([table for table, _ in self.cells.parts], self.layout.platform, order, bool(self.columns))

    @cached_property
    def stated_period(self) -> DateRange | None:
        return self.cells.options.period or self.titles.parse_period()

    @cached_property
    def date_order(self) -> str | None:
        """How to read 01/02/2026 in a row. A spreadsheet respells the rows' dates and leaves the title's alone."""
        texts = self.list_texts(sample=self.is_iso)
        order = self._given_order or dates.detect_date_order(texts)
        return (
            order or (self.stated_period and dates.detect_order_within(texts, self.stated_period)) or self.titles.order
        )

    @property
    def _given_order(self) -> str | None:
        return None if self.cells.options.dates == "auto" else self.cells.options.dates

    @cached_property
    def grain(self) -> str:
        """What a value of the time column stands for: date, week, week_ending, month, range or day_number."""
        if len(self.columns) != 1:
            return "range" if self.columns else ""
        if self.columns[0] == "period":
            aggregation = self.titles.parse_aggregation()
            return aggregation or self._infer_grain(min_dates=2)
        if self.columns[0] == "date" and self._may_be_coarser_than_days():
            return self._infer_grain(MIN_DATES_TO_INFER_GRAIN)
        return self.columns[0]

    def get_inferred_grain(self) -> dict[str, Any] | None:
        """Return the grain to save for this header, so that a later file of one week or month is read alike."""
        if self.columns != ("date",) or self.grain == "date":
            return None
        return {"unit": self.grain, "weekday": self.get_first_weekday()}

    def list_notices(self) -> list[str]:
        if self.grain == "day_number":
            return [f"Its days are numbers. Day 1 is stored as {DAY_NUMBER_ONE}."]
        if not self.get_inferred_grain():
            return []
        name = self.cells.get_header_name("date")
        meaning = "the first day of a week" if self.grain == "week" else "a month"
        alternative = f", or for last days, with --map week_ending={shlex.quote(name)}" * (self.grain == "week")
        return [
            f"Each {name} was read as {meaning}, as the dates are {self.grain}s apart. "
            f"For single days, unload it and load it with --map date={shlex.quote(name)}{alternative}."
        ]

    def parse_periods(self, sample: bool) -> dict[str, DateRange]:
        """Return the period that each value stands for. A value that is not a date is left out."""
        periods = {text: period for text in self.list_texts(sample) if (period := self._parse(text, self.grain))}
        distinct = sorted(set(periods.values()))
        if self.grain == "range" and any(earlier[1] >= later[0] for earlier, later in pairwise(distinct)):
            # A summary gives each row its own first and last active day, which say nothing of its weeks.
            return dict.fromkeys(periods, (distinct[0][0], max(end for _, end in distinct)))
        return periods

    def find_shared_date(self, column: str) -> str | None:
        """Return a date whose rows have several values of `column`, unless the rows have times."""
        self.list_texts(sample=True)
        if self.has_times:
            return None
        rows = self.cells.fetch_rows(
            lambda: (
                f"select {self._text_sql} as text from {self.cells.build_relation()} "
                f"group by text having min({column}_cell) <> max({column}_cell) order by text"
            )
        )
        return next((text for (text,) in rows if text and self._parse(text, self.grain)), None)

    def get_last_day(self) -> date:
        ends = [end for _, end in self.parse_periods(sample=False).values()]
        return max(ends) if ends else self.stated_period[1] if self.stated_period else date.min

    def get_first_weekday(self) -> int:
        """Return the day on which the file's weeks start: Monday, unless it is weekly and starts otherwise."""
        periods = self.parse_periods(self.is_iso).values() if self.columns else filter(None, [self.stated_period])
        return min((start for start, end in periods if (end - start).days == 6), default=EPOCH_MONDAY).weekday()

    def add_columns(self, projection: Projection, first_weekday: int, sample: bool) -> None:
        """Replace the projection's time column with week, period_start and period_end."""
        for name in self.columns:
            del projection.values[name]
            projection.error_conditions[name] = "period_start is null"
            if normalize_name(self.cells.get_header_name(name)) != name:
                projection.hints[name] = f" If the column holds no dates, leave it out with --map {name}=."
        if not self.columns:
            start, end = self.stated_period or (None, None)
            week = get_week(self.stated_period, first_weekday) if self.stated_period else None
            values = [f"cast({quote_literal(day)} as date)" for day in (week, start, end)]
        elif sample and self.is_iso and (self.grain == "date" or (self.grain == "week" and not self.stated_period)):
            middle, last = (3, 6) if self.grain == "week" else (0, 0)
            projection.values["first_day"] = self.cells.build_value_sql(self.columns[0])
            origin = quote_literal(EPOCH_MONDAY + timedelta(first_weekday))
            values = [f"truncate_to_week(first_day + {middle}, {origin})", "first_day", f"first_day + {last}"]
        else:
            rows = [
                (text, get_week(period, first_weekday), *self._clip(period))
                for text, period in self.parse_periods(sample=False).items()
            ]
            rows_sql = ", ".join(
                f"({', '.join(map(quote_literal, row))})" for row in [*rows, (None, None, EPOCH_MONDAY, EPOCH_MONDAY)]
            )
            projection.join = (
                f"left join (values {rows_sql}) as periods (text, parsed_week, parsed_start, parsed_end) "
                f"on periods.text = {self._text_sql}"
            )
            values = ["cast(parsed_week as date)", "parsed_start", "parsed_end"]
        projection.values |= dict(zip(("week", "period_start", "period_end"), values, strict=True))

    def _may_be_coarser_than_days(self) -> bool:
        """Reports by week or month often head their column `Date`. `Day`, a log and an explicit --map mean days."""
        date_keys = {normalize_name(name) for language in get_languages() for name in language.date_names}
        is_generic = normalize_name(self.cells.get_header_name("date")) in date_keys
        return is_generic and "date" not in self.layout.mapping and "click" not in self.cells.types

    def _infer_grain(self, min_dates: int) -> str:
        """Return month if the dates all start or all end a month, week if they share a weekday, and otherwise date."""
        days = self._list_days(sample=True)
        if not days:
            return "month" if any(self._parse(text, "month") for text in self.list_texts(sample=True)) else "date"
        if not _list_possible_grains(days) or self.has_times or (self.is_iso and self._has_other_days(days[0])):
            return "date"
        days = self._list_days(sample=False)
        for grain in _list_possible_grains(days):
            is_saved = self.saved_grain is not None and self.saved_grain["unit"] == grain
            if self.saved_grain and is_saved and (grain == "month" or self.saved_grain["weekday"] == days[0].weekday()):
                return grain
            gaps = [(later - earlier).days for earlier, later in pairwise(days)]
            if len(days) >= min_dates and (min_dates == 2 or min(gaps) <= (7 if grain == "week" else 31)):
                return grain
        return "date"

    def _list_days(self, sample: bool) -> list[date]:
        texts = self.list_texts(sample and self.is_iso)
        return sorted({period[0] for text in texts if (period := self._parse(text, "date"))})

    def _has_other_days(self, first_day: date) -> bool:
        """Look past the sample, which in a large sorted file holds one day. The scan ends at the first other day."""
        day = self.cells.build_value_sql(self.columns[0])
        is_other = f"isodow(day) <> {first_day.isoweekday()} and dayofmonth(day) <> 1 and day <> last_day(day)"
        return bool(
            self.cells.fetch_rows(
                lambda: f"from (select {day} as day from {self.cells.build_relation()}) where {is_other} limit 1"
            )
        )

    def _parse(self, text: str, grain: str) -> DateRange | None:
        try:
            if grain == "day_number":
                is_number = re.fullmatch(r"\d{1,4}(\.0)?", text)
                day = DAY_NUMBER_ONE + timedelta(int(float(text)) - 1) if is_number else None
            elif grain == "month":
                return dates.parse_date_range(text, self.date_order) or dates.parse_month(text, self.date_order)
            elif period := dates.parse_date_range(text, self.date_order) or dates.parse_iso_week(text):
                return period
            else:
                day = dates.parse_date(text, self.date_order)
        except dates.AmbiguousDateError as error:
            raise create_date_order_error(self.cells.locate_value(self.columns[0], error.args[0]), error) from None
        if day and grain == "week_ending":
            return day - timedelta(6), day
        return (day, day + timedelta(6 if grain == "week" else 0)) if day else None

    def _clip(self, period: DateRange) -> DateRange:
        """A week or a month at the edge of a download holds only the days that were requested."""
        (start, end), stated = period, self.stated_period
        if stated and stated[0] <= end and start <= stated[1]:
            return max(start, stated[0]), min(end, stated[1])
        return period


def _list_possible_grains(days: Sequence[date]) -> list[str]:
    is_monthly = any(all(day == dates.get_month_range(day)[edge] for day in days) for edge in (0, 1))
    is_weekly = len({day.weekday() for day in days}) == 1
    return ["month"] * is_monthly + ["week"] * is_weekly


def _may_be_date(text: str) -> bool:
    """Tell a date from the text of a footer or a total."""
    return text.lstrip()[:1].isdigit() or bool(re.search(r"\d{4}", text) and "©" not in text)
