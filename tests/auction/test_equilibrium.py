import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from ctrwh import UsageError
from ctrwh.auction.envy_free import equilibrium

bidders = st.lists(st.tuples(st.floats(0.01, 10), st.floats(0.001, 1), st.floats(0, 1)), min_size=1, max_size=8)
biases = st.lists(st.floats(0.01, 1), min_size=1, max_size=6).map(lambda values: sorted(values, reverse=True))


def assert_is_nash_equilibrium(value, quality, bias, reserve, result):
    """Check the reported ranks and prices against the auction's rules, then every rank that another bid could win.

    The arguments are matrices with a row for each search.
    """
    order = np.argsort(result.rank, axis=1)
    value, quality, bid, price = (
        np.take_along_axis(array, order, 1) for array in (value, quality, result.bid, result.price)
    )
    bias = np.pad(bias, ((0, 0), (0, value.shape[1])))[:, : value.shape[1]]
    is_winner = (value >= reserve) & (bias > 0)
    scores = np.pad(np.where(bid >= reserve, bid * quality, 0), ((0, 0), (0, 1)))
    assert (np.diff(scores) <= 1e-9).all()
    assert np.allclose(price * quality, is_winner * np.maximum(scores[:, 1:], reserve * quality), atol=1e-9)
    assert ((reserve <= price) & (price <= bid) & (price <= value))[is_winner].all()
    utility = is_winner * bias * quality * (value - price)
    for rank in range(value.shape[1]):
        rival_scores = np.delete(scores, rank, axis=1)  # The score to beat for each rank.
        gains = bias * (quality[:, [rank]] * value[:, [rank]] - np.maximum(rival_scores, reserve * quality[:, [rank]]))
        assert (gains.max(axis=1) <= utility[:, rank] + 1e-9).all()


def test_worked_example():
    # Scores are 0.4, 1.0 and 0.2. Slot 2 costs 0.2, and slot 1 costs 0.5 × 0.4 + 0.5 × 0.2 = 0.3.
    result = equilibrium([2, 4, 1], [0.1, 0.2, 0.1], [0.1, 0.05, 0.1], [1, 0.5])
    assert result.rank.tolist() == [2, 1, 3]
    assert result.bid == pytest.approx([1.5, 4, 1])
    assert result.price == pytest.approx([1, 1.2, 0])
    assert result.revenue == pytest.approx(1 * 0.5 * 0.1 + 1.2 * 0.2)


def test_only_eligible_bidder_pays_the_reserve():
    result = equilibrium([2, 0.9], 0.1, 0, [1], reserve=1)
    assert (result.price.tolist(), result.revenue) == ([1, 0], pytest.approx(0.1))


def test_reserve_can_put_the_lower_value_on_top():
    # The second bidder cannot score under 0.5, and the first would rather take slot 2 at the reserve than outscore it.
    result = equilibrium([10, 1.1], [0.1, 0.5], 0, [1, 0.9], reserve=1)
    assert (result.rank.tolist(), result.price.tolist()) == ([2, 1], [1, 1])


def test_squash_of_zero_ranks_by_value():
    result = equilibrium([3, 2, 1], [0.01, 0, 0.5], 0, [1], squash=0)
    assert (result.rank.tolist(), result.price.tolist()) == ([1, 2, 3], [2, 0, 0])


def test_bidders_with_no_quality_pay_only_the_reserve():
    assert equilibrium([1, 2], [0, 0], [0, 0], [1, 0.5, 0.2]).price.tolist() == [0, 0]
    assert equilibrium([1, 2], [0, 0], [0, 0], [1, 0.5, 0.2], reserve=0.5).price.tolist() == [0.5, 0.5]


@pytest.mark.parametrize("arguments", [{"biases": [0.5, 1]}, {"values": [1, np.nan]}, {"reserve": -1}, {"bonuses": -1}])
def test_invalid_input_is_refused(arguments):
    with pytest.raises(UsageError, match=next(iter(arguments))):
        equilibrium(**{"values": [1, 2], "estimates": 0.1, "bonuses": 0, "biases": [1]} | arguments)


