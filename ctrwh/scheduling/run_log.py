"""runs/run.log and runs/last.json. The command line prints the same sentences as the log."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from ctrwh.checks.results import CheckFailure
from ctrwh.core.errors import CtrwhError, is_interrupt
from ctrwh.core.files import write_atomically
from ctrwh.core.text import sanitize_text
from ctrwh.scheduling.result import INTERRUPTED_EXIT_CODE, RunResult

MAX_LOG_BYTES = 5_000_000


class RunLog:
    """One run's result, and the details that only the log gets."""

    def __init__(self, start_time: datetime) -> None:
        self.start_time = start_time
        self.result = RunResult(start_time.isoformat(timespec="seconds"))
        self.detail_lines: list[str] = []

    @contextmanager
    def capture_errors(self) -> Iterator[None]:
        """Record an error of the block in the result, and go on. Only an interrupt propagates."""
        try:
            yield
        except Exception as error:
            if is_interrupt(error):
                raise
            self.record_error(error)

    def record_error(self, error: BaseException) -> None:
        result = self.result
        if is_interrupt(error):
            description, result.exit_code = "The run was interrupted.", INTERRUPTED_EXIT_CODE
        elif isinstance(error, CtrwhError | OSError):
            description, result.exit_code = str(error), getattr(error, "exit_code", 1)
        else:
            description, result.exit_code = f"Internal error ({error!r}). runs/run.log has the traceback.", 1
            self.detail_lines += traceback.format_exception(error)
        result.error = "\n".join(filter(None, [result.error, sanitize_text(description)]))
        if isinstance(error, CheckFailure):
            result.failed_checks = [failure.check for failure in error.failed]

    def write(self, root: Path) -> None:
        result, log_path = self.result, root / "runs" / "run.log"
        write_atomically(log_path.with_name("last.json"), result.to_json())
        if log_path.exists() and log_path.stat().st_size > MAX_LOG_BYTES:
            log_path.replace(log_path.with_name("run.log.1"))
        warnings = [f"Warning ({name}): {message}" for name, message in result.warnings.items()]
        paragraphs = [*self.detail_lines, *warnings, *format_outcomes(result), *format_problems(result)]
        lines = [line for paragraph in paragraphs for line in paragraph.splitlines()]
        entry = "\n  ".join([f"{result.started} exit {result.exit_code} after {result.seconds:.1f} s", *lines])
        with log_path.open("a", encoding="utf-8") as file:
            file.write(sanitize_text(entry) + "\n")


@contextmanager
def open_run_log(root: Path, start_time: datetime) -> Iterator[RunLog]:
    """Yield a `RunLog`, and write it however the block ends."""
    log, start_counter = RunLog(start_time), time.perf_counter()
    try:
        yield log
    except BaseException as error:
        log.record_error(error)
        raise
    finally:
        log.result.seconds = round(time.perf_counter() - start_counter, 3)
        log.write(root)


def format_outcomes(result: RunResult) -> list[str]:
    """Return a sentence for each outcome that is no error."""
    lines = [f"{name} looks half-copied, so it is left for the next run." for name in result.waiting]
    lines += [f"{name} stays set aside until it changes: {reason}" for name, reason in result.set_aside.items()]
    if result.published:
        lines.append(f"Published build {result.build}.")
    elif result.held:
        lines.append(f"The rollback to build {result.build} holds until a load, model or setting changes.")
    elif result.build and not result.error:
        lines.append(f"Nothing new. Build {result.build} stays published.")
    elif not result.error:
        lines.append("Nothing is loaded yet. Put exports in inbox/, or name them: ctrwh run FILE")
    if result.locked:
        lines.append("warehouse.duckdb is locked by another program. The first run after that closes updates it.")
    lines += [f"Wrote {path}" for path in result.reports]
    if result.overdue and result.build:
        lines.append("There is no report for last week: its data has not all arrived.")
    return lines + ["Sent by {channel}: {subject}".format_map(delivery) for delivery in result.sent]


def format_problems(result: RunResult) -> list[str]:
    """Return a sentence for each cause of an exit code other than 0."""
    return [
        *(f"Refused {name}: {reason}" for name, reason in result.refused.items()),
        *([f"Error: {result.error}"] if result.error else []),
        *map("Not sent by {channel}: {error} The next run tries again ({subject}).".format_map, result.undelivered),
        *map(
            "Not confirmed by {channel}: {error} It may have arrived, so it is not sent again ({subject}).".format_map,
            result.unconfirmed,
        ),
    ]
