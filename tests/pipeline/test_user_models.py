"""A user's own models: the graph, staleness, headers, macros and files."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ctrwh
from ctrwh import CtrwhError
from ctrwh.core.settings import Settings
from ctrwh.core.sql import quote_literal
from ctrwh.engines.duckdb_engine import connect_duckdb
from ctrwh.models.compiler import Compiler
from ctrwh.models.parser import parse_model

RUNNING_TOTAL = """
-- Clicks so far.
-- grain: week
-- kind: by week
select
    cast(now.week as date) as week,  -- First day of the week.
    cast(now.clicks + coalesce((select sum(clicks) from so_far where so_far.week < now.week), 0) as bigint) as clicks
from (select week, sum(clicks) as clicks from performance group by week) as now
"""


def build_tables(warehouse, *tables):
    return warehouse.build(tables, skip_checks=True)


def test_a_users_model_joins_the_graph_and_its_comments_reach_the_catalog(warehouse, add_week, add_model):
    add_week(0)
    add_model(
        "Best",
        "-- The best term.\n-- kind: view\nselect\n term -- It's the text.\nfrom totals order by clicks desc limit 1;",
    )
    add_model("totals", "with weeks as (from term_weeks) select term, sum(clicks) as clicks from weeks group by term")
    build_tables(warehouse, "best")
    assert warehouse.sql("from best").item() == "blue shoes"
    assert warehouse.describe("best").row(0)[:4] == ("term", "VARCHAR", "It's the text.", "totals.term")
    assert warehouse.describe("totals")["loaded_from"][1] == "stored.performance.clicks"
    assert ("best", "view", "The best term.") in warehouse.describe().rows()

    (warehouse.root / "sql" / "Best.sql").unlink()
    build_tables(warehouse, "totals")
    assert "best" not in warehouse.describe()["name"]


def test_staleness_follows_content(warehouse, add_week, add_model):
    add_week(0)
    add_model("total", "select sum(clicks) as clicks from performance")
    add_model("weight", "select blend_weights[1] as weight from settings")
    build_tables(warehouse, "total", "weight")

    add_model("total", "select sum(clicks) as clicks from performance")
    assert not build_tables(warehouse, "total", "weight").is_new
    add_model("total", "select sum(clicks) + 1 as clicks from performance")
    assert "total" in warehouse.status().stale
    assert list(build_tables(warehouse, "total", "weight").models) == ["total"]
    reweighted = ctrwh.open(warehouse.root, {"blend.weights": [2, 1, 1, 1, 1]})
    assert list(build_tables(reweighted, "total", "weight").models) == ["weight"]
    assert warehouse.sql("select clicks, weight from total, weight").row(0) == (4, 2.0)


def test_a_checked_build_of_one_table_is_not_repeated_but_an_unchecked_one_is(warehouse, add_week):
    add_week(0)
    build_tables(warehouse, "term_weeks")
    assert [warehouse.build("term_weeks").is_new for _ in range(2)] == [True, False]


def test_only_the_affected_weeks_are_computed_again(warehouse, add_week, add_model):
    add_model("so_far", RUNNING_TOTAL)
    for number in range(3):
        add_week(number)
    build_tables(warehouse, "so_far")

    last = add_week(3)
    assert build_tables(warehouse, "so_far").weeks == [date(2026, 3, 23)]
    add_week(2, clicks=5)
    assert build_tables(warehouse, "so_far").weeks == [date(2026, 3, 16), date(2026, 3, 23)]
    assert warehouse.sql("select clicks from so_far order by week")["clicks"].to_list() == [3, 6, 13, 16]
    warehouse.unload(last)
    build_tables(warehouse, "so_far")
    assert warehouse.sql("select clicks from so_far order by week")["clicks"].to_list() == [3, 6, 13]


def test_a_by_week_model_follows_a_whole_table_that_it_reads(warehouse, add_week, add_model):
    add_model("total", "select sum(clicks) as clicks from performance")
    add_model(
        "share",
        "-- kind: by week\nselect week, sum(p.clicks / total.clicks) as share from performance p, total group by 1",
    )
    for number in range(2):
        add_week(number)
        build_tables(warehouse, "share")
    assert warehouse.sql("select share from share")["share"].to_list() == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("models", "message"),
    [
        ({"a": "select 1\nfrom b", "b": "\n\nfrom a"}, r"sql/(a.sql, line 2|b.sql, line 3): .*cycle"),
        ({"a": "-- Words.\nselect *\nfrom term_week"}, r"sql/a.sql, line 3: there is no table term_week.*term_weeks"),
        ({"a": "select\n 1 +\nfrom where"}, r"sql/a.sql, line 3: syntax error"),
        ({"a": "select\n 'open"}, r"sql/a.sql, line 2: a quote"),
        ({"a": "-- kind: by week\nselect week\nfrom staging.rows_in_use\nwhere nope"}, r"sql/a.sql, line 4: .*nope"),
        ({"a": "\nselect cast(term as int) from performance"}, r"sql/a.sql, line 2: Conversion"),
        ({"a": "drop table performance"}, r"sql/a.sql, line 1: a model is one SELECT"),
        ({"a": "-- kind: weekly\nselect 1"}, r"sql/a.sql, line 1: the kind is"),
        ({"a": "-- kind: by week\nselect 1 as one"}, r"sql/a.sql: a by-week model has a column `week`"),
        ({"a": "-- kind: view\nfrom stored.performance"}, r"sql/a.sql: a view cannot read"),
        ({"a": "select\n $foo"}, r"sql/a.sql, line 2: a model takes no \$parameters"),
        ({"a": "select ?"}, r"sql/a.sql, line 1"),
        ({"a": ""}, r"sql/a.sql, line 1: a model is one SELECT"),
        ({"a": "select " + "(" * 2000 + "1" + ")" * 2000}, r"sql/a.sql, line 1: syntax error"),
        ({"a": "-- look back: weeks 3\nfrom weeks"}, r"sql/a.sql, line 1: .*`-- looks back: weeks 3`"),
        ({"a": "-- lookback: weeks 3\nfrom weeks"}, r"`-- looks back: weeks 3`"),
        ({"a": "-- knid: view\nfrom weeks"}, r"`-- kind: view`"),
        ({"a": "-- kind by week\nfrom weeks"}, r"`-- kind: by week`"),
        ({"a": "-- grian: week\nselect week from weeks"}, r"`-- grain: week`"),
        ({"a": "-- when: pooled.enable\nselect 1"}, r"sql/a.sql: `when`.*Did you mean pooled.enabled"),
        ({"a": "-- schema: stored\nselect 1"}, r"sql/a.sql, line 1: the schema cannot"),
        ({"a": "-- method: mine\nselect 1 as week"}, r"sql/a.sql: a method needs the columns"),
        ({"a": "from read_csv('a' || '.csv')"}, r"sql/a.sql: ctrwh cannot tell what read_csv"),
        ({"a": "from read_csv('absent.csv')"}, r"sql/a.sql, line 1: .*absent.csv"),
        ({"a": "select 1", "m": "create macro rate(a, b) as 1"}, r"sql/m.sql: the macro name rate is taken by ctrwh"),
        ({"a": "select 1", "m": "create macro round(a) as 1"}, r"sql/m.sql: the macro name round is taken by DuckDB"),
        ({"a": "select f(1)", "m": "create macro f(a) as nope(a)"}, r"sql/m.sql, line 1: the macro f is invalid"),
        ({"a": "select 1", "weeks": "select 1"}, r"sql/weeks.sql: the name weeks is taken"),
    ],
)
def test_a_broken_model_is_named_and_nothing_is_published(warehouse, add_week, add_model, models, message):
    add_week(0)
    for name, text in models.items():
        add_model(name, text)
    with pytest.raises(CtrwhError, match=message):
        build_tables(warehouse, "a")
    assert not (warehouse.root / "warehouse.duckdb").exists()


@pytest.mark.parametrize(
    "comment",
    [
        "Note: weekly",
        "Find: the best terms",
        "Then: sum",
        "Train: on clicks",
        "When: a campaign is paused",
        "Method: a moving average",
        "Kind of a hack",
        "Looks back four weeks",
        "Steps: 3",
        "Grain size matters",
    ],
)
def test_an_ordinary_comment_is_part_of_the_description(comment):
    assert parse_model("sql/m.sql", f"-- {comment}\nselect 1 as week").description == comment


@pytest.mark.parametrize("setting", ["pooled.enabled", "pooled_enabled"])
def test_when_takes_the_name_of_a_setting(warehouse, add_week, add_model, setting):
    add_week(0)
    add_model("optional", f"-- when: {setting}\nselect cast(1 as int) as one")
    for is_enabled in (True, False):
        build_tables(ctrwh.open(warehouse.root, {"pooled.enabled": is_enabled}), "optional")
        assert warehouse.sql("from optional").height == is_enabled


@pytest.mark.parametrize("table", ["read_csv('labels.csv')", "'labels.csv'", "read_csv(['label*.csv'])", "labels()"])
def test_a_file_is_read_from_the_project_and_watched(warehouse, add_week, add_model, table):
    add_week(0)
    add_model("macros", "create macro labels() as table from read_csv('labels.csv')")
    add_model("labelled", f"-- kind: by week\nselect week, label from performance join {table} using (term)")
    for label in ("old", "new"):
        (warehouse.root / "labels.csv").write_text(f"term,label\nred shoes,{label}\n")
        assert build_tables(warehouse, "labelled").is_new
        assert warehouse.sql("select label from labelled").item() == label
    assert not build_tables(warehouse, "labelled").is_new
    assert ".csv" in warehouse.describe("labelled")["loaded_from"][1]


def test_a_macro_that_reads_a_table_makes_it_an_input(warehouse, add_week, add_model):
    add_model("macros", "create macro total_clicks() as (select sum(clicks) from performance)")
    add_model("total", "select total_clicks() as clicks")
    for index in range(2):
        add_week(index)
        build_tables(warehouse, "total")
    assert warehouse.sql("select clicks, total_clicks() as direct from total").row(0) == (6, 6)


def test_a_cte_hides_a_table_only_after_its_own_definition():
    model = parse_model(
        "sql/m.sql", "with weeks as (from weeks), b as (from weeks join c using (x)) from b, main.Terms"
    )
    assert set(model.reads) == {"weeks", "c", "terms"}


@given(
    st.text(st.characters(exclude_characters="\0", codec="utf-8"))
    | st.floats(allow_nan=False)
    | st.dates()
    | st.integers(-(2**63), 2**63)
)
def test_a_parameter_arrives_as_the_value_it_was(value):
    step = parse_model("ctrwh/sql/steps/m.sql", "select $given as value -- $not_one\n")
    sql = Compiler({}).compile_model(step, parameters={"given": value})
    assert quote_literal(value) in sql
    assert connect_duckdb(Settings(threads=1)).execute(sql).fetchall() == [(value,)]
