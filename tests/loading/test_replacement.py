"""Whether a file for days that are already loaded replaces, adds or is refused."""

import random

import pytest
from loading_cases import (
    HEADER,
    IMPRESSIONS_BY_DAY,
    build_and_query,
    get_refusal,
    load_lines,
    make_daily_lines,
    make_titled_lines,
    sum_impressions,
    write_file,
)

CAMPAIGN_HEADER = "date,campaign,term,impressions,clicks"
WEEKLY_HEADER = "week,term,impressions,clicks"
DEVICE_HEADER = "Search term,Campaign,Device,Impr.,Clicks"


def make_campaign_rows(name, days, daily_increase=0):
    return [f"2026-02-{day:02},{name},boots,{100 + daily_increase * day},5" for day in days]


def make_log_lines(hours):
    rows = [f"2026-02-02 {hour:02}:{minute}0:00,boots,0" for hour in hours for minute in range(6)]
    return ["date,term,click", *rows]


def test_load_reports_what_it_replaced_and_unload_restores_it(cli, warehouse):
    load_lines(warehouse, HEADER + ",cost", "2026-02-02,boots,10,1,€1.00", "2026-02-03,boots,10,1,€2.50")
    newer = write_file(warehouse, "newer.csv", *make_daily_lines(3, 4, 11))
    assert "Replaced 1 row of load 1 (file-1.csv), with 10 impressions and cost 2.50 EUR" in cli("load", newer).out
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 10), (3, 11), (4, 11)]
    outcome = cli("unload", "newer.csv")
    assert outcome.out == "Unloaded load 2 (newer.csv).\n"
    assert "22 impressions" in outcome.err
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 10), (3, 10)]
    assert warehouse.load(newer, revive=False)[0].status == "unloaded"
    assert warehouse.load(newer)[0].status == "loaded"
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 10), (3, 11), (4, 11)]


def test_unloading_middle_download_leaves_first_one_replaced(warehouse):
    for first_day, impressions in ((2, 100), (3, 101), (4, 102)):
        load_lines(warehouse, *make_daily_lines(first_day, first_day + 2, impressions))
    warehouse.unload(2)
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 100), (3, 100), (4, 102), (5, 102), (6, 102)]


@pytest.mark.parametrize(("option", "expected"), [("add", 30), ("replace", 20)])
def test_file_with_other_rows_needs_add_or_replace(warehouse, option, expected):
    load_lines(warehouse, HEADER, "2026-02-02,boots,10,0")
    other_part = HEADER, "2026-02-02,shoes,20,0"
    message = get_refusal(warehouse, *other_part)
    assert all(words in message for words in ("lacks 100%", "--replace", "--add"))
    load_lines(warehouse, *other_part, **{option: True})
    assert sum_impressions(warehouse) == expected


def test_download_of_one_added_part_does_not_replace_the_smaller_other(warehouse):
    load_lines(warehouse, HEADER, "2026-02-02,boots,900,0")
    load_lines(warehouse, HEADER, "2026-02-02,shoes,100,0", add=True)
    assert "load 2 (file-2.csv), but lacks 100%" in get_refusal(warehouse, HEADER, "2026-02-02,boots,901,0")
    load_lines(warehouse, HEADER, "2026-02-02,boots,901,0", "2026-02-02,shoes,101,0")
    assert sum_impressions(warehouse) == 1002


def test_other_accounts_sources_and_platforms_are_added(warehouse):
    load_lines(warehouse, HEADER + ",advertiser", "2026-02-02,boots,1,0,first")
    assert "adds to load 1" in str(load_lines(warehouse, HEADER + ",advertiser", "2026-02-02,boots,10,0,second"))
    results = warehouse.load(
        write_file(warehouse, "inbox/shop/a.csv", "Day,Search term,Impr.,Clicks", "2026-02-02,boots,100,0"),
        write_file(
            warehouse, "inbox/shop/b.csv", "TimePeriod,SearchQuery,Impressions,Clicks", "2026-02-02,boots,1000,0"
        ),
    )
    assert [result.sources for result in results] == [["shop"], ["shop"]]
    assert sum_impressions(warehouse) == 1111


def test_another_device_is_added_and_the_same_device_replaced(warehouse):
    for device, impressions in (("Computers", 1000), ("Mobile phones", 1100), ("Computers", 1001)):
        load_lines(warehouse, *make_titled_lines(f"boots,A,{device},{impressions},5", header=DEVICE_HEADER))
    query = "select device, impressions from performance order by all"
    assert build_and_query(warehouse, query) == [("desktop", 1001), ("mobile", 1100)]


def test_one_device_does_not_replace_a_file_of_all_devices(warehouse):
    load_lines(warehouse, *make_titled_lines("boots,A,1000,5"))
    mobile = make_titled_lines("boots,A,Mobile phones,850,5", header=DEVICE_HEADER)
    assert "lacks 15%" in get_refusal(warehouse, *mobile)
    load_lines(warehouse, *mobile, "boots,A,Computers,150,0")
    assert sum_impressions(warehouse) == 1000


