"""Which stored rows count where: report kinds, channels, currencies, scope and weeks."""

import pytest
from loading_cases import HEADER, build_and_query, load_lines, make_daily_lines, sum_impressions, write_file

import ctrwh

WEEKLY_HEADER = "week,term,impressions,clicks"
ORGANIC_LINES = "Top queries,Clicks,Impressions,CTR,Position", "boots,900,90000,1%,8.2"
COVERAGE = "select days_covered, complete from weeks order by week"


def test_value_segments_and_kept_columns_reach_performance(warehouse):
    header = "Day,Search term,Device,Country,Network,Impr.,Clicks,Currency code,Cost,Conv. value,Label,Status"
    row = "boots,Mobile phones,Germany,Search partners,10,1,EUR,2,30,new,on"
    assert load_lines(warehouse, header, f"2026-02-02,{row}", keep="Label").ignored_columns == ["Status"]
    load_lines(warehouse, header, f"2026-02-03,{row}")
    columns = "device, country, network, channel, conversion_value, main_conversion_value, map_values(attributes)"
    expected = "mobile", "DE", "search partners", "paid", 30, 30, ["new"]
    assert build_and_query(warehouse, f"select {columns} from performance") == [expected] * 2


def test_both_report_kinds_are_usable_and_never_added(warehouse):
    load_lines(warehouse, "Day,Keyword,Impr.,Clicks", "2026-02-02,boots,100,0")
    second = load_lines(warehouse, "Day,Search term,Impr.,Clicks", "2026-02-02,red boots,40,0")
    assert "load.report_kind to google_ads=search_terms" in second.notices[0]
    tables = "performance", "keyword_performance", "search_term_performance"
    query = "select " + ", ".join(f"(select sum(impressions) from {table})" for table in tables)
    assert build_and_query(warehouse, query, tables) == [(100, 100, 40)]
    switched = ctrwh.open(warehouse.root, {"load.report_kind": "google_ads=search_terms"})
    assert build_and_query(switched, query, tables) == [(40, 100, 40)]


@pytest.mark.parametrize(("clicks", "expected"), [(0, 40), (1, 100)])
def test_of_two_reports_in_a_batch_search_terms_win_unless_clicked_only(warehouse, clicks, expected):
    warehouse.load(
        write_file(warehouse, "a.csv", "Date,Targeting,Impressions,Clicks", "2026-02-02,boots,100,1"),
        write_file(
            warehouse, "b.csv", "Date,Customer Search Term,Impressions,Clicks", f"2026-02-02,red boots,40,{clicks}"
        ),
    )
    assert sum_impressions(warehouse) == expected


def test_organic_rows_count_alone_but_never_beside_paid_ones(warehouse):
    tables = "term_weeks", "weeks", "caveats", "performance"
    query = "select ctr, weeks.impressions from term_weeks, weeks"
    load_lines(warehouse, *ORGANIC_LINES, period=("2026-02-02", "2026-02-08"), source="client")
    assert build_and_query(warehouse, query, tables) == [(0.01, 90000)]
    result = load_lines(warehouse, "Week,Keyword,Impr.,Clicks", "2026-02-02,boots,1000,100", source="client")
    assert "use only the paid" in str(result)
    assert build_and_query(warehouse, query, tables) == [(0.1, 1000)]
    rows = warehouse.sql("select channel, in_main_channel, in_scope from performance order by all").rows()
    assert rows == [("organic", False, False), ("paid", True, True)]
    assert "organic" in warehouse.sql("from caveats")["topic"]


def test_two_currencies_are_never_added(warehouse):
    load_lines(warehouse, HEADER + ",cost,currency", "2026-02-02,boots,1,0,2.50,EUR")
    load_lines(warehouse, HEADER + ",cost", "2026-02-02,boots,1,0,$7.00", source="other")
    assert build_and_query(warehouse, "select cost from weeks", ["weeks", "caveats"]) == [(2.5,)]
    assert "Cost in USD is left out" in warehouse.sql("select caveat from caveats where topic = 'currency'").item()


def test_unnamed_currency_is_taken_only_from_its_own_source(warehouse):
    query = "select sum(main_cost) from performance"
    load_lines(warehouse, HEADER + ",cost,currency", "2026-02-02,boots,1,0,1,EUR")
    load_lines(warehouse, HEADER + ",cost", "2026-02-03,boots,1,0,10")
    other = write_file(warehouse, "other.csv", HEADER + ",cost", "2026-02-02,hats,1,0,100")
    assert "--currency" in str(warehouse.load(other, source="other")[0])
    assert build_and_query(warehouse, query) == [(11,)]
    (result,) = warehouse.load(other, currency="eur")
    assert (result.load_id, result.sources, result.cost) == (3, ["other"], {"EUR": 100})
    assert build_and_query(warehouse, query) == [(111,)]
    assert warehouse.load(other, currency="eur")[0].status == "already loaded"


def test_scope_is_the_papers_only_where_there_are_positions(warehouse):
    rows = ["1,1,exact", "10,1,", "100,2,exact", "1000,1,Exact match (close variant)"]
    header = "date,term,clicks,impressions,position,match_type"
    load_lines(warehouse, header, *(f"2026-02-02,boots,0,{row}" for row in rows))
    load_lines(warehouse, HEADER + ",match_type", "2026-02-02,boots,10000,0,broad", source="export")
    query = "select sum(impressions) from performance where in_scope"
    assert build_and_query(warehouse, query) == [(10_011,)]
    widened = ctrwh.open(warehouse.root, {"scope.max_position": 0, "scope.match_type": "exact"})
    assert build_and_query(widened, query) == [(111,)]


def test_first_load_fixes_first_weekday(warehouse):
    assert "Weeks start on Sunday" in load_lines(warehouse, WEEKLY_HEADER, "2026-02-01,boots,1,0").notices[0]
    assert "most of its days" in load_lines(warehouse, WEEKLY_HEADER, "2026-02-02,boots,1,0", source="other").notices[0]
    load_lines(warehouse, HEADER, "2026-02-08,boots,1,0")
    query = "select week::varchar, impressions, complete from weeks order by 1"
    assert build_and_query(warehouse, query, ["weeks"]) == [("2026-02-01", 2, True), ("2026-02-08", 1, False)]
    with pytest.raises(ctrwh.UsageError, match="start on sunday"):
        load_lines(ctrwh.open(warehouse.root, {"load.week_start": "monday"}), *make_daily_lines(20, 20, 1))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([HEADER, "2026-02-02,boots,1,0", "2026-02-09,boots,1,0", "2026-02-10,boots,1,0"], [(7, True), (2, False)]),
        (["February 2 - February 11, 2026", *make_daily_lines(3, 10, 1)], [(7, True), (3, False)]),
        (
            [
                '"Report Time: 2/2/2026,2/8/2026"',
                '"Last Completed Available Day: 2/7/2026 10:15:00 AM (GMT)"',
                '"Potential Incomplete Data: true"',
                "TimePeriod,SearchQuery,Impressions,Clicks",
                *make_daily_lines(2, 7, 1)[1:],
            ],
            [(6, False)],
        ),
    ],
    ids=["inside the rows", "inside the title", "unprocessed"],
)
def test_day_with_no_rows_is_covered_unless_unprocessed(warehouse, lines, expected):
    load_lines(warehouse, *lines)
    assert build_and_query(warehouse, COVERAGE, ["weeks"]) == expected
