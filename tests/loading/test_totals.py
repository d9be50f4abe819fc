"""A file's own totals: as a checksum, and as the source of account_totals."""

from datetime import date

import pytest
from loading_cases import HEADER, build_and_query, get_refusal, load_lines, make_titled_lines, write_file

COST_HEADER = "Search term,Campaign,Impr.,Clicks,Cost"
DAILY_HEADER = "Day," + COST_HEADER


def query_account_totals(warehouse, columns="sum(impressions), sum(hidden_impressions), sum(cost)", suffix=""):
    return build_and_query(warehouse, f"select {columns} from account_totals {suffix}", ["account_totals"])


def make_daily_download(days, impressions, has_daily_totals):
    """Each day hides as many impressions as it lists, at a cost of 1."""
    rows = [f"2026-02-0{day},boots,A,{impressions},1,1" for day in days]
    if has_daily_totals:
        rows += [f"2026-02-0{day},Total: Other search terms,,{impressions},1,1" for day in days]
    return DAILY_HEADER, *rows, f",Total: Other search terms,,{impressions * len(days)},{len(days)},{len(days)}"


def test_account_total_includes_hidden_traffic_and_the_remainder(warehouse):
    totals = "Total: Search terms,,100,10,5", "Total: Other search terms,,0,6,3", "Total: Account,,300,20,10"
    result = load_lines(warehouse, *make_titled_lines("boots,A,100,10,5", *totals, header=COST_HEADER))
    assert "50% of clicks, 67% of impressions and 50% of cost have no term" in str(result)
    columns = "week, impressions, clicks, main_cost, hidden_impressions, hidden_clicks, hidden_cost"
    assert query_account_totals(warehouse, columns) == [(date(2026, 2, 2), 300, 20, 10, 200, 10, 5)]


def test_account_total_of_files_for_different_campaigns_is_not_doubled(warehouse):
    for campaign, impressions in (("A", 100), ("B", 200)):
        rows = f"boots,{campaign},{impressions},1,1", "Total: Other search terms,,10,1,1", "Total: Account,,320,4,4"
        load_lines(warehouse, *make_titled_lines(*rows, header=COST_HEADER))
    assert query_account_totals(warehouse) == [(320, 20, 4)]


@pytest.mark.parametrize("has_daily_totals", [True, False])
def test_hidden_totals_of_overlapping_downloads_count_once(warehouse, has_daily_totals):
    load_lines(warehouse, *make_daily_download([2, 3, 4, 5], 100, has_daily_totals))
    load_lines(warehouse, *make_daily_download([4, 5, 6], 101, has_daily_totals))
    assert query_account_totals(warehouse) == [(2 * 503, 503, 10)]


def test_day_with_only_hidden_traffic_counts_once(warehouse):
    for hidden in (50, 51):
        rows = (
            "2026-02-02,boots,A,100,1,1",
            f"2026-02-03,Total: Other search terms,,{hidden},1,1",
            "2026-02-04,boots,A,100,1,1",
        )
        load_lines(warehouse, DAILY_HEADER, *rows)
    assert query_account_totals(warehouse) == [(251, 51, 3)]


def test_rows_with_no_term_are_replaced_with_their_campaign(warehouse):
    header = "date,campaign,term,impressions,clicks"
    load_lines(
        warehouse,
        header,
        "2026-02-02,A,boots,100,1",
        "2026-02-02,A,,10,1",
        "2026-02-02,B,hats,300,1",
        "2026-02-02,B,,30,1",
    )
    load_lines(warehouse, header, "2026-02-02,A,boots,101,1", "2026-02-02,A,,11,1")
    assert query_account_totals(warehouse) == [(442, 41, None)]


def test_keyword_report_completes_the_total_of_a_clicked_only_report(warehouse):
    load_lines(warehouse, "Date,Customer Search Term,Impressions,Clicks,Spend", "2026-02-02,red boots,40,1,2")
    load_lines(warehouse, "Date,Targeting,Impressions,Clicks,Spend", "2026-02-02,boots,100,1,2")
    assert query_account_totals(warehouse) == [(100, 60, 2)]


