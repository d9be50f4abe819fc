"""Alerts on planted changes and on noise. benchmarks/alerts.py measures their rates through the whole pipeline."""

import math
from datetime import timedelta
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from report_cases import MARKUP_TERMS, WEEK, run_model

import ctrwh

TERM_COUNT = 100


def generate_traffic(week_count, noise):
    """Return rows of `performance` for terms with constant rates, and log-normal weekly shocks of deviation `noise`."""
    rng = np.random.default_rng(0)
    shape = week_count, TERM_COUNT
    mean_clicks = np.append(200, rng.lognormal(3.5, 1, TERM_COUNT - 1))  # Term 0 is large.
    impressions = rng.poisson(20 * mean_clicks * rng.lognormal(0, noise, shape))
    clicks = rng.binomial(impressions, 0.05 * rng.lognormal(0, noise / 2, shape))
    measures = {
        "impressions": impressions,
        "clicks": clicks,
        "main_cost": rng.gamma(4 * clicks, 0.25) * rng.lognormal(0, noise / 3, shape),
        "conversions": rng.binomial(clicks, 0.1).astype(float),
        "week_index": np.indices(shape)[0],
        "term_id": np.indices(shape)[1],
    }
    return pl.DataFrame({name: values.ravel() for name, values in measures.items()}).with_columns(
        week=WEEK + pl.duration(weeks="week_index"),
        term=pl.col("term_id").cast(str),
        advertiser=pl.lit("Acme"),
        campaign=(pl.col("term_id") % 5).cast(str),
        clicked_only=False,
        in_main_channel=True,
    )


def find_alerts(session, rows, **week_columns):
    weeks = rows.select("week").unique().with_columns(**{"complete": True, "sources": 1} | week_columns)
    coverage = rows.select("advertiser", "campaign", last_day=WEEK, source_last_day=WEEK).unique()
    frames = {"performance": rows, "weeks": weeks, "alerting.campaign_coverage": coverage}
    return run_model(session, "alerts", frames).filter(~pl.col("echo"))


def scale_term(rows, week_index, **factors):
    is_planted = (pl.col("term_id") == 0) & (pl.col("week_index") == week_index)
    return rows.with_columns(
        pl.when(is_planted).then(pl.col(name) * factor).otherwise(name).cast(rows.schema[name]).alias(name)
        for name, factor in factors.items()
    )


def test_planted_changes_are_alerted_with_their_campaign(shop):
    alerts = shop.report_table("period_alerts")
    found = set(alerts.select("label", "metric", "direction", "campaign").rows())
    assert found >= {
        ("new stove", "cost", "up", "Summer"),
        ("dome tent", "cpc", "up", "Summer"),
        ("old stove", "impressions", "down", "Summer"),
        ("trail shoes", "ctr", "down", None),
        ("jackets", "ctr", "down", "Spring"),
    }
    assert alerts.filter("is_new")["label"].to_list() == ["new stove"]
    cpc = alerts.row(by_predicate=(pl.col("term") == "dome tent") & (pl.col("metric") == "cpc"), named=True)
    assert (cpc["observed"], cpc["expected"], cpc["cost_impact"]) == pytest.approx((2, 0.5, 1.5 * cpc["clicks"]))
    assert shop.sql("from alerts where week < ?", [WEEK]).is_empty()


def test_movers_are_ctr_alerts_of_terms_and_clusters(shop):
    movers = shop.sql("from movers")
    ctr_alerts = shop.sql("from alerts where metric = 'ctr' and subject <> 'campaign'")
    assert set(movers.select("label", "q_value").rows()) == set(ctr_alerts.select("label", "q_value").rows())
    assert set(MARKUP_TERMS[:3]) <= set(movers["term"])
    assert movers.filter(pl.col("clicks").is_between("expected_low", "expected_high")).is_empty()


