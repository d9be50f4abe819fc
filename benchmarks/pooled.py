"""Method 11 against the paper's ten methods and LightGBM. `accounts.py` has the other figures on real accounts.

python benchmarks/pooled.py truth            synthetic markets: error to the true CTR, intervals, position biases
python benchmarks/pooled.py real FILE        a real account's last 26 weeks, or those from --since
python benchmarks/pooled.py handicapped      synthetic: three weeks of data, and a shuffled tree, over many seeds
python benchmarks/pooled.py speed            synthetic: a cold build, a new week, and `ctrwh predict`
"""

import argparse
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import paper_scale
import planted
import polars as pl
from processes import CTRWH, Cost, measure_command

import ctrwh
from ctrwh.api.warehouse import Warehouse
from ctrwh.demo.market import POSITION_BIAS, generate_market

SCORED_TABLES = ["method_errors", "predictions", "pooled.predictions", "term_weeks", "term_clusters", "weeks"]
PEER_METHOD = 99
KEY = ["week", "term"]


def build_tables(directory: Path, *inputs: Path | pl.DataFrame, tables: list[str] = SCORED_TABLES) -> Warehouse:
    warehouse = ctrwh.open(directory / "warehouse")
    for data in inputs:
        warehouse.load(data)
    warehouse.build(tables, skip_checks=True)
    return warehouse


def compare_with_peer(warehouse: Warehouse, since: date) -> pl.DataFrame:
    """Print the deviance and calibration from `since` on, and return every method's predictions there."""
    from baselines import boosted_trees

    rows = warehouse.sql(
        "select week, term, impressions, clicks, method, predicted_ctr from predictions where week >= ? and method > 0",
        [since],
    )
    peer_rows = rows.filter(method=1).drop("predicted_ctr").join(boosted_trees.predict(warehouse, since), on=KEY)
    rows = pl.concat([rows, peer_rows.with_columns(method=PEER_METHOD)], how="vertical_relaxed")
    expected, clicks = pl.col("predicted_ctr").clip(1e-4) * pl.col("impressions"), pl.col("clicks")
    print_score(rows, "deviance", 2 * (expected - clicks + (clicks * (clicks / expected).log()).fill_nan(0)).mean())
    calibration = (pl.col("predicted_ctr") * pl.col("impressions")).sum() / clicks.sum()
    pooled, peer = (rows.filter(method=method).select(calibration).item() for method in (11, PEER_METHOD))
    print(f"  calibration {pooled:.3f}, LightGBM {peer:.3f}")
    return rows


def print_score(rows: pl.DataFrame, name: str, score: pl.Expr) -> None:
    scores = dict(rows.group_by("method").agg(score).rows())
    rivals = {"best of ten": min(scores[method] for method in range(1, 11)), "LightGBM": scores[PEER_METHOD]}
    ratios = ", ".join(f"{rival} {value:.4g} ({scores[11] / value:.3f}x)" for rival, value in rivals.items())
    print(f"  {name} {scores[11]:.4g}, {ratios}")


def compare_with_truth(warehouse: Warehouse, true_rates: pl.DataFrame, since: date) -> None:
    rows = compare_with_peer(warehouse, since).join(true_rates, on=KEY)
    print_score(rows, "RMSE to the true CTR", (pl.col("predicted_ctr") - pl.col("true_ctr")).pow(2).mean().sqrt())
    intervals = warehouse.sql(
        "select week, term, bucket, ctr_low, ctr_high"
        " from predictions join pooled.predictions as p using (week, term_id) where method = 11"
    )
    is_covered = pl.col("true_ctr").is_between(pl.col("ctr_low"), pl.col("ctr_high"))
    buckets = intervals.join(true_rates, on=KEY).group_by("bucket").agg(is_covered.mean(), pl.len()).sort("bucket")
    shares = ", ".join(f"{name} {share:.1%} of {count:,}" for name, share, count in buckets.rows())
    print(f"  covered, all weeks: {shares}")