def test_totals_given_whole_and_again_by_segment_count_once(warehouse):
    rows = ["boots,A,Computers,70,7,7", "boots,A,Tablets,30,3,3"]
    for label, scale in (("Total: Search terms", 1), ("Total: Other search terms", 2)):
        for device, count in (("", 10), ("Computers", 7), ("Tablets", 3)):
            rows.append(f"{label},,{device},{10 * scale * count},{scale * count},{scale * count}")
    result = load_lines(warehouse, "Search term,Campaign,Device,Impr.,Clicks,Cost", *rows)
    assert result.agreement == "its own total, 'Total: Search terms'"
    assert query_account_totals(warehouse) == [(300, 200, 30)]


def test_total_of_something_else_is_skipped_with_a_notice(warehouse):
    result = load_lines(warehouse, COST_HEADER, "boots,A,10,1,1", "Total: Display,,500,2,2")
    assert (result.impressions, result.agreement) == (10, None)
    assert "Skipped total rows" in str(result)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([COST_HEADER, "boots,A,10,1,1", "Total: Search terms,,30,2,2"], "add up to 10 impressions and 1 click"),
        (["Rows: 2", "", "SearchQuery,Impressions,Clicks", "boots,10,1"], "says that it has 2 rows, and has 1"),
    ],
)
def test_file_short_of_its_own_total_needs_accept(warehouse, lines, cause):
    message = get_refusal(warehouse, *lines)
    assert cause in message and "--accept" in message
    assert load_lines(warehouse, *lines, keep_going=True).is_truncated
    assert load_lines(warehouse, *lines, accept=True).impressions == 10


def test_download_appended_to_another_needs_accept(warehouse):
    rows = [f"2026-02-0{day},boots,{100 + day},1" for day in range(2, 7)]
    message = get_refusal(warehouse, HEADER, *rows, *rows[2:])
    assert "every row from 2026-02-04 to 2026-02-06 is repeated" in message and "--accept" in message
    assert load_lines(warehouse, HEADER, *rows, *rows, accept=True).impressions == 1040


def test_rows_that_repeat_by_chance_are_summed(warehouse):
    rows = [f"2026-02-02,term {count},{count},0" for count in (20, 30, 40)]
    assert load_lines(warehouse, HEADER, *rows, *rows, "2026-02-02,boots,1,0").impressions == 181


@pytest.mark.parametrize("last_row", ["", "Grand Total,,44,6"])
def test_subtotals_by_term_are_named_as_the_cause(warehouse, last_row):
    rows = "a,exact,9,1", "a,broad,6,0", "a Total,,15,1", "[b],exact,7,2", "[b] Total,,7,2", last_row
    assert "subtotal rows, such as" in get_refusal(warehouse, "term,match_type,impressions,clicks", *rows)


def test_queries_that_end_in_total_are_terms(warehouse):
    rows = "oil,1,0", "oil total,1,0", "war,1,0", "war total,1,0", "colgate,90,4", "colgate total,70,4"
    assert load_lines(warehouse, "term,impressions,clicks", *rows).impressions == 164


def test_clicked_only_rows_are_distinguished_from_idle_keywords(warehouse):
    header, clicked = "term,impressions,clicks", [f"term {index},3,1" for index in range(25)]
    assert "CTRs are too high" in str(load_lines(warehouse, header, *clicked, source="clicked"))
    idle = [f"idle {index},0,0" for index in range(25)]
    assert "CTRs are too high" not in str(load_lines(warehouse, header, *idle, "boots,300,10", source="whole"))


def test_each_platform_in_a_fivetran_table_has_its_own_caveats(warehouse):
    rows = [f"google_ads,term {index},2,0" for index in range(9)]
    rows += ["amazon_ads,boots,5,1", "apple_search_ads,cat,9,1", "apple_search_ads,,9,3"]
    header = "date_day,platform,search_query,impressions,clicks"
    warehouse.load(write_file(warehouse, "table.csv", header, *(f"2026-02-02,{row}" for row in rows)))
    assert build_and_query(
        warehouse, "select source, clicked_only, hidden_share from sources order by 1", ["caveats"]
    ) == [
        ("amazon_ads", True, 0),
        ("apple_search_ads", False, 0.75),
        ("google_ads", False, 0),
    ]
    assert "amazon_ads lists only rows that were clicked" in str(warehouse.sql("from caveats").rows())
