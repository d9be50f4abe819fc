"""Writes a report, or gives one of its tables. The other modules are imported late, to keep start-up quick."""

from dataclasses import dataclass, field
from datetime import date
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from ctrwh.core.errors import UsageError, suggest_name
from ctrwh.report.options import ReportOptions

if TYPE_CHECKING:
    from ctrwh.execution.session import Relation, Session
    from ctrwh.report.periods import Period
    from ctrwh.storage.project import Project


@dataclass(frozen=True)
class Report:
    """A report that has been written. A notebook displays its page."""

    week: date | None  # The value of `week` in its rows. None unless the period is one complete week.
    period_start: date | None  # None if the rows have no dates.
    period_end: date | None
    title: str
    sentences: list[str]  # The first screen as plain text, fit to forward.
    warnings: list[str]  # For the operator: failed checks, and loads that the build lacks.
    html: Path
    workbook: Path
    summary: Path  # Markdown.
    page: str = field(repr=False)  # The content of `html`.

    def _repr_html_(self) -> str:
        """Return the page in a sandboxed frame, so that its styles and the notebook's do not mix."""
        page = self.page.replace("<head>", '<head><base href="about:srcdoc">', 1)  # Keeps menu links in the frame.
        return (
            f'<iframe sandbox title="{escape(self.title)}" srcdoc="{escape(page)}"'
            ' style="width:100%;height:820px;border:0"></iframe>'
        )


def write_report(project: Project, week: date | str | None = None, *, options: ReportOptions | None = None) -> Report:
    """Write a report on the published build into reports/, and update reports/index.html.

    It covers what `options` ask for, or else the complete week that holds the day `week`, or else the latest period.
    """
    from ctrwh.execution.session import open_session
    from ctrwh.report.caveats import list_warnings
    from ctrwh.report.contents import build_contents
    from ctrwh.report.data import ReportData
    from ctrwh.report.writers import write_files

    with open_session(project) as session:
        data = ReportData(session, options or ReportOptions(week))
        contents, warnings = build_contents(data), list_warnings(session, data)
    page, paths = write_files(contents, warnings, project.root / "reports")
    period = data.selection.period
    week, start, end = (period.week, period.start, period.end) if period else (None, None, None)
    return Report(week, start, end, contents.title, contents.sentences, warnings, *paths, page)


def find_latest_period(session: Session) -> Period | None:
    """Return the period of the default report, or None if its rows have no dates. Raise CtrwhError with no rows."""
    from ctrwh.report.data import ReportData

    return ReportData(session, ReportOptions()).selection.period


def bind_report_table(session: Session, name: str, options: ReportOptions) -> Relation:
    """Return all rows of the model `name` of sql/reporting, as a report with `options` reads it."""
    from ctrwh.report.data import ReportData

    prefix = "reporting."
    names = sorted(
        key.removeprefix(prefix) for key, model in session.models.items() if key.startswith(prefix) and model.is_built
    )
    if (name := name.removeprefix(prefix)) not in names:
        raise UsageError(f"The report has no table {name!r}.{suggest_name(name, names)} It has: {', '.join(names)}.")
    return ReportData(session, options).bind_table(prefix + name)
