import shutil

import numpy as np
import polars as pl
import pytest
from reference_replay import run_auction

import ctrwh
from ctrwh.auction.market_warehouse import read_warehouse_market
from ctrwh.execution.session import open_session

MARKET_TABLES = ["clickability", "position_bias", "performance", "terms", "loads", "caveats"]
ALL_SEARCHES = {"auction.searches": 10**6, "auction.ads": 1000}
EXPORT = """Day,Search term,Impr.,Clicks,Cost,Currency code
2026-02-02,red shoes,860,30,60.00,USD
2026-02-03,blue shoes,100,0,0.00,USD
"""


def read_market(warehouse, settings=None, searches=()):
    return read_warehouse_market(ctrwh.open(warehouse.root, settings).project, searches)


@pytest.fixture(scope="module")
def demo_copy(demo, tmp_path_factory):
    """A copy of the shared warehouse, to store replays in."""
    directory = shutil.copytree(demo.root, tmp_path_factory.mktemp("replays") / "demo", symlinks=True)
    return ctrwh.open(directory, ALL_SEARCHES)


def create_logged_market(exposure, seed=0):
    """Return a synthetic market whose logs come from its own prior, and the true clickabilities."""
    rng, size = np.random.default_rng(seed), 60 * 4
    clickability, exposures = rng.gamma(2, 0.05 / 2, size), exposure * rng.lognormal(0, 0.5, size)
    columns = {
        "bid": rng.lognormal(0, 0.5, size),
        "clicks": rng.poisson(clickability * exposures),
        "exposure": exposures,
    }
    return pl.DataFrame(
        {"search": np.arange(size) // 4, "ad": np.arange(size) % 4, "prior_ctr": 0.05} | columns
    ), clickability


def test_marketplace_gives_its_own_ads_logs_and_traffic(demo):
    source = read_market(demo, ALL_SEARCHES)
    fitted = demo.sql("select term as search, advertiser as ad, * from clickability join terms using (term_id)")
    ads = source.ads.join(fitted, on=["search", "ad"])
    assert len(ads) == len(source.ads) == len(fitted)
    assert all((ads[name] == ads[f"{name}_right"]).all() for name in ("bid", "clicks", "exposure", "clickability_sd"))
    assert (source.episode_hours, source.logged_episodes) == (1, 6 * 7 * 24)
    auctions = demo.sql("select sum(impressions) from performance where position = 1").item()
    searches = ads.unique("search")
    assert searches["volume"].sum() == searches["weight"].sum() == pytest.approx(auctions / (6 * 7 * 24))
    assert searches["cold_weight"].mean() == pytest.approx(1)
    assert not source.has_simulated_rivals
    assert source.fitted_biases[0] == 1 > source.fitted_biases[-1]
    assert "synthetic" in " ".join(source.caveats).lower()


def test_sample_represents_all_terms_and_keeps_a_requested_one(demo):
    population = read_market(demo, ALL_SEARCHES).ads.unique("search").sort("weight", "search")
    smallest, largest = population["search"][0], population["search"][-1]
    sample = read_market(demo, {"auction.searches": 300}, [smallest.upper()]).ads.unique("search")
    assert len(sample) == 301
    assert {smallest, largest} <= set(sample["search"])
    assert sample["weight"].sum() == pytest.approx(population["weight"].sum(), rel=0.03)
    volumes = sample.join(population, on="search")
    assert (volumes["volume"] == volumes["volume_right"]).all()  # A sampled search learns from its own traffic alone.


def test_early_lift_matches_the_bonus_evaluated_at_the_logged_exposures(demo_copy):
    source = read_market(demo_copy, ALL_SEARCHES)

    def compute_revenue(c):
        revenue = 0
        for ads in source.ads.partition_by("search"):
            qualities = ((ads["clicks"] + c * ads["clicks"].sqrt()) / ads["exposure"]).to_list()
            for ad, bias, price in run_auction(ads["bid"].to_list(), qualities, source.fitted_biases):
                revenue += ads["weight"][ad] * price * bias * ads["clickability"][ad]
        return revenue

    replay = demo_copy.replay(c=2, episodes=20, replications=20)
    assert replay.run["start"] == "logged"
    plain, bonus = replay.summary.rows(named=True)
    assert plain["early_expected_revenue"] == pytest.approx(compute_revenue(0), rel=0.01)
    expected = compute_revenue(2) - compute_revenue(0)
    assert bonus["early_expected_revenue_diff_low"] < expected < bonus["early_expected_revenue_diff_high"]
    assert bonus["early_expected_revenue_diff"] == pytest.approx(expected, rel=0.15)


def test_ten_times_the_history_gives_a_smaller_lift(warehouse):
    lifts = [
        warehouse.replay(create_logged_market(exposure)[0].with_columns(weight=1), c=2, episodes=200).summary.row(
            1, named=True
        )
        for exposure in (500, 5000)
    ]
    for column in ("revenue_lift", "equilibrium_revenue_lift"):
        assert 0 < lifts[1][column] < lifts[0][column] / 2


def test_logged_interval_covers_the_uncertainty_about_the_market(warehouse):
    market, clickability = create_logged_market(100)
    options = {"c": 2, "slots": 2, "episodes": 10, "replications": 200}
    replay = warehouse.replay(market, **options)
    row = replay.summary.row(1, named=True)
    means = replay.episodes.group_by("replication", "c").agg(pl.mean("efficiency")).sort("replication")
    gains = means.filter(c=2)["efficiency"] - means.filter(c=0)["efficiency"]
    assert 0.9 < gains.is_between(row["efficiency_diff_low"], row["efficiency_diff_high"]).mean() < 0.99
    known = warehouse.replay(market.with_columns(clickability=clickability, clickability_sd=0.0), **options)
    assert row["efficiency_diff_low"] < known.summary["efficiency_diff"][1] < row["efficiency_diff_high"]


def test_fitted_biases_are_capped_and_made_monotone(demo):
    rows = [{"position": position, "bias": bias} for position, bias in enumerate([1.0, 1.2, 0.5, 0.7, None, 0.1], 1)]
    with open_session(demo.project) as session:
        step = session.bind_model("auction/steps/slot_biases", {"position_bias": session.import_rows(rows)})
        assert [float(bias) for _, bias in session.fetch_rows(step)] == [1, 1, 0.5, 0.5]


def test_export_gets_simulated_rivals_and_a_caveat(cli, warehouse):
    (warehouse.root / "export.csv").write_text(EXPORT)
    assert "Give --market FILE" in cli("replay").err
    warehouse.load(warehouse.root / "export.csv")
    assert "Run `ctrwh build`" in cli("replay").err
    warehouse.build(["performance"], skip_checks=True)
    assert "Run `ctrwh build`" in cli("replay").err
    warehouse.build(MARKET_TABLES, skip_checks=True)
    output = cli("replay", "--episodes", 72).out
    for phrase in ("SIMULATED", "24 ads", "your ads", "1 hour of average traffic (20 auctions)", "covers 3 days"):
        assert phrase in output
    assert warehouse.sql("select distinct bid from replay_equilibria where ad not like 'simulated%'").item() == 2


@pytest.mark.parametrize(("bid", "has_bids"), [("", False), ("1.5", True)])
def test_undated_logs_need_a_price_and_count_episodes_in_auctions(warehouse, bid, has_bids):
    (warehouse.root / "counts.csv").write_text(f"term,impressions,clicks,bid\nshoes,5000,30,{bid}\n")
    warehouse.load(warehouse.root / "counts.csv")
    warehouse.build(MARKET_TABLES, skip_checks=True)
    if has_bids:
        run = warehouse.replay(episodes=2).run
        assert (run["episode_hours"], run["episode_auctions"]) == (None, 5)
    else:
        with pytest.raises(ctrwh.CtrwhError, match="`bid` or a `cost` column"):
            warehouse.replay()