def measure_truth(args: argparse.Namespace, directory: Path) -> None:
    print(f"The demo's synthetic market, {args.terms:,} terms, the later half of {args.weeks} weeks")
    market = generate_market(directory / "demo", args.terms, args.weeks, args.seed)
    tables = [*SCORED_TABLES, "position_bias"]
    warehouse = build_tables(directory / "demo", market.performance, market.hierarchy, tables=tables)
    true_rates = pl.read_parquet(market.truth)
    compare_with_truth(warehouse, true_rates, true_rates["week"].min() + timedelta(weeks=(args.weeks + 1) // 2))
    biases = warehouse.sql("select bias, plain_ctr / max(plain_ctr) over () from position_bias order by position")
    fitted_error, plain_error = np.abs(biases.to_numpy().T / POSITION_BIAS - 1).max(axis=1)
    print(f"  largest error of a position bias {fitted_error:.1%}, of CTR by position {plain_error:.1%}")

    for name in ("specialists", "portfolios"):
        print(f"The synthetic market `{name}`, {args.terms:,} terms, the last of {planted.WEEKS} weeks")
        other = planted.GENERATORS[name](args.terms, args.seed)
        rows, terms = other.performance(), other.terms.select("term")
        tree = terms.with_columns(**{f"level{n}": planted.format_ids("c", ids) for n, ids in enumerate(other.paths, 1)})
        true_rates = rows.select(KEY).join(terms.with_columns(true_ctr=other.ctr), on="term")
        compare_with_truth(build_tables(directory / name, rows, tree), true_rates, rows["week"].max())


def measure_real(args: argparse.Namespace, directory: Path) -> None:
    warehouse = build_tables(directory, args.file)
    since = args.since or warehouse.sql("select max(week) from weeks").item() - timedelta(weeks=25)
    print(f"{args.file.name}, weeks from {since}")
    compare_with_peer(warehouse, since)


def measure_handicapped(args: argparse.Namespace, directory: Path) -> None:
    for name, week_count, is_shuffled in (("three weeks", 3, False), ("a shuffled tree and six weeks", 6, True)):
        ratios = []
        for seed in range(args.seeds):
            seed_directory = directory / f"{week_count}-{seed}"
            market = generate_market(seed_directory, args.terms, week_count, seed)
            tree = pl.read_parquet(market.hierarchy)
            if is_shuffled:
                tree = tree.with_columns(pl.col("term").shuffle(seed))
            scores = build_tables(seed_directory, market.performance, tree, tables=["method_errors"]).sql(
                "select deviance from method_errors where bucket = 'all' and method > 0 order by method"
            )["deviance"]
            ratios.append(scores[10] / scores[:10].min())
        print(
            f"Synthetic, {args.terms:,} terms, {name}: deviance over the best of ten's is"
            f" {np.mean(ratios):.3f} on average and at worst {max(ratios):.3f}, in {args.seeds} seeds"
        )


def measure_speed(args: argparse.Namespace, directory: Path) -> None:
    *earlier_weeks, last_week = paper_scale.write_logs(directory, args.terms, args.weeks + 1)
    warehouse = ctrwh.open(directory / "warehouse")
    command = [CTRWH, "-C", warehouse.root]

    def measure_build(*files: Path) -> Cost:
        warehouse.load(*files)
        warehouse.build(["rollups.term_totals", "term_clusters", "clusters", "terms", "weeks"], skip_checks=True)
        return measure_command(
            *command, "build", "--skip-checks", "issued_forecasts", "clickability", "pooled_parameters"
        )

    print(f"Synthetic logs, {args.terms:,} terms, {args.weeks} weeks")
    cost = measure_build(directory / "hierarchy.parquet", paper_scale.concatenate_weeks(earlier_weeks))
    print(f"  method 11's models, cold: {cost}")
    print(f"  a new week: {measure_build(last_week)}")

    warehouse.build(skip_checks=True)
    known_terms = pl.read_parquet(last_week)["term"]
    import_seconds = min(measure_command(sys.executable, "-c", "import duckdb") for _ in range(5)).seconds
    for name, term in (("a known term", known_terms[0]), ("an unseen term", f"{known_terms[0]} online")):
        cost = min(measure_command(*command, "predict", term) for _ in range(5))
        print(f"  predict, {name}: {cost}, {cost.seconds / import_seconds:.1f}x `import duckdb`")
    texts = known_terms.sample(args.requests, with_replacement=True, seed=0).to_frame().with_row_index()
    half_unseen = pl.when(pl.col("index") % 2 == 0).then(pl.format("{} x{}", "term", "index")).otherwise("term")
    texts.select(term=half_unseen).write_csv(directory / "terms.csv")
    cost = measure_command(*command, "predict", "--file", directory / "terms.csv", "-o", directory / "rates.parquet")
    print(f"  predict, {args.requests:,} terms, half of them unseen: {cost}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    subparsers = parser.add_subparsers(required=True)
    sizes = {
        measure_truth: {"terms": 20_000, "weeks": 13, "seed": 0},
        measure_real: {},
        measure_handicapped: {"terms": 1000, "seeds": 20},
        measure_speed: {"terms": paper_scale.PAPER_TERMS // 10, "weeks": 13, "requests": 1_000_000},
    }
    for function, defaults in sizes.items():
        subparser = subparsers.add_parser(function.__name__.removeprefix("measure_"))
        subparser.set_defaults(function=function)
        for name, default in defaults.items():
            subparser.add_argument(f"--{name}", type=int, default=default)
        if function is measure_real:
            subparser.add_argument("file", type=Path)
            subparser.add_argument("--since", type=date.fromisoformat)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        args.function(args, Path(directory))


if __name__ == "__main__":
    main()