def test_other_hours_of_a_log_are_added_and_the_whole_day_replaces_them(warehouse):
    load_lines(warehouse, *make_log_lines(range(12)))
    load_lines(warehouse, *make_log_lines(range(12, 20)))
    assert sum_impressions(warehouse) == 120
    load_lines(warehouse, *make_log_lines(range(24)))
    assert sum_impressions(warehouse) == 144


def test_second_half_of_a_log_with_no_times_is_refused(warehouse):
    load_lines(warehouse, "date,term,click", *["2026-02-02,boots,0"] * 50)
    assert "other figures" in get_refusal(warehouse, "date,term,click", *["2026-02-02,boots,0"] * 56)


def test_partitions_are_added_whether_loaded_by_glob_or_one_by_one(warehouse):
    for day in (2, 3):
        for shard in "ab":
            write_file(
                warehouse, f"log/date=2026-02-0{day}/shard={shard}/0.csv", "term,impressions,clicks", "boots,10,1"
            )
    warehouse.load(str(warehouse.root / "log/date=2026-02-02/*/*.csv"))
    for shard in "ab":
        warehouse.load(warehouse.root / f"log/date=2026-02-03/shard={shard}")
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 20), (3, 20)]
    warehouse.load(warehouse.root / "log")
    query = "select attributes['shard'], sum(impressions), min(load_id) from performance group by 1 order by 1"
    assert build_and_query(warehouse, query) == [("a", 20, 4), ("b", 20, 4)]


@pytest.mark.parametrize(
    "rows",
    [["boots,A,9000,300", "hats,A,200,0"], ["boots,A,1100,90", "hats,A,50,0"], ["boots,A,9000,300", "clogs,A,900,0"]],
)
def test_another_account_with_the_same_campaign_name_is_refused(warehouse, rows):
    load_lines(warehouse, *make_titled_lines("boots,A,1000,100", "clogs,A,100,0"))
    assert "other figures" in get_refusal(warehouse, *make_titled_lines(*rows))


def test_independent_sample_of_the_same_terms_is_refused(warehouse):
    generator = random.Random(1)

    def draw_lines():
        days_and_terms = [(day, term) for day in range(2, 10) for term in "abcd"]
        return HEADER, *(
            f"2026-02-0{day},{term},{generator.binomialvariate(10**4, 0.02)},0" for day, term in days_and_terms
        )

    load_lines(warehouse, *draw_lines())
    assert "other figures" in get_refusal(warehouse, *draw_lines())


def test_other_value_of_a_kept_column_is_no_restatement(warehouse):
    load_lines(warehouse, HEADER + ",shop", "2026-02-02,boots,100,0,north", keep=["shop"])
    assert "kept columns" in get_refusal(warehouse, HEADER + ",shop", "2026-02-02,boots,110,0,south")


def test_growing_day_is_replaced(warehouse):
    load_lines(warehouse, HEADER, "2026-02-02,boots,10,0")
    load_lines(warehouse, HEADER, "2026-02-02,boots,200,3", "2026-02-02,hats,40,1")
    assert sum_impressions(warehouse) == 240


@pytest.mark.parametrize(("option", "expected"), [("add", 1280), ("replace", 700)])
def test_same_rows_under_another_source_need_add_or_replace(warehouse, option, expected):
    rows = make_campaign_rows("A", range(2, 7), daily_increase=10)
    load_lines(warehouse, CAMPAIGN_HEADER, *rows)
    repeated = CAMPAIGN_HEADER, *rows[1:]
    assert "under the source 'shop', not 'default'" in get_refusal(warehouse, *repeated, source="shop")
    load_lines(warehouse, *repeated, source="shop", **{option: True})
    assert sum_impressions(warehouse) == expected


def test_weekly_copy_of_daily_rows_under_another_source_is_refused(warehouse):
    load_lines(warehouse, *make_daily_lines(2, 8, 100))
    assert "would count twice" in get_refusal(warehouse, WEEKLY_HEADER, "2026-02-02,boots,700,0", source="shop")


def test_batch_is_ordered_by_period_end_then_by_copy_number(warehouse):
    names = {"report.csv": 10, "report (2).csv": 11, "report (10).csv": 12}
    warehouse.load(
        write_file(warehouse, "a.csv", *make_daily_lines(3, 4, 13)),
        *(write_file(warehouse, name, *make_daily_lines(2, 3, impressions)) for name, impressions in names.items()),
    )
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 12), (3, 13), (4, 13)]


def test_whole_week_is_not_replaced_by_some_of_its_days(warehouse):
    load_lines(warehouse, WEEKLY_HEADER, "2026-02-02,boots,70,0")
    assert "its own 20 impressions do not count" in str(load_lines(warehouse, *make_daily_lines(7, 9, 10)))
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 70), (9, 10)]


def test_partial_first_week_does_not_replace_the_whole_one(warehouse):
    load_lines(warehouse, WEEKLY_HEADER, "2026-02-02,boots,700,0", "2026-02-09,boots,700,0", "2026-02-16,boots,200,0")
    load_lines(warehouse, WEEKLY_HEADER, "2026-02-02,boots,500,0", "2026-02-09,boots,700,0", "2026-02-16,boots,400,0")
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 700), (9, 700), (16, 400)]


