"""What a failed check does to a build, and which weeks a build checks."""

import json

import duckdb
import pytest
from check_cases import get_week, load_rows, make_rows, read_results, write_file
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ctrwh.checks.runner import CheckRunner
from ctrwh.checks.suites import read_checks
from ctrwh.checks.validator import ExpectationValidator
from ctrwh.engines.duckdb_engine import DuckDBEngine
from ctrwh.models.library import read_models

AT_MOST_100 = """\
name: performance
expectations:
  - type: unexpected_rows_expectation
    description: No row has over 100 clicks.
    notes: Ask the agency.
    meta: {name: few_clicks, problem: "Too many clicks on {term}."}
    kwargs:
      unexpected_rows_query: select week, term, clicks from {batch} where clicks > 100
"""


@pytest.fixture
def refused(warehouse, cli):
    write_file(warehouse, "checks/mine.yml", AT_MOST_100)
    load_rows(warehouse, make_rows(range(5)))
    assert cli("build", "performance").code == 0
    load_rows(warehouse, [{"week": get_week(5), "term": "red shoes", "impressions": 2000, "clicks": 101}])
    return cli("build", "performance")


@pytest.fixture
def queries(monkeypatch):
    """The SQL that reaches Great Expectations."""
    recorded, validate_query = [], ExpectationValidator.validate_query

    def record_query(self, query):
        recorded.append(query)
        return validate_query(self, query)

    monkeypatch.setattr(ExpectationValidator, "validate_query", record_query)
    return recorded


def test_a_critical_failure_keeps_the_last_good_warehouse_and_says_what_to_do(warehouse, refused):
    assert refused.code == 1
    assert f"few_clicks: Too many clicks on red shoes (the week of {get_week(5)}). Ask the agency." in refused.err
    assert "clicks=101" in refused.err and "2 (export-2.csv)" in refused.err and "ctrwh unload" in refused.err
    assert "export-1" not in refused.err
    assert warehouse.sql("select max(week) from performance").item() == get_week(4)
    assert (warehouse.root / "warehouse.duckdb").resolve().parent.name == "000001"


def test_check_shows_the_refused_build_until_the_cause_is_gone(warehouse, cli, refused):
    shown = cli("check")
    assert shown.code == 1 and "CRITICAL few_clicks" in shown.out and "101" in shown.out
    (failed,) = [row for row in json.loads(cli("check", "--format", "json").out) if not row["success"]]
    assert (failed["check"], failed["failing_rows"], failed["weeks"]) == ("few_clicks", 1, [str(get_week(5))])
    assert warehouse.check().filter(success=False)["check"].to_list() == ["few_clicks"]
    assert cli("unload", 2).code == cli("build", "performance").code == cli("check").code == 0


def test_a_week_that_skipped_the_checks_meets_them_in_the_next_build(warehouse, cli, refused):
    assert cli("build", "performance", "--skip-checks").code == 0
    assert cli("check").code == 1
    load_rows(warehouse, make_rows([6]))
    assert cli("build", "performance").code == 1


def test_a_new_check_is_run_on_old_weeks(warehouse, cli):
    load_rows(warehouse, make_rows([0], clicks=101) + make_rows([1]))
    assert cli("build", "performance").code == 0
    write_file(warehouse, "checks/mine.yml", AT_MOST_100)
    assert cli("build", "performance").code == 1


def test_a_new_week_is_checked_alone_and_unchanged_tables_not_at_all(warehouse, queries):
    write_file(warehouse, "sql/teams.sql", "-- grain: team\nselect 'north' as team")
    load_rows(warehouse, make_rows(range(5)))
    warehouse.build()
    assert any('"teams"' in query for query in queries)
    queries.clear()
    load_rows(warehouse, make_rows([5]))
    built = warehouse.build()
    on_rows = [query for query in queries if '"performance"' in query or '"term_sums"' in query]
    on_rows = [query for query in on_rows if '"loads"' not in query]  # `recorded_totals` sums each whole load.
    assert len(on_rows) >= 4 and all(str(get_week(5)) in query and str(get_week(4)) not in query for query in on_rows)
    assert not any('"teams"' in query for query in queries)
    assert {row["build"] for row in read_results(warehouse).values()} == {built.id}
    assert "unique_grain.teams" in read_results(warehouse)


def test_a_check_by_week_sees_a_change_in_a_table_that_it_joins(warehouse, cli):
    write_file(warehouse, "sql/limits.sql", "select 50 as most")
    joined = AT_MOST_100.replace("where clicks > 100", "cross join limits where clicks > most")
    write_file(warehouse, "checks/mine.yml", joined.replace("name: few_clicks", "name: few_clicks, weeks: changed"))
    load_rows(warehouse, make_rows([5]))
    assert cli("build").code == 0
    write_file(warehouse, "sql/limits.sql", "select 49 as most")
    assert "Too many clicks" in cli("build").err


def test_a_forced_rebuild_is_checked_without_the_cache(warehouse, cli):
    write_file(warehouse, "teams.csv", "team,size\nnorth,1\n")
    write_file(warehouse, "sql/teams.sql", "-- grain: team\nselect team from read_csv('teams.csv')")
    load_rows(warehouse, make_rows([5]))
    assert cli("build").code == 0
    write_file(warehouse, "teams.csv", "team,size\nnorth,1\nnorth,2\n")
    assert "teams has more than one row for the same team" in cli("build", "--full", "teams").err
    write_file(warehouse, "teams.csv", "team,size\nnorth,1\n")
    write_file(
        warehouse, "sql/doubled.sql", "-- grain: week, term\n-- kind: view by week\nselect week, term from performance"
    )
    assert cli("build").code == 0
    write_file(
        warehouse,
        "sql/doubled.sql",
        "-- grain: week, term\n-- kind: view by week\nselect week, 1 as term from performance",
    )
    assert "unique_grain.doubled" in cli("build").err


def test_a_warning_is_printed_once(warehouse, cli):
    load_rows(warehouse, make_rows([4], 1, 2))
    assert "Warning (clicks_above_impressions)" in cli("build", "performance").err
    load_rows(warehouse, make_rows([5]))
    again = cli("build", "performance")
    assert "Warning" not in again.err and "1 earlier warning" in again.err
    assert cli("check").code == 0


def test_checking_the_changed_weeks_finds_what_checking_all_finds(warehouse, monkeypatch):
    load_rows(warehouse, make_rows(range(3)))
    monkeypatch.setattr(DuckDBEngine, "batch_row_limit", 3)  # So that each week is a batch of its own.
    models, connection = read_models(warehouse.project), duckdb.connect()
    check = next(check for check in read_checks(warehouse.project, models) if check.name == "clicks_above_impressions")
    runner = CheckRunner(warehouse.project, connection, models)
    weeks = st.sampled_from([None, *map(get_week, range(4))])

    @settings(max_examples=10, phases=[Phase.generate])
    @given(st.lists(st.tuples(weeks, st.lists(st.integers(0, 3), max_size=4)), min_size=3, max_size=6))
    def restate(steps):
        connection.execute(
            "create or replace table performance (week date, load_id int, term text, impressions int, clicks int)"
        )
        violations = []
        for day, clicks in steps:
            connection.execute("delete from performance where week is not distinct from ?", [day])
            connection.execute("insert into performance select ?, 1, 'shoes', 1, unnest(?::int[])", [day, clicks])
            result, violations = runner.run_check(check, "test", [str(day or "")], violations)
        assert result == runner.run_check(check, "test")[0]
        assert result.failing_rows == sum(count > 1 for clicks in dict(steps).values() for count in clicks)

    restate()
