"""Unattended runs."""

from os import PathLike
from typing import TYPE_CHECKING

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    from ctrwh.scheduling.result import RunResult


class SchedulingMethods(ProjectHandle):
    def run(self, *files: str | PathLike[str]) -> "RunResult":
        """Load `files` and what is new in inbox/, then build, check, publish, report and deliver.

        Nothing is done or sent twice. A refused file, a failed build or an undelivered message raises nothing: it is in
        the result, in its `exit_code` and in runs/run.log.
        """
        from ctrwh.scheduling.runner import execute_run

        return execute_run(self.project, files)

    def schedule(
        self, scheduler: str | None = None, day: str = "monday", at: str = "06:00", install: str | None = None
    ) -> str:
        """Return the text that schedules `ctrwh run` for this directory. Nothing is installed.

        `scheduler` is cron, systemd, github or windows; the default is windows on Windows and cron elsewhere. `day` is
        a weekday or "daily", and `at` a time, HH:MM. `install` is the requirement that the GitHub workflow gives to
        `pip install`, by default this version of ctrwh.
        """
        from ctrwh.scheduling.schedulers import format_schedule

        return format_schedule(self.project, scheduler, day, at, install)
