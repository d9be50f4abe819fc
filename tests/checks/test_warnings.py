"""Each warning is tripped by loaded files, and none of them stops the build."""

import json
from datetime import timedelta

import pytest
from check_cases import get_week, load_rows, make_rows, read_results

from ctrwh.checks.suites import read_checks
from ctrwh.models.library import read_models

TABLES = ["performance", "weeks", "sources"]
REPORT_WITH_HIDDEN_TERMS = """\
Search terms report
"January 5, 2026 - January 11, 2026"
Search term,Match type,Campaign,Impr.,Clicks
red shoes,Exact match,Shoes,1000,50
Total: Search terms,,,1000,50
Total: Other search terms,,,2000,150
Total: Account,,,3000,200
"""


def make_daily_rows(days, impressions=100, clicks=5):
    return [
        {"date": get_week(0) + timedelta(days=day), "term": "red shoes", "impressions": impressions, "clicks": clicks}
        for day in days
    ]


def build_and_get_warnings(warehouse):
    assert warehouse.build(TABLES).is_new
    failed = {name: row for name, row in read_results(warehouse).items() if not row["success"]}
    assert all(row["severity"] == "warning" and not row["crashed"] for row in failed.values())
    return failed


IN_THE_LAST_WEEK = {
    "a jump": (make_rows([5], 3000, 90), {"volume_shift", "ctr_shift"}),
    "a collapse": (make_rows([5], 300, 15), {"volume_shift"}),
    "Black Friday": (make_rows([5], 8000, 400), {"volume_shift", "click_spike"}),
    "a fall in CTR": (make_rows([5], 1000, 5), {"ctr_shift"}),
    "invalid clicks": (make_rows([5], 1000, 200), {"click_spike", "ctr_shift"}),
    "more clicks than impressions": (
        [*make_rows([5]), {"week": get_week(5), "term": "odd", "impressions": 1, "clicks": 2}],
        {"clicks_above_impressions"},
    ),
}
OTHERS = {
    "missing_weeks": (make_rows([0, 1, 3, 4, 5]), [get_week(2)]),
    "partial_weeks": (
        make_daily_rows(range(37)),
        [get_week(5)],
    ),  # Two days have less traffic than seven, but not less a day.
    "stale_data": (make_rows([0, 1, 2]), []),
    "mixed_currencies": (make_rows([4], cost=1.5, currency="EUR") + make_rows([5], cost=1.5, currency="USD"), []),
    "narrow_scope": (make_rows(position=1) + make_rows(impressions=20000, position=2), []),
}


def test_steady_data_gives_no_warning(warehouse):
    load_rows(warehouse, make_rows())
    assert build_and_get_warnings(warehouse) == {}
    assert {"volume_shift", "negative_counts", "unique_grain.weeks"} <= read_results(warehouse).keys()


def test_chance_among_few_clicks_gives_no_warning(warehouse):
    load_rows(warehouse, make_rows(range(5), 40, 1) + make_rows([5], 40, 4))
    assert build_and_get_warnings(warehouse) == {}


@pytest.mark.parametrize("case", IN_THE_LAST_WEEK)
def test_a_sudden_change_is_found_in_its_week(warehouse, case):
    rows, expected = IN_THE_LAST_WEEK[case]
    load_rows(warehouse, make_rows(range(5)) + rows)
    assert {name: row["weeks"] for name, row in build_and_get_warnings(warehouse).items()} == {
        name: [get_week(5)] for name in expected
    }


@pytest.mark.parametrize("name", OTHERS)
def test_a_flaw_fails_its_warning_and_no_other(warehouse, name):
    rows, weeks = OTHERS[name]
    load_rows(warehouse, rows)
    assert {check: row["weeks"] for check, row in build_and_get_warnings(warehouse).items()} == {name: weeks}


def test_a_source_that_drops_out_is_named(warehouse):
    load_rows(warehouse, make_rows(), source="google")
    load_rows(warehouse, make_rows(range(5), 200, 10), source="bing")
    (results,) = build_and_get_warnings(warehouse).values()
    assert results["check"] == "missing_source" and results["weeks"] == [get_week(5)]
    assert "no data from bing" in results["message"]


def test_clicked_only_data(warehouse):
    rows = [
        {
            "Date": get_week(5),
            "Campaign Name": "Shoes",
            "Customer Search Term": f"shoe {n}",
            "Impressions": 3,
            "Clicks": 1,
        }
        for n in range(200)
    ]
    load_rows(warehouse, rows, source="amazon")
    assert "had a click were exported from amazon" in build_and_get_warnings(warehouse)["clicked_only"]["message"]


def test_a_large_hidden_share(warehouse):
    (warehouse.root / "terms.csv").write_text(REPORT_WITH_HIDDEN_TERMS)
    warehouse.load(warehouse.root / "terms.csv", source="google")
    assert json.loads(build_and_get_warnings(warehouse)["hidden_share"]["examples"]) == [
        {"source": "google", "hidden_share": 0.75}
    ]
    (warehouse.root / "ctrwh.toml").write_text("checks.hidden_share = 0.8")
    assert "hidden_share" not in build_and_get_warnings(type(warehouse)(warehouse.root))


def test_no_warning_is_left_untested(warehouse):
    tested = {name for _, names in IN_THE_LAST_WEEK.values() for name in names} | OTHERS.keys()
    declared = {
        check.name
        for check in read_checks(warehouse.project, read_models(warehouse.project))
        if check.severity == "warning"
    }
    assert declared == tested | {"missing_source", "clicked_only", "hidden_share"}
