"""Queries cannot change what is stored, and damage is either repaired or named."""

import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctrwh
from ctrwh.core import files

BUILD = ["build", "performance", "--skip-checks"]


@pytest.fixture
def built(warehouse, cli, add_week):
    add_week(0)
    assert cli(*BUILD).code == 0


def read_files(warehouse):
    return {path: path.read_bytes() for path in warehouse.root.rglob("*") if path.is_file()}


def count_clicks(warehouse):
    return warehouse.sql("select sum(clicks) from performance").item()


def get_part_path(warehouse):
    return next((warehouse.root / "data/performance").glob("*.parquet"))


def test_no_query_changes_a_stored_file(warehouse, cli, built):
    (warehouse.root / "shortcut").symlink_to("data")
    contents = read_files(warehouse)
    for query in [
        f"copy (select 1) to '{get_part_path(warehouse)}'",
        "select 1; COPY performance TO 'data/../data/manifest.json' (format csv)",
        "copy performance to 'shortcut/manifest.json'",
        f"copy performance to 'file://{warehouse.root}/data/manifest.json'",
        "copy performance to '.' (partition_by term, overwrite)",
        "copy performance to ('data/' || 'manifest.json')",
        'copy performance to "warehouse.duckdb"',
        "explain analyze copy performance to 'data/manifest.json'",
        "prepare p as copy performance to 'data/manifest.json'; execute p",
        "export database 'data'",
        "attach 'warehouse.duckdb' as published; create table published.extra as select 1",
        "attach database if not exists 'builds/000001/warehouse.duckdb' as published; drop table published.performance",
        "set profiling_output = 'data/manifest.json'; pragma enable_profiling; select 1",
    ]:
        assert cli("sql", query).code == 1, query
        with pytest.raises(ctrwh.CtrwhError):
            warehouse.sql(query)
    for path in ("data/manifest.json", "builds/published.json", "warehouse.duckdb"):
        assert cli("sql", "select 1", "--format", "json", "-o", path).code == 1
    assert read_files(warehouse) == contents


def test_queries_read_and_write_the_users_own_files(warehouse, cli, built):
    with duckdb.connect("other.duckdb") as connection:
        connection.execute("create table answer as select 42")
    assert warehouse.sql("attach 'other.duckdb' as other (read_only); from other.answer").item() == 42
    assert cli("sql", "copy (select 'to' as word from performance) to 'data.csv' (header)").code == 0
    assert warehouse.sql("create temp table copied as from 'data.csv'; select count(*) from copied").item() == 2
    assert warehouse.sql("pivot performance on term using sum(clicks) group by week").width == 3


@pytest.mark.parametrize("options", [[], ["--full"]])
def test_a_changed_file_stops_the_build(warehouse, cli, add_week, built, options):
    path = get_part_path(warehouse)
    path.write_bytes(path.read_bytes().replace(b"red", b"rod"))
    outcome = cli(*BUILD, *options)
    assert outcome.code == 1
    assert f"{path} has changed" in outcome.err
    assert "ctrwh unload 1" in outcome.err
    assert warehouse.status().build == "000001"
    warehouse.unload(1)
    add_week(0)
    assert cli(*BUILD).code == 0
    assert count_clicks(warehouse) == 3


def test_a_missing_manifest_stops_loads_and_builds(warehouse, cli, add_week, built):
    (warehouse.root / "data/manifest.json").unlink()
    with pytest.raises(ctrwh.CtrwhError, match=r"manifest\.json is missing"):
        add_week(1)
    assert "manifest.json is missing" in cli(*BUILD).err


def test_files_of_format_1_gain_checksums(warehouse, cli, add_week):
    add_week(0)
    path = warehouse.root / "data/manifest.json"
    manifest = json.loads(path.read_bytes())
    checksums = [part.pop("sha256") for part in manifest["parts"]]
    path.write_text(json.dumps(manifest | {"format": 1}))
    assert cli(*BUILD).code == 0
    assert [part["sha256"] for part in json.loads(path.read_bytes())["parts"]] == checksums


@pytest.mark.parametrize("pattern", ["*", "private.duckdb", "warehouse.duckdb", "*.json"])
def test_truncated_build_files_are_recreated(warehouse, cli, built, pattern):
    for path in (warehouse.root / "builds").rglob(pattern):
        if path.is_file():
            os.truncate(path, 0)
    assert cli("sql", "select 1").code in (0, 1)
    assert cli(*BUILD).code == 0
    assert count_clicks(warehouse) == 3
    assert duckdb.connect("warehouse.duckdb", read_only=True).execute("from performance").fetchall()


