"""Reports on exports as platforms write them: hidden terms, clicked rows only, months, gaps and broken tracking."""

from datetime import date, timedelta

import pytest
from report_cases import index_rows

import ctrwh

GOOGLE_COLUMNS = "Search term,Match type,Campaign,Ad group,Impr.,Clicks,Currency code,Cost,Conversions,Conv. value"
FIRST_DAY = date(2026, 9, 28)


def build_from_exports(warehouse, *exports):
    for index, lines in enumerate(exports):
        path = warehouse.root / f"export-{index}.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        warehouse.load(path)
    warehouse.build(skip_checks=True)
    return warehouse


def format_row(term, impressions, clicks, cost, conversions):
    return f"{term},Exact match,boots,a,{impressions},{clicks},USD,{cost},{conversions},{30 * conversions}"


def format_download(dates, clicks, hidden_clicks):
    return [
        "Search terms report",
        f'"{dates}"',
        GOOGLE_COLUMNS,
        format_row("crm software", 1000, clicks, clicks, 5),
        format_row("crm demo", 100, 0, 0, 0),
        f"Total: Other search terms,,,,900,{hidden_clicks},USD,{2 * hidden_clicks},5,150",
    ]


@pytest.fixture(scope="module")
def daily(tmp_path_factory):
    """Five weeks. The third lacks a day, and only in it does "hiking boots" convert. Nothing converts in the fifth."""
    exports = [f"Day,{GOOGLE_COLUMNS}"], [f"Day,{GOOGLE_COLUMNS}"]
    for offset in (offset for offset in range(35) if offset != 18):
        rows = [
            format_row("hiking boots", 200, 10, 10, int(offset // 7 == 2)),
            format_row("red boots", 900, 50, 50, 5 * (offset < 28)),
            format_row("free boots", 200, 10, 10, 0),
            format_row("rare boots", 5, 0, 0, 0),
        ]
        exports[offset > 18].extend(f"{FIRST_DAY + timedelta(offset)},{row}" for row in rows)
    return build_from_exports(ctrwh.open(tmp_path_factory.mktemp("daily")), *exports)


def test_term_that_converted_in_incomplete_week_is_not_wasted_spend(daily):
    assert daily.report_table("wasted_spend", "2026-10-19").select("term", "cost").rows() == [("free boots", 270)]
    assert "Spend without conversions, 28 September – 25 October 2026" in daily.report("2026-10-19").page


def test_wasted_spend_marks_term_that_converted_later(daily):
    assert "Converted after this period" in daily.report("2026-10-05").page
    assert "Converted after this period" not in daily.report("2026-10-19").page


def test_week_in_gap_is_refused_with_bounds_of_gap(daily):
    with pytest.raises(ctrwh.CtrwhError, match="There is none between 2026-10-11 and 2026-10-19"):
        daily.report("2026-10-14")


def test_conversion_value_without_cost_has_currency(warehouse):
    lines = ["Day,Keyword,Currency code,Impr.,Clicks,Conversions,Conv. value", "2026-10-05,boots,USD,90,9,1,300"]
    assert "worth 300 USD" in build_from_exports(warehouse, lines).report().sentences[0]


def test_target_cpa_is_not_applied_to_another_currency(warehouse):
    header = "Day,Keyword,Account,Currency code,Impr.,Clicks,Cost,Conversions"
    build_from_exports(warehouse, [header, "2026-10-05,boots,a,USD,90,9,9,1", "2026-10-05,boots,b,INR,50,9,900,1"])
    with_target = ctrwh.open(warehouse.root, {"recommend.target_cpa": 10})
    tables = [with_target.report_table("headline", advertiser=name) for name in "ab"]
    assert [table.filter(measure="cpa")["target"].item() for table in tables] == [10, None]


def test_campaign_share_is_qualified_where_traffic_is_hidden(warehouse):
    lines = format_download("October 12, 2026 - October 18, 2026", 70, 35)
    lines.insert(4, format_row("crm price", 1000, 30, 30, 40).replace("boots", "prices"))
    sentences = build_from_exports(warehouse, lines).report().sentences
    assert any("took 70% of the spend on named terms but brought 11% of their value" in text for text in sentences)


def test_stopped_conversions_are_tracking_warning(daily):
    report = daily.report()
    assert report.sentences[1].startswith("Conversion tracking may be broken: 490 clicks in 26 October – 1 November")
    assert "Spend without conversions" not in report.page
    assert "Nothing is recommended" in report.page
    assert "tracking may be broken" not in daily.report("2026-10-19").page


@pytest.mark.parametrize("end", ["2026-10-29", "2026-11-01"])
@pytest.mark.parametrize(("lag_days", "expected_count"), [(6, 1), (7, 0)])
def test_tracking_gap_within_conversion_lag_of_last_row_is_no_warning(daily, end, lag_days, expected_count):
    warehouse = ctrwh.open(daily.root, {"recommend.conversion_lag_days": lag_days})
    assert len(warehouse.report_table("tracking_warnings", start="2026-10-26", end=end)) == expected_count


def test_month_with_missing_day_has_caveat(daily):
    report = daily.report(month="2026-10")
    assert report.sentences[0].startswith("Spend of 2,100 USD brought 2,100 clicks")
    assert "There is data for 30 of the 31 days of 1–31 October 2026." in report.sentences
    assert report.html.name == "2026-10.html"


def test_downloads_have_true_dates_and_include_hidden_traffic(warehouse):
    first = format_download("October 3, 2026 - October 9, 2026", 50, 20)
    build_from_exports(warehouse, first, format_download("October 12, 2026 - October 18, 2026", 70, 35))
    report = warehouse.report()
    assert report.title == "Search report: 12–18 October 2026"
    assert report.sentences[0].startswith("Spend of 140 USD (+56% against 3–9 October 2026) brought 105 clicks")
    assert any("which took 50% of the spend" in sentence for sentence in report.sentences)
    assert dict(warehouse.report_table("cost_change").select("cause", "effect").rows()) == {
        "clicks": 20,
        "cpc": 0,
        "hidden": 30,
    }
    assert warehouse.report_table("cpa_change")["effect"].sum() == pytest.approx(14 - 9)
    assert warehouse.report_table("ctr_change")["effect"].sum() == pytest.approx(105 / 2000 - 70 / 2000)
    assert index_rows(warehouse.report_table("headline", campaign="boots"), "measure")["cost"]["observed"] == 70


def test_monthly_rows_are_compared_by_month_and_year(warehouse):
    months = {"December 2025": 40, "November 2026": 50, "December 2026": 60}
    rows = [f"{month},{format_row('crm', 1000, clicks, clicks, 1)}" for month, clicks in months.items()]
    build_from_exports(warehouse, [f"Month,{GOOGLE_COLUMNS}", *rows])
    for options, previous in (({}, 50), ({"month": "2026-12"}, 50), ({"compare": "year"}, 40)):
        clicks = index_rows(warehouse.report_table("headline", **options), "measure")["clicks"]
        assert (clicks["observed"], clicks["previous"]) == (60, previous)
    assert "(+20% on the month before)" in warehouse.report().sentences[0]


def test_clicked_only_amazon_report_has_acos_and_no_claim_on_impressions(warehouse):
    header = (
        "Date,Currency,Campaign Name,Ad Group Name,Targeting,Match Type,Customer Search Term,Impressions,Clicks,Spend,"
        "7 Day Total Sales,7 Day Total Orders (#)"
    )
    rows = [
        f"{FIRST_DAY + timedelta(offset)},USD,auto,a,mug,BROAD,mug {index + 10 * (offset // 7)},40,2,3,10,1"
        for offset in range(14)
        for index in range(30)
    ]
    report = build_from_exports(warehouse, [header, *rows]).report(audience="client")
    assert report.sentences[1].startswith("ACOS was steady at 30%")
    assert report.title.startswith("Amazon Ads report")
    assert ">0.0 points</b> from 30%" in report.page
    assert warehouse.report(source="amazon_ads", audience="client").title == report.title
    body = report.page.partition("<body>")[2].replace("so impressions and CTR are left out", "")
    assert [word for word in ("mpression", "CTR", "shown") if word in body] == []


def test_warning_counts_all_failed_checks_and_names_relevant_ones(daily, monkeypatch):
    checks = [
        {"check": name, "success": success, "is_relevant": is_relevant}
        for name, success, is_relevant in (("new_gap", False, True), ("old_gap", False, False), ("grain", True, True))
    ]
    monkeypatch.setattr("ctrwh.report.caveats.read_check_results", lambda *_: checks)
    assert daily.report().warnings == ["2 of 3 checks gave a warning, 1 of them for this period: new gap."]