def test_cluster_explained_by_few_terms_is_echo(shop):
    assert dict(shop.sql("select cluster, echo from movers where level = 1").rows()) == {"jackets": False, "odd": True}


def test_near_misses_are_outside_their_range_and_not_movers(shop):
    near_misses = shop.report_table("near_misses")
    assert len(near_misses) > 0
    assert near_misses.filter(pl.col("clicks").is_between("expected_low", "expected_high")).is_empty()
    assert not set(near_misses["label"]) & set(shop.report_table("week_movers")["label"])


def test_movers_are_ranked_by_cost_or_by_clicks(shop):
    by_cost = shop.report_table("week_movers")
    assert by_cost["label"][0] == "=1+1"
    assert by_cost["cost_at_stake"][0] == pytest.approx(3 * by_cost["clicks_at_stake"][0])
    by_clicks = ctrwh.open(shop.root, {"report.rank_by": "clicks"}).report_table("week_movers")
    assert by_clicks["label"][0] != "=1+1"
    assert by_clicks["clicks_at_stake"].abs().is_sorted(descending=True)


def test_stricter_false_discovery_rate_applies_without_build(shop):
    strict = ctrwh.open(shop.root, {"report.false_discovery_rate": 0.0001}).report_table("period_alerts")
    assert strict["q_value"].max() <= 0.0001 < shop.report_table("period_alerts")["q_value"].max()


def test_term_is_alerted_only_in_campaign_where_it_changed(shop):
    assert "trail shoes" in shop.report_table("week_movers", campaign="Spring")["label"]
    assert "trail shoes" not in shop.report_table("week_movers", campaign="Summer")["label"]


@pytest.mark.parametrize(("observed", "expected"), [(50, 100), (140, 100), (1, 12), (14, 3)])
def test_count_z_matches_poisson_tail(session, observed, expected):
    probabilities = [math.exp(k * math.log(expected) - expected - math.lgamma(k + 1)) for k in range(400)]
    mid_p = min(sum(probabilities[:observed]), sum(probabilities[observed + 1 :])) + probabilities[observed] / 2
    z = session.fetch_value(f"select count_z({observed}e0, {expected}e0, 1e8)")
    assert abs(z) == pytest.approx(-NormalDist().inv_cdf(mid_p), rel=0.04)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_at_most_tenth_of_weeks_without_change_have_alert(session, noise):
    assert find_alerts(session, generate_traffic(100, noise))["week"].n_unique() <= 10


@pytest.mark.parametrize(
    ("metric", "week_index", "factors"),
    [
        ("cpc", 1, {"main_cost": 4}),
        ("cpc", 8, {"main_cost": 4}),
        ("conversion_rate", 8, {"conversions": 0}),
        ("ctr", 8, {"clicks": 0.4, "main_cost": 0.4, "conversions": 0.4}),
        ("cost", 8, dict.fromkeys(["impressions", "clicks", "main_cost", "conversions"], 4)),
        ("impressions", 8, dict.fromkeys(["impressions", "clicks", "main_cost", "conversions"], 0)),
    ],
)
def test_change_in_large_term_is_alerted_once(session, metric, week_index, factors):
    alerts = find_alerts(session, scale_term(generate_traffic(week_index + 2, 0.1), week_index, **factors))
    assert alerts.filter(term="0", metric=metric)["week"].to_list() == [WEEK + timedelta(weeks=week_index)]


def move_term(rows, first_week_index):
    is_moved = (pl.col("term_id") == 0) & (pl.col("week_index") >= first_week_index)
    return rows.with_columns(campaign=pl.when(is_moved).then(pl.lit("new")).otherwise("campaign"))


def test_cpc_change_from_campaign_mix_is_not_alerted(session):
    rows = move_term(scale_term(generate_traffic(9, 0.1), 8, main_cost=4), 8)
    assert find_alerts(session, rows).filter(term="0", metric="cpc").is_empty()


