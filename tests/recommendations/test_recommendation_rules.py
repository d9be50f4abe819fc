"""Each rule of sql/recommendations, on an advertiser built to trigger it."""

import polars as pl
import pytest
from account_scenarios import BASE, TARGET_CPA, build_frame, build_rows, build_terms, build_waste

import ctrwh
from ctrwh.recommendations.notes import describe_totals


@pytest.fixture(scope="module")
def select_actions(scenarios):
    actions = scenarios.sql("select * from recommendations")
    return lambda advertiser, **filters: actions.filter(advertiser=advertiser, **filters)


def list_negatives(actions):
    return sorted(actions.filter(action="add_negative").select("ad_group", "term", "match_type").rows())


def test_account_on_target_gets_no_actions(select_actions):
    assert select_actions("clean").is_empty()


def test_overlapping_phrases_are_counted_once(select_actions):
    actions = select_actions("overlap")
    assert list_negatives(actions) == [("first", "pdf", "phrase")]
    negative = actions.filter(action="add_negative").row(0, named=True)
    assert 0.9 * 140 < negative["weekly_impact"] <= 140  # 20 terms cost 1 a day.
    assert negative["reason"].startswith("560 clicks cost 560 for no conversions from 2026-03-02 to 2026-03-29.")
    assert negative["probability"] > 0.99


def test_keyword_bid_is_not_cut_for_traffic_that_a_negative_blocks(select_actions):
    assert select_actions("overlap", action="lower_bid").is_empty()


def test_word_that_accompanies_a_wasteful_word_is_not_blocked(select_actions):
    assert list_negatives(select_actions("bystander")) == [("first", "salary", "phrase")]


def test_word_from_a_single_term_gives_an_exact_negative(select_actions):
    assert list_negatives(select_actions("one term")) == [("first", "widget horoscope", "exact")]


def test_brand_term_is_never_blocked(select_actions):
    negatives = list_negatives(select_actions("brand"))
    assert len(negatives) == 10
    assert all(term.endswith(" widget jobs") and match_type == "exact" for _, term, match_type in negatives)


def test_brand_campaign_gets_no_actions(select_actions):
    assert select_actions("brand campaign").is_empty()


def test_phrase_is_withheld_only_where_it_matches_a_keyword(select_actions):
    phrases = [row for row in list_negatives(select_actions("keyword")) if row[2] == "phrase"]
    assert phrases == [("second", "repairs", "phrase")]


def test_phrase_is_withheld_where_it_matches_a_profitable_term(select_actions):
    negatives = list_negatives(select_actions("profitable"))
    assert len(negatives) == 20
    assert not any(f" {term} " in " widget free shipping " for _, term, _ in negatives)


def test_waste_that_has_stopped_gives_no_action(select_actions):
    assert select_actions("stopped").is_empty()


def test_clicks_within_the_conversion_lag_are_no_evidence_for_a_cut(scenarios, select_actions):
    assert select_actions("lag").is_empty()
    without_lag = ctrwh.open(scenarios.root, {"recommend.conversion_lag_days": 0}).recommend(advertiser="lag")
    assert list_negatives(without_lag.actions) == [("first", "widget launch", "exact")]


@pytest.mark.parametrize(
    ("advertiser", "status", "cause"),
    [
        ("gap", "tracking_gap", "tracking may be broken"),
        ("near gap", "tracking_gap", "tracking may be broken"),
        ("thin", "few_conversions", "fewer than 15 conversions"),
        ("closed", "inactive", "more than four weeks"),
    ],
)
def test_unusable_data_gives_no_actions_and_a_cause(scenarios, advertiser, status, cause):
    result = scenarios.recommend(advertiser=advertiser)
    assert result.actions.is_empty()
    assert result.accounts["status"].to_list() == [status]
    assert cause in result.notes[0]


def test_bid_is_cut_by_at_most_a_third(select_actions):
    [cut] = select_actions("bids", action="lower_bid").to_dicts()  # Not the keyword whose bid is already 1.
    assert (cut["term"], cut["suggested_bid"]) == ("dear widget", 2)
    assert cut["weekly_impact"] == pytest.approx(70 * (3 - 1) - 70 * (2 / 3) ** 0.5 * (2 - 1), rel=0.05)
    assert cut["reason"].endswith("at the target CPA of 10.00. One cut is limited to a third of the bid.")


def test_fewer_than_ten_clicks_give_no_bid_change_or_keyword(select_actions):
    assert select_actions("few clicks").filter(pl.col("action") != "add_negative", pl.col("clicks") < 10).is_empty()


def test_impact_below_the_minimum_gives_no_action(scenarios, select_actions):
    assert select_actions("low impact").is_empty()
    assert "cheap widget" in scenarios.recommend(target_cpa=100, advertiser="low impact").actions["term"]


@pytest.mark.parametrize(("target_roas", "expected"), [(3, "target ROAS of 3.00"), (8, "target CPA of 10.00")])
def test_reason_names_the_limit_that_priced_the_cut(scenarios, target_roas, expected):
    warehouse = ctrwh.open(scenarios.root, {"recommend.target_cpa": TARGET_CPA, "recommend.target_roas": target_roas})
    assert expected in warehouse.recommend(advertiser="bids").actions.filter(action="lower_bid")["reason"].item()


