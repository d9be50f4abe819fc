"""The same SQL on real Spark. Set CTRWH_TEST_MASTER to run it on a cluster."""

import os
import shutil
import sys
from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import ctrwh
from ctrwh.demo.market import generate_market

TIMESTAMPED_TABLES = {"check_results", "loads", "issued_forecasts"}  # They hold the time at which things happened.


def assert_same_tables(duck, spark):
    tables = set(duck.describe()["name"])
    assert tables == set(spark.describe()["name"])
    for table in sorted(tables - TIMESTAMPED_TABLES):
        ours, theirs = (each.sql(f"from {table}") for each in (duck, spark))
        columns = [name for name in ours.columns if not ours.schema[name].is_nested()]
        order = sorted(columns, key=lambda name: ours.schema[name].is_float())
        try:
            assert_frame_equal(ours.sort(order), theirs.sort(order), rel_tol=1e-6, abs_tol=1e-9)
        except AssertionError as error:
            error.add_note(f"in {table}")
            raise


@pytest.mark.spark
def test_both_engines_build_the_same_tables(tmp_path, monkeypatch):
    monkeypatch.setattr("ctrwh.engines.spark_engine.MAX_COPIED_BYTES", 20_000)
    market = generate_market(tmp_path / "market", terms=300, weeks=4, seed=3, detailed=True)
    rows, is_last = pl.read_parquet(market.performance), pl.col("week") == date(2026, 1, 26)
    rows.filter(~is_last).write_parquet(tmp_path / "early.parquet")
    rows.filter(is_last).write_parquet(tmp_path / "late.parquet")
    duck = ctrwh.open(tmp_path / "duck")
    spark = ctrwh.open(
        tmp_path / "on spark",
        {
            "spark.master": os.environ.get("CTRWH_TEST_MASTER", "local[2]"),
            "spark.options": ["spark.sql.shuffle.partitions=2"],
        },
    )

    for file in ("early.parquet", "late.parquet"):
        for warehouse, engine in ((duck, "duckdb"), (spark, "spark")):
            warehouse.load(tmp_path / file, source="synthetic")
            warehouse.build(engine=engine)
        assert_same_tables(duck, spark)
    assert spark.describe().filter(name="performance")["kind"].item() == "view"
    assert spark.report().html.exists()
    spark.replay(episodes=20)
    assert spark.sql("from replay_summary").height

    for warehouse in (duck, spark):  # DuckDB carries on from Spark's build.
        warehouse.unload(tmp_path / "late.parquet")
        warehouse.build()
    assert_frame_equal(*(each.sql("from method_errors order by method, bucket") for each in (duck, spark)))


def test_missing_pyspark_gets_a_remedy(cli, demo, monkeypatch):
    shutil.copytree(demo.root / "data", "data")
    monkeypatch.setitem(sys.modules, "pyspark.sql", None)
    outcome = cli("build", "--engine", "spark", "--skip-checks")
    assert outcome.code == 1
    assert "--extra spark" in outcome.err


@pytest.mark.spark
def test_missing_java_gets_a_remedy(cli, demo, monkeypatch):
    shutil.copytree(demo.root / "data", "data")
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    outcome = cli("build", "--engine", "spark", "--skip-checks")
    assert outcome.code == 1
    assert "Java 17" in outcome.err
