"""`sql`, `status`, `describe` and settings, on the command line."""

import csv
import inspect
import io
import json
import signal
import subprocess
import sys
import time

import polars as pl
import pytest

import ctrwh
from ctrwh.cli import COMMANDS


@pytest.fixture
def demo_cli(cli, demo):
    return lambda *args: cli("-C", demo.root, *args)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    outcome = cli(command, "--help")
    assert outcome.code == 0
    assert outcome.out.startswith(f"usage: ctrwh {command}")


def test_sql_formats(demo_cli, tmp_path):
    query = "select '=1+1 [bold]' as term, sum(1234) as n, 0 / 0 as ctr"
    assert "=1+1 [bold]" in demo_cli("sql", query).out
    assert json.loads(demo_cli("sql", query, "--format", "json").out) == [
        {"term": "=1+1 [bold]", "n": 1234, "ctr": None}
    ]
    assert json.loads(demo_cli("sql", "select 1 where false", "--format", "json").out) == []
    assert next(csv.DictReader(io.StringIO(demo_cli("sql", query, "--format", "csv").out)))["term"] == "=1+1 [bold]"
    for name in ("out.csv", "out.parquet"):
        assert demo_cli("sql", query, "-o", tmp_path / name).code == 0
    assert pl.read_csv(tmp_path / "out.csv")["term"][0] == "'=1+1 [bold]"
    assert pl.read_parquet(tmp_path / "out.parquet")["n"][0] == 1234


def test_an_export_keeps_the_order_of_its_query(demo_cli):
    rows = demo_cli("sql", "select impressions from performance order by 1 desc", "--format", "csv").out.split()[1:]
    assert rows == sorted(rows, key=int, reverse=True)


@pytest.mark.parametrize(
    ("query", "message"), [("drop table weeks", "only read"), ("from nowhere", "nowhere"), ("selec 1", "syntax")]
)
def test_a_wrong_query_gets_a_message(demo_cli, query, message):
    outcome = demo_cli("sql", query)
    assert outcome.code == 1
    assert message in outcome.err


def test_python_queries_take_parameters_and_give_whole_numbers(demo):
    frame = demo.sql("select sum(clicks) as clicks from performance where position = ?", [1])
    assert frame.schema == {"clicks": pl.Int64}


def test_a_notebook_can_show_each_methods_signature(warehouse):
    methods = [getattr(warehouse, name) for name in COMMANDS] + [warehouse.report_table, ctrwh.open]
    assert all(inspect.signature(method).return_annotation is not inspect.Signature.empty for method in methods)


def test_a_mistyped_command_gets_a_suggestion(cli):
    assert "maybe you meant 'build'" in (outcome := cli("biuld")).err and outcome.code == 2


def test_every_public_table_and_column_is_described(demo):
    tables = demo.describe()
    assert tables.filter(pl.col("description").fill_null("") == "").is_empty()
    undocumented = demo.sql(
        "select table_name, column_name from duckdb_columns()"
        " where database_name = 'warehouse' and schema_name = 'main' and table_name != 'settings' and comment is null"
    )
    assert undocumented.rows() == []


def test_describe_gives_lineage(demo_cli):
    out = demo_cli("describe", "method_errors").out
    assert "Reads: weekly_errors" in out
    assert "weekly_errors.mean_error" in out
    assert "Did you mean method_errors?" in demo_cli("describe", "method_error").err


def test_status_follows_the_directory(cli, add_week):
    assert "Nothing is loaded" in cli("status").out
    add_week(0)
    assert "week 0 with 1.csv" in cli("status").out
    cli("build", "--skip-checks")
    assert "Nothing is stale" in cli("status").out
    add_week(1)
    assert "method_errors" in cli("status").out


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("thread=2", "Did you mean threads?"),
        ("threads=many", "a whole number"),
        ("keep_builds=0", "at least 2"),
        ("blend.weights=1,2", "5 values"),
        ("blend.weights=1,1,1,1,nan", "at least 0"),
        ("threads", "key=value"),
    ],
)
def test_a_wrong_setting_is_a_usage_error(cli, assignment, message):
    outcome = cli("status", "--set", assignment)
    assert outcome.code == 2
    assert message in outcome.err


def test_set_overrides_the_settings_file(warehouse, cli):
    (warehouse.root / "ctrwh.toml").write_text("threads = 7\n[blend]\nweights = [9, 1, 1, 1, 1]\n")
    out = cli("--set", "threads=13", "describe", "settings").out
    assert " 13 " in out
    assert "[9.0, 1.0" in out


@pytest.mark.parametrize("command", [["--help"], ["status"], ["sql", "from weeks"], ["build", "--skip-checks"]])
def test_quick_commands_import_nothing_heavy(demo, command):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ctrwh", *command], cwd=demo.root, capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert not imported & {"great_expectations", "sqlglot", "polars", "numba", "pandas"}


@pytest.mark.parametrize("command", ["sql", "build"])
def test_ctrl_c_stops_a_query(warehouse, add_week, add_model, command):
    query = "select count(*) as n from performance, range(10000000000) where hash(term, range) = 1"
    add_week(0)
    warehouse.build("performance", skip_checks=True)
    add_model("endless", query)
    arguments = [query] if command == "sql" else ["endless", "--skip-checks"]
    script = "import sys, duckdb, ctrwh.cli; print(flush=True); sys.exit(ctrwh.cli.main())"
    with subprocess.Popen(
        [sys.executable, "-c", script, command, *arguments], cwd=warehouse.root, stdout=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        try:
            assert process.wait(60) == 130
        finally:
            process.kill()
    assert warehouse.status().build == "000001"