def test_bid_rises_by_at_most_half(select_actions):
    assert select_actions("bids", action="raise_bid").select("term", "suggested_bid").rows() == [("cheap widget", 0.38)]


def test_only_one_variant_without_an_exact_keyword_is_promoted(select_actions):
    promoted = select_actions("promotion", action="add_keyword")
    assert promoted.select("term", "match_type", "suggested_bid").rows() == [("water bottle", "exact", 1.5)]


def test_actions_are_ranked_by_weekly_impact(scenarios):
    actions = scenarios.recommend().actions
    assert actions["rank"].to_list() == list(range(1, len(actions) + 1))
    assert actions["weekly_impact"].is_sorted(descending=True)


def test_target_roas_gives_the_actions_of_the_equivalent_target_cpa(scenarios):
    columns = ["action", "term", "suggested_bid"]
    by_roas = scenarios.recommend(target_roas=40 / TARGET_CPA, advertiser="bids").actions
    assert by_roas.select(columns).equals(scenarios.recommend(advertiser="bids").actions.select(columns))


def test_assumed_target_is_wider_than_the_account_cpa_and_is_stated(scenarios):
    result = ctrwh.open(scenarios.root, {"recommend.target_cpa": 0}).recommend(advertiser="bids")
    cpa = (1120 + 840 + 70 + 840) / 196
    assert result.accounts.select("min_cpa", "max_cpa").row(0) == pytest.approx((cpa / 1.5, cpa * 1.5))
    assert "at the assumed target " in result.actions.filter(action="lower_bid")["reason"].item()
    assert f"The assumed target is a CPA of {cpa * 1.5:.2f}" in describe_totals(
        result.actions.to_dicts(), result.accounts.to_dicts()
    )
    assert f"cuts need a CPA above {cpa * 1.5:.2f}" in " ".join(result.notes)


def test_undated_rows_are_taken_to_cover_30_days(build_warehouse):
    keys = ["campaign", "ad_group", "term", "keyword", "match_type"]
    rows = build_frame({"": BASE + build_waste("{} widget pdf")}).drop("date", "advertiser", "conversion_value")
    warehouse = build_warehouse(rows.group_by(keys).sum())
    result = warehouse.recommend(TARGET_CPA)
    assert result.actions["weekly_impact"].to_list() == [pytest.approx(280 * 7 / 30, rel=0.1)]
    assert "30 days" in result.notes[0]
    assert warehouse.recommend(target_roas=4).accounts["status"].item() == "no_conversion_values"


def test_keyword_report_protects_keywords_that_no_search_term_shows(build_warehouse):
    terms = build_frame({"": BASE + build_waste("{} widget pdf") + build_waste("{} widget wiki")})
    keywords = build_frame({"": build_rows("widget", clicks=60) + build_rows("", "pdf printer", clicks=1)})
    renamed = {"term": "Search term", "keyword": "Keyword", "impressions": "Impr."}
    warehouse = build_warehouse(
        terms.drop("advertiser").rename(renamed), keywords.drop("advertiser", "term").rename(renamed, strict=False)
    )
    phrases = warehouse.recommend(TARGET_CPA).actions.filter(match_type="phrase")
    assert phrases["term"].to_list() == ["wiki"]


def test_keyword_report_in_use_gives_negatives_and_no_cut_for_the_same_cost(build_warehouse):
    keywords = build_frame({"": build_rows("", clicks=60, rate=4 / 60)}).drop("advertiser", "term")
    terms = build_frame({"": BASE + build_waste("{} widget pdf") + build_waste("pdf {} widget")}).drop("advertiser")
    renamed = {"term": "Search term", "keyword": "Keyword", "impressions": "Impr."}
    warehouse = build_warehouse(keywords.rename(renamed, strict=False), terms.rename(renamed))
    assert warehouse.sql("select report_kind from sources").item() == "keywords"
    assert warehouse.recommend(TARGET_CPA).actions.select("action", "term").rows() == [("add_negative", "pdf")]


def test_terms_marked_added_or_excluded_get_no_negative(build_warehouse):
    rows = (
        build_terms("{} widget", status="None")
        + build_waste("{} widget pdf", status="Excluded")
        + build_rows("widget horoscope", rate=0, status="Added")
        + build_rows("widget tarot", rate=0, status="None")
    )
    renamed = {"term": "Search term", "status": "Added/Excluded", "impressions": "Impr."}
    actions = build_warehouse(build_frame({"": rows}).drop("advertiser").rename(renamed)).recommend(TARGET_CPA).actions
    assert list_negatives(actions) == [("first", "widget tarot", "exact")]


@pytest.mark.parametrize(("column", "cause"), [("cost", "no cost column"), ("conversions", "no conversions column")])
def test_missing_column_is_named(build_warehouse, column, cause):
    result = build_warehouse(build_frame({"": BASE}).drop("advertiser", column)).recommend()
    assert result.actions.is_empty()
    assert result.actions.schema["suggested_bid"] == pl.Float64
    assert [cause in note for note in result.notes] == [True]