@settings(max_examples=200)
@given(bidders, biases, st.floats(0, 5), st.floats(0, 2))
def test_no_bidder_gains_by_another_bid(bidders, biases, reserve, squash):
    value, estimate, bonus = np.array([bidders]).transpose(2, 0, 1)
    result = equilibrium(value, estimate, bonus, biases, reserve=reserve, squash=squash)
    assert_is_nash_equilibrium(value, (estimate + bonus) ** squash, np.array([biases]), reserve, result)


@pytest.mark.parametrize("has_ties", [False, True])
@pytest.mark.parametrize(("size", "slot_count"), [(4, 4), (8, 6), (12, 12)])
def test_no_bidder_gains_where_the_reserve_binds_on_many(size, slot_count, has_ties):
    rng, shape = np.random.default_rng(size), (20_000, size)
    if has_ties:
        value, quality, bias = (
            rng.integers(1, 6, shape) / 2,
            rng.integers(1, 5, shape) / 4,
            rng.integers(1, 5, shape) / 4,
        )
    else:
        value, bias = rng.random(shape) ** -0.3, np.cumprod(1 - 0.7 * rng.random(shape) ** 3, axis=1)
        quality = (1 + rng.random(shape)) / value
    bias = -np.sort(-bias)[:, :slot_count]
    assert_is_nash_equilibrium(value, quality, bias, 1, equilibrium(value, quality, 0, bias, reserve=1))


@given(bidders, biases)
def test_without_a_reserve_it_is_the_minimal_envy_free_equilibrium(bidders, biases):
    value, estimate, bonus = np.array(bidders).T
    result, quality = equilibrium(value, estimate, bonus, biases), estimate + bonus
    order = np.argsort(result.rank)
    bias = np.append(biases, np.zeros(len(value)))[: len(value)]
    next_score = np.append((result.bid * quality)[order][1:], 0)
    assert (result.bid <= value + 1e-9).all()
    for slot, bidder in enumerate(order):
        gains = bias * (value[bidder] * quality[bidder] - next_score)
        assert gains[slot] >= max(gains.max(), 0) - 1e-9
        assert gains[slot] == pytest.approx(gains[max(slot - 1, 0)], abs=1e-9)
    assert equilibrium(value, estimate, bonus, biases, reserve=1e-9).revenue == pytest.approx(result.revenue, abs=1e-6)


@given(bidders, biases)
def test_without_a_bonus_revenue_equals_vcg(bidders, biases):
    value, estimate, _ = np.array(bidders).T
    scores = sorted(value * estimate, reverse=True)

    def compute_welfare(ranked_scores):
        return sum(bias * score for bias, score in zip(biases, ranked_scores, strict=False))

    externalities = [
        compute_welfare(scores[:rank] + scores[rank + 1 :]) - compute_welfare([*scores[:rank], 0, *scores[rank + 1 :]])
        for rank in range(len(scores))
    ]
    assert equilibrium(value, estimate, 0, biases).revenue == pytest.approx(sum(externalities), abs=1e-9)


@given(st.sets(st.integers(1, 5000), min_size=2, max_size=8), biases, st.floats(0.05, 6), st.integers(0, 1000))
def test_theorem_3_bonus_raises_revenue(clicks, biases, c, seed):
    rng, clicks = np.random.default_rng(seed), np.array(sorted(clicks, reverse=True))
    estimate = rng.uniform(0.01, 0.3, len(clicks))
    bonus = c * np.sqrt(estimate / (clicks / estimate))
    value = np.sort(rng.uniform(0.1, 1, len(clicks)))[::-1] / (estimate + bonus)
    with_bonus, without = equilibrium(value, estimate, bonus, biases), equilibrium(value, estimate, 0, biases)
    assume(with_bonus.rank.tolist() == without.rank.tolist() and without.revenue > 0)
    assert with_bonus.revenue > without.revenue
