"""Decides which reports a run writes, and which of them it sends."""

from collections.abc import Mapping
from datetime import date

from ctrwh import report
from ctrwh.core.hashing import compute_digest
from ctrwh.core.settings.scheduling import RunSettings
from ctrwh.core.text import sanitize_text
from ctrwh.scheduling.outbox import Outbox
from ctrwh.scheduling.result import RunResult
from ctrwh.scheduling.state import Totals, save_state
from ctrwh.storage.builds import read_published_build
from ctrwh.storage.project import Project

# A period is a complete week, by its ISO date, or this one: the latest report, when that is not about a complete week.
# It sorts after every week, and is saved in runs/state.json.
NON_WEEKLY_PERIOD = "all rows"

WARNINGS_QUERY = 'select "check", message from check_results where not success'
WEEK_TOTALS_QUERY = "select week, impressions, clicks from weeks where complete"
OTHER_TOTALS_QUERY = """
    select sum(impressions), sum(clicks)
    from performance anti join (select week from weeks where complete) using (week)
    having count(*) > 0
"""


def write_due_reports(project: Project, outbox: Outbox, result: RunResult, today: date) -> None:
    """Write the latest report and any that were missed, unless the published build has been reported on."""
    state, build = outbox.state, read_published_build(project)
    inputs_digest = compute_digest(build and build.origin_id, project.settings.report)
    is_current = inputs_digest == state.report_inputs_digest and (project.root / state.latest_report_path).exists()
    if is_current and not result.published:
        return
    totals, result.warnings = _read_totals_and_warnings(project)
    pending_messages = {
        message.key.partition("/")[0]: message
        for message in state.messages
        if message.kind == "report" and message.pending_channels
    }
    for period in pending_messages.keys() - totals.keys():  # Its rows were unloaded or superseded.
        state.messages.remove(pending_messages.pop(period))
    due_periods = _select_due_periods(totals, state.reported_totals, project.settings.run)
    state.latest_report_path = ""
    for period in sorted({*due_periods, *pending_messages, *sorted(totals)[-1:]}):
        week = None if period == NON_WEEKLY_PERIOD else date.fromisoformat(period)
        written = report.write_report(project, week)
        lines = list(dict.fromkeys([*written.sentences, *written.warnings]))
        files = [path.relative_to(project.root).as_posix() for path in (written.html, written.workbook)]
        result.reports.append(files[0])
        state.latest_report_path = files[0]
        pending = pending_messages.get(period)
        if period in due_periods:
            previous_totals = state.reported_totals.get(period)
            is_revised = previous_totals is not None and (not pending or bool(pending.sent_channels))
            if pending:
                state.messages.remove(pending)
            outbox.remove_notices("no data")
            key = f"{period}/{compute_digest(result.build, today, previous_totals, totals[period])}"
            outbox.enqueue("report", key, _format_subject(written, week, is_revised), lines, files)
            state.reported_totals[period], state.last_report_date = totals[period], today.isoformat()
            save_state(project.root, state)
        elif pending:
            pending.lines, pending.files = [*map(sanitize_text, lines)], files
    state.reported_totals = totals | state.reported_totals  # Weeks too old to catch up on count as reported.
    state.report_inputs_digest = inputs_digest
    state.latest_week = max(totals.keys() - {NON_WEEKLY_PERIOD}, default="")


def _select_due_periods(
    totals: Mapping[str, Totals], reported: Mapping[str, Totals], settings: RunSettings
) -> list[str]:
    """Return the periods to send: those after the first one reported, and the latest if its totals have changed."""
    if not totals:
        return []
    latest = max(totals)
    first = min([*reported, latest])
    periods = [period for period in sorted(totals) if period >= first and period not in reported]
    if latest in reported:
        tolerance = 0 if latest == NON_WEEKLY_PERIOD else settings.revision_share
        if any(abs(new - old) > tolerance * old for new, old in zip(totals[latest], reported[latest], strict=True)):
            periods.append(latest)
    return periods[-settings.catch_up_weeks :]


def _read_totals_and_warnings(project: Project) -> tuple[dict[str, Totals], dict[str, str]]:
    """Return the totals of each period that can be reported on, and the message of each check that warned."""
    from ctrwh.execution.session import open_session

    with open_session(project) as session:
        warnings = dict(session.fetch_rows(WARNINGS_QUERY)) if session.has_table("check_results") else {}
        rows = {str(week): counts for week, *counts in session.fetch_rows(WEEK_TOTALS_QUERY)}
        for counts in session.fetch_rows(OTHER_TOTALS_QUERY):
            latest = report.find_latest_period(session) if rows else None
            if latest is None or str(latest.week) not in rows:
                rows[NON_WEEKLY_PERIOD] = list(counts)
    return {
        period: (int(impressions or 0), int(clicks or 0)) for period, (impressions, clicks) in rows.items()
    }, warnings


def _format_subject(written: report.Report, week: date | None, is_revised: bool) -> str:
    if week:
        return f"{'Revised report' if is_revised else 'Report'} for the week of {week}"
    if written.period_start:
        return f"Report for {written.period_start} to {written.period_end}"
    return "Report for all loaded rows"
