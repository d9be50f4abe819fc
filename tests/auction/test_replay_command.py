import json
import signal
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from scipy import stats

from ctrwh.auction import mechanisms
from ctrwh.auction.figures import build_episode_charts, build_tradeoff_chart
from ctrwh.auction.presentation import describe_verdict
from ctrwh.auction.simd_math import vector_function
from ctrwh.execution.session import open_session


def create_market(search_count=20, ad_count=6):
    rng, size = np.random.default_rng(0), search_count * ad_count
    names = {"search": [f"s{n // ad_count}" for n in range(size)], "ad": [f"a{n % ad_count}" for n in range(size)]}
    return pl.DataFrame(names | {"bid": rng.uniform(1, 3, size), "clickability": rng.random(size) / 5})


def test_sweep_in_an_empty_directory(cli, warehouse):
    create_market().write_csv("market.csv")
    options = "--mechanism paper,prior,oracle --c 2,6 --slots 12,5 --episodes 200 --search s3 --charts"
    result = cli("replay", "--market", "market.csv", *options.split())
    assert result.code == 0
    for phrase in ("Cold start", "prior C=6", "upper bound", "theorem 3", "Equilibrium of 's3'", "no prior_ctr"):
        assert phrase in result.out
    assert warehouse.sql("select slots from replay_runs order by run_id").rows() == [(12,), (5,)]
    assert warehouse.sql("select count(*) from replay_episodes").item() == 2 * 6 * 10 * 200
    texts = {element.text for element in ElementTree.parse(warehouse.root / "reports/replay-2.svg").iter()}
    assert {"Revenue and efficiency with 5 slots", "paper C=2", "Revenue against efficiency, in equilibrium"} <= texts


def test_cold_start_gives_the_results_of_version_0_1(warehouse):
    options = {"mechanisms": ["paper", "prior", "thompson"], "c": 2, "slots": 3, "episodes": 200, "replications": 2}
    summary = warehouse.replay(create_market(), **options).summary
    actual = summary.select("revenue", "efficiency", "equilibrium_revenue", "equilibrium_revenue_without_bonus")
    expected = [
        (9.783126, 12.984057, 7.794549, 7.794549),
        (10.267174, 12.929564, 8.846529, 7.747063),
        (10.42568, 12.909664, 8.849192, 7.843609),
        (9.385389, 12.621239, 7.604872, 7.838869),
    ]
    assert actual.to_numpy() == pytest.approx(np.array(expected), rel=1e-6)


def test_charts_show_every_setting_and_the_moving_averages(warehouse):
    replay = warehouse.replay(create_market(), c=[0, 2], reserve=[0, 1.5, 2], squash=[0.5, 1], slots=3, episodes=200)
    points = [point for series in build_tradeoff_chart(replay.overview).series for point in series.points]
    lifts = replay.summary.select("equilibrium_efficiency_lift", "equilibrium_revenue_lift") * 100
    assert sorted(points) == sorted(lifts.rows())
    assert len(points) == 12
    with open_session(warehouse.project) as session:
        charts = build_episode_charts(session, replay.overview)
    expected = replay.episodes.filter(pl.col("episode") > 180, c=0, reserve=0, squash=1)
    for chart, measure in zip(charts, ("revenue", "efficiency"), strict=True):
        assert chart.series[0].points[-1] == pytest.approx((200, expected[measure].mean()))


