"""Predict the CTR of any text.

Gives method 11's rate for the forecast week, with a 90% interval for the true rate. A term never seen before is
estimated from its words and the clusters that they point to, without a build. A misspelling, a plural or a reordering
of a known term is read as that term. Text that matches nothing gets the overall rate.
"""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.output import MAX_TABLE_ROWS, add_format_options, get_output_format, write_result
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.errors import UsageError
from ctrwh.core.formatting import format_count, format_percent
from ctrwh.core.progress import print_notice, show_progress
from ctrwh.execution.session import Relation, Session, open_session
from ctrwh.pipeline.building import upgrade_build
from ctrwh.prediction.predict import (
    CONTEXT_COLUMNS,
    LEVELS,
    METHOD_COLUMNS,
    PredictionRequest,
    get_forecast_week,
    predict_terms,
)

MAX_DETAILED_TERMS = 5  # More terms than this go in a table, unless details are requested.
CLICKED_ONLY_NOTICE = "The report lists only clicked rows. These rates allow for the rest, so they are below its own."
BASIS_DESCRIPTIONS = {
    "own history": "its own history, pooled with that of other terms",
    "close variant": "the history of the term that it is read as",
    "cluster": "its words and clusters, as it has no history",
    "words": "its words, as it has no history and matches no cluster",
    "context": "the given campaign, ad group or match type, as its text matches nothing",
    "overall rate": "the overall rate, as it has no history and matches no word or cluster",
}
DETAIL_LABELS = {
    "read_as": "Read as",
    "campaign": "Campaign",
    "ad_group": "Ad group",
    "match_type": "Match type",
    "cluster": "Cluster",
    "neighbours": "Neighbours",
    "word_factors": "By words",
    "cluster_factors": "By clusters",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("terms", nargs="*", metavar="TERM", help="any text; quote one of several words")
    parser.add_argument(
        "--file",
        type=Path,
        help="a .txt file with a term a line (- is standard input), or a table with a column `term`, and optionally"
        " `campaign`, `ad_group` and `match_type`",
    )
    parser.add_argument("--campaign", metavar="NAME", help="give the rate in this campaign")
    parser.add_argument("--ad-group", metavar="NAME", help="give the rate in this ad group")
    parser.add_argument("--match-type", metavar="TYPE", help="give the rate under this match type")
    parser.add_argument("--position", type=int, metavar="N", help="give the rate in this position")
    parser.add_argument("--explain", action="store_true", help="show the words and clusters that moved the estimate")
    parser.add_argument("--methods", action="store_true", help="add the paper's ten predictions")
    add_format_options(parser)


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    if not args.terms and args.file is None:
        raise UsageError('Give a term, as in `ctrwh predict "red shoes"`, or --file.')
    output_format = get_output_format(args)
    context = {name: getattr(args, name) for name in CONTEXT_COLUMNS}
    request = PredictionRequest(args.terms, args.file, args.position, args.explain, args.methods, **context)
    upgrade_build(warehouse.project)
    with open_session(warehouse.project) as session:
        with show_progress("Predicting"):
            answers = predict_terms(session, request)
        if output_format == "table":
            _print_answers(session.fetch_records(answers, limit=MAX_TABLE_ROWS + 1), args.explain or args.methods)
        else:
            write_result(session.connection, answers.query, args)
        _print_notices(session, answers, args.position)


def _print_answers(answers: list[dict[str, Any]], is_detailed: bool) -> None:
    rows = answers[:MAX_TABLE_ROWS]
    if len(rows) <= MAX_DETAILED_TERMS or is_detailed:
        print_line("\n\n".join("\n".join(_format_details(row)) for row in rows))
    else:
        optional = [name for name in ("read_as", *CONTEXT_COLUMNS) if any(row.get(name) for row in rows)]
        columns = ["term", *optional, "ctr", "ctr_low", "ctr_high", "basis", "cluster"]
        print_table(columns, [[row[column] for column in columns] for row in rows])
    if len(answers) > MAX_TABLE_ROWS:
        print_notice(f"These are the first {MAX_TABLE_ROWS} terms. `--format csv` gives them all.")


def _format_details(row: Mapping[str, Any]) -> list[str]:
    ctr, low, high = (_format_rate(row[name]) for name in ("ctr", "ctr_low", "ctr_high"))
    lines = [
        row["term"] + ("" if row["known"] else "  (never seen)"),
        f"  CTR         {ctr}  (90% interval {low} to {high})",
        f"  From        {BASIS_DESCRIPTIONS[row['basis']]}",
        *(f"  {label:<11} {row[name]}" for name, label in DETAIL_LABELS.items() if row.get(name)),
    ]
    if "share_own" in row:
        ancestors = [(f"level {level[-1]}: {row[level]}", row[f"share_{level}"]) for level in LEVELS if row[level]]
        shares = [("its own history", row["share_own"]), *ancestors, ("all terms, by its words", row["share_overall"])]
        lines += ["  Shares of the estimate", *(f"    {format_percent(share, 1):>6}  {name}" for name, share in shares)]
    if METHOD_COLUMNS[0] in row:
        rates = [f"{n}: {_format_rate(row[name])}" for n, name in enumerate(METHOD_COLUMNS, 1) if row[name] is not None]
        lines.append(f"  Methods     {', '.join(rates) or 'none, as the week before has no data'}")
    return lines


def _format_rate(rate: float) -> str:
    return format_percent(rate, 4 if 0 < rate < 0.001 else 2)


def _print_notices(session: Session, answers: Relation, position: int | None) -> None:
    if unmatched_count := session.fetch_value(f"select count(*) from {answers} where basis = 'overall rate'"):
        print_notice(f"{format_count(unmatched_count, 'term')} matched nothing and got the overall rate.")
    week, suffix = get_forecast_week(session), f" in position {position}" if position else ""
    print_notice(f"Rates are for the week of {week}{suffix}." if week else f"Rates are from undated rows{suffix}.")
    for row in session.fetch_records(session.get_relation("caveats")) if session.has_table("caveats") else ():
        is_corrected = row["topic"] == "clicked_only"
        print_notice(CLICKED_ONLY_NOTICE if is_corrected else row["caveat"])
