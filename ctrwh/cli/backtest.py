"""Test past forecasts and recommendations against what followed.

Each week's forecast of every term's clicks is made again from the data before that week, with no knowledge of its
impressions. It is compared with the naive forecast: the term's clicks in the week before. --format and -o give only
those rows.
"""

import argparse
from collections.abc import Mapping
from typing import Any

from ctrwh.api.prediction import Backtest
from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.output import add_format_options, get_output_format, write_frame
from ctrwh.cli.recommend import print_recommendation_backtest
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.formatting import format_count, format_number, format_percent
from ctrwh.core.progress import show_progress

MAX_LISTED_WEEKS = 13
HEADINGS = ["week", "clicks", "forecast", "naive", "RMSE", "naive RMSE", "in interval"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--weeks", type=int, metavar="N", help="test only the last N weeks")
    add_format_options(parser)


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    output_format = get_output_format(args)
    with show_progress("Backtesting"):
        result = warehouse.backtest(args.weeks, recommendations=output_format == "table")
    if result.recommendations:
        _print_forecasts(result)
        print_line()
        print_recommendation_backtest(result.recommendations)
    else:
        write_frame(result.forecasts, args)


def _print_forecasts(result: Backtest) -> None:
    weeks, summary = result.forecasts.to_dicts(), result.summary
    rows = [_format_row(row["week"], row) for row in weeks[-MAX_LISTED_WEEKS:]]
    if len(weeks) > 1:
        rows.append(_format_row(f"all {len(weeks)}", summary))
    print_table(HEADINGS, rows, title="Forecasts of each term's clicks in scope, and the naive forecast of last week's")
    print_line()
    if summary["naive_rmse"] and summary["rmse"] is not None:
        ratio = format_number(summary["rmse"] / summary["naive_rmse"], 2)
        print_line(f"Over {format_count(len(weeks), 'week')}, the RMSE was {ratio} times the naive forecast's.")
    if summary["coverage"] is not None:
        print_line(
            f"The 90% interval held {format_percent(summary['coverage'], 0)} of the"
            f" {format_count(summary['interval_terms'] or 0, 'term-week')} with at least one click expected."
        )


def _format_row(label: object, row: Mapping[str, Any]) -> list[Any]:
    totals = [round(row[name]) for name in ("clicks", "expected_clicks", "naive_clicks")]
    coverage = None if row["coverage"] is None else format_percent(row["coverage"], 0)
    return [str(label), *totals, round(row["rmse"], 3), round(row["naive_rmse"], 3), coverage]