def test_cold_intervals_are_paired_t_intervals_of_the_episodes(warehouse):
    replay = warehouse.replay(create_market(), c=2, slots=3, episodes=100, replications=6)
    summary = replay.summary.row(1, named=True)
    for prefix, first, last in [("", 1, 100), ("early_", 1, 10), ("late_", 91, 100)]:
        episodes = replay.episodes.filter(pl.col("episode").is_between(first, last))
        means = episodes.drop("mechanism").group_by("c", "replication").mean().sort("replication")
        for measure in ("expected_revenue", "efficiency"):
            bonus, plain = (means.filter(c=c)[measure].to_numpy() for c in (2, 0))
            expected = [bonus.mean(), (bonus - plain).mean(), *stats.ttest_rel(bonus, plain).confidence_interval()]
            actual = [summary[prefix + measure + suffix] for suffix in ("", "_diff", "_diff_low", "_diff_high")]
            assert actual == pytest.approx(expected, abs=1e-3 * (expected[3] - expected[2]))
    assert summary["equilibrium_efficiency"] == pytest.approx(summary["efficiency"], rel=1e-6)
    quantiles = warehouse.sql("select student_t_975(df) from range(1, 40) as degrees (df) order by df").to_series()
    assert quantiles.to_list() == pytest.approx(stats.t.ppf(0.975, range(1, 40)), abs=1e-3)


def test_one_replication_takes_intervals_from_batches_and_breakdowns_add_up(warehouse):
    replay = warehouse.replay(create_market(333), c=2, slots=3, episodes=50, replications=1)
    row = replay.summary.row(1, named=True)
    assert row["efficiency"] == pytest.approx(replay.episodes.filter(c=2)["efficiency"].mean())
    assert row["efficiency_diff_low"] < row["efficiency_diff"] < row["efficiency_diff_high"]
    assert row["equilibrium_revenue"] == pytest.approx(replay.equilibria.filter(c=2)["equilibrium_revenue"].sum())
    for breakdown in ("true rank", "advertiser"):
        gains = replay.differences.filter(c=2, breakdown=breakdown, measure="surplus")["diff"]
        assert gains.sum() + row["expected_revenue_diff"] == pytest.approx(row["efficiency_diff"], abs=1e-3)


def test_result_depends_on_the_seed_but_not_on_the_other_settings_and_survives_a_rebuild(cli, warehouse):
    create_market().write_csv("market.csv")

    def get_revenue(options):
        output = cli("replay", "--market", "market.csv", "--episodes", 30, "--format", "json", *options.split()).out
        [row] = [row for row in json.loads(output) if (row["c"], row["reserve"], row["squash"]) == (2, 1.5, 1)]
        return row["revenue"]

    revenue = get_revenue("--c 2 --reserve 1.5 --set threads=1")
    assert get_revenue("--c 1,2 --reserve 0,1.5,2 --squash 0.5,1 --set threads=3") == revenue
    assert get_revenue("--c 2 --reserve 1.5 --seed 1") != revenue
    warehouse.build(["replay_summary"], full=True, skip_checks=True)
    assert warehouse.sql("select revenue from replay_summary where run_id = 1 and c = 2").item() == revenue


def test_worked_example_with_biases_weights_reserves_and_squash(warehouse):
    rows = [
        ("a", "x", 0.1, 1.0, 1.0, 1.0),  # Under the reserve, yet its row still gives the first slot's bias.
        ("b", "x", 3.0, 0.5, 0.4, 2.0),
        ("a", "y", 2.0, 0.25, 0.5, 1.0),
        ("a", "z", 4.0, 0.5, None, 1.0),
    ]
    market = pl.DataFrame(rows, ["search", "ad", "bid", "clickability", "position_bias", "weight"], orient="row")
    replay = warehouse.replay(market, mechanisms="oracle", reserve=[3.5, 1], squash=[1, 0], episodes=2)
    assert replay.run["reserve"] == 1
    assert replay.summary.filter(mechanism="paper")["reserve"].to_list() == [1]
    columns = (
        "reserve",
        "squash",
        "efficiency",
        "expected_revenue",
        "expected_equilibrium_revenue",
        "equilibrium_revenue",
    )
    tail = 1 * 0.125 + 2 * 1 * 0.2  # y and the search b pay the reserve.
    expected = [
        (1, 1, 2 + 0.25 + 1.2, 1 * 0.5 + tail, 1 * 0.5 + tail, 1 * 0.5 + tail),
        (1, 0, 2 + 0.25 + 1.2, 2 * 0.5 + tail, 1.5 * 0.5 + tail, 1.5 * 0.5 + tail),
        (3.5, 1, 2, 1.75, 1.75, 1.75),
        (3.5, 0, 2, 1.75, 1.75, 1.75),
    ]
    assert replay.summary.filter(mechanism="oracle").select(columns).to_numpy() == pytest.approx(np.array(expected))
    assert replay.equilibria.filter(reserve=3.5)["ad"].to_list() == ["z", "z"]


