"""The entries that `ctrwh schedule` prints are run as their schedulers would run them."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctrwh
from ctrwh.cli import parse_arguments
from ctrwh.core.settings import parse_assignment
from ctrwh.scheduling import schedulers
from ctrwh.scheduling.channels import WEBHOOK_URL_VARIABLE

SPECIAL_NAME = 'Ads 100% "it\'s" $HOME; `true` #é \\\\ \\% <&>'
OVERRIDES = {"pooled": {"enabled": False}, "blend.weights": (1, 0.5, 0, 0, 0), "report.brand": ['a "b", c']}
WINDOWS_PYTHON = r"C:\Users\Zoë Müller\ctrwh\.venv\Scripts\python.exe"


@pytest.fixture
def special_warehouse(tmp_path):
    (tmp_path / SPECIAL_NAME).mkdir()
    return ctrwh.open(tmp_path / SPECIAL_NAME, OVERRIDES)


def unescape_cron_command(command):
    assert not re.search(r"(?<!\\)%", command)  # cron would end the command there.
    return re.sub(r"\\([\\%])", r"\1", command)


def parse_settings(root, arguments):
    """Return the settings that `python -P -m ctrwh ARGUMENTS` would run with."""
    args = parse_arguments(arguments[arguments.index("-C") :])
    assert args.directory == str(root)
    return ctrwh.open(root, dict(map(parse_assignment, args.assignments))).project.settings


def test_cron_line_runs_in_a_bare_environment_and_finds_the_secrets(special_warehouse, tmp_path, webhook):
    (tmp_path / ".config/ctrwh").mkdir(parents=True)
    (tmp_path / ".config/ctrwh/env").write_text(f"{WEBHOOK_URL_VARIABLE}='{os.environ[WEBHOOK_URL_VARIABLE]}'\n")
    *times, command = special_warehouse.schedule("cron", day="tuesday", at="7:30").rstrip("\n").split(" ", 5)
    assert times == ["30", "7", "*", "*", "2"]
    environment = {"HOME": str(tmp_path), "PATH": "/usr/bin:/bin"}
    process = subprocess.run(
        unescape_cron_command(command), shell=True, env=environment, cwd=tmp_path, capture_output=True
    )
    assert (process.returncode, process.stdout, process.stderr) == (0, b"", b"")
    assert (special_warehouse.root / "runs/last.json").exists() and webhook.pop_subjects() == ["No report: no new data"]


@given(
    is_enabled=st.booleans(),
    share=st.floats(0, 1e20),
    brands=st.lists(st.text(st.sampled_from(SPECIAL_NAME + ",[]{}=😀"))),
)
def test_printed_settings_parse_back(tmp_path, is_enabled, share, brands):
    warehouse = ctrwh.open(
        tmp_path, {"pooled.enabled": is_enabled, "run.revision_share": share, "report.brand": brands}
    )
    arguments = shlex.split(unescape_cron_command(warehouse.schedule("cron")))
    assert parse_settings(tmp_path, arguments) == warehouse.project.settings


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_accepts_the_units(special_warehouse, tmp_path):
    units = dict(
        re.findall(r"(?s)# ~/.config/systemd/user/(\S+)\n(.*?)(?=\n# ~|\Z)", special_warehouse.schedule("systemd"))
    )
    for name, text in units.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    process = subprocess.run(["systemd-analyze", "verify", *units], cwd=tmp_path, capture_output=True, text=True)
    assert process.returncode == 0 and "ctrwh" not in process.stderr, process.stderr


@pytest.mark.parametrize(("day", "calendar"), [("monday", "Mon *-*-* 06:00:00"), ("daily", "*-*-* 06:00:00")])
def test_systemd_units_hold_the_command_and_the_time(special_warehouse, day, calendar):
    units = special_warehouse.schedule("systemd", day)
    assert f"OnCalendar={calendar}\n" in units
    arguments = shlex.split(re.search("ExecStart=(.*)", units)[1].replace("%%", "%").replace("$$", "$"))
    assert parse_settings(special_warehouse.root, arguments) == special_warehouse.project.settings


@pytest.mark.parametrize(
    ("day", "element"), [("friday", "ScheduleByWeek/DaysOfWeek/Friday"), ("daily", "ScheduleByDay")]
)
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])  # How cmd and Windows PowerShell save redirected output.
def test_windows_task_holds_the_command_and_the_time(tmp_path, monkeypatch, day, element, encoding):
    monkeypatch.setattr(sys, "executable", WINDOWS_PYTHON)
    warehouse = ctrwh.open(tmp_path / "R&D 100% 靴", {"pooled.enabled": False, "report.brand": ["a b"]})
    task = ElementTree.fromstring(warehouse.schedule("windows", day, "7:30").encode(encoding))
    namespaces = {"": "http://schemas.microsoft.com/windows/2004/02/mit/task"}
    assert task.find(f"Triggers/CalendarTrigger/{element}", namespaces) is not None
    assert task.findtext(".//StartBoundary", "", namespaces).endswith("T07:30:00")
    assert task.findtext("Actions/Exec/Command", "", namespaces) == f'"{WINDOWS_PYTHON}"'
    assert task.findtext("Actions/Exec/Arguments", "", namespaces) == (
        rf'-P -m ctrwh -C "{warehouse.root}" --set pooled.enabled=false --set "report.brand=[\"a b\"]" run'
    )


@pytest.mark.parametrize("scheduler", schedulers.SCHEDULERS)
def test_every_scheduler_accepts_windows_paths(tmp_path, monkeypatch, scheduler):
    monkeypatch.setattr(sys, "executable", WINDOWS_PYTHON)
    assert "ctrwh" in ctrwh.open(tmp_path / r"D:\Ads\new").schedule(scheduler)


def test_default_scheduler_on_windows_is_task_scheduler(tmp_path, monkeypatch):
    warehouse = ctrwh.open(tmp_path)
    expected_text = warehouse.schedule("windows")
    monkeypatch.setattr(sys, "platform", "win32")
    assert warehouse.schedule() == expected_text


def test_command_prints_an_entry_or_names_the_mistake(cli, tmp_path):
    assert cli("schedule").out.startswith("0 6 * * 1 ") and sys.executable in cli("schedule").out
    assert cli("schedule", "--day", "Daily", "--at", "23:05").out.startswith("5 23 * * * ")
    assert "HH:MM" in (invalid := cli("schedule", "--at", "6am")).err and invalid.code == 2
    assert cli("schedule", "github", "--install", "${{ github.token }}").code == 2
    for name, scheduler, expected_text in [
        ("two\nlines", "cron", "line break"),
        ("%TEMP%", "windows", "environment variable"),
        ("shop", "launchd", "cron, systemd, github, windows"),
    ]:
        with pytest.raises(ctrwh.UsageError, match=expected_text):
            ctrwh.open(tmp_path / name).schedule(scheduler)
