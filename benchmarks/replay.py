"""Benchmarks of `ctrwh replay` on synthetic markets.

    python benchmarks/replay.py [speed|mechanisms|history] [--searches 10000] [--episodes 5000]

speed       The whole command against the NumPy baseline, on the reference market. Each timed command starts in an empty
            directory, with numba's cache filled by the first. The baseline does the same work in every episode, so it
            runs --baseline-episodes and its time is scaled up.
mechanisms  The efficiency and revenue of each mechanism on the reference market, from a cold start.
history     The lift of C = 2 on the demo's market, by the length of its logs, beside the bonus evaluated once.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from baselines.replay import replay as replay_with_numpy
from processes import CTRWH, Cost, measure_command

import ctrwh
from ctrwh.auction.market_warehouse import read_warehouse_market
from ctrwh.auction.mechanisms import MECHANISMS
from ctrwh.demo.market import generate_market

AD_COUNT = 12
C_VALUES = (0, 1, 2, 6)
HISTORY_TERM_COUNT = 1000
HISTORY_WEEK_COUNTS = (13, 130)


def create_reference_market(search_count: int) -> pl.DataFrame:
    """Return lognormal bids and search rates, gamma clickabilities around each rate, and a noisy prior of it."""
    rng, size = np.random.default_rng(0), search_count * AD_COUNT
    rate = rng.lognormal(-3.3, 0.9, search_count).repeat(AD_COUNT)
    return pl.DataFrame(
        {
            "search": np.arange(search_count).repeat(AD_COUNT),
            "ad": np.tile(np.arange(AD_COUNT), search_count),
            "bid": rng.lognormal(0, 0.6, size),
            "clickability": np.minimum(rate * rng.gamma(3, 1 / 3, size), 0.9),
            "prior_ctr": np.minimum(rate * rng.lognormal(0, 0.35, search_count).repeat(AD_COUNT), 1),
        }
    )


def benchmark_speed(directory: Path, args: argparse.Namespace) -> None:
    def time_command(command: str) -> Cost:
        return measure_command(CTRWH, "-C", tempfile.mkdtemp(dir=directory), *command.split(), directory=directory)

    def time_median(command: str) -> Cost:
        return sorted(time_command(command) for _ in range(args.repeats))[args.repeats // 2]

    os.environ["NUMBA_CACHE_DIR"] = str(directory / "numba")
    market, baseline_episodes = create_reference_market(args.searches), min(args.baseline_episodes, args.episodes)
    market.write_csv(directory / "market.csv")
    bid, clickability = (market[column].to_numpy().reshape(-1, AD_COUNT) for column in ("bid", "clickability"))
    replay = f"replay --market market.csv --replications 1 --episodes {args.episodes}"
    sweep = f"{replay} --c {','.join(map(str, C_VALUES))}"
    print(f"{len(bid):,} searches × {AD_COUNT} ads × {args.episodes:,} episodes × {len(C_VALUES)} values of C")
    print(f"The first run, which compiles: {time_command(sweep)}")
    for slot_count in (12, 5):
        start_times = np.array([time.perf_counter(), time.process_time()])
        for c in C_VALUES:
            replay_with_numpy(bid, clickability, np.arange(1, slot_count + 1) ** -0.8, c, baseline_episodes, 100, 0)
        elapsed = [time.perf_counter(), time.process_time()] - start_times
        seconds, cpu_seconds = elapsed * args.episodes / baseline_episodes
        cost = time_median(f"{sweep} --slots {slot_count}")
        print(
            f"{slot_count:2} slots: ctrwh {cost}; NumPy {seconds:.1f} s (from {baseline_episodes:,} episodes); "
            f"{seconds / cost.seconds:.1f} times as fast, {cpu_seconds / cost.cpu_seconds:.1f} times in CPU"
        )
    print(f"Four times the episodes: {time_command(f'{sweep} --episodes {4 * args.episodes}')}")
    bid_command = "bid --prior 2,98 --discount 0.999 --price-range 0,0.04"
    print(f"ctrwh {bid_command}: first {time_command(bid_command)}, then {time_median(bid_command)}")
    print("One setting with 12 slots, beside plain GSP")
    for options in (*(f"--mechanism {name}" for name in MECHANISMS), "--reserve 0.5", "--squash 0.5"):
        print(f"{options:21} {time_median(f'{replay} --c 2 {options}')}")


def benchmark_mechanisms(directory: Path, args: argparse.Namespace) -> None:
    market = create_reference_market(args.searches)
    for warmup in (20, 100):
        options = {"mechanisms": "all", "c": (0, 0.5, 1, 1.5, 2, 3, 6), "slots": 5, "warmup": warmup}
        summary = ctrwh.open(directory).replay(market, episodes=args.episodes, **options).summary
        summary = summary.with_columns(
            loss=1 - pl.col("efficiency") / summary.filter(mechanism="oracle")["efficiency"][0]
        )
        print(f"\nWarm-up {warmup}, 5 slots\nmechanism   C  efficiency lost  fixed-bid revenue  equilibrium revenue")
        for row in summary.select("mechanism", "c", "loss", "revenue_lift", "equilibrium_revenue_lift").rows():
            print("{:9} {:3g} {:16.2%} {:+18.1%} {:+20.1%}".format(*row))
        prior, paper = (summary.filter(mechanism=name)["loss"].min() for name in ("prior", "paper"))
        print(f"Each at its best C, prior loses {prior / paper:.2f} of what paper loses")


def compute_static_revenue(ads: pl.DataFrame, biases: list[float], c: float) -> float:
    """Return the expected revenue of one episode at the logged clicks and exposures."""
    quality = (pl.col("clicks") + c * pl.col("clicks").sqrt()) / pl.col("exposure")
    ranked = ads.with_columns(quality=quality, score=quality * pl.col("bid")).sort(
        "score", descending=True, maintain_order=True
    )
    bias = pl.int_range(pl.len()).over("search").replace_strict(dict(enumerate(biases)), default=0.0)
    price = (pl.col("score").shift(-1, fill_value=0).over("search") / pl.col("quality")).fill_nan(0)
    return ranked.select((price * bias * pl.col("clickability") * pl.col("weight")).sum()).item()


def benchmark_history(directory: Path, args: argparse.Namespace) -> None:
    print("weeks  evaluated once  first 10 episodes  fixed bids  equilibrium  fixed bids, cold")
    for week_count in HISTORY_WEEK_COUNTS:
        warehouse = ctrwh.open(directory / str(week_count))
        files = generate_market(warehouse.root / "synthetic", HISTORY_TERM_COUNT, week_count)
        warehouse.load(files.performance, files.bids, files.hierarchy, source="synthetic")
        warehouse.build(["clickability", "position_bias", "performance", "terms", "loads", "caveats"], skip_checks=True)
        source = read_warehouse_market(warehouse.project, [])
        plain, bonus = (compute_static_revenue(source.ads, list(source.fitted_biases), c) for c in (0, 2))
        early, logged, cold = (
            warehouse.replay(c=2, episodes=episodes, start=start).summary.row(1, named=True)
            for episodes, start in ((10, "logged"), (args.episodes, "logged"), (args.episodes, "cold"))
        )
        margin = (early["expected_revenue_diff_high"] - early["expected_revenue_diff"]) / plain
        lifts = logged["revenue_lift"], logged["equilibrium_revenue_lift"], cold["revenue_lift"]
        print(
            f"{week_count:5} {bonus / plain - 1:+15.2%} {early['revenue_lift']:+11.2%} ±{margin:.2%}",
            "{:+11.2%} {:+12.2%} {:+17.2%}".format(*lifts),
        )


def main() -> None:
    benchmarks = {"speed": benchmark_speed, "mechanisms": benchmark_mechanisms, "history": benchmark_history}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", nargs="?", choices=benchmarks, default="speed")
    parser.add_argument("--searches", type=int, default=10_000)
    parser.add_argument("--episodes", type=int, default=5000)
    parser.add_argument("--baseline-episodes", type=int, default=2500)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        benchmarks[args.benchmark](Path(directory), args)


if __name__ == "__main__":
    main()