def test_rest_of_a_week_that_was_split_by_rows_is_refused(warehouse):
    load_lines(warehouse, WEEKLY_HEADER, "2026-02-02,boots,700,0", "2026-02-09,boots,700,0")
    assert "rows that it lacks" in get_refusal(
        warehouse, WEEKLY_HEADER, "2026-02-09,hats,50,0", "2026-02-16,boots,700,0"
    )


def test_repeated_downloads_of_the_last_seven_days_count_each_day_once(warehouse):
    for day in (2, 5, 9):
        load_lines(
            warehouse, *make_titled_lines(f"boots,A,{700 + day},0", period=f"2026-02-0{day} - 2026-02-{day + 6:02}")
        )
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 702), (9, 709)]


def test_weeks_that_start_on_another_day_are_refused(warehouse):
    load_lines(warehouse, WEEKLY_HEADER, "2026-02-02,boots,700,0", "2026-02-09,boots,700,0")
    assert "only part" in get_refusal(warehouse, WEEKLY_HEADER, "2026-02-08,boots,700,0", "2026-02-15,boots,700,0")


def test_week_and_its_days_replace_each_other(warehouse):
    load_lines(warehouse, *make_daily_lines(2, 8, 10))
    load_lines(warehouse, WEEKLY_HEADER, "2026-02-02,boots,71,0")
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(2, 71)]
    load_lines(warehouse, *make_daily_lines(2, 8, 11))
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == [(day, 11) for day in range(2, 9)]


def test_rolling_downloads_are_never_summed(warehouse):
    periods = {
        "2026-01-01 - 2026-01-30": 1,
        "2026-01-20 - 2026-02-18": 10,
        "2026-02-01 - 2026-03-02": 100,
        "All time": 10_000,
    }
    results = [
        load_lines(warehouse, *make_titled_lines(f"boots,A,{count},0", period=period))
        for period, count in periods.items()
    ]
    assert [[rows["impressions"] for rows in result.replaces] for result in results] == [[], [1], [10], []]
    assert "10,000 impressions of it are not in use" in str(results[-1])
    assert build_and_query(warehouse, "select sum(impressions), count(week) from performance") == [(101, 0)]
    load_lines(warehouse, *make_titled_lines("boots,A,1000,0", period="2026-02-23 - 2026-03-01"))
    assert build_and_query(warehouse, "select load_id from loads where in_use order by 1", ["loads"]) == [(2,), (5,)]


def test_rolling_download_of_other_traffic_displaces_nothing(warehouse):
    def make_lines(row, first_day):
        return make_titled_lines(row, period=f"2026-01-0{first_day} - 2026-01-2{first_day}", header=DEVICE_HEADER)

    load_lines(warehouse, *make_lines("boots,A,Computers,1000,0", 1))
    load_lines(warehouse, *make_lines("boots,A,Tablets,100,0", 2))
    assert "lacks the rows with 100%" in get_refusal(warehouse, *make_lines("hats,A,Computers,10,0", 3))
    load_lines(warehouse, *make_lines("hats,A,Computers,10,0", 3), add=True)
    assert sum_impressions(warehouse) == 1110


@pytest.mark.parametrize(("other_names", "daily_increase"), [(["Brand"], 0), ([], 1)])
def test_renamed_campaign_counts_once(warehouse, other_names, daily_increase):
    for name, days in (("Spring", range(2, 16)), ("Sale", range(4, 18))):
        rows = [row for campaign in (name, *other_names) for row in make_campaign_rows(campaign, days, daily_increase)]
        result = load_lines(warehouse, CAMPAIGN_HEADER, *rows)
    assert "'Sale' has the figures of 'Spring'" in str(result)
    expected = [(day, (100 + daily_increase * day) * (1 + len(other_names))) for day in range(2, 18)]
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == expected


@pytest.mark.parametrize("daily_increases", [(0, 0), (1, 2)])
def test_another_campaign_is_not_taken_for_a_renamed_one(warehouse, daily_increases):
    for name, daily_increase in zip(("Spring", "Sale"), daily_increases, strict=True):
        load_lines(warehouse, CAMPAIGN_HEADER, *make_campaign_rows(name, range(2, 16), daily_increase))
    expected = [(day, 200 + sum(daily_increases) * day) for day in range(2, 16)]
    assert build_and_query(warehouse, IMPRESSIONS_BY_DAY) == expected


def test_another_currency_is_no_restatement(warehouse):
    load_lines(warehouse, f"{HEADER},cost,currency", "2026-02-02,boots,100,10,5,USD")
    assert "in EUR, not USD" in get_refusal(warehouse, f"{HEADER},cost,currency", "2026-02-02,boots,100,10,5,EUR")


def test_file_that_lacks_most_clicks_is_refused(warehouse):
    load_lines(warehouse, HEADER, "2026-02-02,boots,800,10", "2026-02-02,our brand,200,50")
    assert "lacks 83% of the 60 clicks" in get_refusal(warehouse, HEADER, "2026-02-02,boots,800,10")
