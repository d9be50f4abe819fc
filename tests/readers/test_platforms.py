"""The layouts of the ad platforms and their connectors. All rows are synthetic."""

import json
from datetime import date

import pytest

MEASURES = "impressions, clicks, cost, conversions, conversion_value"
GOOGLE_HEADER = "Search term,Match type,Campaign,Impr.,Clicks"
BULK_HEADER = (
    "Entity,Operation,Campaign Name (Informational only),Start Date,End Date,Keyword Text,Match Type,"
    "Product Targeting Expression,Impressions,Clicks,Spend,Sales,Orders"
)
BULK_SHEET = [
    BULK_HEADER,
    "Campaign,,Kites,20250109,,,,,160,14,7,20,1",
    "Ad Group,,Kites,,,,,,160,14,7,20,1",
    "Keyword,,Kites,,,box kite,Exact,,100,10,5,20,1",
    "Negative Keyword,,Kites,,,free kite,Negative Exact,,0,0,0,0,0",
    "Product Targeting,,Kites,,,,,close-match,60,4,2,0,0",
    "Negative Product Targeting,,Kites,,,,,asin=b0,0,0,0,0,0",
]
BULK_SEARCH_TERMS = [
    "Campaign Name (Informational only),Keyword Text,Customer Search Term,Impressions,Clicks",
    "Kites,box kite,red box kite,40,10",
]
APPLE_METRICS = {"impressions": 10, "taps": 2, "localSpend": {"amount": "1.5", "currency": "USD"}, "totalInstalls": 1}


@pytest.mark.parametrize(
    ("platform", "header"),
    [
        ("plain", "term,impressions,clicks,cost,conversions,conversion_value"),
        ("google_ads", "Search term,Impr.,Clicks,Cost,Conversions,Conv. value"),
        ("microsoft_ads", "Search query,Impr.,Clicks,Spend,Conv.,Revenue"),
        ("amazon_ads", "Customer Search Term,Impressions,Clicks,Spend,7 Day Total Orders (#),7 Day Total Sales "),
        ("amazon_ads", "searchTerm,impressions,clicks,cost,purchases14d,sales14d"),
        (
            "amazon_ads",
            "searchTerm.value,metric.impressions,metric.clicks,metric.totalCost,metric.purchases,metric.sales",
        ),
        ("amazon_ads", "客户搜索词,展示量,点击量,花费,7天总订单数(#),7天总销售额"),
        ("amazon_ads", "カスタマーの検索キーワード,インプレッション,クリック,費用,注文数,売上"),
        ("yandex_direct", "Criterion,Impressions,Clicks,Cost,Conversions,Revenue"),
        ("yandex_direct", "Поисковый запрос,Показы,Клики,Расход (руб.),Конверсии,Доход (руб.)"),
    ],
)
def test_five_measures_are_read(read_lines, platform, header):
    result = read_lines(header, "boots,100,10,5.5,2,30.25")
    assert (result.file.platform, result.select(MEASURES)) == (platform, [(100, 10, 5.5, 2, 30.25)])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("search_term,search_term_match_type", "google_ads"),
        ("keyword_text,criterion_id", "google_ads"),
        ("search_query,keyword_name", "microsoft_ads"),
        ("search_term,profile_id", "amazon_ads"),
        ("search_term_text,organization_id", "apple_search_ads"),
        ("search_query,platform", "x"),
        ("search_query,keyword_text", "fivetran"),
    ],
)
def test_fivetran_table_gets_source_of_its_platform(read_lines, columns, expected):
    result = read_lines(f"date_day,{columns},impressions,clicks,spend", "2026-02-02,boots,x,10,1,2.5")
    assert result.select("source, term, period_start, cost") == [(expected, "boots", date(2026, 2, 2), 2.5)]


def test_query_that_starts_with_total_is_term(read_lines):
    rows = [f"{term},Broad match,A,10,1" for term in ("total", "total: recall", "Total - wine")]
    result = read_lines(GOOGLE_HEADER, *rows, "Total: Search terms,,,30,3")
    assert result.select("term") == ["total", "total - wine", "total: recall"]


