"""The backtest of recommendations, on an account whose savings can be worked out on paper."""

from dataclasses import replace

import pytest
from account_scenarios import TARGET_CPA, build_frame, build_rows, build_terms

from ctrwh.cli.recommend import print_recommendation_backtest
from ctrwh.execution.session import open_session
from ctrwh.recommendations.backtest import backtest_recommendations

DAYS = range(35)


def run_backtest(warehouse, **options):
    with open_session(warehouse.project) as session:
        return backtest_recommendations(session, **options)


@pytest.fixture(scope="module")
def warehouse_with_waste(build_warehouse):
    rows = (
        build_terms("{} widget", days=DAYS)
        + build_terms("{} widget pdf", clicks=1, cpc=0.5, rate=0, days=DAYS)
        + build_rows("dear widget", "dear widget", clicks=20, cpc=1.8, match_type="exact", days=DAYS)
        + build_rows("widget tarot", "tarot", clicks=30, rate=0, days=range(28, 35))
    )
    return build_warehouse(build_frame({"shop": rows}), settings={"recommend.target_cpa": TARGET_CPA})


def test_savings_are_the_next_week_cost_less_conversions_at_the_target(warehouse_with_waste):
    result = run_backtest(warehouse_with_waste)
    phrase_saving, bid_saving, unforeseeable_waste = 14 * 10 * 0.5, 14 * 20 * 0.8, 7 * 30
    assert result.week_count == 2
    assert dict(result.rules.select("rule", "saving").rows()) == {
        "recommendations": phrase_saving + bid_saving,
        "10 clicks, no conversion": phrase_saving,
        "cost of 2 target CPAs, no conversion": 0,
        "CPA over twice the target": 0,
        "pause everything": phrase_saving + bid_saving + unforeseeable_waste,
        # The CPC falls from 1.8 to 1.2, and a click's allowable cost is 1.
        "recommendations, at the suggested bids": pytest.approx(
            phrase_saving + bid_saving - 14 * 20 * (2 / 3) ** 0.5 * 0.2, abs=0.01
        ),
    }


def test_week_count_selects_the_latest_weeks(warehouse_with_waste):
    result = run_backtest(warehouse_with_waste, week_count=1)
    assert result.rules["saving"].to_list()[:5] == [147, 35, 0, 0, 357]


def test_output_explains_the_baseline_and_the_margin(warehouse_with_waste, capsys):
    result = run_backtest(warehouse_with_waste, week_count=1)
    for target_cpa in (TARGET_CPA, None):
        print_recommendation_backtest(replace(result, target_cpa=target_cpa))
        output = " ".join(capsys.readouterr().out.split())
        assert "“Pause everything” is a baseline" in output
        assert ("adds a margin of 1.5 times" in output) == (target_cpa is None)


def test_account_with_three_weeks_is_not_scored(build_warehouse):
    result = run_backtest(build_warehouse(build_frame({"shop": build_terms("{} widget", days=range(21))})))
    assert (result.week_count, result.rules.is_empty()) == (0, True)
