"""Build what is stale, check it and publish it.

Only the models and weeks that a load, a setting or an edit affects are computed again.
If a model or a critical check fails, the published warehouse stays as it was.
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.formatting import format_count
from ctrwh.pipeline.building import ENGINES, BuildResult


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tables", nargs="*", metavar="TABLE", help="build only these, and what they need")
    parser.add_argument("--full", action="store_true", help="compute everything again, on the same tree")
    parser.add_argument("--recluster", action="store_true", help="build a new tree from all that is loaded")
    parser.add_argument("--skip-checks", action="store_true", help="publish without running the checks")
    parser.add_argument("--engine", choices=ENGINES, default="duckdb", help="what runs the SQL (default: duckdb)")
    parser.add_argument("--timings", action="store_true", help="show how long each model took")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    result = warehouse.build(args.tables, args.full, args.recluster, args.skip_checks, args.engine)
    if args.timings and result.models:
        print_table(["model", "seconds"], sorted(result.models.items(), key=lambda item: -item[1]))
    print_line(format_build_result(result))


def format_build_result(result: BuildResult) -> str:
    if result.is_new:
        work = f"{format_count(len(result.models), 'model')}, {format_count(len(result.weeks), 'week')}"
        return f"Published build {result.id} ({work}) in {result.seconds:.1f} s."
    if result.held:
        return f"The rollback to build {result.id} holds until a load, model or setting changes, or `build --full`."
    return f"Nothing is stale. Build {result.id} stays published."