def test_total_row_may_have_dashes(read_lines):
    header = "Search term,Keyword,Campaign,Ad group,Clicks,Impr.,Spend"
    assert read_lines(header, "a,a,K,G,10,100,5", "Overall total,-,-,-,10,100,5").select("impressions") == [100]


def test_click_types_repeat_impressions_but_devices_do_not(read_lines):
    result = read_lines(
        f"Click type,Device,{GOOGLE_HEADER},Conv. value",
        "Headline,Computers,boots,Exact match,A,100,5,10",
        "Sitelink,Computers,boots,Exact match,A,60,2,20",
        "Headline,Tablets,boots,Exact match,A,10,1,0",
    )
    assert result.select("device, impressions, clicks, conversion_value") == [
        ("desktop", 100, 7, 30),
        ("tablet", 10, 1, 0),
    ]


def test_google_api_response_and_airbyte_record(read_lines):
    row = {
        "segments": {"date": "2026-02-02"},
        "searchTermView": {"searchTerm": "boots"},
        "metrics": {"impressions": "10", "clicks": "1", "costMicros": "2500000", "conversionsValue": 30},
    }
    for document in [{"results": [row], "fieldMask": "x"}], {"_airbyte_emitted_at": 1, "_airbyte_data": row}:
        result = read_lines(json.dumps(document))
        assert result.select("source, term, cost, conversion_value") == [("google_ads", "boots", 2.5, 30)]


def test_airbyte_raw_table_has_records_as_json(read_lines):
    records = (json.dumps({"term": "kite", "impressions": count, "clicks": 1}).replace('"', '""') for count in (9, 12))
    rows = (f'{sync},{sync * 3_600_000},"{record}"' for sync, record in enumerate(records))
    assert read_lines("_airbyte_ab_id,_airbyte_emitted_at,_airbyte_data", *rows).select("impressions") == [12]


def test_latest_airbyte_sync_of_each_row_counts(read_lines):
    result = read_lines(
        "_airbyte_raw_id,_airbyte_extracted_at,segments_date,segments_slot,campaign_id,campaign_name,campaign_status,"
        "search_term_view_search_term,metrics_impressions,metrics_clicks,metrics_ctr",
        "a,2026-03-07T02:00:00.001Z,2026-03-01,2,7,Old,ENABLED,kite,1,0,0",
        "b,2026-03-07T02:00:00.002Z,2026-03-02,2,7,Old,ENABLED,kite,20,1,0.05",
        "c,2026-03-08T02:00:00.001Z,2026-03-02,2,7,New,PAUSED,Kite ,25,1,0.04",
        "d,2026-03-08T02:00:00.002Z,2026-03-02,3,7,New,PAUSED,kite,300,1,0",
        "e,2026-03-08T02:00:00.003Z,2026-03-02,3,7,New,PAUSED,kite,4000,1,0",
    )
    assert result.select("impressions, campaign") == [(1, "Old"), (25, "New"), (300, "New"), (4000, "New")]


def test_latest_airbyte_sync_counts_across_files(read_input, write_lines):
    header = "_airbyte_emitted_at,TimePeriod,TopVsOther,Keyword,Impressions,Clicks,Ctr"
    write_lines(header, "999000,2026-03-02,Top,kite,20,1,5%", "999001,2026-03-02,Other,kite,7,0,", name="syncs/1.csv")
    path = write_lines(header, "9000000,2026-03-02,Top,kite,25,1,4%", name="syncs/2.csv")
    assert read_input(path.parent).select("impressions") == [7, 25]


@pytest.mark.parametrize(
    ("column", "positive", "negative"),
    [("ad_group_criterion.negative", "False", "True"), ("Match type", "Exact", "Negative exact")],
)
def test_negative_keywords_are_dropped(read_lines, column, positive, negative):
    rows = f"kite,{positive},10,1", f"idle,{positive},0,0", f"free,{negative},0,0", f"-jobs,{positive},0,0"
    result = read_lines(f"Keyword,{column},Impr.,Clicks", *rows)
    assert sorted(row["term"] for row in result.rows) == ["idle", "kite"]


