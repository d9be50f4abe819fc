"""Run the unit tests of your models: rows in, rows out.

Each file tests/*.yml maps the names of tests to a model, its input rows and its expected rows:

  sums_each_campaign:
    model: campaign_weeks
    inputs:
      performance:
        - {week: 2026-03-02, campaign: shoes, impressions: 10, clicks: 1}
        - {week: 2026-03-02, campaign: shoes, impressions: 30, clicks: 1}
    expected:
      - {campaign: shoes, impressions: 40, ctr: 0.05}
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.errors import CtrwhError
from ctrwh.pipeline.unit_tests import DEFAULT_TOLERANCE, UnitTestResult, are_values_equal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("models", nargs="*", metavar="MODEL", help="test only these models")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> int:
    results = warehouse.test(args.models)
    if not results:
        raise CtrwhError(f"There is no test in {warehouse.root / 'tests'}. `ctrwh test --help` shows one.")
    failures = [result for result in results if not result.passed]
    for result in failures:
        print_line(f"FAILED {result.name} ({result.file}, model {result.model})")
        if result.error:
            print_line(result.error)
        else:
            _print_difference(result)
        print_line()
    print_line(f"{len(results) - len(failures)} passed, {len(failures)} failed.")
    return int(bool(failures))


def _print_difference(result: UnitTestResult) -> None:
    """Show each expected row above the most similar actual row, and name the columns in which they differ."""
    columns = list(dict.fromkeys(column for row in (*result.unexpected_rows, *result.missing_rows) for column in row))
    actual_rows, rows = list(result.unexpected_rows), []
    for expected in result.missing_rows:
        differences = [
            [key for key, value in expected.items() if not are_values_equal(value, row[key], DEFAULT_TOLERANCE)]
            for row in actual_rows
        ]
        rows.append(["expected", *map(expected.get, columns), "" if differences else "no such row"])
        if differences:
            index = differences.index(min(differences, key=len))
            rows.append(["actual", *map(actual_rows.pop(index).get, columns), ", ".join(differences[index])])
    rows += [["actual", *map(row.get, columns), "extra row"] for row in actual_rows]
    print_table(["", *columns, "difference"], rows)
