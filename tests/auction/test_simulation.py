from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest
from baselines import replay as baseline
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_replay import hash_random_bits, simulate_reference
from scipy import stats

from ctrwh.auction.dynamic_program import compute_gittins_index
from ctrwh.auction.envy_free import equilibrium
from ctrwh.auction.jit import compile_function
from ctrwh.auction.market import Market
from ctrwh.auction.mechanisms import MECHANISMS
from ctrwh.auction.options import AuctionSetting
from ctrwh.auction.simulation import Replication, create_batches, draw_replication, simulate_settings


class Result(NamedTuple):
    totals: np.ndarray
    ads: dict[str, np.ndarray]
    replication: Replication
    checkpoint_totals: np.ndarray


def create_market(search, bid, clickability, bias, **columns):
    defaults = {"prior_ctr": 0.1, "weight": 1, "volume": 1, "clicks": 0, "exposure": 0, "clickability_sd": 0}
    columns = defaults | columns | {"bid": bid, "clickability": clickability, "bias": bias}
    arrays = {name: np.broadcast_to(value, search.shape).astype(float).ravel() for name, value in columns.items()}
    return Market(search.ravel(), **arrays)


def create_ragged_market(seed, search_count=20, max_ads=9):
    """Return searches with their own sizes, slots, biases and weights."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, max_ads + 1, search_count)
    search = np.repeat(np.arange(search_count), sizes)
    bias = np.concatenate([np.sort(rng.uniform(0.1, 1, n))[::-1] * (np.arange(n) <= rng.integers(n)) for n in sizes])
    weight = rng.uniform(0.5, 2, search_count)[search]
    bid, clickability, prior = (rng.uniform(*limits, len(search)) for limits in ((0.5, 3), (0, 0.3), (0.05, 0.2)))
    return create_market(search, bid, clickability, bias, prior_ctr=prior, weight=weight)


def create_rectangular_market(bid, clickability, bias, **columns):
    bid = np.atleast_2d(bid)
    biases = np.append(bias, np.zeros(bid.shape[1]))[: bid.shape[1]]
    return create_market(np.indices(bid.shape)[0], bid, clickability, biases, **columns)


def simulate(market, mechanism="paper", *, episodes=100, warmup=20, seed=0, threads=2, discount=0.99, **rules):
    replication, batches = draw_replication(market, episodes, warmup, seed, 0), create_batches(market)
    setting = AuctionSetting(mechanism, **{name: float(value) for name, value in rules.items()})
    results = list(
        simulate_settings(batches, [setting], [replication], prior_clicks=2.0, discount=discount, thread_count=threads)
    )
    order = np.argsort(np.concatenate([batch.ad_indexes for batch in batches]))
    ads = {name: np.concatenate([result.ads[name] for result in results])[order] for name in results[0].ads}
    totals = sum(result.episode_totals for result in results)
    return Result(totals, ads, replication, sum(result.checkpoint_totals for result in results))


def assert_matches_reference(market, result, compute_quality, reserve=0.0, prior_clicks=0.0):
    expected, clicks = simulate_reference(market, result.replication, compute_quality, reserve, prior_clicks)
    is_eligible = market.bid >= reserve
    assert result.ads["clicks"][is_eligible].tolist() == clicks[is_eligible].tolist()
    assert result.totals == pytest.approx(expected, rel=1e-4)
    by_ad = [result.ads["expected_revenue"].sum(), result.ads["efficiency"].sum()]
    assert by_ad == pytest.approx(expected.mean(axis=0)[1:], rel=1e-5)


@pytest.mark.parametrize("reserve", [0.0, 1.2])
@pytest.mark.parametrize(
    ("mechanism", "c", "squash"),
    [("paper", 0, 1), ("paper", 2, 1), ("paper", 2, 0.6), ("paper", 0, 0), ("prior", 1, 1.5), ("oracle", 0, 1)],
)
def test_cold_start_matches_reference(mechanism, c, squash, reserve):
    market = create_ragged_market(1)

    def compute_quality(ad, episode, clicks, exposure):
        quality = market.clickability[ad] if mechanism == "oracle" else (clicks + c * np.sqrt(clicks)) / exposure
        return quality**squash

    result = simulate(market, mechanism, c=c, reserve=reserve, squash=squash)
    assert_matches_reference(market, result, compute_quality, reserve, 2.0 * (mechanism == "prior"))


def test_logged_start_matches_reference():
    market, rng = create_ragged_market(6, search_count=8), np.random.default_rng(0)
    exposure = rng.uniform(5, 500, len(market.bid))
    logs = {"exposure": exposure, "clicks": rng.poisson(exposure * market.clickability) * 1.0}
    market = replace(
        market, **logs, clickability_sd=market.clickability / 20, volume=np.geomspace(0.1, 10, 8)[market.search]
    )
    result = simulate(market, c=2, episodes=40, warmup=None)
    assert_matches_reference(
        market, result, lambda ad, episode, clicks, exposure: (clicks + 2 * clicks**0.5) / exposure
    )


def test_many_tied_ads_match_reference():
    rng = np.random.default_rng(4)
    market = create_rectangular_market(rng.integers(1, 3, (3, 40)), rng.integers(0, 3, (3, 40)) / 4, [1, 0.5, 0.25])
    result = simulate(market, episodes=60, warmup=4)
    assert_matches_reference(market, result, lambda ad, episode, clicks, exposure: clicks / exposure)


def test_thompson_matches_reference():
    market = create_ragged_market(2, search_count=5)
    result = simulate(market, "thompson", episodes=40)

    def compute_quality(ad, episode, clicks, exposure):
        random_bits = hash_random_bits(result.replication.ad_keys[ad], result.replication.episode_keys[episode, 1])
        normal = stats.norm.ppf(((random_bits >> 18) + 0.5) / 2**14)
        return min(clicks * max(1 - 1 / (9 * clicks) + normal / np.sqrt(9 * clicks), 0) ** 3 / exposure, 1)

    assert_matches_reference(market, result, compute_quality, prior_clicks=2.0)


def test_thompson_draws_from_the_posterior():
    market = create_rectangular_market(np.ones((40_000, 1)), 0, [1], prior_ctr=0.02)
    ads = simulate(market, "thompson", episodes=1, warmup=99).ads
    assert stats.kstest(ads["estimate"] + ads["bonus"], stats.gamma(2, scale=1 / 200).cdf).statistic < 0.008


def test_gittins_bonus_matches_the_exact_index():
    rng = np.random.default_rng(0)
    clickability, prior = 0.8 * 10 ** rng.uniform(-3, 0, (40, 1)), 10 ** rng.uniform(-3, -1, (40, 1))
    ads = simulate(create_rectangular_market(np.ones((40, 1)), clickability, [1], prior_ctr=prior), "gittins").ads
    states = zip(ads["clicks"] + 2, ads["estimate"], strict=True)
    expected = [compute_gittins_index(a, a / mean - a, 0.99)[0] - mean for a, mean in states]
    assert ads["bonus"] == pytest.approx(expected, rel=0.04)


@pytest.mark.parametrize("slot_count", [12, 5])
def test_matches_the_numpy_baseline_within_sampling_error(slot_count):
    rng, bias = np.random.default_rng(0), np.arange(1, slot_count + 1) ** -0.8
    bid, clickability = rng.lognormal(0, 0.6, (100, 12)), rng.uniform(0, 0.2, (100, 12))
    market = create_rectangular_market(bid, clickability, bias)
    actual = np.array([simulate(market, c=2, seed=seed).totals.mean(axis=0)[[0, 2]] for seed in range(30)])
    expected = np.array(
        [np.mean(baseline.replay(bid, clickability, bias, 2, 100, 20, seed), axis=1) for seed in range(30)]
    )
    assert (stats.ttest_ind(actual, expected).pvalue > 0.01).all()
    assert actual.mean(axis=0) == pytest.approx(expected.mean(axis=0), rel=0.01)


def test_clicks_are_independent_between_ads_and_episodes():
    result = simulate(create_rectangular_market(np.ones((2000, 1)), 0.3, [1]), episodes=2000, reserve=1)
    for counts in (result.totals[:, 0], result.ads["clicks"] - result.replication.clicks):
        assert counts.mean() == pytest.approx(600, abs=2)
        assert counts.var() == pytest.approx(420, rel=0.12)


@pytest.mark.parametrize(("mean", "episodes"), [(1e-5, 2000), (0.3, 1), (3.9, 1), (4.1, 1), (50, 1), (1e7, 1)])
def test_logged_clicks_are_poisson_at_any_volume(mean, episodes):
    market = create_rectangular_market(np.ones((50_000, 1)), 0.5, [1], volume=2 * mean, exposure=1)
    clicks = simulate(market, episodes=episodes, warmup=None).ads["clicks"]
    expected = stats.poisson(mean * episodes)
    assert clicks.mean() == pytest.approx(expected.mean(), abs=4 * expected.std() / 50_000**0.5)
    for count in expected.ppf([0.01, 0.25, 0.5, 0.75, 0.99]):
        assert (clicks <= count).mean() == pytest.approx(expected.cdf(count), abs=0.008)


def test_logged_start_draws_clickabilities_from_the_posterior():
    market = create_rectangular_market(np.ones((20_000, 2)), 0.04, [1], clickability_sd=[0.02, 0], exposure=100)
    first, second = (draw_replication(market, 1, None, 0, index).clickability.reshape(-1, 2) for index in (0, 1))
    assert stats.kstest(first[:, 0], stats.gamma(4, scale=0.01).cdf).statistic < 0.01
    assert abs(np.corrcoef(first[:, 0], second[:, 0])[0, 1]) < 0.03
    assert (first[:, 1] == 0.04).all()


def test_checkpoints_hold_the_equilibrium_at_true_clickabilities():
    rng, bias = np.random.default_rng(0), [1, 0.6, 0.3]
    bid, clickability = rng.uniform(0.5, 3, (40, 5)), rng.uniform(0.01, 0.3, (40, 5))
    result = simulate(create_rectangular_market(bid, clickability, bias, weight=2), "oracle", reserve=1)
    expected = 2 * equilibrium(bid, clickability, 0, bias, reserve=1).revenue
    assert result.checkpoint_totals[:, 0] == pytest.approx([expected] * 10, rel=1e-6)


def test_thread_count_does_not_change_results():
    market = create_ragged_market(3, search_count=400)
    serial, parallel = (simulate(market, "thompson", threads=threads).totals for threads in (1, 5))
    assert serial.tobytes() == parallel.tobytes()


def test_counts_stay_exact_beyond_float32_precision():
    ads = simulate(create_rectangular_market([1], 1, [1]), episodes=1001, warmup=2**25).ads
    assert ads["clicks"].tolist() == [2**25 + 1001]
    ads = simulate(create_rectangular_market([1], 0.5, [0.1]), episodes=500_000, warmup=10**9).ads
    assert ads["estimate"] == pytest.approx(ads["clicks"] / (0.1 * (10**9 + 500_000)), rel=1e-6)
    assert ads["efficiency"] == pytest.approx(0.05, rel=1e-5)


def test_ties_go_to_the_ad_listed_first():
    ads = simulate(create_rectangular_market([2, 4, 2, 2], [0.5, 0.25, 0.5, 0.5], [1, 0.5]), "oracle", episodes=1).ads
    assert ads["efficiency"].tolist() == ads["expected_revenue"].tolist() == [1, 0.5, 0, 0]


@pytest.mark.parametrize(("mechanism", "explores"), [("paper", False), ("prior", True)])
def test_only_a_prior_explores_an_ad_with_no_click(mechanism, explores):
    result = simulate(create_rectangular_market(np.tile([1, 1000], (50, 1)), [1, 0.01], [1]), mechanism, c=6, warmup=1)
    assert (result.ads["efficiency"][result.replication.clicks == 0] > 0).any() == explores


@settings(max_examples=80)
@given(
    ads=st.lists(st.tuples(st.floats(0, 1e12), st.floats(0, 1), st.floats(0, 1)), min_size=1, max_size=8),
    biases=st.lists(st.floats(1e-3, 1), min_size=1, max_size=10),
    rule=st.sampled_from([(name, 1) for name in MECHANISMS]) | st.tuples(st.just("prior"), st.floats(0, 2)),
    c=st.floats(0, 1000),
    reserve_share=st.floats(0, 1),
)
def test_every_price_is_between_the_reserve_and_the_bid(ads, biases, rule, c, reserve_share):
    (bid, clickability, prior), (mechanism, squash) = np.array(ads).T, rule
    market = create_rectangular_market(bid, clickability, sorted(biases, reverse=True), prior_ctr=prior)
    reserve = reserve_share * bid.max()
    result = simulate(market, mechanism, c=c, reserve=reserve, squash=squash, episodes=1, warmup=3)
    assert all(np.isfinite(array).all() for array in (result.totals, result.checkpoint_totals, *result.ads.values()))
    payment, value = result.ads["expected_revenue"], result.ads["efficiency"]
    assert (payment <= value * (1 + 1e-4) + 1e-20).all()
    assert (payment >= value * reserve / np.maximum(bid, 1e-300) * (1 - 1e-4) - 1e-20).all()
    assert not value[bid < reserve].any()


def test_cluster_prior_recovers_most_of_the_lost_efficiency():
    rng = np.random.default_rng(0)
    rate = rng.lognormal(-3.3, 0.9, (600, 1))
    clickability = np.minimum(rate * rng.gamma(3, 1 / 3, (600, 12)), 0.9)
    prior = rate * rng.lognormal(0, 0.35, (600, 1))
    bid = rng.lognormal(0, 0.6, (600, 12))
    market = create_rectangular_market(bid, clickability, np.arange(1, 6) ** -0.8, prior_ctr=prior)
    rules = [("oracle", 0), ("prior", 1), *(("paper", c) for c in (0, 0.5, 1, 2, 4))]
    means = {(name, c): simulate(market, name, c=c, episodes=5000).totals.mean(axis=0) for name, c in rules}
    losses = {rule: means["oracle", 0][2] - means[rule][2] for rule in rules}
    assert losses["prior", 1] <= min(losses[rule] for rule in rules[2:]) / 4
    assert means["prior", 1][1] >= means["paper", 1][1]


def test_function_compiles_without_a_writable_cache():
    function = eval(compile("lambda x: x + 1", "<no directory>", "eval"))
    assert compile_function(function)(1) == 2
