"""The names that the manual of ctrwh 0.1.0 shows still exist."""

import inspect
import re
import shutil
import tomllib
from pathlib import Path

import polars as pl
import pytest

import ctrwh
from ctrwh.core.settings import get_annotations

INTERFACE = tomllib.loads(Path(__file__).with_name("release_0_1_interface.toml").read_text(encoding="utf-8"))
MODEL_HEADERS = [
    "-- kind: table\n-- grain: week",
    "-- kind: view\n-- schema: mine",
    "-- kind: by week\n-- looks back: weeks 3",
    "-- kind: by week\n-- looks back: weeks all",
    "-- kind: inline",
    "-- kind: view by week",
    "-- kind: inline by week",
    "-- when: pooled_enabled",
]


def find_missing(expected_names, actual_names):
    return sorted(set(expected_names) - set(actual_names))


@pytest.mark.parametrize("command", INTERFACE["commands"])
def test_command_has_its_options(cli, command):
    help_result = cli(command, "--help")
    assert help_result.code == 0
    assert find_missing([*INTERFACE["commands"][command], "-C", "--set"], re.findall(r"[\w-]+", help_result.out)) == []


def test_settings_exist():
    assert find_missing(INTERFACE["settings"], get_annotations()) == []


@pytest.mark.parametrize("method", INTERFACE["methods"])
def test_method_has_its_parameters(method):
    parameters = inspect.signature(getattr(ctrwh.open(), method)).parameters
    assert find_missing(INTERFACE["methods"][method], parameters) == []


def test_public_tables_have_their_columns(upgraded):
    rows = upgraded.warehouse.sql(
        "select table_name || '.' || column_name from duckdb_columns where schema_name = 'main'"
    )
    expected_columns = [f"{table}.{column}" for table, columns in INTERFACE["tables"].items() for column in columns]
    assert find_missing(expected_columns, rows.to_series()) == []


def test_macros_exist(upgraded):
    rows = upgraded.warehouse.sql("select function_name from duckdb_functions() where not internal")
    assert find_missing(INTERFACE["macros"], rows.to_series()) == []


@pytest.mark.parametrize("name", INTERFACE["report_tables"])
def test_report_table_exists(upgraded, name):
    assert upgraded.warehouse.report_table(name).columns


def test_results_have_their_attributes(upgraded, tmp_path):
    warehouse = ctrwh.open(shutil.copytree(upgraded.warehouse.root, tmp_path / "shop", symlinks=True))
    market = pl.DataFrame({"search": "boots", "ad": ["a", "b"], "bid": [1.0, 2.0], "clickability": [0.05, 0.03]})
    results = {
        "run": upgraded.results[0],
        "build": warehouse.build(),
        "status": warehouse.status(),
        "report": warehouse.report(),
        "replay": warehouse.replay(market, mechanisms=["paper", "prior"], c=[0, 2], slots=1, episodes=10),
        "bid": warehouse.bid(clicks=5, impressions=10, discount=0.9),
    }
    for method, names in INTERFACE["attributes"].items():
        assert [name for name in names if not hasattr(results[method], name)] == [], method
    assert issubclass(ctrwh.UsageError, ctrwh.CtrwhError)


def test_equilibrium_keeps_its_import_path():
    from ctrwh.auction.envy_free import equilibrium

    result = equilibrium(values=[2, 4, 1], estimates=[0.1, 0.2, 0.1], bonuses=[0.1, 0.05, 0.1], biases=[1, 0.5])
    assert [*result.bid, *result.price, result.revenue] == pytest.approx([1.5, 4, 1, 1, 1.2, 0, 0.29])


def test_model_header_lines_are_accepted(upgraded, tmp_path):
    warehouse = ctrwh.open(shutil.copytree(upgraded.warehouse.root, tmp_path / "shop", symlinks=True))
    (warehouse.root / "sql").mkdir()
    for index, header in enumerate(MODEL_HEADERS):
        query = "select cast(week as date) as week, cast(clicks as bigint) as clicks from weeks"
        (warehouse.root / f"sql/model_{index}.sql").write_text(f"-- A user's model.\n{header}\n{query}\n")
    warehouse.build(skip_checks=True)
    for table in ("model_0", "mine.model_1", "model_2", "model_3", "model_5", "model_7"):
        assert warehouse.sql(f"from {table}").height == 6
