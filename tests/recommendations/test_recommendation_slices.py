"""The report and the command give the same actions for one campaign, and for a source in another currency."""

import polars as pl
import pytest
from account_scenarios import TARGET_CPA, build_frame, build_rows, build_terms, build_waste

import ctrwh
from ctrwh.recommendations.notes import describe_action

SMALL_CAMPAIGN = build_rows("dear widget", "dear widget", cpc=5, rate=0, match_type="exact", campaign="small")
SMALL_CAMPAIGN += build_waste("{} widget pdf", campaign="small")
LARGE_CAMPAIGN = build_terms("{} zzsecret", "zzsecret", campaign="zzsecret")
LARGE_CAMPAIGN += build_waste("{} zzsecret pdf", keyword="zzsecret", campaign="zzsecret")


@pytest.fixture(scope="module")
def two_currencies(tmp_path_factory):
    """The source shop in the reporting currency USD, and the source abroad with 100 times its money in INR."""
    directory = tmp_path_factory.mktemp("two_currencies")
    warehouse = ctrwh.open(directory, {"recommend.target_cpa": TARGET_CPA})
    rows = build_frame({"": SMALL_CAMPAIGN + LARGE_CAMPAIGN}).drop("advertiser")
    for source, currency, factor in (("shop", "USD", 1), ("abroad", "INR", 100)):
        path = directory / f"{source}.csv"
        rows.with_columns(pl.col("cost", "conversion_value") * factor, currency=pl.lit(currency)).write_csv(path)
        warehouse.load(path, source=source, add=True)
    warehouse.build(skip_checks=True)
    return warehouse


@pytest.mark.parametrize("source", ["shop", "abroad"])
def test_campaign_report_has_the_actions_of_the_command_and_no_account_counts(two_currencies, source):
    result = two_currencies.recommend(source=source, campaign="small")
    report = two_currencies.report(source=source, campaign="small")
    assert not result.actions.is_empty()
    assert result.actions["evidence"].str.contains("In all ad groups").any()
    assert all(describe_action(action) in report.page for action in result.actions.to_dicts())
    assert "112 conversions" in result.notes[0]
    summary = report.summary.read_text(encoding="utf-8")
    assert [text for text in ("zzsecret", "112 conv", "In all ad groups") if text in report.page + summary] == []
    assert "a week, based on " in summary
    assert "target is a CPA of " in summary


def test_source_in_another_currency_ignores_the_target_cpa_setting(two_currencies):
    [account] = two_currencies.recommend(source="abroad").accounts.to_dicts()
    assert (account["status"], account["currency"], account["is_target_assumed"]) == ("ready", "INR", True)


@pytest.mark.parametrize("target", [{"target_cpa": 100 * TARGET_CPA}, {"target_roas": 40 / TARGET_CPA}], ids=str)
def test_target_argument_applies_in_the_source_currency(two_currencies, target):
    expected = two_currencies.recommend(source="shop").actions
    actions = two_currencies.recommend(source="abroad", **target).actions
    assert actions["term"].to_list() == expected["term"].to_list()
    assert actions["weekly_impact"].to_list() == pytest.approx(list(100 * expected["weekly_impact"]), rel=0.01)
