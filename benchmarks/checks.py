"""What the checks add to a build, as whole processes, on synthetic logs shaped like the 2006 paper's."""

import argparse
import sys
import tempfile
from pathlib import Path

from paper_scale import PAPER_TERMS, write_logs
from processes import CTRWH, measure_command

REPEAT_COUNT = 3
IMPORT = """
from ctrwh.checks.worker.imports import import_great_expectations
import_great_expectations({})
import ctrwh.checks.worker.expectations
"""


def compare_builds(directory: Path, term_count: int, week_count: int) -> None:
    *history, new_week = write_logs(directory / "logs", term_count, week_count + 1)
    stages = {"Cold": [new_week.with_name("hierarchy.parquet"), *history], "A new week": [new_week]}
    for stage, files in stages.items():
        costs = []
        for name, options in (("checked", []), ("unchecked", ["--skip-checks"])):
            (directory / name).mkdir(exist_ok=True)
            measure_command(CTRWH, "-C", directory / name, "load", *files)
            costs.append(measure_command(CTRWH, "-C", directory / name, "build", *options))
        checked, unchecked = costs
        print(f"{stage}: {checked} with checks, {unchecked} without: {checked.seconds / unchecked.seconds:.2f} times")


def compare_imports() -> None:
    partial, whole = (
        min(measure_command(sys.executable, "-c", IMPORT.format(queries_only)).seconds for _ in range(REPEAT_COUNT))
        for queries_only in (True, False)
    )
    print(f"Importing Great Expectations for queries: {partial:.2f} s, {partial / whole:.0%} of importing all of it")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terms", type=int, default=PAPER_TERMS // 10, help="default: a tenth of the paper's")
    parser.add_argument("--weeks", type=int, default=13)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch_directory:
        compare_builds(Path(scratch_directory), args.terms, args.weeks)
    compare_imports()
