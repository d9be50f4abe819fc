"""Entries that make cron, systemd, Windows Task Scheduler or GitHub Actions call `ctrwh run`."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from ctrwh.core.errors import UsageError
from ctrwh.core.settings import format_assignment, read_user_values
from ctrwh.scheduling.channels import SECRET_VARIABLES
from ctrwh.storage.project import Project

DAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "daily")
SECRETS_FILE = ".config/ctrwh/env"  # In the home directory, so that it is never committed or shared with the data.


@dataclass(frozen=True)
class Schedule:
    root: Path
    setting_arguments: list[str]
    day: str
    start_time: time
    requirement: str | None

    @property
    def task_name(self) -> str:
        return "-".join(["ctrwh", *re.findall("[A-Za-z0-9]+", self.root.name)])

    @property
    def cron_expression(self) -> str:
        weekday = "*" if self.day == "daily" else DAYS.index(self.day)
        return f"{self.start_time.minute} {self.start_time.hour} * * {weekday}"

    def build_local_command(self) -> list[str]:
        command = [sys.executable, "-P", "-m", "ctrwh", "-C", str(self.root), *self.setting_arguments, "run"]
        _reject_pattern(command, r"[\x00-\x1f]", "A scheduler cannot take a line break or another control character")
        return command


def format_schedule(
    project: Project, scheduler: str | None = None, day: str = "monday", at: str = "06:00", install: str | None = None
) -> str:
    """Return the text that makes `scheduler` call `ctrwh run` with the directory and overrides of `project`."""
    scheduler = scheduler or ("windows" if sys.platform == "win32" else "cron")
    for value, choices in ((scheduler, SCHEDULERS), (day, DAYS)):
        if value not in choices:
            raise UsageError(f"{value!r} is not one of: {', '.join(choices)}.")
    try:
        start_time = time.strptime(at, "%H:%M")
    except ValueError:
        raise UsageError(f"{at!r} is not a time of day. Write it as HH:MM, such as 06:30.") from None
    overrides = read_user_values(Path(os.devnull), project.overrides)  # Validated, and without ctrwh.toml.
    setting_arguments = [word for item in overrides.items() for word in ("--set", format_assignment(*item))]
    return SCHEDULERS[scheduler](Schedule(project.root, setting_arguments, day, start_time, install))


def _format_cron_line(schedule: Schedule) -> str:
    secrets = f'"$HOME/{SECRETS_FILE}"'
    command = f"set -a; [ -f {secrets} ] && . {secrets}; {shlex.join([*schedule.build_local_command(), '--quiet'])}"
    # cron reads \\ and \% as escapes. shlex has put each backslash in single quotes, where '' adds nothing.
    command = command.replace("\\", "\\''").replace("%", r"\%")
    return f"{schedule.cron_expression} {command}\n"


def _format_systemd_units(schedule: Schedule) -> str:
    weekday = "" if schedule.day == "daily" else f"{schedule.day[:3].title()} "
    return _render_template(
        "systemd",
        name=schedule.task_name,
        secrets_file=SECRETS_FILE,
        command=" ".join(map(_quote_for_systemd, schedule.build_local_command())),
        calendar=f"{weekday}*-*-* {schedule.start_time}",
    )


def _format_windows_task(schedule: Schedule) -> str:
    executable, *arguments = command = schedule.build_local_command()
    _reject_pattern(command, r"%[A-Za-z_]\w*%", "Task Scheduler would expand %NAME% as an environment variable")
    task = _render_template(
        "windows",
        name=schedule.task_name,
        start_time=datetime.combine(date.today(), schedule.start_time).isoformat(),
        day=schedule.day,
        executable=subprocess.list2cmdline([executable]),
        arguments=subprocess.list2cmdline(arguments),
    )
    # ASCII with no declared encoding stays valid whether the shell saves it as UTF-16 or in a code page.
    return task.encode("ascii", "xmlcharrefreplace").decode()


def _format_github_workflow(schedule: Schedule) -> str:
    from importlib import metadata

    package = metadata.distribution("ctrwh")
    needs_wheel = not schedule.requirement and package.read_text("direct_url.json") is not None  # Not from an index.
    requirement = schedule.requirement or (
        f"./vendor/ctrwh-{package.version}-py3-none-any.whl" if needs_wheel else f"ctrwh=={package.version}"
    )
    _reject_pattern([requirement, *schedule.setting_arguments], r"\$\{\{", "GitHub would evaluate `${{`")
    # A checkout holds no half-copied file, and gives every file a new time.
    inbox_arguments = ["--set", "run.settle_seconds=0", "--set", "run.stall_seconds=0"]
    run_command = shlex.join(["ctrwh", *inbox_arguments, *schedule.setting_arguments, "run"])
    return _render_template(
        "github",
        needs_wheel=needs_wheel,
        cron_expression=schedule.cron_expression,
        python_version=f"{sys.version_info.major}.{sys.version_info.minor}",
        install_command=json.dumps(f"pip install {shlex.quote(requirement)} $LOCKED_VERSIONS", ensure_ascii=False),
        locked_versions=_list_installed_dependencies(),
        run_command=json.dumps(run_command, ensure_ascii=False),
        secret_variables=SECRET_VARIABLES,
    )


SCHEDULERS: dict[str, Callable[[Schedule], str]] = {
    "cron": _format_cron_line,
    "systemd": _format_systemd_units,
    "github": _format_github_workflow,
    "windows": _format_windows_task,
}


def _list_installed_dependencies() -> list[str]:
    """Return `name==version` for each direct and indirect dependency of ctrwh."""
    from importlib import metadata

    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    packages = [("ctrwh", "")]  # Each with one of its extras. The loop also visits the ones that it appends.
    for name, extra in packages:
        for requirement in map(Requirement, metadata.requires(name) or []):
            if not requirement.marker or requirement.marker.evaluate({"extra": extra}):
                dependencies = [(canonicalize_name(requirement.name), extra) for extra in ("", *requirement.extras)]
                packages += [dependency for dependency in dependencies if dependency not in packages]
    return sorted({f"{name}=={metadata.version(name)}" for name, _ in packages[1:]})


def _quote_for_systemd(argument: str) -> str:
    if re.fullmatch(r"[\w./=-]+", argument):
        return argument
    return '"' + argument.replace("\\", "\\\\").replace('"', r"\"").replace("%", "%%").replace("$", "$$") + '"'


def _reject_pattern(arguments: list[str], pattern: str, reason: str) -> None:
    for argument in arguments:
        if re.search(pattern, argument):
            raise UsageError(f"{reason} in {argument!r}. Rename the path, or put the setting in ctrwh.toml.")


def _render_template(template_name: str, **values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    return environment.get_template(f"{template_name}.txt").render(values)
