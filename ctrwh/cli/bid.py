"""An advertiser's best bid while its click-through rate is being learnt.

In a repeated second-price auction that never explores, a click is worth more than its value, because each impression
also teaches the auctioneer. This solves the dynamic programme of Li, Mahdian and McAfee (2010) for one slot.
It needs no warehouse.

  ctrwh bid --clicks 20 --impressions 1000 --value 1.5 --discount 0.999 --price-range 0,0.06
"""

import argparse
from dataclasses import asdict

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.arguments import parse_numbers
from ctrwh.cli.output import add_format_options, get_output_format, write_frame
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.progress import print_notice, show_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--clicks", metavar="K", type=float, default=0, help="clicks so far (default: 0)")
    add("--impressions", metavar="N", type=float, default=0, help="impressions so far (default: 0)")
    add("--value", metavar="V", type=float, default=1.0, help="what a click is worth (default: 1)")
    add("--discount", metavar="D", type=float, default=0.99, help="the discount per auction (default: 0.99)")
    add(
        "--prior",
        metavar="A,B",
        type=parse_numbers,
        default=[1, 1],
        help="the CTR's beta prior (default: 1,1, uniform)",
    )
    add(
        "--price-range",
        metavar="LOW,HIGH",
        type=parse_numbers,
        help="the best rival's price per impression, bid × CTR, is uniform over this range (default: 0,1)",
    )
    add("--prices", metavar="FILE", help="or it is drawn from this file's column `price`")
    add_format_options(parser)


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    output_format = get_output_format(args)
    state = args.clicks, args.impressions, args.value, args.discount
    with show_progress("Solving"):
        bid = warehouse.bid(*state, prior=args.prior, price_range=args.price_range, prices=args.prices)
    if output_format != "table":
        import polars as pl

        write_frame(pl.DataFrame([asdict(bid)]), args)
        return
    names = ["optimal_bid", "value_of_learning", "utility", "gittins_index", "estimated_ctr"]
    print_table(names, [[getattr(bid, name) for name in names]])
    print_line(
        f"\nThe exact figures are higher by at most {bid.bid_error:.1e} (bid), {bid.utility_error:.1e} (utility) "
        f"and {bid.gittins_error:.1e} (index)."
    )
    if args.price_range is None and args.prices is None:
        print_notice("The best rival pays 0 to 1 per impression, uniformly. Give yours by --price-range or --prices.")
