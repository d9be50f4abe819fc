"""What a section may read: the models' rows for one report, and the facts that decide its wording."""

from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from ctrwh.core.errors import CtrwhError
from ctrwh.core.formatting import format_money
from ctrwh.core.settings import flatten_settings
from ctrwh.execution.resolver import ModelResolver
from ctrwh.execution.session import Relation, Session
from ctrwh.models.compiler import build_settings_query
from ctrwh.report.options import ReportOptions
from ctrwh.report.periods import Calendar, Period, SourcePeriod
from ctrwh.report.slices import Slice, SliceError
from ctrwh.storage.builds import read_published_build

type Row = dict[str, Any]
MODEL_DIRECTORIES = ("alerts", "recommendations", "reporting")  # Of sql/. A report may recompute their models.
MAX_MISSING_CONVERSION_SHARE = 0.05
MIN_MISSING_TRAFFIC_SHARE = 0.05  # Of the previous period, for campaigns whose files end early to be a warning.
MAX_ROWS = 500  # Of one table, in the workbook.


def _is_material(campaigns: list[Row]) -> bool:
    return bool(sum(row["traffic_share"] for row in campaigns) >= MIN_MISSING_TRAFFIC_SHARE)


class ReportData:
    def __init__(self, session: Session, options: ReportOptions) -> None:
        """Raise CtrwhError if the build lacks the report's models, or no rows match `options`."""
        build = read_published_build(session.project)
        required = [name for name, model in session.models.items() if name.startswith("reporting.") and model.is_built]
        if build is None or not build.versions.keys() >= set(required):
            raise CtrwhError("The warehouse lacks the models that the report needs. Run `ctrwh build`.")
        data_slice = Slice(session, options.filters) if options.filters else None
        self.options = replace(options, **data_slice.filters) if data_slice else options
        self.build, self.settings, self._session = build, session.settings, session
        self._resolver = ModelResolver(
            session, build, MODEL_DIRECTORIES, data_slice.restrict_table if data_slice else None
        )
        if data_slice and not data_slice.is_in_main_currency:  # recommend.target_cpa is in the reporting currency.
            values = flatten_settings(session.settings) | {"recommend.target_cpa": 0.0}
            self._resolver.replace_table("settings", Relation(f"({build_settings_query(values)})"))
        self._rows: dict[tuple[str, int | None], list[Row]] = {}
        self.calendar = self._read_calendar()
        self.selection = self.calendar.select_periods(options)
        self._resolver.replace_table("reporting.selection", self._create_selection_table())
        self.missing_campaigns = self.read_rows("reporting/steps/missing_campaigns", None)
        self.is_incomplete = _is_material(
            [row for row in self.missing_campaigns if row["source"] in self.selection.sources]
        )
        if self.is_incomplete and self.selection.previous:  # A comparison would show the missing rows as a fall.
            self.selection = replace(self.selection, previous=None)
            self._resolver.replace_table("reporting.selection", self._create_selection_table())

    def bind_table(self, name: str) -> Relation:
        return self._resolver.bind_table(name)

    def read_rows(self, name: str, limit: int | None = MAX_ROWS) -> list[Row]:
        """Return the first rows of the model or step `name`, in its own order. Callers share them: do not mutate."""
        if (name, limit) not in self._rows:
            self._rows[name, limit] = self._session.fetch_records(self.bind_table(name), limit)
        return self._rows[name, limit]

    def read_row(self, name: str) -> Row:
        """Return the first row of `name`, or an empty dict."""
        return next(iter(self.read_rows(name)), {})

    def sum_terms(self, name: str) -> Row:
        """Return the number of `terms` in the model `name`, and their `clicks` and `cost`."""
        terms = self._resolver.materialize_table(name)
        return self._session.fetch_records(self._session.bind_step("reporting/steps/term_list_totals", terms=terms))[0]

    def format_money(self, amount: float) -> str:
        return " ".join(filter(None, [format_money(amount), self.currency]))

    @property
    def session(self) -> Session:
        """Unrestricted access, for the sections that describe the whole warehouse."""
        if self.is_slice:
            raise SliceError("A slice's report cannot read the whole warehouse.")
        return self._session

    @property
    def is_slice(self) -> bool:
        return bool(self.options.filters)

    @property
    def is_for_client(self) -> bool:
        return self.options.audience == "client"

    @property
    def is_latest(self) -> bool:
        return self.selection.is_latest

    @cached_property
    def currency(self) -> str | None:
        currency = self.read_row("staging.reporting_currency").get("currency")
        if currency is None and self.has_measure("conversion_value") and not self.has_measure("cost"):
            return self.read_row("reporting/steps/value_currency").get("currency")
        return currency

    @property
    def has_missing_traffic(self) -> bool:
        """Whether files that end early held a material share, counting sources left out of both periods."""
        return _is_material(self.missing_campaigns)

    @cached_property
    def sources(self) -> list[Row]:
        """The rows of `sources` that the report covers."""
        rows = self.read_rows("sources", None)
        return sorted((row for row in rows if row["source"] in self.selection.sources), key=lambda row: row["source"])

    @cached_property
    def advertisers(self) -> set[str | None]:
        """The period's one advertiser, or else some of them."""
        return {name for rows in self.calendar.list_rows_in(self.selection.period) for name in rows.advertisers}

    @cached_property
    def headline(self) -> dict[str, Row]:
        return {row["measure"]: row for row in self.read_rows("reporting.headline")}

    @cached_property
    def hidden_traffic(self) -> Row:
        """The period's measures for the terms that the platform withholds. Empty if there are none."""
        return next((row for row in self.read_rows("reporting.breakdown", None) if row["is_hidden"]), {})

    @property
    def named_terms_phrase(self) -> str:
        """The words that follow "of the spend" in a share that excludes hidden traffic. Empty if there is none."""
        return " on named terms" if self.hidden_traffic or not self.selection.includes_hidden else ""

    def get_total(self, measure: str) -> float | None:
        """Return the account's value of `measure` in the period, or None if it has none."""
        return self.headline.get(measure, {}).get("observed")

    def has_measure(self, measure: str) -> bool:
        """Return whether `measure` is known and is not zero in both periods."""
        row = self.headline.get(measure, {})
        return bool(row.get("observed") or row.get("previous"))

    @property
    def has_impressions(self) -> bool:
        """False if an export lists only clicked rows, whose impressions and CTR are not the account's."""
        return not any(source["clicked_only"] for source in self.sources)

    @property
    def uses_acos(self) -> bool:
        return all(source["platform"].startswith("Amazon") for source in self.sources)

    @property
    def is_tracking_broken(self) -> bool:
        """Whether tracking warnings account for so many missing conversions that CPA and ROAS mean little."""
        missing_count = sum(row["expected_conversions"] for row in self.read_rows("reporting.tracking_warnings"))
        return bool(missing_count > MAX_MISSING_CONVERSION_SHARE * (self.get_total("conversions") or 0))

    @property
    def comparison_phrase(self) -> str:
        """The words that follow a change in a sentence, such as "on the week before"."""
        period, previous = self.selection.period, self.selection.previous
        if period is None or previous is None:
            return ""
        if self.options.compare == "year":
            return "on a year before"
        if (period.start - previous.end).days > 1:
            return f"against {previous}"
        if period.is_whole_months and previous.is_whole_months and period.day_count <= 31:
            return "on the month before"
        return "on the week before" if period.day_count == 7 else f"against {previous}"

    def _read_calendar(self) -> Calendar:
        def create_period(row: Row) -> Period:
            return Period(row["period_start"], row["period_end"], row["week"])

        source_periods = [
            SourcePeriod(
                period=create_period(row) if row["period_start"] else None,
                **{key: value for key, value in row.items() if key not in ("period_start", "period_end", "week")},
            )
            for row in self.read_rows("reporting/steps/source_periods", None)
        ]
        covered_days: dict[str, set[date]] = {}
        for row in self.read_rows("staging.covered_days", None):
            covered_days.setdefault(row["source"], set()).add(row["covered_day"])
        weeks = sorted(map(create_period, self.read_rows("reporting.week_dates", None)), key=lambda week: week.start)
        return Calendar(weeks, source_periods, covered_days)

    def _create_selection_table(self) -> Relation:
        period, previous, window = self.selection.period, self.selection.previous, self.selection.window
        return self._session.run_step(
            "reporting/steps/requested_selection",
            week=period and period.week,
            period_start=period and period.start,
            period_end=period and period.end,
            previous_week=previous and previous.week,
            previous_start=previous and previous.start,
            previous_end=previous and previous.end,
            window_start=window and window.start,
            sources=self.selection.sources,
            includes_hidden=self.selection.includes_hidden,
        )
