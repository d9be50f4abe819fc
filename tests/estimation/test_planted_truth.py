"""Method 11 against the truth planted in the synthetic market."""

import numpy as np
import polars as pl
import pytest

from ctrwh.demo.market import POSITION_BIAS


@pytest.fixture(scope="module")
def truth(demo):
    return pl.read_parquet(demo.root / "synthetic" / "truth.parquet")


def test_method_is_far_closer_to_the_truth_than_any_of_the_ten(demo, truth):
    rows = demo.sql("select week, term, method, predicted_ctr from predictions").join(truth, on=["week", "term"])
    error = dict(
        rows.group_by("method").agg((pl.col("predicted_ctr") - pl.col("true_ctr")).pow(2).mean().sqrt()).rows()
    )
    assert error[11] < 0.75 * min(error[method] for method in range(1, 11))


def test_method_is_scored_on_the_same_rows_and_ranks_first(demo):
    ranking = demo.sql("from method_ranking where bucket = 'all' order by rank")
    assert ranking["term_weeks"].n_unique() == 1
    assert ranking["method"][0] == 11
    assert ranking["calibration"][0] == pytest.approx(1, abs=0.06)


def test_intervals_cover_the_true_rate(demo, truth):
    rows = demo.sql("from pooled.predictions join terms using (term_id)").join(truth, on=["week", "term"])
    assert 0.86 < rows["true_ctr"].is_between(rows["ctr_low"], rows["ctr_high"]).mean() < 0.94


def test_expected_clicks_allow_for_position_and_match_type(demo):
    [(expected, clicks, impressions)] = demo.sql(
        "select sum(expected_clicks), sum(clicks), sum(impressions) from pooled.expected_clicks"
    ).rows()
    assert (
        impressions
        == demo.sql("select sum(impressions) from performance where week > (select min(week) from weeks)").item()
    )
    assert expected == pytest.approx(clicks, rel=0.08)


def test_position_bias_is_the_separable_models_maximum_likelihood(demo):
    cells = demo.sql(
        "select dense_rank() over (order by term, advertiser, match_type) - 1 as ad, position - 1 as slot,"
        " impressions, clicks from performance"
    )
    ad, slot, impressions, clicks = (column.to_numpy() for column in cells)
    bias = np.ones(slot.max() + 1)
    for _ in range(2000):
        clickability = np.bincount(ad, clicks) / np.bincount(ad, impressions * bias[slot])
        bias = np.bincount(slot, clicks) / np.bincount(slot, impressions * clickability[ad])
    fitted = demo.sql("from position_bias order by position")
    assert fitted["bias"].to_numpy() == pytest.approx(bias / bias[0], rel=2e-3)
    assert (abs(fitted["bias"] - np.array(POSITION_BIAS)) <= 1.5 * (fitted["bias_high"] - fitted["bias_low"])).all()


def test_clickability_has_every_ad_with_its_bid_and_follows_its_clicks(demo):
    ads = demo.sql("from clickability")
    assert len(ads) == demo.sql("select count(distinct (term, advertiser)) from performance").item()
    assert ads["bid"].null_count() == 0
    assert ads["clickability"].is_between(0, 1, closed="right").all()
    expected = demo.sql(
        "select sum(clickability * bias * p.impressions) / sum(p.clicks) from performance p"
        " join clickability using (term_id, advertiser) join position_bias using (position) where match_type = 'exact'"
    )
    assert expected.item() == pytest.approx(1, abs=0.05)


def test_forecast_has_every_known_term(demo):
    forecast = demo.sql("from forecast")
    assert sorted(forecast["term"]) == sorted(demo.sql("from terms")["term"])
    assert forecast["week"].unique().to_list() == [demo.sql("select max(week) + 7 from weeks").item()]
    assert forecast.null_count().sum_horizontal().item() == 0
    busy = forecast.filter(pl.col("expected_clicks") > 5)
    assert (busy["clicks_low"] < busy["ctr_low"] * busy["expected_impressions"]).all()
    assert (busy["clicks_high"] > busy["ctr_high"] * busy["expected_impressions"]).all()


def test_fitted_variances_are_near_the_planted_ones(demo):
    fitted = demo.sql("from pooled_parameters")
    assert fitted["value"].is_between(fitted["value_low"], fitted["value_high"]).all()
    values = dict(fitted.select("parameter", "value").rows())
    assert values["advertiser_variance"] == pytest.approx(0.2**2, rel=0.6)
    assert values["term_variance"] + values["cell_variance"] == pytest.approx(0.25**2 + 0.15**2, rel=0.4)
