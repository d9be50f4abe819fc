"""Run the checks and show failing rows.

Every check runs on all weeks of the published warehouse. If the latest build was refused, its results are shown
instead. The exit code is 1 if a critical check fails; warnings leave it 0.
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.checks.published import check_published_build
from ctrwh.checks.results import CheckResult, build_results_query
from ctrwh.cli.output import add_format_options, get_output_format, write_result
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.formatting import format_count
from ctrwh.pipeline.building import upgrade_build


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also list the checks that pass")
    add_format_options(parser)


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> int:
    output_format = get_output_format(args)
    results = check_published_build(upgrade_build(warehouse.project))
    if output_format == "table":
        _print_results(results, include_passed=args.all)
    else:
        from ctrwh.engines.duckdb_engine import connect_duckdb

        with connect_duckdb(warehouse.project.settings) as connection:
            write_result(connection, build_results_query(results), args)
    return int(any(result.is_blocking for result in results))


def _print_results(results: list[CheckResult], include_passed: bool) -> None:
    passed = [result for result in results if result.success]
    failed = sorted((result for result in results if not result.success), key=lambda result: not result.is_blocking)
    if include_passed:
        rows = [(result.check, result.severity, result.message) for result in passed]
        print_table(["passed", "severity", "what holds"], rows)
        print_line()
    for result in failed:
        print_line(f"{result.severity.upper()} {result.check}: {result.message}")
        if examples := result.example_rows:
            columns = [name for name in examples[0] if any(row[name] is not None for row in examples)]
            print_table(columns, [[row[name] for name in columns] for row in examples])
        print_line()
    critical_count = sum(result.is_blocking for result in failed)
    print_line(
        f"{format_count(len(results), 'check')}: {len(passed)} passed, "
        f"{format_count(len(failed) - critical_count, 'warning')}, {format_count(critical_count, 'critical failure')}."
    )
