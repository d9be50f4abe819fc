"""False alarms and power of `alerts`, beside a fixed threshold, on synthetic accounts of 500 terms in 10 campaigns.

    python benchmarks/alerts.py [--quiet-weeks 200] [--trials 100] [--data FILE ...] [--page-terms 1000000]

The threshold flags a term whose CTR, CPC, conversion rate, cost or impressions moved 30% on the week before, given 20
clicks in either week. `--data` also counts each one's alerts on real files. `--page-terms` also times the report for a
week with that many terms. Give 0 to skip a part.
"""

import argparse
import tempfile
import time
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

import ctrwh
from ctrwh.api.warehouse import Warehouse

TERM_COUNT, HISTORY_WEEKS, LARGE_TERM_CLICKS = 500, 12, 100
FIRST_WEEK = date(2020, 1, 6)
THRESHOLD_QUERY = """
with term_weeks as (
    select week, term, sum(clicks) as clicks, cast(sum(impressions) as double) as impressions, sum(main_cost) as cost,
           rate(sum(clicks), sum(impressions)) as ctr, rate(sum(main_cost), sum(clicks)) as cpc,
           rate(sum(conversions), sum(clicks)) as conversion_rate
    from performance where week in (select week from weeks where complete) group by all
), metrics as (
    from term_weeks unpivot (observed for metric in (impressions, cost, ctr, cpc, conversion_rate))
)
select this.week, term, metric
from metrics as this join metrics as earlier using (term, metric)
where earlier.week = this.week - 7 and greatest(this.clicks, earlier.clicks) >= 20
  and abs(rate(this.observed, earlier.observed) - 1) >= 0.3
"""


@dataclass(frozen=True)
class Noise:
    """Standard deviations of weekly log-normal shocks, on top of counting noise."""

    name: str
    account_volume: float = 0
    term_volume: float = 0
    rate: float = 0  # Of CTR and of conversion rate.
    cpc: float = 0


NOISE_LEVELS = (Noise("counting noise only"), Noise("noisy", account_volume=0.1, term_volume=0.3, rate=0.2, cpc=0.1))
# The factor by which each metric is changed.
PLANTED_CHANGES = {"cpc": 4.0, "ctr": 0.5, "conversion_rate": 0.0, "impressions": 0.05}


def generate_weeks(noise: Noise, week_count: int, metric: str = "") -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the rows of HISTORY_WEEKS + `week_count` weeks, and the (week, term) of each planted change in `metric`.

    Each week after the history changes one large term, for that week only. The large terms take turns.
    """
    rng = np.random.default_rng(1)
    mean_clicks, ctr = rng.lognormal(3.5, 1.3, TERM_COUNT), rng.lognormal(-3.3, 0.5, TERM_COUNT)
    cpc, conversion_rate = rng.lognormal(0, 0.5, TERM_COUNT), rng.lognormal(-2.3, 0.3, TERM_COUNT)
    large_terms = np.flatnonzero(mean_clicks >= LARGE_TERM_CLICKS)
    frames = []

    def draw_shocks(deviation: float) -> np.ndarray:
        return rng.lognormal(-(deviation**2) / 2, deviation, TERM_COUNT)

    for index in range(HISTORY_WEEKS + week_count):
        is_planted = (np.arange(TERM_COUNT) == large_terms[index % len(large_terms)]) & (index >= HISTORY_WEEKS)
        factors = {key: np.where(is_planted & (key == metric), factor, 1) for key, factor in PLANTED_CHANGES.items()}
        volume = rng.lognormal(0, noise.account_volume) * draw_shocks(noise.term_volume) * factors["impressions"]
        impressions = rng.poisson(mean_clicks / ctr * volume)
        clicks = rng.binomial(impressions, np.minimum(ctr * draw_shocks(noise.rate) * factors["ctr"], 1))
        price = cpc * draw_shocks(noise.cpc) * factors["cpc"]
        probability = np.minimum(conversion_rate * draw_shocks(noise.rate) * factors["conversion_rate"], 1)
        frames.append(
            pl.DataFrame(
                {
                    "term": [f"term {number}" for number in range(TERM_COUNT)],
                    "campaign": [f"campaign {number // 50}" for number in range(TERM_COUNT)],
                    "ad_group": [f"group {number // 10}" for number in range(TERM_COUNT)],
                    "impressions": impressions,
                    "clicks": clicks,
                    "cost": (price * rng.gamma(4 * clicks, 1 / 4)).round(2),  # Single clicks' prices vary by 50%.
                    "conversions": rng.binomial(clicks, probability),
                    "is_planted": is_planted,
                }
            ).with_columns(week=FIRST_WEEK + timedelta(weeks=index))
        )
    rows = pl.concat(frames)
    return rows.drop("is_planted"), rows.filter("is_planted").select("week", "term")


def load_rows(directory: Path, rows: pl.DataFrame) -> Warehouse:
    directory.mkdir()
    rows.write_parquet(directory / "rows.parquet")
    warehouse = ctrwh.open(directory)
    warehouse.load(directory / "rows.parquet", source="synthetic")
    return warehouse


def find_alerts(warehouse: Warehouse) -> tuple[dict[str, pl.DataFrame], int]:
    """Return each method's alerts (week, term, metric) in the complete weeks after the history, and their number."""
    warehouse.build(["alerts", "weeks"], skip_checks=True)
    weeks = warehouse.sql("select week from weeks where complete order by week")["week"][HISTORY_WEEKS:]
    queries = {"alerts": "select week, term, metric from alerts where not echo", "threshold": THRESHOLD_QUERY}
    is_tested = pl.col("week").is_in(weeks.implode())
    return {name: warehouse.sql(query).filter(is_tested) for name, query in queries.items()}, len(weeks)


