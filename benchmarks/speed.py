"""ctrwh beside a polars script, dbt-duckdb and another release, as whole processes.

The logs are synthetic, and shaped like the 2006 paper's. Results are compared before a ratio is printed.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import polars as pl
from dbt_peer import DbtProject, install_dbt
from paper_scale import PAPER_TERMS, concatenate_weeks, replicate_terms, write_logs
from processes import CTRWH, Cost, get_median, measure_command

import ctrwh

WEEK_COUNT, SMALL_TERM_COUNT, MAX_REPEATS = 13, 20_000, 3
TEN_METHODS = "build", "method_errors", "--skip-checks", "--set", "pooled.enabled=false"
POLARS_SCRIPT = f"""
import sys; sys.path.insert(0, {str(Path(__file__).resolve().with_name("baselines"))!r})
from ten_methods import errors, pl, predictions, term_weeks
errors(predictions(term_weeks(pl.scan_parquet(sys.argv[1])), pl.scan_parquet(sys.argv[2]))).write_parquet(sys.argv[3])
"""


class Logs:
    """Thirteen weeks as one file, their hierarchy, and the following weeks as a file each."""

    def __init__(self, directory: Path, term_count: int) -> None:
        paths = write_logs(directory / f"logs-{term_count}", term_count, WEEK_COUNT + MAX_REPEATS)
        self.history, self.later_weeks = concatenate_weeks(paths[:WEEK_COUNT]), paths[WEEK_COUNT:]
        self.hierarchy = self.history.with_name("hierarchy.parquet")


def measure_first_runs(args: argparse.Namespace) -> None:
    """A first `ctrwh run`, everything on, on each of --files, against --baseline."""
    for path in args.files:
        costs = [
            [
                measure_command(executable, "run", path.resolve(), directory=reset_directory(args, "first"))
                for executable in (CTRWH, args.baseline)
            ]
            for _ in range(args.repeats)
        ]
        print_comparison(
            path.name, get_median([ours for ours, _ in costs]), "baseline", get_median([theirs for _, theirs in costs])
        )


def measure_weekly_runs(args: argparse.Namespace) -> None:
    """`ctrwh run`, everything on: cold, and with each new week, against --baseline."""
    logs, costs = Logs(args.directory, args.terms), []
    batches = [(logs.history, logs.hierarchy), *((path,) for path in logs.later_weeks[: args.repeats])]
    for executable in (CTRWH, args.baseline):
        directory = reset_directory(args, "weekly")
        costs.append([measure_command(executable, "run", *paths, directory=directory) for paths in batches])
    for index, (ours, theirs) in enumerate(zip(*costs, strict=True)):
        print_comparison(f"New week {index}" if index else "Cold run", ours, "baseline", theirs)
    shutil.rmtree(directory)


def measure_against_polars(args: argparse.Namespace) -> None:
    """Load and score the ten methods, against the polars script."""
    logs, result_path = Logs(args.directory, args.terms), args.directory / "polars.parquet"
    ours, theirs = [], []
    for _ in range(args.repeats):
        ours.append(measure_ten_methods(reset_directory(args, "cold"), logs.history, logs.hierarchy))
        theirs.append(measure_command(sys.executable, "-c", POLARS_SCRIPT, logs.history, logs.hierarchy, result_path))
    require_equal_errors(args.directory / "cold", pl.read_parquet(result_path))
    print_comparison("Cold, methods 1-10", get_median(ours), "polars", get_median(theirs))


def measure_against_dbt(args: argparse.Namespace) -> None:
    """The ten methods, cold and with a new week, against dbt: on a small account, and on --terms."""
    for term_count in sorted({SMALL_TERM_COUNT, args.terms}):
        logs, directory = Logs(args.directory, term_count), reset_directory(args, "weekly")
        peer = DbtProject(reset_directory(args, "peer"), install_dbt(args.directory / "dbt"), logs.hierarchy)
        ours = measure_ten_methods(directory, logs.history, logs.hierarchy)
        print_comparison(f"Cold, {term_count:,} terms", ours, "dbt", peer.run_models(logs.history, is_first=True))
        costs = [
            (measure_ten_methods(directory, path), peer.run_models(path)) for path in logs.later_weeks[: args.repeats]
        ]
        require_equal_errors(directory, peer.read_errors())
        ours, theirs = map(get_median, zip(*costs, strict=True))
        print_comparison(f"A new week, {term_count:,} terms", ours, "dbt", theirs)


def measure_tenfold_rows(args: argparse.Namespace) -> None:
    """Ten times the terms and rows, with a memory setting of 4 GB."""
    logs, options = Logs(args.directory, args.terms), ("--set", "memory=4GB")
    usual = measure_ten_methods(reset_directory(args, "cold"), logs.history, logs.hierarchy, options=options)
    paths = [replicate_terms(path, 10) for path in (logs.history, logs.hierarchy)]
    large = measure_ten_methods(reset_directory(args, "tenfold"), *paths, options=options)
    require_equal_errors(args.directory / "tenfold", ctrwh.open(args.directory / "cold").sql("from method_errors"))
    print(f"Ten times the rows in 4 GB: {large}, against {usual}: {large.seconds / usual.seconds:.1f} times as long")
    shutil.rmtree(args.directory / "tenfold")


def measure_spark(args: argparse.Namespace) -> None:
    """The ten methods on a local Spark, against DuckDB. It needs Java and the spark extra."""
    logs, costs = Logs(args.directory, args.terms), {}
    for engine in ("duckdb", "spark"):
        directory = reset_directory(args, engine)
        measure_command(CTRWH, "load", logs.history, logs.hierarchy, directory=directory)
        costs[engine] = measure_command(CTRWH, *TEN_METHODS, "--engine", engine, directory=directory).seconds
    require_equal_errors(args.directory / "duckdb", ctrwh.open(directory).sql("from method_errors"))
    print(f"Building {args.terms:,} terms: DuckDB {costs['duckdb']:.1f} s, Spark {costs['spark']:.1f} s")


def measure_ten_methods(directory: Path, *paths: Path, options: tuple[str, ...] = ()) -> Cost:
    load_cost = measure_command(CTRWH, "load", *paths, *options, directory=directory)
    return load_cost + measure_command(CTRWH, *TEN_METHODS, *options, directory=directory)


def reset_directory(args: argparse.Namespace, name: str) -> Path:
    shutil.rmtree(args.directory / name, ignore_errors=True)
    (args.directory / name).mkdir(parents=True)
    return args.directory / name


def require_equal_errors(directory: Path, expected: pl.DataFrame) -> None:
    actual = ctrwh.open(directory).sql("from method_errors where method between 1 and 10")
    pairs = actual.join(expected.cast({"method": actual.schema["method"]}), on=["method", "bucket"])
    difference = (pairs["mean_error"] - pairs["mean_error_right"]).abs().max()
    if pairs.height != 50 or not difference < 1e-9:
        raise SystemExit(f"{pairs.height} of 50 errors are on both sides, and they differ by up to {difference}.")


def print_comparison(work: str, ours: Cost, peer: str, theirs: Cost) -> None:
    ratios = f"{ours.seconds / theirs.seconds:.2f} of the time, {ours.gigabytes / theirs.gigabytes:.0%} of the memory"
    print(f"{work}: ctrwh {ours}; {peer} {theirs}; {ratios}", flush=True)


BENCHMARKS = {
    "first": measure_first_runs,
    "weekly": measure_weekly_runs,
    "polars": measure_against_polars,
    "dbt": measure_against_dbt,
    "tenfold": measure_tenfold_rows,
    "spark": measure_spark,
}


def main() -> None:
    epilog = "benchmarks:\n" + "\n".join(f"  {name:8} {function.__doc__}" for name, function in BENCHMARKS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=epilog, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("benchmarks", nargs="+", choices=BENCHMARKS, metavar="BENCHMARK")
    parser.add_argument("--terms", type=int, default=PAPER_TERMS, help="in the hierarchy (default: the paper's)")
    parser.add_argument("--repeats", type=int, choices=range(1, MAX_REPEATS + 1), default=MAX_REPEATS)
    parser.add_argument("--baseline", type=Path, help="the ctrwh executable of another release")
    parser.add_argument("--files", nargs="+", type=Path, default=[], help="exports, for `first`")
    parser.add_argument("--directory", type=Path, default=Path(tempfile.gettempdir(), "ctrwh-speed"))
    args = parser.parse_args()
    if {"first", "weekly"} & set(args.benchmarks) and not args.baseline:
        parser.error("`first` and `weekly` need --baseline.")
    args.directory = args.directory.resolve()
    for name in args.benchmarks:
        BENCHMARKS[name](args)


if __name__ == "__main__":
    main()