def test_rows_deleted_in_fivetran_are_dropped(read_lines):
    assert read_lines("term,impressions,clicks,_fivetran_deleted", "a,1,0,false", "b,2,0,true").select("term") == ["a"]


def test_microsoft_summary_takes_period_from_title(read_lines):
    result = read_lines(
        '"Report Name: Queries"',
        '"Report Time: 2/1/2026,2/7/2026"',
        '"Report Aggregation: Summary"',
        "",
        '"Search query","Bid match type","Delivered match type","Impressions","Clicks"',
        '"boots","Broad","Phrase","10","1"',
        "",
        '"@2026 Microsoft Corporation. All rights reserved. "',
    )
    assert result.select("week, match_type, keyword_match_type") == [(date(2026, 2, 1), "phrase", "broad")]


def test_amazon_summary_rows_share_period(read_lines):
    result = read_lines(
        "Start Date,End Date,Campaign Name ,Targeting,Customer Search Term,Impressions,Clicks,Spend",
        '"Sep 01, 2026","Sep 30, 2026","=""123""",boots,red boots,2000.0,10.0,"$1,234.50"',
        '"Sep 08, 2026","Sep 08, 2026","=""123""",boots,blue boots,5.0,1.0,$0.50',
    )
    shared = (None, date(2026, 9, 1), date(2026, 9, 30), "123", "USD")
    assert result.select("week, period_start, period_end, campaign, currency, cost") == [
        (*shared, 0.5),
        (*shared, 1234.5),
    ]
    assert result.file.omits_unclicked_rows("amazon_ads")


def test_amazon_bulk_workbook_gives_keywords_and_targets(read_input, write_workbook):
    sheets = {
        "Portfolios": ["Entity,Portfolio ID", "Portfolio,1"],
        "Sponsored Products Campaigns": BULK_SHEET,
        "Sponsored Brands Campaigns": [BULK_HEADER, "Keyword,,Brand,,,acme kite,Exact,,7,1,1,0,0"],
        "SB Multi Ad Group Campaigns": [BULK_HEADER],
        "SP Search Term Report": BULK_SEARCH_TERMS,
    }
    path = write_workbook(sheets, name="bulk-a1b2-20260202-20260208-1770000000.xlsx")
    result = read_input(path)
    assert len(result.rows) == 3
    assert result.select("term, campaign, impressions, conversion_value") == [
        ("acme kite", "Brand", 7, 0),
        ("box kite", "Kites", 100, 20),
        ("close-match", "Kites", 60, 0),
    ]
    assert (result.file.report_kind, result.file.stated_period) == ("keywords", (date(2026, 2, 2), date(2026, 2, 8)))
    assert "Left out 'SP Search Term Report'" in result.file.notices[0]
    assert read_input(path, sheet="SP Search Term Report").select("term") == ["red box kite"]


def test_amazon_campaigns_on_two_sheets_count_once(read_input, write_workbook):
    names = ["Sponsored Brands Campaigns", "SB Multi Ad Group Campaigns", "Sponsored Display Campaigns"]
    result = read_input(write_workbook(dict.fromkeys(names, (*BULK_SHEET, "Theme,,Kites,,,,,,9,1,1,0,0"))))
    assert (result.select("impressions"), result.select("impressions", aside="hidden")) == ([60, 100], [9])


def test_apple_download_has_dates_on_two_lines(read_lines):
    title = ['"Start Date: Feb 2, 2026"', '"End Date: Feb 8, 2026"', "Time Zone: UTC", ""]
    result = read_lines(*title, "Search Term,Keyword,Impressions,Taps", "cat game,cat,10,1", ",cat,30,3")
    assert result.select("source, week, term") == [("apple_search_ads", date(2026, 2, 2), "cat game")]
    assert result.select("clicks", aside="hidden") == [3]


