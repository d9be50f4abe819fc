"""The built hierarchy against the planted one and scikit-network's Louvain, on synthetic markets.

python benchmarks/hierarchy.py                       quality at 100,000 terms, and speed up to 1,000,000
python benchmarks/hierarchy.py --paper-scale         only the time and memory of 540,000 and 5,400,000 terms
python benchmarks/hierarchy.py --real FILE           a real account's deviance, against shuffled trees
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from planted import GENERATORS, Market, compute_gain
from scipy.sparse import csr_matrix

import ctrwh

LEVELS = ["level1", "level2", "level3", "level4"]
BUILD = """
import sys, time, ctrwh
built = ctrwh.open(sys.argv[1]).build(["hierarchy.term_paths"], skip_checks=True)
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(built.models["hierarchy.placed_terms"], time.process_time(), int(peak) / 2**20)
"""


def load_market(market: Market, directory: Path):
    warehouse = ctrwh.open(directory)
    for name, rows in (("performance", market.performance()), ("bids", market.bids)):
        if len(rows):
            rows.write_parquet(directory / f"{name}.parquet")
            warehouse.load(directory / f"{name}.parquet", source="synthetic")
    return warehouse


def read_built_paths(warehouse, market: Market) -> np.ndarray:
    paths = market.terms.select("term").join(warehouse.sql("from term_clusters"), on="term", maintain_order="left")
    return paths.select(pl.col(LEVELS).rank("dense").cast(pl.Int64)).to_numpy().T


def build_feature_matrix(market: Market) -> csr_matrix:
    """Return the term-by-feature matrix that ctrwh clusters, for Louvain."""
    terms = market.terms.with_row_index()
    parts = [
        market.bids.join(terms, on="term").select("index", feature="advertiser"),
        terms.select("index", feature=pl.col("term").str.split(" ")).explode("feature"),
        *(terms.select("index", feature=name) for name in ("campaign", "ad_group", "keyword") if name in terms),
    ]
    edges = pl.concat(parts).drop_nulls().unique()
    edges = edges.filter(pl.len().over("feature").is_between(2, min(len(terms) // 2, 50_000)))
    rows, columns = edges["index"].to_numpy(), edges["feature"].rank("dense").to_numpy() - 1
    return csr_matrix((np.ones(len(rows)), (rows, columns)), shape=(len(terms), columns.max() + 1))


def run_louvain(matrix: csr_matrix, resolution: float) -> np.ndarray:
    from sknetwork.clustering import Louvain

    model = Louvain(resolution=resolution, random_state=0, return_probs=False, return_aggregate=False)
    return model.fit(matrix, force_bipartite=True).labels_row_


def measure_quality(terms: int, seed: int, with_louvain: bool) -> None:
    print(f"\nMethod 5's RMSE to the true CTR below method 1's, {terms:,} synthetic terms")
    print("market       traffic  planted  built  share  Louvain  mean sizes of the built levels")
    for name, generate in GENERATORS.items():
        market = generate(terms, seed)
        with tempfile.TemporaryDirectory() as directory:
            warehouse = load_market(market, Path(directory))
            warehouse.build(["term_clusters"], skip_checks=True)
            paths = read_built_paths(warehouse, market)
        sizes = ", ".join(f"{terms / level.max():.1f}" for level in paths)
        matrix = build_feature_matrix(market)
        runs = [run_louvain(matrix, terms / 20 / 3**power) for power in range(8)] if with_louvain else []
        for factor in (1, 4):
            scaled_market = market.scale_traffic(factor)
            # The best four resolutions, chosen with the truth in hand, whatever sizes they give.
            best = max((compute_gain(scaled_market, np.array(four)) for four in combinations(runs, 4)), default=np.nan)
            planted, built = compute_gain(scaled_market, market.paths), compute_gain(scaled_market, paths)
            figures = f"{planted:8.1%} {built:6.1%} {built / planted:6.0%} {best:8.1%}"
            print(f"{name:12} {factor:6}x {figures}  {sizes}", flush=True)


def time_build(directory: str) -> list[float]:
    """In a process of its own: the seconds of the hierarchy's driver, and the process's CPU seconds and peak GB."""
    result = subprocess.run([sys.executable, "-c", BUILD, directory], stdout=subprocess.PIPE, check=True)
    return [float(figure) for figure in result.stdout.split()]


def measure_speed(sizes: list[int], name: str, seed: int, with_louvain: bool) -> None:
    print(f"\nBuilding the tree of the synthetic market `{name}` from loaded files, then placing a week's new terms")
    before = None
    for terms in sizes:
        market = GENERATORS[name](terms, seed)
        sample = market.terms.head(min(terms // 10, 1000))
        bids = market.bids.join(sample, on="term", how="semi")
        week = (bids if len(bids) else sample).with_columns(
            pl.col("term") + " new", week=pl.date(2025, 2, 3), impressions=1, clicks=0
        )
        if with_louvain:
            start_time, cpu = time.perf_counter(), time.process_time()
            matrix = build_feature_matrix(market)
            for resolution in (terms / 30, terms / 1000, terms / 30_000, terms / 300_000):
                run_louvain(matrix, resolution)
            peer, peer_cpu = time.perf_counter() - start_time, time.process_time() - cpu
        with tempfile.TemporaryDirectory() as directory:
            warehouse = load_market(market, Path(directory))
            del market
            seconds, cpu, peak = time_build(directory)
            week.write_parquet(path := Path(directory, "week.parquet"))
            warehouse.load(path, source="synthetic")
            placing = time_build(directory)[0]
        print(
            f"{terms:>9,} terms: {seconds:.2f} s, {cpu:.1f} CPU s, {peak:.1f} GB; {len(sample):,} new: {placing:.2f} s"
        )
        if before:
            print(f"{'':17}{terms / before[0]:.0f} times the terms: {seconds / before[1]:.1f} times the time")
        if with_louvain:
            print(f"{'':17}Louvain once per level: {peer:.2f} s, {peer_cpu:.1f} CPU s, {peer / seconds:.2f} times ours")
        before = terms, seconds


def measure_real_account(file: Path, shuffles: int) -> None:
    def compute_deviances(warehouse) -> np.ndarray:
        warehouse.build(["method_errors", "term_clusters"], skip_checks=True)
        scores = warehouse.sql("select method, deviance from method_errors where bucket = 'all' order by method")
        return scores.filter(pl.col("method").is_in([1, 5, 10, 11]))["deviance"].to_numpy()

    with tempfile.TemporaryDirectory() as directory:
        warehouse = ctrwh.open(directory)
        warehouse.load(file)
        built = compute_deviances(warehouse)
        tree = warehouse.sql("from term_clusters order by term").select("term", *LEVELS)
        shuffled = []
        for seed in range(shuffles):
            tree.with_columns(pl.col("term").shuffle(seed)).write_parquet(path := Path(directory, f"{seed}.parquet"))
            warehouse.load(path, replace=True)
            shuffled.append(compute_deviances(warehouse))
    print(f"\nDeviance on {file.name}, of methods 1, 5, 10 and 11")
    print("built tree:", built.round(4))
    for word, summary in (("mean", np.mean), ("best", np.min)):
        print(f"{word} of {shuffles} shuffled trees:", summary(shuffled, axis=0).round(4))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quality", type=int, default=100_000, metavar="TERMS", help="0 skips it")
    parser.add_argument("--speed", type=int, nargs="*", default=[100_000, 1_000_000], metavar="TERMS")
    parser.add_argument("--market", choices=GENERATORS, default="specialists", help="the market to time")
    parser.add_argument("--paper-scale", action="store_true", help="time only ctrwh, up to the paper's 5.4M terms")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--no-louvain", dest="louvain", action="store_false")
    parser.add_argument("--real", type=Path, metavar="FILE", help="measure only this performance file")
    args = parser.parse_args()
    if args.real:
        measure_real_account(args.real, shuffles=3)
    elif args.paper_scale:
        measure_speed([540_000, 5_400_000], args.market, args.seed, with_louvain=False)
    else:
        if args.quality:
            measure_quality(args.quality, args.seed, args.louvain)
        if args.speed:
            measure_speed(args.speed, args.market, args.seed, args.louvain)
