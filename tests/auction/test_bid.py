import json
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

import ctrwh
from ctrwh.auction import dynamic_program

bid = ctrwh.open().bid  # It reads nothing from the directory.
states = st.integers(0, 300).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@pytest.mark.parametrize(
    ("discount", "utility", "bids"),
    [(0.9, 1.46487, [1.08254, 1.02261, 1.00852]), (0.99, 16.12843, [1.13590, 1.13724, 1.02517])],
)
def test_reference_bids(discount, utility, bids):
    result = [bid(*state, discount=discount) for state in [(0, 0), (0, 10), (5, 10)]]
    assert result[0].utility == pytest.approx(utility, abs=2e-5)
    assert [solution.optimal_bid for solution in result] == pytest.approx(bids, abs=1e-5)


def test_published_gittins_indices():
    published = {(1, 1): 0.7029, (2, 1): 0.8001, (1, 2): 0.5001, (2, 2): 0.6346, (3, 3): 0.6010, (10, 2): 0.8695}
    assert {prior: round(bid(discount=0.9, prior=prior).gittins_index, 4) for prior in published} == published
    assert round(bid(discount=0.99).gittins_index, 4) == 0.8699


@pytest.mark.parametrize("rivals", [{"prices": [0.3, 0.05, 0.3, 0.9, 0.45]}, {"price_range": (0.2, 0.5)}])
def test_matches_root_finding_on_the_papers_equations(rivals):
    a, b, value, discount = 0.7, 2.4, 1.5, 0.7
    prices = np.array(rivals.get("prices", 0.2 + 0.3 * (np.arange(2000) + 0.5) / 2000))

    @cache
    def solve_state(k, n):
        mean = (a + k) / (a + b + n)
        next_utility = None if n == 45 else mean * solve_state(k + 1, n + 1)[0] + (1 - mean) * solve_state(k, n + 1)[0]

        def compute_bid_per_impression(utility):
            return value * mean + (0 if next_utility is None else discount * (next_utility - utility))

        utility = brentq(
            lambda u: np.maximum(compute_bid_per_impression(u) - prices, 0).mean() - (1 - discount) * u, -1, 100
        )
        return utility, compute_bid_per_impression(utility) / mean

    result = bid(0, 0, value, discount, prior=(a, b), **rivals)
    assert (result.utility, result.optimal_bid) == pytest.approx(solve_state(0, 0), abs=1e-5)


@settings(max_examples=40)
@given(
    st.floats(0.05, 50),
    st.floats(0.05, 500),
    st.floats(0.01, 5),
    st.floats(0, 0.95),
    st.lists(st.floats(0, 1), min_size=1),
)
def test_theorem_1_value_of_information_is_not_negative(a, b, value, discount, prices):
    current, clicked, unclicked = (
        bid(*state, value, discount, prior=(a, b), prices=prices) for state in [(0, 0), (1, 1), (0, 1)]
    )
    information = (
        current.estimated_ctr * clicked.utility + (1 - current.estimated_ctr) * unclicked.utility - current.utility
    )
    tolerance = clicked.utility_error + unclicked.utility_error + current.utility_error + current.bid_error + 1e-10
    assert information >= -tolerance
    assert current.value_of_learning * current.estimated_ctr == pytest.approx(discount * information, abs=tolerance)


@settings(max_examples=40)
@given(states, st.floats(0.05, 1), st.floats(0.1, 0.98))
def test_theorem_2_value_of_information_meets_its_lower_bound(state, value, discount):
    k, n = state
    result = bid(k, n, value, discount)
    information = result.value_of_learning * result.estimated_ctr / discount
    assert information >= value**2 * (k + 1) * (n - k + 1) / (2 * (n + 2) ** 2 * (n + 3) ** 2) * (1 - 1e-6)


@pytest.mark.parametrize("rivals", [{}, {"prices": [0.01, 0.02, 0.04]}])
def test_error_bounds_hold_with_a_truncated_horizon(monkeypatch, rivals):
    exact = bid(1, 50, 1, 0.99, **rivals)
    monkeypatch.setattr(dynamic_program, "MAX_HORIZON", 12)
    truncated = bid(1, 50, 1, 0.99, **rivals)
    assert truncated.optimal_bid < exact.optimal_bid <= truncated.optimal_bid + truncated.bid_error
    assert truncated.utility < exact.utility <= truncated.utility + truncated.utility_error
    assert truncated.gittins_index < exact.gittins_index <= truncated.gittins_index + truncated.gittins_error


def test_tiny_value_of_learning_is_exact_to_four_digits():
    result = bid(clicks=2000, impressions=100_000, discount=0.999, price_range=(0, 0.04))
    assert 0 < result.bid_error < 1e-4 * result.value_of_learning < 1e-9


def test_command_at_a_realistic_rate(cli):
    result = cli("bid", "--clicks", "20", "--impressions", "1000", "--discount", "0.999", "--format", "json")
    [result] = json.loads(result.out)
    assert result["gittins_index"] - result["estimated_ctr"] == pytest.approx(0.0027, abs=1e-4)
    assert max(result["bid_error"], result["gittins_error"]) < 1e-6 < result["value_of_learning"]


def test_command_reads_prices_from_a_file(cli, tmp_path):
    (tmp_path / "prices.csv").write_text("price\n0.6\n0.2\n")
    output = cli("bid", "--prices", str(tmp_path / "prices.csv")).out
    assert float(output.splitlines()[2].split()[0]) == pytest.approx(bid(prices=[0.2, 0.6]).optimal_bid, abs=1e-5)
    assert "at most" in output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--clicks 5 --impressions 2", "clicks must be a number from 0 to 2"),
        ("--discount 1", "discount must"),
        ("--value nan", "value must"),
        ("--prior 0,1", "prior must"),
        ("--prior 1", "two numbers"),
        ("--price-range 1,1", "LOW below HIGH"),
    ],
)
def test_invalid_options_are_refused(cli, options, message):
    result = cli("bid", *options.split())
    assert result.code == 2
    assert message in result.err