def test_a_corrupt_block_is_recreated_from_data(warehouse, cli, add_week, built):
    path = warehouse.root / "builds/000001/private.duckdb"
    status = path.stat()
    path.write_bytes(path.read_bytes()[: 3 * 4096].ljust(status.st_size, b"x"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    add_week(1)
    assert cli(*BUILD).code == 0
    assert count_clicks(warehouse) == 6


@pytest.mark.parametrize("name", ["why?", "a#b %20 é", "x=1"])
def test_any_directory_name_works(warehouse, add_week, tmp_path, name):
    other = ctrwh.open(tmp_path / name)
    for index in range(5):
        other.load(add_week(index))
        other.build("performance", skip_checks=True)
    assert count_clicks(other) == 15
    assert len(list(other.root.glob("builds/0*"))) == 3


def test_git_ignores_derived_files_and_keeps_the_users_patterns(warehouse, cli, add_week):
    Path(".gitignore").write_text("*.csv")
    add_week(0)
    cli(*BUILD)
    subprocess.run(["git", "init", "-q"], check=True)
    untracked = subprocess.run(["git", "status", "--porcelain"], capture_output=True, text=True).stdout
    assert untracked.split() == ["??", ".gitignore", "??", "data/"]


def test_a_locked_copy_is_replaced_next_time_on_a_system_without_links(warehouse, cli, add_week, monkeypatch):
    """This simulates Windows."""

    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    def replace_unless_locked(source, target):
        return (
            refuse()
            if "warehouse.duckdb" in (source.name, Path(target).name)
            and warehouse.root in (source.parent, Path(target).parent)
            else replace(source, target)
        )

    def count_public_clicks():
        with duckdb.connect("warehouse.duckdb", read_only=True) as connection:
            return connection.execute("select sum(clicks) from performance").fetchall()[0][0]

    replace = Path.replace
    monkeypatch.setattr(Path, "symlink_to", refuse)
    add_week(0)
    cli(*BUILD)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_unless_locked)
        for index in range(1, 5):
            add_week(index)
            assert not warehouse.build("performance", skip_checks=True).is_exported
    assert (count_clicks(warehouse), count_public_clicks()) == (15, 3)
    assert "Kept" not in cli(*BUILD).err
    assert count_public_clicks() == 15
    assert len(list(warehouse.root.glob("builds/0*"))) == 3
    assert not list(warehouse.root.glob(".warehouse*"))


def test_redirected_output_is_utf_8_whatever_the_code_page(built):
    command = [sys.executable, "-m", "ctrwh", "sql", "select 'θ − зонт' as term"]
    result = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "θ − зонт" in result.stdout.decode()


def test_json_keeps_every_digit_and_csv_opens_in_excel(cli, built):
    query = "select unnest([1, 9007199254740993]) as id, 2::bigint as n, [{'rate': 0 / 0}] as nested, 'é' as term"
    assert json.loads(cli("sql", query, "--format", "json").out) == [
        {"id": text, "n": 2, "nested": [{"rate": None}], "term": "é"} for text in ("1", "9007199254740993")
    ]
    cli("sql", "select 'é' as term", "-o", "terms.csv")
    assert Path("terms.csv").read_bytes() == "term\né\n".encode("utf-8-sig")


@given(st.text("ab", max_size=20), st.text("ab", max_size=20))
def test_copying_changed_blocks_gives_an_equal_file(tmp_path, monkeypatch, new_text, old_text):
    monkeypatch.setattr(files, "BLOCK_BYTES", 3)
    (tmp_path / "source").write_text(new_text)
    (tmp_path / "destination").write_text(old_text)
    files.copy_changed_blocks(tmp_path / "source", tmp_path / "destination")
    assert (tmp_path / "destination").read_text() == new_text


@pytest.mark.parametrize("command", [["report"], ["predict", "red shoes"], ["evaluate"]])
def test_a_build_of_an_earlier_release_is_made_again_when_needed(warehouse, cli, add_week, built, command):
    add_week(1)
    path = warehouse.root / "builds/000001/build.json"
    path.write_text(json.dumps({key: value for key, value in json.loads(path.read_bytes()).items() if key != "format"}))
    assert count_clicks(warehouse) == 3
    outcome = cli(*command)
    assert (outcome.code, warehouse.status().build) == (0, "000002")