def test_verdict_rejects_a_bonus_that_costs_efficiency(warehouse):
    replay = warehouse.replay(create_market(100), mechanisms=["paper", "oracle"], c=[1, 2, 1000], slots=3, episodes=500)
    assert replay.summary.sort("expected_revenue")["c"][-1] == 1000
    verdicts = replay.overview.verdicts
    assert (verdicts["balanced"]["c"], verdicts["balanced"]["is_c_at_edge"]) == (2, False)
    assert verdicts["efficiency"]["mechanism"] == "paper"  # The oracle does not compete.


@pytest.mark.parametrize(
    ("options", "expected", "unexpected"),
    [
        ({"c": [0.5, 1]}, "at the edge of the values tried for --c:", "within the noise"),
        ({"c": 0, "reserve": [0, 0.5, 1], "squash": [0.95, 1]}, "for --reserve and --squash:", "within the noise"),
        ({"c": 0, "reserve": [0, 1, 2.5], "slots": 6}, "GSP reserve=1:", "edge"),
        ({"c": 0, "reserve": [0, 2.9]}, "Keep plain GSP", "edge"),
        (
            {"c": 0, "mechanisms": "prior", "warmup": 500, "episodes": 1, "replications": 2, "slots": 1},
            "within the noise",
            "edge",
        ),
    ],
)
def test_verdict_qualifications(warehouse, options, expected, unexpected):
    (warehouse.root / "ctrwh.toml").write_text("[auction]\nmax_efficiency_loss = 0.05\n")
    replay = warehouse.replay(create_market(), **{"slots": 5, "episodes": 100} | options)
    text = " ".join(describe_verdict(replay.overview))
    assert expected in text
    assert unexpected not in text


@vector_function
def get_constant_quality(ad):
    return ad.exposure * 0 + 1


def test_registered_mechanism_needs_no_other_change(cli, warehouse, monkeypatch):
    monkeypatch.setitem(mechanisms.MECHANISMS, "by_bid", mechanisms.Mechanism("ranks by bid", get_constant_quality))
    assert "ranks by bid\n" in cli("replay", "--help").out
    summary = warehouse.replay(create_market(), mechanisms=["by_bid", "oracle"], squash=[0, 1], episodes=5).summary
    revenues = [
        summary.filter(mechanism=name, squash=squash)["revenue"].item()
        for name, squash in (("by_bid", 1), ("oracle", 0))
    ]
    assert revenues[0] == revenues[1]


def test_notebook_display_escapes_text(warehouse):
    create_market().write_csv(path := warehouse.root / "a&b.csv")
    root = ElementTree.fromstring(warehouse.replay(path, episodes=5)._repr_html_())
    assert "Replay 1 of a&b.csv" in root.find("p").text
    assert [row[0].text for row in root.iter("tr")] == ["setting", "plain GSP", "paper C=2", "paper C=6"]
    assert root.find("{http://www.w3.org/2000/svg}svg") is not None


def test_interrupt_stops_a_long_replay_and_stores_nothing(warehouse):
    create_market(2000).write_csv(warehouse.root / "m.csv")
    script = """
import sys
from ctrwh import cli
from ctrwh.auction.simulation import Batch
simulate = Batch.simulate_setting
Batch.simulate_setting = lambda *args: print("simulating", flush=True) or simulate(*args)
sys.exit(cli.main("replay --market m.csv --c 0 --episodes 3000000".split()))
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=warehouse.root, stdout=subprocess.PIPE) as process:
        assert b"simulating" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert not (warehouse.root / "data").exists()


def test_importing_the_package_does_not_load_numba():
    script = "import sys, ctrwh.auction.figures; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