@pytest.mark.parametrize(
    ("keyword", "total_key", "daily_key"),
    [
        ({"keyword": "kite", "matchType": "BROAD"}, "total", "granularity"),
        ({"keyword": {"text": "kite", "matchType": "BROAD"}}, "totalMetrics", "granularMetrics"),
    ],
)
@pytest.mark.parametrize("is_daily", [False, True])
def test_apple_api_rows(read_lines, keyword, total_key, daily_key, is_daily):
    days = [{"date": "2026-03-02", **APPLE_METRICS}, {"date": "2026-03-03"}]
    metrics = {total_key: APPLE_METRICS} | ({daily_key: days} if is_daily else {})
    rows = [
        {"metadata": {"campaignId": 7, "searchTermText": term, **keyword}, **metrics} for term in ("kite game", None)
    ]
    result = read_lines(json.dumps({"result": {"rows": rows}, "pagination": {"totalResults": 2}}))
    assert result.select("term, keyword, match_type, campaign, period_start") == [
        ("kite game", "kite", "broad", "7", date(2026, 3, 2) if is_daily else None)
    ]
    assert result.select("impressions, clicks, cost, currency, conversions") == [(10, 2, 1.5, "USD", 1)]
    assert result.select("clicks", aside="hidden") == [2]


def test_yandex_download_with_total_first(read_input, write_lines):
    lines = [
        "Клиент Магазин (shop), период 02.02.2026 - 08.02.2026",
        "",
        "Дата;Кампания;Поисковый запрос;Показы;Клики;Расход (руб.);Ср. позиция показов",
        "Итого;;;1 210;11;1 500,50;2,1",
        "02.02.2026;Обувь;Купить Сапоги;1 200;10;1 490,00;2,35",
        "03.02.2026;Обувь;зимние ботинки;10;1;10,50;-",
    ]
    result = read_input(write_lines(*lines, encoding="cp1251"))
    assert result.select("term, cost, currency") == [("зимние ботинки", 10.5, "RUB"), ("купить сапоги", 1490, "RUB")]
    assert result.select("impressions", aside="total Итого") == [1210]


def test_yandex_operators_are_not_part_of_keyword(read_lines):
    rows = "!купить санкт-петербург -дешево -!бу\t10\t1", "---autotargeting\t30\t3"
    result = read_lines("Criterion\tImpressions\tClicks", *rows)
    assert result.select("term, keyword") == [("купить санкт-петербург", "купить санкт-петербург")]
    assert result.select("clicks", aside="hidden") == [3]


def test_yandex_goals_add_up_within_one_attribution_model(read_lines, get_error):
    header = "Criterion,Impressions,Clicks,Conversions_1_LSC,Conversions_1_FC,Conversions_2_LSC"
    assert read_lines(header, "a,9,9,1,7,2", "b,9,9,--,7,4", "c,9,9,--,--,--").select("conversions") == [3, 4, None]
    assert "is 'x'" in get_error(header, "a,9,9,1,7,x")


def test_yahoo_a3_layout(read_lines):
    result = read_lines("1\tacct\t1\ta1 b2\t50.0\t2.0\t1.0", "8\tacct\t3\ta1 b2\t50.0\t4.0\t0.0", layout="yahoo-a3")
    assert result.select("week, position, term, bid, impressions") == [
        (date(2001, 1, 1), 1, "a1 b2", 50, 2),
        (date(2001, 1, 8), 3, "a1 b2", 50, 4),
    ]


def test_kdd_cup_layout(read_lines):
    result = read_lines("1\t3\t18446744073709551615\t7\t8\t2\t1\t4242\t9\t10\t11\t12", layout="kdd-cup-2012")
    assert result.select("week, term, advertiser, position, impressions, clicks") == [(None, "4242", "8", 1, 3, 1)]


def test_log_has_one_row_per_impression(read_lines):
    assert read_lines("term,click", "boots,0", "boots,true").select("impressions, clicks") == [(1, 0), (1, 1)]
