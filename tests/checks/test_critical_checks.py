"""Each critical check passes on a sound warehouse, and fails on one that is damaged in its own way."""

import shutil
from pathlib import Path

import pytest

from ctrwh.checks.runner import CheckRunner
from ctrwh.checks.suites import read_checks
from ctrwh.core.sql import quote_table
from ctrwh.engines.duckdb_engine import DuckDBEngine
from ctrwh.models.compiler import Compiler
from ctrwh.models.library import read_models
from ctrwh.storage.builds import read_published_build

A_TERM = "(select min(term_id) from rollups.term_sums)"
LAST_WEEK = "(select max(week) from weeks)"
A_ROW = f"rowid = (select min(rowid) from performance where in_scope and week = {LAST_WEEK})"
SUPPLIED = "hierarchy.supplied_ids"
DAMAGE = [
    ("negative_counts", f"update performance set clicks = -1 where {A_ROW}"),
    ("negative_counts", f"update performance set impressions = null where {A_ROW}"),
    ("recorded_totals", f"update performance set clicks = clicks + 1 where {A_ROW}"),
    ("recorded_totals", f"update performance set cost = coalesce(cost, 0) + 1 where {A_ROW}"),
    ("recorded_totals", "delete from performance"),
    ("conserved_totals", f"update performance set clicks = clicks + 1 where {A_ROW}"),
    ("conserved_totals", f"update rollups.term_sums set impressions = impressions + 1 where term_id = {A_TERM}"),
    ("conserved_totals", f"delete from rollups.term_sums where week = {LAST_WEEK}"),
    ("conserved_totals", f"delete from performance where week = {LAST_WEEK}"),
    ("conserved_evidence", f"delete from pooled.cell_counts where week = {LAST_WEEK}"),
    ("shared_term_id", f"update performance set term = 'another text' where {A_ROW}"),
    ("unique_term_id", f"insert into rollups.weekless_terms values ({A_TERM}, 'another text')"),
    ("unique_user_predictions", "insert into evaluation.user_scores by name select 12 as method from range(2)"),
    ("one_path", f"insert into hierarchy.placed_terms by name from {SUPPLIED} limit 1"),
    *(
        (
            "one_path",
            f"insert into {SUPPLIED} select * replace (-1 as term_id, -1 as cluster{level}) from {SUPPLIED} limit 1",
        )
        for level in (2, 3, 4)
    ),
    *(
        (name, damage.format(f"cast('{value}' as double)"))
        for value in ("-0.01", "nan", "inf")
        for name, damage in {
            "valid_pooled_rates": f"update pooled.scores set ctr = {{}} where week = {LAST_WEEK}",
            "valid_forecast": f"update pooled.term_estimates set ctr = {{}} where term_id = {A_TERM}",
            "valid_conversion_rates": "update conversion_estimates set conversion_rate = {}",
            "valid_loaded_predictions": "insert into evaluation.user_scores by name select {} as predicted_ctr",
        }.items()
    ),
]


@pytest.fixture(scope="module")
def copy(demo, tmp_path_factory):
    file = shutil.copy(read_published_build(demo.project).database_path, tmp_path_factory.mktemp("damaged"))
    with DuckDBEngine(Path(file), demo.project.settings) as duck:
        yield duck.connection


@pytest.fixture(scope="module")
def checks(demo):
    return {
        check.name: check
        for check in read_checks(demo.project, read_models(demo.project))
        if check.severity == "critical"
    }


@pytest.fixture(scope="module")
def run_after_damage(demo, copy, checks):
    runner = CheckRunner(demo.project, copy, read_models(demo.project))

    def after(name, damage):
        copy.execute(f"begin; {damage}")
        try:
            return runner.run_check(checks[name], "test")[0]
        finally:
            copy.execute("rollback")

    return after


def test_clean_data_passes_every_critical_check(demo, checks):
    results = demo.check().filter(severity="critical")
    assert set(results["check"]) == checks.keys()
    assert results.filter(success=False).to_dicts() == []


@pytest.mark.parametrize(("name", "damage"), DAMAGE)
def test_damage_fails_its_check(run_after_damage, name, damage):
    result = run_after_damage(name, damage)
    assert result.is_blocking and not result.crashed, result.message
    assert result.failing_rows >= 1 and result.example_rows


@pytest.mark.parametrize("value", ["-0.001", "nan", "inf"])
def test_one_bad_prediction_among_many_shows_through_the_sums(demo, run_after_damage, value):
    sums = Compiler(models := read_models(demo.project)).compile_model(models["evaluation.method_sums"])
    scored = "(select term_id, week from evaluation.scored_rows order by all limit 1)"
    result = run_after_damage(
        "valid_predictions",
        f"update pooled.scores set ctr = '{value}' where (term_id, week) in {scored};"
        f"create or replace table evaluation.method_sums as {sums}",
    )
    assert result.is_blocking and [row["method"] for row in result.example_rows] == [11]


def test_a_repeated_row_fails_the_grain_of_every_table(run_after_damage, checks, copy):
    grains = [check for name, check in checks.items() if name.startswith("unique_grain.")]
    assert {"weeks", "rollups.term_sums", "method_errors"} <= {check.table for check in grains}
    for check in grains:
        table = quote_table(check.table)
        has_rows = copy.execute(f"from {table} limit 1").fetchall()
        repeat = f"insert into {table} from {table} limit 1" if has_rows else f"insert into {table} default values;" * 2
        result = run_after_damage(check.name, repeat)
        assert result.is_blocking and [row["copies"] for row in result.example_rows] == [2], result.message


def test_no_critical_check_is_left_untested(checks):
    tested = {name for name, _ in DAMAGE} | {"valid_predictions", "unique_grain"}
    assert {name.partition(".")[0] for name in checks} == tested
