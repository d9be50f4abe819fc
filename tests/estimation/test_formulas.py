"""The macros and the optimizer, against cases worked on paper and against SciPy."""

from datetime import date, timedelta

import duckdb
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ctrwh.core.files import get_resource_directory
from ctrwh.estimation.optimizer import RidgeMinimizer
from ctrwh.estimation.regression import select_fit_dates

rates = st.floats(1e-6, 0.99)


@pytest.fixture(scope="module")
def evaluate():
    connection = duckdb.connect()
    for name in ("portable", "words", "pooling"):
        connection.execute((get_resource_directory("sql") / "macros" / f"{name}.sql").read_text(encoding="utf-8"))
    return lambda expression, *params: connection.execute(f"select {expression}", params).fetchall()[0][0]


def test_update_is_the_gamma_poisson_posterior(evaluate):
    # A prior of 2 clicks in 20 impressions meets 8 clicks in 30, where it expected 3.
    assert evaluate("0.1e0 * posterior_multiplier(0.5e0, 8, 3)") == pytest.approx(10 / 50)
    assert evaluate("posterior_variance(0.5e0, 8, 3, 0)") == pytest.approx(1 / 10)
    assert evaluate("prior_weight(0.5e0, 3)") == pytest.approx(20 / 50)


@given(st.floats(0.001, 0.9), st.integers(2, 300))
def test_trials_after_the_first_click_are_unbiased(evaluate, ctr, impressions):
    clicks, exposure = np.transpose(
        evaluate(
            "list([c - first_clicks(true, c), $1 - first_click_impressions(true, c, $1)] order by c)"
            " from range(1, $1 + 1) as counts (c)",
            impressions,
        )
    )
    probabilities = stats.binom.pmf(np.arange(1, impressions + 1), impressions, ctr)
    assert probabilities @ clicks / (probabilities @ exposure) == pytest.approx(ctr)


@given(st.floats(0.0005, 0.05), st.floats(0.001, 2), st.integers(2, 2000))
def test_listed_row_expects_the_zero_truncated_mean(evaluate, ctr, variance, impressions):
    counts = stats.nbinom(1 / variance, 1 / (1 + variance * ctr * impressions))
    expected = counts.mean() / counts.sf(0)
    assert evaluate("truncated_clicks($1, $2, $3)", ctr, variance, impressions) == pytest.approx(expected, rel=0.03)
    assert evaluate("truncated_clicks($1, $2, 1)", ctr, variance) == pytest.approx(1, abs=0.03)


@given(rates, st.floats(1e-4, 50))
def test_interval_contains_its_rate_and_stays_within_0_and_1(evaluate, ctr, variance):
    low, high = evaluate("[ctr_bound($1, $2, -1), ctr_bound($1, $2, 1)]", ctr, variance)
    assert 0 <= low < ctr < high < 1


@given(st.floats(0.001, 0.5))
def test_interval_covers_a_gamma_or_lognormal_truth(evaluate, variance):
    bounds = evaluate("[gamma_bound(1, $1, -1), gamma_bound(1, $1, 1)]", variance)
    for truth in stats.gamma(1 / variance, scale=variance), stats.lognorm(variance**0.5, scale=np.exp(-variance / 2)):
        assert np.diff(truth.cdf(bounds))[0] == pytest.approx(0.9, abs=0.035)


@given(st.floats(0.01, 500), st.floats(0, 0.5))
def test_clicks_interval_covers_a_negative_binomial(evaluate, mean, variance):
    low, high = evaluate("[clicks_bound($1, $2, 0, -1), clicks_bound($1, $2, 0, 1)]", mean, variance)
    truth = stats.nbinom(1 / (variance + 1e-9), 1 / (1 + mean * (variance + 1e-9)))
    assert truth.cdf(high) - truth.cdf(low - 1) > 0.85
    assert truth.cdf(high - 1) - truth.cdf(low) < 0.93


@given(st.integers(1, 200))
def test_student_quantile_matches_scipy(evaluate, degrees):
    assert evaluate("student_90($1)", degrees) == pytest.approx(stats.t.ppf(0.95, degrees), rel=0.003)


@given(st.integers(0, 1000))
def test_optimizer_finds_the_ridge_solution(seed):
    generator = np.random.default_rng(seed)
    matrix, targets = (generator.random((60, 12)) < 0.3) * 1.0, generator.normal(size=60)
    minimizer = RidgeMinimizer(12)
    minimizer.start_round(matrix.sum(0), np.full(12, 2.0))
    for _ in range(40):
        residuals = matrix @ minimizer.trial - targets
        minimizer.update(residuals @ residuals / 2, matrix.T @ residuals)
    assert minimizer.solution == pytest.approx(
        np.linalg.solve(matrix.T @ matrix + 2 * np.eye(12), matrix.T @ targets), abs=1e-5
    )


@given(st.lists(st.sampled_from([0, 0, 0, 0.02, 0.3]), min_size=1, max_size=120), st.integers(1, 120))
def test_fit_dates_ignore_later_weeks_and_follow_new_ad_groups(shares, count):
    weeks = {date(2026, 1, 5) + timedelta(weeks=index): share for index, share in enumerate(shares)}
    selected, earlier_weeks = select_fit_dates(weeks), dict(list(weeks.items())[:count])
    assert select_fit_dates(earlier_weeks) == [week for week in selected if week in earlier_weeks]
    assert {week for week, share in weeks.items() if share == 0.3} <= set(selected)
    assert max(weeks) - selected[-1] < timedelta(weeks=13)
