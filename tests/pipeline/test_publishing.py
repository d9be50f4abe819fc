"""Whatever happens to a build, readers see a whole warehouse and nothing of the user's is lost."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest
from polars.testing import assert_frame_equal

import ctrwh

BUILD = ["build", "performance", "--skip-checks"]
HOLDER_SCRIPT = """
import sys, duckdb
connection = duckdb.connect("warehouse.duckdb", read_only=sys.argv[1] == "read")
if sys.argv[1] == "write":
    connection.execute("create table mine as select 42")
print("open", flush=True)
sys.stdin.read()
connection.close()
"""
# Dies just before the nth time that ctrwh copies, renames or links a file.
CRASHING_SCRIPT = """
import os, signal, sys
from ctrwh.cli import main
remaining = int(sys.argv[1])
def count(event, _):
    global remaining
    if event in ("os.rename", "os.symlink", "shutil.copyfile", "shutil.copystat", "shutil.rmtree"):
        remaining -= 1
        if remaining < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
sys.exit(main(sys.argv[2:]))
"""


def count_clicks(warehouse):
    """The total as ctrwh reads it, and as any other client does."""
    with duckdb.connect(warehouse.root / "warehouse.duckdb", read_only=True) as connection:
        outside = connection.execute("select sum(clicks) from performance").fetchall()[0][0]
    return warehouse.sql("select sum(clicks) from performance").item(), outside


@contextmanager
def hold_database(warehouse, mode):
    command = [sys.executable, "-c", HOLDER_SCRIPT, mode]
    with subprocess.Popen(command, cwd=warehouse.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"open\n"
        yield


@pytest.fixture
def built(cli, add_week):
    add_week(0)
    assert cli(*BUILD).code == 0


@pytest.mark.parametrize("mode", ["read", "lock", "write"])
def test_a_program_that_holds_the_file_blocks_nothing_and_keeps_its_copy(warehouse, cli, add_week, built, mode):
    copy = (warehouse.root / "warehouse.duckdb").resolve()
    with hold_database(warehouse, mode):
        assert cli("status").code == cli("sql", "from performance").code == cli("describe").code == 0
        for number in range(1, 4):
            add_week(number)
            outcome = cli(*BUILD)
        assert count_clicks(warehouse) == (12, 12)
        assert f"Kept {copy.relative_to(warehouse.root)}" in outcome.err
    add_week(4)
    cli(*BUILD)
    if mode == "write":
        assert duckdb.connect(copy, read_only=True).execute("from mine").fetchall() == [(42,)]
    else:
        assert not copy.parent.exists()


def test_a_file_of_the_users_under_the_links_name_is_kept(warehouse, cli, add_week):
    with duckdb.connect(warehouse.root / "warehouse.duckdb") as connection:
        connection.execute("create table mine as select 42")
    add_week(0)
    kept = cli(*BUILD).err.split("Kept ")[1].split(",")[0]
    assert duckdb.connect(warehouse.root / kept).execute("from mine").fetchall() == [(42,)]
    assert count_clicks(warehouse) == (3, 3)


def test_rollback_holds_until_something_changes(warehouse, cli, add_week, built):
    assert cli("rollback").code == 1
    add_week(1)
    cli(*BUILD)
    assert cli("rollback").code == 0
    assert "holds" in cli("build").out
    assert count_clicks(warehouse) == (3, 3)
    add_week(2)
    assert not warehouse.status().held
    cli(*BUILD)
    assert count_clicks(warehouse) == (9, 9)


def test_a_killed_build_leaves_a_whole_warehouse_and_the_next_succeeds(warehouse, cli, add_week, built, tmp_path):
    add_week(1)
    for operation_count in range(30):
        copy = ctrwh.open(shutil.copytree(warehouse.root, tmp_path / str(operation_count), symlinks=True))
        run = subprocess.run(
            [sys.executable, "-c", CRASHING_SCRIPT, str(operation_count), *BUILD], cwd=copy.root, capture_output=True
        )
        assert set(count_clicks(copy)) <= {3, 6}
        copy.build("performance", skip_checks=True)
        assert count_clicks(copy) == (6, 6)
        if run.returncode != -signal.SIGKILL:
            break
    assert run.returncode == 0
    assert operation_count >= 5


def test_a_full_disk_fails_cleanly(warehouse, cli, add_week, built):
    import resource

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    add_week(1)
    for extra in ([], ["--full"]):
        command = [sys.executable, "-m", "ctrwh", *BUILD, *extra]
        run = subprocess.run(command, cwd=warehouse.root, preexec_fn=limit_files, capture_output=True, text=True)
        assert run.returncode == 1
        assert "Traceback" not in run.stderr
        assert count_clicks(warehouse) == (3, 3)
    assert cli(*BUILD).code == 0
    assert count_clicks(warehouse) == (6, 6)


def test_two_builds_at_once_publish_once(warehouse, add_week):
    add_week(0)
    command = [sys.executable, "-m", "ctrwh", *BUILD]
    runs = [subprocess.Popen(command, cwd=warehouse.root, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert sorted(run.communicate()[0].split()[0] for run in runs) == ["Nothing", "Published"]
    assert count_clicks(warehouse) == (3, 3)


def test_the_directory_moves_and_the_public_file_stands_alone(warehouse, built, tmp_path):
    moved = ctrwh.open(warehouse.root.rename(tmp_path / "it's [moved] *"))
    os.chdir(tmp_path)
    assert count_clicks(moved) == (3, 3)
    assert not moved.build("performance", skip_checks=True).is_new
    moved.build("term_weeks", skip_checks=True)
    alone = shutil.copy(moved.root / "warehouse.duckdb", tmp_path / "alone.duckdb")
    shutil.rmtree(moved.root)
    assert duckdb.connect(alone).execute("select sum(clicks) from term_weeks").fetchall() == [(3,)]


def test_data_alone_restores_every_table(demo, tmp_path):
    shutil.copytree(demo.root / "data", tmp_path / "data")
    restored = ctrwh.open(tmp_path)
    restored.build(skip_checks=True)
    for table in demo.describe()["name"]:
        expected, actual = demo.sql(f"from {table}"), restored.sql(f"from {table}")
        order = sorted(expected.columns, key=lambda name: expected.schema[name].is_float())
        assert_frame_equal(actual.sort(order), expected.sort(order), rel_tol=1e-6)


def test_data_from_a_newer_release_is_refused(warehouse, cli, add_week):
    add_week(0)
    manifest = warehouse.root / "data" / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 2', '"format": 99', 1))
    assert "Upgrade ctrwh" in cli("build").err
