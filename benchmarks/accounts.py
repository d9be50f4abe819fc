"""Method 11 on real accounts. Each FILE is an export that `ctrwh load` reads.

python benchmarks/accounts.py weekly FILE...         next week's deviance, and the backtest of expected clicks
python benchmarks/accounts.py unseen FILE...         a held-out quarter of the terms, against a text regression
python benchmarks/accounts.py clicked-only FILE...   the same, trained on only the clicked rows of a complete report
python benchmarks/accounts.py conversions FILE...    conversion rates, against the account's one rate
"""

import argparse
import tempfile
import zlib
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

import ctrwh
from ctrwh.api.warehouse import Warehouse
from ctrwh.estimation.conversions import estimate_conversions
from ctrwh.execution.session import open_session

KEYS = ["term", "campaign", "ad_group"]
PREDICT_TABLES = ["forecast", "clusters", "hierarchy.word_index", "performance"]


def compute_deviance(expected: np.ndarray, exposure: np.ndarray, events: np.ndarray) -> float:
    expected, events = np.maximum(np.asarray(expected), 1e-4 * np.asarray(exposure)), np.asarray(events)
    return float(np.mean(2 * (events * np.log(np.maximum(events, 1e-12) / expected) - events + expected)))


def build_tables(directory: Path, data: Path | pl.DataFrame, tables: list[str]) -> Warehouse:
    warehouse = ctrwh.open(directory)
    if not (directory / "data").exists():
        warehouse.load(data)
    warehouse.build(tables, skip_checks=True)
    return warehouse


def measure_weekly(directory: Path, file: Path, args: argparse.Namespace) -> str:
    warehouse = build_tables(directory, file, ["performance", "predictions", "forecast"])
    scores = warehouse.sql(
        "select method, avg(poisson_deviance(predicted_ctr, impressions, clicks)) as deviance,"
        " sum(predicted_ctr * impressions) / sum(clicks) as calibration"
        " from predictions where week >= ? and method between 1 and 11 group by method order by method",
        [args.since],
    )
    _, deviance, calibration = scores.row(10)
    text = f"deviance {deviance:.4g}, calibration {calibration:.3f}; best of ten {scores['deviance'][:10].min():.4g}"
    if args.baselines:
        from baselines import crossed_effects

        rows = crossed_effects.predict_weeks(warehouse.sql("from performance")).filter(pl.col("week") >= args.since)
        text += f", crossed effects {compute_deviance(*rows.select('expected', 'impressions', 'clicks')):.4g}"
    errors = warehouse.backtest(recommendations=False).summary
    return (
        f"{text}; RMSE of clicks over last week's {errors['rmse'] / errors['naive_rmse']:.3f},"
        f" total {errors['expected_clicks'] / errors['clicks']:.3f}, interval coverage {errors['coverage']:.1%}"
    )


def measure_unseen(directory: Path, file: Path, args: argparse.Namespace) -> str:
    rows = build_tables(directory, file, ["performance"]).sql("from performance")
    terms = rows.group_by("term").agg(pl.col("impressions", "clicks").sum()).filter(pl.col("impressions") > 0)
    terms = terms.sort("term")
    is_train = np.array([zlib.crc32(term.encode()) % 4 != args.fold for term in terms["term"]])
    columns = [name for name in (*KEYS, "keyword", "impressions", "clicks") if rows[name].null_count() < len(rows)]
    training_rows = rows.join(terms.filter(is_train), on="term", how="semi").select(columns)
    if args.measure == "clicked-only":
        training_rows = training_rows.filter(pl.col("clicks") > 0)
    trained = build_tables(
        directory.with_name(f"{directory.name}-{args.measure}-{args.fold}"), training_rows, PREDICT_TABLES
    )
    texts, impressions, clicks = terms.filter(~is_train)
    rates = {"ctrwh": trained.predict(texts.to_list())["ctr"].to_numpy()}
    if args.baselines and args.measure == "unseen" and terms["term"].str.contains(" ").any():
        from baselines import text_regression

        counts = (terms[name].to_numpy() * 1.0 for name in ("impressions", "clicks"))
        rates["text regression"] = text_regression.predict_rates(terms["term"].to_list(), *counts, is_train)
    overall_rate = terms.filter(is_train).select(pl.sum("clicks") / pl.sum("impressions")).item()
    overall = compute_deviance(overall_rate * impressions, impressions, clicks)
    return "; ".join(
        f"{name}: deviance over the overall rate's {compute_deviance(expected, impressions, clicks) / overall:.3f},"
        f" predicted over true clicks {expected.sum() / clicks.sum():.2f}"
        for name, expected in ((name, rate * impressions.to_numpy()) for name, rate in rates.items())
    )


def measure_conversions(directory: Path, file: Path, args: argparse.Namespace) -> str:
    """Predict each week from those before it. With no weeks, predict a third of each row's clicks from the rest."""
    warehouse = build_tables(directory, file, ["performance", "conversion_estimates"])
    rows = warehouse.sql("from performance where clicks > 0 and conversions is not null order by all")
    weeks = rows["week"].drop_nulls().unique().sort()[1:].to_list()
    if weeks:
        with open_session(warehouse.project) as session:
            estimates = session.fetch_frame(estimate_conversions(session, weeks)).rename({"cutoff": "week"})
    else:
        clicks = rows["clicks"].to_numpy()
        conversions = np.minimum(rows["conversions"].round().cast(int).to_numpy(), clicks)
        generator = np.random.default_rng(args.fold)
        test_clicks = generator.binomial(clicks, 1 / 3)
        test_conversions = generator.hypergeometric(conversions, clicks - conversions, test_clicks)
        training_rows = rows.select(
            *KEYS, "impressions", clicks=clicks - test_clicks, conversions=conversions - test_conversions
        )
        trained = build_tables(Path(f"{directory}-conversions-{args.fold}"), training_rows, ["conversion_estimates"])
        estimates = trained.sql("select *, cast(null as date) as week from conversion_estimates")
        rows = rows.with_columns(clicks=test_clicks, conversions=test_conversions).filter(pl.col("clicks") > 0)
    account_rate = (pl.sum("conversions") / pl.sum("clicks")).over("week")
    estimates = estimates.select("week", *KEYS, "conversion_rate", account_rate=account_rate)
    cells = rows.group_by("week", *KEYS).agg(pl.col("clicks", "conversions").sum())
    cells = cells.join(estimates, on=["week", *KEYS], nulls_equal=True)
    pooled, constant = (
        compute_deviance(cells[name] * cells["clicks"], cells["clicks"], cells["conversions"])
        for name in ("conversion_rate", "account_rate")
    )
    conversion_count = cells["conversions"].sum()
    return f"deviance over the account's one rate's {pooled / constant:.3f}, on {conversion_count:.0f} conversions"


MEASURES = {
    "weekly": measure_weekly,
    "unseen": measure_unseen,
    "clicked-only": measure_unseen,
    "conversions": measure_conversions,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--since", type=date.fromisoformat, default=date.min, help="the first week to score")
    parser.add_argument("--fold", type=int, choices=range(4), default=0, help="which part to hold out")
    parser.add_argument("--baselines", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--directory", type=Path, help="keep the warehouses here, for later runs to reuse")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        for file in args.files:
            name = file.name.partition(".")[0]
            directory = Path(args.directory or temporary_directory, name)
            print(f"{name}: {MEASURES[args.measure](directory, file, args)}", flush=True)


if __name__ == "__main__":
    main()