def test_alert_does_not_name_campaign_that_lacks_its_baseline(session):
    rows = move_term(scale_term(generate_traffic(9, 0.1), 8, main_cost=4), 7)
    assert find_alerts(session, rows).filter(term="0", metric="cpc")["campaign"].to_list() == [None]


@pytest.mark.parametrize(("first_week_index", "expected_count"), [(0, 1), (8, 0)])
def test_automatic_target_is_alerted_only_within_one_campaign(session, first_week_index, expected_count):
    factors = dict.fromkeys(["impressions", "clicks", "main_cost", "conversions"], 4)
    rows = move_term(scale_term(generate_traffic(9, 0.1), 8, **factors), first_week_index)
    alerts = find_alerts(session, rows.with_columns(pl.col("term").replace("0", "close-match")))
    assert len(alerts.filter(term="close-match", metric="cost")) == expected_count


def test_lost_impressions_are_exact_and_not_claimed_of_clicked_only_export(session):
    rows = scale_term(generate_traffic(9, 0), 8, impressions=0.001, clicks=0, main_cost=0, conversions=0)
    [observed] = find_alerts(session, rows).filter(metric="impressions", term="0")["observed"]
    assert observed == rows.filter(term_id=0, week_index=8)["impressions"].item() > 0
    clicked_rows = rows.filter(pl.col("clicks") > 0).with_columns(clicked_only=True)
    assert find_alerts(session, clicked_rows).filter(metric="impressions").is_empty()


def test_incomplete_week_raises_no_alert(session):
    rows = scale_term(generate_traffic(9, 0), 8, main_cost=4)
    is_earlier = pl.col("week") < WEEK + timedelta(weeks=8)
    assert find_alerts(session, rows, complete=is_earlier).filter(~is_earlier).is_empty()


@pytest.mark.parametrize("is_source_new", [False, True])
def test_source_that_ends_or_starts_is_no_change_in_volume(session, is_source_new):
    is_earlier = pl.col("week") < WEEK + timedelta(weeks=8)
    has_second_source = is_earlier != is_source_new
    rows = scale_term(generate_traffic(9, 0), 8, main_cost=4).filter(has_second_source | (pl.col("term_id") < 50))
    alerts = find_alerts(session, rows, sources=1 + has_second_source.cast(int)).filter(~is_earlier)
    assert "cpc" in alerts.filter(term="0")["metric"]
    assert alerts.filter(pl.col("term").ne_missing("0"), pl.col("metric").is_in(["cost", "impressions"])).is_empty()


def test_account_wide_loss_of_conversions_raises_no_term_alert(session):
    rows = generate_traffic(9, 0).with_columns(pl.col("conversions") * (pl.col("week_index") < 8))
    assert find_alerts(session, rows).filter(metric="conversion_rate").is_empty()


@pytest.mark.parametrize(("earlier_clicks", "earlier_conversions", "is_gap"), [(1, 1, False), (100, 20, True)])
def test_tracking_gap_needs_established_conversion_rate(session, earlier_clicks, earlier_conversions, is_gap):
    days = [WEEK + timedelta(offset) for offset in range(3)]
    measures = {"clicks": [earlier_clicks, 50, 50], "conversions": [earlier_conversions, 0, 0]}
    totals = pl.DataFrame({"period_start": days, "period_end": days, "source": "ads", "advertiser": "Acme", **measures})
    totals = totals.with_columns(in_main_channel=True, hidden_clicks=0)
    gaps = run_model(session, "alerting.tracking_gaps", {"account_totals": totals})
    assert gaps.select("gap_start", "period_end", "expected_conversions").rows() == [(days[1], days[2], 20)] * is_gap


def test_tests_built_week_by_week_equal_those_computed_at_once(session):
    keys = ["week", "metric", "level", "subject_id"]
    expected = run_model(session, "alerting.tests", {}).sort(keys)
    assert_frame_equal(session.fetch_frame("from alerting.tests").sort(keys), expected, abs_tol=1e-6)
