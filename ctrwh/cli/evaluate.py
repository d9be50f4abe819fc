"""The error table, and which method to trust for which terms.

Methods are ranked by Poisson deviance within each bucket of terms. Each is compared with the pooled method on the same
term-weeks, with a 90% interval across weeks. A method of your own that covers only some term-weeks is also compared
with every other method on those.
"""

import argparse
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.evaluate_text import (
    Row,
    describe_best_method,
    describe_paper_headline,
    describe_zero_baseline,
    format_significant,
)
from ctrwh.cli.output import add_format_options, get_output_format, write_result
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.formatting import format_count, format_percent
from ctrwh.core.progress import print_notice
from ctrwh.execution.session import Session, open_session
from ctrwh.pipeline.building import upgrade_build
from ctrwh.prediction.evaluate import BUCKETS, bind_ranking

POOLED_NOTE = (
    "The pooled method also reads where the predicted week's impressions were served (campaign, ad group, match type,"
    " device and position), but never that week's clicks."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bucket", choices=list(BUCKETS), help="rank the methods on these terms only")
    parser.add_argument(
        "--method", metavar="NAME", help="compare every method with this one (a name or a number), on its term-weeks"
    )
    add_format_options(parser)


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    is_table = get_output_format(args) == "table"
    with open_session(upgrade_build(warehouse.project)) as session:
        ranking = bind_ranking(session, args.bucket, args.method)
        caveats = session.fetch_records(session.get_relation("caveats")) if session.has_table("caveats") else []
        if is_table:
            _print_evaluation(session, session.fetch_records(ranking), args.method is None)
            for (name,) in session.fetch_rows(session.bind_step("evaluation/steps/unscored_methods")):
                print_line(f"The method {name} is not scored: no row of it matches one of `predictions`.")
        else:
            write_result(session.connection, ranking.query, args)
    for row in caveats:
        (print_line if is_table else print_notice)(row["caveat"])


def _print_evaluation(session: Session, rows: Sequence[Row], include_partial_methods: bool) -> None:
    if not rows:
        print_line("Nothing can be scored yet: that takes terms with impressions in two calendar weeks in a row.")
        return
    first_bucket = [row for row in rows if row["bucket"] == rows[0]["bucket"]]
    if all(row["calibration"] is None for row in first_bucket):
        print_line("Nothing can be ranked yet: the term-weeks that can be scored have no clicks.")
        return
    _print_ranking(first_bucket, "Ranked by deviance")
    partial_methods = [row for row in first_bucket if row["coverage"] < 1]
    complete_rows = [row for row in rows if row["coverage"] == 1]  # Only their scores are comparable.
    rankings = {bucket: list(group) for bucket, group in groupby(complete_rows, itemgetter("bucket"))}
    if len(rankings) > 1:
        _print_by_bucket(rankings, "deviance", "Deviance, by impressions in the week before")
        _print_by_bucket(rankings, "mean_error", "The paper's error, by impressions in the week before")
    print_line("Which to trust, by deviance, with a 90% interval across weeks")
    for bucket, ranking in rankings.items():
        print_line(f"  {bucket} ({BUCKETS[bucket]}): {describe_best_method(ranking)}")
    print_line()
    for row in partial_methods if include_partial_methods else ():
        _print_partial_method(session, row)
    print_line(describe_zero_baseline(first_bucket))
    print_line(describe_paper_headline(first_bucket))
    if any(row["name"] == "pooled" for row in first_bucket):
        print_line(POOLED_NOTE)


def _print_partial_method(session: Session, row: Row) -> None:
    ranking = session.fetch_records(bind_ranking(session, row["bucket"], row["method"]))
    share = format_percent(row["coverage"], 1)
    _print_ranking(ranking, f"Method {row['method']} ({row['name']}) covers {share} of the term-weeks. On those")
    print_line(f"Best on those: {describe_best_method([other for other in ranking if other['coverage'] == 1])}\n")


def _print_ranking(ranking: Sequence[Row], title: str) -> None:
    own = next(row for row in ranking if row["method"] == row["versus"])
    columns: dict[str, Callable[[Row], object]] = {
        "rank": itemgetter("rank"),
        "method": itemgetter("method"),
        "name": itemgetter("name"),
        "deviance": itemgetter("deviance"),
        f"against {own['method']}": _format_difference,
        "calibration": itemgetter("calibration"),
        "paper's error": itemgetter("mean_error"),
    }
    if any(row["coverage"] < 1 for row in ranking):
        columns["coverage"] = lambda row: format_percent(row["coverage"], 1)
    size = f"{format_count(own['term_weeks'], 'term-week')} in {format_count(own['weeks'], 'week')}"
    rows = [[get_value(row) for get_value in columns.values()] for row in ranking]
    print_table(list(columns), rows, f"{title}, {BUCKETS[own['bucket']]}: {size}")
    print_line()


def _format_difference(row: Row) -> str:
    if row["method"] == row["versus"]:
        return ""
    difference = format_significant(row["difference"], signed=True)
    if row["difference_low"] is None:
        return difference
    return f"{difference} ({format_significant(row['difference_low'])} to {format_significant(row['difference_high'])})"


def _print_by_bucket(rankings: Mapping[str, Sequence[Row]], score: str, title: str) -> None:
    scores = {(row["method"], row["bucket"]): row[score] for ranking in rankings.values() for row in ranking}
    methods = sorted({(row["method"], row["name"]) for ranking in rankings.values() for row in ranking})
    rows = [[method, name, *(scores.get((method, bucket)) for bucket in rankings)] for method, name in methods]
    print_table(["method", "name", *rankings], rows, title)
    print_line()
