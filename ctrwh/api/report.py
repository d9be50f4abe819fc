"""The report and its tables."""

from datetime import date
from typing import TYPE_CHECKING

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    import polars as pl

    from ctrwh.report import Report


class ReportMethods(ProjectHandle):
    def report(
        self,
        week: date | str | None = None,
        campaign: str | None = None,
        advertiser: str | None = None,
        *,
        source: str | None = None,
        month: str | None = None,
        start: date | str | None = None,
        end: date | str | None = None,
        compare: str = "previous",
        audience: str = "analyst",
    ) -> "Report":
        """Write a report on the published build into reports/, and update reports/index.html.

        It covers the complete week that holds the day `week`, or `month` (YYYY-MM), or the days from `start` to `end`;
        by default the latest period. `compare` is "previous" or "year", and `audience` is "analyst" or "client". With
        `campaign`, `advertiser` or `source`, it holds nothing of the others.
        """
        from ctrwh.report import ReportOptions, write_report

        options = ReportOptions(week, campaign, advertiser, source, month, start, end, compare, audience)
        return write_report(self._get_upgraded_project(), options=options)

    def report_table(
        self,
        name: str,
        week: date | str | None = None,
        campaign: str | None = None,
        advertiser: str | None = None,
        *,
        source: str | None = None,
        month: str | None = None,
        start: date | str | None = None,
        end: date | str | None = None,
        compare: str = "previous",
    ) -> "pl.DataFrame":
        """Return all rows of the model `name` of sql/reporting, such as `wasted_spend`, as `report` reads it."""
        from ctrwh.execution.session import open_session
        from ctrwh.report import ReportOptions, bind_report_table

        options = ReportOptions(week, campaign, advertiser, source, month, start, end, compare)
        with open_session(self._get_upgraded_project()) as session:
            return session.fetch_frame(bind_report_table(session, name, options))
