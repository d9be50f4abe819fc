"""Negatives on synthetic accounts with planted wasteful words, and the backtest on real files.

    python benchmarks/recommendations.py [--accounts 10] [FILE...]

Each FILE is an export with dates, cost and conversions. Give `--accounts 0` to skip the synthetic part.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from planted_waste import TARGET_CPA, compute_blocked_share, compute_captured_share, simulate_account

import ctrwh
from ctrwh.api.warehouse import Warehouse
from ctrwh.execution.session import open_session
from ctrwh.recommendations.backtest import backtest_recommendations

# Clicks, wasteful words, and their conversion rate as a multiple of the others'.
DESIGNS = [(20_000, 5, 0.0), (20_000, 10, 0.1), (20_000, 5, 0.25), (5_000, 4, 0.1), (20_000, 0, 1.0), (5_000, 0, 1.0)]


def build_warehouse(directory: Path, file: Path) -> Warehouse:
    warehouse = ctrwh.open(directory)
    warehouse.load(file)
    warehouse.build(["recommendations", "recommendation_status"], skip_checks=True)
    return warehouse


def measure_design(click_count: int, word_count: int, multiplier: float, account_count: int) -> None:
    """Print the share of the ideal saving that is captured, or with no wasteful word the share of cost blocked."""
    compute_share = compute_captured_share if word_count else compute_blocked_share
    shares: dict[float | None, list[float]] = {TARGET_CPA: [], None: []}
    for seed in range(account_count):
        account = simulate_account(seed, click_count, word_count, multiplier)
        with tempfile.TemporaryDirectory() as directory:
            account.rows.write_parquet(file := Path(directory, "synthetic.parquet"))
            warehouse = build_warehouse(Path(directory), file)
            for target_cpa, values in shares.items():
                values.append(compute_share(account, warehouse.recommend(target_cpa).actions))
    design = f"{word_count} words at {multiplier:g} times the rate, captured" if word_count else "no waste, blocked"
    for target_cpa, values in shares.items():
        print(
            f"{click_count:,} clicks, {design}, {'with a' if target_cpa else 'no'} target:"
            f" mean {statistics.mean(values):.1%}, range {min(values):.1%} to {max(values):.1%}",
            flush=True,
        )


def measure_file(file: Path) -> None:
    with tempfile.TemporaryDirectory() as directory:
        warehouse = build_warehouse(Path(directory), file)
        with open_session(warehouse.project) as session:
            result = backtest_recommendations(session)
    print(f"{file.name}: {result.week_count} weeks")
    if result.week_count:
        for rule, saving in (savings := dict(result.rules.select("rule", "saving").rows())).items():
            print(f"  {rule}: {saving:,.0f}")
        best_saving = max(saving for rule, saving in savings.items() if not rule.startswith(("recommend", "pause")))
        if best_saving > 0:
            print(f"  {savings['recommendations'] / best_saving:.2f} times the best rule", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--accounts", type=int, default=10, help="synthetic accounts for each design")
    args = parser.parse_args()
    for file in args.files:
        measure_file(file.resolve())
    for design in DESIGNS if args.accounts else ():
        measure_design(*design, args.accounts)


if __name__ == "__main__":
    main()
