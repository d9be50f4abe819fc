"""Chooses a report's period, and the period to compare it with, from the days that the loaded rows cover.

A row is never split. So a requested range shrinks to the rows that lie wholly inside it, and its title says so.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from ctrwh.core.errors import CtrwhError
from ctrwh.core.formatting import format_date_range
from ctrwh.report.options import ReportOptions, get_month_end, parse_date

WINDOW_DAYS = 28
MAX_WEEKS_BACK = 4  # How far a comparison goes back to find a complete week.
MIN_COVERAGE = 0.5  # Of the days of a period to compare with.


@dataclass(frozen=True)
class Period:
    start: date
    end: date  # Inclusive.
    week: date | None = None  # The `week` of its rows, if it lies in one.

    def __str__(self) -> str:
        return format_date_range(self.start, self.end)

    @property
    def day_count(self) -> int:
        return (self.end - self.start).days + 1

    @property
    def is_whole_months(self) -> bool:
        return self.start.day == 1 and self.end == get_month_end(self.end)

    def contains(self, other: Period) -> bool:
        return other.week == self.week if self.week else self.start <= other.start and other.end <= self.end

    def overlaps(self, other: Period) -> bool:
        return other.start <= self.end and self.start <= other.end

    def list_days(self) -> list[date]:
        return [self.start + timedelta(offset) for offset in range(self.day_count)]

    def shift_back(self, days: int = 0, months: int = 0) -> Period:
        """Return the period `days` or `months` earlier. The end of a month shifts to the end of a month."""

        def shift_day(day: date, is_end: bool) -> date:
            year, month_index = divmod(12 * day.year + day.month - 1 - months, 12)
            month_end = get_month_end(date(year, month_index + 1, 1))
            is_month_end = is_end and day == get_month_end(day)
            return (month_end if is_month_end else month_end.replace(day=min(day.day, month_end.day))) - timedelta(days)

        return Period(shift_day(self.start, is_end=False), shift_day(self.end, is_end=True))


@dataclass(frozen=True)
class SourcePeriod:
    """The rows of one source that share their dates."""

    source: str
    period: Period | None  # None for undated rows.
    has_terms: bool = True  # False for a row that holds only hidden traffic.
    has_hidden: bool = False
    clicks: int = 0
    hidden_clicks: int = 0
    advertisers: Sequence[str | None] = ()  # The first and last by name, to tell one from several.
    other_currencies: Sequence[str] = ()


@dataclass(frozen=True)
class Selection:
    period: Period | None  # None for all rows, where some have no date.
    previous: Period | None
    window: Period | None  # At least WINDOW_DAYS days that end with the period, as far as the data go.
    sources: list[str]  # Those with rows in the period. Others are left out of the previous period too.
    includes_hidden: bool  # False if a total of hidden traffic lies partly in either period.
    is_latest: bool
    is_all_rows: bool
    empty_previous: Period | None = None  # The period that `previous` would be, if it had any rows.


class Calendar:
    """The complete `weeks` in order, the periods of each source's rows, and the days that each source's files cover."""

    def __init__(
        self, weeks: Sequence[Period], source_periods: Sequence[SourcePeriod], covered_days: Mapping[str, set[date]]
    ) -> None:
        self.weeks, self.source_periods = weeks, source_periods
        self._dated = [(rows.source, rows.period) for rows in source_periods if rows.period and rows.has_terms]
        self._covered_days = {source: set(covered_days.get(source, ())) for source, _ in self._dated}
        for source, period in self._dated:
            self._covered_days[source].update(period.list_days())

    def select_periods(self, options: ReportOptions) -> Selection:
        """Return the periods that `options` ask for. Raise CtrwhError if no rows cover them."""
        if not self.source_periods:
            raise CtrwhError("There are no impressions or clicks to report on. Run `ctrwh load FILE` and build.")
        latest = period = self.find_latest_period()
        if options.week is not None:
            period = self._find_week(parse_date(options.week, "--week"))
        elif date_range := options.parse_date_range():
            period = self._fit_range(Period(*date_range))
        included = self.list_rows_in(period)
        sources = sorted({rows.source for rows in included or self.source_periods})
        if period is None:
            return Selection(None, None, None, sources, includes_hidden=True, is_latest=True, is_all_rows=True)
        candidates = self._list_comparisons(period, options)
        previous = next((candidate for candidate in candidates if self._is_comparable(candidate, sources)), None)
        empty_previous = None
        if previous and not any(rows.source in sources for rows in self.list_rows_in(previous)):
            previous, empty_previous = None, previous
        includes_hidden = not any(
            rows.period and compared.overlaps(rows.period) and not self._is_hidden_allocated(rows.period, compared)
            for rows in self.source_periods
            if rows.has_hidden and rows.source in sources
            for compared in filter(None, (period, previous))
        )
        is_latest = latest is not None and period.end >= latest.end
        is_all_rows = len(included) == len(self.source_periods)
        window = self._find_window(period)
        return Selection(period, previous, window, sources, includes_hidden, is_latest, is_all_rows, empty_previous)

    def find_latest_period(self) -> Period | None:
        """Return the last complete week or, if it ends a week later or more, the last period that fits no week.

        With neither, return the extent of all rows, or None if any is undated.
        """
        weekless = self._merge_weekless_periods()
        if self.weeks and not (weekless and (weekless[-1].end - self.weeks[-1].end).days >= 7):
            return self.weeks[-1]
        if not self._dated or (not self.weeks and any(rows.period is None for rows in self.source_periods)):
            return None
        return weekless[-1] if weekless else self.get_extent()

    def list_rows_in(self, period: Period | None) -> list[SourcePeriod]:
        return [rows for rows in self.source_periods if not period or (rows.period and period.contains(rows.period))]

    def list_covered_days(self, source: str, period: Period) -> set[date]:
        """Return the days of `period` that `source` covers with rows that lie wholly inside it."""
        days = {day for day in self._covered_days.get(source, ()) if period.start <= day <= period.end}
        return days.difference(*(rows.list_days() for rows in self._list_partial_periods(period, source)))

    def _list_partial_periods(self, period: Period, source: str | None = None) -> list[Period]:
        return [
            rows
            for name, rows in self._dated
            if source in (None, name) and period.overlaps(rows) and not period.contains(rows)
        ]

    def _is_hidden_allocated(self, hidden: Period, period: Period) -> bool:
        return hidden.week is not None if period.week else period.contains(hidden)

    def get_extent(self) -> Period:
        """Return the days from the first that is covered to the last."""
        days = set().union(*self._covered_days.values())
        return Period(min(days), max(days))

    def _merge_weekless_periods(self) -> list[Period]:
        merged: list[Period] = []
        for period in sorted((rows for _, rows in self._dated if rows.week is None), key=lambda rows: rows.start):
            if merged and merged[-1].overlaps(period):
                merged[-1] = Period(merged[-1].start, max(merged[-1].end, period.end))
            else:
                merged.append(period)
        return merged

    def _find_week(self, day: date) -> Period:
        matches = [week for week in self.weeks if week.week == day] or [
            week for week in self.weeks if week.start <= day <= week.end
        ]
        if matches:
            return matches[-1]
        remedy = "There is none: leave out --week, or give --from and --to."
        if self.weeks and self.weeks[0].start < day < self.weeks[-1].end:
            earlier = [week for week in self.weeks if week.end < day][-1]
            later = next(week for week in self.weeks if week.start > day)
            remedy = f"There is none between {earlier.end} and {later.start}; see also --from and --to."
        elif self.weeks:
            remedy = f"Complete weeks run from {self.weeks[0].start} to {self.weeks[-1].end}; see also --from and --to."
        raise CtrwhError(f"{day} is in no complete week. {remedy}")

    def _fit_range(self, requested: Period) -> Period:
        if not self._dated:
            raise CtrwhError("The loaded rows have no dates, so a report can only cover all of them.")
        days = set().union(*(self.list_covered_days(source, requested) for source in self._covered_days))
        if not days:
            if partial := self._list_partial_periods(requested):
                raise CtrwhError(
                    f"No row lies wholly in the requested days, and rows such as those of {partial[0]} cannot be split."
                )
            raise CtrwhError(f"No row lies in the requested days. The loaded rows cover {self.get_extent()}.")
        period = Period(min(days), max(days))
        return next((week for week in self.weeks if (week.start, week.end) == (period.start, period.end)), period)

    def _list_comparisons(self, period: Period, options: ReportOptions) -> Iterator[Period]:
        """Yield the periods that `period` could be compared with, best first."""
        is_year = options.compare == "year"
        if period.week:
            weeks = {week.week: week for week in self.weeks}
            earlier = (period.week - timedelta(weeks=n) for n in ([52] if is_year else range(1, MAX_WEEKS_BACK + 1)))
            yield from (weeks[week] for week in earlier if week in weeks)
            return
        is_by_month = period.is_whole_months or (options.month is not None and period.start.day == 1)
        if is_year:
            by_date, by_weekday = period.shift_back(months=12), period.shift_back(days=364)
            yield from (by_date, by_weekday) if is_by_month or period.day_count % 7 else (by_weekday, by_date)
            return
        if is_by_month:
            month_count = 12 * (period.end.year - period.start.year) + period.end.month - period.start.month + 1
            yield period.shift_back(months=month_count)
        yield period.shift_back(days=period.day_count)
        yield from (  # Downloads of "the last 30 days" that were made some days apart.
            earlier
            for earlier in reversed(self._merge_weekless_periods())
            if earlier.day_count == period.day_count and 0 < (period.start - earlier.end).days < period.day_count / 2
        )

    def _is_comparable(self, candidate: Period, sources: Sequence[str]) -> bool:
        """Return whether each of `sources` has data from the start of `candidate`, and no row lies partly in it."""
        if candidate.week:
            return all(self.list_covered_days(source, candidate) for source in sources)
        return all(
            len(self.list_covered_days(source, candidate)) >= MIN_COVERAGE * candidate.day_count
            and min(self._covered_days[source]) <= candidate.start
            and not self._list_partial_periods(candidate, source)
            for source in sources
        )

    def _find_window(self, period: Period) -> Period:
        start = min(period.start, max(period.end - timedelta(WINDOW_DAYS - 1), self.get_extent().start))
        partial = self._list_partial_periods(Period(start, period.end))
        return Period(min([start, *(rows.start for rows in partial if rows.end <= period.end)]), period.end)
