"""Runs under simulated Windows conditions: no symbolic links, and open files that cannot be replaced or read."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest

from ctrwh.scheduling import inbox


@pytest.fixture
def locked_paths(monkeypatch):
    """The files that another program holds: they cannot be renamed, replaced or deleted."""
    paths = set()

    def guard_function(function):
        def call_unless_locked(*args, **options):
            if paths.intersection(map(Path, args)):
                raise PermissionError(errno.EACCES, "The file is being used by another process")
            return function(*args, **options)

        return call_unless_locked

    def refuse_symlink(*_, **__):
        raise OSError(errno.EINVAL, "A required privilege is not held by the client")

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, guard_function(getattr(os, name)))
    monkeypatch.setattr(os, "symlink", refuse_symlink)
    return paths


def fetch_exported_clicks(path):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute("select sum(clicks) from performance").fetchall()[0][0]


def test_run_reports_while_a_bi_tool_locks_the_warehouse(account, webhook, locked_paths):
    path, settings = account.root / "warehouse.duckdb", {"keep_builds": 2}
    account.add_export(0)
    assert not account.run(after_week=0, settings=settings).locked and not path.is_symlink()

    locked_paths.add(path)
    for index in (1, 2):
        account.add_export(index)
        result = account.run(after_week=index, settings=settings)
        assert (result.exit_code, result.published, result.locked) == (0, True, True)
    assert webhook.pop_subjects() == [f"Report for the week of {account.get_week(index)}" for index in range(3)]
    assert (fetch_exported_clicks(path), account.fetch_clicks()) == (100, 300)
    assert "warehouse.duckdb is locked" in (account.root / "runs/run.log").read_text(encoding="utf-8")

    locked_paths.clear()
    result = account.run(after_week=2, settings=settings)
    assert (result.exit_code, result.locked, result.sent, fetch_exported_clicks(path)) == (0, False, [], 300)
    assert sorted(directory.name for directory in (account.root / "builds").glob("0*")) == ["000002", result.build]
    assert [file.name for file in account.root.glob("*warehouse*")] == ["warehouse.duckdb"]


def test_file_that_a_copy_has_locked_is_left_for_the_next_run(account, monkeypatch):
    path, open_path = account.add_export(0), Path.open

    def open_unless_locked(self, *args, **options):
        if self == path:
            raise PermissionError(errno.EACCES, "Permission denied")
        return open_path(self, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(inbox, "sys", SimpleNamespace(platform="win32"))
        patch.setattr(Path, "open", open_unless_locked)
        assert account.run(after_week=0).waiting == ["inbox/week-0.csv"]
    assert account.run(after_week=0).loaded == ["inbox/week-0.csv"]


def test_redirected_output_in_a_code_page_does_not_crash(tmp_path):
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox/зонт 靴.csv.part").write_text("term")
    command = [sys.executable, "-m", "ctrwh", "-C", tmp_path, "--set", "run.settle_seconds=0", "run"]
    process = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert (process.returncode, process.stderr) == (0, b"") and b"half-copied" in process.stdout
    assert "зонт 靴" in (tmp_path / "runs/run.log").read_text(encoding="utf-8")