def print_alert_counts(title: str, warehouse: Warehouse) -> None:
    alerts_by_method, week_count = find_alerts(warehouse)
    print(f"{title}, {week_count} weeks")
    for name, alerts in alerts_by_method.items():
        print(f"  {name:10} in {alerts['week'].n_unique():3} weeks, {len(alerts) / max(week_count, 1):7.2f} a week")


def print_power(directory: Path, noise: Noise, metric: str, trial_count: int) -> None:
    rows, planted = generate_weeks(noise, trial_count, metric)
    alerts_by_method, _ = find_alerts(load_rows(directory, rows))
    print(f"{metric} times {PLANTED_CHANGES[metric]:g} on a term of {LARGE_TERM_CLICKS}+ clicks a week, {noise.name}")
    for name, alerts in alerts_by_method.items():
        hit_count = len(alerts.filter(metric=metric).join(planted, on=["week", "term"]))
        other_count = len(alerts.join(planted, on=["week", "term"], how="anti"))
        print(f"  {name:10} finds {hit_count} of {trial_count}, with {other_count / trial_count:.2f} others a week")


def print_report_time(directory: Path, term_count: int) -> None:
    rng = np.random.default_rng(0)
    volume, rate = np.minimum(rng.pareto(0.9, term_count), 1e6), rng.beta(2, 60, term_count)
    terms = pl.select(
        term=pl.format("word{} term{}", pl.int_range(term_count) % 5000, pl.int_range(term_count)),
        campaign=pl.format("campaign {}", pl.int_range(term_count) % 50),
    )
    frames = []
    for index in range(2):
        impressions = 1 + rng.poisson(volume)
        clicks = rng.binomial(impressions, rate)
        measures = {"impressions": impressions, "clicks": clicks, "cost": clicks / 2}
        week = FIRST_WEEK + timedelta(weeks=index)
        frames.append(terms.with_columns(week=week, conversions=rng.binomial(clicks, 0.05), **measures))
    warehouse = load_rows(directory, pl.concat(frames))
    warehouse.build(skip_checks=True)
    start = time.perf_counter()
    page = warehouse.report().html
    print(f"A week of {term_count:,} terms: {time.perf_counter() - start:.1f} s, {page.stat().st_size / 1e6:.2f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quiet-weeks", type=int, default=200)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--metrics", nargs="+", choices=list(PLANTED_CHANGES), default=list(PLANTED_CHANGES))
    parser.add_argument("--data", type=Path, nargs="+", default=[])
    parser.add_argument("--page-terms", type=int, default=1_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for noise in NOISE_LEVELS:
            if args.quiet_weeks:
                warehouse = load_rows(Path(scratch, noise.name), generate_weeks(noise, args.quiet_weeks)[0])
                print_alert_counts(f"No change planted, {noise.name}", warehouse)
            for metric in args.metrics if args.trials else ():
                print_power(Path(scratch, f"{noise.name} {metric}"), noise, metric, args.trials)
        for file in args.data:
            warehouse = ctrwh.open(Path(scratch, file.name))
            warehouse.load(file)
            print_alert_counts(file.name, warehouse)
        if args.page_terms:
            print_report_time(Path(scratch, "large"), args.page_terms)


if __name__ == "__main__":
    main()
