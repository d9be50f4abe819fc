"""List this week's negative keywords, new keywords and bid changes, largest weekly impact first.

With no target, past results stand in with a wide margin. With thin data or broken tracking, nothing is recommended.
ctrwh changes no account: `--format google-ads-editor` writes a file that you review and post in Google Ads Editor.
"""

import argparse
import sys
from typing import TYPE_CHECKING

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.output import add_format_options, get_output_format, write_frame
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.files import write_atomically
from ctrwh.core.formatting import format_count, format_money
from ctrwh.core.progress import print_notice, show_progress
from ctrwh.core.text import sanitize_text
from ctrwh.recommendations.notes import describe_action, describe_reason, describe_totals, format_probability

if TYPE_CHECKING:
    from ctrwh.recommendations.actions import Recommendations
    from ctrwh.recommendations.backtest import RecommendationBacktest

EDITOR_FORMAT = "google-ads-editor"
MAX_PRINTED_ACTIONS = 25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    targets = parser.add_mutually_exclusive_group()
    targets.add_argument("--target-cpa", type=float, metavar="X", help="the most that a conversion may cost")
    targets.add_argument(
        "--target-roas",
        type=float,
        metavar="Y",
        help="the least value per unit of cost: 4 is 400%%, or an ACOS of 25%%",
    )
    for name in ("source", "advertiser", "campaign"):
        parser.add_argument(f"--{name}", metavar="NAME", help=f"only this {name}'s actions")
    add_format_options(parser, extra_formats=[EDITOR_FORMAT])


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    output_format = args.format if args.format == EDITOR_FORMAT else get_output_format(args)
    with show_progress("Recommending"):
        result = warehouse.recommend(
            args.target_cpa, args.target_roas, source=args.source, advertiser=args.advertiser, campaign=args.campaign
        )
    if output_format == "table":
        _print_actions(result)
        return
    notes = result.notes
    if output_format == EDITOR_FORMAT:
        file = result.to_google_ads_editor()
        notes = notes + file.notes
        if args.output:
            write_atomically(args.output, file.text.encode("utf-8-sig"))
        else:
            sys.stdout.buffer.write(file.text.encode())
    else:
        write_frame(result.actions, args)
    for note in notes:
        print_notice(note)


def _print_actions(result: Recommendations) -> None:
    actions = result.actions.to_dicts()
    if "ready" in result.accounts["status"]:
        print_line(describe_totals(actions, result.accounts.to_dicts()) + "\n")
    for action in actions[:MAX_PRINTED_ACTIONS]:
        names = [action["advertiser"] if len(result.accounts) > 1 else None, action["campaign"], action["ad_group"]]
        lines = [
            f"{describe_action(action)}: {format_money(action['weekly_impact'], signed=True)} a week, "
            f"{format_probability(action['probability'])} likely",
            " > ".join(filter(None, names)),
            describe_reason(action),
        ]
        text = "\n     ".join(sanitize_text(line, single_line=True) for line in lines if line)
        print_line(f"{action['rank']:>3}. {text}\n")
    if len(actions) > MAX_PRINTED_ACTIONS:
        print_line(f"These are the first {MAX_PRINTED_ACTIONS}. `--format csv` gives them all.")
    for note in result.notes:
        print_line(note)


def print_recommendation_backtest(result: RecommendationBacktest) -> None:
    """Print the recommendations' part of `ctrwh backtest`."""
    if not result.week_count:
        print_line("Recommendations are not backtested: that needs four weeks of rows with cost and conversions.")
        return
    targets = [
        f"a CPA of {format_money(result.target_cpa)}" if result.target_cpa else "",
        f"a ROAS of {result.target_roas:g}" if result.target_roas else "",
    ]
    target = " and ".join(filter(None, targets)) or "the advertiser's own CPA until that week, as no target is set"
    title = f"Recommendations over {format_count(result.week_count, 'week')}, each from the rows before it"
    rows = [
        (rule, round(cost), round(conversions, 1), round(saving))
        for rule, cost, conversions, saving in result.rules.rows()
    ]
    print_table(["rule", "flagged cost", "conversions", "saving"], rows, title)
    print_line(
        f"Every rule has the same target: {target}. The saving is the flagged traffic's cost in the next week, "
        "less its conversions at the target. The row “recommendations” counts a lowered bid as a paused keyword, as "
        "the other rules pause. “At the suggested bids” assumes instead that the CPC follows the bid, and clicks its "
        "square root. “Pause everything” is a baseline: its saving is how far the whole account missed the target."
    )
    if not (result.target_cpa or result.target_roas):
        print_line(
            "With no target set, `ctrwh recommend` adds a margin of 1.5 times to the account's CPA, so it makes fewer "
            "cuts than are scored here. Set recommend.target_cpa or recommend.target_roas to use one target in both."
        )
