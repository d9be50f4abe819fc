"""`ctrwh run`: load, build, check, publish, report and deliver."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from os import PathLike

from ctrwh.core.formatting import format_count
from ctrwh.core.hashing import compute_digest
from ctrwh.core.progress import print_notice
from ctrwh.pipeline.building import build_warehouse
from ctrwh.readers import resolve_inputs
from ctrwh.scheduling.ingestion import ingest_files
from ctrwh.scheduling.outbox import Outbox
from ctrwh.scheduling.reporting import write_due_reports
from ctrwh.scheduling.result import DELIVERY_FAILED_EXIT_CODE, RunResult
from ctrwh.scheduling.run_log import RunLog, open_run_log
from ctrwh.scheduling.state import read_state, save_state
from ctrwh.storage.builds import read_published_build
from ctrwh.storage.project import Project


def execute_run(project: Project, files: Sequence[str | PathLike[str]]) -> RunResult:
    with project.lock(), open_run_log(project.root, _get_current_time()) as log:
        _ = project.settings  # Invalid settings raise, since they also say where a notice would go.
        with log.capture_errors():
            outbox = Outbox(project, read_state(project.root))
            with log.capture_errors():
                _update_warehouse(project, files, outbox, log)
            _notify(project, outbox, log)
        result = log.result
        if not result.exit_code and result.refused:
            result.exit_code = 1
        elif not result.exit_code and (result.undelivered or result.unconfirmed):
            result.exit_code = DELIVERY_FAILED_EXIT_CODE
    return result


def record_failed_start(project: Project, error: Exception) -> RunResult:
    """Log a run that `error`, such as an unknown option, kept from starting."""
    with project.lock(), open_run_log(project.root, _get_current_time()) as log:
        log.record_error(error)
    return log.result


def _update_warehouse(project: Project, files: Sequence[str | PathLike[str]], outbox: Outbox, log: RunLog) -> None:
    result, today = log.result, log.start_time.date()
    with resolve_inputs(files, group_partitions=False) as inputs:
        named_paths = list(dict.fromkeys(source.path.absolute() for source in inputs))
        load_results = ingest_files(project, named_paths, outbox.state, result)
    for load_result in load_results:
        log.detail_lines.append(str(load_result))
        print_notice(str(load_result))
    if result.refused:
        lines = [f"{name}: {reason}" for name, reason in result.refused.items()]
        lines.append("Anything else was loaded. Replace a refused file, or give it to `ctrwh load` with an option.")
        subject = f"{format_count(len(result.refused), 'file')} refused"
        outbox.enqueue("refused", compute_digest(lines, today.isocalendar()[:2]), subject, lines)
    save_state(project.root, outbox.state)
    if project.read_store().loads:
        build = build_warehouse(project)
        result.build, result.published, result.held = build.id, build.is_new, build.held
        result.locked = not build.is_exported
        if not build.held:
            write_due_reports(project, outbox, result, today)


def _notify(project: Project, outbox: Outbox, log: RunLog) -> None:
    result, build = log.result, read_published_build(project)
    result.build = build.id if build else None
    _enqueue_weekly_notice(outbox, result, log.start_time.date())
    save_state(project.root, outbox.state)
    outbox.deliver(result, include_reports=not result.error and not result.held)


def _enqueue_weekly_notice(outbox: Outbox, result: RunResult, today: date) -> None:
    """Queue a notice of a failure or of missing data. Its key holds the week, so it is sent once a week."""
    state = outbox.state
    latest_week = date.fromisoformat(state.latest_week) if state.latest_week else None
    current_week = today - timedelta(days=(today.weekday() - (latest_week.weekday() if latest_week else 0)) % 7)
    if result.error:
        subject = "No report: a check failed" if result.failed_checks else "No report: the run failed"
        key = compute_digest(result.failed_checks or result.error, current_week)
        outbox.enqueue("failure", key, subject, result.error.splitlines())
        return
    outbox.remove_notices("failure")
    has_last_week = latest_week is not None and latest_week >= current_week - timedelta(days=7)
    result.overdue = not has_last_week and state.last_report_date < current_week.isoformat()
    if result.overdue:
        lines = [
            f"The last complete week is still that of {latest_week}." if latest_week else "No new export was loaded.",
            "Put the latest export in inbox/, and the next run will report on it.",
            *([f"The rollback to build {result.build} holds."] if result.held else []),
            *(f"Still being copied: {name}" for name in result.waiting),
            *(f"Refused: {name}" for name in result.refused | result.set_aside),
        ]
        outbox.enqueue("no data", str(current_week), "No report: no new data", lines)


def _get_current_time() -> datetime:
    return datetime.now().astimezone()
