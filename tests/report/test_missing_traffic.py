"""Reports on files that end on different days, on paused campaigns, and on periods with no traffic."""

from datetime import date, timedelta

import polars as pl
import pytest
from report_cases import load_rows

import ctrwh

FIRST_DAY = date(2026, 8, 31)
WARNING = "These figures lack the campaign “Late” after 25 October 2026"


def generate_rows(advertiser, campaign, offsets):
    rows = [
        (FIRST_DAY + timedelta(offset), advertiser, campaign, f"{campaign} {index}", 900, 40 + index, 40.0 + index)
        for offset in offsets
        for index in range(10)
    ]
    columns = ["date", "advertiser", "campaign", "term", "impressions", "clicks", "cost"]
    return pl.DataFrame(rows, schema=columns, orient="row")


@pytest.fixture(scope="module")
def agency(tmp_path_factory):
    """Nine weeks. The file of "Late" lacks the last, in which "Paused" has no traffic and "New" starts."""
    warehouse = ctrwh.open(tmp_path_factory.mktemp("missing"))
    spike = generate_rows("Bolt", "Steady", range(14, 21)).filter(term="Steady 9")
    files = {
        "early": [generate_rows("Acme", "Early", range(63))],
        "late": [generate_rows("Acme", "Late", range(56))],
        "first": [
            generate_rows("Bolt", "Steady", range(56)).update(spike.with_columns(cost=900.0), on=["date", "term"]),
            generate_rows("Bolt", "Paused", range(56)),
        ],
        "second": [generate_rows("Bolt", campaign, range(56, 63)) for campaign in ("Steady", "New")],
    }
    for name, frames in files.items():
        load_rows(warehouse, name, pl.concat(frames), source="shop", add=True)
    warehouse.build(skip_checks=True)
    return warehouse


@pytest.mark.parametrize("options", [{}, {"advertiser": "Acme", "audience": "client"}], ids=str)
def test_file_that_ends_early_is_first_warning_and_no_fall(agency, options):
    report = agency.report(**options)
    assert report.sentences[0].startswith(WARNING)
    assert report.warnings[0] == report.sentences[0]
    assert f'<p class="banner">{WARNING}' in report.page
    assert "%" not in report.sentences[1]
    assert "late" not in " ".join(report.sentences[1:]).lower()


def test_only_paused_campaign_has_alerts_on_falls(agency):
    assert set(agency.sql("from alerts where direction = 'down' and week = '2026-10-26'")["campaign"]) == {"Paused"}


def test_other_advertiser_is_compared_and_has_no_warning(agency):
    report = agency.report(advertiser="Bolt")
    assert "on the week before" in report.sentences[0]
    assert "“Late”" not in report.page + " ".join(report.warnings)


@pytest.mark.parametrize(("campaign", "expected_end"), [("Late", date(2026, 10, 25)), ("Paused", date(2026, 11, 1))])
def test_campaign_report_ends_with_its_coverage(agency, campaign, expected_end):
    assert agency.report(campaign=campaign).period_end == expected_end


def test_previous_period_without_traffic_is_not_compared(agency):
    report = agency.report(campaign="New")
    assert "There was no traffic in 19–25 October 2026, so nothing is compared." in report.sentences
    assert "against 19" not in report.page
    assert "Cost: –" not in report.page


def test_alert_on_one_week_does_not_suppress_costliest_term_of_month(agency):
    assert any("“steady 9” cost the most" in sentence for sentence in agency.report(month="2026-09").sentences)
